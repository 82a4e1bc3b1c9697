use std::io::{self, IsTerminal, Write};
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use cyberboar_compiler::policy::parse_duration;
use jiff::Timestamp;

use super::apply::{self, DIR, MANAGED_DIR};
use super::{Command, Run, Status, warn};
use crate::checkup::Survey;
use crate::flags::{Args, Flag, Operands, Syntax, Usage};
use crate::history::{Criteria, Filter, Form, Log};
use crate::process::Stream;
use crate::setup::LAYOUTS;
use crate::terminal::style::Style;
use crate::text::count;

pub const AUDIT: Flag =
    Flag::value("audit", "FILE", "the log, instead of the installed hooks'").variable("CYBERBOAR_AUDIT");
const DECISION: Flag = Flag::value("decision", "DECISION", "only allow, ask or deny");
const AGENT: Flag = Flag::value("agent", "AGENT", "only this agent");
const SESSION: Flag = Flag::value("session", "ID", "only this session");
const TOOL: Flag = Flag::value("tool", "NAME", "only this tool, by the agent's name for it");
const RULE: Flag = Flag::value("rule", "ID", "only rules whose id starts like this");
const GREP: Flag = Flag::value("grep", "TEXT", "only events with this in a command, path, name or reason");
const SINCE: Flag =
    Flag::value("since", "WHEN", "only from this time on: a duration ago, a UTC date or an RFC 3339 time");
const UNTIL: Flag = Flag::value("until", "WHEN", "only before this time");
const LAST: Flag =
    Flag::value("last", "N", "only the last N, or all; on a terminal, 50 unless given").alias("n");
const FOLLOW: Flag = Flag::switch("follow", "go on printing events as they are logged").alias("f");
const JSON: Flag = Flag::switch("json", "print each event as it was logged, one on a line");

pub const COMMAND: Command = Command {
    name: "log",
    summary: "show the decisions in the audit log",
    syntax: Syntax {
        flags: &[
            &AUDIT,
            &DECISION,
            &AGENT,
            &SESSION,
            &TOOL,
            &RULE,
            &GREP,
            &SINCE,
            &UNTIL,
            &LAST,
            &FOLLOW,
            &JSON,
            &DIR,
            &MANAGED_DIR,
        ],
        operands: Operands::None,
    },
    run: Run::Parsed(run),
};

const ON_A_TERMINAL: usize = 50;
const POLL: Duration = Duration::from_millis(100);

struct Printer<'a> {
    filter: Filter<'a>,
    form: Form,
}

fn run(args: &Args<'_>) -> Result<Status> {
    let form = if args.is_on(&JSON) { Form::Json } else { Form::Text(Style::of_output()) };
    let (printer, last) = (Printer { filter: Filter::new(criteria(args)?), form }, last(args)?);
    let path = args.path(&AUDIT).map_or_else(|| installed_log(args), |path| Ok(path.into()))?;
    let log = match Log::open(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound && args.is_on(&FOLLOW) => None,
        Err(error) if error.kind() == io::ErrorKind::NotFound && !args.has(&AUDIT) => {
            warn(format_args!("nothing has been logged in {} yet", path.display()));
            return Ok(Status::Success);
        }
        log => Some(log.with_context(|| format!("cannot read {}", path.display()))?),
    };
    let mut end = 0;
    if let Some(log) = &log {
        end = if args.is_on(&FOLLOW) { log.end()? } else { log.length()? };
        let start = last.map_or(Ok(0), |last| printer.start_of_last(log, end, last))?;
        printer.print(log, start..end)?;
        if start > 0 && !args.has(&LAST) {
            warn(format_args!("(the last {ON_A_TERMINAL}; --last all shows every event)"));
        }
    }
    if args.is_on(&FOLLOW) {
        printer.follow(&path, log, end)?;
    }
    Ok(Status::Success)
}

fn criteria<'a>(args: &'a Args<'_>) -> Result<Criteria<'a>, Usage> {
    let decision = args.text(&DECISION)?;
    if decision.is_some_and(|word| !["allow", "ask", "deny"].contains(&word)) {
        return Err(Usage::wrong("--decision takes allow, ask or deny"));
    }
    Ok(Criteria {
        agent: args.text(&AGENT)?,
        decision,
        session: args.text(&SESSION)?,
        tool: args.text(&TOOL)?,
        rule: args.text(&RULE)?,
        text: args.text(&GREP)?,
        time: moment(args, &SINCE)?.unwrap_or(Timestamp::MIN)
            ..moment(args, &UNTIL)?.unwrap_or(Timestamp::MAX),
    })
}

fn moment(args: &Args<'_>, flag: &Flag) -> Result<Option<Timestamp>, Usage> {
    let Some(text) = args.text(flag)? else { return Ok(None) };
    let ago = || Timestamp::now().checked_sub(parse_duration(text).ok()?).ok();
    let day = || format!("{text}T00:00:00Z").parse().ok();
    let expected = || {
        Usage::Wrong(format!(
            "--{} takes a duration such as 24h, a date such as 2030-01-31, or a time such as 2030-01-31T12:00:00Z",
            flag.name
        ))
    };
    text.parse().ok().or_else(ago).or_else(day).map(Some).ok_or_else(expected)
}

fn last(args: &Args<'_>) -> Result<Option<usize>, Usage> {
    match args.text(&LAST)? {
        None => Ok((io::stdout().is_terminal() && !args.is_on(&JSON)).then_some(ON_A_TERMINAL)),
        Some("all") => Ok(None),
        Some(number) => number.parse().map(Some).map_err(|_| Usage::wrong("--last takes a number, or all")),
    }
}

/// Of several, the one that was written last.
fn installed_log(args: &Args<'_>) -> Result<PathBuf> {
    let mut logs = Survey::new(&LAYOUTS, &apply::places(args)?).logs();
    logs.sort_by_key(|log| log.metadata().and_then(|file| file.modified()).ok());
    let log = logs.pop().context("no hook here has a log; give --audit")?;
    logs.iter()
        .for_each(|other| warn(format_args!("hooks also log to {}; --audit shows that", other.display())));
    Ok(log)
}

impl Printer<'_> {
    fn start_of_last(&self, log: &Log, end: u64, mut wanted: usize) -> io::Result<u64> {
        if wanted == 0 {
            return Ok(end);
        }
        log.backwards(end, |line| {
            wanted -= usize::from(matches!(self.filter.choose(line), Ok(Some(_))));
            if wanted == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }

    fn print(&self, log: &Log, range: Range<u64>) -> io::Result<()> {
        let render = |line: &[u8], (text, unreadable): &mut (String, usize)| match self.filter.choose(line) {
            Ok(entry) => entry.into_iter().for_each(|entry| self.form.render(&entry, line, text)),
            Err(_) => *unreadable += 1,
        };
        let mut skipped = 0;
        log.forwards(range, render, |(text, unreadable)| {
            skipped += std::mem::take(unreadable);
            Stream::Output.file().write_all(text.drain(..).as_str().as_bytes())
        })?;
        if skipped > 0 {
            warn(format_args!("log: skipped {}", count(skipped, "unreadable line")));
        }
        Ok(())
    }

    /// A log that is rotated is read to its end first; one that is truncated, from its start again.
    fn follow(&self, path: &Path, mut log: Option<Log>, mut done: u64) -> io::Result<()> {
        loop {
            std::thread::sleep(POLL);
            let next = Log::open(path).ok().filter(|_| log.as_ref().is_none_or(|log| !log.is_at(path)));
            if let Some(log) = &log {
                let end = log.end()?;
                self.print(log, if end < done { 0 } else { done }..end)?;
                done = end;
            }
            if next.is_some() {
                (log, done) = (next, 0);
            }
        }
    }
}
