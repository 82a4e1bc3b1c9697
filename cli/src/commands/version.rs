use anyhow::Result;
use cyberboar_compiler::policy::API_VERSION;

use super::{Command, Run, Status, say};
use crate::VERSION;
use crate::flags::{Args, Operands, Syntax};

pub const COMMAND: Command = Command {
    name: "version",
    summary: "print the version",
    syntax: Syntax { flags: &[], operands: Operands::None },
    run: Run::Parsed(run),
};

fn run(_: &Args<'_>) -> Result<Status> {
    say(format_args!("cyberboar {VERSION} (policy {API_VERSION})"))?;
    Ok(Status::Success)
}
