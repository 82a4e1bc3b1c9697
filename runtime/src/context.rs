//! The surroundings of a call, gathered by the caller.

use std::path::PathBuf;
use std::time::Instant;

/// All paths are absolute; a relative one makes every file or shell action invalid.
#[derive(Clone, Debug)]
pub struct Context {
    pub cwd: PathBuf,
    pub home: PathBuf,
    /// Where relative file patterns are anchored. Only MCP and fetch calls need none.
    pub workspaces: Vec<PathBuf>,
    pub guards: Guards,
    /// Work that is unfinished at this instant ends as a deny.
    pub deadline: Instant,
    /// What the call reaches beyond what it names, for the policy's `production`.
    pub resources: Vec<String>,
    /// A file that the caller creates once the session has read a secret.
    pub secret_mark: Option<PathBuf>,
}

/// The files that keep the guard running. No policy opens them to the agent.
#[derive(Clone, Debug, Default)]
pub struct Guards {
    /// Directories closed to all access: the state directory.
    pub private: Vec<PathBuf>,
    /// Audit logs, closed to all access together with their rotated copies.
    pub logs: Vec<PathBuf>,
    /// Files and directories that may be read but not changed: the policy, its key, the binary.
    pub files: Vec<PathBuf>,
    /// More of those, as fixed text: absolute, below home (`~/x`), or else below each workspace
    /// and every directory from the working one up to its repository's root.
    pub settings: &'static [&'static str],
}
