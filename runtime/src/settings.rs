//! Everything in a policy other than its rule lists. Stored in the image's manifest.

use std::time::Duration;

use bincode::{Decode, Encode};

use crate::packs::Severity;
use crate::verdict::{Decision, named};

#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Settings {
    /// A semantic version, without a leading `v`.
    pub minimum_version: Option<String>,
    pub mode: Option<Mode>,
    pub enforcement: Enforcement,
    pub levels: Levels,
    /// The packs that have a rule on.
    pub packs: Vec<String>,
    /// Wildcards for hosts, contexts and profiles.
    pub production: Vec<String>,
    pub posture: Posture,
    pub containing: Containing,
    pub inline_code: InlineCode,
    pub secrets: Secrets,
    /// Tools that no adapter knows and that may run unjudged, as `TOOL` or `AGENT/TOOL`.
    pub harmless_tools: Vec<String>,
    pub tripwire: Option<Tripwire>,
    pub briefing: Briefing,
    /// Whether `approve` may answer an ask. Unset, it may unless the hook checks signatures.
    pub approvals: Option<bool>,
    pub audit_sink: Option<String>,
    pub ship_every: Duration,
    pub pull_every: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Posture {
    DenyListed,
    AllowListed,
}

/// What it means that a directory holds a protected file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Containing {
    Deny,
    Ask,
    Ignore,
}

/// The treatment of code given on a command line or on standard input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum InlineCode {
    /// `denyInterpreters: true`.
    Deny,
    /// `denyInterpreters: false`: literal shell is analysed, and other code might match any command rule.
    Permit,
    /// `inlineCode: inspect`: code is judged by what it does.
    Inspect,
}

#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Secrets {
    pub action: SecretsAction,
    /// Detector ids.
    pub ignore: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum SecretsAction {
    Deny,
    Ask,
    Off,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Tripwire {
    pub max_denials: u16,
    /// `None` is the whole session.
    pub window: Option<Duration>,
}

#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Briefing {
    pub enabled: bool,
    pub message: Option<String>,
}

named! {
    /// Ordered by strictness.
    #[derive(Encode, Decode)]
    Mode {
        Light = "light",
        Balanced = "balanced",
        Strict = "strict",
        Paranoid = "paranoid",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Enforcement {
    Enforce,
    /// Rules are only logged. Errors and guards still object.
    Monitor,
}

/// The least severity at which a pack's rule denies, and at which it asks. `None` is never.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Levels {
    pub deny_at: Option<Severity>,
    pub ask_at: Option<Severity>,
}

impl Levels {
    pub fn decision(self, severity: Severity) -> Decision {
        let reaches = |level: Option<Severity>| level.is_some_and(|level| severity >= level);
        match (reaches(self.deny_at), reaches(self.ask_at)) {
            (true, _) => Decision::Deny,
            (false, true) => Decision::Ask,
            (false, false) => Decision::Allow,
        }
    }
}

impl Mode {
    pub fn levels(self) -> Levels {
        let (deny_at, ask_at) = match self {
            Self::Light => (Severity::Critical, None),
            Self::Balanced => (Severity::Critical, Some(Severity::High)),
            Self::Strict => (Severity::High, Some(Severity::Medium)),
            Self::Paranoid => (Severity::Medium, Some(Severity::Medium)),
        };
        Levels { deny_at: Some(deny_at), ask_at }
    }
}
