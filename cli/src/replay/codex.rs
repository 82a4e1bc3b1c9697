//! Codex's transcripts, turned into what Codex would have sent to its hook.

use std::path::Path;

use percent_encoding::percent_decode_str;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::call::Call;
use crate::agents::CODEX;
use crate::text::shell_word;

/// How the ids of calls that a script makes in code mode start. Only their results are recorded.
const FROM_SCRIPT: &str = "exec-";

#[derive(Default)]
pub struct Transcript {
    project: Option<String>,
    cwd: String,
}

impl Transcript {
    pub fn read(&mut self, kind: &str, payload: &RawValue) -> serde_json::Result<Option<Call>> {
        let text = payload.get();
        let parse = || serde_json::from_str::<Value>(text);
        Ok(match kind {
            "session_meta" | "turn_context" => {
                if let Some(cwd) = parse()?["cwd"].as_str() {
                    self.cwd = cwd.into();
                    self.project.get_or_insert_with(|| cwd.into());
                }
                None
            }
            "response_item" if text.contains("_call\"") => self.requested(&parse()?),
            "event_msg" if text.contains(FROM_SCRIPT) => self.scripted(&parse()?["item"]),
            _ => None,
        })
    }

    /// A call by the model itself.
    fn requested(&self, item: &Value) -> Option<Call> {
        let (name, input) = match item["type"].as_str()? {
            "function_call" => (
                item["name"].as_str()?,
                crate::agents::unambiguous(item["arguments"].as_str()?.as_bytes()).ok()?,
            ),
            "custom_tool_call" => (item["name"].as_str()?, json!({"command": item["input"]})),
            "local_shell_call" => ("shell", item["action"].clone()),
            _ => return None,
        };
        match (item["namespace"].as_str().filter(|&space| space != "functions").unwrap_or_default(), name) {
            ("", "exec_command" | "shell" | "shell_command") => {
                let directory = input["workdir"].as_str().or(input["working_directory"].as_str());
                self.shell(input.get("cmd").or(input.get("command"))?, directory.unwrap_or_default())
            }
            // Codex never asks its hook about these.
            ("", "exec" | "wait" | "write_stdin") => None,
            (server, _) if server.starts_with("mcp__") => {
                Some(self.call(&format!("{}__{name}", server.trim_end_matches("__")), input, &self.cwd))
            }
            (space, _) => Some(self.call(&format!("{space}{name}"), input, &self.cwd)),
        }
    }

    fn scripted(&self, item: &Value) -> Option<Call> {
        item["id"].as_str()?.strip_prefix(FROM_SCRIPT)?;
        match item["type"].as_str()? {
            "CommandExecution" => {
                let url = item["cwd"].as_str()?;
                let directory =
                    url.strip_prefix("file://").map(|path| percent_decode_str(path).decode_utf8_lossy());
                self.shell(&item["command"], directory.as_deref().unwrap_or(url))
            }
            "FileChange" => {
                let changes: String =
                    item["changes"].as_object()?.iter().map(|(path, change)| patch(path, change)).collect();
                let input = json!({"command": format!("*** Begin Patch\n{changes}*** End Patch\n")});
                Some(self.call("apply_patch", input, &self.cwd))
            }
            "McpToolCall" => {
                let spelt =
                    |key: &str| Some(item[key].as_str()?.replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
                let tool = format!("mcp__{}__{}", spelt("server")?, spelt("tool")?);
                Some(self.call(&tool, item["arguments"].clone(), &self.cwd))
            }
            _ => None,
        }
    }

    /// `command` is a line, or words that may hand one to a shell.
    fn shell(&self, command: &Value, directory: &str) -> Option<Call> {
        let words: Vec<_> = command.as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        let line = match words[..] {
            [] => command.as_str()?.into(),
            [shell, "-lc" | "-c", line] if shell.ends_with("sh") => line.into(),
            _ => words.into_iter().map(shell_word).collect::<Vec<_>>().join(" "),
        };
        let cwd: std::path::PathBuf = Path::new(&self.cwd).join(directory).components().collect();
        Some(self.call("Bash", json!({"command": line}), cwd.to_str()?))
    }

    fn call(&self, tool: &str, input: Value, cwd: &str) -> Call {
        Call::of_tool(CODEX, tool, input, cwd, self.project.as_deref().unwrap_or(cwd))
    }
}

/// The part of a patch that made this change.
fn patch(path: &str, change: &Value) -> String {
    let lines = |key: &str| change[key].as_str().unwrap_or_default().lines();
    match change["type"].as_str() {
        Some("add") => [format!("*** Add File: {path}\n")]
            .into_iter()
            .chain(lines("content").map(|line| format!("+{line}\n")))
            .collect(),
        Some("delete") => format!("*** Delete File: {path}\n"),
        _ => {
            let moved =
                change["move_path"].as_str().map(|to| format!("*** Move to: {to}\n")).unwrap_or_default();
            let hunks = lines("unified_diff").filter(|line| line.starts_with(['@', ' ', '+', '-']));
            let hunks: String =
                hunks.map(|line| format!("{}\n", if line.starts_with('@') { "@@" } else { line })).collect();
            format!("*** Update File: {path}\n{moved}{hunks}")
        }
    }
}
