//! Copilot CLI's names for MCP tools: `SERVER-TOOL`, with other punctuation as `-`, runs of text that are
//! not ASCII as punycode, and the whole cut at 64 characters.

use std::path::PathBuf;

use cyberboar_runtime::{McpCall, McpNaming, Verdict};
use serde_json::Value;

use super::punycode;
use crate::agents::paths::variable;
use crate::agents::{Call, mcp, parse};
use crate::files;

pub const NAMING: McpNaming = McpNaming { filler: Some('-'), fills_hyphens: false, cut: false };
const BUILT_IN_SERVER: &str = "github-mcp-server";
const MAX_CONFIGURATION: usize = 1 << 20;

/// The readings that must each be allowed: those that name a configured server, or else all.
pub fn calls<'a>(call: &Call<'a>, arguments: Option<&'a Value>) -> Result<Vec<McpCall<'a>>, Verdict> {
    let mut readings = readings(call.tool, arguments)?;
    if readings.len() > 1 {
        let servers = configured(call);
        let is_configured = |reading: &McpCall<'_>| {
            let spellings = reading.server.as_deref().and_then(|server| decodings(server).ok());
            spellings.into_iter().flatten().any(|server| servers.contains(&server))
        };
        if readings.iter().any(is_configured) {
            readings.retain(is_configured);
        }
    }
    Ok(readings)
}

/// Every split, in every spelling that it may have had.
pub fn aliases(name: &str) -> Result<Vec<McpCall<'static>>, Verdict> {
    let mut aliases = Vec::new();
    for reading in readings(name, None)? {
        let [servers, tools] =
            [&reading.server, &reading.tool].map(|part| originals(part.as_deref().unwrap_or("")));
        let tools = tools?;
        for server in servers? {
            let alias = |tool: &String| McpCall {
                server_naming: reading.server_naming,
                ..mcp::call(server.clone(), tool.clone(), NAMING, None)
            };
            match reading.tool_naming.cut {
                true => aliases.push(mcp::any_tool(alias(&String::new()))),
                false => aliases.extend(tools.iter().map(alias)),
            }
        }
    }
    Ok(aliases)
}

fn readings<'a>(name: &'a str, arguments: Option<&'a Value>) -> Result<Vec<McpCall<'a>>, Verdict> {
    let cut = McpNaming { cut: true, ..NAMING };
    let is_cut = name.len() >= mcp::LONGEST_NAME;
    let splits = match mcp::splits(name, "-") {
        // The cut fell within the server's name.
        Err(_) if name.len() == mcp::LONGEST_NAME => {
            return Ok(vec![mcp::call(name.trim_end_matches('-'), "", cut, arguments)]);
        }
        splits => splits?,
    };
    let reading = |(server, tool)| McpCall {
        tool_naming: if is_cut { cut } else { NAMING },
        ..mcp::call(server, tool, NAMING, arguments)
    };
    Ok(splits.into_iter().map(reading).collect())
}

/// A rule's punctuation is compared as hyphens, and then its accents are too.
fn originals(part: &str) -> Result<Vec<String>, Verdict> {
    let mut spellings = decodings(part)?;
    let mixed = spellings.iter().filter(|spelling| !spelling.is_ascii() && spelling.contains('-'));
    let filled: Vec<_> = mixed.map(|spelling| mcp::fill(spelling, "-")).collect();
    spellings.extend(filled);
    Ok(spellings)
}

/// `part` itself, and what it is with punycode undone. Nothing marks the end of a run, so each hyphen may.
fn decodings(part: &str) -> Result<Vec<String>, Verdict> {
    let Some((before, run)) = part.split_once("xn--") else { return Ok(vec![part.into()]) };
    let mut spellings = vec![part.to_owned()];
    for end in run.match_indices('-').map(|(at, _)| at).chain([run.len()]) {
        if let Some(decoded) = punycode::decode(&run[..end]).filter(|decoded| !decoded.is_ascii()) {
            spellings.extend(decodings(&run[end..])?.iter().map(|rest| format!("{before}{decoded}{rest}")));
        }
        if spellings.len() > mcp::MAX_READINGS || part.len() > mcp::LONGEST_NAME {
            return Err(mcp::ambiguous(part));
        }
    }
    Ok(spellings)
}

/// Server names, with their punctuation as hyphens. A file that cannot be read only makes the judgement stricter.
fn configured(call: &Call<'_>) -> Vec<String> {
    let own = variable("COPILOT_HOME").or_else(|| Some(std::env::home_dir()?.join(".copilot")));
    let shared =
        call.workspaces.iter().flat_map(|root| [root.join(".mcp.json"), root.join(".github/mcp.json")]);
    let servers = |file: PathBuf| {
        let configuration = parse(&files::read(&file, MAX_CONFIGURATION).ok()?).ok()?;
        let is_punctuation = |c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_';
        let names = configuration.get("mcpServers")?.as_object()?.keys();
        Some(names.map(|name| name.replace(is_punctuation, "-")).collect::<Vec<_>>())
    };
    let files = own.map(|own| own.join("mcp-config.json")).into_iter().chain(shared);
    files.filter_map(servers).flatten().chain([BUILT_IN_SERVER.into()]).collect()
}
