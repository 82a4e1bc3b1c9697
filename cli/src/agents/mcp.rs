//! MCP calls whose server and tool an agent has joined into one name.

use std::borrow::Cow;

use cyberboar_runtime::{McpCall, McpNaming, Verdict};
use serde_json::Value;

use super::tools::invalid;
use crate::text::excerpt;

pub const MAX_READINGS: usize = 64;
/// Where Copilot and VS Code cut a name.
pub const LONGEST_NAME: usize = 64;
pub const UNDERSCORED: McpNaming = McpNaming { filler: Some('_'), fills_hyphens: false, cut: false };

/// Every way to read `name` as a server, the separator and a tool. Either may hold the separator itself.
pub fn splits<'a>(name: &'a str, separator: &str) -> Result<Vec<(&'a str, &'a str)>, Verdict> {
    let places = (1..name.len().saturating_sub(separator.len()))
        .filter(|&at| name.as_bytes()[at..].starts_with(separator.as_bytes()));
    let splits: Vec<_> =
        places.map(|at| (&name[..at], &name[at + separator.len()..])).take(MAX_READINGS + 1).collect();
    if (1..=MAX_READINGS).contains(&splits.len()) { Ok(splits) } else { Err(ambiguous(name)) }
}

pub fn ambiguous(name: &str) -> Verdict {
    invalid(format!("the tool {} does not name one MCP server and tool", excerpt(name)))
}

/// A name with each character outside `[A-Za-z0-9_-]` replaced.
pub fn fill(name: &str, filler: &str) -> String {
    name.replace(|character: char| !character.is_ascii_alphanumeric() && !"_-".contains(character), filler)
}

pub fn call<'a>(
    server: impl Into<Cow<'a, str>>,
    tool: impl Into<Cow<'a, str>>,
    naming: McpNaming,
    arguments: Option<&'a Value>,
) -> McpCall<'a> {
    McpCall {
        server: Some(server.into()),
        tool: Some(tool.into()),
        server_naming: naming,
        tool_naming: naming,
        arguments,
    }
}

/// The same server, with a tool whose name is lost.
pub fn any_tool(call: McpCall<'_>) -> McpCall<'_> {
    McpCall { tool: Some("".into()), tool_naming: McpNaming { cut: true, ..call.tool_naming }, ..call }
}
