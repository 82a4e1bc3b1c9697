//! Compares one file on disk with what git holds for it.

use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use gix_hash::ObjectId;
use gix_object::bstr::ByteSlice;

use super::index::{Entry, LINK, SUBMODULE, TYPE_BITS};
use super::{Error, MAX_FILE, Repository, Result, bytes_of};
use crate::contents::read_regular;

impl Repository {
    /// Unlike git, this looks at files marked assume-unchanged or skip-worktree: their edits can be lost too.
    pub(super) fn is_modified(&self, path: &Path, metadata: &Metadata, entry: Entry) -> Result<bool> {
        // Git zeroes the size of an entry whose times it cannot trust.
        let same_size = entry.size() == metadata.len() as u32;
        if entry.is_unsettled() || (!same_size && entry.size() != 0) {
            return Ok(true);
        }
        let untouched = same_size
            && entry.modified() == (metadata.mtime() as u32, metadata.mtime_nsec() as u32)
            && entry.changed() == (metadata.ctime() as u32, metadata.ctime_nsec() as u32)
            && entry.inode() == metadata.ino() as u32
            // A file written in the same tick as the index may have been written again since.
            && entry.modified() < self.index()?.written
            && (entry.size() != 0 || ObjectId::from_bytes_or_panic(entry.id).is_empty_blob());
        if untouched {
            return Ok(!self.has_mode(metadata, entry.mode())?);
        }
        self.check_deadline()?;
        Ok(!self.holds(path, metadata, entry.mode(), entry.id)?)
    }

    /// Whether the file is that blob, as it stands or with CRLF read as LF. No filter is run, so a file
    /// that needs one differs, and so does one too large to read.
    pub(super) fn holds(&self, path: &Path, metadata: &Metadata, mode: u32, id: &[u8]) -> Result<bool> {
        if mode == SUBMODULE {
            return Ok(metadata.is_dir());
        }
        if !self.has_mode(metadata, mode)? {
            return Ok(false);
        }
        let content = if metadata.is_symlink() {
            fs::read_link(path).map(|target| bytes_of(&target).to_vec())
        } else {
            read_regular(path, MAX_FILE)
        };
        let content = match content {
            Ok(content) => content,
            Err(error) if error.kind() == ErrorKind::FileTooLarge => return Ok(false),
            Err(source) => return Err(Error::Read { path: path.into(), source }),
        };
        let id = ObjectId::from_bytes_or_panic(id);
        let is_blob = |content: &[u8]| {
            gix_object::compute_hash(id.kind(), gix_object::Kind::Blob, content).is_ok_and(|hash| hash == id)
        };
        let is_crlf_text = || content.contains_str("\r\n") && !content.contains(&0);
        Ok(is_blob(&content) || (is_crlf_text() && is_blob(&content.replace("\r\n", "\n"))))
    }

    fn has_mode(&self, metadata: &Metadata, mode: u32) -> Result<bool> {
        let is_off = |key| Ok(self.config()?.flag(key) == Some(false));
        Ok(if mode & TYPE_BITS == LINK {
            metadata.is_symlink() || (metadata.is_file() && is_off("core.symlinks")?)
        } else {
            metadata.is_file() && ((metadata.mode() ^ mode) & 0o100 == 0 || is_off("core.filemode")?)
        })
    }
}
