//! The end of a log's current stream, kept in the state directory so that the log is never read.
//!
//! Nothing is synced. Whenever the log and this record might disagree, the next event opens a new
//! stream that says why, so that within a stream any disagreement is tampering.

use std::fs::{self, File, Metadata, TryLockError};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use uuid::Uuid;

use super::link::{Before, Cause, Hash, Link, Position};
use crate::files;
use crate::process::Boot;

const DIRECTORY: &str = "streams";
const MAGIC: &[u8; 8] = b"CBCHAIN1";
const SIZE: usize = 104;
/// The holder may have been stopped, and a hook has only a second to log.
const PATIENCE: Duration = Duration::from_millis(600);
const PAUSE: Duration = Duration::from_micros(200);

/// The locked record of one log.
pub struct Chain {
    file: File,
    end: Option<End>,
}

#[derive(Clone, Copy)]
struct End {
    /// The last event that was surely appended.
    last: Option<Position>,
    writing: Writing,
    boot: Boot,
    log_inode: u64,
    log_size: u64,
}

/// How the latest append went.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Writing {
    Finished = 0,
    Begun = 1,
    /// Only part of the line fitted.
    Torn = 2,
}

impl Chain {
    pub fn lock(state: &Path, log: &Path) -> io::Result<Self> {
        let mut options = File::options();
        options.read(true).write(true).create(true).mode(files::PRIVATE).custom_flags(libc::O_NOFOLLOW);
        Self::hold(super::open_in_new_directory(&options, &place(state, log))?)
    }

    /// The chains of every log, each with whether it belongs to one of `logs` as spelled there.
    pub fn lock_all(state: &Path, logs: &[PathBuf]) -> io::Result<Vec<(Self, bool)>> {
        let entries = match fs::read_dir(state.join(DIRECTORY)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let lock = |entry: io::Result<fs::DirEntry>| {
            let path = entry?.path();
            let chain = Self::hold(files::Regular::open(&path)?.file)?;
            Ok((chain, logs.iter().any(|log| place(state, log) == path)))
        };
        entries.map(lock).collect()
    }

    fn hold(file: File) -> io::Result<Self> {
        let mut waiting_since = None;
        while let Err(error) = file.try_lock() {
            let waited = waiting_since.get_or_insert_with(std::time::Instant::now).elapsed();
            if waited > PATIENCE || !matches!(error, TryLockError::WouldBlock) {
                return Err(error.into());
            }
            std::thread::sleep(PAUSE + waited / 16);
        }
        let mut bytes = [0; SIZE];
        let length = file.read_at(&mut bytes, 0)?;
        Ok(Self { end: End::decode(&bytes[..length]), file })
    }

    /// The last event that was surely appended, and why the log may not end there.
    pub fn last(&self) -> Option<(Position, Option<Cause>)> {
        let end = self.end?;
        Some((end.last?, end.doubt(Boot::now())))
    }

    pub fn is_torn(&self) -> bool {
        self.end.is_some_and(|end| end.writing == Writing::Torn)
    }

    /// The link of the next event. Until [`Self::finish`], the record says that a writer died.
    pub fn begin(&mut self, log: &Metadata) -> io::Result<Link> {
        let boot = Boot::now();
        let last = self.end.and_then(|end| end.last);
        let cause = self.end.map_or(Some(Cause::New), |end| {
            let replaced = log.is_file() && (log.ino() != end.log_inode || log.len() < end.log_size);
            end.doubt(boot).or(replaced.then_some(Cause::Rotated))
        });
        let link = match (cause, last) {
            (None, Some(last)) => {
                Link { stream: last.stream, seq: last.seq + 1, before: Before::Event(last.hash) }
            }
            _ => super::open_stream(cause.unwrap_or(Cause::New), last)?,
        };
        // A restart stays the cause until an event has said so.
        let boot = self.end.filter(|_| cause == Some(Cause::Restarted)).map_or(boot, |end| end.boot);
        self.store(End { last, writing: Writing::Begun, boot, log_inode: log.ino(), log_size: log.len() })?;
        Ok(link)
    }

    /// Failing to say so only makes the next event open a stream.
    pub fn finish(mut self, event: Position, length: usize) {
        if let Some(end) = self.end {
            let log_size = end.log_size + length as u64;
            _ = self.store(End {
                last: Some(event),
                writing: Writing::Finished,
                boot: Boot::now(),
                log_size,
                ..end
            });
        }
    }

    pub fn tear(mut self) {
        if let Some(end) = self.end {
            _ = self.store(End { writing: Writing::Torn, ..end });
        }
    }

    fn store(&mut self, end: End) -> io::Result<()> {
        self.end = Some(end);
        self.file.write_all_at(&end.encode(), 0)
    }
}

fn place(state: &Path, log: &Path) -> PathBuf {
    state.join(DIRECTORY).join(&blake3::hash(log.as_os_str().as_encoded_bytes()).to_hex()[..32])
}

impl End {
    fn doubt(&self, now: Boot) -> Option<Cause> {
        if !now.continues(self.boot) {
            Some(Cause::Restarted)
        } else {
            (self.writing != Writing::Finished).then_some(Cause::Interrupted)
        }
    }

    fn encode(&self) -> Vec<u8> {
        let none = Position { stream: Uuid::nil(), seq: 0, hash: Hash::from_bytes([0; 32]) };
        let Position { stream, seq, hash } = self.last.unwrap_or(none);
        let numbers =
            [seq, self.writing as u64, self.boot.started, self.boot.uptime, self.log_inode, self.log_size];
        [MAGIC, &stream.as_bytes()[..], hash.as_bytes(), numbers.map(u64::to_le_bytes).as_flattened()]
            .concat()
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let (stream, rest) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
        let (hash, rest) = rest.split_first_chunk()?;
        let numbers: [[u8; 8]; 6] = rest.as_chunks().0.try_into().ok()?;
        let [seq, writing, started, uptime, log_inode, log_size] = numbers.map(u64::from_le_bytes);
        let last = Position { stream: Uuid::from_bytes(*stream), seq, hash: Hash::from_bytes(*hash) };
        Some(Self {
            last: (1..u64::MAX).contains(&seq).then_some(last),
            writing: *[Writing::Finished, Writing::Begun, Writing::Torn]
                .get(usize::try_from(writing).ok()?)?,
            boot: Boot { started, uptime },
            log_inode,
            log_size,
        })
    }
}
