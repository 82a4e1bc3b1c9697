//! Follows a log into its rotated copies, however many rotations have passed since the last round.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};

use super::cursor::{Cursor, InCopy, Position};
use super::log::LogFile;
use crate::fleet::Warn;

const COMPRESSED: [&str; 7] = ["gz", "xz", "zst", "bz2", "lz4", "zip", "Z"];

/// A copy with lines to send. It is not kept open, since there may be thousands.
pub struct Backlog {
    path: PathBuf,
    modified: SystemTime,
    end: Position,
}

impl Backlog {
    /// `None` if it has just been rotated further; the next round finds it under its new name.
    pub fn reopen(&self) -> Result<Option<LogFile>> {
        let file = LogFile::open(&self.path).with_context(|| self.path.display().to_string())?;
        Ok(file.filter(|file| file.holds(&self.end)))
    }
}

/// Brings the cursor in line with the files, and gives the copies to send, oldest first.
pub fn reconcile(
    log: &Path,
    live: Option<&LogFile>,
    cursor: &mut Cursor<'_>,
    warn: Warn,
) -> Result<Vec<Backlog>> {
    let first_round = !cursor.knows_copies();
    let left = cursor.live().clone();
    let replaced = left.offset > 0 && live.is_none_or(|live| !live.holds(&left));
    let mut known = std::mem::take(cursor.copies());
    if replaced {
        known.push(InCopy { position: left.clone(), finished: false });
    }

    let (named, others): (Vec<_>, Vec<_>) =
        neighbours(log).into_iter().partition(|path| is_named_as_copy(path, log));
    let mut found = vec![false; known.len()];
    let mut backlog = Vec::new();
    for (index, path) in named.iter().chain(&others).enumerate() {
        // A file with any other name is a copy only if the cursor recognises it.
        let is_named = index < named.len();
        if !is_named && !found.contains(&false) {
            break;
        }
        let file = match LogFile::open(path) {
            Ok(Some(file)) => file,
            Err(error) if is_named && replaced => {
                warn(format!("cannot read {}: {error}", path.display()));
                continue;
            }
            _ => continue,
        };
        let mut sent = None;
        for (known, found) in known.iter().zip(&mut found).filter(|(known, _)| file.holds(&known.position)) {
            *found = true;
            sent = sent.max(Some((known.position.offset, known.finished)));
        }
        let end = file.position(file.length);
        // A backup of the open log, the first half of a copy-and-truncate, or the log itself renamed just now.
        let is_backup = live.is_some_and(|live| {
            live.holds(&end) || (live.length > 0 && file.holds(&live.position(live.length)))
        });
        match sent {
            Some((offset, true)) if offset == file.length => {}
            None if !is_named || file.length == 0 || is_backup => {}
            None if first_round => cursor.copies().push(InCopy { position: end, finished: true }),
            _ => backlog.push(Backlog { path: file.path, modified: file.modified, end }),
        }
    }

    // A log that is merely absent may come back.
    if replaced && live.is_none() && found.last() == Some(&false) {
        known.pop();
    } else if replaced {
        cursor.advance(Position::start());
    }
    for (known, found) in known.into_iter().zip(found) {
        if found {
            cursor.copies().push(known);
        } else if !known.finished {
            warn(format!(
                "{} was truncated or replaced, and no uncompressed copy is beside it: \
                 lines added to the old log since the last round were not sent",
                log.display()
            ));
        }
    }
    backlog.sort_by_key(|copy| copy.modified);
    Ok(backlog)
}

/// The other regular files in the log's directory, if that can be listed.
fn neighbours(log: &Path) -> Vec<PathBuf> {
    let entries =
        log.parent().and_then(|directory| fs::read_dir(directory).ok()).into_iter().flatten().flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    let compressed =
        |path: &Path| path.extension().is_some_and(|end| COMPRESSED.iter().any(|known| end == *known));
    files.map(|entry| entry.path()).filter(|path| path != log && !compressed(path)).collect()
}

/// `LOG.*` or `LOG-*`: the names that the hook keeps from agents.
fn is_named_as_copy(path: &Path, log: &Path) -> bool {
    let suffix = path.as_os_str().as_encoded_bytes().strip_prefix(log.as_os_str().as_encoded_bytes());
    matches!(suffix, Some([b'.' | b'-', ..]))
}
