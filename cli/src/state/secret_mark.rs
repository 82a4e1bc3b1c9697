//! Remembers that a session has read a secret, as an empty file in the state directory.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cyberboar_runtime::{Decision, Fault, Verdict};

use crate::files;
use crate::text::{hex, printable};

/// Agents resume sessions, but hardly after this long.
const KEPT: Duration = Duration::from_secs(90 * 24 * 3600);

pub fn path(state: &Path, agent: &str, session: &str) -> PathBuf {
    let digest = blake3::hash([agent, "\0", session].concat().as_bytes());
    state.join("read-secrets").join(hex(&digest.as_bytes()[..16]))
}

/// The hook never learns how a question was answered, so a read that asks counts as done.
pub fn note(mark: Option<&Path>, verdict: Verdict) -> Verdict {
    match mark.filter(|_| verdict.reads_secret && verdict.decision != Decision::Deny).map(create) {
        Some(Err(error)) => {
            let reason = format_args!(
                "the call is blocked because the state directory cannot record that it reads a secret: {error}"
            );
            Verdict::fault(Fault::HookSetup, printable(reason))
        }
        _ => verdict,
    }
}

fn create(mark: &Path) -> io::Result<()> {
    let directory = mark.parent().unwrap_or(mark);
    files::create_private_directory(directory)?;
    for entry in directory.read_dir()?.flatten() {
        let age = entry.metadata().and_then(|metadata| metadata.modified()).map(|time| time.elapsed());
        if matches!(age, Ok(Ok(age)) if age > KEPT) {
            _ = std::fs::remove_file(entry.path());
        }
    }
    File::create(mark).map(drop)
}
