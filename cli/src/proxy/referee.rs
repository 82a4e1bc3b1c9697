//! The proxy's decisions, apart from its plumbing. They need the log and the state, so under
//! `run --confine` they are made outside.

use std::path::PathBuf;

use anyhow::Result;
use cyberboar_runtime::image::Anchor;
use cyberboar_runtime::secrets::redact;
use cyberboar_runtime::settings::Posture;
use cyberboar_runtime::{Action, Builtin, Decision, Fault, List, McpCall, McpNaming, Rule, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use super::client::MAX_MESSAGE;
pub use super::message::Call;
use super::pins::Pins;
use crate::approvals::APPROVED;
use crate::text::{printable, truncate};
use crate::warden::{Case, Post, Warden};

/// Each may cost a judgement of every call.
const MAX_DIRECTORIES: usize = 256;
const MAX_SHOWN: usize = 4096;

pub trait Referee {
    /// Also logs the ruling.
    fn rule(&mut self, call: &Call<'_>, stage: Stage) -> Ruling;

    /// Logs the refusal of a message.
    fn unreadable(&mut self, reason: String);

    /// Directories against which the server may resolve a relative path.
    fn add_directories(&mut self, directories: Vec<PathBuf>);
}

pub trait Screen {
    /// For each tool definition, why it is withheld, if it is.
    fn screen(&mut self, tools: &[&str]) -> Vec<Option<String>>;
}

#[derive(Serialize, Deserialize)]
pub enum Stage {
    First { can_ask: bool },
    Answered { asked: String, reply: Reply },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Reply {
    Yes,
    No,
    /// The question failed or was dismissed.
    None,
}

#[derive(Serialize, Deserialize)]
pub enum Ruling {
    Pass,
    Refuse(String),
    Ask { reason: String, question: String },
}

pub struct Local<'a> {
    server: &'a str,
    post: &'a Post,
    warden: Warden<'a>,
    pins: Pins,
    directories: Vec<PathBuf>,
    /// As given and resolved.
    homes: Vec<PathBuf>,
    /// The last one shown, which most calls would only repeat.
    notice: Option<String>,
}

impl<'a> Local<'a> {
    pub fn new(server: &'a str, post: &'a Post) -> Result<Self> {
        let (warden, pins) = (Warden::new("mcp-proxy", post)?, Pins::new(&post.state, server));
        if let Err(denial) = warden.policy() {
            anyhow::bail!("{}", denial.reason);
        }
        let home = &warden.context.home;
        let homes = home.canonicalize().into_iter().chain([home.clone()]).collect();
        Ok(Self { server, post, warden, pins, homes, notice: None, directories: Vec::new() })
    }

    fn judge(&mut self, call: &Call<'_>, actions: &[Action<'_>]) -> Verdict {
        if let Some(objection) = call.tool.as_deref().and_then(|tool| self.pins.objection(tool)) {
            return Verdict::new(Decision::Deny, Rule::Builtin(Builtin::ChangedTool), objection);
        }
        if self.directories.len() > MAX_DIRECTORIES {
            let reason =
                format!("the call is blocked because the server has over {MAX_DIRECTORIES} root directories");
            return Verdict::fault(Fault::TooComplex, reason);
        }
        self.warden.refresh();
        let Some(workspaces) = self.workspaces() else {
            let reason = "the call is blocked because the policy has file rules for a workspace, and the \
                proxy was started in none; ask the user to give it --workspace";
            return Verdict::fault(Fault::HookSetup, reason);
        };
        self.warden.context.workspaces = workspaces;
        let is_relative = call.arguments.as_deref().is_some_and(may_be_relative);
        self.warden.judge(actions, if is_relative { &self.directories } else { &[] })
    }

    /// Desktop clients start servers in the root or at home, which are no workspaces.
    fn workspaces(&self) -> Option<Vec<PathBuf>> {
        let Ok(policy) = self.warden.policy() else { return Some(Vec::new()) };
        // More workspaces widen the rules anchored there, and an allow list must not be widened.
        let served = self.directories.iter().filter(|_| policy.settings().posture == Posture::DenyListed);
        let given = &self.post.workspaces;
        let candidates = given.iter().chain(served.filter(|directory| !given.contains(directory)));
        let workspaces: Vec<_> = candidates
            .filter(|path| !self.homes.iter().any(|home| home.starts_with(path)))
            .cloned()
            .collect();
        let is_anchored = |list| policy.may_match_below(list, Anchor::Workspace, "") != Ok(false);
        if !workspaces.is_empty() {
            return Some(workspaces);
        }
        // Without such rules any directory will do, and nothing in this one is open.
        let needs_one = [List::FilesDeny, List::FilesAsk, List::FilesReadOnly].into_iter().any(is_anchored);
        (!needs_one).then(|| vec![self.post.state.clone()])
    }
}

fn may_be_relative(value: &Value) -> bool {
    match value {
        Value::String(text) => !text.starts_with('/') || text.contains(char::is_whitespace),
        Value::Array(items) => items.iter().any(may_be_relative),
        Value::Object(fields) => fields.values().any(may_be_relative),
        _ => false,
    }
}

fn actions<'a>(server: &'a str, call: &'a Call<'_>) -> Vec<Action<'a>> {
    let arguments = call.arguments.as_deref();
    let mcp = McpCall {
        server: Some(server.into()),
        tool: call.tool.as_deref().map(Into::into),
        server_naming: McpNaming::default(),
        tool_naming: McpNaming::default(),
        arguments,
    };
    let is_fetched = |uri: &&str| {
        let scheme = uri.split(':').next().unwrap_or_default();
        ["file", "http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known))
    };
    let fetched = arguments.and_then(Value::as_str).map(str::trim).filter(is_fetched);
    [Action::Mcp(mcp)].into_iter().chain(fetched.map(|uri| Action::Fetch(uri.into()))).collect()
}

impl Referee for Local<'_> {
    fn rule(&mut self, call: &Call<'_>, stage: Stage) -> Ruling {
        let actions = actions(self.server, call);
        let id = call
            .id
            .as_deref()
            .map(|id| id.as_str().map_or_else(|| id.to_string(), Into::into))
            .unwrap_or_default();
        let case = Case::new(call.method(), &id, &actions);
        let verdict = self.judge(call, &actions);
        let verdict = match stage {
            Stage::First { can_ask } => self.warden.settle(&actions, verdict, can_ask),
            Stage::Answered { reply: Reply::No, .. } if verdict.decision != Decision::Deny => Verdict::new(
                Decision::Deny,
                verdict.rule,
                "the user declined this call; do not try it another way",
            ),
            Stage::Answered { asked, reply: Reply::Yes }
                if verdict.decision == Decision::Ask && verdict.reason == asked =>
            {
                Verdict::new(
                    Decision::Allow,
                    APPROVED,
                    format!("a person approved what {} asks about", verdict.rule),
                )
            }
            Stage::Answered { .. } => self.warden.settle(&actions, verdict, false),
        };
        let Verdict { decision, reason, notice, .. } = self.warden.record(&case, verdict);
        if notice != self.notice {
            notice.iter().map(|notice| notice.trim_start_matches("cyberboar: ")).for_each(super::note);
            self.notice = notice;
        }
        match decision {
            Decision::Allow => Ruling::Pass,
            Decision::Deny => Ruling::Refuse(reason),
            Decision::Ask => {
                let arguments = call.arguments.as_deref().map(Value::to_string).unwrap_or_default();
                let shown =
                    format!("{}/{} {arguments}", self.server, call.tool.as_deref().unwrap_or(call.method()));
                let question =
                    format!("cyberboar: {reason}\n\n{}", printable(truncate(redact(&shown), MAX_SHOWN)));
                Ruling::Ask { reason, question }
            }
        }
    }

    fn unreadable(&mut self, reason: String) {
        self.warden.record(&Case::new("", "", &[]), Verdict::fault(Fault::InvalidInput, reason));
    }

    fn add_directories(&mut self, directories: Vec<PathBuf>) {
        for directory in directories {
            if self.directories.len() <= MAX_DIRECTORIES && !self.directories.contains(&directory) {
                self.directories.push(directory);
            }
        }
    }
}
