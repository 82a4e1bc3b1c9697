//! A call that was asked about, kept so that a person can see what they approve.

use std::io;
use std::path::Path;

use cyberboar_runtime::secrets::redact;
use cyberboar_runtime::{Action, Change, Rule, Verdict, hide_passwords, redact_command};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Judged;
use super::shelf::{Shelf, Shelved};
use crate::text::{hex, truncate};

/// In seconds.
const LIFE: i64 = 24 * 3600;
const ID_DIGITS: usize = 10;
const MAX_SHOWN: usize = 64 << 10;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    /// Covers the whole of each action, the directory and the policy.
    pub digest: String,
    pub policy_sha256: String,
    pub directory: String,
    pub actions: Vec<String>,
    /// Every rule that asks.
    pub rules: Vec<String>,
    /// One of them that denies when it is sure.
    pub denying: Option<String>,
    pub reason: String,
    expires: i64,
}

impl Shelved for Request {
    const DIRECTORY: &str = "approvals/requests";

    fn expires(&self) -> i64 {
        self.expires
    }
}

impl Request {
    /// There is none for a call that a guard asks about.
    pub(super) fn new(call: &Judged<'_>, verdict: &Verdict) -> Option<Self> {
        let rules: Vec<_> = [&verdict.rule].into_iter().chain(&verdict.also_asking).collect();
        if rules.iter().any(|rule| matches!(rule, Rule::Builtin(_) | Rule::Error(_))) {
            return None;
        }
        let (policy_sha256, directory) = (hex(call.policy.envelope().source_sha256()), call.cwd.to_str()?);
        // The debug form holds every field, quoted, including those that actions gain later.
        let identity = format!("{:?}", (call.actions, directory, &policy_sha256));
        Some(Self {
            digest: hex(&Sha256::digest(identity)),
            policy_sha256,
            directory: directory.into(),
            actions: call
                .actions
                .iter()
                .map(|action| truncate(describe(action).into(), MAX_SHOWN).into())
                .collect(),
            rules: rules.iter().map(ToString::to_string).collect(),
            denying: rules.iter().find(|rule| !super::only_asks(call.policy, rule)).map(ToString::to_string),
            reason: verdict.reason.clone(),
            expires: Timestamp::now().as_second() + LIFE,
        })
    }

    pub fn id(&self) -> String {
        short_id(&self.digest)
    }

    pub(super) fn file(&self, state: &Path) -> io::Result<()> {
        let shelf = Shelf::new(state);
        // Reading the shelf clears it of expired requests; one call in sixteen is enough for that.
        if self.digest.starts_with('0') {
            shelf.all();
        }
        shelf.put(&self.id(), self)
    }
}

pub(super) fn short_id(digest: &str) -> String {
    digest.chars().take(ID_DIGITS).collect()
}

/// For people, and without secrets.
pub fn describe(action: &Action<'_>) -> String {
    match action {
        Action::Shell(call) => format!("run {}", redact_command(&call.command)),
        Action::Read(path) => format!("read {}", redact(path)),
        Action::Search(search) => format!("search {}", redact(&search.path)),
        Action::List(path) => format!("list {}", redact(path)),
        Action::Write { path, change: Change::Edits(_) } => format!("edit {}", redact(path)),
        Action::Write { path, .. } => format!("write {}", redact(path)),
        Action::Delete(path) => format!("delete {}", redact(path)),
        Action::Fetch(url) => format!("fetch {}", hide_passwords(redact(url))),
        Action::Query(text) => format!("look up {}", redact(text)),
        Action::Mcp(call) => {
            let [server, tool] = [&call.server, &call.tool].map(|name| name.as_deref().unwrap_or("*"));
            let arguments = call.arguments.map(|arguments| format!(" {arguments}")).unwrap_or_default();
            format!("call {}", redact(&format!("{server}/{tool}{arguments}")))
        }
    }
}
