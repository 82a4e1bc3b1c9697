//! What `enroll`, `ship` and `pull` share: flags for the state and TLS, and running as a service.

use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, bail};
use cyberboar_compiler::policy::parse_duration;

use super::{Status, warn};
use crate::flags::{Args, Flag, Usage};
use crate::fleet::State;
use crate::fleet::net::Roots;
use crate::state;

pub const STATE: Flag =
    Flag::value("state", "DIR", "state directory, instead of the user's").variable("CYBERBOAR_STATE");
pub const CA: Flag = Flag::value("ca", "FILE", "PEM root certificates to trust instead of the system's")
    .variable("CYBERBOAR_CA");
pub const INSECURE: Flag = Flag::switch("insecure-skip-verify", "accept any server certificate");
pub const EVERY: Flag = Flag::value(
    "every",
    "DURATION",
    "keep running at this interval instead of the policy's; 0s is one round",
);

pub fn warning(text: String) {
    warn(format_args!("warning: {text}"));
}

pub fn state(args: &Args<'_>) -> Result<State> {
    let default = || state::default_directory(std::env::home_dir().as_deref());
    let directory = args.path(&STATE).map(Into::into).or_else(default);
    State::open(&directory.context("there is no home directory to keep state in; give --state")?)
}

pub fn roots(args: &Args<'_>) -> Result<Roots> {
    match (args.path(&CA), args.is_on(&INSECURE)) {
        (Some(_), true) => bail!("--ca and --insecure-skip-verify exclude each other"),
        (Some(path), false) => Roots::file(path),
        (None, false) => Ok(Roots::System),
        (None, true) => {
            warning(
                "--insecure-skip-verify: anyone on the way can pose as the server and read what is sent"
                    .into(),
            );
            Ok(Roots::Unchecked)
        }
    }
}

pub fn interval(args: &Args<'_>, least_seconds: u64) -> Result<Option<Duration>, Usage> {
    let Some(text) = args.text(&EVERY)? else { return Ok(None) };
    match parse_duration(text) {
        Ok(interval) if interval.is_zero() || interval.as_secs() >= least_seconds => Ok(Some(interval)),
        Ok(_) => Err(Usage::Wrong(format!("--every must be 0s or at least {least_seconds}s"))),
        Err(error) => Err(Usage::Wrong(format!("--every {error}"))),
    }
}

/// Runs rounds. Each gives its result and the pause before the next, or `None` if it is the last.
pub fn serve(command: &str, mut round: impl FnMut() -> (Result<()>, Option<Duration>)) -> Result<Status> {
    loop {
        let (result, pause) = round();
        let Some(pause) = pause else { return result.map(|()| Status::Success) };
        if let Err(error) = result {
            warn(format_args!("{command}: {error:#}"));
        }
        sleep(pause);
    }
}

/// The monotonic clock stops while a laptop sleeps and the wall clock can be set back, so either ends it.
fn sleep(pause: Duration) {
    let (start, wall_start) = (Instant::now(), SystemTime::now());
    while let Some(rest) = pause.checked_sub(start.elapsed().max(wall_start.elapsed().unwrap_or_default())) {
        thread::sleep(rest.min(Duration::from_secs(30)));
    }
}
