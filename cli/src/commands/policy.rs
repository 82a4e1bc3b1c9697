use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use cyberboar_compiler::Compiled;
use cyberboar_compiler::compare::Relation;
use cyberboar_compiler::policy::meets_minimum_version;

use super::approve::{POLICY, STATE, policy_path, state_directory};
use super::{Command, Run, Status, diff, print_json, say, warn};
use crate::files::{self, Regular, Staged};
use crate::flags::{Args, Flag, Operands, Syntax};
use crate::gate::factors;
use crate::gate::ledger::{self, Entry};
use crate::policy::{self, Accepted, LoadError, PolicyFile};
use crate::review::comparison;
use crate::text::{excerpt, hex, printable};
use crate::{VERSION, gate};

const YES: Flag = Flag::switch("yes", "accept a looser policy without asking, unless a factor is enrolled");
const JSON: Flag = Flag::switch("json", "print one JSON array");

pub const SET: Command = Command {
    name: "policy set",
    summary: "install a local policy; a looser one needs consent",
    syntax: Syntax { flags: &[&POLICY, &YES, &STATE], operands: Operands::One("NEW") },
    run: Run::Parsed(set),
};

pub const HISTORY: Command = Command {
    name: "policy history",
    summary: "show the ledger of changes, grants and refusals",
    syntax: Syntax { flags: &[&JSON, &STATE], operands: Operands::None },
    run: Run::Parsed(history),
};

fn set(args: &Args<'_>) -> Result<Status> {
    let (state, path) = (state_directory(args)?, policy_path(args)?);
    let new_path = Path::new(args.operands[0]);
    let new = diff::compile(new_path)?;
    let _turn = gate::take_turn(&state, "policy.lock")?;
    let accepted = Accepted::of(&state, &path)?;
    let is_gated = factors::is_any_enrolled(&state);
    let target = path.canonicalize().unwrap_or_else(|_| path.clone());
    let is_in_place = new_path.canonicalize().is_ok_and(|new_path| new_path == target);

    let mut entry = Entry::new(SET.name, path.display().to_string());
    entry.new_sha256 = Some(hex(new.source_sha256()));
    let relation = match in_force(&path, &accepted, is_gated || is_in_place) {
        Ok(None) => None,
        Ok(Some(old)) => {
            let comparison = comparison::of(&old, &new, &path)?;
            say(comparison::text(&comparison))?;
            entry.old_sha256 = Some(hex(old.source_sha256()));
            entry.details = comparison::details(&comparison).iter().map(|line| excerpt(line)).collect();
            Some(comparison.relation())
        }
        Err(error) => {
            say(printable(format_args!("unknown: the policy in force cannot be read: {error}")))?;
            Some(Relation::Unknown)
        }
    };
    entry.result = relation.map(|relation| relation.name().into());
    let is_waved_through = args.is_on(&YES) && !is_gated;
    let prepared = stage(&path, &target, &new).and_then(|staged| {
        if relation.is_some_and(|relation| !relation.is_safe()) && !is_waved_through {
            gate::pass(&state, "Install it all the same?").context("the policy is unchanged")?;
        }
        Ok(staged)
    });
    let staged = entry.record(&state, prepared)?;
    accepted.write(new.source()).context("cannot store the accepted policy")?;
    staged.replace().with_context(|| format!("cannot write {}", target.display()))?;
    say(printable(format_args!("installed {} ({})", path.display(), new.name())))?;
    Ok(Status::Success)
}

/// What the hook judges with, or did before the file was edited in place.
fn in_force(path: &Path, accepted: &Accepted, prefers_record: bool) -> Result<Option<Compiled>, LoadError> {
    let installed = match PolicyFile::compile_either(path) {
        Err(LoadError::Unreadable(error)) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        installed => installed.map(Some),
    };
    let current = installed.as_ref().ok().and_then(Option::as_ref).map(Compiled::source);
    if (prefers_record || current.is_none())
        && let Some(source) = accepted.read(current)?
    {
        return source.compile().map(Some);
    }
    installed
}

/// Fails before anyone is asked, if the policy could not be installed or would block every call.
fn stage<'a>(path: &Path, target: &'a Path, new: &Compiled) -> Result<Staged<'a>> {
    if let Some(floor) = &new.policy().settings.minimum_version {
        ensure!(
            meets_minimum_version(VERSION, floor),
            "the policy needs version {floor}, and this is {VERSION}"
        );
    }
    ensure!(
        !files::sibling(path, policy::SIGNATURE).exists(),
        "{} is signed, and a new text would not be; edit it and run `sign`",
        path.display()
    );
    ensure!(
        target.extension().is_none_or(|extension| extension != "img"),
        "a file named .img is never read as YAML"
    );
    let mode = match target.metadata() {
        Ok(existing) if existing.is_file() => existing.mode() & 0o777,
        Ok(_) => bail!("{} is not a regular file", target.display()),
        Err(_) => files::PUBLIC,
    };
    let directory = target.parent().map_or(Ok(()), std::fs::create_dir_all);
    let staged = directory.and_then(|()| Staged::new(target, new.source(), mode));
    staged.with_context(|| format!("cannot write {}", target.display()))
}

fn history(args: &Args<'_>) -> Result<Status> {
    let path = ledger::path(&state_directory(args)?);
    let entries = match Regular::open(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        opened => opened.and_then(|opened| entries(opened.file)),
    };
    let entries = entries.with_context(|| format!("cannot read {}", path.display()))?;
    if args.is_on(&JSON) {
        print_json(&entries)?;
    } else if entries.is_empty() {
        say("the ledger is empty")?;
    } else {
        entries.iter().try_for_each(show)?;
    }
    Ok(Status::Success)
}

fn entries(ledger: File) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for (number, line) in (1..).zip(BufReader::new(ledger).split(b'\n')) {
        match serde_json::from_slice(&line?) {
            Ok(entry) => entries.push(entry),
            Err(_) => warn(format_args!("{}: line {number} of the ledger is damaged", HISTORY.name)),
        }
    }
    Ok(entries)
}

fn show(entry: &Entry) -> io::Result<()> {
    let Entry { time, command, subject, .. } = entry;
    let outcome = if entry.accepted { "accepted" } else { "refused" };
    let result = entry.result.as_ref().map(|result| format!(" ({result})")).unwrap_or_default();
    say(printable(format_args!("{time}  {outcome:8}  {command}  {subject}{result}")))?;
    entry
        .details
        .iter()
        .chain(&entry.refusal)
        .try_for_each(|line| say(format_args!("    {}", printable(line))))
}
