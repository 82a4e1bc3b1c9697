//! Tells what a build or an install makes from what people write.

use crate::wildcard;

const NAMES: &str = include_str!("../../data/generated.txt");

pub fn is_generated(name: &str) -> bool {
    let mut patterns =
        NAMES.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_ascii_whitespace);
    patterns
        .any(|pattern| if pattern.contains('*') { wildcard::matches(pattern, name) } else { pattern == name })
}
