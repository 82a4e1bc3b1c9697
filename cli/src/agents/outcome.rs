//! What agents report once a tool has run. One reader serves all, since some run each other's hooks.

use serde_json::Value;

use super::Origin;
use crate::audit::Outcome;

/// The agents that report outcomes, with their names for those events.
pub const EVENTS: [(&str, &[&str]); 4] = [
    ("claude-code", &["PostToolUse", "PostToolUseFailure"]),
    ("codex", &["PostToolUse"]),
    ("copilot-cli", &["postToolUse", "postToolUseFailure"]),
    ("gemini-cli", &["AfterTool"]),
];
const SHELL_TOOLS: [&str; 3] = ["Bash", "bash", "run_shell_command"];

pub struct Report<'a> {
    pub origin: Origin<'a>,
    pub tool: &'a str,
    pub cwd: &'a str,
    pub outcome: Outcome,
}

/// `None` if the input is not about a tool that has run.
pub fn read(input: &Value) -> Option<Report<'_>> {
    let text = |keys: &[&str]| keys.iter().find_map(|key| input[key].as_str());
    let is_known = |event: &str| EVENTS.iter().any(|(_, events)| events.contains(&event));
    let (result, error) = (
        ["tool_response", "toolResult", "tool_result"].iter().find_map(|key| input.get(key)),
        input.get("error"),
    );
    text(&["hook_event_name"]).map_or(result.or(error).is_some(), is_known).then_some(())?;

    let (tool, result) = (text(&["tool_name", "toolName"])?, result.unwrap_or(&Value::Null));
    let exit_status = SHELL_TOOLS.contains(&tool).then(|| exit_status(result, error)).flatten();
    let failed = error.or(result.get("error")).is_some_and(|error| !error.is_null())
        || [&result["isError"], &result["interrupted"]].contains(&&Value::Bool(true))
        || result["resultType"].as_str().is_some_and(|kind| kind != "success")
        || exit_status.is_some_and(|status| status != 0);
    // Codex gives a tool's output and nothing else.
    let succeeded = (failed || !result.is_string()).then_some(!failed);
    let origin = Origin {
        session: text(&["session_id", "sessionId"]),
        tool_use_id: text(&["tool_use_id"]),
        agent_id: text(&["agent_id", "agentId"]),
        agent_type: text(&["agent_type", "agentType"]),
        permission_mode: text(&["permission_mode"]),
    };
    Some(Report {
        origin,
        tool,
        cwd: text(&["cwd"]).unwrap_or_default(),
        outcome: Outcome { succeeded, exit_status },
    })
}

/// Each agent writes it before or after the command's output.
fn exit_status(result: &Value, error: Option<&Value>) -> Option<i64> {
    let claude_code = || error?.as_str()?.lines().next()?.strip_prefix("Exit code ");
    let copilot =
        || Some(result["textResultForLlm"].as_str()?.strip_suffix('>')?.rsplit_once(" exit code ")?.1);
    let gemini = || {
        let (before, _) = result["llmContent"].as_str()?.rsplit_once("\nProcess Group PGID: ")?;
        before.lines().next_back()?.strip_prefix("Exit Code: ")
    };
    claude_code().or_else(copilot).or_else(gemini)?.parse().ok()
}
