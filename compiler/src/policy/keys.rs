//! The keys of every mapping in a policy. A new field is a word here and a line where its mapping is read.

use crate::yaml::{Keys, Outline};

pub const ROOT: Keys = &["apiVersion", "kind", "metadata", "spec"];
pub const METADATA: Keys = &["name", "description", "labels"];
pub const SPEC: Keys = &[
    "minimumVersion",
    "mode",
    "enforcement",
    "levels",
    "packs",
    "production",
    "defaults",
    "files",
    "commands",
    "mcp",
    "network",
    "secrets",
    "tools",
    "session",
    "approvals",
    "audit",
    "sync",
];
pub const LEVELS: Keys = &["denyAt", "askAt"];
pub const PACKS: Keys = &["enable", "disable", "severity", "custom"];
pub const DEFAULTS: Keys = &["posture"];
pub const FILES: Keys = &["allow", "ask", "deny", "except", "readOnly", "containing"];
pub const COMMANDS: Keys = &["allow", "ask", "deny", "denyInterpreters", "inlineCode"];
pub const MCP: Keys = &["allow", "ask", "deny"];
pub const NETWORK: Keys = &["allow", "ask", "deny"];
pub const SECRETS: Keys = &["action", "ignore"];
pub const TOOLS: Keys = &["harmless"];
pub const SESSION: Keys = &["tripwire", "briefing"];
pub const TRIPWIRE: Keys = &["enabled", "maxDenials", "window"];
pub const BRIEFING: Keys = &["enabled", "message"];
pub const APPROVALS: Keys = &["enabled"];
pub const AUDIT: Keys = &["sink"];
pub const SYNC: Keys = &["shipEvery", "pullEvery"];
pub const RULE: Keys = &["match", "reason", "instead"];

pub const OUTLINE: Outline = &[
    ("the top level", ROOT),
    ("metadata", METADATA),
    ("spec", SPEC),
    ("spec.levels", LEVELS),
    ("spec.packs", PACKS),
    ("spec.defaults", DEFAULTS),
    ("spec.files", FILES),
    ("spec.commands", COMMANDS),
    ("spec.mcp", MCP),
    ("spec.network", NETWORK),
    ("spec.secrets", SECRETS),
    ("spec.tools", TOOLS),
    ("spec.session", SESSION),
    ("spec.session.tripwire", TRIPWIRE),
    ("spec.session.briefing", BRIEFING),
    ("spec.approvals", APPROVALS),
    ("spec.audit", AUDIT),
    ("spec.sync", SYNC),
    ("a rule", RULE),
];

/// The keys of `spec.<name>`.
pub fn of_section(name: &str) -> Keys {
    let section = OUTLINE.iter().find(|(place, _)| place.strip_prefix("spec.") == Some(name));
    section.map_or(&[], |&(_, keys)| keys)
}
