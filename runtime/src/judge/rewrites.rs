//! The files that git would put back or remove, as far as guards and file rules care.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::findings::Likelihood;
use super::{Judge, Judged, commands, guards};
use crate::files::path;
use crate::git::{self, Next, Repository};
use crate::shell::{Access, Effects, FileEffect, Narrowing, Rewrite, is_known};
use crate::{Builtin, List};

/// A rewrite in the repository that it would happen in.
pub(super) struct Located {
    pub repository: Rc<Repository>,
    /// Without links, and inside the repository.
    pub paths: Vec<String>,
    pub likelihood: Likelihood,
}

impl Judge<'_> {
    pub(super) fn locate(&mut self, rewrite: &Rewrite) -> Option<Located> {
        let is_certain = is_known(&rewrite.directory);
        let directory = self.links.real(if is_certain { &rewrite.directory } else { self.places.cwd });
        let found =
            Repository::discover(directory.as_ref(), self.places.home.as_ref(), self.context.deadline)?;
        self.repository.take_if(|known| known.root() != found.root());
        let repository = self.repository.get_or_insert_with(|| found.into()).clone();
        let root = repository.root().to_string_lossy().into_owned();
        let mut paths = match rewrite.paths.as_ref().filter(|_| is_certain) {
            Some(paths) => paths.iter().map(|path| self.links.real_unless_link(path)).collect(),
            None => vec![root.clone()],
        };
        paths.retain(|path| path::is_within(&root, path));
        Some(Located {
            repository,
            paths,
            likelihood: if is_certain { Likelihood::Certain } else { Likelihood::Unknown },
        })
    }

    pub(super) fn rewrite(&mut self, effects: &Effects, rewrite: &Rewrite) -> Judged {
        let run = &effects.runs[rewrite.run];
        let Some(located) = self.locate(rewrite).filter(|_| !run.remote && !run.is_rehearsal()) else {
            return Ok(());
        };
        let mut guarded = self.guarded_paths();
        guarded.iter_mut().for_each(|path| *path = self.links.real_unless_link(path));
        let reached = guarded.iter().flat_map(|guarded| {
            located.paths.iter().filter_map(move |path| {
                [(path, guarded), (guarded, path)]
                    .into_iter()
                    .find(|(outer, inner)| path::is_within(outer, inner))
            })
        });
        let mut reached: Vec<PathBuf> = reached.map(|(_, inner)| inner.into()).collect();
        let touched = match &rewrite.narrows {
            Some(Narrowing::Cone(kept)) => {
                let kept: Vec<String> = kept.iter().map(|path| self.links.real(path)).collect();
                reached.retain(|path| !is_in_cone(located.repository.root(), &kept, path));
                any_tracked(&located.repository, &reached)
            }
            Some(Narrowing::Unknown) => any_tracked(&located.repository, &reached),
            None => touches(&located.repository, rewrite, &reached),
        };
        let likelihood = match touched {
            Ok(true) if matches!(rewrite.narrows, Some(Narrowing::Unknown)) => Some(Likelihood::Unknown),
            Ok(true) => Some(located.likelihood),
            Ok(false) => None,
            Err(_) => reached.iter().any(|path| path.exists()).then_some(Likelihood::Unknown),
        };
        if let Some(likelihood) = likelihood {
            self.findings.offer(guards::finding(Builtin::Guarded, likelihood), || commands::subject(run));
        }
        // Stashing ignored files puts them where git can print them.
        let is_harmless = rewrite.keeps && !rewrite.undoes.contains(&git::Status::Ignored);
        if is_harmless || !self.has_rules(&[List::FilesDeny, List::FilesAsk, List::FilesReadOnly]) {
            return Ok(());
        }
        let mut changed = Vec::new();
        let listed = located.repository.changes(&located.paths, &rewrite.undoes, |change| {
            changed.push(change.path.to_string_lossy().into_owned());
            Next::Continue
        });
        changed.extend(listed.is_err().then(|| crate::shell::UNKNOWN.into()));
        changed.into_iter().try_for_each(|path| {
            let certain_from =
                if located.likelihood == Likelihood::Certain && is_known(&path) { 0 } else { path.len() };
            let below = Some(Default::default());
            let file = FileEffect { certain_from, below, ..FileEffect::certain(Access::Modify, path) };
            self.file(&file)
        })
    }
}

fn touches(repository: &Repository, rewrite: &Rewrite, paths: &[impl AsRef<Path>]) -> git::Result<bool> {
    let mut found = false;
    if !paths.is_empty() && !rewrite.undoes.is_empty() {
        repository.changes(paths, &rewrite.undoes, |_| {
            found = true;
            Next::Stop
        })?;
    }
    for path in paths {
        if let Some(revision) = rewrite.revision.as_ref().filter(|_| !found) {
            found = repository.differs_at(revision, path.as_ref())?;
        }
    }
    Ok(found)
}

fn is_in_cone(root: &Path, kept: &[String], path: &Path) -> bool {
    let is_above =
        |parent: &Path| parent == root || kept.iter().any(|kept| Path::new(kept).starts_with(parent));
    kept.iter().any(|kept| path.starts_with(kept)) || !path.is_dir() && path.parent().is_some_and(is_above)
}

fn any_tracked(repository: &Repository, paths: &[PathBuf]) -> git::Result<bool> {
    paths.iter().try_fold(false, |found, path| {
        Ok(found || repository.is_tracked(path)? || repository.holds_tracked(path)?)
    })
}
