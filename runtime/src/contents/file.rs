//! Opens files that someone else chose, which may be pipes, devices or enormous.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

/// Opens a regular file, or a link to one. Anything else fails with [`ErrorKind::InvalidInput`].
pub fn open_regular(path: &Path) -> io::Result<File> {
    let irregular = || io::Error::new(ErrorKind::InvalidInput, "not a regular file");
    // Merely opening a device can act on it, so look first; and look again, as it may have been swapped.
    if !fs::metadata(path)?.is_file() {
        return Err(irregular());
    }
    let file = OpenOptions::new().read(true).custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY).open(path)?;
    if file.metadata()?.is_file() { Ok(file) } else { Err(irregular()) }
}

/// Reads a regular file. One of over `limit` bytes fails with [`ErrorKind::FileTooLarge`].
pub fn read_regular(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = open_regular(path)?;
    let too_large = || io::Error::new(ErrorKind::FileTooLarge, format!("larger than {limit} bytes"));
    let size = file.metadata()?.len();
    if size > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// At most the first `limit` bytes of a regular file.
pub fn read_start(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    open_regular(path)?.take(limit).read_to_end(&mut start)?;
    Ok(start)
}

/// The whole lines within the first `limit` bytes of a regular file, and whether they are all of it.
pub fn read_lines(path: &Path, limit: u64) -> io::Result<(Vec<u8>, bool)> {
    let mut start = read_start(path, limit + 1)?;
    let is_all = start.len() as u64 <= limit;
    if !is_all {
        start.truncate(memchr::memrchr(b'\n', &start).unwrap_or(0));
    }
    Ok((start, is_all))
}
