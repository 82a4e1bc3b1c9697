use std::io;
use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result, ensure};

use super::{Command, Run, Status, say, warn};
use crate::evidence::{self, Expectations, Grade, Report};
use crate::flags::{Args, Flag, Operands, Syntax, Usage};
use crate::signing::keys;
use crate::state;

const AUDIT: Flag =
    Flag::value("audit", "FILE", "the log; repeat it to add rotated copies, oldest first").required();
const STATE: Flag =
    Flag::value("state", "DIR", "state directory of the log's writers, instead of the user's; repeatable");
const OUT: Flag = Flag::value("out", "FILE", "bundle to write").alias("o").required();
const KEY: Flag = Flag::value("key", "FILE", "private key, instead of the one in the state directory");

pub const EXPORT: Command = Command {
    name: "evidence export",
    summary: "write an audit log as a signed bundle",
    syntax: Syntax { flags: &[&AUDIT, &STATE, &OUT, &KEY], operands: Operands::None },
    run: Run::Parsed(export),
};

const PUBKEY: Flag = Flag::value("pubkey", "FILE", "fail unless this key signed the bundle");
const HIGH_WATER: Flag =
    Flag::value("expect-high-water", "STREAM=SEQ", "fail unless the stream reaches this event; repeatable");
const JSON: Flag = Flag::switch("json", "print the report as JSON");

pub const VERIFY: Command = Command {
    name: "evidence verify",
    summary: "check a bundle, offline",
    syntax: Syntax { flags: &[&PUBKEY, &HIGH_WATER, &JSON], operands: Operands::One("FILE") },
    run: Run::Parsed(verify),
};

fn export(args: &Args<'_>) -> Result<Status> {
    let paths = |flag| args.all(flag).map(absolute).collect::<io::Result<Vec<PathBuf>>>();
    let (logs, mut states, out) = (paths(&AUDIT)?, paths(&STATE)?, absolute(args.needed_path(&OUT)?)?);
    if states.is_empty() {
        states.push(state::default_directory(std::env::home_dir().as_deref()).context("--state is needed")?);
    }
    for state in &states {
        ensure!(state.is_dir(), "there is no state directory {}", state.display());
    }
    let (key, key_file) = match args.path(&KEY) {
        Some(path) => (keys::read_private(path)?, None),
        None => evidence::device_key(&states[0]).map(|(key, public)| (key, Some(public)))?,
    };
    evidence::export(&logs, &states, &key, &out)?;

    let report = evidence::verify(&out, &Expectations::default())?;
    say(format_args!("wrote   {} ({} events)", args.needed_path(&OUT)?.display(), report.events))?;
    if let Some(public) = key_file {
        say(format_args!("pubkey  {}", public.display()))?;
    }
    for extent in &report.streams {
        say(format_args!("stream  {}={}", extent.stream, extent.high_water))?;
    }
    if report.result == Grade::Fail {
        warn("evidence export: the log is not intact; `cyberboar evidence verify` names the events");
    }
    Ok(Status::Success)
}

fn verify(args: &Args<'_>) -> Result<Status> {
    let high_water = |word: &std::ffi::OsStr| {
        let wrong = || Usage::Wrong(format!("--expect-high-water takes STREAM=SEQ, not {word:?}"));
        word.to_str().and_then(|text| text.parse().ok()).ok_or_else(wrong)
    };
    let high_waters = args.all(&HIGH_WATER).map(high_water).collect::<Result<_, _>>()?;
    // An unset shell variable must not switch the pin off.
    let signer = args.has(&PUBKEY).then(|| keys::read_public(args.needed_path(&PUBKEY)?)).transpose()?;
    let path = Path::new(args.operands[0]);
    let report: Report = evidence::verify(path, &Expectations { signer, high_waters })
        .with_context(|| path.display().to_string())?;
    if args.is_on(&JSON) {
        say(serde_json::to_string_pretty(&report)?)?
    } else {
        say(&report)?
    }
    Ok(match report.result {
        Grade::Pass => Status::Success,
        Grade::Findings => Status::Findings,
        Grade::Fail => Status::Tampered,
    })
}
