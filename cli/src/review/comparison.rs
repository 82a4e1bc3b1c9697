//! The comparison of two policies, as people and scripts read it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use cyberboar_compiler::Compiled;
use cyberboar_compiler::compare::{
    Comparison, Direction, Example, Relation, SettingChange, Witness, compare,
};
use serde::Serialize;

use crate::review::probe;
use crate::text::printable;

/// Witnesses are judged as `explain` would judge them here, with `policy` as the installed file.
pub fn of(old: &Compiled, new: &Compiled, policy: &Path) -> Result<Comparison> {
    let home = std::env::home_dir().filter(|home| home.is_absolute()).unwrap_or_else(|| "/home/user".into());
    let is_workspace = |cwd: &PathBuf| !home.starts_with(cwd) && cwd.to_str().is_some();
    let cwd = std::env::current_dir().ok().filter(is_workspace).unwrap_or_else(|| home.join("project"));
    Ok(compare(old, new, &probe::surroundings(&home, &cwd, Some(policy))?))
}

pub fn text(comparison: &Comparison) -> String {
    let relation = comparison.relation();
    let meaning = match relation {
        Relation::Same => "the two policies decide alike",
        Relation::Stricter => "nothing is treated more gently than before",
        Relation::Looser => "something is treated more gently than before",
        Relation::Mixed => "some things are treated more gently than before, and others more strictly",
        Relation::Unknown => "something may be treated more gently than before",
    };
    let mut lines = vec![format!("{}: {meaning}", relation.name())];
    lines.extend(details(comparison).into_iter().map(|line| format!("  {line}")));
    lines.join("\n")
}

/// One line for each witness, changed setting and doubt.
pub fn details(comparison: &Comparison) -> Vec<String> {
    let witnesses = comparison.witnesses.iter().map(|witness @ Witness { example, old, new }| {
        let when =
            circumstances(comparison, example).map(|when| format!(", when {when}")).unwrap_or_default();
        let rule = if witness.direction() == Direction::Looser { &old.rule } else { &new.rule };
        let (way, kind) = (way(witness.direction()), example.kind.name());
        format!("{way:8}  {} -> {}  {kind} {:?}{when} ({rule})", old.decision, new.decision, example.input)
    });
    let settings = comparison.settings.iter().map(|SettingChange { name, old, new, effect }| {
        let effect = if *effect == Relation::Same { "changed" } else { effect.name() };
        format!("{effect:8}  {name}: {old} -> {new}")
    });
    let doubts = doubts(comparison).into_iter().map(|doubt| format!("unproved  {doubt}"));
    let more = comparison.is_abridged.then(|| "and perhaps more".into());
    witnesses.chain(settings).chain(doubts).chain(more).map(printable).collect()
}

fn circumstances(comparison: &Comparison, example: &Example) -> Option<String> {
    let enforced = comparison.assumes_enforcement.then(|| "both policies are enforced".into());
    example
        .circumstances()
        .into_iter()
        .chain(enforced)
        .reduce(|first, second| format!("{first} and {second}"))
}

fn way(direction: Direction) -> &'static str {
    if direction == Direction::Looser { "looser" } else { "stricter" }
}

fn doubts(comparison: &Comparison) -> Vec<String> {
    let doubts = comparison.doubts.iter();
    doubts.map(|doubt| format!("{} may make it {}", doubt.subject, way(doubt.direction))).collect()
}

#[derive(Serialize)]
pub struct Json<'a> {
    result: &'static str,
    witnesses: Vec<JsonWitness<'a>>,
    settings: Vec<JsonSetting<'a>>,
    unproved: Vec<String>,
    abridged: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct JsonWitness<'a> {
    kind: &'static str,
    input: &'a str,
    old: &'static str,
    new: &'static str,
    old_rule: String,
    new_rule: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    when: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arguments: Option<&'a serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    workspace: Option<&'a Path>,
    #[serde(skip_serializing_if = "Option::is_none")]
    home: Option<&'a Path>,
}

#[derive(Serialize)]
struct JsonSetting<'a> {
    name: &'a str,
    old: &'a str,
    new: &'a str,
    result: &'static str,
}

pub fn json(comparison: &Comparison) -> Json<'_> {
    let witnesses = comparison.witnesses.iter().map(|Witness { example, old, new }| JsonWitness {
        kind: example.kind.name(),
        input: &example.input,
        old: old.decision.as_str(),
        new: new.decision.as_str(),
        old_rule: old.rule.to_string(),
        new_rule: new.rule.to_string(),
        when: circumstances(comparison, example),
        arguments: example.arguments.as_ref(),
        workspace: example.layout.as_ref().map(|layout| &*layout.workspace),
        home: example.layout.as_ref().map(|layout| &*layout.home),
    });
    let settings = comparison.settings.iter();
    Json {
        result: comparison.relation().name(),
        witnesses: witnesses.collect(),
        settings: settings
            .map(|SettingChange { name, old, new, effect }| JsonSetting {
                name,
                old,
                new,
                result: effect.name(),
            })
            .collect(),
        unproved: doubts(comparison),
        abridged: comparison.is_abridged,
    }
}
