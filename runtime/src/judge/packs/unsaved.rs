//! Finds the work that git could not bring back.

use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use super::Review;
use crate::contents::open_regular;
use crate::files::{Entry, Filter, Visitor, is_generated, path, walk};
use crate::git::{Next, Repository, Shape, Status};
use crate::judge::findings::Likelihood;
use crate::programs::{Given, Reader};
use crate::shell::{Access, FileEffect, Rewrite, RunId, Shown, is_known};

/// How many files a reason names.
const MOST_NAMED: usize = 4;
/// How many of a line's copies are followed.
const MOST_COPIES: usize = 16;

pub(super) struct Lost {
    pub names: String,
    pub likelihood: Likelihood,
}

impl Review<'_, '_> {
    /// What is unsaved at or below `paths`, which are real and not empty.
    pub(super) fn unsaved(&self, paths: &[String], losable: &[Status], by: Option<RunId>) -> Option<Lost> {
        let (home, deadline) = (Path::new(self.judge.places.home), self.judge.context.deadline);
        let root = self.workspace_of(&paths[0]).map_or(paths[0].as_str(), |(root, _)| root);
        let repository = Repository::discover(root.as_ref(), home, deadline);
        let is_tracked_area = |path: &&String| {
            let inside =
                repository.as_ref().and_then(|repository| path::below(repository.root().to_str()?, path));
            inside.is_some_and(|rest| !rest.split('/').any(|name| name == ".git"))
        };
        let (in_git, others): (Vec<_>, Vec<_>) = paths.iter().partition(is_tracked_area);
        let mut found =
            Found { root, directory: "", copied: self.copied_before(by, |_| false), names: Vec::new() };
        let mut is_finished = repository
            .as_ref()
            .is_none_or(|repository| in_git.is_empty() || found.in_git(repository, &in_git, losable));
        for path in others.into_iter().filter(|_| losable.contains(&Status::Untracked)) {
            if found.is_full() || found.relative(path).split('/').any(is_generated) {
                continue;
            }
            if Path::new(path).symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
                found.directory = path;
                is_finished &= walk(path, path, &Filter::default(), home, deadline, &mut found).is_ok();
            } else {
                found.file(path);
            }
        }
        found.lost(is_finished, &paths[0])
    }

    /// What a git command would undo.
    pub(super) fn undone(
        &self,
        repository: &Repository,
        paths: &[String],
        undoes: &[Status],
        by: Option<RunId>,
    ) -> Option<Lost> {
        let root = repository.root().to_string_lossy();
        let is_undone = |copy: &str| {
            paths.iter().any(|path| path::is_within(path, copy))
                && repository.is_tracked(copy.as_ref()).unwrap_or(true)
        };
        let mut found = Found {
            root: &root,
            directory: "",
            copied: self.copied_before(by, is_undone),
            names: Vec::new(),
        };
        let losable: Vec<_> =
            undoes.iter().copied().filter(|status| super::loss::ALL_UNSAVED.contains(status)).collect();
        let is_finished = losable.is_empty() || found.in_git(repository, paths, &losable);
        found.lost(is_finished, paths.first()?)
    }

    /// What the line has copied or moved aside by the time of a command, to a place that it leaves alone.
    fn copied_before(&self, later: Option<RunId>, is_undone: impl Fn(&str) -> bool) -> Vec<String> {
        let (runs, files) = (&self.effects.runs, &self.effects.files);
        let is_saver = |id: RunId| {
            let is_plain = |option: &Given| "-a -f -p -r -R -v".split(' ').any(|name| name == option.name);
            Some(id) < later
                && matches!(runs[id].name(), "cp" | "mv")
                && runs[id].invocation.options.iter().all(is_plain)
        };
        let stays = |copy: &FileEffect| {
            let place = path::clean(&copy.path);
            let removes = |other: &FileEffect| {
                (matches!(other.access, Access::Delete | Access::Overwrite)
                    || other.access == Access::MoveAway && other.run < later)
                    && other.run > copy.run
                    && (!is_known(&other.path)
                        || path::is_within(&path::clean(&other.path), &place)
                        || path::is_within(&place, &path::clean(&other.path)))
            };
            let cleans = |rewrite: &Rewrite| {
                Some(rewrite.run) > copy.run && !rewrite.keeps && rewrite.undoes.contains(&Status::Untracked)
            };
            let is_cleaned = self.workspace_of(&place).is_some() && self.effects.rewrites.iter().any(cleans);
            !place.starts_with("/dev/") && !files.iter().any(removes) && !is_cleaned && !is_undone(&place)
        };
        let transfers = files.windows(2).filter(|pair| {
            pair[0].run.is_some_and(is_saver)
                && pair[0].run == pair[1].run
                && pair[0].certain_from == 0
                && !pair[0].remote
                && matches!(pair[0].access, Access::Read | Access::MoveAway)
                && (pair[1].access == Access::Replace
                    || pair[1].access == Access::Overwrite && Path::new(&pair[0].path).is_file())
        });
        transfers
            .take(MOST_COPIES)
            .filter(|pair| self.can_arrive(&pair[1]) && stays(&pair[1]))
            .map(|pair| path::clean(&pair[0].path))
            .collect()
    }

    /// A copy into a directory that is not there fails, and the line may go on without it.
    fn can_arrive(&self, copy: &FileEffect) -> bool {
        let (runs, place) = (&self.effects.runs, path::clean(&copy.path));
        let directory = path::parent(&place);
        let makes = |earlier: &FileEffect| {
            earlier.run < copy.run
                && earlier.run.is_some_and(|id| runs[id].invocation.program.reader == Reader::Mkdir)
                && path::is_within(directory, &path::clean(&earlier.path))
        };
        Path::new(directory).is_dir()
            || self.effects.files.iter().any(makes)
            || self.is_scratch(directory) && runs.iter().any(|run| run.name() == "mktemp")
    }
}

struct Found<'a> {
    root: &'a str,
    /// Where the current walk started.
    directory: &'a str,
    copied: Vec<String>,
    names: Vec<String>,
}

impl Found<'_> {
    fn relative<'p>(&self, path: &'p str) -> &'p str {
        path::below(self.root, path).unwrap_or(path)
    }

    fn is_full(&self) -> bool {
        self.names.len() > MOST_NAMED
    }

    fn add(&mut self, path: &str) {
        let name = self.relative(path).to_owned();
        if !self.names.contains(&name) && !self.copied.iter().any(|copied| path::is_within(copied, path)) {
            self.names.push(name);
        }
    }

    /// Adds a file that git does not know, unless it is a link, empty, or a compiled program.
    fn file(&mut self, path: &str) {
        const PROGRAMS: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\0asm"];
        let has_content =
            Path::new(path).symlink_metadata().is_ok_and(|found| found.is_file() && found.len() > 0);
        let mut magic = [0; 4];
        let mut is_program = || {
            open_regular(path.as_ref()).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
                && PROGRAMS.contains(&&magic[..])
        };
        if has_content && !is_program() {
            self.add(path);
        }
    }

    /// False if git's state could not be read to the end.
    fn in_git(&mut self, repository: &Repository, paths: &[impl AsRef<Path>], losable: &[Status]) -> bool {
        let wanted = [losable, &[Status::Submodule]].concat();
        let listed = repository.changes(paths, &wanted, |change| {
            let path = change.path.to_string_lossy();
            // A `build` or `bin` with tracked files in it is source.
            let is_output = |place: &str| {
                is_generated(path::name(place))
                    && (change.status == Status::Ignored
                        || !repository.holds_tracked(place.as_ref()).unwrap_or(true))
            };
            match (change.status, change.shape) {
                (Status::Submodule, _) => return Next::Descend,
                (Status::Modified | Status::Staged, _) => self.add(&path),
                _ if path::ancestors(&path)
                    .take_while(|place| place.len() > self.root.len())
                    .any(is_output) => {}
                (_, Shape::File) => self.file(&path),
                (_, Shape::Directory) => return Next::Descend,
                (_, Shape::Repository) => self.add(&path),
            }
            if self.is_full() { Next::Stop } else { Next::Continue }
        });
        listed.is_ok()
    }

    fn lost(mut self, is_finished: bool, first_path: &str) -> Option<Lost> {
        if self.names.is_empty() {
            let names = format!("whatever is unsaved in {} (its state cannot be read)", Shown(first_path));
            return (!is_finished).then_some(Lost { names, likelihood: Likelihood::Possible });
        }
        let more = if self.is_full() { " and more" } else { "" };
        self.names.truncate(MOST_NAMED);
        self.names.sort();
        Some(Lost {
            names: format!("{}{more}", Shown(&self.names.join(", "))),
            likelihood: Likelihood::Certain,
        })
    }
}

impl Visitor for Found<'_> {
    fn visit(&mut self, entry: &Entry<'_>) -> ControlFlow<()> {
        if !entry.is_directory && !is_generated(entry.name) {
            self.file(&path::join(self.directory, entry.relative));
        }
        if self.is_full() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn enters(&mut self, directory: &Entry<'_>) -> bool {
        !is_generated(directory.name)
    }
}
