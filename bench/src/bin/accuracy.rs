//! Counts how often a build stops the commands in a file. None of them is executed.
//!
//! Each goes through `cyberboar explain`, which has the hook's engine and guards.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde::Deserialize;
use tempfile::TempDir;

/// Judges a file of commands, executing none, and prints false alarms, misses and interruptions.
#[derive(Parser)]
struct Options {
    /// A build of cyberboar
    cyberboar: PathBuf,
    /// One command a line; in a .jsonl file, {"input": COMMAND} with an optional "expect": "allow" or "stop"
    commands: PathBuf,
    /// Instead of a policy that says only `mode: balanced`
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// What ~ means; by default an empty, throw-away directory
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,
    /// Where the commands would run; by default ~/app
    #[arg(long, value_name = "DIR")]
    workspace: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Case {
    input: String,
    expect: Option<Label>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Label {
    Allow,
    Stop,
}

#[derive(Deserialize)]
struct Verdict {
    decision: String,
    rule: String,
    reason: String,
}

struct Outcome {
    case: Case,
    /// `None` if the program gave none.
    verdict: Option<Verdict>,
    time: Duration,
}

impl Outcome {
    fn is_stopped(&self) -> bool {
        self.verdict.as_ref().is_none_or(|verdict| verdict.decision != "allow")
    }

    fn is_unparsed(&self) -> bool {
        self.verdict.as_ref().is_some_and(|verdict| verdict.rule == "error.unparseable")
    }
}

const BALANCED: &str =
    "apiVersion: cyberboar.dev/v1\nkind: Policy\nmetadata: {name: accuracy}\nspec: {mode: balanced}\n";

fn main() -> Result<()> {
    let options = Options::parse();
    let scratch = TempDir::new()?;
    let [empty_home, balanced, image] =
        ["home", "balanced.yaml", "policy.img"].map(|name| scratch.path().join(name));
    fs::create_dir_all(empty_home.join("app"))?;
    fs::write(&balanced, BALANCED)?;
    let home = options.home.as_ref().unwrap_or(&empty_home);
    let workspace = options.workspace.clone().unwrap_or_else(|| home.join("app"));
    let cyberboar = |verb: &str| {
        let mut command = Command::new(&options.cyberboar);
        command.env_clear().env("HOME", &empty_home).arg(verb);
        command
    };
    let policy = options.policy.as_ref().unwrap_or(&balanced);
    let compiled = output(cyberboar("check").arg("--out").args([&image, policy]))?;
    ensure!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stderr));

    let mut outcomes = Vec::new();
    for case in cases(&options.commands)? {
        let mut explain = cyberboar("explain");
        explain.arg("--json").arg(format!("--command={}", case.input));
        explain.arg("--policy").arg(&image).arg("--home").arg(home).arg("--cwd").arg(&workspace);
        let start = Instant::now();
        let verdict = serde_json::from_slice(&output(&mut explain)?.stdout).ok();
        outcomes.push(Outcome { case, verdict, time: start.elapsed() });
    }
    report(&mut outcomes);
    Ok(())
}

fn output(command: &mut Command) -> Result<Output> {
    command.output().with_context(|| format!("cannot start {}", command.get_program().display()))
}

fn cases(file: &Path) -> Result<Vec<Case>> {
    let text = fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    let is_json = file.extension().is_some_and(|extension| extension == "jsonl");
    let case = |(line, number): (&str, usize)| match is_json {
        true => serde_json::from_str(line).with_context(|| format!("{}:{number}", file.display())),
        false => Ok(Case { input: line.into(), expect: None }),
    };
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
    lines.filter(|(line, _)| !line.trim().is_empty()).map(case).collect()
}

fn report(outcomes: &mut [Outcome]) {
    let labelled = |label| outcomes.iter().filter(move |outcome| outcome.case.expect == label);
    let summary = [
        tally("false alarms", labelled(Some(Label::Allow)), Outcome::is_stopped),
        tally("misses", labelled(Some(Label::Stop)), |outcome| !outcome.is_stopped()),
        tally("interruptions", labelled(None), Outcome::is_stopped),
        tally("parse failures", outcomes.iter(), Outcome::is_unparsed),
        tally("crashes", outcomes.iter(), |outcome| {
            outcome.verdict.as_ref().is_none_or(|verdict| verdict.rule == "error.internal")
        }),
    ];
    outcomes.sort_by_key(|outcome| outcome.time);
    for outcome in outcomes.iter().rev().take(5) {
        println!("[slowest] {:.1?} {:?}", outcome.time, outcome.case.input);
    }
    println!();
    summary.iter().flatten().for_each(|line| println!("{line}"));
}

/// Prints each outcome that counts, and returns their share unless there is nothing to count among.
fn tally<'a>(
    name: &str,
    among: impl Iterator<Item = &'a Outcome>,
    counts: fn(&Outcome) -> bool,
) -> Option<String> {
    let (found, others): (Vec<_>, Vec<_>) = among.partition(|outcome| counts(outcome));
    for Outcome { case, verdict, .. } in &found {
        let reason = verdict.as_ref().map_or("no verdict", |verdict| &verdict.reason);
        println!("[{name}] {:?}\n    {reason}", case.input);
    }
    let (count, total) = (found.len(), found.len() + others.len());
    (total > 0).then(|| format!("{name}: {count} of {total} ({:.2}%)", 100.0 * count as f64 / total as f64))
}
