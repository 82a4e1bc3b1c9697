//! Parses Bash into a tree that keeps only what bears on a command's effects.
//!
//! The parser must split text exactly where bash does, or a command hides inside what looks like
//! a word. Tests compare it with the real shell; `docs/architecture.md` says why it is our own.

mod commands;
mod compound;
mod cursor;
mod expansions;
mod redirects;
mod tree;
mod words;

pub use tree::*;

use cursor::Parser;

/// How deeply compound commands, quotes and substitutions may nest.
pub const MAX_NESTING: u32 = 64;
/// The most words, expansions and compound commands in one text, and the most words that one command may get.
pub const MOST_WORDS: usize = 250_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SyntaxError {
    #[error("{problem} on line {line}")]
    Invalid { problem: &'static str, line: usize },
    #[error("it nests more than {MAX_NESTING} levels deep")]
    TooDeep,
    #[error("it has more than {MOST_WORDS} words")]
    TooLong,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Bash,
    /// As dash reads it: `[[`, `((`, `$'` and `&>` are not special.
    Posix,
}

type Parsed<T> = Result<T, SyntaxError>;

pub fn parse(source: &str, dialect: Dialect) -> Parsed<List> {
    Parser::new(source, dialect).script()
}

/// The statements of a script before its first error or limit, and whether they are all of it.
pub fn parse_leading(source: &str) -> (List, bool) {
    let (mut parser, mut list) = (Parser::new(source, Dialect::Bash), List::new());
    let is_whole = parser.statements(&mut list).is_ok() && parser.peek().is_none();
    (list, is_whole)
}

/// Reads `source` as the shell reads a here-document: plain text with expansions.
pub fn parse_expanding_text(source: &str) -> Parsed<Word> {
    Parser::new(source, Dialect::Bash).expanding_text()
}

/// Whether `text` can name a variable.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.bytes().all(is_name_byte)
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}
