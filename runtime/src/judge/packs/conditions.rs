//! The conditions that a rule may put on what it matches.

use std::fmt::Write;
use std::path::Path;

use super::loss::{ALL_UNSAVED, EDITS};
use super::{Hit, Review};
use crate::contents::{plan_losses, read_regular};
use crate::files::path;
use crate::git::{Repository, Status};
use crate::judge::findings::Likelihood;
use crate::judge::pattern::Match;
use crate::packs::Condition;
use crate::shell::{Access, Arg, Run, RunId, Shown, is_known};
use crate::wildcard;

/// Besides the remote's default branch.
const PROTECTED: &str =
    "main master trunk develop development production prod stable staging release release/* release-*";

fn certain(holds: bool) -> Match {
    holds.then_some(Likelihood::Certain)
}

impl Review<'_, '_> {
    /// May add what it found to the hit's subject.
    pub(super) fn holds(&mut self, condition: Condition, hit: &mut Hit, file: Option<&str>) -> Match {
        if condition == Condition::PrivateKey {
            let bytes = read_regular(file?.as_ref(), 1 << 20).ok()?;
            return certain(memchr::memmem::find(&bytes, b"PRIVATE KEY").is_some());
        }
        if condition == Condition::ValuesAreRead {
            return certain(hit.run.is_none_or(|id| self.yields_values(id)));
        }
        let (effects, id) = (self.effects, hit.run?);
        let run = &effects.runs[id];
        let mut files = effects.files.iter().filter(|file| file.run == Some(id) && is_known(&file.path));
        match condition {
            Condition::LosesChanges => self.loses_changes(id, hit),
            Condition::HasStash => {
                self.in_git(run, |repository| repository.stash_count().map(|count| count > 0))
            }
            Condition::UnmergedBranch => self.in_git(run, |repository| {
                let operands: Vec<_> = run.invocation.operands.iter().flat_map(Arg::values).collect();
                let names: Vec<&str> = operands.iter().map(|name| &**name).collect();
                names.iter().try_fold(false, |found, name| {
                    Ok(found
                        || !is_known(name)
                        || repository.is_branch(name)? && !repository.is_merged(name, &names)?)
                })
            }),
            Condition::DirtyWorktree => {
                let tree = self.judge.links.real(&files.next()?.path);
                let repository =
                    self.repository(&tree).filter(|repository| repository.root() == Path::new(&tree));
                repository.map_or(Some(Likelihood::Possible), |found| {
                    Some(self.undone(&found, &[tree], ALL_UNSAVED)?.likelihood)
                })
            }
            Condition::ProtectedBranch => self.pushes_protected(run),
            Condition::Tag => {
                let is_tag = |name: &str| {
                    let is_version = name.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit())
                        && name.contains('.');
                    is_version
                        || name == "tag"
                        || name.starts_with("refs/tags/")
                        || self
                            .repository(&run.directory)
                            .is_some_and(|repository| repository.is_tag(name).unwrap_or(false))
                };
                let (known, unknown): (Vec<_>, Vec<_>) =
                    destinations(run).into_iter().partition(|name| is_known(name));
                let lists_tags = || effects.runs.iter().any(|run| run.invocation.program.name() == "git tag");
                certain(known.iter().any(|name| is_tag(name)))
                    .or((!unknown.is_empty() && lists_tags()).then_some(Likelihood::Possible))
            }
            Condition::OutputIsRun => {
                certain(self.code_sources().any(|(_, upstream)| upstream.contains(&id)))
            }
            Condition::OutputIsShown => certain(self.is_shown(id)),
            Condition::TargetsSystem => {
                let is_in_system = |path: &str| {
                    self.is_system(path)
                        || ["/etc", "/boot", "/bin", "/sbin", "/lib", "/usr/lib"]
                            .contains(&path::parent(path))
                };
                certain(
                    files.any(|file| file.access != Access::List && is_in_system(&path::clean(&file.path))),
                )
            }
            Condition::MountsHost => certain(files.any(|file| {
                file.access == Access::Use
                    && ["/", "/etc", "/root", "/home", "/usr", "/var"].contains(&&*path::clean(&file.path))
            })),
            Condition::PlanLoses => plan_loses(
                &files
                    .find(|file| run.invocation.operands.iter().any(|plan| plan.text == file.written()))?
                    .path,
                hit,
            ),
            Condition::ManifestHoldsData => {
                let given = run.input.iter().map(|input| holds_data(&input.text));
                let read = files.filter(|file| file.access == Access::Read).map(|file| {
                    let bytes = read_regular(file.path.as_ref(), 16 << 20);
                    bytes.map_or(Some(Likelihood::Possible), |bytes| {
                        holds_data(&String::from_utf8_lossy(&bytes))
                    })
                });
                given.chain(read).max().unwrap_or(Some(Likelihood::Possible))
            }
            Condition::PrivateKey | Condition::ValuesAreRead => None,
        }
    }

    fn repository(&self, directory: &str) -> Option<Repository> {
        let directory = std::fs::canonicalize(directory).ok()?;
        Repository::discover(&directory, self.judge.places.home.as_ref(), self.judge.context.deadline)
    }

    /// A repository that cannot be examined might be in any state.
    fn in_git(&self, run: &Run, question: impl FnOnce(&Repository) -> crate::git::Result<bool>) -> Match {
        let repository = self.repository(&run.directory).filter(|_| !run.remote);
        repository
            .and_then(|repository| question(&repository).ok())
            .map_or(Some(Likelihood::Possible), certain)
    }

    fn loses_changes(&mut self, id: RunId, hit: &mut Hit) -> Match {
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
        let lost = self.undone(&located.repository, &located.paths, &undoes)?;
        _ = write!(hit.subject, ", which would discard {},", lost.names);
        Some(lost.likelihood)
    }

    /// The kinds of change that the line has committed, all of them, by the time of this command.
    fn committed_before(&self, id: RunId) -> &'static [Status] {
        let runs = &self.effects.runs;
        let (mut staged, mut committed): (&[Status], &[Status]) = (&[], &[]);
        for run in runs[..id].iter().filter(|run| run.directory == runs[id].directory && !run.is_rehearsal())
        {
            let (operands, has_all) = (&run.invocation.operands, run.invocation.has_option("--all"));
            let is_top = || Path::new(&*run.directory).join(".git").exists();
            match (run.invocation.program.name(), &operands[..]) {
                ("git add", []) if has_all => staged = &ALL_UNSAVED[..3],
                ("git add", [here]) if here.text == "." && is_top() => staged = &ALL_UNSAVED[..3],
                ("git commit", []) if !staged.is_empty() => committed = staged,
                ("git commit", []) if has_all => committed = EDITS,
                ("git reset" | "git restore", _) => (staged, committed) = (&[], &[]),
                _ => {}
            }
        }
        committed
    }

    fn is_made_by_line(&self, directory: &str) -> bool {
        let clones =
            |run: &Run| matches!(run.invocation.program.name(), "git clone" | "git init" | "gh repo clone");
        !Path::new(directory).exists() && self.effects.runs.iter().any(clones)
    }

    fn pushes_protected(&self, run: &Run) -> Match {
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

/// Whether a Kubernetes manifest has an object that takes data with it.
fn holds_data(manifest: &str) -> Match {
    const KINDS: [&str; 5] =
        ["Namespace", "PersistentVolume", "CustomResourceDefinition", "StatefulSet", "Secret"];
    let mut kinds = manifest.split("kind").skip(1).map(|rest| rest.trim_start_matches([':', ' ', '"', '\'']));
    certain(kinds.any(|kind| KINDS.iter().any(|wanted| kind.starts_with(wanted))))
}

/// A plan that cannot be read, or is not made yet, might delete anything.
fn plan_loses(plan: &str, hit: &mut Hit) -> Match {
    let renderings = [plan.into(), format!("{plan}.json").into(), Path::new(plan).with_extension("json")];
    let Some(losses) = renderings.iter().find_map(|file| plan_losses(file).ok()) else {
        return Some(Likelihood::Possible);
    };
    let addresses: Vec<_> = losses.iter().map(|loss| loss.address.as_str()).collect();
    _ = write!(hit.subject, ", whose plan deletes or replaces {},", Shown(&addresses.join(", ")));
    certain(!losses.is_empty())
}
