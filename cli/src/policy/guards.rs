//! The files that keep the hook running, which no policy opens to the agent.

use std::io;
use std::path::{Path, absolute};

use cyberboar_runtime::Guards;

use crate::{agents, files, policy, process};

/// The files that a hook was started with.
#[derive(Default)]
pub struct Installation<'a> {
    pub policy: Option<&'a Path>,
    pub key: Option<&'a Path>,
    pub state: Option<&'a Path>,
    pub log: Option<&'a Path>,
}

impl Installation<'_> {
    pub fn guards(&self) -> io::Result<Guards> {
        let mut files = Vec::with_capacity(7);
        if let Some(path) = self.policy {
            let path = absolute(path)?;
            files.extend(policy::SIBLINGS.map(|suffix| files::sibling(&path, suffix)));
            files.push(path);
        }
        files.extend(self.key.map(absolute).transpose()?);
        files.push(process::executable()?);
        files.extend(agents::relocated_settings());
        Ok(Guards {
            private: self.state.map(Path::to_owned).into_iter().collect(),
            logs: self.log.map(Path::to_owned).into_iter().collect(),
            files,
            settings: agents::SETTINGS,
        })
    }
}
