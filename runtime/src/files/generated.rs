//! Tells what a build or an install makes from what people write.

use std::sync::LazyLock;

use crate::wildcard;

const NAMES: &str = include_str!("../../data/generated.txt");

/// Those with a wildcard, and the plain names.
static PATTERNS: LazyLock<(Vec<&str>, Vec<&str>)> = LazyLock::new(|| {
    let patterns = NAMES.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_ascii_whitespace);
    patterns.partition(|pattern| pattern.contains('*'))
});

pub fn is_generated(name: &str) -> bool {
    let (wildcards, names) = &*PATTERNS;
    names.contains(&name) || wildcards.iter().any(|pattern| wildcard::matches(pattern, name))
}
