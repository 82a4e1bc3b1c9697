//! Everything in a policy other than its rule lists. Stored in the image's manifest.

use std::time::Duration;

use bincode::{Decode, Encode};

#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Settings {
    /// A semantic version, without a leading `v`.
    pub minimum_version: Option<String>,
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
