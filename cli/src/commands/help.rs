use anyhow::Result;

use super::{ALL, Command, Run, Status, named, say};
use crate::flags::{Args, Operands, Syntax, Usage, help};

pub const COMMAND: Command = Command {
    name: "help",
    summary: "list the commands, or the flags of one",
    syntax: Syntax { flags: &[], operands: Operands::Any("COMMAND") },
    run: Run::Parsed(run),
};

const SHORT_NAME: usize = 7;

fn run(args: &Args<'_>) -> Result<Status> {
    let name = args.operands.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    let help = if name.is_empty() { Some(overview()) } else { named(&name).map(Command::help) };
    say(help.or_else(|| group(&name)).ok_or_else(|| Usage::Wrong(unknown(&name)))?)?;
    Ok(Status::Success)
}

pub fn overview() -> String {
    listing(ALL, "\nTo begin, run \"cyberboar demo\" and then \"cyberboar init\".\n")
}

/// Says so, with the command that may have been meant.
pub fn unknown(name: &str) -> String {
    let likeness = |command: &&&Command| strsim::jaro(name, command.name);
    let nearest = ALL.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let meant = match name {
        "install" => Some("init"),
        "uninstall" | "remove" => Some("init --remove"),
        _ => nearest.filter(|command| likeness(command) > 0.8).map(|command| command.name),
    };
    let hint = meant.map(|meant| format!("; did you mean \"cyberboar {meant}\"?")).unwrap_or_default();
    format!("unknown command {name:?}{hint}")
}

/// The commands whose first word is `name`.
pub fn group(name: &str) -> Option<String> {
    let is_member = |command: &&Command| command.name.split_once(' ').is_some_and(|(group, _)| group == name);
    let members: Vec<_> = ALL.iter().copied().filter(is_member).collect();
    (!members.is_empty()).then(|| listing(&members, ""))
}

fn listing(commands: &[&Command], advice: &str) -> String {
    // Long names line up among themselves, so as not to push every summary to the right.
    let rows = commands.iter().map(|command| (command.name.to_owned(), command.summary.to_owned()));
    let (short, long) = rows.partition(|(name, _)| name.len() <= SHORT_NAME);
    let commands = help::columns(short) + &help::columns(long);
    format!(
        "usage: cyberboar <command> [flags]\n\n{commands}{advice}\nRun \"cyberboar <command> --help\" for a command's flags."
    )
}
