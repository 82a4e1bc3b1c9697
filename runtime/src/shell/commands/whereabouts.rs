//! Where a program lies, which says whether its name can be believed.

use std::path::Path;

use crate::files::path;
use crate::programs::{Program, Trait};
use crate::shell::analysis::Analysis;
use crate::shell::value::{Arg, UNKNOWN, is_known};

const TEMPORARY: &str =
    "/tmp /var/tmp /dev/shm /var/folders /private/tmp /private/var/tmp /private/var/folders";
/// The names of directories that are put on `PATH`.
const PROGRAM_DIRECTORIES: [&str; 4] = ["bin", ".bin", "sbin", "shims"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// The system's directories, and those that package managers put on `PATH`.
    Installed,
    /// Elsewhere among the hidden files at home.
    Packaged,
    /// Elsewhere in a workspace or at home.
    Own,
    Temporary,
}

impl Analysis<'_> {
    pub(super) fn place(&self, file: &str) -> Place {
        let file = path::clean(file);
        let is_on_path = is_on_path(&file);
        let mut roots = self.surroundings.workspaces.iter().filter_map(|root| root.to_str());
        if let Some(rest) = roots.find_map(|root| path::below(root, &file)) {
            // `.venv/bin/x` and `node_modules/.bin/x`, but not `bin/x`.
            let is_package = is_on_path && rest.rsplit('/').skip(2).any(holds_packages);
            return if is_package { Place::Installed } else { Place::Own };
        }
        match path::below(self.surroundings.home, &file) {
            Some(_) if is_on_path => Place::Installed,
            Some(rest) if rest.starts_with('.') => Place::Packaged,
            Some(_) => Place::Own,
            None if TEMPORARY.split(' ').any(|root| path::is_within(root, &file)) => Place::Temporary,
            None => Place::Installed,
        }
    }

    /// Whether `word` starts a file that only has the name of `program`: by its path, or by the line's own `PATH`.
    pub(super) fn is_namesake(&self, word: &Arg, program: &Program) -> bool {
        let is_unvouched = |file: &str| match self.place(file) {
            _ if !is_known(file) || self.written.contains_key(&path::clean(file)) => true,
            Place::Installed => false,
            // A policy names a project's own scripts by their base names too.
            Place::Own => !program.name().is_empty() && !program.has(Trait::InProject),
            Place::Packaged | Place::Temporary => true,
        };
        if word.text.contains('/') {
            return word.values().iter().any(|text| is_unvouched(&self.absolute(text)));
        }
        let Some(search) = self.state.variables.get("PATH") else { return false };
        let lists = search.values.iter().flat_map(|value| value.iter());
        // An unknown part is the `PATH` that the shell came with.
        let directories = lists.flat_map(|list| list.text.split(':')).filter(|text| !text.contains(UNKNOWN));
        directories.map(|directory| path::join(&self.absolute(directory), &word.text)).any(|file| {
            is_unvouched(&file)
                && (self.written.contains_key(&path::clean(&file)) || Path::new(&file).is_file())
        })
    }
}

pub(super) fn is_on_path(file: &str) -> bool {
    PROGRAM_DIRECTORIES.contains(&path::name(path::parent(file)))
}

fn holds_packages(directory: &str) -> bool {
    directory.contains("venv")
        || matches!(directory, "node_modules" | "vendor" | "env" | ".tox" | ".nox" | ".pixi")
}
