//! Reads the directory of a zip, and single small members.

use std::fs::File;
use std::io::{self, ErrorKind, Read};

use rawzip::{CompressionMethod, FileReader, RECOMMENDED_BUFFER_SIZE, ZipArchive, ZipFileHeaderRecord};

use super::archive::{Listing, MemberKind, Unlistable, stored_path};

const MAX_LINK: u64 = 4096;
/// The extra field in which a second name hides, after a version and a checksum. unzip prefers it.
const UNICODE_PATH: u16 = 0x7075;

pub(super) fn list(file: File, listing: &mut Listing) -> Result<(), Unlistable> {
    let mut buffer = vec![0; 4 * RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_file(file, &mut buffer).map_err(io::Error::other)?;
    let mut entries = archive.entries(&mut buffer);
    while let Some(entry) = entries.next_entry().map_err(io::Error::other)? {
        let kind = if entry.mode().is_symlink() {
            MemberKind::Symlink(stored_path(&content(&archive, &entry, MAX_LINK)?))
        } else if entry.is_dir() {
            MemberKind::Directory
        } else {
            MemberKind::File
        };
        let path = entry.file_path();
        let name = path.as_bytes();
        let unicode = entry.extra_fields().filter(|(id, _)| id.as_u16() == UNICODE_PATH);
        for other in unicode.filter_map(|(_, field)| field.get(5..)).filter(|other| *other != name) {
            listing.add(other, kind.clone())?;
        }
        // Some unpackers take a backslash for a separator.
        if name.contains(&b'\\') {
            let slashed: Vec<u8> = name.iter().map(|&b| if b == b'\\' { b'/' } else { b }).collect();
            listing.add(&slashed, kind.clone())?;
        }
        listing.add(name, kind)?;
    }
    Ok(())
}

/// The content of the member called `name`, which must be among the first thousand.
pub(super) fn member(file: File, name: &str, limit: u64) -> io::Result<Vec<u8>> {
    let mut buffer = vec![0; 4 * RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_file(file, &mut buffer).map_err(io::Error::other)?;
    let mut entries = archive.entries(&mut buffer);
    for _ in 0..1000 {
        match entries.next_entry().map_err(io::Error::other)? {
            Some(entry) if entry.file_path().as_bytes() == name.as_bytes() => {
                return content(&archive, &entry, limit);
            }
            Some(_) => {}
            None => break,
        }
    }
    Err(ErrorKind::InvalidData.into())
}

fn content(archive: &ZipArchive<FileReader>, entry: &ZipFileHeaderRecord, limit: u64) -> io::Result<Vec<u8>> {
    let stored = archive.get_entry(entry.wayfinder()).map_err(io::Error::other)?;
    let packed = stored.reader().take(2 * limit);
    let unpacked: Box<dyn Read> = match entry.compression_method() {
        _ if entry.flags().is_encrypted() => return Err(ErrorKind::Unsupported.into()),
        CompressionMethod::STORE => Box::new(packed),
        CompressionMethod::DEFLATE => Box::new(flate2::read::DeflateDecoder::new(packed)),
        _ => return Err(ErrorKind::Unsupported.into()),
    };
    let mut bytes = Vec::new();
    unpacked.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
}
