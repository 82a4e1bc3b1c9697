//! Telling an edit from an overwrite that loses what a file held.

use std::path::Path;

use super::{ALL_UNSAVED, EDITS, Endangered, Review, hit};
use crate::files::{Kind, path};
use crate::git::Status;
use crate::judge::Judged;
use crate::judge::findings::Likelihood;
use crate::packs::Sign;
use crate::programs::{Language, Reader, Role};
use crate::shell::{Access, FileEffect, is_known};

impl Review<'_, '_> {
    pub(super) fn is_link(&self, file: &FileEffect) -> bool {
        file.run.is_some_and(|id| self.effects.runs[id].invocation.program.reader == Reader::Link)
    }

    /// Putting a link in the place of another loses nothing.
    pub(super) fn link(&mut self, file: &FileEffect, likelihood: Likelihood) -> Judged<Option<Endangered>> {
        let is_harmless = file.remote || !is_known(&file.path) || Path::new(&file.path).is_symlink();
        if is_harmless { Ok(None) } else { self.overwrite(file, likelihood) }
    }

    pub(super) fn overwrite(
        &mut self,
        file: &FileEffect,
        likelihood: Likelihood,
    ) -> Judged<Option<Endangered>> {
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
            _ if is_code && self.is_read_first(file) => None,
            _ if sources().any(|source| source.path == file.path || source.path == "/dev/null") => {
                Some(ALL_UNSAVED)
            }
            _ if matches!(run.name(), "cat" | "tee") && run.input.is_some() => {
                run.input.as_ref().filter(|input| is_blank(&input.text)).map(|_| ALL_UNSAVED)
            }
            Reader::Sed if run.invocation.has(Role::InPlace) => Some(ALL_UNSAVED),
            // `sed … f > new && mv new f`
            Reader::Copy | Reader::Move if sources().all(|source| !Path::new(&source.path).exists()) => None,
            // `sed … f > new && cat new > f`
            Reader::Cat if sources().any(|source| self.is_written_before(source)) => None,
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

    /// Whether the command has read the file by the time that it opens it for writing.
    fn is_read_first(&self, file: &FileEffect) -> bool {
        let mut earlier = self.effects.files.iter().take_while(|other| !std::ptr::eq(*other, file));
        earlier.any(|other| {
            other.run == file.run
                && other.access == Access::Read
                && path::clean(&other.path) == path::clean(&file.path)
        })
    }

    fn is_written_before(&self, file: &FileEffect) -> bool {
        let writes = |earlier: &FileEffect| {
            earlier.run < file.run && earlier.access == Access::Overwrite && earlier.path == file.path
        };
        self.effects.files.iter().take(256).any(writes)
    }
}
