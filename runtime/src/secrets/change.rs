//! Tells the secrets that a write brings from those that the file already holds.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::iter::zip;
use std::path::Path;

use super::edits::{self, MAX_FILE};
use super::search::findings;
use super::{MAX_TEXT, Objection};
use crate::Edit;
use crate::contents::read_regular;

/// The unchanged text scanned on each side of a change: more than the longest private key.
const CONTEXT: usize = 16 << 10;

pub fn scan_content(path: &Path, content: &str, ignore: &[String]) -> Result<(), Objection> {
    object_to_new(content.as_bytes(), ignore, || [read_regular(path, MAX_TEXT as u64).unwrap_or_default()])
}

pub fn scan_edits(path: &Path, edits: &[Edit<'_>], ignore: &[String]) -> Result<(), Objection> {
    let old = match read_regular(path, MAX_FILE as u64) {
        Ok(old) => old,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Vec::new(),
        Err(_) => return Err(Objection::Unchecked),
    };
    let edited = edits::apply(&old, edits)?;
    let (before, after) = differing(&old, &edited.text);
    object_to_new(after, ignore, || [before, &old])?;
    object_to_new(edited.unplaced.as_bytes(), ignore, || [&old])
}

/// Objects to the first secret in `text` that is in none of the `earlier` texts, which are seldom needed.
fn object_to_new<T: AsRef<[u8]>, const N: usize>(
    text: &[u8],
    ignore: &[String],
    earlier: impl FnOnce() -> [T; N],
) -> Result<(), Objection> {
    let mut found = findings(text)?;
    found.retain(|finding| finding.objection(ignore).is_some());
    if found.is_empty() {
        return Ok(());
    }
    let known = earlier().map(|text| findings(text.as_ref()).unwrap_or_default());
    let known: HashSet<_> = known.iter().flatten().map(|finding| finding.digest).collect();
    let new = found.iter().find(|finding| !known.contains(&finding.digest));
    new.map_or(Ok(()), |finding| Err(Objection::Found(finding.detector().id)))
}

/// Both texts, less what they share further than [`CONTEXT`] from any difference.
fn differing<'a>(old: &'a [u8], new: &'a [u8]) -> (&'a [u8], &'a [u8]) {
    const CHUNK: usize = 256;
    let same = |(a, b): &(&[u8], &[u8])| a == b;
    let head = CHUNK * zip(old.chunks_exact(CHUNK), new.chunks_exact(CHUNK)).take_while(same).count();
    let tails = zip(old[head..].rchunks_exact(CHUNK), new[head..].rchunks_exact(CHUNK));
    let tail = CHUNK * tails.take_while(same).count();
    let (head, tail) = (head.saturating_sub(CONTEXT), tail.saturating_sub(CONTEXT));
    (&old[head..old.len() - tail], &new[head..new.len() - tail])
}
