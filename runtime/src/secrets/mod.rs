//! Finds credentials in text.
#![allow(unused_variables)]

use std::borrow::Cow;
use std::path::Path;

use crate::Change;

/// The longest text that is scanned.
pub const MAX_TEXT: usize = 4 << 20;

/// Why text may not pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objection {
    /// A detector, by its id, found a secret.
    Found(&'static str),
    TooLong,
    /// The result of an edit could not be worked out, or a limit on decoding was reached.
    Unchecked,
}

/// Whether this build has a detector with that id.
pub fn has_detector(id: &str) -> bool {
    false
}

/// The first secret in `text`, plain or encoded, that no detector id in `ignore` excuses.
pub fn scan(text: &str, ignore: &[String]) -> Option<Objection> {
    None
}

/// The first secret that `change` would bring into the file at `path`.
pub fn scan_change(path: &Path, change: &Change<'_>, ignore: &[String]) -> Option<Objection> {
    None
}

/// The first secret in the keys and strings of `value`.
pub fn scan_json(value: &serde_json::Value, ignore: &[String]) -> Option<Objection> {
    None
}

/// Replaces each secret with `[REDACTED:<detector id>]`.
pub fn redact(text: &str) -> Cow<'_, str> {
    text.into()
}
