//! What a person has let through.

use std::fmt;
use std::io;
use std::path::{Component, Path};
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Request;
use super::request::short_id;
use super::shelf::{Shelf, Shelved};
use crate::text::hex;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Grant {
    pub scope: Scope,
    pub directory: String,
    pub policy_sha256: String,
    expires: i64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Scope {
    /// The call with this [`Request::digest`], once.
    Call { digest: String, actions: Vec<String> },
    /// Whatever this rule asks about, in the directory and below it.
    Rule(String),
}

impl Shelved for Grant {
    const DIRECTORY: &str = "approvals/grants";

    fn expires(&self) -> i64 {
        self.expires
    }
}

impl Grant {
    pub fn new(scope: Scope, directory: String, policy_sha256: String, life: Duration) -> Self {
        let expires = Timestamp::now().as_second().saturating_add_unsigned(life.as_secs());
        Self { scope, directory, policy_sha256, expires }
    }

    /// Granting the same thing again replaces the earlier grant.
    pub fn id(&self) -> String {
        match &self.scope {
            Scope::Call { digest, .. } => short_id(digest),
            Scope::Rule(rule) => {
                short_id(&hex(&Sha256::digest(format!("{:?}", (rule, &self.directory, &self.policy_sha256)))))
            }
        }
    }

    pub fn issue(&self, state: &Path) -> io::Result<()> {
        Shelf::new(state).put(&self.id(), self)
    }

    /// The ids of the grants that answer the request. One for a single call is used up.
    pub(super) fn redeem(state: &Path, request: &Request) -> Option<String> {
        let shelf = Shelf::<Self>::new(state);
        let grants = shelf.all();
        let for_rule = |rule: &String| grants.iter().find(|(_, grant)| grant.covers(rule, request));
        if let Some(standing) = request.rules.iter().map(for_rule).collect::<Option<Vec<_>>>() {
            return Some(standing.iter().map(|(id, _)| id.as_str()).collect::<Vec<_>>().join(", "));
        }
        let is_for_call =
            |grant: &Self| matches!(&grant.scope, Scope::Call { digest, .. } if *digest == request.digest);
        let (id, _) = grants.into_iter().find(|(_, grant)| is_for_call(grant))?;
        shelf.remove(&id).ok().map(|()| id)
    }

    fn covers(&self, rule: &str, request: &Request) -> bool {
        let directory = Path::new(&request.directory);
        matches!(&self.scope, Scope::Rule(granted) if granted == rule)
            && self.policy_sha256 == request.policy_sha256
            && directory.starts_with(&self.directory)
            && directory.components().all(|name| name != Component::ParentDir)
    }
}

impl fmt::Display for Grant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let until = Timestamp::from_second(self.expires).unwrap_or(Timestamp::MAX);
        match &self.scope {
            Scope::Call { actions, .. } => {
                write!(f, "once in {}, until {until}: {}", self.directory, actions.join("; "))
            }
            Scope::Rule(rule) => write!(f, "{rule} in {} and below, until {until}", self.directory),
        }
    }
}
