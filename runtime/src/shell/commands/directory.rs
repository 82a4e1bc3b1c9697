//! `cd` and its kin, and the directories that a line makes before it enters them.

use std::fs;
use std::path::Path;
use std::rc::Rc;

use super::Call;
use crate::files::path;
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::effects::Access;
use crate::shell::value::{Arg, Content, UNKNOWN, is_known};

/// The variable that holds what `pushd` has put aside.
const STACK: &str = "directory stack";

impl Analysis<'_> {
    pub(super) fn change_directory(&mut self, call: &Call) -> Analysed<Outcome> {
        let is_option = |word: &&Arg| {
            word.text.len() > 1
                && word.text.starts_with('-')
                && word.text[1..].chars().all(|c| "LPe@qs-".contains(c))
        };
        let operands: Vec<&Arg> = call.words[1..].iter().skip_while(is_option).collect();
        let first = |value: Rc<[Arg]>| value.first().cloned().unwrap_or_else(Arg::unknown);
        let (before, here) = (self.state.clone(), Arg::new(&*self.frame.directory));
        let target = match (call.name(), operands.as_slice()) {
            ("popd", []) => {
                let stack = self.lookup(STACK);
                self.state.set(
                    STACK,
                    stack.get(1..).filter(|rest| !rest.is_empty()).unwrap_or(&[Arg::unknown()]).into(),
                );
                first(stack)
            }
            ("cd" | "chdir", []) => first(self.lookup("HOME")),
            (_, [only]) if only.text == "-" => first(self.lookup("OLDPWD")),
            ("cd" | "chdir" | "pushd", [only]) if !only.text.starts_with(['+', '-']) => (*only).clone(),
            _ => Arg::unknown(),
        };
        if call.name() == "pushd" {
            let stack = self.lookup(STACK);
            self.state.set(STACK, std::iter::once(here.clone()).chain(stack.iter().cloned()).collect());
        }
        self.touch(&target, Access::List, None)?;
        let searches_path = self.state.variables.contains_key("CDPATH")
            && !matches!(target.text.split('/').next(), Some("" | "." | ".."));
        let directories =
            if searches_path { vec![UNKNOWN.to_string().into()] } else { self.destinations(&target) };
        let cannot_fail = directories.iter().all(|directory| self.can_enter(directory));
        self.state.directories = Rc::new([]);
        self.state.perhaps_move(&directories);
        self.state.set("OLDPWD", Rc::new([here]));
        Rc::make_mut(&mut self.state.variables).remove("PWD");
        let failed = if cannot_fail {
            before.never()
        } else {
            crate::shell::state::State { directories: Rc::new([self.frame.directory.clone()]), ..before }
        };
        let prints = !matches!(call.name(), "cd" | "chdir") || operands.iter().any(|word| word.text == "-");
        Ok(Outcome {
            on_failure: Some(failed),
            output: if prints { Content::Unknown } else { Content::Nothing },
        })
    }

    fn destinations(&self, target: &Arg) -> Vec<Rc<str>> {
        let mut directories: Vec<Rc<str>> = Vec::new();
        for written in target.values() {
            let absolute = self.absolute(&written);
            if !is_known(&absolute) {
                directories.push(absolute.into());
                continue;
            }
            // The shell cancels `link/..` as text, unless told not to or that leads nowhere.
            let cleaned = path::clean(&absolute);
            let physical = written.contains("..").then(|| fs::canonicalize(&absolute).ok()).flatten();
            let physical = physical.filter(|real| fs::canonicalize(&cleaned).ok().as_ref() != Some(real));
            directories.extend(physical.map(|real| real.to_string_lossy().into()));
            directories.push(cleaned.into());
        }
        if directories.is_empty() { vec![self.frame.directory.clone()] } else { directories }
    }

    fn can_enter(&self, directory: &str) -> bool {
        if self.made.iter().any(|made| path::is_within(directory, made)) {
            return true;
        }
        // Looking up `.` inside takes the same permission as entering.
        let is_as_it_looks = self.surroundings.uses_disk && !self.has_removed && !self.frame.remote;
        is_as_it_looks && is_known(directory) && Path::new(&format!("{directory}/.")).is_dir()
    }

    pub(super) fn mkdir(&mut self, call: &Call) -> Analysed<Outcome> {
        for directory in &call.invocation.operands {
            self.touch(directory, Access::List, None)?;
            let made = path::clean(&self.absolute(&directory.text));
            let mut existing = path::ancestors(&made).map(Path::new).filter(|path| path.exists());
            if directory.known().is_some() && !directory.possible && existing.next().is_some_and(Path::is_dir)
            {
                self.made.push(made.clone());
            }
        }
        Ok(Outcome::default())
    }
}
