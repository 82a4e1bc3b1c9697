//! What stands between a request to loosen the guard and its effect: a person, a factor and a ledger.

pub mod factors;
pub mod ledger;
mod person;
mod totp;

use std::path::Path;

use anyhow::{Result, ensure};

use factors::Factors;
pub use person::Person;
pub use totp::Totp;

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
