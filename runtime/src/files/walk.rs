//! Goes through a directory tree as a given program would.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::{Filter, Ignoring, path};
use crate::git::{self, Globs, IgnoreKind, Ignores, Match, Next, Repository, Status};

const MOST_DEPTH: usize = 256;

/// Why a walk did not reach its end.
#[derive(Debug, thiserror::Error)]
pub enum WalkError {
    #[error("there was not enough time to look through it")]
    Deadline,
    #[error("it is more than {MOST_DEPTH} levels deep")]
    TooDeep,
    #[error("a directory in it cannot be listed ({0})")]
    Unreadable(ErrorKind),
    #[error("its ignore rules or git's index cannot be read")]
    Git(#[from] git::Error),
}

pub struct Entry<'a> {
    pub name: &'a str,
    /// From the start of the walk.
    pub relative: &'a str,
    pub is_directory: bool,
    pub is_link: bool,
    pub is_unfollowed_link: bool,
    /// A link to a directory lies between the start and this entry.
    pub is_behind_link: bool,
}

pub trait Visitor {
    /// Sees an entry that the program acts on.
    fn visit(&mut self, entry: &Entry<'_>) -> ControlFlow<()>;

    /// Whether anything below this directory could matter.
    fn enters(&mut self, _directory: &Entry<'_>) -> bool {
        true
    }
}

/// Visits what lies below `start`, which the program itself calls `spelled`.
pub fn walk(
    start: &str,
    spelled: &str,
    filter: &Filter,
    home: &Path,
    deadline: Instant,
    visitor: &mut dyn Visitor,
) -> Result<(), WalkError> {
    let Ok(real) = fs::canonicalize(start) else { return Ok(()) };
    let uses_git = matches!(filter.ignoring, Ignoring::AsGit | Ignoring::Untracked | Ignoring::Unchanged);
    let repository = uses_git.then(|| Repository::discover(&real, home, deadline)).flatten();
    let kind = match filter.ignoring {
        Ignoring::AsRipgrep => Some(IgnoreKind::Ripgrep),
        Ignoring::AsGit => Some(IgnoreKind::Git),
        Ignoring::AsDocker => Some(IgnoreKind::Docker),
        Ignoring::Nothing | Ignoring::Untracked | Ignoring::Unchanged => None,
    };
    let ignores = kind.map(|kind| Ignores::new(kind, &real, home)).transpose()?;
    let mut changed = BTreeSet::new();
    if let Some(repository) = repository.as_ref().filter(|_| filter.ignoring == Ignoring::Unchanged) {
        repository.changes(&[&real], &[Status::Modified, Status::Staged, Status::Removed], |change| {
            changed.extend(change.path.ancestors().map(PathBuf::from));
            Next::Continue
        })?;
    }
    let mut walk = Walk {
        filter,
        spelled,
        deadline,
        visitor,
        globs: globs(filter)?,
        ignores,
        repository,
        changed,
        location: real.clone(),
        relative: String::new(),
        entered: vec![real],
        links_entered: 0,
    };
    walk.directory().map(drop)
}

fn globs(filter: &Filter) -> Result<Option<Globs>, WalkError> {
    if filter.globs.is_empty() {
        return Ok(None);
    }
    let directory = &filter.globs_directory;
    let mut globs = Globs::new(&fs::canonicalize(directory).unwrap_or_else(|_| directory.into()));
    filter.globs.iter().try_for_each(|(glob, case_blind)| globs.add(glob, *case_blind))?;
    Ok(Some(globs))
}

struct Walk<'a> {
    filter: &'a Filter,
    spelled: &'a str,
    deadline: Instant,
    visitor: &'a mut dyn Visitor,
    globs: Option<Globs>,
    ignores: Option<Ignores>,
    repository: Option<Repository>,
    /// For `Ignoring::Unchanged`: the changed files, and the directories above them.
    changed: BTreeSet<PathBuf>,
    /// The current entry, by its exact bytes and as text.
    location: PathBuf,
    relative: String,
    /// The real path of each directory on the way here.
    entered: Vec<PathBuf>,
    links_entered: usize,
}

impl Walk<'_> {
    fn directory(&mut self) -> Result<ControlFlow<()>, WalkError> {
        if self.entered.len() > MOST_DEPTH {
            return Err(WalkError::TooDeep);
        }
        let entries = match list(&self.location) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                Vec::new()
            }
            listed => listed.map_err(|error| WalkError::Unreadable(error.kind()))?,
        };
        let is_below_start = self.entered.len() > 1;
        if let Some(ignores) = self.ignores.as_mut().filter(|_| is_below_start) {
            ignores.enter_listed(&self.location, |wanted| entries.iter().any(|(name, _)| name == wanted))?;
        }
        let length = self.relative.len();
        for (index, (name, kind)) in entries.iter().enumerate() {
            if index % 256 == 0 && Instant::now() > self.deadline {
                return Err(WalkError::Deadline);
            }
            self.location.push(name);
            self.relative.extend([if length == 0 { "" } else { "/" }, &name.to_string_lossy()]);
            if self.entry(*kind)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            self.location.pop();
            self.relative.truncate(length);
        }
        if let Some(ignores) = self.ignores.as_mut().filter(|_| is_below_start) {
            ignores.leave();
        }
        Ok(ControlFlow::Continue(()))
    }

    fn entry(&mut self, kind: fs::FileType) -> Result<ControlFlow<()>, WalkError> {
        let follows = kind.is_symlink() && self.filter.follows_links;
        let linked =
            follows.then(|| fs::canonicalize(&self.location).ok()).flatten().filter(|real| real.is_dir());
        let entry = Entry {
            name: path::name(&self.relative),
            relative: &self.relative,
            is_directory: kind.is_dir() || linked.is_some(),
            is_link: kind.is_symlink(),
            is_unfollowed_link: kind.is_symlink() && !follows,
            is_behind_link: self.links_entered > 0,
        };
        if self.is_skipped(&entry)? {
            return Ok(ControlFlow::Continue(()));
        }
        let depth = self.entered.len();
        let (selected, pruned) = match &self.filter.test {
            _ if depth < self.filter.min_depth => (false, false),
            Some(test) => {
                let outcome = test.outcome(&entry, &|| path::join(self.spelled, entry.relative));
                (outcome.selected, outcome.pruned)
            }
            None => (true, false),
        };
        if selected && self.visitor.visit(&entry).is_break() {
            return Ok(ControlFlow::Break(()));
        }
        let is_deep_enough = self.filter.max_depth.is_some_and(|most| depth >= most);
        let loops = linked.as_ref().is_some_and(|real| self.entered.contains(real));
        if !entry.is_directory || pruned || is_deep_enough || loops || !self.visitor.enters(&entry) {
            return Ok(ControlFlow::Continue(()));
        }
        let is_link = usize::from(linked.is_some());
        self.entered.push(linked.unwrap_or_else(|| self.entered[depth - 1].join(entry.name)));
        self.links_entered += is_link;
        let flow = self.directory();
        self.links_entered -= is_link;
        self.entered.pop();
        flow
    }

    fn is_skipped(&self, entry: &Entry<'_>) -> Result<bool, WalkError> {
        let (location, is_directory) = (&self.location, entry.is_directory);
        let mut said = self.globs.as_ref().map_or(Match::None, |globs| globs.matched(location, is_directory));
        if said == Match::None {
            said =
                self.ignores.as_ref().map_or(Match::None, |ignores| ignores.matched(location, is_directory));
        }
        if let Some(repository) = &self.repository {
            if entry.name == ".git" {
                return Ok(true);
            }
            if self.filter.ignoring == Ignoring::Unchanged {
                return Ok(!self.changed.contains(location));
            }
            if said == Match::Ignored || self.filter.ignoring == Ignoring::Untracked {
                let holds_tracked = is_directory && repository.holds_tracked(location)?;
                return Ok(!holds_tracked && !repository.is_tracked(location)?);
            }
        }
        Ok(said == Match::Ignored
            || said == Match::None && self.filter.skips_hidden && entry.name.starts_with('.'))
    }
}

/// Files first, so that a protected one near the top ends the walk early.
fn list(directory: &Path) -> std::io::Result<Vec<(std::ffi::OsString, fs::FileType)>> {
    let entry =
        |entry: std::io::Result<fs::DirEntry>| entry.and_then(|e| Ok((e.file_name(), e.file_type()?)));
    let mut entries = fs::read_dir(directory)?.map(entry).collect::<Result<Vec<_>, _>>()?;
    entries.sort_unstable_by(|a, b| (a.1.is_dir(), &a.0).cmp(&(b.1.is_dir(), &b.0)));
    Ok(entries)
}
