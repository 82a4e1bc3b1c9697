//! git commands that put files of the working tree back, or remove them.

use std::path::Path;

use super::Call;
use crate::files::path;
use crate::git::Status;
use crate::programs::Reader;
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::effects::{Access, Narrowing, Rewrite};
use crate::shell::value::{Arg, is_known};

const EDITS: [Status; 3] = [Status::Modified, Status::Missing, Status::Staged];

impl Analysis<'_> {
    fn rewrite(
        &mut self,
        call: &Call,
        paths: Option<&[Arg]>,
        undoes: &[Status],
        revision: Option<&Arg>,
    ) -> Analysed<Outcome> {
        paths.into_iter().flatten().try_for_each(|path| self.touch(path, Access::List, None))?;
        // No repository that is found from here says what another working tree would get.
        if call.invocation.has_option("--work-tree") || self.state.variables.contains_key("GIT_WORK_TREE") {
            self.touch(&Arg::unknown(), Access::Extract, None)?;
        }
        // git's own wildcards and magic are taken for the whole tree.
        let is_plain = |paths: &&[Arg]| {
            paths
                .iter()
                .flat_map(Arg::values)
                .all(|p| is_known(&p) && !p.starts_with(':') && !p.contains(['*', '?', '[']))
        };
        let paths = paths.filter(is_plain).map(|paths| {
            paths.iter().flat_map(Arg::values).map(|p| path::clean(&self.absolute(&p))).collect()
        });
        let revision = revision.map(|word| word.text.clone()).filter(|text| text != "HEAD");
        let keeps = call.program().reader == Reader::GitStash;
        self.has_removed = true;
        self.effects.rewrites.push(Rewrite {
            paths,
            directory: self.frame.directory.clone(),
            undoes: undoes.into(),
            revision,
            keeps,
            narrows: None,
            run: call.id,
        });
        Ok(Outcome::unknown())
    }

    pub(super) fn git_clean(&mut self, call: &Call) -> Analysed<Outcome> {
        let invocation = &call.invocation;
        let undoes: &[Status] = match () {
            () if invocation.has_option("--dry-run") => return Ok(Outcome::unknown()),
            () if invocation.has_option("-X") => &[Status::Ignored],
            () if invocation.has_option("-x") => &[Status::Untracked, Status::Ignored],
            () => &[Status::Untracked],
        };
        let here = [Arg::new(".")];
        self.rewrite(
            call,
            Some(if invocation.operands.is_empty() { &here } else { &invocation.operands }),
            undoes,
            None,
        )
    }

    pub(super) fn git_stash(&mut self, call: &Call) -> Analysed<Outcome> {
        let invocation = &call.invocation;
        let (verb, rest) =
            invocation.operands.split_first().map_or(("push", &[][..]), |(verb, rest)| (&verb.text, rest));
        let mut undoes = EDITS.to_vec();
        undoes.extend(
            ["--include-untracked", "--all"]
                .iter()
                .any(|name| invocation.has_option(name))
                .then_some(Status::Untracked),
        );
        undoes.extend(invocation.has_option("--all").then_some(Status::Ignored));
        match verb {
            "list" | "show" | "drop" | "clear" | "create" | "store" => Ok(Outcome::unknown()),
            // What this very line stashed has been judged already.
            "pop" | "apply" | "branch" if self.effects.rewrites.iter().any(|rewrite| rewrite.keeps) => {
                Ok(Outcome::unknown())
            }
            "pop" | "apply" | "branch" => {
                let entry =
                    rest.last().filter(|_| verb != "branch" || rest.len() > 1).map_or("0", |word| &word.text);
                let revision =
                    if entry.parse::<u32>().is_ok() { format!("stash@{{{entry}}}") } else { entry.into() };
                self.rewrite(call, None, &[], Some(&Arg::new(revision)))
            }
            "push" => self.rewrite(call, Some(rest).filter(|paths| !paths.is_empty()), &undoes, None),
            _ => self.rewrite(call, None, &undoes, None),
        }
    }

    pub(super) fn git_reset(&mut self, call: &Call) -> Analysed<Outcome> {
        let (invocation, revision) = (&call.invocation, call.invocation.operands.first());
        match () {
            () if invocation.has_option("--hard") => self.rewrite(call, None, &EDITS, revision),
            () if invocation.has_option("--merge") || invocation.has_option("--keep") => {
                self.rewrite(call, None, &[], revision)
            }
            () => Ok(Outcome::unknown()),
        }
    }

    pub(super) fn git_checkout(&mut self, call: &Call) -> Analysed<Outcome> {
        let (invocation, operands) = (&call.invocation, call.invocation.operands.as_slice());
        let after_separator = call.words.iter().rev().position(|word| word.text == "--");
        let lists_files = |id: usize| {
            matches!(
                self.effects.runs[id].invocation.program.name(),
                "git diff" | "git ls-files" | "git status"
            )
        };
        let is_path = |word: &Arg| {
            word.text.contains('*')
                || word.sources.runs().any(lists_files)
                || word.known().is_some()
                    && Path::new(&self.absolute(&word.text)).exists()
                    && !self.repository().is_some_and(|r| r.is_revision(&word.text).unwrap_or(false))
        };
        let paths = match (after_separator, operands) {
            (Some(count), _) => count.min(operands.len()),
            (None, [first, ..]) if is_path(first) => operands.len(),
            (None, _) => operands.len().saturating_sub(1),
        };
        let (revision, paths) = operands.split_at(operands.len() - paths);
        let is_forced = invocation.has_option("--force") || invocation.has_option("--discard-changes");
        match (revision.first(), paths) {
            (_, []) if is_forced => self.rewrite(call, None, &EDITS, None),
            (_, []) => Ok(Outcome::unknown()),
            (None, paths) => self.rewrite(call, Some(paths), &EDITS[..2], None),
            (revision, paths) => self.rewrite(call, Some(paths), &EDITS, revision),
        }
    }

    pub(super) fn git_read_tree(&mut self, call: &Call) -> Analysed<Outcome> {
        let invocation = &call.invocation;
        match invocation.operands.last() {
            _ if !invocation.has_option("-u") => Ok(Outcome::unknown()),
            Some(tree) => self.rewrite(
                call,
                None,
                if invocation.has_option("--reset") { &EDITS } else { &[] },
                Some(tree),
            ),
            None => self.narrow(call, Narrowing::Unknown),
        }
    }

    pub(super) fn git_sparse_checkout(&mut self, call: &Call) -> Analysed<Outcome> {
        let invocation = &call.invocation;
        let Some((verb, kept)) = invocation.operands.split_first() else { return Ok(Outcome::unknown()) };
        let is_cone = !invocation.has_option("--no-cone")
            && !invocation.has_option("--stdin")
            && kept.iter().all(|word| word.known().is_some());
        match &*verb.text {
            "list" | "add" | "disable" | "check-rules" => Ok(Outcome::unknown()),
            "set" | "init" if is_cone => {
                let kept = kept.iter().map(|word| path::clean(&self.absolute(&word.text))).collect();
                self.narrow(call, Narrowing::Cone(kept))
            }
            _ => self.narrow(call, Narrowing::Unknown),
        }
    }

    fn narrow(&mut self, call: &Call, narrowing: Narrowing) -> Analysed<Outcome> {
        let outcome = self.rewrite(call, None, &[], None)?;
        if let Some(rewrite) = self.effects.rewrites.last_mut() {
            rewrite.narrows = Some(narrowing);
        }
        Ok(outcome)
    }

    pub(super) fn git_restore(&mut self, call: &Call) -> Analysed<Outcome> {
        let invocation = &call.invocation;
        let (staged, worktree) = (invocation.has_option("--staged"), invocation.has_option("--worktree"));
        if staged && !worktree {
            return Ok(Outcome::unknown());
        }
        let paths = Some(invocation.operands.as_slice()).filter(|paths| !paths.is_empty());
        self.rewrite(call, paths, if staged { &EDITS } else { &EDITS[..2] }, invocation.value("--source"))
    }
}
