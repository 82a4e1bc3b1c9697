use std::path::absolute;

use anyhow::Result;

use super::{Command, Run, Status, diff, print_json, say};
use crate::flags::{Args, Flag, Operands, Syntax};
use crate::replay::replay;
use crate::review::probe;

const POLICY: Flag = Flag::value("policy", "FILE", "policy or image").variable("CYBERBOAR_POLICY").required();
const HOME: Flag = Flag::value("home", "DIR", "what ~ meant in the calls, instead of $HOME");
const JSON: Flag = Flag::switch("json", "print one JSON object");

pub const COMMAND: Command = Command {
    name: "replay",
    summary: "judge an audit log or transcripts again, executing nothing",
    syntax: Syntax { flags: &[&POLICY, &HOME, &JSON], operands: Operands::Many("PATH") },
    run: Run::Parsed(run),
};

fn run(args: &Args<'_>) -> Result<Status> {
    crate::process::expect_short_run();
    let path = args.needed_path(&POLICY)?;
    let home = args.path(&HOME).map(absolute).transpose()?.or_else(std::env::home_dir).unwrap_or_default();
    let surroundings = probe::surroundings(&home, &home, Some(path))?;
    let report = replay(&diff::compile(path)?, args.paths(), &surroundings)?;
    if args.is_on(&JSON) { print_json(&report) } else { say(report) }?;
    Ok(Status::Success)
}
