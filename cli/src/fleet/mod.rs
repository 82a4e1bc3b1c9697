//! Policies out to endpoints, and audit events back. The hook uses nothing here but [`Bundle`].

mod bundle;
pub mod console;
mod disk;
mod floor;
pub mod install;
pub mod net;
pub mod ship;
pub mod site;
mod state;

use anyhow::{Result, anyhow, ensure};
use serde::de::DeserializeOwned;

pub use bundle::{Bundle, SignedPolicy};
pub use state::State;

use crate::text::excerpt;

/// Tells the operator of trouble that does not stop the work.
pub type Warn = fn(String);

/// Decodes a flat message. `Message` must deny unknown fields, which covers other spellings of its keys.
fn strict_json<Message: DeserializeOwned>(bytes: &[u8]) -> Result<Message> {
    // Serde would also take a struct's fields from an array.
    ensure!(bytes.trim_ascii_start().starts_with(b"{"), "not a JSON object");
    serde_json::from_slice(bytes).map_err(|error| anyhow!(excerpt(&error.to_string())))
}
