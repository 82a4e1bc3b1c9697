//! Calls as the audit log holds them.

use std::sync::LazyLock;

use cyberboar_compiler::packs;
use cyberboar_runtime::packs::Sign;
use cyberboar_runtime::{Action, Builtin, Change, Decision, McpCall, McpNaming, Rule, Search};
use serde::Deserialize;

use super::call::{Before, Call, Form};
use super::reader::Skip;
use crate::agents;
use crate::approvals::APPROVED;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Event {
    agent: String,
    cwd: String,
    project: Option<String>,
    tool: String,
    actions: Vec<Part>,
    actions_omitted: usize,
    decision: String,
    rule: String,
    outcome: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "tool", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Part {
    Shell { command: String },
    Read { path: String },
    Write { path: String },
    List { path: String },
    Fetch { url: String },
    Mcp { mcp_server: Option<String>, mcp_tool: Option<String> },
}

#[derive(Debug)]
pub struct Logged {
    parts: Vec<Part>,
    naming: McpNaming,
    /// The log shows a search as a read.
    is_search: bool,
}

/// Rules that look at more than the call, or that no policy changes.
const BEYOND_THE_POLICY: [&str; 4] = ["error.", "session.", "builtin.self", "builtin.guarded"];

/// These rules turn on what the session read before.
static AFTER_A_SECRET: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let rules = packs::built_in().iter().flat_map(|pack| &pack.rules);
    rules.filter(|rule| rule.signs.contains(&Sign::SentAfterSecret)).map(|rule| &*rule.stored.id).collect()
});

/// Nothing, for a line that records how a call ended.
pub fn read(line: &[u8]) -> Result<Option<Call>, Skip> {
    let event: Event = serde_json::from_slice(line)?;
    let decisions = [Decision::Allow, Decision::Ask, Decision::Deny];
    let Some(mut decision) = decisions.into_iter().find(|known| known.as_str() == event.decision) else {
        return Err(Skip::Unreadable);
    };
    if event.outcome.is_some() {
        return Ok(None);
    }
    let is_harmless = event.rule == Rule::Builtin(Builtin::HarmlessTool).to_string();
    if BEYOND_THE_POLICY.iter().any(|start| event.rule.starts_with(start))
        || decision != Decision::Allow && AFTER_A_SECRET.contains(&&*event.rule)
        || event.actions.is_empty() && !is_harmless
    {
        return Err(Skip::Unjudged);
    }
    if event.is_incomplete(decision) {
        return Err(Skip::Incomplete);
    }
    if event.rule == APPROVED.to_string() {
        decision = Decision::Ask;
    }
    let agent = agents::named(&event.agent).ok();
    let logged = Logged {
        parts: event.actions,
        naming: agent.map(|agent| agent.mcp_naming()).unwrap_or_default(),
        is_search: ["grep", "search", "rg"].iter().any(|word| event.tool.to_lowercase().contains(word)),
    };
    let project = event.project.as_ref().unwrap_or(&event.cwd).into();
    let before = Before { decision, rule: event.rule, can_ask: agent.is_some_and(|agent| agent.can_ask()) };
    Ok(Some(Call { cwd: event.cwd.into(), project, form: Form::Logged(logged), before: Some(before) }))
}

impl Event {
    /// Secrets, file contents, the arguments of MCP calls and the ends of long texts are not logged.
    fn is_incomplete(&self, decision: Decision) -> bool {
        let is_by_name = self.rule.starts_with("mcp.") || self.rule.starts_with("posture.");
        let is_lost = |part: &Part| match part {
            Part::Mcp { .. } => decision != Decision::Allow && !is_by_name,
            Part::Shell { command: text }
            | Part::Read { path: text }
            | Part::Write { path: text }
            | Part::List { path: text }
            | Part::Fetch { url: text } => {
                text.starts_with("[REDACTED:") || text.ends_with(" bytes)") && text.contains("...(")
            }
        };
        self.rule.starts_with("secrets.") || self.actions_omitted > 0 || self.actions.iter().any(is_lost)
    }
}

impl Logged {
    pub fn actions(&self) -> Vec<Action<'_>> {
        self.parts.iter().map(|part| self.action(part)).collect()
    }

    fn action<'a>(&self, part: &'a Part) -> Action<'a> {
        match part {
            Part::Shell { command } => Action::shell(command),
            Part::Read { path } if self.is_search => {
                Action::Search(Search { path: path.into(), globs: Vec::new(), honours_ignore_files: true })
            }
            Part::Read { path } => Action::Read(path.into()),
            Part::Write { path } => Action::Write { path: path.into(), change: Change::Unknown },
            Part::List { path } => Action::List(path.into()),
            Part::Fetch { url } => Action::Fetch(url.into()),
            Part::Mcp { mcp_server, mcp_tool } => Action::Mcp(McpCall {
                server: mcp_server.as_ref().map(Into::into),
                tool: mcp_tool.as_ref().map(Into::into),
                server_naming: self.naming,
                tool_naming: self.naming,
                arguments: None,
            }),
        }
    }
}
