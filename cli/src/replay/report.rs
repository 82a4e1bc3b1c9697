//! What a replay found, for people and as JSON.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::text::{count, printable};

#[derive(Serialize)]
pub struct Report {
    pub calls: u64,
    pub decisions: BTreeMap<&'static str, u64>,
    pub changed: u64,
    pub changes: Vec<Change>,
    pub noisiest: Vec<Noise>,
    pub skipped: BTreeMap<&'static str, u64>,
}

#[derive(Serialize)]
pub struct Change {
    /// The new rule if the decision is stricter, and otherwise the one that was logged.
    pub rule: String,
    pub old: &'static str,
    pub new: &'static str,
    pub count: u64,
    pub examples: Vec<String>,
}

/// A rule that asks or denies often.
#[derive(Serialize)]
pub struct Noise {
    pub rule: String,
    pub pattern: Option<String>,
    pub count: u64,
    pub examples: Vec<String>,
    pub suggestion: Option<Suggestion>,
}

#[derive(Serialize)]
pub struct Suggestion {
    pub edit: String,
    /// How many of the rule's calls it was tried on, and how many the judge then treated more gently.
    pub tried: u64,
    pub eases: u64,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decisions: Vec<_> =
            self.decisions.iter().map(|(name, count)| format!("{count} {name}")).collect();
        let calls = count(self.calls as usize, "call");
        writeln!(f, "{calls}: {}; {} would change", decisions.join(", "), self.changed)?;
        self.skipped.iter().try_for_each(|(why, count)| writeln!(f, "{count} skipped: {why}"))?;
        if !self.changes.is_empty() {
            writeln!(f, "\nChanges")?;
        }
        for Change { rule, old, new, count, examples } in &self.changes {
            writeln!(f, "{count:7}  {old} -> {new}  {}", printable(rule))?;
            examples.iter().try_for_each(|example| writeln!(f, "           {example}"))?;
        }
        if !self.noisiest.is_empty() {
            writeln!(f, "\nNoisiest rules")?;
        }
        for Noise { rule, pattern, count, suggestion, .. } in &self.noisiest {
            let pattern = pattern.as_ref().map(|pattern| format!(" {pattern:?}")).unwrap_or_default();
            writeln!(f, "{count:7}  {rule}{pattern}")?;
            match suggestion {
                Some(Suggestion { edit, tried, eases }) => {
                    writeln!(f, "           to ease {eases} of {tried} tried: {}", printable(edit))?
                }
                None => writeln!(f, "           no one exception helps")?,
            }
        }
        Ok(())
    }
}
