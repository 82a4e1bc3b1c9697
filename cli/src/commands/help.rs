use anyhow::Result;

use super::{ALL, Command, Run, Status, named, say};
use crate::flags::{Args, Operands, Syntax, Usage, help};

pub const COMMAND: Command = Command {
    name: "help",
    summary: "list the commands, or the flags of one",
    syntax: Syntax { flags: &[], operands: Operands::Optional("COMMAND") },
    run: Run::Parsed(run),
};

fn run(args: &Args<'_>) -> Result<Status> {
    match args.operands.first() {
        None => say(overview())?,
        Some(name) => {
            let command = name.to_str().and_then(named);
            say(command.ok_or_else(|| Usage::Wrong(format!("unknown command {name:?}")))?.help())?;
        }
    }
    Ok(Status::Success)
}

pub fn overview() -> String {
    let commands =
        help::columns(ALL.iter().map(|command| (command.name.into(), command.summary.into())).collect());
    format!(
        "usage: cyberboar <command> [flags]\n\n{commands}\nRun \"cyberboar <command> --help\" for a command's flags."
    )
}
