//! What stands between a request to loosen the guard and its effect: a person, a factor and a ledger.

pub mod factors;
pub mod ledger;
mod person;
mod totp;

use std::fs::{File, TryLockError};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use factors::Factors;
pub use person::Person;
pub use totp::Totp;

use crate::files;

/// Succeeds once a person has agreed: with a factor if one is enrolled, and otherwise by saying yes.
pub fn pass(state: &Path, question: &str) -> Result<()> {
    let person = Person::at_terminal()?;
    let mut factors = Factors::open(state)?;
    if factors.enrolled().is_empty() {
        ensure!(person.confirms(question)?, "declined");
        return Ok(());
    }
    factors.challenge(&person, question)
}

/// Holds the lock of this name until the file is dropped. It does not wait, since the holder may be
/// waiting for a person.
pub fn take_turn(state: &Path, name: &str) -> Result<File> {
    let lock = files::create_private_directory(state)
        .and_then(|()| File::create(state.join(name)))
        .with_context(|| format!("cannot write to {}", state.display()))?;
    match lock.try_lock() {
        Err(TryLockError::WouldBlock) => bail!("another cyberboar command is waiting for an answer"),
        locked => Ok(locked.map(|()| lock)?),
    }
}
