//! How much of a log, and of its rotated copies, has been dealt with.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::log::LogFile;
use crate::files;
use crate::fleet::disk::{self, if_present};
use crate::text::hex;

/// A file is known by this many of its first bytes, since its name and inode change with rotation.
pub const HEAD: u64 = 4096;
const MAX_FILE: usize = 16 << 20;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub offset: u64,
    /// The SHA-256 of the bytes before `offset`, or of the first [`HEAD`] of them.
    head: String,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct InCopy {
    #[serde(flatten)]
    pub position: Position,
    pub finished: bool,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Content {
    path: String,
    #[serde(flatten)]
    live: Position,
    /// Absent until the first round has noted which copies are history.
    rotated: Option<Vec<InCopy>>,
}

pub struct Cursor<'a> {
    file: &'a Path,
    content: Content,
    saved: Option<Content>,
}

impl Position {
    pub fn new(offset: u64, head: &[u8]) -> Self {
        Self { offset, head: hex(&Sha256::digest(head)) }
    }

    pub fn start() -> Self {
        Self::new(0, &[])
    }
}

impl<'a> Cursor<'a> {
    pub fn load(file: &'a Path, log: &Path) -> Result<Self> {
        let path = log.to_string_lossy().into_owned();
        let read = || {
            let Some(bytes) = if_present(files::read(file, MAX_FILE))? else { return Ok(None) };
            let content: Content = serde_json::from_slice(&bytes)?;
            ensure!(content.path == path, "it is for another log");
            let head = content.live.head.as_bytes();
            let is_digest =
                head.len() == 64 && head.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
            ensure!(is_digest, "its head is not a digest");
            Ok(Some(content))
        };
        let saved = read().with_context(|| {
            format!(
                "the cursor {} is unusable (delete it to send the log again from its start)",
                file.display()
            )
        })?;
        let content = saved.clone().unwrap_or(Content { path, live: Position::start(), rotated: None });
        Ok(Self { file, content, saved })
    }

    pub fn save(&mut self) -> Result<()> {
        if self.saved.as_ref() != Some(&self.content) {
            disk::replace_private(self.file, &serde_json::to_vec(&self.content)?)?;
            self.saved = Some(self.content.clone());
        }
        Ok(())
    }

    pub fn live(&self) -> &Position {
        &self.content.live
    }

    pub fn advance(&mut self, position: Position) {
        self.content.live = position;
    }

    pub fn knows_copies(&self) -> bool {
        self.content.rotated.is_some()
    }

    pub fn copies(&mut self) -> &mut Vec<InCopy> {
        self.content.rotated.get_or_insert_default()
    }

    pub fn offset_in_copy(&mut self, copy: &LogFile) -> u64 {
        let known = self.copies().iter().filter(|known| copy.holds(&known.position));
        known.map(|known| known.position.offset).max().unwrap_or(0)
    }

    pub fn advance_copy(&mut self, copy: &LogFile, position: Position, finished: bool) {
        let copies = self.copies();
        let known = InCopy { position, finished };
        if known.position.offset > 0 && !copies.contains(&known) {
            copies.retain(|old| !copy.holds(&old.position));
            copies.push(known);
        }
    }
}
