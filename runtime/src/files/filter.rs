//! Which files below a directory a program gets to.

use super::Entry;
use crate::fold::fold;
use crate::wildcard;

/// The default lets everything through.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    pub ignoring: Ignoring,
    pub skips_hidden: bool,
    pub follows_links: bool,
    /// ripgrep's `--glob` values, each with whether it ignores case, and where they are anchored.
    pub globs: Vec<(String, bool)>,
    pub globs_directory: String,
    pub test: Option<Test>,
    /// The names of a search are then put through these.
    pub sieves: Vec<Sieve>,
    /// The start is at depth 0.
    pub min_depth: usize,
    pub max_depth: Option<usize>,
}

/// Keeps the names that match one of the wildcards, or with `inverted` those that match none.
#[derive(Clone, Debug, PartialEq)]
pub struct Sieve {
    pub wildcards: Vec<String>,
    pub inverted: bool,
}

impl Sieve {
    pub(super) fn keeps(&self, name: &str) -> bool {
        self.wildcards.iter().any(|pattern| wildcard::matches(pattern, name)) != self.inverted
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ignoring {
    #[default]
    Nothing,
    AsRipgrep,
    /// What git ignores, unless it is tracked.
    AsGit,
    /// All that git does not track.
    Untracked,
    /// All but the tracked files that differ from `HEAD`.
    Unchanged,
    AsDocker,
}

/// A condition on an entry, evaluated from left to right as by `find`.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Always(bool),
    /// Depends on something that is not looked at.
    Perhaps,
    Name {
        pattern: String,
        case_blind: bool,
    },
    /// Matches the path as the program spells it.
    Path {
        pattern: String,
        case_blind: bool,
    },
    IsDirectory,
    IsFile,
    IsLink,
    /// Keeps the walk out of this directory.
    Prune,
    /// The program acts on the entry.
    Select,
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

#[derive(Default)]
pub(super) struct Outcome {
    /// The program may act on the entry.
    pub selected: bool,
    /// It certainly stays out of the directory.
    pub pruned: bool,
}

impl Filter {
    pub fn following_links() -> Self {
        Self { follows_links: true, ..Self::default() }
    }

    /// Whether it gets to everything below the directory.
    pub fn is_whole(&self) -> bool {
        *self == Self { follows_links: self.follows_links, ..Self::default() }
    }
}

impl Test {
    pub fn name(pattern: impl Into<String>) -> Self {
        Self::Name { pattern: pattern.into(), case_blind: false }
    }

    pub fn path(pattern: impl Into<String>) -> Self {
        Self::Path { pattern: pattern.into(), case_blind: false }
    }

    /// Selects what `wanted` holds for, outside whatever `skipped` holds for.
    pub fn selecting(wanted: Test, skipped: Vec<Test>) -> Self {
        Self::Any(vec![
            Self::All(vec![Self::Any(skipped), Self::Prune]),
            Self::All(vec![wanted, Self::Select]),
        ])
    }

    pub(super) fn outcome(&self, entry: &Entry<'_>, spelled: &dyn Fn() -> String) -> Outcome {
        let mut outcome = Outcome::default();
        self.evaluate(entry, spelled, true, &mut outcome);
        outcome
    }

    /// `None` means either. `reached` says that evaluation certainly gets this far.
    fn evaluate(
        &self,
        entry: &Entry<'_>,
        spelled: &dyn Fn() -> String,
        reached: bool,
        out: &mut Outcome,
    ) -> Option<bool> {
        let fits = |pattern: &str, text: &str, case_blind: bool| match case_blind {
            true => wildcard::matches(&fold(pattern), &fold(text)),
            false => wildcard::matches(pattern, text),
        };
        match self {
            Self::Always(value) => Some(*value),
            Self::Perhaps => None,
            Self::Name { pattern, case_blind } => Some(fits(pattern, entry.name, *case_blind)),
            Self::Path { pattern, case_blind } => Some(fits(pattern, &spelled(), *case_blind)),
            Self::IsDirectory => Some(entry.is_directory),
            Self::IsFile => Some(!entry.is_directory && !entry.is_unfollowed_link),
            Self::IsLink => Some(entry.is_unfollowed_link),
            Self::Prune => {
                out.pruned |= reached;
                Some(true)
            }
            Self::Select => {
                out.selected = true;
                Some(true)
            }
            Self::Not(test) => test.evaluate(entry, spelled, reached, out).map(|value| !value),
            Self::All(tests) | Self::Any(tests) => {
                let decisive = matches!(self, Self::Any(_));
                let mut is_sure = true;
                for test in tests {
                    match test.evaluate(entry, spelled, reached && is_sure, out) {
                        Some(value) if value == decisive => return Some(decisive),
                        value => is_sure &= value.is_some(),
                    }
                }
                is_sure.then_some(!decisive)
            }
        }
    }
}
