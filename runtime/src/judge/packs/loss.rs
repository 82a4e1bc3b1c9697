//! What a delete or an overwrite would really cost.

use std::path::Path;

use super::{Hit, Review};
use crate::files::{Ignoring, Kind, is_generated, path};
use crate::git::Status;
use crate::judge::findings::Likelihood;
use crate::judge::{Judged, Scope};
use crate::packs::Sign;
use crate::programs::{Language, Reader, Role};
use crate::settings::Mode;
use crate::shell::{Access, FileEffect, RunId, Shown, UNKNOWN, as_wildcard, is_known};
use crate::wildcard;

pub(super) const EDITS: &[Status] = &[Status::Modified, Status::Staged];
pub(super) const ALL_UNSAVED: &[Status] =
    &[Status::Modified, Status::Staged, Status::Untracked, Status::Ignored];

/// A path in a workspace, with the sign and the kinds of change that would make it a loss.
type Endangered = (Sign, &'static [Status], String);

/// Paths in a workspace that one command endangers in one way. git is asked about them together.
struct Batch {
    sign: Sign,
    run: Option<RunId>,
    likelihood: Likelihood,
    losable: &'static [Status],
    paths: Vec<String>,
}

impl Review<'_, '_> {
    pub(super) fn losses(&mut self) -> Judged {
        let mut batches: Vec<Batch> = Vec::new();
        for (position, file) in self.effects.files.iter().enumerate() {
            let likelihood = if file.certain_from == 0 { Likelihood::Certain } else { Likelihood::Possible };
            let endangered = match file.access {
                Access::Delete | Access::Overwrite if file.path.contains(UNKNOWN) => {
                    self.unknown_target(file).map(|()| None)?
                }
                Access::Delete => self.delete(file, position, likelihood)?,
                Access::Replace | Access::Overwrite if self.is_link(file) => self.link(file, likelihood)?,
                // An agent's own tools show what they write, and writing is their job.
                Access::Overwrite if self.judge.scope == Scope::Shell && !file.remote => {
                    self.overwrite(file, likelihood)?
                }
                Access::Extract if !file.remote && is_known(&file.path) => {
                    let path = path::clean(&file.path);
                    let is_at_risk = self.workspace_of(&path).is_some() && Path::new(&path).is_file();
                    is_at_risk.then_some((Sign::OverwriteUnsaved, EDITS, path))
                }
                Access::MoveAway if is_known(&file.path) => {
                    self.move_away(file, position, likelihood).map(|()| None)?
                }
                _ => None,
            };
            let Some((sign, losable, path)) = endangered.filter(|&(sign, ..)| self.wants(sign)) else {
                continue;
            };
            match batches.last_mut().filter(|last| {
                (last.sign, last.run, last.likelihood, last.losable) == (sign, file.run, likelihood, losable)
            }) {
                Some(last) => last.paths.push(path),
                None => batches.push(Batch { sign, run: file.run, likelihood, losable, paths: vec![path] }),
            }
        }
        for Batch { sign, run, likelihood, losable, paths } in batches {
            if let Some(lost) = self.unsaved(&paths, losable) {
                let verb = if sign == Sign::DeleteUnsaved { "deleting" } else { "overwriting" };
                self.sign(
                    sign,
                    Hit {
                        subject: format!("{verb} {}", lost.names),
                        run,
                        likelihood: likelihood.min(lost.likelihood),
                    },
                )?;
            }
        }
        Ok(())
    }

    fn delete(
        &mut self,
        file: &FileEffect,
        position: usize,
        likelihood: Likelihood,
    ) -> Judged<Option<Endangered>> {
        let target =
            if file.remote { path::clean(&file.path) } else { self.judge.links.real_unless_link(&file.path) };
        let takes_tracked = file.below.as_ref().is_some_and(|filter| filter.ignoring == Ignoring::Untracked);
        if file.below.is_some() && !takes_tracked && self.is_vital(&target) {
            return self.sign(Sign::DeleteVital, hit("deleting", file, likelihood)).map(|()| None);
        }
        let found = Path::new(&target).symlink_metadata().ok().filter(|_| !file.remote);
        let is_made_here = || {
            let makes = |earlier: &FileEffect| {
                let is_mkdir = earlier
                    .run
                    .is_some_and(|id| self.effects.runs[id].invocation.program.reader == Reader::Mkdir);
                (is_mkdir || earlier.access.changes() && earlier.access != Access::Delete)
                    && earlier.path == file.path
            };
            found.is_none() && !file.remote && self.effects.files[..position].iter().take(256).any(makes)
        };
        match self.workspace_of(&target) {
            _ if file.below.is_none() && found.as_ref().is_some_and(|found| found.is_dir()) => {}
            Some((_, rest)) if file.remote && rest.split('/').any(is_generated) => {}
            Some(_) if !file.remote => {
                return Ok(found.map(|_| {
                    (Sign::DeleteUnsaved, if takes_tracked { EDITS } else { ALL_UNSAVED }, target)
                }));
            }
            _ if self.is_scratch(&target) || is_made_here() || file.remote && is_build_output(&target) => {}
            _ => self.sign(Sign::DeleteOutside, hit("deleting", file, likelihood))?,
        }
        Ok(None)
    }

    /// Scratch places are emptied without warning, so a directory that is moved there is as good as deleted.
    fn move_away(&mut self, file: &FileEffect, position: usize, likelihood: Likelihood) -> Judged {
        let source = path::clean(&file.path);
        if self.is_system(&source) {
            return self.sign(Sign::DeleteVital, hit("moving", file, likelihood));
        }
        let mut later = self.effects.files[position..].iter().take(64).filter(|other| other.run == file.run);
        let is_discarded = later.find(|other| other.access == Access::Replace).is_some_and(|arrival| {
            let arrival = path::clean(&arrival.path);
            self.workspace_of(&arrival).is_none() && self.is_scratch(&arrival)
        });
        let subject =
            || format!("moving {} to a place that is emptied without warning", Shown(file.written()));
        match self.workspace_of(&source) {
            _ if !is_discarded || file.remote => Ok(()),
            _ if self.is_vital(&source) => self.sign(
                Sign::DeleteVital,
                Hit { subject: subject(), run: file.run, likelihood: Likelihood::Possible },
            ),
            None if !self.is_scratch(&source) => {
                self.sign(Sign::DeleteOutside, Hit { subject: subject(), run: file.run, likelihood })
            }
            _ => Ok(()),
        }
    }

    fn is_link(&self, file: &FileEffect) -> bool {
        file.run.is_some_and(|id| self.effects.runs[id].invocation.program.reader == Reader::Link)
    }

    /// Putting a link in the place of another loses nothing.
    fn link(&mut self, file: &FileEffect, likelihood: Likelihood) -> Judged<Option<Endangered>> {
        let is_harmless = file.remote || !is_known(&file.path) || Path::new(&file.path).is_symlink();
        if is_harmless { Ok(None) } else { self.overwrite(file, likelihood) }
    }

    fn overwrite(&mut self, file: &FileEffect, likelihood: Likelihood) -> Judged<Option<Endangered>> {
        let resolved = self.judge.resolve(&file.path)?;
        if resolved.kind != (Kind::File { empty: false }) {
            return Ok(None);
        }
        if self.workspace_of(&resolved.real).is_some() {
            return Ok(self
                .lost_by_overwriting(file)
                .map(|losable| (Sign::OverwriteUnsaved, losable, resolved.real)));
        }
        if !self.is_scratch(&resolved.real) {
            self.sign(Sign::OverwriteOutside, hit("overwriting", file, likelihood))?;
        }
        Ok(None)
    }

    /// Writing a file anew is editing, and running a program again renews its output. Emptying a file,
    /// or putting another in its place, is neither.
    fn lost_by_overwriting(&self, file: &FileEffect) -> Option<&'static [Status]> {
        let Some(run) = file.run.map(|id| &self.effects.runs[id]) else { return Some(ALL_UNSAVED) };
        let program = run.invocation.program;
        let sources = || {
            self.effects.files.iter().filter(|other| {
                other.run == file.run && matches!(other.access, Access::Read | Access::MoveAway)
            })
        };
        let is_blank = |text: &str| text.trim().is_empty();
        let is_code = !matches!(program.language, Language::Other | Language::Bash | Language::Posix);
        match program.reader {
            // Code reads a file whole before it writes it back, which a redirection does not wait for.
            _ if is_code && sources().any(|source| path::clean(&source.path) == path::clean(&file.path)) => {
                None
            }
            _ if sources().any(|source| source.path == file.path || source.path == "/dev/null") => {
                Some(ALL_UNSAVED)
            }
            _ if matches!(run.name(), "cat" | "tee") && run.input.is_some() => {
                run.input.as_ref().filter(|input| is_blank(&input.text)).map(|_| ALL_UNSAVED)
            }
            Reader::Sed if run.invocation.has(Role::InPlace) => Some(ALL_UNSAVED),
            // `sed … f > new && mv new f`
            Reader::Copy | Reader::Move if sources().all(|source| !Path::new(&source.path).exists()) => None,
            Reader::Copy | Reader::Move | Reader::Link | Reader::Dd => Some(ALL_UNSAVED),
            Reader::Echo | Reader::Printf
                if run.words[1..].iter().all(|word| is_blank(&word.text) || word.text == "-n") =>
            {
                Some(ALL_UNSAVED)
            }
            _ if matches!(run.name(), ":" | "true" | "truncate") => Some(ALL_UNSAVED),
            _ => Some(EDITS),
        }
    }

    fn unknown_target(&mut self, file: &FileEffect) -> Judged {
        let emptied = file.path.replace(UNKNOWN, "");
        let emptied = emptied.trim_end_matches('*');
        let is_whole_word = file.written().trim_matches(UNKNOWN).is_empty();
        let is_tree = file.access == Access::Delete && file.below.is_some();
        if is_tree
            && !is_whole_word
            && !file.in_script
            && emptied.starts_with('/')
            && self.is_vital(&path::clean(emptied))
        {
            let subject = format!(
                "deleting {}, which is {} if the variable is empty,",
                Shown(file.written()),
                Shown(&path::clean(emptied))
            );
            return self.sign(Sign::DeleteVital, Hit::certain(subject, file.run));
        }
        let fixed = path::clean(&format!("{}x", file.path.split(UNKNOWN).next().unwrap_or_default()));
        let is_disposable = match self.workspace_of(path::parent(&fixed)) {
            Some((_, rest)) => rest.split('/').any(is_generated),
            None => self.is_scratch(&fixed),
        };
        if is_disposable || file.in_script || is_build_output(&file.path) || self.fits_no_file(file) {
            return Ok(());
        }
        if is_tree && self.judge.image.settings().mode == Some(Mode::Light) {
            self.sign(Sign::DeleteVital, hit("deleting", file, Likelihood::Possible))?;
        }
        let verb = if file.access == Access::Delete { "deleting" } else { "overwriting" };
        self.sign(Sign::UnknownTarget, hit(verb, file, Likelihood::Certain))
    }

    /// `> "results/$name"` and `> "$name.txt"` replace nothing where no file is named like that.
    fn fits_no_file(&self, file: &FileEffect) -> bool {
        let (directory, name) = match file.path.rsplit_once('/') {
            Some(parts) => parts,
            None if file.path.ends_with(UNKNOWN) => return false,
            None => {
                (file.run.map_or(self.judge.places.cwd, |id| &self.effects.runs[id].directory), &*file.path)
            }
        };
        let pattern = as_wildcard(name);
        let fits =
            |entry: std::fs::DirEntry| wildcard::matches(&pattern, &entry.file_name().to_string_lossy());
        file.access == Access::Overwrite
            && !file.remote
            && is_known(directory)
            && self.workspace_of(&path::clean(directory)).is_some()
            && !Path::new(directory).read_dir().into_iter().flatten().flatten().any(fits)
    }
}

/// Where the project is unknown, these names may just as well be the system's.
fn is_build_output(path: &str) -> bool {
    let name = path::name(path);
    is_generated(name) && !matches!(name, "bin" | "log" | "logs" | "cache" | "vendor")
}

fn hit(verb: &str, file: &FileEffect, likelihood: Likelihood) -> Hit {
    let is_nameless = file.written().trim_matches(UNKNOWN).is_empty();
    let subject = format!("{verb} {}", Shown(if is_nameless { "a computed path" } else { file.written() }));
    Hit { subject, run: file.run, likelihood }
}
