//! The password and the authenticator, and the lock-out that keeps them from being guessed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Person, Totp};
use crate::state::record;

/// Exists exactly while a factor is enrolled.
const FILE: &str = "factors.json";
const FAILURES_TO_LOCK: u32 = 5;
/// In seconds. Each further failure doubles it.
const FIRST_LOCK: i64 = 15 * 60;
const LONGEST_LOCK: i64 = 24 * 3600;
const MIN_PASSWORD: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Factor {
    Password,
    Totp,
}

impl Factor {
    pub const ALL: [Self; 2] = [Self::Password, Self::Totp];

    pub fn name(self) -> &'static str {
        match self {
            Self::Password => "password",
            Self::Totp => "totp",
        }
    }

    fn prompt(self) -> &'static str {
        match self {
            Self::Password => "password",
            Self::Totp => "authenticator code",
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    /// An Argon2id hash, with its salt and costs.
    password: Option<String>,
    totp: Option<Totp>,
    /// Since the last success.
    failures: u32,
    /// In seconds since 1970.
    locked_until: i64,
}

pub struct Factors {
    path: PathBuf,
    stored: Stored,
    /// Guesses made in parallel would otherwise count as one.
    _lock: File,
}

pub fn is_any_enrolled(state: &Path) -> bool {
    state.join(FILE).exists()
}

impl Factors {
    pub fn open(state: &Path) -> Result<Self> {
        let lock = super::take_turn(state, "factors.lock")?;
        let path = state.join(FILE);
        let stored = record::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self { path, stored: stored.map(|record| record.value).unwrap_or_default(), _lock: lock })
    }

    pub fn enrolled(&self) -> Vec<Factor> {
        let is_enrolled = |factor: &Factor| match factor {
            Factor::Password => self.stored.password.is_some(),
            Factor::Totp => self.stored.totp.is_some(),
        };
        Factor::ALL.into_iter().filter(is_enrolled).collect()
    }

    pub fn locked_until(&self) -> Option<Timestamp> {
        Timestamp::from_second(self.stored.locked_until).ok().filter(|&until| until > Timestamp::now())
    }

    /// Asks for any one of the enrolled factors.
    pub fn challenge(&mut self, person: &Person, question: &str) -> Result<()> {
        if let Some(until) = self.locked_until() {
            bail!("locked until {until}, after {} wrong answers", self.stored.failures);
        }
        let wanted = self.enrolled().into_iter().map(Factor::prompt).collect::<Vec<_>>().join(" or ");
        let answer = person.answers_unseen(&format!("{question} Enter your {wanted}:"))?;
        ensure!(!answer.is_empty(), "declined");

        // Counted first, so that stopping the process cannot take a guess back.
        let now = Timestamp::now().as_second();
        self.stored.failures = self.stored.failures.saturating_add(1);
        if let Some(doublings) = self.stored.failures.checked_sub(FAILURES_TO_LOCK) {
            self.stored.locked_until = now + (FIRST_LOCK << doublings.min(16)).min(LONGEST_LOCK);
        }
        self.save()?;
        let is_password = |hash: &str| Argon2::default().verify_password(answer.as_bytes(), hash).is_ok();
        ensure!(
            self.stored.totp.as_mut().is_some_and(|totp| totp.redeem(&answer, now))
                || self.stored.password.as_deref().is_some_and(is_password),
            "wrong {wanted}"
        );
        (self.stored.failures, self.stored.locked_until) = (0, 0);
        self.save()
    }

    pub fn set_password(&mut self, password: &str) -> Result<()> {
        ensure!(
            password.chars().count() >= MIN_PASSWORD,
            "a password needs at least {MIN_PASSWORD} characters"
        );
        let hash =
            Argon2::default().hash_password(password.as_bytes()).map_err(|error| anyhow!("{error}"))?;
        self.stored.password = Some(hash.to_string());
        self.save()
    }

    pub fn set_totp(&mut self, totp: Totp) -> Result<()> {
        self.stored.totp = Some(totp);
        self.save()
    }

    pub fn remove(&mut self, factor: Factor) -> Result<()> {
        match factor {
            Factor::Password => self.stored.password = None,
            Factor::Totp => self.stored.totp = None,
        }
        self.save()
    }

    fn save(&self) -> Result<()> {
        let saved = match self.enrolled()[..] {
            [] => fs::remove_file(&self.path),
            _ => record::write(&self.path, &self.stored),
        };
        saved.with_context(|| format!("cannot write {}", self.path.display()))
    }
}
