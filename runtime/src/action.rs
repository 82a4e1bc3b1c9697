//! What a tool call would do, in terms that no particular agent defines.

use std::borrow::Cow;

/// One part of a tool call. Paths may be relative to [`Context::cwd`](crate::Context) or start with `~/`.
#[derive(Clone, Debug, PartialEq)]
pub enum Action<'a> {
    Shell(ShellCall<'a>),
    /// Reads a file, or everything below a directory.
    Read(Cow<'a, str>),
    Search(Search<'a>),
    /// Shows the names at a path, but no contents.
    List(Cow<'a, str>),
    Write {
        path: Cow<'a, str>,
        change: Change<'a>,
    },
    Delete(Cow<'a, str>),
    /// Requests a URL. A `file:` URL is a read.
    Fetch(Cow<'a, str>),
    /// Sends text to a service that the agent picks, as a web search does.
    Query(Cow<'a, str>),
    Mcp(McpCall<'a>),
}

impl<'a> Action<'a> {
    /// A command line for a fresh shell in the context's directory.
    pub fn shell(command: impl Into<Cow<'a, str>>) -> Self {
        Self::Shell(ShellCall { command: command.into(), state: ShellState::Fresh })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ShellCall<'a> {
    pub command: Cow<'a, str>,
    pub state: ShellState,
}

/// What earlier calls may have left behind in the shell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShellState {
    /// Nothing: it starts in the context's directory.
    Fresh,
    /// Variables, options and aliases, but the agent reports the directory.
    Persistent,
    /// The same, and the directory is unknown too.
    PersistentElsewhere,
}

/// Reads the files below `path` as ripgrep would with `--hidden`.
#[derive(Clone, Debug, PartialEq)]
pub struct Search<'a> {
    pub path: Cow<'a, str>,
    /// ripgrep's `--glob` values, which also reach ignored files.
    pub globs: Vec<Cow<'a, str>>,
    pub honours_ignore_files: bool,
}

/// What a write puts in the file.
#[derive(Clone, Debug, PartialEq)]
pub enum Change<'a> {
    Unknown,
    Content(Cow<'a, str>),
    Edits(Vec<Edit<'a>>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edit<'a> {
    pub old: Cow<'a, str>,
    pub new: Cow<'a, str>,
    pub replace_all: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct McpCall<'a> {
    /// `None` when the agent does not say: every deny or ask server matches, and only `*` allows.
    pub server: Option<Cow<'a, str>>,
    /// `None` when the call names no tool, as for a resource: only rules for a whole server match.
    pub tool: Option<Cow<'a, str>>,
    pub server_naming: McpNaming,
    pub tool_naming: McpNaming,
    pub arguments: Option<&'a serde_json::Value>,
}

/// How the agent may have changed a name. Deny and ask rules also match the changed spelling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct McpNaming {
    /// What characters outside `[A-Za-z0-9_-]` became.
    pub filler: Option<char>,
    /// Hyphens became the filler as well.
    pub fills_hyphens: bool,
    /// Only the start of the name is left; it may be empty.
    pub cut: bool,
}
