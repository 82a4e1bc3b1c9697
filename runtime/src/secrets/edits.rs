//! Works out what a file will hold after an agent's edits.

use std::iter;
use std::ops::Range;

use super::Objection;
use crate::{Edit, find};

/// The largest file whose edits are worked out.
pub const MAX_FILE: usize = 64 << 20;
/// The bytes that all the edits of one call may pass over.
const MAX_WORK: usize = 1 << 30;
/// How much slower a loose search is than an exact one.
const LOOSE_COST: usize = 8;

pub struct Edited {
    pub text: Vec<u8>,
    /// The new text of the edits whose old text is absent.
    pub unplaced: String,
}

pub fn apply(original: &[u8], edits: &[Edit<'_>]) -> Result<Edited, Objection> {
    let mut edited = Edited { text: original.to_vec(), unplaced: String::new() };
    let mut work = 0;
    for Edit { old, new, replace_all } in edits {
        if work > MAX_WORK {
            return Err(Objection::Unchecked);
        }
        let text = &edited.text;
        work += text.len();
        let wanted = if *replace_all { usize::MAX } else { 1 };
        let replaced = if old.is_empty() {
            text.is_empty().then(|| new.as_bytes().to_vec())
        } else if find::places(old.as_bytes(), text).next().is_some() {
            let places = find::places(old.as_bytes(), text).map(|at| at..at + old.len());
            replace(text, places.take(wanted), new)?
        } else {
            work += LOOSE_COST * text.len();
            replace_loosely(text, old, new, wanted)?
        };
        match replaced {
            Some(text) => edited.text = text,
            None => edited.unplaced.extend([new, "\n"]),
        }
    }
    Ok(edited)
}

/// `None` if there are no places.
fn replace(
    text: &[u8],
    places: impl Iterator<Item = Range<usize>>,
    new: &str,
) -> Result<Option<Vec<u8>>, Objection> {
    let mut result = Vec::with_capacity(text.len() + new.len());
    let mut done = 0;
    for place in places {
        result.extend_from_slice(&text[done..place.start]);
        result.extend_from_slice(new.as_bytes());
        done = place.end;
        if result.len() + text.len() - done > MAX_FILE {
            return Err(Objection::TooLong);
        }
    }
    Ok((done > 0).then(|| {
        result.extend_from_slice(&text[done..]);
        result
    }))
}

/// Agents forgive differences in white space and in the style of quotes, so this does too.
fn replace_loosely(text: &[u8], old: &str, new: &str, wanted: usize) -> Result<Option<Vec<u8>>, Objection> {
    let skeleton = |text| significant(text).map(|(byte, _)| byte).collect::<Vec<u8>>();
    let (haystack, needle) = (skeleton(text), skeleton(old.as_bytes()));
    if needle.is_empty() {
        return Ok(None);
    }
    let mut spans = significant(text).map(|(_, span)| span);
    let mut passed = 0;
    let places = find::places(&needle, &haystack).take(wanted).filter_map(|at| {
        let first = spans.nth(at - passed)?;
        passed = at + needle.len();
        Some(first.start..spans.by_ref().take(needle.len() - 1).last().map_or(first.end, |last| last.end))
    });
    // The file keeps its own white space around each place.
    let new = if old.starts_with(char::is_whitespace) { new.trim_start() } else { new };
    let new = if old.ends_with(char::is_whitespace) { new.trim_end() } else { new };
    replace(text, places, new)
}

/// The bytes other than white space, with curly quotes straightened, and where each came from.
fn significant(text: &[u8]) -> impl Iterator<Item = (u8, Range<usize>)> {
    let mut at = 0;
    let all = iter::from_fn(move || {
        let (byte, length) = match text[at..] {
            [] => return None,
            [0xe2, 0x80, 0x98..=0x9b, ..] => (b'\'', 3),
            [0xe2, 0x80, 0x9c..=0x9f, ..] => (b'"', 3),
            [0xc2, 0xa0, ..] => (b' ', 2),
            [byte, ..] => (byte, 1),
        };
        at += length;
        Some((byte, at - length..at))
    });
    all.filter(|(byte, _)| !byte.is_ascii_whitespace())
}
