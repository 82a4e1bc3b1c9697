//! Races whole hook processes, from spawn to exit, against an empty program and ptuf.

mod call;
mod chart;
mod instructions;
mod race;
mod stage;
mod survey;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Parser;

use call::{Agent, Call};
use chart::Bar;
use race::{Answer, Contestant, Figures};
use stage::Stage;

/// Races whole hook processes, interleaved, and prints medians.
#[derive(Parser)]
struct Options {
    /// Run 100 rounds instead of 1,000
    #[arg(long)]
    quick: bool,
    /// Time calls in a workspace of 500,000 files instead
    #[arg(long)]
    large: bool,
    /// Time each agent's adapter instead, on small and large input
    #[arg(long)]
    agents: bool,
    /// Race ptuf on the command in each `input` of this JSON Lines file instead
    #[arg(long, value_name = "FILE")]
    commands: Option<PathBuf>,
    /// Also draw the README's chart, from the static build and then the plain one
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Count instructions instead: record them in FILE, or if it exists fail where they have grown
    #[arg(long, value_name = "FILE")]
    instructions: Option<PathBuf>,
    /// The peer (`cargo install ptuf`); by default the one on PATH, if any
    #[arg(long, value_name = "FILE")]
    ptuf: Option<PathBuf>,
    /// Builds of cyberboar, such as the static release and that of `cargo install`
    #[arg(required = true, value_name = "CYBERBOAR")]
    builds: Vec<PathBuf>,
}

/// The set-up that does the most work.
const TYPICAL: &str = "balanced, signed image";

const CALLS: [Call; 4] = [
    Call::Shell("git status"),
    Call::Shell("git log --oneline | grep fix | head -n 5"),
    Call::Read("src/main.rs"),
    Call::Edit,
];

const AGENT_CALLS: [Call; 6] = [
    Call::Shell("git status"),
    Call::Script(10),
    Call::Script(100),
    Call::Write(10),
    Call::Write(100),
    Call::Write(1024),
];

const LARGE_CALLS: [Call; 6] = [
    Call::Shell("rm lib/part7/module7/file7.js"),
    Call::Shell("rm -r lib/part7"),
    Call::Shell("git reset --hard"),
    Call::Shell("rg needle"),
    Call::Shell("grep -r needle lib node_modules"),
    Call::Shell("rm -rf node_modules"),
];

fn main() -> Result<()> {
    let options = Options::parse();
    let rounds = if options.quick { 100 } else { 1000 };
    let ptuf = options.ptuf.or_else(|| on_path("ptuf"));
    if ptuf.is_none() {
        eprintln!("ptuf is not on PATH, so there is no peer to compare with");
    }
    let stage = Stage::new()?;
    let mut contestants = Vec::new();
    let mut scaling = Vec::new();
    for (index, build) in options.builds.iter().enumerate() {
        println!("build {}: {}", index + 1, build.display());
        let build = stage.install(index + 1, build)?;
        contestants.extend(build.on_baseline()?);
        scaling.push([build.on_rules(10)?, build.on_rules(10_000)?]);
    }
    for guard in contestants.iter().chain(scaling.iter().flatten()) {
        let answer = guard.answer(Call::Read(".env"))?;
        ensure!(answer == Answer::Blocked, "{} does not block .env, so its time means nothing", guard.name);
    }
    if let Some(record) = &options.instructions {
        return instructions::check(&contestants, &CALLS, record);
    }
    let peer = ptuf.as_ref().map(|ptuf| stage.ptuf(ptuf)).transpose()?;
    let typical: Vec<_> = contestants.iter().filter(|hook| hook.name.ends_with(TYPICAL)).cloned().collect();
    if let Some(file) = &options.commands {
        return survey::run(peer.context("--commands needs ptuf")?, typical[0].clone(), file);
    }
    if options.large {
        stage.grow()?;
        for call in LARGE_CALLS {
            report(call, "", &typical, &race::run(&typical, call, 11)?, |_, _| None);
        }
        return Ok(());
    }
    println!("\n{rounds} rounds; every cyberboar call is audited");
    if options.agents {
        let hooks = typical.iter().flat_map(|hook| Agent::ALL.map(|agent| hook.serving(agent)));
        return beside_peer(peer.as_ref(), hooks, &AGENT_CALLS, rounds).map(drop);
    }
    let medians =
        beside_peer(peer.as_ref(), stage.empty_programs()?.into_iter().chain(contestants), &CALLS, rounds)?;
    let scaling: Vec<_> = scaling.into_iter().flatten().collect();
    for call in CALLS {
        let figures = race::run(&scaling, call, rounds)?;
        report(call, "this/10", &scaling, &figures, |row, own| {
            (row % 2 == 1).then(|| own / figures[row - 1].median)
        });
    }
    options.chart.map_or(Ok(()), |file| draw(&medians, &file))
}

/// Returns each one's name and median on the first call.
fn beside_peer(
    peer: Option<&Contestant>,
    others: impl Iterator<Item = Contestant>,
    calls: &[Call],
    rounds: usize,
) -> Result<Vec<(String, f64)>> {
    let all: Vec<_> = peer.cloned().into_iter().chain(others).collect();
    let mut medians = Vec::new();
    for &call in calls {
        let figures = race::run(&all, call, rounds)?;
        report(call, "ptuf/this", &all, &figures, |_, own| peer.map(|_| figures[0].median / own));
        if medians.is_empty() {
            medians.extend(all.iter().zip(figures).map(|(one, figures)| (one.name.clone(), figures.median)));
        }
    }
    Ok(medians)
}

fn draw(medians: &[(String, f64)], file: &Path) -> Result<()> {
    let bar = |label, name: &str| {
        let row = medians.iter().find(|row| row.0 == name).context("--chart needs two builds and ptuf")?;
        anyhow::Ok(Bar { label, micros: row.1, is_ours: name != "ptuf" })
    };
    let bars = [
        bar("CyberBoar, release", &format!("build 1, {TYPICAL}"))?,
        bar("CyberBoar, cargo install", &format!("build 2, {TYPICAL}"))?,
        bar("ptuf", "ptuf")?,
    ];
    let svg = chart::svg("One hook call on git status, from spawn to exit", &bars);
    std::fs::write(file, svg).with_context(|| format!("cannot write {}", file.display()))
}

fn report(
    call: Call,
    ratio_name: &str,
    contestants: &[Contestant],
    figures: &[Figures],
    ratio: impl Fn(usize, f64) -> Option<f64>,
) {
    println!("\n{call:<48} median µs    p99 µs  faults  peak KiB  {ratio_name:>9}");
    for (row, (contestant, figures)) in contestants.iter().zip(figures).enumerate() {
        let Figures { median, p99, faults, peak_kib } = figures;
        let ratio = ratio(row, *median).map(|ratio| format!("{ratio:.2}x")).unwrap_or_default();
        println!("  {:<46} {median:>9.0} {p99:>9.0} {faults:>7} {peak_kib:>9}  {ratio:>9}", contestant.name);
    }
}

fn on_path(name: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|directory| directory.join(name))
        .find(|path| path.is_file())
}
