//! The conditions that depend on a repository's state.

use std::fmt::Write;
use std::path::Path;

use super::conditions::certain;
use super::loss::{ALL_UNSAVED, EDITS};
use super::{Hit, Review};
use crate::git::{Repository, Status};
use crate::judge::findings::Likelihood;
use crate::judge::pattern::Match;
use crate::shell::{Arg, Run, RunId, is_known};
use crate::wildcard;

/// Besides the remote's default branch.
const PROTECTED: &str =
    "main master trunk develop development production prod stable staging release release/* release-*";

impl Review<'_, '_> {
    fn repository(&self, directory: &str) -> Option<Repository> {
        let directory = std::fs::canonicalize(directory).ok()?;
        Repository::discover(&directory, self.judge.places.home.as_ref(), self.judge.context.deadline)
    }

    /// A repository that cannot be examined might be in any state.
    fn in_git(&self, run: &Run, question: impl FnOnce(&Repository) -> crate::git::Result<bool>) -> Match {
        let repository = self.repository(&run.directory).filter(|_| !run.remote);
        if repository.is_none()
            && !run.remote
            && is_known(&run.directory)
            && self.is_made_by_line(&run.directory)
        {
            return None;
        }
        repository
            .and_then(|repository| question(&repository).ok())
            .map_or(Some(Likelihood::Possible), certain)
    }

    pub(super) fn has_stash(&self, run: &Run) -> Match {
        self.in_git(run, |repository| repository.stash_count().map(|count| count > 0))
    }

    /// Whether the command deletes or moves a branch whose commits no other has.
    pub(super) fn abandons_commits(&self, run: &Run) -> Match {
        let invocation = &run.invocation;
        let deletes = invocation.has_option("-D") || invocation.has_option("--delete");
        let recreated = invocation.value("-B").or(invocation.value("--force-create"));
        let operands = invocation.operands.iter();
        let branches: Vec<&Arg> = match recreated {
            Some(branch) => vec![branch],
            None if deletes => operands.collect(),
            None if invocation.has_option("-M") || invocation.has_option("--move") => {
                operands.rev().take(1).collect()
            }
            None => operands.take(1).collect(),
        };
        let lists_merged = |id: RunId| {
            let lister = &self.effects.runs[id].invocation;
            lister.program.name() == "git branch" && lister.has_option("--merged")
        };
        let sources =
            |branch: &Arg| [&branch.sources, &run.inputs].map(|sources| self.effects.upstream(sources));
        let is_spare = |branch: &&Arg| sources(branch).concat().into_iter().any(lists_merged);
        let names: Vec<_> =
            branches.into_iter().filter(|branch| !is_spare(branch)).flat_map(Arg::values).collect();
        let names: Vec<&str> = names.iter().map(|name| name.trim_start_matches("refs/heads/")).collect();
        // Without a second name, the branch is moved to the current commit.
        let goes_to_head = !deletes && invocation.operands.len() == usize::from(recreated.is_none());
        self.in_git(run, |repository| {
            let staying = if goes_to_head { repository.current_branch()? } else { None };
            names.iter().filter(|name| staying.as_deref() != Some(name)).try_fold(false, |found, name| {
                Ok(found
                    || !is_known(name)
                    || repository.is_branch(name)? && !repository.is_merged(name, &names)?)
            })
        })
    }

    pub(super) fn is_dirty_worktree(&mut self, tree: &str) -> Match {
        let tree = self.judge.links.real(tree);
        match self.repository(&tree).filter(|repository| repository.root() == Path::new(&tree)) {
            Some(repository) => Some(self.undone(&repository, &[tree], ALL_UNSAVED, None)?.likelihood),
            None => Some(Likelihood::Possible).filter(|_| !self.is_made_by_line(&tree)),
        }
    }

    pub(super) fn pushes_tag(&self, run: &Run) -> Match {
        let is_tag = |name: &str| {
            let is_version =
                name.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit()) && name.contains('.');
            is_version
                || name == "tag"
                || name.starts_with("refs/tags/")
                || self
                    .repository(&run.directory)
                    .is_some_and(|repository| repository.is_tag(name).unwrap_or(false))
        };
        let (known, unknown): (Vec<_>, Vec<_>) =
            destinations(run).into_iter().partition(|name| is_known(name));
        let lists_tags = || self.effects.runs.iter().any(|run| run.invocation.program.name() == "git tag");
        certain(known.iter().any(|name| is_tag(name)))
            .or((!unknown.is_empty() && lists_tags()).then_some(Likelihood::Possible))
    }

    pub(super) fn loses_changes(&mut self, id: RunId, hit: &mut Hit) -> Match {
        let effects = self.effects;
        let rewrite = effects.rewrites.iter().find(|rewrite| rewrite.run == id && !rewrite.keeps)?;
        let is_stashed = effects.rewrites.iter().take_while(|earlier| earlier.run < id).any(|earlier| {
            earlier.keeps
                && !effects.runs[earlier.run].is_rehearsal()
                && earlier.paths.is_none()
                && earlier.directory == rewrite.directory
                && rewrite.undoes.iter().all(|status| earlier.undoes.contains(status))
        });
        let committed = self.committed_before(id);
        let undoes: Vec<_> =
            rewrite.undoes.iter().copied().filter(|status| !committed.contains(status)).collect();
        if is_stashed {
            return None;
        }
        let is_seen = !effects.runs[id].remote && is_known(&rewrite.directory);
        let Some(located) = self.judge.locate(rewrite).filter(|_| is_seen) else {
            // A directory that is not there yet holds a fresh clone by then.
            return Some(Likelihood::Possible)
                .filter(|_| !is_seen || !self.is_made_by_line(&rewrite.directory));
        };
        let lost = self.undone(&located.repository, &located.paths, &undoes, Some(id))?;
        _ = write!(hit.subject, ", which would discard {},", lost.names);
        Some(lost.likelihood)
    }

    /// The kinds of change that the line has committed or saved as a patch, all of them, by the time of this command.
    fn committed_before(&self, id: RunId) -> &'static [Status] {
        let runs = &self.effects.runs;
        let (mut staged, mut committed): (&[Status], &[Status]) = (&[], &[]);
        let is_alongside =
            |(_, run): &(RunId, &Run)| run.directory == runs[id].directory && !run.is_rehearsal();
        for (earlier, run) in runs[..id].iter().enumerate().filter(is_alongside) {
            let is_patch = || {
                run.invocation.options.iter().all(|option| option.name == "--binary")
                    && self
                        .written_by(earlier)
                        .any(|file| file.ends_with(".patch") || file.ends_with(".diff"))
            };
            let (operands, has_all) = (&run.invocation.operands, run.invocation.has_option("--all"));
            let is_top = || Path::new(&*run.directory).join(".git").exists();
            match (run.invocation.program.name(), &operands[..]) {
                ("git add", []) if has_all => staged = &ALL_UNSAVED[..3],
                ("git add", [here]) if here.text == "." && is_top() => staged = &ALL_UNSAVED[..3],
                ("git commit", []) if !staged.is_empty() => committed = staged,
                ("git commit", []) if has_all => committed = EDITS,
                ("git diff", []) if committed.is_empty() && is_patch() => committed = &EDITS[..1],
                ("git diff", [base]) if base.text == "HEAD" && is_patch() => committed = EDITS,
                ("git reset" | "git restore", _) => (staged, committed) = (&[], &[]),
                _ => {}
            }
        }
        committed
    }

    fn is_made_by_line(&self, directory: &str) -> bool {
        let clones = |run: &Run| {
            matches!(
                run.invocation.program.name(),
                "git clone" | "git init" | "git worktree add" | "gh repo clone"
            )
        };
        !Path::new(directory).exists() && self.effects.runs.iter().any(clones)
    }

    pub(super) fn pushes_protected(&self, run: &Run) -> Match {
        if run.invocation.has_option("--mirror") || run.invocation.has_option("--all") {
            return Some(Likelihood::Certain);
        }
        let repository = self.repository(&run.directory).filter(|_| !run.remote);
        let current = || repository.as_ref()?.current_branch().ok()?;
        let remote = run.invocation.operands.first().map_or("origin", |remote| &remote.text);
        let default = repository.as_ref().and_then(|repository| repository.default_branch(remote).ok()?);
        let mut names = destinations(run);
        names.extend((names.is_empty() && !run.invocation.has_option("--tags")).then(|| "HEAD".into()));
        let is_protected = |name: &str| {
            name == "*"
                || default.as_deref() == Some(name)
                || PROTECTED.split_whitespace().any(|pattern| wildcard::matches(pattern, name))
        };
        let might_be = run.invocation.has_option("--force") && !names.iter().all(|name| is_known(name));
        let mut names = names
            .into_iter()
            .filter_map(|name| if name == "HEAD" || name == "@" { current() } else { Some(name) });
        certain(names.any(|name| is_protected(&name))).or(might_be.then_some(Likelihood::Possible))
    }
}

/// The names that the refspecs of a push change on the remote.
fn destinations(push: &Run) -> Vec<String> {
    let refspecs = push.invocation.operands.iter().skip(1).flat_map(Arg::values);
    let destination = |refspec: &str| {
        refspec
            .rsplit(':')
            .next()
            .unwrap_or(refspec)
            .trim_start_matches('+')
            .trim_start_matches("refs/heads/")
            .to_owned()
    };
    refspecs.map(|refspec| destination(&refspec)).collect()
}
