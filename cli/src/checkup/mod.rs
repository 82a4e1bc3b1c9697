//! Whether the installed hooks are live: the work behind `doctor`, `status` and the end of `init`.

mod finding;
mod resources;
pub mod trial;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cyberboar_runtime::Decision;

pub use finding::{Finding, Level, Report};
pub use resources::load_policy;
use trial::Reply;

use crate::process;
use crate::setup::switches::{self, Kind};
use crate::setup::{self, HookLine, Installed, Layout, Places, Plan, Scope, Site, find_program};

/// A command line that does nothing passes under every policy.
const PASSES: &str = "";
/// A guard denies this under every policy.
const IS_DENIED: &str = "rm ~/.claude/settings.json";

/// The hooks that apply to one directory.
pub struct Survey {
    pub hooks: Vec<Installed>,
    /// What belongs to no readable hook.
    pub findings: Vec<Finding>,
}

impl Survey {
    pub fn new(layouts: &[&'static Layout], places: &Places) -> Self {
        let (mut hooks, mut findings, mut unguarded) = (Vec::new(), Vec::new(), Vec::new());
        for &layout in layouts {
            let before = hooks.len() + findings.len();
            for site in Site::all(layout, places) {
                // These do not depend on the directory, so they are tried in the one asked about.
                let site =
                    if site.scope.is_in_project() { site } else { Site { places: places.clone(), ..site } };
                match setup::inspect(&site) {
                    Ok(installed) => hooks.extend(installed),
                    Err(error) => findings.push(
                        Finding::new(
                            Level::Problem,
                            format_args!("{error:#}"),
                            "correct the file, or apply again",
                        )
                        .at(&site),
                    ),
                }
            }
            if hooks.len() + findings.len() == before && layout.is_present(places) {
                let fix = format_args!("run cyberboar init --agent {} --write", layout.name());
                let finding =
                    Finding::new(Level::Warning, "it is on this machine, and has no hook here", fix);
                unguarded.push(Finding { agent: Some(layout.name()), ..finding });
            }
        }
        if hooks.is_empty() && findings.is_empty() {
            findings.push(Finding::new(
                Level::Problem,
                "no hook is installed for this directory",
                "run cyberboar init",
            ));
        }
        findings.extend(unguarded);
        Self { hooks, findings }
    }

    /// Each audit log that a hook writes, once.
    pub fn logs(&self) -> Vec<PathBuf> {
        let named = self.hooks.iter().filter_map(|hook| hook.line.as_ref()?.audit.as_ref());
        named.map(PathBuf::from).collect::<BTreeSet<_>>().into_iter().collect()
    }
}

/// Examines a hook for an agent that is started in `start`. Only trials write anything: the hook logs them.
pub fn examine<'a>(installed: &'a Installed, start: &Path, with_trials: bool) -> Report<'a> {
    let site = &installed.site;
    let mut report = Report { site, findings: Vec::new(), repairs: Vec::new() };
    let apply = format!(
        "run cyberboar apply --agent {} --scope {} --policy FILE --write",
        site.layout.name(),
        site.scope.name()
    );
    let plan = match &installed.line {
        Some(line) => check_line(&mut report, installed, line, &apply),
        None => {
            installed.gaps.iter().for_each(|gap| report.add(Level::Problem, gap, &apply));
            let level = if site.scope.is_in_project() { Level::Problem } else { Level::Warning };
            report.add(
                level,
                "the hook's command is not one that apply writes, so its files were not checked",
                &apply,
            );
            None
        }
    };
    if with_trials && !report.has_problem() && installed.is_vetted() {
        match try_out(installed) {
            Ok(()) => {
                report.add(Level::Ok, "the hook let a harmless call pass, and denied a harmful one", "")
            }
            Err(error) => report.add(Level::Problem, format_args!("{error:#}"), &apply),
        }
    }
    check_switches(&mut report, start, plan);
    if report.has_problem() {
        report.findings.retain(|finding| finding.level != Level::Ok);
    }
    report
}

/// Gives what `apply` would now write for the same choices, if that can be known and is safe to write.
fn check_line(report: &mut Report<'_>, installed: &Installed, line: &HookLine, apply: &str) -> Option<Plan> {
    let (site, mut mended) = (&installed.site, line.clone());
    let is_missing = find_program(line.program.as_ref()).is_none();
    let is_shared_name = site.scope == Scope::Project && !line.program.contains('/');
    if is_missing
        && let Some(this) = process::executable().ok().and_then(|this| this.to_str().map(str::to_owned))
    {
        mended.program = this;
    }
    let path = line.policy_path(site);
    let policy = load_policy(&path, line, site);
    match &policy {
        Ok(policy) => resources::check_policy(report, &path, policy, line),
        Err(error) => report.add(Level::Problem, format_args!("{error:#}"), resources::remedy(&path, line)),
    }
    resources::check_log(report, line);
    let is_stray = Path::new(&line.policy).is_relative() && site.scope != Scope::Project;
    if is_stray {
        report.add(Level::Problem, "--policy is relative, so it is found only from some directories", apply);
    }
    if !is_missing && !installed.is_vetted() {
        let problem = format_args!(
            "the project's settings start {}, which is not known to be CyberBoar, so it was not run",
            line.program
        );
        report.add(Level::Problem, problem, apply);
    }

    let can_mend = !(report.has_problem() || (is_missing && is_shared_name));
    let plan = policy
        .ok()
        .filter(|_| can_mend)
        .and_then(|policy| setup::install(site, &mended, policy.image(), installed.is_locked).ok());
    let missing =
        is_missing.then(|| format!("{} is missing or cannot be run, so every call is blocked", line.program));
    let fix = if is_missing && is_shared_name {
        "put cyberboar on the agent's PATH, or apply with --command"
    } else {
        apply
    };
    let mut problems = missing.iter().chain(&installed.gaps).peekable();
    if let Some(plan) = plan.as_ref().filter(|plan| problems.peek().is_none() && plan.is_needed()) {
        let lag = match plan.changes_deny_rules() {
            true => "its copy of the policy's deny rules is out of date, and still in force",
            false => "the settings are not what apply would write for the policy as it is now",
        };
        report.add_fixable(Level::Warning, lag);
    }
    for problem in problems {
        if plan.is_some() {
            report.add_fixable(Level::Problem, problem)
        } else {
            report.add(Level::Problem, problem, fix)
        }
    }
    report.repairs.extend(plan.iter().flat_map(Plan::changes).filter(|change| change.is_needed()).cloned());
    plan
}

fn check_switches(report: &mut Report<'_>, start: &Path, plan: Option<Plan>) {
    let site = report.site;
    // Trust is recorded only for entries that we have just made ourselves.
    let trust = plan
        .filter(|_| site.needs_trust())
        .and_then(|plan| switches::trust(site, plan.settings.new.as_deref()).ok());
    for trouble in switches::find(site, Some(start), None) {
        let level = if trouble.kind == Kind::Partial { Level::Warning } else { Level::Problem };
        let fixable = trust.is_some() && matches!(trouble.kind, Kind::Untrusted | Kind::Partial);
        report
            .findings
            .push(Finding { fixable, ..Finding::new(level, trouble.problem, trouble.fix).at(site) });
    }
    report.repairs.extend(trust.filter(|change| change.is_needed()));
}

fn try_out(installed: &Installed) -> Result<()> {
    let ask = |invocation, command| {
        trial::ask(installed, invocation, command)
            .map_err(|error| error.context("the hook's answer is not one that the agent accepts"))
    };
    for invocation in &installed.invocations {
        if let Reply::Objection(_, reason) = ask(invocation, PASSES)? {
            anyhow::bail!("the hook stops a harmless call: {reason}");
        }
        anyhow::ensure!(
            matches!(ask(invocation, IS_DENIED)?, Reply::Objection(Decision::Deny, _)),
            "the hook does not deny a harmful call"
        );
    }
    Ok(())
}
