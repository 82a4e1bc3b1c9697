//! Targets that are known only in part.

use std::path::Path;

use super::{Hit, Review, hit, is_build_output};
use crate::files::{is_generated, path};
use crate::judge::Judged;
use crate::judge::findings::Likelihood;
use crate::packs::Sign;
use crate::settings::Mode;
use crate::shell::{Access, FileEffect, Shown, UNKNOWN, as_wildcard, is_known};
use crate::wildcard;

impl Review<'_, '_> {
    pub(super) fn unknown_target(&mut self, file: &FileEffect) -> Judged {
        let emptied = file.path.replace(UNKNOWN, "");
        let emptied = emptied.trim_end_matches('*');
        let is_whole_word = file.written().trim_matches(UNKNOWN).is_empty();
        let is_tree = file.access == Access::Delete && file.below.is_some();
        if is_tree
            && !is_whole_word
            && !file.in_script
            && !self.is_adrift(file)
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

    /// Whether the path is written out, and all that is unknown is where the shell stood when the line began.
    pub(in crate::judge::packs) fn is_adrift(&self, file: &FileEffect) -> bool {
        let start = self.effects.runs.first().map(|run| &run.directory);
        !file.remote
            && !is_known(&file.path)
            && is_known(file.written())
            && start.is_none_or(|start| !is_known(start))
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
