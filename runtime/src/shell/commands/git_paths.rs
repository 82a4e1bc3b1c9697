//! The files that git's revisions and pathspecs name, and those that it lists.

use std::path::Path;
use std::rc::Rc;

use super::Call;
use crate::files::{Filter, Ignoring, Naming, Selection, Test, path};
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::effects::{Access, FileEffect};
use crate::shell::value::{Arg, Content};

impl Analysis<'_> {
    /// An operand of `git show` and its kin: `REV:path`, a path, or a revision.
    pub(super) fn revision(&mut self, word: &Arg) -> Analysed<()> {
        if let Some(pattern) = word.known().and_then(without_magic) {
            return self.past_files(&word.with_text(pattern));
        }
        let in_tree = word.text.split_once(':').map(|(_, rest)| match rest.as_bytes() {
            [b'0'..=b'3', b':', ..] => &rest[2..],
            _ => rest,
        });
        match in_tree {
            Some(file) if file.is_empty() || file.starts_with(['/', '(', '!', '^']) => Ok(()),
            Some(file) if file.starts_with("./") || file.starts_with("../") => {
                self.touch(&word.with_text(file), Access::Read, None)
            }
            Some(file) => self.touch(&word.with_text(path::join(&self.top(), file)), Access::Read, None),
            // What git itself prints into this place is a commit.
            None if !word.sources.is_empty()
                && word.sources.runs().all(|id| self.effects.runs[id].name() == "git")
                && word.origin == Default::default()
                && word.known().is_none() =>
            {
                Ok(())
            }
            None if word.known().is_some_and(|text| {
                !text.contains(['.', '/']) || text.contains("..") && !text.contains("../")
            }) && !Path::new(&self.absolute(&word.text)).exists() =>
            {
                Ok(())
            }
            None => self.touch(word, Access::Read, None),
        }
    }

    /// A pathspec that selects among the files of any commit, of which only today's can be looked up.
    fn past_files(&mut self, pattern: &Arg) -> Analysed<()> {
        let tracked = Filter { ignoring: Ignoring::Untracked, ..Filter::default() };
        let has_wildcard = pattern.text.contains(['*', '?', '[']);
        self.pathspec(pattern, Access::Read, has_wildcard.then(|| Rc::new(tracked)))?;
        let shortest = pattern.text.replace("**/", "").replace("*/", "").replace('*', "");
        self.touch(&Arg { possible: true, ..pattern.with_text(shortest) }, Access::Read, None)
    }

    /// The top of the working tree, or the current directory if there is none.
    pub(super) fn top(&self) -> String {
        self.repository()
            .map_or_else(|| self.frame.directory.to_string(), |r| r.root().to_string_lossy().into())
    }

    /// A path as git takes it: wildcards cross directories, and `:/` starts from the top.
    pub(super) fn pathspec(&mut self, word: &Arg, access: Access, below: Option<Rc<Filter>>) -> Analysed<()> {
        let text = word.text.as_str();
        if text.starts_with(":!") || text.starts_with(":^") || text.starts_with(":(exclude") {
            return Ok(());
        }
        if let Some(magic) = text.strip_prefix(':') {
            let rest = magic.strip_prefix('/').unwrap_or("");
            return self.pathspec(&word.with_text(path::join(&self.top(), rest)), access, below);
        }
        let has_wildcard = word.known().is_some() && text.contains(['*', '?', '[']);
        if has_wildcard && access == Access::Delete {
            let names = self.git_files(std::slice::from_ref(word), Ignoring::Untracked, true);
            return self.touch(&self.text_of(&names), access, None);
        }
        let Some(filter) = below.as_deref().filter(|_| has_wildcard) else {
            return self.touch(word, access, below);
        };
        let test = Test::selecting(Test::path(format!("*{}", text.trim_start_matches("./"))), Vec::new());
        self.touch(&word.with_text("."), access, Some(Rc::new(Filter { test: Some(test), ..filter.clone() })))
    }

    /// The files below the current directory that `paths` may select; all of them if there are no paths.
    fn git_files(&self, paths: &[Arg], ignoring: Ignoring, all: bool) -> Content {
        let is_below = |text: &str| !text.starts_with([':', '/']) && !text.contains("..");
        if !paths.iter().all(|path| path.known().is_some_and(is_below)) || self.repository().is_none() {
            return Content::Unknown;
        }
        let cleaned = paths.iter().map(|word| path::clean(&format!("/{}", word.text)));
        let tests =
            cleaned.flat_map(|path| [format!(".{path}"), format!(".{}/*", path.trim_end_matches('/'))]);
        let wanted = Test::Any(tests.map(Test::path).collect());
        let test = (!paths.is_empty()).then(|| Test::selecting(wanted, Vec::new()));
        let filter = Rc::new(Filter { ignoring, test, ..Filter::default() });
        let starts = vec![(self.frame.directory.to_string(), ".".into())];
        Content::Names { selection: Rc::new(Selection { starts, filter, naming: Naming::Files }), all }
    }

    /// What is unchanged on disk may not be so once the line's earlier commands have run.
    fn skipping_unchanged(&self) -> Ignoring {
        let changes = |file: &FileEffect| file.access.changes() && file.path != "/dev/null";
        match self.effects.rewrites.is_empty() && !self.effects.files.iter().any(changes) {
            true => Ignoring::Unchanged,
            false => Ignoring::Untracked,
        }
    }

    pub(super) fn git_ls_files(&mut self, call: &Call) -> Analysed<Outcome> {
        let invocation = &call.invocation;
        self.operands(call)?;
        // Other options change which repository is listed, or how.
        let is_plain = |name: &str| ["-z", "-c", "--cached", "-m", "--modified"].contains(&name);
        Ok(Outcome::printing(match invocation.options.iter().all(|option| is_plain(&option.name)) {
            true if invocation.has_option("--modified") && !invocation.has_option("--cached") => {
                self.git_files(&invocation.operands, self.skipping_unchanged(), false)
            }
            true => self.git_files(&invocation.operands, Ignoring::Untracked, false),
            false => Content::Unknown,
        }))
    }

    pub(super) fn git_diff(&mut self, call: &Call) -> Analysed<Outcome> {
        let (invocation, outcome) = (&call.invocation, self.operands(call)?);
        let is_about_others = ["--no-index", "--relative", "--git-dir", "--work-tree", "--line-prefix"];
        if !invocation.has_option("--name-only")
            || is_about_others.iter().any(|name| invocation.has_option(name))
        {
            return Ok(outcome);
        }
        let after_separator = call.words.iter().rev().position(|word| word.text == "--").unwrap_or(0);
        let (revisions, paths) =
            invocation.operands.split_at(invocation.operands.len().saturating_sub(after_separator));
        let is_against_head = revisions.iter().all(|word| word.text == "HEAD");
        let ignoring = if is_against_head { self.skipping_unchanged() } else { Ignoring::Untracked };
        // The names are printed from the top, but pathspecs start where git is run.
        let top = self.top();
        let paths = if top == *self.frame.directory { paths } else { &[] };
        self.frame.directory = top.into();
        Ok(Outcome::printing(self.git_files(paths, ignoring, false)))
    }
}

/// The pattern of a word that can only be a pathspec, unless it is one that excludes.
fn without_magic(text: &str) -> Option<&str> {
    match text.strip_prefix(":(").and_then(|rest| rest.split_once(')')) {
        Some((magic, pattern)) => (!magic.contains("exclude")).then_some(pattern),
        None => text
            .strip_prefix(":/")
            .or((text.contains(['*', '?', '[']) && !text.contains(':')).then_some(text)),
    }
}
