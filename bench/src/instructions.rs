//! Counts the instructions of hook calls, which a busy machine does not change.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::call::Call;
use crate::race::Contestant;

/// Temporary names, times and signatures vary from run to run.
const TOLERANCE: f64 = 1.05;

/// Writes the counts to `record` if it does not exist, and otherwise fails if one has grown.
pub fn check(contestants: &[Contestant], calls: &[Call], record: &Path) -> Result<()> {
    let mut counts = BTreeMap::new();
    for (contestant, &call) in
        contestants.iter().flat_map(|contestant| calls.iter().map(move |call| (contestant, call)))
    {
        counts.insert(format!("{}: {call}", contestant.name), contestant.instructions(call)?);
    }
    if !record.exists() {
        println!("recorded {} counts in {}", counts.len(), record.display());
        return Ok(std::fs::write(record, serde_json::to_string_pretty(&counts)? + "\n")?);
    }
    let before: BTreeMap<String, u64> =
        serde_json::from_slice(&std::fs::read(record)?).with_context(|| record.display().to_string())?;
    let mut grown = 0;
    for (name, count) in counts {
        let ratio =
            count as f64 / *before.get(&name).with_context(|| format!("{name} is not in the record"))? as f64;
        println!("{count:>9}  {ratio:.3}x  {name}");
        grown += usize::from(ratio > TOLERANCE);
    }
    ensure!(grown == 0, "{grown} calls take over 5% more instructions than recorded");
    Ok(())
}
