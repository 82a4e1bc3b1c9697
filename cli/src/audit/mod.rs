//! The audit log: one line of JSON for each decision or outcome, chained by hashes.

mod chain;
mod event;
pub mod link;

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

pub use chain::Chain;
pub use event::{Details, Event, MAX_LINE, Outcome};
use link::{Before, Cause, Link, Position};

use crate::files;

const TORN: io::ErrorKind = io::ErrorKind::WriteZero;

/// Appends the event as the next of its stream. Trouble with `state` loses no event.
pub fn record(log: &Path, state: Option<&Path>, event: Event<'_>) -> io::Result<()> {
    let mut line = event.into_json()?;
    // The lock comes first, so that a writer that waited cannot go back to a log that was rotated meanwhile.
    let chain = state.and_then(|state| Chain::lock(state, log).ok());
    let file = open(log)?;

    let torn = chain.as_ref().is_some_and(Chain::is_torn);
    let begun = chain.and_then(|mut chain| Some((chain.begin(&file.metadata().ok()?).ok()?, chain)));
    let (link, chain) = match begun {
        Some((link, chain)) => (link, Some(chain)),
        None => (open_stream(Cause::Stateless, None)?, None),
    };
    let position = link.seal(&mut line);
    if torn {
        line.insert(0, b'\n');
    }
    let written = write(&file, &line);
    match (chain, &written) {
        (Some(chain), Ok(())) => chain.finish(position, line.len()),
        (Some(chain), Err(error)) if torn || error.kind() == TORN => chain.tear(),
        _ => {}
    }
    written
}

/// Why a call is denied when [`record`] has failed.
pub fn unwritable(log: &Path, error: &io::Error) -> String {
    format!("the call is blocked because the audit log {} cannot be written: {error}", log.display())
}

/// Adds a line that is part of no stream.
pub fn append(log: &Path, line: &[u8]) -> io::Result<()> {
    write(&open(log)?, line)
}

/// The log is never read or locked: it may be append-only and shared by all users.
fn open(log: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.append(true).create(true).mode(files::PRIVATE).custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY);
    open_in_new_directory(&options, log)
}

/// In one write, so that the lines of parallel hooks never mix.
fn write(mut log: &File, line: &[u8]) -> io::Result<()> {
    if log.write(line)? < line.len() {
        return Err(io::Error::new(TORN, "only part of the event fitted"));
    }
    Ok(())
}

fn open_in_new_directory(options: &OpenOptions, path: &Path) -> io::Result<File> {
    match (options.open(path), path.parent()) {
        (Err(error), Some(directory)) if error.kind() == io::ErrorKind::NotFound => {
            files::create_private_directory(directory)?;
            options.open(path)
        }
        (opened, _) => opened,
    }
}

fn open_stream(cause: Cause, after: Option<Position>) -> io::Result<Link> {
    Ok(Link { stream: random_id()?, seq: 1, before: Before::Start(cause, after) })
}

pub fn random_id() -> io::Result<uuid::Uuid> {
    Ok(uuid::Builder::from_random_bytes(random()?).into_uuid())
}

pub fn random<const N: usize>() -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(bytes)
}
