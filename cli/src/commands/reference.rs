//! The commands that describe all the others to a shell or to `man`.

use anyhow::Result;

use super::{ALL, Command, Run, Status, say};
use crate::flags::completion::SHELLS;
use crate::flags::{Args, Operands, Syntax, Topic, Usage, manual};

pub const COMPLETIONS: Command = Command {
    name: "completions",
    summary: "print the completions for bash, fish or zsh",
    syntax: Syntax { flags: &[], operands: Operands::One("SHELL") },
    run: Run::Parsed(completions),
};

pub const MAN: Command = Command {
    name: "man",
    summary: "print the man page",
    syntax: Syntax { flags: &[], operands: Operands::None },
    run: Run::Parsed(|_| Ok(say(manual::page(&topics())).map(|()| Status::Success)?)),
};

fn completions(args: &Args<'_>) -> Result<Status> {
    let name = args.operands[0];
    let unknown = || Usage::Wrong(format!("unknown shell {name:?}; give bash, fish or zsh"));
    let (_, script) = SHELLS.iter().find(|(shell, _)| name == *shell).ok_or_else(unknown)?;
    say(script(&topics()))?;
    Ok(Status::Success)
}

fn topics() -> Vec<Topic> {
    ALL.iter()
        .map(|command| Topic { name: command.name, summary: command.summary, syntax: &command.syntax })
        .collect()
}
