//! The state directory, as the fleet commands need it: writable by its owner alone.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use super::disk::{self, if_present};
use crate::text::hex;
use crate::{files, process};

#[derive(Clone)]
pub struct State {
    pub directory: PathBuf,
}

impl State {
    /// The directory need not exist.
    pub fn open(directory: &Path) -> Result<Self> {
        // Without a final slash, which would make the system follow a link.
        let state = Self { directory: absolute(directory)?.components().collect() };
        state.check()?;
        Ok(state)
    }

    fn check(&self) -> Result<()> {
        let check = || {
            let Some(metadata) = if_present(fs::symlink_metadata(&self.directory))? else { return Ok(()) };
            ensure!(metadata.is_dir(), "it must be a directory, and not a link to one");
            ensure!(metadata.uid() == process::user(), "it belongs to another user");
            ensure!(metadata.mode() & 0o022 == 0, "others can write to it; it should have mode 0700");
            Ok(())
        };
        check().with_context(|| format!("state directory {}", self.directory.display()))
    }

    pub(super) fn create(&self) -> Result<()> {
        files::create_private_directory(&self.directory)
            .with_context(|| format!("cannot create the state directory {}", self.directory.display()))?;
        self.check()?;
        disk::sweep(&self.directory, disk::ABANDONED);
        Ok(())
    }

    pub(super) fn make_private(&self) -> Result<()> {
        self.create()?;
        Ok(fs::set_permissions(&self.directory, Permissions::from_mode(0o700))?)
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.directory.join(name)
    }

    /// The file of this `kind` that is about `subject`.
    pub(super) fn record(&self, kind: &str, subject: &OsStr) -> PathBuf {
        self.path(&format!("{kind}-{}.json", hex(&Sha256::digest(subject.as_encoded_bytes())[..8])))
    }

    /// Decodes a file that nobody else may read or write, if it exists.
    pub(super) fn private<T>(
        &self,
        name: &str,
        limit: usize,
        decode: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<Option<T>> {
        self.check()?;
        let path = self.path(name);
        let Some(metadata) = disk::regular_or_absent(&path)? else { return Ok(None) };
        let read = || {
            ensure!(metadata.uid() == process::user(), "it belongs to another user");
            ensure!(metadata.mode() & 0o077 == 0, "others have access to it; it should have mode 0600");
            decode(&files::read(&path, limit)?)
        };
        read().map(Some).with_context(|| path.display().to_string())
    }
}
