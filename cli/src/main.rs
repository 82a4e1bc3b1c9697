//! The `cyberboar` binary.
//!
//! The hook starts before every tool call, so the process skips Rust's own start-up and clean-up;
//! [`process`] does the little that is needed in their place.
#![cfg_attr(not(test), no_main)]

mod agents;
mod approvals;
mod audit;
mod checkup;
mod commands;
mod confine;
mod evidence;
mod files;
mod flags;
mod fleet;
mod gate;
mod history;
mod policy;
mod process;
mod proxy;
mod replay;
mod review;
mod scan;
mod setup;
mod signing;
mod state;
mod terminal;
mod text;
mod warden;

/// The release, as `minimumVersion` and the audit log see it.
const VERSION: &str = concat!("v", env!("CARGO_PKG_VERSION"));
