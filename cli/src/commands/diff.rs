use std::path::Path;

use anyhow::{Result, anyhow};
use cyberboar_compiler::Compiled;

use super::{Command, Run, Status, print_json, say};
use crate::flags::{Args, Flag, Operands, Syntax};
use crate::policy::PolicyFile;
use crate::review::comparison;

const JSON: Flag = Flag::switch("json", "print one JSON object");

pub const COMMAND: Command = Command {
    name: "diff",
    summary: "prove what a change of policy does",
    syntax: Syntax { flags: &[&JSON], operands: Operands::Two("OLD", "NEW") },
    run: Run::Parsed(run),
};

fn run(args: &Args<'_>) -> Result<Status> {
    let [old, new] = [0, 1].map(|at| Path::new(args.operands[at]));
    let comparison = comparison::of(&compile(old)?, &compile(new)?, new)?;
    if args.is_on(&JSON) {
        print_json(&comparison::json(&comparison))?;
    } else {
        say(comparison::text(&comparison))?;
    }
    Ok(if comparison.relation().is_safe() { Status::Success } else { Status::Failure })
}

pub fn compile(path: &Path) -> Result<Compiled> {
    PolicyFile::compile_either(path).map_err(|error| anyhow!(error.report(path)))
}
