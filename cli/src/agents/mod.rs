//! Adapters: each turns one agent's hook input into actions, and a verdict into its answer.

mod acts;
mod answer;
mod bounds;
pub mod briefing;
mod claude_code;
mod codex;
mod copilot;
pub mod credential;
mod cursor;
mod gemini_cli;
mod input;
mod mcp;
mod opencode;
pub mod outcome;
mod patch;
pub mod paths;
pub mod refusals;
mod settings;
mod tools;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use cyberboar_runtime::image::Image;
use cyberboar_runtime::{Action, Fault, McpCall, McpNaming, Rule, Verdict};
use serde_json::Value;

pub use answer::Answer;
pub use bounds::check_values;
pub use claude_code::with_worktree;
pub use input::{Fields, parse, unambiguous};
#[cfg(target_os = "linux")]
pub use settings::WITH_START_UP_FILES;
pub use settings::{SETTINGS, relocated_settings};
use tools::{Actions, Tools};

use crate::text::excerpt;

pub const CLAUDE_CODE: &dyn Agent = &claude_code::ClaudeCode;
pub const CODEX: &dyn Agent = &codex::Codex;
pub const COPILOT_CLI: &dyn Agent = &copilot::Copilot;
pub const CURSOR: &dyn Agent = &cursor::Cursor;
pub const GEMINI_CLI: &dyn Agent = &gemini_cli::GeminiCli;
pub const OPENCODE: &dyn Agent = &opencode::Opencode;

pub const ALL: &[&dyn Agent] = &[CLAUDE_CODE, CODEX, COPILOT_CLI, CURSOR, GEMINI_CLI, OPENCODE];

#[derive(Debug, thiserror::Error)]
#[error("unknown agent {0:?}; this version supports {names}", names = names().join(", "))]
pub struct UnknownAgent(String);

pub fn named(name: &str) -> Result<&'static dyn Agent, UnknownAgent> {
    ALL.iter().copied().find(|agent| agent.name() == name).ok_or_else(|| UnknownAgent(name.into()))
}

pub fn names() -> Vec<&'static str> {
    ALL.iter().map(|agent| agent.name()).collect()
}

/// Errors are denials, ready to be answered.
pub trait Agent: Sync {
    /// The value of `--agent`.
    fn name(&self) -> &'static str;

    /// Whether it can have the user confirm a call. If not, an ask is answered as a denial.
    fn can_ask(&self) -> bool;

    /// The files that could switch its hook off.
    fn settings(&self) -> &'static [&'static str] {
        SETTINGS
    }

    /// The agent that really sent `input`, if another one runs this one's hooks.
    fn borrower(&self, _input: Fields<'_>) -> Option<&'static dyn Agent> {
        None
    }

    /// Rewrites older or wrapped forms of the input as the one that [`Agent::call`] reads.
    fn unwrap(&self, _input: &mut Value) -> Result<(), Verdict> {
        Ok(())
    }

    /// Who is calling which tool, and where.
    fn call<'a>(&self, input: Fields<'a>) -> Result<Call<'a>, Verdict>;

    /// The tools that it is known to have where this call comes from.
    fn tools(&self, call: &Call<'_>) -> Tools;

    /// What the tool would do; nothing, if it is harmless.
    fn actions<'a>(&self, call: &Call<'a>) -> Actions<'a>;

    /// How it respells the names of MCP servers and tools.
    fn mcp_naming(&self) -> McpNaming {
        mcp::UNDERSCORED
    }

    /// What else a rewritten MCP name could stand for. Deny and ask rules apply to these too, but no
    /// allow rule has to.
    fn aliases<'a>(&self, _call: &Call<'a>) -> Result<Vec<McpCall<'a>>, Verdict> {
        Ok(Vec::new())
    }

    /// Runs in a signal handler too, so it must not take a lock or read the environment.
    fn answer(&self, verdict: &Verdict) -> Answer;

    /// The answer to the start of a session.
    fn briefing(&self, text: &str) -> String {
        answer::session_context(text).to_string()
    }

    /// What it sends before it runs `command` in `project`.
    fn shell_input(&self, command: &str, project: &Path, session: &str) -> Value;
}

pub struct Call<'a> {
    pub input: Fields<'a>,
    pub tool: &'a str,
    pub cwd: Cow<'a, str>,
    /// The project's root comes first.
    pub workspaces: Vec<PathBuf>,
    pub origin: Origin<'a>,
}

/// The agent's own names for the call and its maker, for the audit log.
#[derive(Clone, Copy, Default)]
pub struct Origin<'a> {
    pub session: Option<&'a str>,
    pub tool_use_id: Option<&'a str>,
    pub agent_id: Option<&'a str>,
    pub agent_type: Option<&'a str>,
    pub permission_mode: Option<&'a str>,
}

impl<'a> Origin<'a> {
    /// From the keys that Claude Code uses, and that others have copied.
    fn read(input: Fields<'a>) -> Result<Self, Verdict> {
        Ok(Self {
            session: input.optional_text("session_id")?,
            tool_use_id: input.optional_text("tool_use_id")?,
            agent_id: input.optional_text("agent_id")?,
            agent_type: input.optional_text("agent_type")?,
            permission_mode: input.optional_text("permission_mode")?,
        })
    }
}

/// What there is to judge about a call under `policy`.
pub fn actions<'a>(agent: &dyn Agent, call: &Call<'a>, policy: &Image) -> Actions<'a> {
    let mut actions = match agent.actions(call) {
        Err(denial)
            if denial.rule == Rule::Error(Fault::UnknownTool) && is_vouched_for(agent, call, policy) =>
        {
            Vec::new()
        }
        actions => actions?,
    };
    if matches!(actions.first(), Some(Action::Mcp(_))) {
        // If the image is damaged, judging the alias reports it.
        let is_restricted = |alias: &McpCall<'_>| {
            policy.match_mcp(alias).ok().is_none_or(|rules| rules.deny.is_some() || rules.ask.is_some())
        };
        actions.extend(agent.aliases(call)?.into_iter().filter(is_restricted).map(Action::Mcp));
    }
    Ok(actions)
}

fn is_vouched_for(agent: &dyn Agent, call: &Call<'_>, policy: &Image) -> bool {
    let names =
        |entry: &String| entry == call.tool || entry.split_once('/') == Some((agent.name(), call.tool));
    tools::find(agent.tools(call), call.tool).is_none() && policy.settings().harmless_tools.iter().any(names)
}

fn expect_event(input: Fields<'_>, expected: &str) -> Result<(), Verdict> {
    match input.text("hook_event_name")? {
        event if event == expected => Ok(()),
        event => Err(wrong_event(event, expected)),
    }
}

fn wrong_event(event: &str, expected: &str) -> Verdict {
    Verdict::fault(Fault::InvalidInput, format!("the hook answers {expected} events, not {}", excerpt(event)))
}

/// A call in the form that Claude Code uses, and that others have copied.
fn event_input(event: &str, tool: &str, command: &str, project: &Path, session: &str) -> Value {
    serde_json::json!({
        "hook_event_name": event,
        "session_id": session,
        "cwd": project.to_string_lossy(),
        "tool_name": tool,
        "tool_input": {"command": command},
    })
}

/// For an agent whose shell tool runs whichever `shell` the user has chosen.
fn refuse_powershell(tool: &str, shell: Option<&Path>) -> Result<(), Verdict> {
    let name = shell.and_then(Path::file_stem).unwrap_or_default().to_string_lossy().to_lowercase();
    if name.starts_with("pwsh") || ["powershell", "cmd"].contains(&&*name) {
        return Err(tools::uncheckable(tool, "this version cannot analyse PowerShell or cmd"));
    }
    Ok(())
}
