//! The settings, variables and trust decisions that keep an installed hook from running.

mod claude;
mod codex_trust;
mod others;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde_json::Value;

pub use claude::claude_code;
pub use codex_trust::{codex, forget, trust};
pub use others::{copilot_cli, cursor, gemini_cli, opencode};

use super::document::Document;
use super::{Scope, Site, change};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A setting stops the hook.
    Disabled,
    /// The hook does not run until the user does something: trusts the folder, say, or starts the agent elsewhere.
    Waiting,
    /// Codex has not recorded its trust in the hook, which [`trust`] can do.
    Untrusted,
    /// The hook runs, but not everywhere.
    Partial,
}

pub struct Trouble {
    pub kind: Kind,
    pub problem: String,
    pub fix: String,
}

pub struct Search<'a> {
    /// Where the agent is started; `None` to leave any project out of it.
    start: Option<&'a Path>,
    /// What the site's file holds, or will hold.
    own: Value,
    site: &'a Site,
    found: Vec<Trouble>,
}

pub fn find(site: &Site, start: Option<&Path>, text: Option<&str>) -> Vec<Trouble> {
    let own = match text {
        Some(_) => {
            Document::parse(&site.file, text, true).map(|document| document.value()).unwrap_or_default()
        }
        None => Document::peek(&site.file),
    };
    let mut search = Search { start, own, site, found: Vec::new() };
    (site.layout.troubles)(site, &mut search);
    search.found
}

impl Search<'_> {
    fn add(&mut self, kind: Kind, problem: impl Display, fix: impl Display) {
        self.found.push(Trouble { kind, problem: problem.to_string(), fix: fix.to_string() });
    }

    fn disabled_by(&mut self, setting: &str, file: &Path) {
        let file = file.display();
        self.add(
            Kind::Disabled,
            format_args!("{setting} in {file} stops the hook"),
            format_args!("remove {setting} from {file}"),
        );
    }

    fn read(&self, file: &Path) -> Value {
        if file == self.site.file { self.own.clone() } else { Document::peek(file) }
    }

    /// The first of the files that has the key, and its value there.
    fn setting(&self, files: &[PathBuf], pointer: &str) -> Option<(PathBuf, Value)> {
        files.iter().find_map(|file| Some((file.clone(), self.read(file).pointer(pointer)?.clone())))
    }

    /// Reports the key if the first of the files that has it gives it this value.
    fn forbid(&mut self, files: &[PathBuf], pointer: &str, value: bool) {
        if let Some((file, _)) = self.setting(files, pointer).filter(|(_, found)| *found == value) {
            self.disabled_by(&format!("{} = {value}", pointer[1..].replace('/', ".")), &file);
        }
    }

    /// The agent's own files of these scopes.
    fn files(&self, scopes: &[Scope]) -> Vec<PathBuf> {
        let file = |&scope: &Scope| {
            let project = if scope.is_in_project() { self.start?.into() } else { PathBuf::new() };
            self.site.layout.file(scope, &super::Places { project, ..self.site.places.clone() })
        };
        scopes.iter().filter_map(file).collect()
    }

    /// These files of the starting directory and those above it, up to the repository's root.
    fn upwards(&self, names: &[&str]) -> Vec<PathBuf> {
        let Some(start) = self.start else { return Vec::new() };
        let places = super::Places { project: start.into(), ..self.site.places.clone() };
        places.upwards().iter().flat_map(|directory| names.iter().map(|name| directory.join(name))).collect()
    }

    fn in_own_directory(&self, name: &str) -> Vec<PathBuf> {
        Vec::from_iter(self.site.layout.own_directory(&self.site.places).map(|own| own.join(name)))
    }

    /// For an agent that reads a project's settings only where it starts.
    fn require_start_at_root(&mut self) {
        let (root, name) = (self.site.places.project.display(), self.site.layout.name());
        if self.site.scope == Scope::Project
            && self.start.is_some_and(|start| start != self.site.places.project)
        {
            let problem = format_args!("{name} does not load this hook when it is started below {root}");
            self.add(
                Kind::Waiting,
                problem,
                format_args!("start {name} in {root}, or apply with --scope user"),
            );
        }
    }

    /// Bash runs the file that `BASH_ENV` names before the hook, which can answer in its place.
    fn forbid_bash_env(&mut self, files: &[PathBuf]) {
        let sets =
            |line: &str| line.trim_start().trim_start_matches("export ").trim_start().starts_with("BASH_ENV");
        for file in files {
            if change::read(file).ok().flatten().is_some_and(|text| text.lines().any(sets)) {
                let file = file.display();
                self.add(
                    Kind::Waiting,
                    format_args!("BASH_ENV in {file} runs before the hook, and can replace it"),
                    format_args!("remove BASH_ENV from {file}"),
                );
            }
        }
    }
}
