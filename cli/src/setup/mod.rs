//! Puts the hook into an agent's settings, finds it there again, and takes it out.

mod change;
mod document;
mod extras;
mod handlers;
mod layout;
mod line;
mod native;
mod plan;
mod plugin;
pub mod switches;

use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result};

pub use change::Change;
pub use layout::{LAYOUTS, Layout};
pub use line::{HookLine, Invocation};
pub use plan::{Installed, Plan, inspect, install, uninstall};

use crate::agents::paths::collapse;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    User,
    Project,
    Local,
    Managed,
}

impl Scope {
    pub const ALL: [Self; 4] = [Self::User, Self::Project, Self::Local, Self::Managed];

    pub fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Project => "project",
            Self::Local => "local",
            Self::Managed => "managed",
        }
    }

    /// Such settings may have come with a cloned repository.
    pub fn is_in_project(self) -> bool {
        matches!(self, Self::Project | Self::Local)
    }
}

/// The directories that settings are found from.
#[derive(Clone)]
pub struct Places {
    pub home: Option<PathBuf>,
    pub project: PathBuf,
    /// Stands in for each agent's machine-wide directory.
    pub managed: Option<PathBuf>,
}

impl Places {
    pub fn new(project: Option<&Path>, managed: Option<&Path>) -> Result<Self> {
        let project = project.unwrap_or(".".as_ref());
        Ok(Self {
            home: std::env::home_dir().filter(|home| home.is_absolute()),
            project: project.canonicalize().with_context(|| format!("cannot use {}", project.display()))?,
            managed: managed.map(full_path).transpose()?,
        })
    }

    /// The project's directory and those above it, up to its repository's root.
    pub fn upwards(&self) -> Vec<&Path> {
        let depth = self.project.ancestors().position(|directory| directory.join(".git").exists());
        self.project.ancestors().take(depth.unwrap_or(0) + 1).collect()
    }

    pub fn repository(&self) -> &Path {
        self.upwards().pop().unwrap_or(&self.project)
    }
}

/// One settings file of one agent.
#[derive(Clone)]
pub struct Site {
    pub layout: &'static Layout,
    pub scope: Scope,
    pub places: Places,
    pub file: PathBuf,
}

impl Site {
    pub fn new(layout: &'static Layout, scope: Scope, places: &Places) -> Result<Self> {
        let file = layout.file(scope, places).context("there is no home directory; set HOME")?;
        Ok(Self { layout, scope, places: places.clone(), file })
    }

    /// Whether the agent runs a hook from this file only once it has recorded its trust in it.
    pub fn needs_trust(&self) -> bool {
        self.layout.is(crate::agents::CODEX) && self.scope != Scope::Managed
    }

    /// Every file in which the agent's hook could be for this project, whether or not it is loaded from here.
    pub fn all(layout: &'static Layout, places: &Places) -> Vec<Self> {
        let mut sites: Vec<Self> = Vec::new();
        for scope in Scope::ALL.into_iter().filter(|&scope| layout.takes(scope)) {
            for root in places.upwards() {
                let places = Places { project: root.into(), ..places.clone() };
                let site = Self::new(layout, scope, &places).ok();
                sites.extend(site.filter(|new| sites.iter().all(|site| site.file != new.file)));
            }
        }
        sites
    }
}

/// Absolute and without `..`. Links are kept, since they are often the stable name, unless `..` follows one.
pub fn full_path(path: &Path) -> Result<PathBuf> {
    let path = absolute(path)?;
    let (collapsed, real) = (collapse(&path), path.canonicalize().ok());
    Ok(real.filter(|real| collapsed.canonicalize().ok().as_ref() != Some(real)).unwrap_or(collapsed))
}

/// The executable file that starting `program` would run.
pub fn find_program(program: &Path) -> Option<PathBuf> {
    let is_runnable =
        |path: &PathBuf| path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok();
    if program.as_os_str().as_encoded_bytes().contains(&b'/') {
        return Some(program.to_owned()).filter(is_runnable);
    }
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|directory| directory.join(program))
        .find(is_runnable)
}
