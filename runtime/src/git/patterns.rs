//! Ordered lists of gitignore-style patterns, in which the last match decides.

use std::path::Path;

use gix_ignore::glob::Pattern;
use gix_ignore::glob::pattern::{Case, Mode};
use gix_ignore::glob::wildmatch;

use super::{Error, Result, below, bytes_of};

/// The most patterns that the braces of one glob may stand for.
const MAX_ALTERNATIVES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Match {
    None,
    Ignored,
    /// Taken back in by a rule. ripgrep then searches it even if it is hidden.
    Whitelisted,
}

#[derive(Default)]
pub(super) struct Patterns {
    patterns: Vec<(Pattern, Case)>,
    /// One for each pattern. Scanning these few bytes rules nearly all of them out.
    edges: Vec<Edges>,
}

/// The first and last byte of what a pattern matches, in lower case; zero where a wildcard stands.
#[derive(Clone, Copy)]
struct Edges {
    first: u8,
    last: u8,
    anchored: bool,
}

impl Patterns {
    pub fn parse(text: &[u8], case: Case) -> Self {
        let mut patterns = Self::default();
        gix_ignore::parse(text, false).for_each(|(pattern, ..)| patterns.push(pattern, case));
        patterns
    }

    /// Adds lines as ripgrep reads them, with `{a,b}` as alternatives.
    pub fn add_braced(&mut self, text: &[u8], case: Case, keep: impl Fn(&Pattern) -> bool) -> Result<()> {
        for (pattern, ..) in gix_ignore::parse(text, false).filter(|(pattern, ..)| keep(pattern)) {
            if !pattern.text.contains(&b'{') {
                self.push(pattern, case);
                continue;
            }
            for text in alternatives(&pattern.text)? {
                if let Some(mut one) = Pattern::from_bytes_without_negation(&text) {
                    one.mode = (one.mode & Mode::ENDS_WITH) | (pattern.mode - Mode::ENDS_WITH);
                    self.push(one, case);
                }
            }
        }
        Ok(())
    }

    fn push(&mut self, pattern: Pattern, case: Case) {
        let edge =
            |byte: Option<&u8>| byte.filter(|b| !b"*?[]\\".contains(b)).map_or(0, u8::to_ascii_lowercase);
        let (first, last) = (edge(pattern.text.first()), edge(pattern.text.last()));
        self.edges.push(Edges { first, last, anchored: is_anchored(&pattern) });
        self.patterns.push((pattern, case));
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// `path` is relative to the directory that the patterns belong to.
    pub fn matched(&self, path: &[u8], is_dir: bool) -> Match {
        let name_start = memchr::memrchr(b'/', path).map(|slash| slash + 1);
        let (Some(path_first), Some(name_first), Some(last)) =
            (path.first(), path.get(name_start.unwrap_or(0)), path.last())
        else {
            return Match::None;
        };
        let [path_first, name_first, last] = [path_first, name_first, last].map(u8::to_ascii_lowercase);
        let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
        let found = self.edges.iter().zip(&self.patterns).rev().find(|(edges, (pattern, case))| {
            (edges.last == last || edges.last == 0)
                && (edges.first == 0 || edges.first == if edges.anchored { path_first } else { name_first })
                && pattern.matches_repo_relative_path(path.into(), name_start, Some(is_dir), *case, mode)
        });
        match found {
            Some((_, (pattern, _))) if pattern.is_negative() => Match::Whitelisted,
            Some(_) => Match::Ignored,
            None => Match::None,
        }
    }
}

pub(super) fn is_anchored(pattern: &Pattern) -> bool {
    pattern.mode.contains(Mode::ABSOLUTE) || !pattern.mode.contains(Mode::NO_SUB_DIR)
}

/// Expands the innermost braces until none are left. Unpaired ones stay as they are.
fn alternatives(text: &[u8]) -> Result<Vec<Vec<u8>>> {
    let (mut pending, mut done) = (vec![text.to_vec()], Vec::new());
    for _ in 0..2 * MAX_ALTERNATIVES {
        let Some(text) = pending.pop() else { return Ok(done) };
        match innermost_braces(&text) {
            Some((open, close)) => pending.extend(
                text[open + 1..close]
                    .split(|&b| b == b',')
                    .take(2 * MAX_ALTERNATIVES)
                    .map(|choice| [&text[..open], choice, &text[close + 1..]].concat()),
            ),
            None => done.push(text),
        }
        if pending.len() > MAX_ALTERNATIVES || pending.iter().any(|text| text.len() > 4096) {
            break;
        }
    }
    Err(Error::Unsupported("a glob with this many alternatives"))
}

fn innermost_braces(text: &[u8]) -> Option<(usize, usize)> {
    let (mut open, mut in_set) = (None, false);
    let mut bytes = text.iter().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'[' | b']' => in_set = *byte == b'[',
            b'{' if !in_set => open = Some(at),
            b'}' if !in_set && open.is_some() => return open.zip(Some(at)),
            _ => {}
        }
    }
    None
}

/// ripgrep's `--glob` and `--iglob` options. A match here beats ignore files and the hidden-file rule.
pub struct Globs {
    directory: Vec<u8>,
    patterns: Patterns,
    selects: bool,
}

impl Globs {
    /// Globs with a slash are relative to `working_directory`, wherever the search starts.
    pub fn new(working_directory: &Path) -> Self {
        Self {
            directory: bytes_of(working_directory).to_vec(),
            patterns: Patterns::default(),
            selects: false,
        }
    }

    /// Adds a glob, which beats earlier ones. ripgrep puts every `--iglob` after every `--glob`.
    pub fn add(&mut self, glob: &str, ignore_case: bool) -> Result<()> {
        let before = self.patterns.patterns.len();
        let case = if ignore_case { Case::Fold } else { Case::Sensitive };
        self.patterns.add_braced(glob.as_bytes(), case, |_| true)?;
        self.selects |= self.patterns.patterns[before..].iter().any(|(pattern, _)| !pattern.is_negative());
        Ok(())
    }

    pub fn matched(&self, path: &Path, is_dir: bool) -> Match {
        let path = bytes_of(path);
        let relative = below(&self.directory, path).or_else(|| below(b"/", path)).unwrap_or(path);
        match self.patterns.matched(relative, is_dir) {
            Match::Ignored => Match::Whitelisted,
            Match::Whitelisted => Match::Ignored,
            Match::None if self.selects && !is_dir => Match::Ignored,
            Match::None => Match::None,
        }
    }
}

/// A `.dockerignore`: every pattern is anchored, and an exception reaches into an ignored directory.
pub(super) struct DockerPatterns(Vec<(Pattern, bool)>);

impl DockerPatterns {
    pub fn parse(text: &[u8]) -> Self {
        let text = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text);
        let lines = text.split(|&b| b == b'\n').filter(|line| !line.starts_with(b"#"));
        let rules = lines.map(<[u8]>::trim_ascii).filter_map(|line| {
            let exception = line.strip_prefix(b"!");
            let parts = exception.unwrap_or(line).trim_ascii().split(|&b| b == b'/');
            let parts: Vec<&[u8]> = parts.filter(|part| !matches!(part, [] | [b'.'])).collect();
            Some((Pattern::from_bytes_without_negation(&parts.join(&b'/'))?, exception.is_some()))
        });
        Self(rules.collect())
    }

    pub fn matched(&self, path: &[u8], is_dir: bool) -> Match {
        for (pattern, is_exception) in self.0.iter().rev() {
            let mut ends = memchr::memchr_iter(b'/', path).chain([path.len()]);
            if ends.any(|end| pattern.matches(path[..end].into(), wildmatch::Mode::NO_MATCH_SLASH_LITERAL)) {
                return if *is_exception { Match::Whitelisted } else { Match::Ignored };
            }
            if *is_exception && is_dir && may_match_below(pattern, path) {
                break;
            }
        }
        Match::None
    }
}

fn may_match_below(pattern: &Pattern, directory: &[u8]) -> bool {
    let text: &[u8] = &pattern.text;
    let literal = &text[..pattern.first_wildcard_pos.unwrap_or(text.len())];
    let descends = text.contains(&b'/') || text.windows(2).any(|pair| pair == b"**");
    descends && (directory.starts_with(literal) || below(directory, literal).is_some())
}
