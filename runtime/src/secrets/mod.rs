//! Finds credentials in text.
//!
//! A filter on every four bytes picks the places where a detector might match, and that detector's
//! own small automata decide. All tables are compiled from `data/secrets.yaml` at build time.

mod change;
mod detector;
mod edits;
mod escapes;
mod gram;
mod pattern;
mod radix;
mod search;
mod tables;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::path::Path;

use serde_json::Value;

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
    tables::DETECTORS.iter().any(|detector| detector.id == id)
}

/// The first secret in `text`, plain or encoded, that no detector id in `ignore` excuses.
pub fn scan(text: &str, ignore: &[String]) -> Option<Objection> {
    match search::findings(text.as_bytes()) {
        Ok(found) => found.iter().find_map(|finding| finding.objection(ignore)),
        Err(objection) => Some(objection),
    }
}

/// The first secret that `change` would bring into the file at `path`.
pub fn scan_change(path: &Path, change: &Change<'_>, ignore: &[String]) -> Option<Objection> {
    match change {
        Change::Unknown => None,
        Change::Content(content) => change::scan_content(path, content, ignore).err(),
        Change::Edits(edits) => change::scan_edits(path, edits, ignore).err(),
    }
}

/// The first secret in the keys and strings of `value`.
pub fn scan_json(value: &Value, ignore: &[String]) -> Option<Objection> {
    let mut text = String::new();
    flatten(value, &mut text);
    scan(&text, ignore)
}

/// Writes the keys and strings of `value`, each string after its key, which may say what it is.
fn flatten(value: &Value, text: &mut String) {
    match value {
        // No pattern or encoding runs across a NUL.
        Value::String(string) => text.extend([string, "\0"]),
        Value::Array(items) => items.iter().for_each(|item| flatten(item, text)),
        Value::Object(members) => {
            for (key, member) in members {
                text.extend([key.as_str(), if member.is_string() { ": " } else { "\0" }]);
                flatten(member, text);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

/// Replaces each secret with `[REDACTED:<detector id>]`. Those that overlap merge under the first id.
pub fn redact(text: &str) -> Cow<'_, str> {
    let found = match search::findings(text.as_bytes()) {
        Ok(found) if found.is_empty() => return text.into(),
        Ok(found) => found,
        Err(Objection::TooLong) => return "[REDACTED:too-long]".into(),
        Err(_) => return "[REDACTED:unchecked]".into(),
    };
    let mut redacted = String::new();
    let mut done = 0;
    for finding in found {
        if finding.span.start >= done {
            let kept = &text[done..text.floor_char_boundary(finding.span.start)];
            redacted.extend([kept, "[REDACTED:", finding.detector().id, "]"]);
        }
        done = done.max(text.ceil_char_boundary(finding.span.end));
    }
    (redacted + &text[done..]).into()
}
