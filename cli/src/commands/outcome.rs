use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{Command, Run, Status, warn};
use crate::audit::{self, Details, Event};
use crate::confine::inside::{self, Moment};
use crate::flags::hook::{self, AGENT, STATE, SYNTAX};
use crate::process::{self, Stream};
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
    let input = serde_json::from_slice(input).context("the input is not valid JSON")?;
    let report = agents::outcome::read(&input).context("the input does not report on a tool that has run")?;
    Event::outcome(agent.name(), report.outcome, Details::of(report.origin, report.tool, report.cwd, None))
        .and_then(|event| audit::record(&log, state.as_deref(), event))
        .with_context(|| format!("cannot write {}", log.display()))
}
