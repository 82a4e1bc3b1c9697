//! Small JSON files in the state directory that can loosen a verdict, and so must have been written here.

use std::fs::Metadata;
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::UNIX_EPOCH;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::files::{self, Regular};
use crate::process;

const VERSION: u32 = 1;
/// A policy of the largest size, with every character escaped.
const MAX_SIZE: usize = 8 << 20;

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    stamp: String,
    #[serde(flatten)]
    value: T,
}

pub struct Record<T> {
    pub value: T,
    /// False for a copy, such as one that came with a cloned repository, and for another user's file.
    pub is_original: bool,
}

pub fn read<T: DeserializeOwned>(path: &Path) -> io::Result<Option<Record<T>>> {
    let opened = match Regular::open(path) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        opened => opened?,
    };
    // The parser's message could quote a secret.
    let stored: Stored<T> =
        serde_json::from_slice(&opened.read(MAX_SIZE)?).map_err(|_| io::Error::other("it is damaged"))?;
    if stored.version != VERSION {
        return Err(io::Error::other("a later release wrote it"));
    }
    let is_original = opened.metadata.uid() == process::user() && stored.stamp == stamp(&opened.metadata);
    Ok(Some(Record { value: stored.value, is_original }))
}

/// Replaces the file whole, readable by its owner alone.
pub fn write(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let directory = path.parent().unwrap_or(path);
    files::create_private_directory(directory)?;
    let mut file = NamedTempFile::with_prefix_in(files::TEMPORARY, directory)?;
    let stored = Stored { version: VERSION, stamp: stamp(&file.as_file().metadata()?), value };
    file.write_all(&serde_json::to_vec(&stored)?)?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// What survives a rename and a reboot, but cannot be known before the file exists.
fn stamp(file: &Metadata) -> String {
    let born = file.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    format!("{}-{}", file.ino(), born.unwrap_or_default().as_nanos())
}
