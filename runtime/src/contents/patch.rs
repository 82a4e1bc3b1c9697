//! Finds the files that a unified, context or git diff names.

use std::collections::HashSet;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PatchedPath {
    /// As written, with any `a/` or `b/`: `-p` is still to be applied.
    pub path: String,
    /// From a `rename` or `copy` line, where git leaves the first component out: strip one fewer.
    pub unprefixed: bool,
}

/// Every file, old or new, that applying `text` may touch; each once, and never `/dev/null`.
pub fn patched_paths(text: &str) -> Vec<PatchedPath> {
    let mut found = Vec::new();
    let mut add = |path: String, unprefixed: bool| {
        if !path.is_empty() && path != "/dev/null" {
            found.push(PatchedPath { path, unprefixed });
        }
    };
    // Old and new lines still to come in this hunk. A removed `-- comment` looks just like a header.
    let mut left = (0usize, 0usize);
    for line in text.trim_start_matches('\u{feff}').lines() {
        left = match (line.bytes().next(), left) {
            (Some(b'-'), (old @ 1.., new)) => (old - 1, new),
            (Some(b'+'), (old, new @ 1..)) => (old, new - 1),
            (Some(b' ') | None, (old @ 1.., new @ 1..)) => (old - 1, new - 1),
            (Some(b'\\'), _) => left,
            _ => header(line, &mut add),
        };
    }
    let mut seen = HashSet::new();
    found.retain(|path| seen.insert(path.clone()));
    found
}

/// Reads a line outside any hunk, and returns the lengths of the hunk that it starts.
fn header(line: &str, add: &mut impl FnMut(String, bool)) -> (usize, usize) {
    let after = |line, prefixes: &[&str]| prefixes.iter().find_map(|prefix| str::strip_prefix(line, prefix));
    if let Some(ranges) = line.strip_prefix("@@ -") {
        let length = |range: &str| range.split_once(',').map_or(1, |(_, length)| length.parse().unwrap_or(0));
        let mut ranges = ranges.split(' ').map(length);
        return (ranges.next().unwrap_or(0), ranges.next().unwrap_or(0));
    }
    // patch accepts a diff that is indented as a whole.
    let line = line.trim_start_matches([' ', '\t', 'X']);
    let moves = ["rename from ", "rename to ", "rename old ", "rename new ", "copy from ", "copy to "];
    if let Some(name) = after(line, &moves) {
        add(unquote(name).map_or_else(|| name.into(), |quoted| quoted.0), true);
    } else if let Some(names) = line.strip_prefix("diff --git ") {
        git_names(names).into_iter().flatten().for_each(|name| add(name, false));
    } else if let Some(name) = after(line, &["--- ", "+++ ", "*** ", "---\t", "+++\t", "Index:"]) {
        let name = name.trim_start();
        if let Some((name, _)) =
            unquote(name).or_else(|| Some((name.split_once('\t')?.0.trim_end().into(), "")))
        {
            add(name, false);
        } else if !is_context_range(name) {
            // With no tab to end the name, patch stops at a space and git does not.
            add(name.split(' ').next().unwrap_or_default().into(), false);
            add(without_date(name.trim_end()).into(), false);
        }
    }
    (0, 0)
}

fn is_context_range(text: &str) -> bool {
    let range = text.strip_suffix(" ****").or_else(|| text.strip_suffix(" ----"));
    range.is_some_and(|range| range.bytes().all(|b| b.is_ascii_digit() || b == b','))
}

fn without_date(name: &str) -> &str {
    let is_date = |at: usize| {
        let shape = name.as_bytes()[at + 1..].iter().map(|&b| if b.is_ascii_digit() { b'0' } else { b });
        shape.take(10).eq(*b"0000-00-00")
    };
    name.match_indices(' ').find(|&(at, _)| is_date(at)).map_or(name, |(at, _)| name[..at].trim_end())
}

/// Unquoted names may hold spaces. They are then either alike, or spelled out on `rename` lines.
fn git_names(names: &str) -> Option<[String; 2]> {
    let plain = |name: &str| unquote(name).map_or_else(|| name.into(), |quoted| quoted.0);
    if let Some((old, rest)) = unquote(names) {
        return Some([old, plain(rest.trim_start())]);
    }
    let middle = Some(names.len() / 2).filter(|&at| names.as_bytes().get(at) == Some(&b' '));
    let at = names.find(" \"").or_else(|| middle.filter(|&at| names[at..].starts_with(" b/")));
    let at = at.or_else(|| names.find(" b/")).or(middle).or_else(|| names.find(' '))?;
    Some([names[..at].into(), plain(&names[at + 1..])])
}

/// Reads a name in C's quoting, and returns what follows it.
fn unquote(text: &str) -> Option<(String, &str)> {
    let inner = text.strip_prefix('"')?;
    let (mut name, mut bytes) = (Vec::new(), inner.bytes().enumerate());
    loop {
        match bytes.next()? {
            (at, b'"') => return Some((String::from_utf8_lossy(&name).into(), &inner[at + 1..])),
            (_, b'\\') => name.push(match bytes.next()? {
                (at, b'0'..=b'3') => {
                    bytes.nth(1);
                    u8::from_str_radix(inner.get(at..at + 3)?, 8).ok()?
                }
                (_, letter) => b"abtnvfr".iter().position(|&b| b == letter).map_or(letter, |at| 7 + at as u8),
            }),
            (_, byte) => name.push(byte),
        }
    }
}
