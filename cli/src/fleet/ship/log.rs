//! Reads a log, or a rotated copy of one, in constant memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Take};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::cursor::{HEAD, Position};
use crate::audit::MAX_LINE;
use crate::files::Regular;
use crate::fleet::disk::if_present;

/// A file as it was when opened. What is appended later waits for the next round.
pub struct LogFile {
    pub path: PathBuf,
    pub length: u64,
    pub modified: SystemTime,
    pub head: Vec<u8>,
    file: File,
}

pub struct Lines<'a> {
    reader: BufReader<Take<&'a File>>,
    line: Vec<u8>,
    /// The end of the last whole line.
    pub offset: u64,
}

pub enum Line<'a> {
    /// Without its line ending.
    Text(&'a [u8]),
    Blank,
    Overlong,
}

impl LogFile {
    pub fn open(path: &Path) -> io::Result<Option<Self>> {
        let Some(Regular { file, metadata }) = if_present(Regular::open(path))? else { return Ok(None) };
        let mut head = Vec::new();
        (&file).take(metadata.len().min(HEAD)).read_to_end(&mut head)?;
        // It may have been truncated just now.
        let length = if head.len() < HEAD as usize { head.len() as u64 } else { metadata.len() };
        Ok(Some(Self { path: path.into(), length, modified: metadata.modified()?, head, file }))
    }

    /// `offset` is at most the length.
    pub fn position(&self, offset: u64) -> Position {
        Position::new(offset, &self.head[..offset.min(HEAD) as usize])
    }

    /// Whether this is the file in which `position` was taken, or a copy of it.
    pub fn holds(&self, position: &Position) -> bool {
        position.offset <= self.length && self.position(position.offset) == *position
    }

    pub fn is_unchanged(&self) -> io::Result<bool> {
        let mut head = vec![0; self.head.len()];
        match self.file.read_exact_at(&mut head, 0) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(false),
            read => read.map(|()| head == self.head),
        }
    }

    pub fn lines(&self, offset: u64) -> io::Result<Lines<'_>> {
        (&self.file).seek(SeekFrom::Start(offset))?;
        let reader = BufReader::with_capacity(1 << 16, (&self.file).take(self.length - offset));
        Ok(Lines { reader, line: Vec::new(), offset })
    }
}

impl Lines<'_> {
    /// A last line without its newline may still be growing, and is left.
    pub fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        const PIECE: usize = MAX_LINE + "\r\n".len();
        let mut length = 0;
        loop {
            self.line.clear();
            match (&mut self.reader).take(PIECE as u64).read_until(b'\n', &mut self.line)? {
                0 => return Ok(None),
                read => length += read as u64,
            }
            if self.line.ends_with(b"\n") {
                break;
            }
        }
        let first = self.offset == 0;
        self.offset += length;
        let mut line = &self.line[..];
        while let [rest @ .., b'\r' | b'\n'] = line {
            line = rest;
        }
        let line = line.strip_prefix("\u{feff}".as_bytes()).filter(|_| first).unwrap_or(line);
        Ok(Some(match line {
            _ if length > PIECE as u64 || line.len() > MAX_LINE => Line::Overlong,
            _ if line.trim_ascii().is_empty() => Line::Blank,
            _ => Line::Text(line),
        }))
    }
}
