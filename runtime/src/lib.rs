//! Judges a coding agent's tool calls against a compiled policy.
//!
//! Open an [`image::Image`], describe the call as [`Action`]s and its surroundings as a
//! [`Context`], and pass all three to [`judge`].

mod action;
pub mod code;
pub mod contents;
mod context;
mod files;
mod find;
pub mod fold;
pub mod git;
pub mod image;
mod judge;
pub mod packs;
pub mod programs;
pub mod secrets;
pub mod settings;
pub mod shell;
pub mod sql;
mod verdict;
pub mod wildcard;

pub use action::{Action, Change, Edit, McpCall, McpNaming, Search, ShellCall, ShellState};
pub use context::{Context, Guards};
pub use judge::{Snapshot, describe_command, hide_passwords, judge, redact_command};
pub use verdict::{Builtin, Decision, Fault, List, Rule, RuleRef, Verdict};
