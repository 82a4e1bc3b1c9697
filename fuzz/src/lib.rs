//! What each fuzz target does with its input. A target fails by panicking, hanging or using up memory.
//!
//! The binary has no library, so its readers are compiled in here under the names that they expect.
#![allow(dead_code, unused_imports)]

#[path = "../../cli/src/agents/mod.rs"]
mod agents;
#[path = "../../cli/src/audit/mod.rs"]
mod audit;
#[path = "../../cli/src/process/boot.rs"]
mod boot;
#[path = "../../cli/src/evidence/mod.rs"]
mod evidence;
#[path = "../../cli/src/files.rs"]
mod files;
#[path = "../../cli/src/signing/keys.rs"]
mod keys;
#[path = "../../cli/src/proxy/members.rs"]
mod members;
#[path = "../../cli/src/proxy/message.rs"]
mod message;
#[path = "../../cli/src/text.rs"]
mod text;

mod process {
    pub(crate) use crate::boot::Boot;
}

mod signing {
    pub(crate) use crate::keys;
}

/// Only the writer of audit events needs this, and no target writes any.
mod policy {
    pub struct Identity {
        pub name: Option<String>,
        pub sha256: Option<[u8; 32]>,
    }
}

const VERSION: &str = "v0.0.0";

pub mod calls;
pub mod images;
pub mod records;
mod stage;
