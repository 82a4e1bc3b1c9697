use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cyberboar_compiler::compile;
use cyberboar_runtime::Decision;
use cyberboar_runtime::image::Image;

use super::apply::{self, DIR, MANAGED_DIR, PROGRAM, STATE};
use super::doctor::{self, AGENT};
use super::{Command, Run, Status, say};
use crate::checkup::trial::{self, Reply};
use crate::checkup::{self, Finding, Level, Survey};
use crate::flags::{Args, Flag, Operands, Syntax, Usage};
use crate::gate::Person;
use crate::policy::usual;
use crate::review::probe;
use crate::setup::{self, Change, Installed, LAYOUTS, Layout, Places, Plan, Scope, Site, switches};
use crate::terminal::style::{Colour, Style};
use crate::text::shell_word;
use crate::{agents, process, state};

const SCOPE: Flag =
    Flag { help: "user, for all your projects; or project, to share it with the team", ..apply::SCOPE };
const POLICY: Flag =
    Flag::value("policy", "FILE", "the policy to use; a starter is written there if there is none");
const AUDIT: Flag = Flag::value("audit", "FILE", "the log, instead of audit.jsonl in the state directory");
const REMOVE: Flag = Flag::switch("remove", "take the hooks out again; the policy and the log stay");
const WRITE: Flag = Flag::switch("write", "change the files, instead of previewing");

pub const COMMAND: Command = Command {
    name: "init",
    summary: "guard the agents on this machine with a starter policy (preview unless --write)",
    syntax: Syntax {
        flags: &[&AGENT, &SCOPE, &DIR, &MANAGED_DIR, &POLICY, &PROGRAM, &AUDIT, &STATE, &REMOVE, &WRITE],
        operands: Operands::None,
    },
    run: Run::Parsed(run),
};

const STARTER: &str = include_str!("starter.yaml");
const EXAMPLES: [&str; 2] = ["git status", "git push --force origin main"];

/// What is to be done for one agent.
struct Job {
    site: Site,
    policy: Option<PathBuf>,
    /// Empty for an agent that has a hook already.
    changes: Vec<Change>,
}

fn run(args: &Args<'_>) -> Result<Status> {
    let (scope, places) = (apply::scope(args)?, apply::places(args)?);
    if !matches!(scope, Scope::User | Scope::Project) {
        return Err(Usage::wrong("init takes --scope user or project; apply has the others").into());
    }
    let chosen = doctor::chosen(args)?;
    if args.is_on(&REMOVE) {
        return remove(args, &chosen.unwrap_or(LAYOUTS.into()), scope, &places);
    }
    let present = || LAYOUTS.into_iter().filter(|layout| layout.is_present(&places)).collect();
    let layouts: Vec<_> = chosen.unwrap_or_else(present);
    ensure!(!layouts.is_empty(), "found no agent; name yours with --agent: {}", agents::names().join(", "));
    say(format_args!(
        "Agents: {}",
        layouts.iter().map(|layout| layout.name()).collect::<Vec<_>>().join(", ")
    ))?;

    let path = args.path(&POLICY).map_or_else(|| usual_policy(scope, &places), setup::full_path)?;
    let starter = path.symlink_metadata().is_err().then(|| Change {
        path: path.clone(),
        old: None,
        new: Some(STARTER.into()),
        backs_up: false,
    });
    let (fresh, existing);
    let policy = if starter.is_some() {
        fresh = compile(STARTER.as_bytes())?.load();
        &fresh
    } else {
        existing = probe::load(&path)?;
        existing.require_version().or_else(|denial| bail!(denial.reason))?;
        existing.image()
    };
    say(format_args!(
        "Policy: {}{}",
        path.display(),
        if starter.is_some() { "" } else { " (kept as it is)" }
    ))?;

    let (mut jobs, mut failures) = (Vec::new(), Vec::new());
    for layout in layouts {
        match job(args, Site::new(layout, scope, &places)?, &path, policy) {
            Ok(job) => jobs.push(job),
            Err(error) => failures.push(skipped(layout, &error)),
        }
    }
    let is_used = |_: &&Change| jobs.iter().any(|job| job.policy.as_ref() == Some(&path));
    let changes: Vec<_> =
        starter.iter().filter(is_used).chain(jobs.iter().flat_map(|job| &job.changes)).collect();
    if carry_out(args, &changes, &failures)? { prove(&jobs, failures) } else { Ok(Status::Success) }
}

/// Without `--write` it shows the changes and asks. Says whether they were made.
fn carry_out(args: &Args<'_>, changes: &[&Change], failures: &[Finding]) -> Result<bool> {
    if !args.is_on(&WRITE) && !changes.is_empty() {
        changes.iter().try_for_each(|change| say(format_args!("\n{}", change.difference())))?;
        failures.iter().try_for_each(|failure| failure.print(Style::of_output()))?;
        // An agent may preview, and can have a terminal too; it must not choose the program that guards it.
        let may_ask = !args.has(&PROGRAM);
        if !may_ask
            || !Person::at_terminal().map_or(Ok(false), |person| person.confirms("\nMake these changes?"))?
        {
            say("\nNothing was written. To make these changes, run this again with --write.")?;
            return Ok(false);
        }
    }
    for change in changes {
        change.commit()?;
        say(change.outcome())?;
    }
    Ok(true)
}

fn remove(args: &Args<'_>, layouts: &[&'static Layout], scope: Scope, places: &Places) -> Result<Status> {
    let (mut plans, mut failures) = (Vec::new(), Vec::new());
    for &layout in layouts {
        let site = Site::new(layout, scope, places)?;
        match setup::uninstall(&site) {
            Ok(plan) => plans.push(plan),
            // A file that never had a hook may be as broken as it likes.
            Err(_) if matches!(setup::inspect(&site), Ok(None)) => {}
            Err(error) => failures.push(skipped(layout, &error)),
        }
    }
    let changes: Vec<_> = plans.iter().flat_map(Plan::changes).filter(|change| change.is_needed()).collect();
    if !carry_out(args, &changes, &failures)? {
        return Ok(Status::Success);
    }
    // A hook that outlives the binary blocks every call.
    for Installed { site, .. } in Survey::new(layouts, places).hooks {
        let (agent, scope) = (site.layout.name(), site.scope.name());
        let mut fix = format!("run cyberboar apply --agent {agent} --scope {scope} --remove --write");
        if site.scope.is_in_project() {
            fix += &format!(" --dir {}", shell_word(&site.places.project.to_string_lossy()));
        }
        failures.push(Finding::new(Level::Warning, "this hook remains", fix).at(&site));
    }
    failures.iter().try_for_each(|finding| finding.print(Style::of_output()))?;
    say(match changes.is_empty() {
        true => "There was no hook to take out.",
        false => "The policy and the log stay. Start a new session of each agent.",
    })?;
    Ok(status(&failures))
}

fn status(findings: &[Finding]) -> Status {
    let has_problem = findings.iter().any(|finding| finding.level == Level::Problem);
    if has_problem { Status::Failure } else { Status::Success }
}

fn usual_policy(scope: Scope, places: &Places) -> Result<PathBuf> {
    if scope == Scope::Project {
        return Ok(places.project.join(usual::IN_PROJECT));
    }
    usual::of_user(places.home.as_deref()).context("there is no home directory; give --policy")
}

fn job(args: &Args<'_>, site: Site, path: &Path, policy: &Image) -> Result<Job> {
    // A hook that is there may be stricter than the starter, or signed.
    if let Some(Installed { line, .. }) = setup::inspect(&site).ok().flatten() {
        say(format_args!("{} has a hook already, which is kept; apply changes it", site.layout.name()))?;
        return Ok(Job { policy: line.map(|line| line.policy_path(&site)), site, changes: Vec::new() });
    }
    let state = args
        .path(&STATE)
        .map(Path::to_owned)
        .or_else(|| state::default_directory(site.places.home.as_deref()));
    let audit = args.path(&AUDIT).map(Path::to_owned).or(state.map(|state| state.join(state::AUDIT_LOG)));
    let mut line =
        apply::line(args, &site, path, Some(&audit.context("there is no home directory; give --audit")?))?;
    if !args.has(&PROGRAM) && setup::find_program(line.program.as_ref()).is_none() {
        line.program = process::executable()?.to_string_lossy().into();
    }
    let (plan, refusals): (Plan, _) = apply::prepare(&site, &line, policy, false)?;
    ensure!(refusals.is_empty(), "{}", refusals.join("; "));
    let mut changes: Vec<_> = plan.changes().into_iter().cloned().collect();
    if site.needs_trust() {
        changes.push(switches::trust(&site, plan.settings.new.as_deref())?);
    }
    changes.retain(Change::is_needed);
    Ok(Job { site, policy: Some(path.into()), changes })
}

fn skipped(layout: &Layout, error: &anyhow::Error) -> Finding {
    let finding = Finding::new(Level::Problem, format_args!("left alone: {error:#}"), "");
    Finding { agent: Some(layout.name()), ..finding }
}

/// Runs each hook as its agent would, and shows two calls.
fn prove(jobs: &[Job], mut findings: Vec<Finding>) -> Result<Status> {
    let style = Style::of_output();
    let mut hooks = Vec::new();
    for job in jobs {
        hooks.extend(setup::inspect(&job.site)?);
    }
    let mut example = None;
    for hook in &hooks {
        let report = checkup::examine(hook, &hook.site.places.project, true);
        example = example.or(Some(hook).filter(|hook| hook.is_vetted() && !report.has_problem()));
        findings.extend(report.findings);
    }
    findings.sort_by_key(|finding| finding.level);
    say("")?;
    findings.iter().try_for_each(|finding| finding.print(style))?;
    if let Some(hook) = example {
        say(format_args!("\nTwo calls, sent to the hook of {} and not run:", hook.site.layout.name()))?;
        for command in EXAMPLES {
            match trial::ask(hook, &hook.invocations[0], command)? {
                Reply::NoObjection => style.say(Colour::Green, "passed", command)?,
                Reply::Objection(Decision::Ask, reason) => {
                    style.say(Colour::Yellow, "asked", format_args!("{command}: {reason}"))?
                }
                Reply::Objection(_, reason) => {
                    style.say(Colour::Red, "denied", format_args!("{command}: {reason}"))?
                }
            }
        }
        say("\nStart a new session of each agent. `cyberboar log` shows what is decided.")?;
    }
    Ok(status(&findings))
}
