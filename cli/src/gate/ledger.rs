//! A line of JSON for every change to the guard, and for every change that was refused.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::audit;

const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Entry {
    pub version: u32,
    pub time: String,
    /// The command, such as `policy set`. It is text so that lines of a later release still show.
    pub command: String,
    /// The policy, grant or factor concerned.
    pub subject: String,
    pub accepted: bool,
    /// Why not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
    /// How the new policy compares with the old, as `diff` puts it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_sha256: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_sha256: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<String>,
}

pub fn path(state: &Path) -> PathBuf {
    state.join("ledger.jsonl")
}

impl Entry {
    pub fn new(command: &str, subject: impl Into<String>) -> Self {
        Self { command: command.into(), subject: subject.into(), ..Self::default() }
    }

    /// Records the outcome and passes it on. Callers make the change afterwards, so none goes unrecorded.
    pub fn record<T>(self, state: &Path, outcome: Result<T>) -> Result<T> {
        let entry = Self {
            version: VERSION,
            time: Timestamp::from_second(Timestamp::now().as_second())?.to_string(),
            accepted: outcome.is_ok(),
            refusal: outcome.as_ref().err().map(|error| format!("{error:#}")),
            ..self
        };
        let (ledger, line) = (path(state), serde_json::to_string(&entry)? + "\n");
        audit::append(&ledger, line.as_bytes())
            .with_context(|| format!("cannot write {}", ledger.display()))?;
        outcome
    }
}
