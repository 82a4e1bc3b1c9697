//! The audit log: one line of JSON for each decision.

mod event;

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

pub use event::{Details, Event};

use crate::files;

/// Adds the line in one write, so that the lines of parallel hooks never mix. The log is never read
/// or locked: it may be append-only and shared by all users.
pub fn append(log: &Path, line: &[u8]) -> io::Result<()> {
    let mut options = File::options();
    options.append(true).create(true).mode(files::PRIVATE).custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY);
    let mut file = match (options.open(log), log.parent()) {
        (Err(error), Some(directory)) if error.kind() == io::ErrorKind::NotFound => {
            files::create_private_directory(directory)?;
            options.open(log)?
        }
        (opened, _) => opened?,
    };
    if file.write(line)? < line.len() {
        return Err(io::Error::new(io::ErrorKind::StorageFull, "only part of the event fitted"));
    }
    Ok(())
}
