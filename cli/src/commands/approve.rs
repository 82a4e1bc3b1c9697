use std::path::{Path, PathBuf, absolute};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use cyberboar_compiler::policy::parse_duration;

use super::{Command, Run, Status, say};
use crate::approvals::{self, Grant, Request, Scope, Shelf};
use crate::flags::{Args, Flag, Operands, Syntax, Usage};
use crate::gate::{self, ledger::Entry};
use crate::policy::{self, Cache, Identity, Trust, usual};
use crate::state;
use crate::text::{excerpt, hex, printable};

const FOR: Flag = Flag::value("for", "DURATION", "approve the rule that asks, for this long; at most 24h");
const RULE: Flag = Flag::value("rule", "RULE", "approve this rule in the current directory; needs --for");
pub const POLICY: Flag =
    Flag::value("policy", "FILE", "the hook's policy, instead of the one that init wrote")
        .variable("CYBERBOAR_POLICY");
const LIST: Flag = Flag::switch("list", "show the waiting calls and the grants, as with no argument");
const REVOKE: Flag = Flag::switch("revoke", "take back the grant ID, or all of them");
pub const STATE: Flag = Flag::value("state", "DIR", "the hook's state directory, instead of the user's");

pub const COMMAND: Command = Command {
    name: "approve",
    summary: "let an asked call through once, or a rule for a time",
    syntax: Syntax {
        flags: &[&FOR, &RULE, &POLICY, &LIST, &REVOKE, &STATE],
        operands: Operands::Optional("ID"),
    },
    run: Run::Parsed(run),
};

/// How long a grant for one call waits to be used.
const CALL_LIFE: Duration = Duration::from_secs(3600);
const LONGEST: Duration = Duration::from_secs(24 * 3600);
const NOT_AN_ASK: &str = "is not an ask rule, so it cannot be approved for a time";

fn run(args: &Args<'_>) -> Result<Status> {
    let state = state_directory(args)?;
    let id = args.operands.first().map(|id| id.to_string_lossy());
    match (args.is_on(&LIST), args.is_on(&REVOKE), id.as_deref(), args.text(&RULE)?, life(args)?) {
        (_, false, None, None, None) => list(&state)?,
        (false, true, id, None, None) => revoke(&state, id)?,
        (false, false, Some(id), None, life) => answer(&state, id, life)?,
        (false, false, None, Some(rule), Some(life)) => {
            approve_rule(&state, &policy_path(args)?, rule, life)?
        }
        _ => {
            let problem = "give ID, --for with ID or --rule, --list, or --revoke";
            return Err(Usage::Wrong(problem.into()).into());
        }
    }
    Ok(Status::Success)
}

pub fn state_directory(args: &Args<'_>) -> Result<PathBuf> {
    match args.path(&STATE) {
        Some(state) => Ok(absolute(state)?),
        None => state::default_directory(std::env::home_dir().as_deref())
            .context("there is no home directory; give --state"),
    }
}

pub fn policy_path(args: &Args<'_>) -> Result<PathBuf> {
    match args.path(&POLICY) {
        Some(path) => Ok(absolute(path)?),
        None => usual::near(&std::env::current_dir()?, std::env::home_dir().as_deref())
            .context("there is no home directory; give --policy"),
    }
}

fn life(args: &Args<'_>) -> Result<Option<Duration>, Usage> {
    match args.text(&FOR)?.map(parse_duration).transpose() {
        Ok(life) if life.is_none_or(|life| (Duration::from_secs(1)..=LONGEST).contains(&life)) => Ok(life),
        Ok(_) => Err(Usage::Wrong("--for must be between 1s and 24h".into())),
        Err(error) => Err(Usage::Wrong(format!("--for {error}"))),
    }
}

fn list(state: &Path) -> Result<()> {
    let (requests, grants) = (Shelf::<Request>::new(state).all(), Shelf::<Grant>::new(state).all());
    for (id, request) in &requests {
        let (rules, actions) = (request.rules.join(", "), excerpt(&request.actions.join("; ")));
        say(printable(format_args!("waiting {id}  {rules} in {}: {actions}", request.directory)))?;
    }
    grants.iter().try_for_each(|(id, grant)| say(printable(format_args!("granted {id}  {grant}"))))?;
    if requests.is_empty() && grants.is_empty() {
        say("nothing is waiting and nothing is granted")?;
    }
    Ok(())
}

fn revoke(state: &Path, wanted: Option<&str>) -> Result<()> {
    let shelf = Shelf::<Grant>::new(state);
    let mut grants = shelf.all();
    if let Some(wanted) = wanted {
        grants.retain(|(id, _)| id == wanted);
        ensure!(!grants.is_empty(), "there is no grant {wanted:?}; it may be used up or expired");
    }
    for (id, grant) in grants {
        let removed = shelf.remove(&id).map_err(Into::into);
        Entry::new("approve --revoke", grant.to_string()).record(state, removed)?;
        say(printable(format_args!("revoked {id}  {grant}")))?;
    }
    Ok(())
}

fn answer(state: &Path, id: &str, life: Option<Duration>) -> Result<()> {
    let shelf = Shelf::<Request>::new(state);
    let Some(Request { digest, policy_sha256, directory, actions, rules, denying, reason, .. }) =
        shelf.get(id)
    else {
        bail!("no call {id:?} is waiting in {}; a call waits for a day", state.display());
    };
    actions.iter().try_for_each(|action| say(format_args!("call    {}", printable(action))))?;
    say(format_args!("in      {}\nasked   {}", printable(&directory), printable(reason)))?;
    let grant = |scope, life| Grant::new(scope, directory.clone(), policy_sha256.clone(), life);
    match life {
        None => issue(state, &[grant(Scope::Call { digest, actions }, CALL_LIFE)], "Let it through once?")?,
        Some(life) => {
            denying.map_or(Ok(()), |rule| bail!("{rule} {NOT_AN_ASK}"))?;
            let grants: Vec<_> = rules.iter().map(|rule| grant(Scope::Rule(rule.clone()), life)).collect();
            issue(state, &grants, &format!("Let through all that {} asks about there?", rules.join(" or ")))?;
        }
    }
    _ = shelf.remove(id);
    Ok(())
}

fn approve_rule(state: &Path, path: &Path, rule: &str, life: Duration) -> Result<()> {
    let trust = Trust::Unsigned(Some(Cache::read_only(state)));
    let loaded =
        policy::load(path, trust, &mut Identity::default()).map_err(|error| anyhow!(error.report(path)))?;
    let image = loaded.image();
    ensure!(image.settings().approvals != Some(false), "this policy turns approvals off");
    let Some((found, subject)) = approvals::rule_named(image, rule) else {
        bail!(
            "the policy has no rule {rule:?}; for one outside its lists and packs, give the ID of a waiting call"
        );
    };
    ensure!(approvals::only_asks(image, &found), "{rule} {NOT_AN_ASK}");
    say(format_args!("rule    {rule}: {}", printable(subject)))?;
    let directory = std::env::current_dir()?.to_string_lossy().into();
    let grant = Grant::new(Scope::Rule(rule.into()), directory, hex(image.envelope().source_sha256()), life);
    issue(state, &[grant], "Let through all that it asks about here?")
}

fn issue(state: &Path, grants: &[Grant], question: &str) -> Result<()> {
    let subject = grants.iter().map(Grant::to_string).collect::<Vec<_>>().join("; ");
    Entry::new(COMMAND.name, subject).record(state, gate::pass(state, question))?;
    for grant in grants {
        grant.issue(state).context("cannot store the grant")?;
        say(printable(format_args!("granted {}  {grant}", grant.id())))?;
    }
    Ok(())
}
