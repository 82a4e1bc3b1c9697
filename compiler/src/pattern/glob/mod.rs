//! File patterns.

mod expand;
mod fold;
mod parse;

use std::borrow::Cow;

use cyberboar_runtime::image::Anchor;

pub use expand::Segment;

/// A valid file pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Glob {
    pub anchor: Anchor,
    /// What follows the anchor. A pattern that matches anywhere keeps its `**/`.
    pub tokens: Vec<Token>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Char(char),
    Slash,
    Any,
    Star,
    /// `**`, which is only a `*` unless it is a whole segment.
    Stars,
    Set(Set),
    Group(Vec<Vec<Token>>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Set {
    pub negated: bool,
    /// Inclusive. One that runs backwards holds nothing.
    pub ranges: Vec<(char, char)>,
}

/// Rewrites `C:\Users\x` as `/c/Users/x`.
pub fn rewrite_drive(pattern: &str) -> Cow<'_, str> {
    match pattern.as_bytes() {
        [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic() => {
            format!("/{}{}", char::from(letter.to_ascii_lowercase()), pattern[2..].replace('\\', "/")).into()
        }
        _ => pattern.into(),
    }
}

impl Token {
    pub fn as_char(&self) -> Option<char> {
        if let Self::Char(c) = self { Some(*c) } else { None }
    }
}
