use anyhow::{Context, Result, anyhow};
use cyberboar_compiler::packs::{Pack, Rule, built_in};
use cyberboar_compiler::policy::Policy;
use cyberboar_runtime::Decision;

use super::{Command, Run, Status, say};
use crate::flags::help::columns;
use crate::flags::{Args, Flag, Operands, Syntax};
use crate::review::probe;
use crate::text::count;

const POLICY: Flag =
    Flag::value("policy", "FILE", "show what this policy makes of each rule, and its own packs");

pub const COMMAND: Command = Command {
    name: "packs",
    summary: "list the rule packs, or show one",
    syntax: Syntax { flags: &[&POLICY], operands: Operands::Optional("PACK") },
    run: Run::Parsed(run),
};

fn run(args: &Args<'_>) -> Result<Status> {
    let read = |path| {
        let source = probe::load(path)?.image().envelope().source()?;
        Policy::parse(&source).map_err(|error| anyhow!(error))
    };
    let policy = args.path(&POLICY).map(read).transpose()?;
    let policy = policy.as_ref();
    let mut packs = built_in().iter().chain(policy.iter().flat_map(|policy| &policy.custom_packs));
    let Some(wanted) = args.operands.first().map(|name| name.to_string_lossy()) else {
        let row = |pack: &Pack| {
            (
                pack.name.clone(),
                format!(
                    "{:<8} {:<9} {}",
                    state(pack, policy),
                    count(pack.rules.len(), "rule"),
                    pack.description
                ),
            )
        };
        say(format_args!(
            "{}\n\nRun \"cyberboar packs PACK\" for its rules.",
            columns(packs.map(row).collect::<Vec<_>>()).trim_end()
        ))?;
        return Ok(Status::Success);
    };
    let is_wanted = |pack: &Pack, rule: &Rule| pack.name == wanted || rule.stored.id == wanted;
    let pack = packs.find(|pack| pack.rules.iter().any(|rule| is_wanted(pack, rule)));
    let pack =
        pack.with_context(|| format!("no pack or rule is named {wanted:?}; \"cyberboar packs\" lists them"))?;
    say(format_args!("{}: {}", pack.name, pack.description))?;
    pack.rules
        .iter()
        .filter(|rule| is_wanted(pack, rule))
        .try_for_each(|rule| say(describe(rule, policy)))?;
    Ok(Status::Success)
}

fn state(pack: &Pack, policy: Option<&Policy>) -> &'static str {
    match policy.map(|policy| policy.settings.packs.contains(&pack.name)) {
        Some(true) => "on",
        Some(false) => "off",
        None if pack.is_optional => "opt-in",
        None => "default",
    }
}

fn describe(rule: &Rule, policy: Option<&Policy>) -> String {
    let stored = &rule.stored;
    let selected = |policy: &Policy| {
        policy.pack_rules.iter().find(|other| other.stored.id == stored.id)?.stored.severity
    };
    let severity = policy.map_or(stored.severity, selected);
    let effect =
        match policy.zip(severity).map(|(policy, severity)| policy.settings.levels.decision(severity)) {
            Some(Decision::Deny) => ", denies",
            Some(Decision::Ask) => ", asks",
            Some(Decision::Allow) => ", is logged",
            None => "",
        };
    let mut rows =
        vec![("why".to_owned(), stored.reason.clone()), ("instead".into(), stored.instead.clone())];
    rows.extend(rule.stops.iter().map(|line| ("stops".into(), line.clone())));
    rows.extend(rule.passes.iter().map(|line| ("passes".into(), line.clone())));
    format!(
        "\n{} ({}{effect})\n{}",
        stored.id,
        severity.map_or("off", |severity| severity.name()),
        columns(rows).trim_end()
    )
}
