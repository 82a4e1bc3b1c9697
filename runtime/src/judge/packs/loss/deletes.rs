//! Deleting, and moving that comes to the same.

use std::path::Path;

use super::{ALL_UNSAVED, EDITS, Endangered, Hit, Review, hit, is_build_output};
use crate::files::{Ignoring, is_generated, path};
use crate::judge::Judged;
use crate::judge::findings::Likelihood;
use crate::packs::Sign;
use crate::programs::Reader;
use crate::shell::{Access, FileEffect, Shown};

impl Review<'_, '_> {
    pub(super) fn delete(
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
    pub(super) fn move_away(&mut self, file: &FileEffect, position: usize, likelihood: Likelihood) -> Judged {
        let source = path::clean(&file.path);
        if self.is_system_or_a_home(&source) {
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

    /// `find … -empty -delete`
    pub(super) fn takes_only_empty_files(&self, file: &FileEffect) -> bool {
        let Some(find) = file.run.map(|id| &self.effects.runs[id]).filter(|run| run.name() == "find") else {
            return false;
        };
        let at = |wanted: &[&str]| find.words.iter().position(|word| wanted.contains(&&*word.text));
        at(&["-o", "-or", ",", "("]).is_none()
            && at(&["-empty"]).is_some_and(|empty| {
                Some(empty) < at(&["-delete"]) && !matches!(&*find.words[empty - 1].text, "!" | "-not")
            })
    }
}
