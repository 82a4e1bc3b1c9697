//! Finds what the working tree and the index hold that the last commit does not.

use std::ffi::OsString;
use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::ops::{ControlFlow, Range};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::index::{Index, SUBMODULE};
use super::{Error, IgnoreKind, Ignores, MAX_DEPTH, Repository, Result, below, if_present, join};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// On disk and unlike its entry in the index; also conflicts, and files added with `git add -N`.
    Modified,
    /// In the index and not on disk.
    Missing,
    /// In the index, and new or different since HEAD.
    Staged,
    /// In HEAD and not in the index.
    Removed,
    Untracked,
    Ignored,
    /// A checked-out submodule, changed or not. Descend to find out.
    Submodule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Anything but a directory.
    File,
    /// Holds nothing tracked. An untracked one holds at least one file that is not ignored.
    Directory,
    /// The working tree of another repository. Descending reports that repository's changes.
    Repository,
}

#[derive(Clone, Copy, Debug)]
pub struct Change<'a> {
    pub path: &'a Path,
    pub status: Status,
    pub shape: Shape,
}

/// A visitor's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// Go on, past all that this directory holds.
    Continue,
    /// Go on with the entries of this directory. For a file, the same as `Continue`.
    Descend,
    Stop,
}

/// Ends a walk early: without an error when the visitor has seen enough.
type Flow = ControlFlow<Option<Error>>;

fn attempt<T>(outcome: Result<T>) -> ControlFlow<Option<Error>, T> {
    outcome.map_or_else(|error| ControlFlow::Break(Some(error)), ControlFlow::Continue)
}

const GO_ON: Flow = ControlFlow::Continue(());

impl Repository {
    /// Visits each change with a `wanted` status at or below `paths`, in no set order. A file may have
    /// two. The `.git` directory is never reported. A path above the root stands for the root.
    pub fn changes(
        &self,
        paths: &[impl AsRef<Path>],
        wanted: &[Status],
        mut visit: impl FnMut(Change) -> Next,
    ) -> Result<()> {
        let mut targets =
            paths.iter().map(|path| self.relative(path.as_ref())).collect::<Result<Vec<_>>>()?;
        targets.sort_by(|a, b| a.split(|&b| b == b'/').cmp(b.split(|&b| b == b'/')));
        targets.dedup_by(|later, earlier| below(earlier, later).is_some());
        let targets: Vec<&[u8]> = targets.iter().map(Vec::as_slice).collect();
        self.walk(&targets, wanted, 0, &mut visit).break_value().flatten().map_or(Ok(()), Err)
    }

    /// `targets` are relative, sorted by component, and none holds another.
    fn walk(
        &self,
        targets: &[&[u8]],
        wanted: &[Status],
        depth: usize,
        visit: &mut dyn FnMut(Change) -> Next,
    ) -> Flow {
        let wants = |statuses: &[Status]| statuses.iter().any(|status| wanted.contains(status));
        let index = attempt(self.index())?;
        let ignores = wants(&[Status::Untracked, Status::Ignored])
            .then(|| Ignores::new(IgnoreKind::Git, self.root(), &self.home));
        let ignores = attempt(ignores.transpose())?;
        let on_disk = ignores.is_some() || wants(&[Status::Modified, Status::Missing, Status::Submodule]);
        let present = vec![false; if wants(&[Status::Missing]) { index.all().end } else { 0 }];
        let mut walk =
            Walk { repository: self, index, wanted, visit, ignores, present, depth, probing: false };
        if wants(&[Status::Staged, Status::Removed]) {
            targets.iter().try_for_each(|target| walk.staged(target))?;
        }
        if on_disk {
            walk.toward(b"", targets, index.all())?;
        }
        if wants(&[Status::Missing]) {
            targets.iter().try_for_each(|target| walk.missing(target))?;
        }
        GO_ON
    }
}

struct Walk<'a> {
    repository: &'a Repository,
    index: &'a Index,
    wanted: &'a [Status],
    visit: &'a mut dyn FnMut(Change) -> Next,
    ignores: Option<Ignores>,
    /// For each entry of the index, whether it was met on disk.
    present: Vec<bool>,
    depth: usize,
    /// Only finding out whether a directory holds anything untracked.
    probing: bool,
}

/// Something met on disk.
struct Found<'a> {
    relative: &'a [u8],
    path: PathBuf,
    is_dir: bool,
    metadata: &'a dyn Fn() -> io::Result<Metadata>,
}

impl Walk<'_> {
    /// Tells the visitor, if it cares, and returns whether to descend.
    fn report(&mut self, path: &Path, status: Status, shape: Shape) -> ControlFlow<Option<Error>, bool> {
        let next = match status {
            Status::Untracked if self.probing => Next::Stop,
            _ if self.probing || !self.wanted.contains(&status) => Next::Continue,
            _ => (self.visit)(Change { path, status, shape }),
        };
        if next == Next::Stop {
            ControlFlow::Break(None)
        } else {
            ControlFlow::Continue(next == Next::Descend)
        }
    }

    fn staged(&mut self, target: &[u8]) -> Flow {
        let repository = self.repository;
        let head = attempt(repository.follow("HEAD"))?.map(|_| repository.commit_of("HEAD"));
        let tree = attempt(head.transpose())?.map(|commit| commit.tree);
        for file in attempt(repository.differences(tree, target))?.into_keys() {
            let status = match self.index.exactly(&file, self.index.all()).next() {
                Some(position) if self.index.entry(position).is_unsettled() => continue,
                Some(_) => Status::Staged,
                None => Status::Removed,
            };
            self.report(&repository.absolute(&file), status, Shape::File)?;
        }
        GO_ON
    }

    fn missing(&mut self, target: &[u8]) -> Flow {
        let (index, mut previous) = (self.index, &b""[..]);
        for position in index.exactly(target, index.all()).chain(index.inside(target, index.all())) {
            let entry = index.entry(position);
            if !self.present[position] && !entry.is_skipped() && entry.path != previous {
                self.report(&self.repository.absolute(entry.path), Status::Missing, Shape::File)?;
            }
            previous = entry.path;
        }
        GO_ON
    }

    /// Heads for `targets`, given relative to `directory`, without listing the directories on the way.
    fn toward(&mut self, directory: &[u8], targets: &[&[u8]], tracked: Range<usize>) -> Flow {
        if targets == [b""] {
            return self.list(directory, tracked);
        }
        fn first(target: &[u8]) -> &[u8] {
            target.split(|&b| b == b'/').next().unwrap_or_default()
        }
        for group in targets.chunk_by(|a, b| first(a) == first(b)).filter(|group| first(group[0]) != b".git")
        {
            attempt(self.repository.check_deadline())?;
            let name = first(group[0]);
            let relative = join(directory, name);
            let path = self.repository.absolute(&relative);
            let Some(metadata) = attempt(if_present(&path, path.symlink_metadata()))? else { continue };
            let rest: Vec<&[u8]> = group.iter().filter_map(|target| below(name, target)).collect();
            if rest == [b""] {
                let (is_dir, metadata) = (metadata.is_dir(), &|| Ok(metadata.clone()));
                self.classify(Found { relative: &relative, path, is_dir, metadata }, tracked.clone())?;
            } else if metadata.is_dir() {
                let inside = self.index.inside(&relative, tracked.clone());
                match self.repository.nested(&path).filter(|_| inside.is_empty()) {
                    Some(nested) => nested.walk(&rest, self.wanted, self.depth + 1, self.visit)?,
                    None => self.within(&path, |_| true, |walk| walk.toward(&relative, &rest, inside))?,
                }
            }
        }
        GO_ON
    }

    fn within(
        &mut self,
        path: &Path,
        holds: impl Fn(&str) -> bool,
        work: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        if self.depth >= MAX_DEPTH {
            return ControlFlow::Break(Some(Error::Unsupported("directories nested this deep")));
        }
        if let Some(ignores) = &mut self.ignores {
            attempt(ignores.enter_listed(path, |name| name != ".git" && holds(name)))?;
        }
        self.depth += 1;
        let flow = work(self);
        self.depth -= 1;
        self.ignores.iter_mut().for_each(Ignores::leave);
        flow
    }

    fn list(&mut self, directory: &[u8], tracked: Range<usize>) -> Flow {
        let path = self.repository.absolute(directory);
        let mut entries: Vec<(OsString, DirEntry)> = Vec::new();
        for entry in attempt(if_present(&path, fs::read_dir(&path)))?.into_iter().flatten() {
            if entries.len().is_multiple_of(1024) {
                attempt(self.repository.check_deadline())?;
            }
            entries.extend(attempt(if_present(&path, entry))?.map(|entry| (entry.file_name(), entry)));
        }
        let work = |walk: &mut Self| {
            for (count, (name, entry)) in entries.iter().enumerate().filter(|(_, entry)| entry.0 != ".git") {
                if count % 64 == 63 {
                    attempt(walk.repository.check_deadline())?;
                }
                let found = Found {
                    relative: &join(directory, name.as_bytes()),
                    path: path.join(name),
                    is_dir: entry.file_type().is_ok_and(|kind| kind.is_dir()),
                    metadata: &|| entry.metadata(),
                };
                walk.classify(found, tracked.clone())?;
            }
            GO_ON
        };
        if directory.is_empty() {
            return work(self);
        }
        self.within(&path, |wanted| entries.iter().any(|(name, _)| name == wanted), work)
    }

    fn classify(&mut self, found: Found, tracked: Range<usize>) -> Flow {
        let positions = self.index.exactly(found.relative, tracked.clone());
        if let Some((position, entry)) = positions.clone().next().map(|at| (at, self.index.entry(at)))
            && (!found.is_dir || entry.mode() == SUBMODULE)
        {
            self.present.get_mut(positions).unwrap_or_default().fill(true);
            if found.is_dir {
                return match self.repository.nested(&found.path) {
                    Some(nested) => self.other_repository(&nested, Status::Submodule),
                    None => self.untracked(&found),
                };
            }
            if self.wanted.contains(&Status::Modified) && attempt(self.is_modified(&found, position))? {
                self.report(&found.path, Status::Modified, Shape::File)?;
            }
            return GO_ON;
        }
        let inside = if found.is_dir { self.index.inside(found.relative, tracked) } else { 0..0 };
        if inside.is_empty() { self.untracked(&found) } else { self.list(found.relative, inside) }
    }

    /// The file rules and the packs may each ask about a whole tree.
    fn is_modified(&self, found: &Found, position: usize) -> Result<bool> {
        let mut unmodified = self.repository.unmodified.borrow_mut();
        unmodified.resize(self.index.all().end, false);
        if !unmodified[position] {
            let Some(metadata) = if_present(&found.path, (found.metadata)())? else { return Ok(false) };
            unmodified[position] =
                !self.repository.is_modified(&found.path, &metadata, self.index.entry(position))?;
        }
        Ok(!unmodified[position])
    }

    fn untracked(&mut self, found: &Found) -> Flow {
        let Some(ignores) = &self.ignores else { return GO_ON };
        let ignored = ignores.is_ignored(&found.path, found.is_dir);
        let status = if ignored { Status::Ignored } else { Status::Untracked };
        if !found.is_dir {
            return self.report(&found.path, status, Shape::File).map_continue(drop);
        }
        if let Some(nested) = self.repository.nested(&found.path) {
            return self.other_repository(&nested, status);
        }
        let descend = if ignored {
            self.report(&found.path, status, Shape::Directory)?
        } else if self.probing || !self.wanted.contains(&status) {
            true
        } else if self.holds_untracked(found.relative)? {
            self.report(&found.path, status, Shape::Directory)?
        } else {
            self.wanted.contains(&Status::Ignored)
        };
        if descend { self.list(found.relative, 0..0) } else { GO_ON }
    }

    fn holds_untracked(&mut self, directory: &[u8]) -> ControlFlow<Option<Error>, bool> {
        self.probing = true;
        let flow = self.list(directory, 0..0);
        self.probing = false;
        match flow {
            ControlFlow::Break(Some(error)) => ControlFlow::Break(Some(error)),
            flow => ControlFlow::Continue(flow.is_break()),
        }
    }

    fn other_repository(&mut self, nested: &Repository, status: Status) -> Flow {
        if self.report(nested.root(), status, Shape::Repository)? {
            nested.walk(&[b""], self.wanted, self.depth + 1, self.visit)?;
        }
        GO_ON
    }
}
