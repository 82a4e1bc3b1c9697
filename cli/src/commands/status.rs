use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use super::apply::{self, DIR, MANAGED_DIR};
use super::doctor::{self, AGENT, JSON};
use super::{Command, Run, Status, print_json, say};
use crate::checkup::{self, Finding, Level, Survey, trial};
use crate::flags::{Args, Operands, Syntax};
use crate::history::{Entry, Log};
use crate::setup::{Installed, LAYOUTS};
use crate::state::tripwire::{self, Record};
use crate::terminal::style::{Colour, Style};
use crate::text::printable;

pub const COMMAND: Command = Command {
    name: "status",
    summary: "show the installed hooks, their policies and the last day's decisions",
    syntax: Syntax { flags: &[&AGENT, &DIR, &MANAGED_DIR, &JSON], operands: Operands::None },
    run: Run::Parsed(run),
};

const DAY: SignedDuration = SignedDuration::from_hours(24);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Overview {
    hooks: Vec<Hook>,
    logs: Vec<Activity>,
    locked_sessions: Vec<Record>,
    findings: Vec<Finding>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Hook {
    agent: &'static str,
    scope: &'static str,
    file: String,
    /// As far as its settings show.
    live: bool,
    policy: Option<String>,
    policy_name: Option<String>,
    mode: Option<&'static str>,
    /// Of the signature, if the hook checks one.
    expires: Option<String>,
    audit: Option<String>,
}

/// The decisions of the last day.
#[derive(Default, Serialize)]
struct Activity {
    path: String,
    allow: usize,
    ask: usize,
    deny: usize,
    /// Of those allowed, how many a policy that only monitors would have stopped.
    monitored: usize,
    last: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

fn run(args: &Args<'_>) -> Result<Status> {
    let places = apply::places(args)?;
    let survey = Survey::new(&doctor::chosen(args)?.unwrap_or(LAYOUTS.into()), &places);
    let mut states: Vec<_> =
        survey.hooks.iter().filter_map(|hook| hook.line.as_ref()?.state_directory(&hook.site)).collect();
    states.sort();
    states.dedup();
    let records = states.iter().flat_map(|state| tripwire::tracked(state).unwrap_or_default());
    let mut overview = Overview {
        hooks: Vec::new(),
        logs: survey.logs().iter().map(|log| Activity::of(log)).collect(),
        locked_sessions: records
            .filter_map(|path| tripwire::read(&path).ok()?)
            .filter(|record| record.locked)
            .collect(),
        findings: survey.findings,
    };
    for installed in &survey.hooks {
        let report = checkup::examine(installed, &places.project, false);
        overview.hooks.push(Hook::of(installed, !report.has_problem()));
        overview.findings.extend(report.findings);
    }
    overview.findings.sort_by_key(|finding| finding.level);
    if args.is_on(&JSON) {
        print_json(&overview)?
    } else {
        overview.print(Style::of_output())?
    }
    Ok(Status::Success)
}

impl Hook {
    fn of(Installed { site, line, .. }: &Installed, live: bool) -> Self {
        let path = line.as_ref().map(|line| line.policy_path(site));
        let policy = line
            .as_ref()
            .zip(path.as_ref())
            .and_then(|(line, path)| checkup::load_policy(path, line, site).ok());
        let is_signed = line.as_ref().is_some_and(|line| line.pubkey.is_some());
        Self {
            agent: site.layout.name(),
            scope: site.scope.name(),
            file: site.file.to_string_lossy().into(),
            live,
            policy: path.as_ref().map(|path| path.to_string_lossy().into()),
            policy_name: policy.as_ref().map(|policy| policy.image().envelope().name().into()),
            mode: policy.as_ref().and_then(|policy| Some(policy.image().settings().mode?.name())),
            expires: policy.filter(|_| is_signed).map(|policy| policy.expiry().to_string()),
            audit: line.as_ref().and_then(|line| line.audit.clone()),
        }
    }
}

impl Activity {
    fn of(path: &Path) -> Self {
        let mut activity = Self { path: path.to_string_lossy().into(), ..Self::default() };
        let since = Timestamp::now() - DAY;
        let read =
            Log::open(path).and_then(|log| log.backwards(log.end()?, |line| activity.count(line, since)));
        activity.error =
            read.err().filter(|error| error.kind() != io::ErrorKind::NotFound).map(|error| error.to_string());
        activity
    }

    fn count(&mut self, line: &[u8], since: Timestamp) -> ControlFlow<()> {
        let is_an_agents = |entry: &Entry<'_>| entry.outcome.is_empty() && entry.session != trial::SESSION;
        let Some(entry) = Entry::parse(line).filter(is_an_agents) else { return ControlFlow::Continue(()) };
        self.last.get_or_insert(entry.time);
        match &*entry.decision {
            _ if entry.time < since => return ControlFlow::Break(()),
            "allow" => self.allow += 1,
            "ask" => self.ask += 1,
            _ => self.deny += 1,
        }
        self.monitored += usize::from(entry.monitored().is_some());
        ControlFlow::Continue(())
    }
}

impl Overview {
    fn print(&self, style: Style) -> io::Result<()> {
        for Hook { agent, scope, live, policy, policy_name, mode, expires, .. } in &self.hooks {
            let mut text = format!("{agent} ({scope})");
            text.extend(policy.iter().map(|path| format!(": {path}")));
            text.extend(policy_name.iter().map(|name| format!(", policy {name}")));
            text.extend(mode.iter().map(|mode| format!(", {mode} mode")));
            text.extend(expires.iter().map(|time| format!(", signed, expires {time}")));
            if *live {
                style.say(Colour::Green, "on", text)?
            } else {
                style.say(Colour::Red, "broken", text)?
            }
        }
        self.findings.iter().try_for_each(|finding| finding.print(style))?;
        for Record { agent, session, .. } in &self.locked_sessions {
            style.say(
                Colour::Red,
                "locked",
                format_args!("{agent} session {session}; see cyberboar unlock"),
            )?;
        }
        for Activity { path, allow, ask, deny, monitored, last, error } in &self.logs {
            let summary = match (error, last) {
                (Some(error), _) => format!("cannot be read: {error}"),
                (None, None) => "no agent has made a call yet".into(),
                (None, Some(last)) => {
                    format!("in 24 hours {allow} allowed, {ask} asked, {deny} denied; last call {last:.0}")
                }
            };
            say(format_args!("\n{}\n{summary}", printable(path)))?;
            if *monitored > 0 {
                say(format_args!(
                    "enforcing would have stopped {monitored}; see cyberboar log --grep 'monitor only'"
                ))?;
            }
        }
        if self.findings.iter().all(|finding| finding.level != Level::Problem) {
            say("\nThis is what the settings say; `cyberboar doctor` runs each hook.")?;
        }
        Ok(())
    }
}
