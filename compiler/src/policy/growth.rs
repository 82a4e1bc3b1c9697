//! Bounds what a policy's `packs` grow to, before they are read. Braces multiply, and each entry of a list
//! may be compared with every other.

use crate::pattern::glob::Glob;
use crate::pattern::word;
use crate::yaml::{Code, Error, Field, Mapping};

/// A longer one is refused when it is read.
const MAX_PATTERN: usize = 2000;
const MAX_NAMES: usize = 5000;
/// Words and segments of all patterns, with their braces expanded.
const MAX_PARTS: usize = 250_000;

type Count = fn(&str) -> Option<usize>;

/// What is malformed is left to the reader of packs.
pub fn check(spec: &Mapping<'_>) -> Result<(), Error> {
    let Some(packs) = spec.get("packs") else { return Ok(()) };
    for key in ["enable", "disable", "custom"] {
        if let Some(item) = items(&packs, key).nth(MAX_NAMES) {
            return Err(item.error(format!("the list has more than {MAX_NAMES} entries")));
        }
    }
    let mut parts = 0;
    for rule in items(&packs, "custom").flat_map(|pack| items(&pack, "rules")) {
        let keys: [(_, Count); 4] =
            [("commands", words), ("unless", words), ("files", segments), ("except", segments)];
        for (key, count) in keys {
            for pattern in items(&rule, key) {
                parts += pattern.text(MAX_PATTERN).ok().and_then(count).unwrap_or(0);
                if parts > MAX_PARTS {
                    let message = "with this pattern the packs grow too large to compile; use fewer braces";
                    return Err(pattern.error(message).with_code(Code::Pattern));
                }
            }
        }
    }
    Ok(())
}

fn items<'a>(mapping: &Field<'a>, key: &str) -> impl Iterator<Item = Field<'a>> + use<'a> {
    mapping.open_mapping().ok().and_then(|mapping| mapping.get(key)?.list().ok()).into_iter().flatten()
}

/// A long word counts as several.
fn words(pattern: &str) -> Option<usize> {
    Some(word::commands(pattern).ok()?.iter().flatten().flatten().map(|word| 1 + word.len() / 64).sum())
}

fn segments(pattern: &str) -> Option<usize> {
    Some(pattern.parse::<Glob>().ok()?.alternatives().ok()?.iter().map(Vec::len).sum())
}
