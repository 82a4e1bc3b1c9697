//! Output that only a terminal gets.

pub mod progress;
pub mod style;
