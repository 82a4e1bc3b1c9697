//! A question to a policy from a person rather than an agent, as `explain` and `test` put it.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use cyberboar_runtime::{Action, Change, Context, McpCall, McpNaming};

use crate::policy::guards::Installation;
use crate::policy::{self, Cache, Identity, Loaded, Trust};
use crate::state;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Command,
    Read,
    Write,
    List,
    Mcp,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Command, Self::Read, Self::Write, Self::List, Self::Mcp];

    pub fn name(self) -> &'static str {
        match self {
            Self::Command => "command",
            Self::Read => "read",
            Self::Write => "write",
            Self::List => "list",
            Self::Mcp => "mcp",
        }
    }
}

pub struct Probe {
    pub kind: Kind,
    /// The command line, the path or `SERVER/TOOL`.
    pub text: String,
    pub cwd: PathBuf,
    pub workspace: PathBuf,
    pub home: PathBuf,
}

impl Probe {
    pub fn action(&self) -> Action<'_> {
        let text = self.text.as_str();
        match self.kind {
            Kind::Command => Action::shell(text),
            Kind::Read => Action::Read(text.into()),
            Kind::Write => Action::Write { path: text.into(), change: Change::Unknown },
            Kind::List => Action::List(text.into()),
            Kind::Mcp => {
                let (server, tool) = text.split_once('/').unwrap_or((text, ""));
                Action::Mcp(McpCall {
                    server: Some(server.into()),
                    tool: Some(tool.into()),
                    server_naming: McpNaming::default(),
                    tool_naming: McpNaming::default(),
                    arguments: None,
                })
            }
        }
    }

    pub fn context(&self, policy: &Path, allowed: Duration) -> io::Result<Context> {
        let context = surroundings(&self.home, &self.workspace, Some(policy))?;
        Ok(Context { cwd: self.cwd.clone(), deadline: Instant::now() + allowed, ..context })
    }
}

/// At the root of `workspace`, with the guards of a hook that was given `policy` and no other flag.
/// The caller sets the deadline.
pub fn surroundings(home: &Path, workspace: &Path, policy: Option<&Path>) -> io::Result<Context> {
    // The user's own `XDG_STATE_HOME` says nothing about another home.
    let state = match std::env::home_dir() {
        Some(own) if own == home => state::default_directory(Some(&own)),
        _ => state::below(home),
    };
    let installation = Installation { policy, state: state.as_deref(), ..Installation::default() };
    Ok(Context {
        cwd: workspace.into(),
        home: home.into(),
        workspaces: vec![workspace.into()],
        guards: installation.guards()?,
        resources: Vec::new(),
        secret_mark: None,
        deadline: Instant::now(),
    })
}

/// Checks no signature and writes nothing.
pub fn load(path: &Path) -> Result<Loaded<'_>> {
    let cache = state::default_directory(std::env::home_dir().as_deref()).map(|state| Cache::ungated(&state));
    policy::load(path, Trust::Unsigned(cache), &mut Identity::default())
        .map_err(|error| anyhow!(error.report(path)))
}
