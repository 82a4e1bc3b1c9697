use std::ffi::OsStr;
use std::os::unix::process::ExitStatusExt;
use std::path::{PathBuf, absolute};
use std::process::ExitStatus;

use anyhow::{Context, Result};
use cyberboar_runtime::{Action, Decision, Fault, Verdict};

use super::wrapper::{self, AUDIT, POLICY, PUBKEY, RESOURCE, STATE, WORKSPACE};
use super::{Command, Run, Status, warn};
use crate::audit::Outcome;
use crate::confine::{self, Confinement};
use crate::flags::{Args, Flag, Operands, Syntax, Usage};
use crate::process::child;
use crate::text::shell_word;
use crate::warden::{Case, Warden};

const CONFINE: Flag = Flag::switch("confine", "have the kernel enforce the file rules on every descendant");
const SEARCH: Flag =
    Flag::value("search", "DIR", "with --confine, look for denied files here too; repeatable");
const SHARE: Flag =
    Flag::value("share", "PATH", "with --confine, leave this open in spite of the packs; repeatable");

pub const COMMAND: Command = Command {
    name: "run",
    summary: "judge, record and run a command",
    syntax: Syntax {
        flags: &[&POLICY, &CONFINE, &SEARCH, &SHARE, &PUBKEY, &AUDIT, &STATE, &WORKSPACE, &RESOURCE],
        operands: Operands::Many("COMMAND"),
    },
    run: Run::Parsed(run),
};

fn run(args: &Args<'_>) -> Result<Status> {
    let words = args.operands;
    if let Some(error) = confine::become_command(&mut wrapper::command(words)) {
        wrapper::abandon(words[0], &error);
    }
    if let Some(flag) = [&SEARCH, &SHARE].into_iter().find(|flag| args.has(flag) && !args.is_on(&CONFINE)) {
        return Err(Usage::Wrong(format!("--{} needs --confine", flag.name)).into());
    }
    let (post, searched) = (wrapper::post(args)?, wrapper::directories(args, &SEARCH)?);
    let shared = shared(args)?;
    let confinement = args.is_on(&CONFINE).then(|| Confinement::new(&post, searched, shared)).transpose()?;
    let mut warden = Warden::new("run", &post)?;

    let actions: Vec<_> = command_line(words).map(Action::shell).into_iter().collect();
    let case = Case::new(if confinement.is_some() { "run --confine" } else { "run" }, "1", &actions);
    let verdict = if actions.is_empty() {
        Verdict::fault(Fault::InvalidAction, "the command is blocked because an argument is not UTF-8")
    } else {
        warden.judge(&actions, &[])
    };
    let verdict = warden.record(&case, warden.settle(&actions, verdict, false));
    verdict.notice.iter().for_each(warn);
    let (Decision::Allow, Ok(policy)) = (verdict.decision, warden.policy()) else {
        warn(format_args!("cyberboar: {}", verdict.reason));
        return Ok(Status::Refused);
    };

    let ended = match confinement {
        Some(confinement) => confinement.run(policy, &warden.context, words),
        None => match wrapper::start(&mut wrapper::command(words)) {
            Ok(mut started) => Ok(started.wait()?),
            Err(error) => Ok(ExitStatus::from_raw(i32::from(wrapper::cannot_start(words[0], &error)) << 8)),
        },
    };
    child::stop_passing_signals();
    let code = ended.as_ref().ok().map(|&status| child::code(status).into());
    if let Err(error) =
        warden.record_outcome(&case, Outcome { succeeded: Some(code == Some(0)), exit_status: code })
    {
        warn(format_args!("cyberboar: the outcome is not recorded: {error:#}"));
    }
    child::end_like(ended?)
}

/// Each as written and as resolved, since a rule may reach it by either name.
fn shared(args: &Args<'_>) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for path in args.all(&SHARE) {
        let real = std::fs::canonicalize(path).with_context(|| format!("cannot share {}", path.display()))?;
        paths.extend([absolute(path)?, real]);
    }
    Ok(paths)
}

/// The line that would make a shell run exactly these words.
fn command_line(words: &[&OsStr]) -> Option<String> {
    Some(words.iter().map(|word| word.to_str().map(shell_word)).collect::<Option<Vec<_>>>()?.join(" "))
}
