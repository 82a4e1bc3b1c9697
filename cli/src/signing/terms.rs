//! The serial and expiry that a signature binds to a policy.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use cyberboar_compiler::policy::{DurationError, parse_duration};
use cyberboar_runtime::image::Envelope;
use jiff::{SignedDuration, Timestamp};

const LONGEST_LIFE: SignedDuration = SignedDuration::from_hours(366 * 24);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    pub serial: Serial,
    pub expiry: Expiry,
}

/// From 1 to 2^63 - 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Serial(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expiry {
    Never,
    /// In whole seconds.
    At(Timestamp),
}

impl Terms {
    /// Reads the values of `--serial` and `--expires`.
    pub fn requested(serial: &str, expires: &str, now: Timestamp) -> Result<Self> {
        let range = || format!("--serial {serial}: expected 1 to {}, without sign or leading zero", i64::MAX);
        let serial = Serial::parse(serial).with_context(range)?;
        Ok(Self {
            serial,
            expiry: Expiry::requested(expires, now).with_context(|| format!("--expires {expires}"))?,
        })
    }
}

impl Serial {
    pub fn parse(text: &str) -> Option<Self> {
        let serial = text.parse::<i64>().ok().filter(|_| matches!(text.as_bytes()[0], b'1'..=b'9'))?;
        Some(Self(serial as u64))
    }
}

impl Expiry {
    /// Accepts only the spelling that `Display` gives.
    pub fn parse(text: &str) -> Option<Self> {
        if text == "never" {
            return Some(Self::Never);
        }
        let time: Timestamp = text.parse().ok()?;
        let exact = time.as_second() > 0 && time.subsec_nanosecond() == 0 && time.to_string() == text;
        exact.then_some(Self::At(time))
    }

    fn requested(text: &str, now: Timestamp) -> Result<Self> {
        if matches!(text, "0" | "never") {
            return Ok(Self::Never);
        }
        let time = match text.parse::<Timestamp>() {
            Ok(time) => {
                ensure!(time.subsec_nanosecond() == 0, "expected whole seconds");
                time
            }
            Err(_) => {
                let expected =
                    "expected a duration such as 720h, a time such as 2030-01-31T12:00:00Z, or never";
                let life = match parse_duration(text) {
                    Err(DurationError::Malformed) => bail!(expected),
                    life => life?,
                };
                Timestamp::from_second(now.checked_add(life)?.as_second())?
            }
        };
        ensure!(time > now, "not in the future");
        ensure!(time.duration_since(now) <= LONGEST_LIFE, "more than 366 days away");
        Ok(Self::At(time))
    }

    pub fn of(image: &Envelope) -> Self {
        let time = |seconds| {
            Timestamp::from_second(seconds).unwrap_or(if seconds < 0 {
                Timestamp::MIN
            } else {
                Timestamp::MAX
            })
        };
        image.expires().map(time).map_or(Self::Never, Self::At)
    }

    /// As an image holds it.
    pub fn seconds(self) -> Option<i64> {
        match self {
            Self::Never => None,
            Self::At(time) => Some(time.as_second()),
        }
    }

    pub fn has_passed(self) -> bool {
        matches!(self, Self::At(time) if Timestamp::now() >= time)
    }
}

impl fmt::Display for Serial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Expiry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Never => f.write_str("never"),
            Self::At(time) => time.fmt(f),
        }
    }
}

impl fmt::Display for Terms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tense = if self.expiry.has_passed() { "expired" } else { "expires" };
        write!(f, "serial {}, {tense} {}", self.serial, self.expiry)
    }
}
