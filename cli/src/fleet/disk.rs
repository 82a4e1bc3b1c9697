//! Locks, directories and writes that outlast a crash.

use std::fs::{self, File, Metadata, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::files::{self, Staged};
use crate::process::stop;

/// No living writer keeps a temporary file for this long.
pub const ABANDONED: Duration = Duration::from_secs(3600);

/// Held until it is dropped or the process ends.
pub struct Lock {
    _file: File,
}

impl Lock {
    /// The file is never deleted, since two holders could then lock different files of one name.
    pub fn file(path: &Path) -> Result<Self> {
        let take = || {
            regular_or_absent(path)?;
            let mut options = File::options();
            options.write(true).create(true).mode(files::PRIVATE);
            let file = options.custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path)?;
            let opened = file.metadata()?;
            let lock = Self::take(file)?;
            let named = fs::symlink_metadata(path)?;
            ensure!((named.dev(), named.ino()) == (opened.dev(), opened.ino()), "it was just replaced");
            ensure!(named.is_file() && named.nlink() == 1, "it has another hard link");
            Ok(lock)
        };
        take().with_context(|| format!("cannot lock {}", path.display()))
    }

    pub fn directory(path: &Path) -> Result<Self> {
        let take = || Self::take(File::open(path)?);
        take().with_context(|| format!("cannot lock {}", path.display()))
    }

    fn take(file: File) -> Result<Self> {
        match file.try_lock() {
            Ok(()) => Ok(Self { _file: file }),
            Err(TryLockError::WouldBlock) => bail!("another process holds the lock; try again"),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }
}

pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

pub fn regular_or_absent(path: &Path) -> Result<Option<Metadata>> {
    let metadata = if_present(fs::symlink_metadata(path)).with_context(|| path.display().to_string())?;
    ensure!(metadata.as_ref().is_none_or(Metadata::is_file), "{} is not a regular file", path.display());
    Ok(metadata)
}

/// New directories are open to all whatever the umask, since other users read what goes into them.
pub fn create_public_directory(path: &Path) -> Result<()> {
    let missing: Vec<_> =
        path.ancestors().take_while(|level| !level.as_os_str().is_empty() && !level.exists()).collect();
    let open = |level: &&Path| fs::set_permissions(level, Permissions::from_mode(0o755));
    fs::create_dir_all(path)
        .and_then(|()| missing.iter().try_for_each(open))
        .with_context(|| format!("cannot create {}", path.display()))
}

/// Makes the renames so far durable. Not every file system can, and the files are in place regardless.
pub fn sync_directory(path: &Path) {
    _ = File::open(path).and_then(|directory| directory.sync_all());
}

pub fn stage<'a>(path: &'a Path, bytes: &[u8], mode: u32) -> Result<Staged<'a>> {
    Staged::new(path, bytes, mode).with_context(|| format!("cannot write {}", path.display()))
}

pub fn replace_private(path: &Path, bytes: &[u8]) -> Result<()> {
    stop::not_during(|| {
        stage(path, bytes, files::PRIVATE)?
            .replace()
            .with_context(|| format!("cannot replace {}", path.display()))
    })
}

pub fn remove(path: &Path) -> Result<()> {
    if_present(fs::remove_file(path)).map(drop).with_context(|| format!("cannot remove {}", path.display()))
}

/// Deletes the temporary files of writers that were killed.
pub fn sweep(directory: &Path, older_than: Duration) {
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        let age = || Some(entry.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default());
        if entry.file_name().as_encoded_bytes().starts_with(files::TEMPORARY.as_bytes())
            && age().is_some_and(|age| age >= older_than)
        {
            _ = fs::remove_file(entry.path());
        }
    }
}
