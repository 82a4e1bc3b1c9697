//! GitHub Copilot: its CLI, and VS Code's Local agent, which reads the same hook file.

mod cli;
mod names;
mod punycode;
mod query;
mod vs_code;

use std::path::Path;

use cyberboar_runtime::{McpCall, McpNaming, Verdict};
use serde_json::{Value, json};

use super::answer::{PRE_TOOL_USE, message, permission, session_context, with_notice};
use super::paths::variable;
use super::tools::{Actions, Tools};
use super::{Agent, Answer, Call, Fields, Origin};

pub struct Copilot;

/// Only VS Code gives its calls an id.
fn is_vs_code(input: Fields<'_>) -> bool {
    input.value("tool_use_id").is_some()
}

impl Agent for Copilot {
    fn name(&self) -> &'static str {
        "copilot-cli"
    }

    fn can_ask(&self) -> bool {
        true
    }

    fn unwrap(&self, input: &mut Value) -> Result<(), Verdict> {
        if is_vs_code(Fields::root(input)?) { Ok(()) } else { cli::unwrap(input) }
    }

    fn call<'a>(&self, input: Fields<'a>) -> Result<Call<'a>, Verdict> {
        let cwd = input.text("cwd")?;
        if is_vs_code(input) {
            super::expect_event(input, PRE_TOOL_USE)?;
            let (tool, origin) = (input.text("tool_name")?, Origin::read(input)?);
            return Ok(Call { input, tool, cwd: cwd.into(), workspaces: vec![cwd.into()], origin });
        }
        let origin = Origin {
            session: input.optional_text("sessionId")?,
            agent_id: input.optional_text("agentId")?,
            agent_type: input.optional_text("agentType")?,
            ..Origin::default()
        };
        let workspaces = vec![variable("COPILOT_PROJECT_DIR").unwrap_or_else(|| cwd.into())];
        Ok(Call { input, tool: input.text("toolName")?, cwd: cwd.into(), workspaces, origin })
    }

    fn tools(&self, call: &Call<'_>) -> Tools {
        if is_vs_code(call.input) { vs_code::TOOLS } else { cli::TOOLS }
    }

    fn actions<'a>(&self, call: &Call<'a>) -> Actions<'a> {
        if is_vs_code(call.input) { vs_code::actions(call) } else { cli::actions(call) }
    }

    fn aliases<'a>(&self, call: &Call<'a>) -> Result<Vec<McpCall<'a>>, Verdict> {
        if is_vs_code(call.input) { vs_code::aliases(call) } else { names::aliases(call.tool) }
    }

    /// The CLI reads the top level, and VS Code the nested part.
    fn mcp_naming(&self) -> McpNaming {
        names::NAMING
    }

    fn answer(&self, verdict: &Verdict) -> Answer {
        Answer::objection(verdict, || {
            let answer = json!({
                "permissionDecision": verdict.decision.as_str(),
                "permissionDecisionReason": message(verdict),
                "hookSpecificOutput": permission(verdict),
            });
            with_notice(answer, verdict)
        })
    }

    fn briefing(&self, text: &str) -> String {
        let mut answer = session_context(text);
        answer["additionalContext"] = text.into();
        answer.to_string()
    }

    fn shell_input(&self, command: &str, project: &Path, session: &str) -> Value {
        json!({"sessionId": session, "cwd": project.to_string_lossy(), "toolName": "bash", "toolArgs": {"command": command}})
    }
}
