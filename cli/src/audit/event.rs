//! An audit event. Its field names and their order are permanent.

use std::borrow::Cow;
use std::io;
use std::time::Duration;

use cyberboar_runtime::secrets::redact;
use cyberboar_runtime::{Action, Builtin, Decision, Rule, Verdict, hide_passwords, redact_command};
use jiff::Timestamp;
use serde::Serialize;

use super::link;
use crate::agents::{Call, Origin};
use crate::policy::Identity;
use crate::text::{hex, truncate};

const MAX_ACTION_TEXT: usize = 4096;
const TARGET_LINE: usize = 64_512 - link::MAX_LENGTH;
const MAX_TEXT_WHEN_OVER: usize = 256;
pub const MAX_LINE: usize = 65_536;

type Text<'a> = Cow<'a, str>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Event<'a> {
    time: String,
    id: String,
    agent: &'static str,
    version: &'static str,
    #[serde(flatten)]
    details: Details<'a>,
    decision: &'static str,
    rule: String,
    reason: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy_name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy_sha256: Option<String>,
    duration_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    actions_omitted: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exit_status: Option<i64>,
}

/// How a call that ran has ended, as far as anyone says.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub succeeded: Option<bool>,
    pub exit_status: Option<i64>,
}

/// What is known of the call, redacted. It is empty if the input was never understood.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Details<'a> {
    #[serde(skip_serializing_if = "str::is_empty")]
    session: Text<'a>,
    #[serde(skip_serializing_if = "str::is_empty")]
    tool_use_id: Text<'a>,
    #[serde(skip_serializing_if = "str::is_empty")]
    agent_id: Text<'a>,
    #[serde(skip_serializing_if = "str::is_empty")]
    agent_type: Text<'a>,
    #[serde(skip_serializing_if = "str::is_empty")]
    permission_mode: Text<'a>,
    #[serde(skip_serializing_if = "str::is_empty")]
    cwd: Text<'a>,
    #[serde(skip_serializing_if = "str::is_empty")]
    project: Text<'a>,
    #[serde(skip_serializing_if = "str::is_empty")]
    tool: Text<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    actions: Vec<Logged<'a>>,
    #[serde(skip)]
    policy: Option<&'a Identity>,
}

/// An action without file contents or MCP arguments.
#[derive(Serialize)]
#[serde(tag = "tool", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Logged<'a> {
    Shell {
        command: Text<'a>,
    },
    Read {
        path: Text<'a>,
    },
    Write {
        path: Text<'a>,
    },
    List {
        path: Text<'a>,
    },
    Fetch {
        url: Text<'a>,
    },
    Mcp {
        #[serde(skip_serializing_if = "Option::is_none")]
        mcp_server: Option<Text<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        mcp_tool: Option<Text<'a>>,
    },
}

impl<'a> Event<'a> {
    pub fn new(
        agent: &'static str,
        start: Timestamp,
        taken: Duration,
        verdict: &Verdict,
        details: Details<'a>,
    ) -> io::Result<Self> {
        let random = super::random()?;
        let id =
            uuid::Builder::from_unix_timestamp_millis(start.as_millisecond() as u64, &random).into_uuid();
        Ok(Self {
            time: start.to_string(),
            id: id.to_string(),
            agent,
            version: crate::VERSION,
            decision: verdict.decision.as_str(),
            rule: verdict.rule.to_string(),
            reason: hide_passwords(redact(&verdict.reason)).into_owned().into(),
            policy_name: details.policy.and_then(|policy| policy.name.as_deref()),
            policy_sha256: details.policy.and_then(|policy| policy.sha256).map(|digest| hex(&digest)),
            duration_ms: taken.as_micros() as f64 / 1000.0,
            actions_omitted: None,
            outcome: None,
            exit_status: None,
            details,
        })
    }

    /// It has the fields of a decision, since readers of the log require them, but no actions to count twice.
    pub fn outcome(agent: &'static str, outcome: Outcome, details: Details<'a>) -> io::Result<Self> {
        let word =
            outcome.succeeded.map_or("finished", |succeeded| if succeeded { "succeeded" } else { "failed" });
        let verdict =
            Verdict::new(Decision::Allow, Rule::Builtin(Builtin::Outcome), format!("the call {word}"));
        let details = Details { actions: Vec::new(), ..details };
        let event = Self::new(agent, Timestamp::now(), Duration::ZERO, &verdict, details)?;
        Ok(Self { outcome: Some(word), exit_status: outcome.exit_status, ..event })
    }

    /// Cut down to the size that readers accept, with room for its link.
    pub(super) fn into_json(mut self) -> io::Result<Vec<u8>> {
        let mut line = self.encode()?;
        while line.len() > TARGET_LINE && !self.details.actions.is_empty() {
            let kept = self.details.actions.len() / 2;
            *self.actions_omitted.get_or_insert(0) += self.details.actions.drain(kept..).len();
            line = self.encode()?;
        }
        if line.len() > TARGET_LINE {
            let Details {
                session,
                tool_use_id,
                agent_id,
                agent_type,
                permission_mode,
                cwd,
                project,
                tool,
                ..
            } = &mut self.details;
            let reason = &mut self.reason;
            for text in
                [session, tool_use_id, agent_id, agent_type, permission_mode, cwd, project, tool, reason]
            {
                *text = truncate(std::mem::take(text), MAX_TEXT_WHEN_OVER);
            }
            line = self.encode()?;
        }
        if line.len() + link::MAX_LENGTH > MAX_LINE {
            return Err(io::Error::other("the event is too long"));
        }
        Ok(line)
    }

    fn encode(&self) -> io::Result<Vec<u8>> {
        let mut line = Vec::with_capacity(1024);
        serde_json::to_writer(&mut line, self)?;
        Ok(line)
    }
}

impl<'a> Details<'a> {
    pub fn new(
        call: &'a Call<'_>,
        policy: &'a Identity,
        actions: &'a [Action<'_>],
        verdict: &Verdict,
    ) -> Self {
        let project = call.workspaces.first().and_then(|project| project.to_str());
        Self::of(call.origin, call.tool, &call.cwd, project).with(policy, actions, verdict.is_scanned_clean)
    }

    pub fn of(origin: Origin<'a>, tool: &'a str, cwd: &'a str, project: Option<&'a str>) -> Self {
        let optional = |text: Option<&'a str>| text.map(redact).unwrap_or_default();
        Self {
            session: optional(origin.session),
            tool_use_id: optional(origin.tool_use_id),
            agent_id: optional(origin.agent_id),
            agent_type: optional(origin.agent_type),
            permission_mode: optional(origin.permission_mode),
            cwd: redact(cwd),
            project: optional(project),
            tool: redact(tool),
            ..Self::default()
        }
    }

    pub fn judged(self, policy: &'a Identity, actions: &'a [Action<'_>]) -> Self {
        self.with(policy, actions, false)
    }

    fn with(self, policy: &'a Identity, actions: &'a [Action<'_>], is_scanned_clean: bool) -> Self {
        let actions = actions.iter().filter_map(|action| Logged::of(action, is_scanned_clean)).collect();
        Self { actions, policy: Some(policy), ..self }
    }
}

impl<'a> Logged<'a> {
    fn of(action: &'a Action<'_>, is_scanned_clean: bool) -> Option<Self> {
        // Redacting comes first, so that a cut cannot expose part of a secret.
        let short = |text: &'a str| truncate(redact(text), MAX_ACTION_TEXT);
        Some(match action {
            Action::Query(_) => return None,
            Action::Shell(call) => {
                let line = &*call.command;
                let command =
                    if is_scanned_clean { hide_passwords(line.into()) } else { redact_command(line) };
                Self::Shell { command: truncate(command, MAX_ACTION_TEXT) }
            }
            Action::Read(path) => Self::Read { path: short(path) },
            Action::Search(search) => Self::Read { path: short(&search.path) },
            Action::List(path) => Self::List { path: short(path) },
            Action::Write { path, .. } | Action::Delete(path) => Self::Write { path: short(path) },
            Action::Fetch(url) => Self::Fetch { url: truncate(hide_passwords(redact(url)), MAX_ACTION_TEXT) },
            Action::Mcp(call) => Self::Mcp {
                mcp_server: call.server.as_deref().map(redact),
                mcp_tool: call.tool.as_deref().map(redact),
            },
        })
    }
}
