//! Reduces a command line to its effects, without running any of it.
//!
//! [`syntax`] parses the line. The analysis then goes through it as the shell would, with every
//! branch taken: it expands words, keeps track of variables and directories, and hands each command
//! to [`commands`], which reads it with the help of the program table.

mod analysis;
mod braces;
mod choices;
mod commands;
mod effects;
mod escapes;
mod expand;
mod fields;
mod flow;
mod parameters;
pub mod pattern;
mod redirects;
mod simple;
mod state;
pub mod syntax;
mod value;
mod wildcards;

pub use analysis::{AnalysisError, Surroundings, analyse};
pub use commands::host_of;
pub use effects::*;
pub use value::{Arg, NUMBER, Origin, Shown, Sources, UNKNOWN, as_wildcard, is_known, is_secret_name};
