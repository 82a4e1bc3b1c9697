//! A mount needs something to cover, so guarded files that do not exist are made for the run.
//!
//! Removing one would uncover it in every confinement. So all runs hold a shared lock on the directories
//! concerned, and the last to end removes what any of them noted, including one that was killed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files;
use crate::process::isolation;

const HEADER: &[u8] = b"cyberboar-placeholders-1\0";
/// Without an ignored file in it, `git clean` and `git stash -u` would fail at removing a directory.
const MARKER: &str = ".gitignore";
const MAX_NOTES: usize = 16 << 20;

pub struct Placeholders {
    notes: PathBuf,
    /// Where git might see a file.
    projects: Vec<PathBuf>,
    locks: Vec<File>,
}

/// What an agent reads as no settings at all. `None` for a directory.
pub fn empty_content(path: &Path) -> Option<&'static str> {
    match path.extension().map(OsStrExt::as_bytes) {
        _ if path.ends_with(".mcp.json") => Some("{\"mcpServers\":{}}\n"),
        _ if path.ends_with(MARKER) => {
            Some("# For the length of a `cyberboar run --confine`.\n/.gitignore\n")
        }
        Some(b"json" | b"jsonc") => Some("{}\n"),
        Some(b"d") => None,
        Some(_) => Some(""),
        None => path.ends_with(".env").then_some(""),
    }
}

impl Placeholders {
    pub fn hold(directory: &Path, home: &Path, projects: &[PathBuf]) -> Result<Self> {
        let lock = |path: &Path| {
            let lock = File::open(path).and_then(|file| file.lock_shared().map(|()| file));
            lock.with_context(|| format!("cannot lock {}", path.display()))
        };
        let mut places: Vec<_> =
            [directory, home].into_iter().chain(projects.iter().map(PathBuf::as_path)).collect();
        places.retain(|place| place.exists());
        places.sort();
        places.dedup();
        let locks = places.into_iter().map(lock).collect::<Result<_>>()?;
        Ok(Self { notes: directory.join("placeholders"), projects: projects.to_vec(), locks })
    }

    /// Makes `real` and the directories above it.
    pub fn create(&self, real: &Path) -> io::Result<()> {
        let missing: Vec<_> = real.ancestors().take_while(|path| path.symlink_metadata().is_err()).collect();
        let is_in_project = self.projects.iter().any(|project| real.starts_with(project));
        let markers: Vec<_> = missing.iter().map(|path| path.join(MARKER)).collect();
        self.note(
            missing.iter().copied().chain(markers.iter().map(PathBuf::as_path).filter(|_| is_in_project)),
        )?;
        for (path, marker) in missing.into_iter().zip(markers).rev() {
            let created = match empty_content(path).filter(|_| path == real) {
                // Git passes over a socket, so it cannot be committed by mistake.
                Some(_) if is_in_project => isolation::create_socket_file(path),
                Some(_) => create_file(path, files::PRIVATE),
                None if is_in_project => {
                    fs::create_dir(path).and_then(|()| create_file(&marker, files::PUBLIC))
                }
                None => files::create_private_directory(path),
            };
            created.or_else(|error| {
                if error.kind() == io::ErrorKind::AlreadyExists { Ok(()) } else { Err(error) }
            })?;
        }
        Ok(())
    }

    /// For something else that goes when the last run has ended.
    pub fn note<'a>(&self, paths: impl Iterator<Item = &'a Path>) -> io::Result<()> {
        let mut notes = HEADER.to_vec();
        paths.for_each(|path| notes.extend([path.as_os_str().as_bytes(), b"\0"].concat()));
        crate::audit::append(&self.notes, &notes)
    }
}

impl Drop for Placeholders {
    fn drop(&mut self) {
        // All go first, or two runs that end together could each see the other.
        self.locks.iter().for_each(|lock| _ = lock.unlock());
        if self.locks.iter().any(|lock| lock.try_lock().is_err()) {
            return;
        }
        let Ok(notes) = files::read(&self.notes, MAX_NOTES) else { return };
        let paths = notes.split(|&byte| byte == 0).map(|path| Path::new(std::ffi::OsStr::from_bytes(path)));
        let mut paths: Vec<_> = paths.filter(|path| path.is_absolute()).collect();
        paths.sort();
        paths.into_iter().rev().for_each(remove_if_unused);
        _ = fs::remove_file(&self.notes);
    }
}

fn create_file(path: &Path, mode: u32) -> io::Result<()> {
    let mut file = File::options().write(true).create_new(true).mode(mode).open(path)?;
    file.write_all(empty_content(path).unwrap_or_default().as_bytes())
}

/// Whatever has been put there since is kept.
fn remove_if_unused(path: &Path) {
    let Ok(file) = path.symlink_metadata() else { return };
    let is_untouched =
        |content: &str| files::read(path, content.len()).is_ok_and(|bytes| bytes == content.as_bytes());
    if file.is_dir() {
        _ = fs::remove_dir(path);
    } else if file.file_type().is_socket() || file.is_file() && empty_content(path).is_some_and(is_untouched)
    {
        _ = fs::remove_file(path);
    }
}
