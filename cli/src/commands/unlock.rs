use std::path::Path;

use anyhow::{Context, Result};

use super::approve::{STATE, state_directory};
use super::{Command, Run, Status, say, warn};
use crate::agents;
use crate::flags::{Args, Flag, Operands, Syntax, Usage};
use crate::state::tripwire::{self, Record, Session};
use crate::text::{count, printable};

const SESSION: Flag = Flag::value("session", "ID", "forget this session");
const AGENT: Flag = Flag::value("agent", "AGENT", "the agent that owns --session").default("claude-code");
const ALL: Flag = Flag::switch("all", "forget every session");

pub const COMMAND: Command = Command {
    name: "unlock",
    summary: "list sessions the tripwire tracks, or unlock one",
    syntax: Syntax { flags: &[&STATE, &SESSION, &AGENT, &ALL], operands: Operands::None },
    run: Run::Parsed(run),
};

fn run(args: &Args<'_>) -> Result<Status> {
    let agent = agents::named(args.needed_text(&AGENT)?).map_err(Usage::wrong)?.name();
    let session = args.text(&SESSION)?;
    if session.is_some() && args.is_on(&ALL) {
        return Err(Usage::wrong("give --session or --all, not both").into());
    }
    let state = &state_directory(args)?;
    let unreadable = || format!("cannot use {}", tripwire::directory(state).display());
    match session {
        Some(id) if (Session { state, agent, id }).forget().with_context(unreadable)? => {
            say(format_args!("unlocked {agent} session {}", printable(id)))?;
        }
        Some(id) => say(format_args!("no {agent} session {} has denied calls", printable(id)))?,
        None if args.is_on(&ALL) => {
            let paths = tripwire::tracked(state).with_context(unreadable)?;
            paths.iter().try_for_each(|path| tripwire::remove(path).map(drop)).with_context(unreadable)?;
            say(format_args!("cleared {}", count(paths.len(), "session")))?;
        }
        None => return list(state).with_context(unreadable),
    }
    Ok(Status::Success)
}

fn list(state: &Path) -> Result<Status> {
    let (mut records, mut status) = (Vec::new(), Status::Success);
    for path in tripwire::tracked(state)? {
        match tripwire::read(&path) {
            Ok(record) => records.extend(record),
            Err(error) => {
                warn(format_args!("unlock: {}: {error}; --all clears it", path.display()));
                status = Status::Failure;
            }
        }
    }
    records.sort_by(|a, b| (!a.locked, &a.agent, &a.session).cmp(&(!b.locked, &b.agent, &b.session)));
    if records.is_empty() && status == Status::Success {
        say("no sessions with denied calls")?;
    }
    records.iter().try_for_each(|record| say(printable(line(record))))?;
    Ok(status)
}

fn line(record: &Record) -> String {
    let (word, since) = if record.locked {
        ("locked", record.locked_at)
    } else {
        ("counting", record.denials.first().copied())
    };
    format!(
        "{}  {}  {}  last {}  {word}{}",
        record.agent,
        record.session,
        count(record.denials.len(), "denial"),
        record.rules.last().map_or("none", String::as_str),
        since.map(|time| format!(" since {time}")).unwrap_or_default()
    )
}
