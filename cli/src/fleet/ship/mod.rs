//! Sends the audit log, at least once: the cursor passes a line only after its receipt.

mod cursor;
mod event;
mod json;
mod log;
pub mod otlp;
mod rotation;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub use event::Event;

use super::disk::Lock;
use super::net::Url;
use super::{State, Warn};
use cursor::{Cursor, Position};
use log::{Line, LogFile};

const BATCH_EVENTS: usize = 1000;

/// Where events go.
pub trait Sink {
    /// A batch closes on reaching this size.
    const BATCH_BYTES: usize;
    /// Whether a round without events sends an empty batch.
    const HEARTBEAT: bool;

    fn add(event: &Event<'_>, batch: &mut Vec<u8>);

    /// Succeeds only once the receiver has taken responsibility for the batch.
    fn send(&self, batch: &[u8], events: usize) -> Result<()>;
}

#[derive(Default)]
pub struct Tally {
    pub events: usize,
    pub batches: usize,
    pub skipped: usize,
}

/// The way from one log to one receiver.
pub struct Route<'a> {
    log: &'a Path,
    state: &'a State,
    cursor: PathBuf,
    lock: PathBuf,
    warn: Warn,
}

impl<'a> Route<'a> {
    /// `log` is absolute. Each collector has a cursor and lock of its own, so that it can be served
    /// alongside the console.
    pub fn new(log: &'a Path, collector: Option<&Url>, state: &'a State, warn: Warn) -> Self {
        let (cursor, lock) = match collector {
            None => (state.record("shipped", log.as_os_str()), state.path("ship.lock")),
            Some(url) => {
                let mut subject = log.as_os_str().to_owned();
                subject.push(format!("\0{url}"));
                let cursor = state.record("exported", &subject);
                (cursor.clone(), cursor.with_extension("lock"))
            }
        };
        Self { log, state, cursor, lock, warn }
    }

    /// Sends what is new. `tally` counts what was done, even if the round then fails.
    pub fn round<S: Sink>(&self, sink: &S, tally: &mut Tally) -> Result<()> {
        self.state.create()?;
        let _lock = Lock::file(&self.lock)?;
        let mut cursor = Cursor::load(&self.cursor, self.log)?;
        let live = LogFile::open(self.log).with_context(|| self.log.display().to_string())?;
        let copies = rotation::reconcile(self.log, live.as_ref(), &mut cursor, self.warn)?;
        cursor.save()?;

        for copy in copies {
            let Some(file) = copy.reopen()? else { continue };
            let start = cursor.offset_in_copy(&file);
            drain(&file, start, sink, tally, |position, finished| {
                cursor.advance_copy(&file, position, finished);
                cursor.save()
            })?;
        }
        if let Some(file) = live {
            drain(&file, cursor.live().offset, sink, tally, |position, _| {
                cursor.advance(position);
                cursor.save()
            })?;
        }
        if S::HEARTBEAT && tally.batches == 0 {
            sink.send(&[], 0)?;
        }
        Ok(())
    }
}

/// Calls `reached` after each batch, with whether it was the file's last.
fn drain<S: Sink>(
    file: &LogFile,
    start: u64,
    sink: &S,
    tally: &mut Tally,
    mut reached: impl FnMut(Position, bool) -> Result<()>,
) -> Result<()> {
    let unreadable = || format!("cannot read {}", file.path.display());
    let mut lines = file.lines(start).with_context(unreadable)?;
    let (mut batch, mut finished) = (Vec::new(), false);
    while !finished {
        let (mut events, mut skipped) = (0, 0);
        batch.clear();
        while !finished && events < BATCH_EVENTS && batch.len() < S::BATCH_BYTES {
            match lines.next().with_context(unreadable)? {
                None => finished = true,
                Some(Line::Blank) => {}
                Some(Line::Overlong) => skipped += 1,
                Some(Line::Text(line)) => match Event::parse(line) {
                    Some(event) => {
                        S::add(&event, &mut batch);
                        events += 1;
                    }
                    None => skipped += 1,
                },
            }
        }
        // Truncated meanwhile: the offset may now count lines of two logs. The next round sorts it out.
        if !file.is_unchanged().with_context(unreadable)? {
            return Ok(());
        }
        if events > 0 {
            sink.send(&batch, events)?;
            tally.events += events;
            tally.batches += 1;
        }
        tally.skipped += skipped;
        reached(file.position(lines.offset), finished)?;
    }
    Ok(())
}
