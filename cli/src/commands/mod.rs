//! One file for each command, and the table that finds them.

mod apply;
mod approve;
mod brief;
mod bundle;
mod check;
mod demo;
mod diff;
mod doctor;
mod enroll;
mod evidence;
mod explain;
mod factor;
mod help;
mod hook;
mod init;
mod inspect;
mod keygen;
mod log;
mod outcome;
mod packs;
mod pins;
mod policy;
mod proxy;
mod pull;
mod reference;
mod remote;
mod replay;
mod run;
mod scan;
mod ship;
mod sign;
mod status;
mod test;
mod unlock;
mod verify;
mod version;
mod wrapper;

use std::ffi::OsStr;
use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;

use crate::flags::{self, Args, Syntax, Usage};
use crate::process::{Stream, signals};
use crate::text::{escape_json, printable_lines};

/// In the order of `cyberboar help`.
const ALL: &[&Command] = &[
    &hook::COMMAND,
    &brief::COMMAND,
    &check::COMMAND,
    &test::COMMAND,
    &explain::COMMAND,
    &packs::COMMAND,
    &demo::COMMAND,
    &diff::COMMAND,
    &replay::COMMAND,
    &scan::COMMAND,
    &policy::SET,
    &policy::HISTORY,
    &init::COMMAND,
    &apply::COMMAND,
    &doctor::COMMAND,
    &status::COMMAND,
    &log::COMMAND,
    &approve::COMMAND,
    &factor::COMMAND,
    &keygen::COMMAND,
    &sign::COMMAND,
    &verify::COMMAND,
    &inspect::COMMAND,
    &outcome::COMMAND,
    &run::COMMAND,
    &proxy::COMMAND,
    &pins::COMMAND,
    &bundle::COMMAND,
    &enroll::COMMAND,
    &ship::COMMAND,
    &pull::COMMAND,
    &evidence::EXPORT,
    &evidence::VERIFY,
    &unlock::COMMAND,
    &reference::COMPLETIONS,
    &reference::MAN,
    &version::COMMAND,
    &help::COMMAND,
];

struct Command {
    /// One word, or a group's and its own.
    name: &'static str,
    summary: &'static str,
    syntax: Syntax,
    run: Run,
}

enum Run {
    /// An error is printed, and gives status 2 if it is a [`Usage`] and otherwise 1.
    Parsed(fn(&Args<'_>) -> Result<Status>),
    /// For a command that an agent calls, which answers even a bad command line in the agent's terms.
    Raw(fn(&[&OsStr]) -> !),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    Failure = 1,
    Usage = 2,
    Findings = 10,
    Tampered = 11,
    Refused = 20,
}

/// Runs the command line that follows the program's name, and gives the exit status.
pub fn run(words: &[&OsStr]) -> u8 {
    let Some((name, rest)) = words.split_first() else {
        warn(help::overview());
        return Status::Usage as u8;
    };
    let name = match &*name.to_string_lossy() {
        "-h" | "--h" | "-help" | "--help" => "help".into(),
        "-version" | "--version" => "version".into(),
        _ => name.to_string_lossy(),
    };
    let in_group = || Some((named(&format!("{name} {}", rest.first()?.to_str()?))?, &rest[1..]));
    let Some((command, rest)) = named(&name).map(|command| (command, rest)).or_else(in_group) else {
        if let Some(group) = help::group(&name) {
            warn(group);
            let wants_help = matches!(help::COMMAND.syntax.parse(rest), Err(Usage::Help));
            return if wants_help { Status::Success } else { Status::Usage } as u8;
        }
        warn(format_args!("{}\n\ncyberboar: {}", help::overview(), help::unknown(&name)));
        return Status::Usage as u8;
    };
    match command.run {
        Run::Raw(run) => run(rest),
        Run::Parsed(run) => {
            signals::ignore_broken_pipes();
            signals::abort_on_panic();
            let outcome = command.syntax.parse(rest).map_err(Into::into).and_then(|args| run(&args));
            outcome.unwrap_or_else(|error| command.report(&error)) as u8
        }
    }
}

fn named(name: &str) -> Option<&'static Command> {
    ALL.iter().copied().find(|command| command.name == name)
}

impl Command {
    fn help(&self) -> String {
        flags::help::command(self.name, self.summary, &self.syntax)
    }

    fn report(&self, error: &anyhow::Error) -> Status {
        let name = self.name;
        match error.downcast_ref() {
            Some(Usage::Help) => {
                warn(self.help());
                Status::Success
            }
            Some(Usage::Wrong(problem)) => {
                warn(format_args!("{name}: {problem}\nRun \"cyberboar {name} --help\" for its flags."));
                Status::Usage
            }
            None => {
                // A reader that has seen enough, as `head` does, needs no complaint.
                if error.downcast_ref().map(io::Error::kind) != Some(io::ErrorKind::BrokenPipe) {
                    warn(format_args!("{name}: {error:#}"));
                }
                Status::Failure
            }
        }
    }
}

/// Prints lines for people, with control characters escaped.
fn say(text: impl Display) -> io::Result<()> {
    Stream::Output.file().write_all((printable_lines(text) + "\n").as_bytes())
}

fn print_json(value: &impl serde::Serialize) -> io::Result<()> {
    let json = serde_json::to_string_pretty(value)?;
    let lines: String = json.lines().map(|line| escape_json(line) + "\n").collect();
    Stream::Output.file().write_all(lines.as_bytes())
}

fn warn(text: impl Display) {
    _ = Stream::Error.file().write_all((printable_lines(text) + "\n").as_bytes());
}
