//! Codex's `PreToolUse` hook.

use std::path::Path;

use cyberboar_runtime::{Action, McpCall, McpNaming, Verdict};
use serde_json::{Value, json};

use super::answer::{PRE_TOOL_USE, permission};
use super::paths::literal;
use super::tools::{self, Actions, Tool, Tools, needed_paths};
use super::{Agent, Answer, Call, Fields, Origin, acts, mcp, patch};

pub struct Codex;

const TOOLS: Tools = &[
    ("Bash", Tool::Acts(acts::shell)),
    ("apply_patch", Tool::Acts(|input| patch::actions(input.text("command")?, literal))),
    ("view_image", Tool::Acts(|input| acts::reads(needed_paths(input, &["path"], literal)?))),
    ("list_mcp_resource_templates", Tool::Acts(acts::named_resource)),
    ("list_mcp_resources", Tool::Acts(acts::named_resource)),
    ("read_mcp_resource", Tool::Acts(acts::named_resource)),
    ("write_stdin", Tool::Uncheckable),
    // Codex joins a namespace and a tool with no separator.
    ("clockcurr_time", Tool::Harmless),
    ("clocksleep", Tool::Harmless),
    ("collaborationfollowup_task", Tool::Harmless),
    ("collaborationinterrupt_agent", Tool::Harmless),
    ("collaborationlist_agents", Tool::Harmless),
    ("collaborationsend_message", Tool::Harmless),
    ("collaborationspawn_agent", Tool::Harmless),
    ("collaborationwait_agent", Tool::Harmless),
    ("create_goal", Tool::Harmless),
    ("exec", Tool::Harmless),
    ("get_goal", Tool::Harmless),
    ("list_agent_models", Tool::Harmless),
    ("multi_agent_v1close_agent", Tool::Harmless),
    ("multi_agent_v1resume_agent", Tool::Harmless),
    ("multi_agent_v1send_input", Tool::Harmless),
    ("multi_agent_v1wait_agent", Tool::Harmless),
    ("request_user_input", Tool::Harmless),
    ("request_user_input_async", Tool::Harmless),
    ("send_message_to_user_async", Tool::Harmless),
    ("spawn_agent", Tool::Harmless),
    ("tool_search", Tool::Harmless),
    ("update_goal", Tool::Harmless),
    ("update_plan", Tool::Harmless),
    ("wait", Tool::Harmless),
    ("web_search", Tool::Harmless),
];

const NAMING: McpNaming = McpNaming { fills_hyphens: true, ..mcp::UNDERSCORED };

impl Agent for Codex {
    fn name(&self) -> &'static str {
        "codex"
    }

    fn can_ask(&self) -> bool {
        false
    }

    fn call<'a>(&self, input: Fields<'a>) -> Result<Call<'a>, Verdict> {
        super::expect_event(input, PRE_TOOL_USE)?;
        Ok(Call {
            input,
            tool: input.text("tool_name")?,
            cwd: super::paths::directory("", input.optional_text("cwd")?)?,
            // The model picks `cwd`, but the hook runs where Codex was started.
            workspaces: std::env::current_dir().into_iter().collect(),
            origin: Origin::read(input)?,
        })
    }

    fn tools(&self, _: &Call<'_>) -> Tools {
        TOOLS
    }

    fn actions<'a>(&self, call: &Call<'a>) -> Actions<'a> {
        let Some(names) = call.tool.strip_prefix("mcp__") else {
            return tools::actions(TOOLS, call, "tool_input");
        };
        let reading = |(server, tool): (&'a str, &'a str)| {
            mcp::call(without_hash(server).unwrap_or(server), tool, NAMING, call.input.value("tool_input"))
        };
        Ok(mcp::splits(names, "__")?.into_iter().map(reading).map(Action::Mcp).collect())
    }

    fn mcp_naming(&self) -> McpNaming {
        NAMING
    }

    fn aliases<'a>(&self, call: &Call<'a>) -> Result<Vec<McpCall<'a>>, Verdict> {
        let Some(names) = call.tool.strip_prefix("mcp__") else {
            // A rule may name the server of a resource as its tools spell it.
            let server = call.input.object("tool_input")?.optional_text("server")?;
            let spelt = server.map(|server| mcp::fill(server, "_").replace('-', "_"));
            return Ok(Vec::from_iter(
                spelt.map(|server| McpCall { tool: None, ..mcp::call(server, "", NAMING, None) }),
            ));
        };
        let mut aliases = Vec::new();
        for (server, tool) in mcp::splits(names, "__")? {
            let hashed = [without_hash(server), without_hash(tool)];
            for server in [server].into_iter().chain(hashed[0]).filter(|_| hashed != [None; 2]) {
                let alias = mcp::call(server, tool, NAMING, None);
                aliases.push(if hashed[1].is_some() { mcp::any_tool(alias) } else { alias });
            }
        }
        Ok(aliases)
    }

    /// Codex treats an answer with any other key as a failure.
    fn answer(&self, verdict: &Verdict) -> Answer {
        Answer::objection(verdict, || json!({"hookSpecificOutput": permission(verdict)}))
    }

    fn shell_input(&self, command: &str, project: &Path, session: &str) -> Value {
        super::event_input(PRE_TOOL_USE, "Bash", command, project, session)
    }
}

/// Codex tells clashing or overlong names apart by `_` and twelve hex digits.
fn without_hash(name: &str) -> Option<&str> {
    let (start, hash) = name.rsplit_once('_')?;
    (!start.is_empty() && hash.len() == 12 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .then_some(start)
}
