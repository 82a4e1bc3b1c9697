//! Gathers the parts of a word into the fields that the shell splits it into.

use super::value::{Arg, UNKNOWN};
use crate::wildcard;

/// An argument in the making.
#[derive(Default)]
pub struct Field {
    pub arg: Arg,
    /// The same text with its quoted characters escaped; only kept once it has a wildcard.
    pub pattern: Option<String>,
    /// It is an argument even if empty.
    pub is_quoted: bool,
    /// It has an extended glob, which may match dot files.
    pub is_extended: bool,
}

#[derive(Default)]
pub struct Fields {
    pub done: Vec<Field>,
    pub current: Field,
    /// The word stays one argument, as in an assignment.
    pub is_text: bool,
}

impl Fields {
    pub fn has_text(&self) -> bool {
        !self.current.arg.text.is_empty()
    }

    pub fn push_quoted(&mut self, arg: &Arg) {
        self.current.is_quoted = true;
        self.push_inactive(&arg.text);
        self.current.arg.append(arg);
    }

    pub fn push_inactive(&mut self, text: &str) {
        if let Some(pattern) = &mut self.current.pattern {
            wildcard::push_escaped(pattern, text);
        }
    }

    pub fn push_literal(&mut self, text: &str) {
        self.current.is_quoted = true;
        self.push_inactive(text);
        self.current.arg.text.push_str(text);
    }

    /// Adds text whose wildcards are active.
    pub fn push_active(&mut self, text: &str) {
        let field = &mut self.current;
        if field.pattern.is_none() && text.contains(['*', '?', '[']) {
            wildcard::push_escaped(field.pattern.insert(String::new()), &field.arg.text);
        }
        if let Some(pattern) = &mut field.pattern {
            pattern.push_str(text);
        }
        field.arg.text.push_str(text);
    }

    /// Adds a value that is split at `separators`; `None` if they are unknown.
    pub fn push_split(&mut self, value: &Arg, separators: Option<&str>) {
        let Some(separators) = separators else {
            return self.push_quoted(&Arg { sources: value.sources.clone(), ..Arg::unknown_words() });
        };
        let mut rest = value.text.as_str();
        loop {
            let (piece, after) = rest.split_at(rest.find(|c| separators.contains(c)).unwrap_or(rest.len()));
            let is_unknown = piece.contains(UNKNOWN);
            let traits = Arg { text: String::new(), splits: is_unknown, ..value.with_text(piece) };
            if is_unknown {
                self.push_quoted(&Arg { text: piece.into(), ..traits });
            } else {
                self.current.arg.append(&traits);
                self.push_active(piece);
            }
            let Some(separator) = after.chars().next() else { return };
            self.current.is_quoted |= !separator.is_whitespace();
            self.end_field();
            rest = &after[separator.len_utf8()..];
        }
    }

    pub fn end_field(&mut self) {
        if self.is_text {
            return self.push_literal(" ");
        }
        let field = std::mem::take(&mut self.current);
        if field.is_quoted || !field.arg.text.is_empty() {
            self.done.push(field);
        }
    }
}
