//! Lists what unpacking an archive would create.

use std::cell::Cell;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::{open_regular, zip};

const MAX_MEMBERS: usize = 1_000_000;
/// The most bytes of names and link targets in one listing.
const MAX_NAMES: usize = 128 << 20;
/// The most bytes of headers before one member of a tar.
const MAX_HEADERS: u64 = 1 << 20;
const MAX_XZ_MEMORY_KB: u32 = 256 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// As stored: it may be absolute or hold `..`.
    pub path: PathBuf,
    pub kind: MemberKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MemberKind {
    File,
    Directory,
    /// The target is relative to the link's own directory.
    Symlink(PathBuf),
    /// The target is the path of another member.
    HardLink(PathBuf),
}

/// Why an archive's members are unknown. It may still unpack, in part or whole.
#[derive(Debug, thiserror::Error)]
pub enum Unlistable {
    #[error("the archive does not exist")]
    Missing,
    #[error("listing the archive took too long")]
    Deadline,
    #[error("the archive has more than a million members, or 128 MiB of names")]
    TooLarge,
    /// The cause may quote the archive, so it stays out of the message.
    #[error("the file is not a readable tar or zip archive")]
    Unreadable(#[source] io::Error),
}

impl From<io::Error> for Unlistable {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error)
    }
}

/// The members of a zip, or of a tar that is plain or packed with gzip, bzip2, xz or zstd.
pub fn archive_members(path: &Path, deadline: Instant) -> Result<Vec<Member>, Unlistable> {
    let file = match open_regular(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Err(Unlistable::Missing),
        outcome => outcome?,
    };
    let mut listing = Listing { members: Vec::new(), names: 0, deadline };
    match list(file, &mut listing) {
        Ok(()) => Ok(listing.members),
        Err(_) if Instant::now() >= deadline => Err(Unlistable::Deadline),
        Err(error) => Err(error),
    }
}

pub(super) struct Listing {
    members: Vec<Member>,
    names: usize,
    deadline: Instant,
}

impl Listing {
    pub fn add(&mut self, name: &[u8], kind: MemberKind) -> Result<(), Unlistable> {
        self.names += name.len();
        if let MemberKind::Symlink(target) | MemberKind::HardLink(target) = &kind {
            self.names += target.as_os_str().len();
        }
        if self.members.len() == MAX_MEMBERS || self.names > MAX_NAMES {
            return Err(Unlistable::TooLarge);
        }
        self.members.push(Member { path: stored_path(name), kind });
        if Instant::now() < self.deadline { Ok(()) } else { Err(Unlistable::Deadline) }
    }
}

/// Unpackers are C programs, for which a name ends at a NUL.
pub(super) fn stored_path(name: &[u8]) -> PathBuf {
    OsStr::from_bytes(name.split(|&b| b == 0).next().unwrap_or_default()).into()
}

fn list(file: File, listing: &mut Listing) -> Result<(), Unlistable> {
    let mut start = Vec::new();
    (&file).take(512).read_to_end(&mut start)?;
    (&file).rewind()?;
    let deadline = listing.deadline;
    let (unlimited, allowance) = (Cell::new(u64::MAX), Cell::new(0));
    // A decoder can chew on input without yielding anything, so both of its ends watch the clock.
    let packed = BufReader::new(Metered { inner: &file, deadline, allowance: &unlimited });
    let unpacked: Box<dyn Read> = match start[..] {
        // A plain tar starts with a name, which can look like any magic number.
        _ if is_tar_header(&start) || (start.len() == 512 && start.iter().all(|&b| b == 0)) => {
            let mut archive = tar::Archive::new(Metered { inner: &file, deadline, allowance: &allowance });
            return list_tar(archive.entries_with_seek()?, &allowance, false, listing);
        }
        [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(packed)),
        [b'B', b'Z', b'h', ..] => Box::new(bzip2::bufread::MultiBzDecoder::new(packed)),
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => {
            Box::new(lzma_rust2::XzReader::new_mem_limit(packed, true, MAX_XZ_MEMORY_KB))
        }
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Box::new(Zstd { packed, frame: FrameDecoder::new() })
        }
        _ => return zip::list(file.try_clone()?, listing),
    };
    let mut archive = tar::Archive::new(Metered { inner: unpacked, deadline, allowance: &allowance });
    list_tar(archive.entries()?, &allowance, true, listing)
}

fn is_tar_header(block: &[u8]) -> bool {
    block.len() == 512 && {
        let sum: u32 =
            block[..148].iter().chain(&[b' '; 8]).chain(&block[156..]).map(|&b| u32::from(b)).sum();
        tar::Header::from_byte_slice(block).cksum().is_ok_and(|stated| stated == sum)
    }
}

fn list_tar<R: Read>(
    mut entries: tar::Entries<R>,
    allowance: &Cell<u64>,
    reads_content: bool,
    listing: &mut Listing,
) -> Result<(), Unlistable> {
    let ambiguous = || Unlistable::from(io::Error::other("unpackers would disagree about its members"));
    // The library keeps long names in memory however long they claim to be.
    allowance.set(MAX_HEADERS);
    while let Some(mut entry) = entries.next().transpose()? {
        let kind = entry.header().entry_type();
        let mut name = entry.path_bytes().into_owned();
        let mut target = entry.link_name_bytes().unwrap_or_default().into_owned();
        for extension in entry.pax_extensions()?.into_iter().flatten().flatten() {
            match extension.key_bytes() {
                b"path" | b"linkpath" | b"size" if kind.is_pax_global_extensions() => return Err(ambiguous()),
                b"path" | b"GNU.sparse.name" => name = extension.value_bytes().to_vec(),
                b"linkpath" => target = extension.value_bytes().to_vec(),
                _ => {}
            }
        }
        let member = match kind {
            tar::EntryType::Symlink => MemberKind::Symlink(stored_path(&target)),
            tar::EntryType::Link => MemberKind::HardLink(stored_path(&target)),
            _ if kind.is_dir() || name.ends_with(b"/") => MemberKind::Directory,
            _ => MemberKind::File,
        };
        // GNU tar reads the "content" of a link or directory as further members.
        if entry.size() != 0 && member != MemberKind::File && kind.as_byte() != b'D' {
            return Err(ambiguous());
        }
        if !kind.is_pax_global_extensions() {
            listing.add(&name, member)?;
        }
        if reads_content {
            allowance.set(u64::MAX);
            io::copy(&mut entry, &mut io::sink())?;
        }
        allowance.set(MAX_HEADERS);
    }
    Ok(())
}

/// Fails past a deadline, or once an allowance of bytes is spent.
struct Metered<'a, R> {
    inner: R,
    deadline: Instant,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if Instant::now() >= self.deadline {
            return Err(ErrorKind::TimedOut.into());
        }
        let length = self.inner.read(buffer)?;
        self.allowance.set(self.allowance.get().checked_sub(length as u64).ok_or(ErrorKind::FileTooLarge)?);
        Ok(length)
    }
}

impl<R: Seek> Seek for Metered<'_, R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.inner.seek(position)
    }
}

/// Reads every frame of a zstd stream; the library's own reader stops after the first.
struct Zstd<R> {
    packed: R,
    frame: FrameDecoder,
}

impl<R: BufRead> Read for Zstd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if !self.frame.is_finished() {
                let step = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.packed, step).map_err(io::Error::other)?;
            } else if self.packed.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                match self.frame.reset(&mut self.packed) {
                    Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                        length,
                        ..
                    })) => drop(io::copy(&mut (&mut self.packed).take(length.into()), &mut io::sink())?),
                    outcome => outcome.map_err(io::Error::other)?,
                }
            }
        }
        self.frame.read(buffer)
    }
}
