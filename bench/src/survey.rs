//! Races the peer on many commands, to find those on which a build is slowest beside it.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::call::Call;
use crate::race::{self, Contestant};

const ROUNDS: usize = 7;

/// `file` has a JSON object with a command as its `input` on each line.
pub fn run(peer: Contestant, hook: Contestant, file: &Path) -> Result<()> {
    let text = std::fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    let (contestants, mut ratios) = ([peer, hook], Vec::new());
    for line in text.lines() {
        let fields: serde_json::Value = serde_json::from_str(line)?;
        let command = &*fields["input"].as_str().context("a line has no input")?.to_owned().leak();
        // Objecting is another job, so those commands are left out.
        if let Ok(figures) = race::run(&contestants, Call::Shell(command), ROUNDS) {
            ratios.push((figures[0].median / figures[1].median, command));
        }
    }
    ensure!(!ratios.is_empty(), "no command passes both guards");
    ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
    println!("\n{} of {} commands pass both; ptuf/this:", ratios.len(), text.lines().count());
    for percent in [1, 10, 50, 90] {
        println!("  {:.2}x  percentile {percent}", ratios[ratios.len() * percent / 100].0);
    }
    for (ratio, command) in ratios.iter().take(20) {
        println!("  {ratio:.2}x  {:.100}", format!("{command:?}"));
    }
    Ok(())
}
