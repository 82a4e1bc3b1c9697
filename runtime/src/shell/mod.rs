//! Reduces a command line to its effects.
#![allow(dead_code)]

mod braces;
mod escapes;
pub mod pattern;
pub mod syntax;
mod value;
