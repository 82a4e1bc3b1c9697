//! The `cyberboar` binary.
//!
//! The hook starts before every tool call, so the process skips Rust's own start-up and clean-up;
//! [`process`] does the little that is needed in their place.
#![cfg_attr(not(test), no_main)]

mod agents;
mod approvals;
mod audit;
mod briefing;
mod cases;
mod checkup;
mod commands;
mod comparison;
mod confine;
mod credential;
mod evidence;
mod files;
mod flags;
mod fleet;
mod gate;
mod guards;
mod history;
mod policy;
mod probe;
mod process;
mod progress;
mod proxy;
mod record;
mod replay;
mod scan;
mod secret_mark;
mod setup;
mod signing;
mod state;
mod style;
mod text;
mod tripwire;
mod warden;

/// The release, as `minimumVersion` and the audit log see it.
const VERSION: &str = concat!("v", env!("CARGO_PKG_VERSION"));
