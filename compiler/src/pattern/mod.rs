//! The pattern languages of a policy. Each parser returns a message that says what is wrong.

pub mod glob;
pub(crate) mod slips;
pub mod word;
