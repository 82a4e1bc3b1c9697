//! Reads git's state straight from its files, running nothing that a repository could configure.
//!
//! Paths are absolute, without `.` or `..`, and with links in their directories already resolved.
//! Split and sparse indexes and reftables are [`Error::Unsupported`].

mod changes;
mod config;
mod ignores;
mod index;
mod objects;
mod patterns;
mod refs;
mod repository;
mod revision;
#[cfg(test)]
mod tests;
mod trees;
mod worktree;

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

pub use changes::{Change, Next, Shape, Status};
pub use ignores::{IgnoreKind, Ignores};
pub use patterns::{Globs, Match};
pub use refs::Upstream;
pub use repository::Repository;

use crate::contents::read_regular;

/// The most bytes read from one file or object. The index, which is mapped, may hold 4 GiB.
const MAX_FILE: u64 = 64 << 20;
/// The most bytes read from one file of settings or ignore rules.
const MAX_SETTINGS: u64 = 4 << 20;
/// The deepest nesting of directories followed.
const MAX_DEPTH: usize = 256;

pub type Result<T> = std::result::Result<T, Error>;

/// Why a question has no answer. None of these means "nothing to lose".
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("reading the repository took too long")]
    Deadline,
    #[error("cannot read {path:?}: {source}")]
    Read { path: PathBuf, source: io::Error },
    #[error("the repository's {0} is damaged or missing")]
    Damaged(&'static str),
    #[error("cannot read {0}")]
    Unsupported(&'static str),
    #[error("the revision is unknown or ambiguous")]
    Revision,
    #[error("{0:?} is not a plain path inside the repository")]
    Outside(PathBuf),
}

/// Turns "no such file" into `None`, and names the path in any other error.
fn if_present<T>(path: &Path, outcome: io::Result<T>) -> Result<Option<T>> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(source) => Err(Error::Read { path: path.into(), source }),
    }
}

/// Reads a file that need not exist. `/dev/null` and other irregular files count as absent.
fn read_optional(path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
    match read_regular(path, limit) {
        Err(error) if error.kind() == ErrorKind::InvalidInput => Ok(None),
        outcome => if_present(path, outcome),
    }
}

fn bytes_of(path: &Path) -> &[u8] {
    path.as_os_str().as_bytes()
}

fn path_of(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// What follows `directory` in `path`; empty for the directory itself. An empty directory holds all.
fn below<'a>(directory: &[u8], path: &'a [u8]) -> Option<&'a [u8]> {
    let directory = directory.strip_suffix(b"/").unwrap_or(directory);
    match path.strip_prefix(directory)? {
        [b'/', rest @ ..] => Some(rest),
        rest => (rest.is_empty() || directory.is_empty()).then_some(rest),
    }
}

/// Joins two parts of a path inside the repository, where the root is empty.
fn join(directory: &[u8], name: &[u8]) -> Vec<u8> {
    if directory.is_empty() { name.to_vec() } else { [directory, b"/", name].concat() }
}
