//! Reading small files without waiting on odd ones, and writing files whole or not at all.

use std::ffi::OsString;
use std::fs::{DirBuilder, File, Metadata, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

pub const PUBLIC: u32 = 0o644;
pub const PRIVATE: u32 = 0o600;
/// How the name of a [`Staged`] file starts.
pub const TEMPORARY: &str = ".cyberboar-";

/// An open regular file.
pub struct Regular {
    pub file: File,
    pub metadata: Metadata,
}

impl Regular {
    /// Follows links. A pipe or device is refused rather than waited for.
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::options().read(true).custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY).open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        Ok(Self { file, metadata })
    }

    pub fn read(&self, limit: usize) -> io::Result<Vec<u8>> {
        read_limited(&self.file, limit, self.metadata.len().min(limit as u64) as usize)
    }
}

/// Tells one version of a file from the next without opening it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp([i64; 4]);

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok()?;
        Some(Self([file.ino() as i64, file.len() as i64, file.ctime(), file.ctime_nsec()]))
    }
}

pub fn read(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    Regular::open(path)?.read(limit)
}

/// Reads to the end, which is `expected` to come after about that many bytes.
pub fn read_limited(source: &File, limit: usize, expected: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected + 1);
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("larger than {limit} bytes")));
    }
    Ok(bytes)
}

/// Where to write a file whose kind begins with `signature`, with links resolved. An earlier one may be
/// replaced, and so may an empty file, but a slip must cost nothing else.
pub fn destination(path: &Path, signature: &[u8], kind: &str) -> io::Result<PathBuf> {
    if path.symlink_metadata().is_err() {
        return Ok(path.into());
    }
    let mut start = Vec::new();
    Regular::open(path)?.file.take(signature.len() as u64).read_to_end(&mut start)?;
    if !signature.starts_with(&start) {
        return Err(io::Error::other(format!("that would overwrite a file that is not {kind}")));
    }
    path.canonicalize()
}

/// `path` with `suffix` added to its name.
pub fn sibling(path: &Path, suffix: &str) -> PathBuf {
    let mut name = OsString::with_capacity(path.as_os_str().len() + suffix.len());
    name.push(path);
    name.push(suffix);
    name.into()
}

pub fn create_private_directory(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// A complete file that waits beside its destination, and vanishes unless it is put there.
pub struct Staged<'a> {
    temporary: TempPath,
    path: &'a Path,
}

impl<'a> Staged<'a> {
    pub fn new(path: &'a Path, bytes: &[u8], mode: u32) -> io::Result<Self> {
        let (file, staged) = Self::write(path, bytes, mode)?;
        file.sync_all()?;
        Ok(staged)
    }

    /// For a file that can be made again if a crash damages it.
    pub fn unsynced(path: &'a Path, bytes: &[u8], mode: u32) -> io::Result<Self> {
        Ok(Self::write(path, bytes, mode)?.1)
    }

    fn write(path: &'a Path, bytes: &[u8], mode: u32) -> io::Result<(File, Self)> {
        let (mut file, temporary) =
            NamedTempFile::with_prefix_in(TEMPORARY, path.parent().unwrap_or(path))?.into_parts();
        file.write_all(bytes)?;
        file.set_permissions(Permissions::from_mode(mode))?;
        Ok((file, Self { temporary, path }))
    }

    pub fn replace(self) -> io::Result<()> {
        self.temporary.persist(self.path).map(drop).map_err(|failure| failure.error)
    }

    /// Fails if anything has the name already, even a dangling link.
    pub fn create(self) -> io::Result<()> {
        self.temporary.persist_noclobber(self.path).map(drop).map_err(|failure| failure.error)
    }
}
