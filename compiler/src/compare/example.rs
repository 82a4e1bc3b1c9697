//! A concrete action to put to the judge.

use std::path::PathBuf;

use cyberboar_runtime::{Action, Change, McpCall, McpNaming};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    pub kind: Kind,
    /// The path, the command line, `SERVER/TOOL` or the URL.
    pub input: String,
    /// Those of an MCP call.
    pub arguments: Option<Value>,
    /// Where it happens, if it cannot happen in the context of the comparison.
    pub layout: Option<Layout>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Read,
    Write,
    Command,
    /// How the agent reported the server and the tool. An empty name is one that it did not give.
    Mcp([McpNaming; 2]),
    Fetch,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub home: PathBuf,
    pub workspace: PathBuf,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Command => "command",
            Self::Mcp(_) => "mcp",
            Self::Fetch => "fetch",
        }
    }
}

impl Example {
    pub fn new(kind: Kind, input: impl Into<String>) -> Self {
        Self { kind, input: input.into(), arguments: None, layout: None }
    }

    pub fn action(&self) -> Action<'_> {
        let input = self.input.as_str();
        match self.kind {
            Kind::Read => Action::Read(input.into()),
            Kind::Write => Action::Write { path: input.into(), change: Change::Unknown },
            Kind::Command => Action::shell(input),
            Kind::Fetch => Action::Fetch(input.into()),
            Kind::Mcp([server_naming, tool_naming]) => {
                let (server, tool) = input.split_once('/').unwrap_or((input, ""));
                let [server, tool] = [(server, server_naming), (tool, tool_naming)]
                    .map(|(name, naming)| (!name.is_empty() || naming.cut).then_some(name.into()));
                let arguments = self.arguments.as_ref();
                Action::Mcp(McpCall { server, tool, server_naming, tool_naming, arguments })
            }
        }
    }

    /// What else has to be so, beyond kind and input.
    pub fn circumstances(&self) -> Option<String> {
        let layout = self.layout.as_ref().map(|Layout { home, workspace }| {
            format!("the workspace is {} and home is {}", workspace.display(), home.display())
        });
        let arguments = self.arguments.as_ref().map(|arguments| format!("its arguments are {arguments}"));
        let Action::Mcp(call) = self.action() else { return layout };
        let parts = [("server", call.server, call.server_naming), ("tool", call.tool, call.tool_naming)];
        let oddities = parts.into_iter().filter_map(|(part, name, naming)| match name {
            None => Some(format!("the call names no {part}")),
            Some(_) if naming.cut => Some(format!("the agent cut the {part}'s name short")),
            Some(_) => {
                naming.filler.map(|filler| format!("the agent respells the {part}'s name with `{filler}`"))
            }
        });
        oddities.chain(arguments).chain(layout).reduce(|first, second| format!("{first} and {second}"))
    }
}
