use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{Command, Run, Status, print_json, warn};
use crate::agents::refusals;
use crate::audit::{self, Details, Event};
use crate::confine::inside::{self, Moment};
use crate::flags::hook::{self, AGENT, STATE, SYNTAX};
use crate::process::{self, Stream, signals};
use crate::{agents, files};

pub const COMMAND: Command = Command {
    name: "outcome",
    summary: "log how a tool call ended, from a post-tool hook on stdin",
    syntax: SYNTAX,
    run: Run::Raw(run),
};

/// A tool's input and its output.
const MAX_INPUT: usize = 128 << 20;

/// Never exits with 2, which would make an agent withhold the tool's result.
fn run(words: &[&OsStr]) -> ! {
    let status = record(words).map_or_else(|error| COMMAND.report(&error), |()| Status::Success);
    process::exit(status.min(Status::Failure) as u8)
}

fn record(words: &[&OsStr]) -> Result<()> {
    let args = COMMAND.syntax.parse(words)?;
    let agent = agents::named(args.needed_text(&AGENT)?)?;
    let input =
        files::read_limited(&Stream::Input.file(), MAX_INPUT, 4096).context("cannot read the input")?;
    if let Some(refused) = refusals::hook_inputs(&input) {
        return judge_late(words, &refused);
    }
    if inside::is_confined() {
        let answer = inside::hook(Moment::AfterTool, &args, &input)?;
        answer.stderr.lines().for_each(warn);
        return Ok(());
    }
    let Some(log) = hook::log(&args) else { return Ok(()) };
    ensure!(
        log.is_absolute() && args.path(&STATE).is_none_or(Path::is_absolute),
        "--audit and --state must be absolute paths"
    );
    let state = hook::state_directory(&args);

    let input = input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&input);
    agents::check_values(input).context("cannot read the input")?;
    let input = serde_json::from_slice(input).context("the input is not valid JSON")?;
    let report = agents::outcome::read(&input).context("the input does not report on a tool that has run")?;
    Event::outcome(agent.name(), report.outcome, Details::of(report.origin, report.tool, report.cwd, None))
        .and_then(|event| audit::record(&log, state.as_deref(), event))
        .with_context(|| format!("cannot write {}", log.display()))
}

/// Puts calls that the agent refused by itself to the hook, so that the log and the tripwire have them too.
fn judge_late(flags: &[&OsStr], inputs: &[Value]) -> Result<()> {
    signals::ignore_broken_pipes();
    let mut reasons = String::new();
    for input in inputs {
        let mut hook = std::process::Command::new(process::executable()?);
        hook.arg("hook").args(flags).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut hook = hook.spawn().context("cannot start the hook")?;
        // A hook may answer without reading everything.
        _ = hook.stdin.take().map(|mut stdin| stdin.write_all(input.to_string().as_bytes()));
        reasons += &String::from_utf8_lossy(&hook.wait_with_output()?.stderr);
    }
    if !reasons.is_empty() {
        print_json(&refusals::explanation(&reasons))?;
    }
    Ok(())
}
