//! Signed bundles of audit logs, and their verification.

mod bundle;
mod export;
mod report;
mod streams;
mod verify;

pub use export::{device_key, export};
pub use report::{Grade, Report};
pub use verify::{Expectations, HighWater, verify};
