use std::path::absolute;

use anyhow::{Context, Result, ensure};

use super::approve::POLICY;
use super::{Command, Run, Status, print_json, say};
use crate::flags::{Args, Flag, Operands, Syntax};
use crate::policy::usual;
use crate::review::probe;
use crate::scan::scan;
use crate::text::printable;

const WORKSPACE: Flag =
    Flag::value("workspace", "DIR", "the project's root, instead of the current directory");
const HOME: Flag = Flag::value("home", "DIR", "the home directory, instead of $HOME");
const JSON: Flag = Flag::switch("json", "print one JSON object");

pub const COMMAND: Command = Command {
    name: "scan",
    summary: "map the credentials, MCP servers and skills within an agent's reach",
    syntax: Syntax { flags: &[&POLICY, &WORKSPACE, &HOME, &JSON], operands: Operands::None },
    run: Run::Parsed(run),
};

fn run(args: &Args<'_>) -> Result<Status> {
    let home = args.path(&HOME).map(absolute).transpose()?.or_else(std::env::home_dir);
    let home = home.context("there is no home directory; give --home")?;
    let workspace = args.path(&WORKSPACE).unwrap_or(".".as_ref());
    let workspace =
        workspace.canonicalize().with_context(|| format!("cannot scan {}", workspace.display()))?;
    // The hook would deny every call there, and so everything would look protected.
    ensure!(
        !home.canonicalize().unwrap_or_else(|_| home.clone()).starts_with(&workspace),
        "{} is the home directory or lies above it; run this in a project, or give --workspace",
        workspace.display()
    );
    let installed = usual::near(&workspace, Some(&home)).filter(|path| path.exists());
    let path = args.path(&POLICY).or(installed.as_deref());
    let policy = path.map(super::diff::compile).transpose()?.map(|policy| policy.load());
    let report = scan(policy.as_ref(), &probe::surroundings(&home, &workspace, path)?);
    match path {
        _ if args.is_on(&JSON) => print_json(&report)?,
        Some(path) => say(format_args!("{report}Policy: {}", printable(path.display())))?,
        None => say(format_args!("{report}There is no policy, so everything counts as open."))?,
    }
    Ok(Status::Success)
}
