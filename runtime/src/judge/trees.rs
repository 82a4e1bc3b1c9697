//! Applies the file rules to everything that a program reaches below a directory.

use std::cell::OnceCell;
use std::ops::ControlFlow;
use std::path::Path;

use super::findings::{Finding, Likelihood, Topic};
use super::guards::{self, Position};
use super::{Judge, Judged};
use crate::files::{Entry, Filter, Ignoring, Resolved, Visitor, path, walk};
use crate::git::{Next, Repository, Status};
use crate::settings::Containing;
use crate::shell::{Access, FileEffect, Shown};
use crate::{Decision, List, Rule};

struct Tree<'a, 'j> {
    judge: &'a mut Judge<'j>,
    file: &'a FileEffect,
    /// The names of the directory that the walk starts in.
    starts: &'a [String],
    real: &'a str,
    repository: OnceCell<Option<Repository>>,
    likelihood: Likelihood,
    /// The lists whose rules apply below it.
    lists: Vec<List>,
    is_closed: bool,
    follows_links: bool,
    outcome: Judged,
}

impl Judge<'_> {
    pub(super) fn tree(
        &mut self,
        file: &FileEffect,
        start: &Resolved,
        filter: &Filter,
        likelihood: Likelihood,
    ) -> Judged {
        // Removing or moving a link leaves what it leads to alone.
        let is_link_alone = start.is_link && matches!(file.access, Access::Delete | Access::MoveAway);
        if is_link_alone || self.findings.denies() {
            return Ok(());
        }
        let applies = self.image.settings().containing != Containing::Ignore;
        let mut lists = if applies { vec![List::FilesDeny, List::FilesAsk] } else { Vec::new() };
        lists.extend(file.access.changes().then_some(List::FilesReadOnly));
        lists.retain(|&list| self.has_rules(&[list]));
        let is_closed = applies && self.is_closed(List::FilesAllow);
        let (home, deadline) = (Path::new(self.places.home), self.context.deadline);
        let follows_links = filter.follows_links;
        let mut tree = Tree {
            judge: self,
            file,
            starts: &start.forms,
            real: &start.real,
            repository: OnceCell::new(),
            likelihood,
            lists,
            is_closed,
            follows_links,
            outcome: Ok(()),
        };
        let walked = walk(&start.real, file.written(), filter, home, deadline, &mut tree);
        tree.outcome?;
        if let Err(error) = walked {
            let finding = Finding::new(Decision::Deny, Topic::File, Rule::Containing, likelihood);
            self.findings.offer(finding, || {
                format!("{} cannot be checked, as {error}, and so access to it", Shown(file.written()))
            });
        }
        Ok(())
    }
}

impl Tree<'_, '_> {
    fn forms(&mut self, entry: &Entry<'_>) -> Vec<String> {
        let mut forms: Vec<_> = self.starts.iter().map(|start| path::join(start, entry.relative)).collect();
        if entry.is_behind_link || entry.is_link && !entry.is_unfollowed_link {
            let linked = self.judge.links.forms(&forms[forms.len() - 1]);
            forms.extend(linked.into_iter().skip(1));
        }
        forms
    }

    fn check(&mut self, entry: &Entry<'_>) -> Judged {
        let (forms, file) = (self.forms(entry), self.file);
        let subject =
            || format!("access to {}, which holds {},", Shown(file.written()), Shown(entry.relative));
        let private = self.judge.private();
        if let Some(builtin) = forms.iter().find_map(|form| private.closed(form)) {
            self.judge.findings.offer(guards::finding(builtin, self.likelihood), subject);
        }
        if self.lists.is_empty() && !self.is_closed {
            return Ok(());
        }
        let Some(mut finding) = self.judge.rule_finding(&forms, file, self.likelihood)? else {
            return Ok(());
        };
        if finding.decision != Decision::Allow && self.is_staged_already(entry) {
            return Ok(());
        }
        let is_read_only = matches!(finding.rule, Rule::Listed(rule) if rule.list == List::FilesReadOnly);
        match self.judge.image.settings().containing {
            // A tool that is given a whole project is not taken to rewrite each file in it.
            _ if finding.decision == Decision::Allow || is_read_only && !file.access.changes() => {
                return Ok(());
            }
            Containing::Ignore if !is_read_only => return Ok(()),
            Containing::Ask if !is_read_only => finding.decision = Decision::Ask,
            _ => {}
        }
        self.judge.findings.offer(finding, subject);
        Ok(())
    }

    /// `git add` does nothing with a tracked file that has not changed.
    fn is_staged_already(&self, entry: &Entry<'_>) -> bool {
        if self.file.below.as_ref().is_none_or(|filter| filter.ignoring != Ignoring::AsGit) {
            return false;
        }
        let file = Path::new(self.real).join(entry.relative);
        let (home, deadline) = (Path::new(self.judge.places.home), self.judge.context.deadline);
        let repository =
            self.repository.get_or_init(|| Repository::discover(Path::new(self.real), home, deadline));
        repository.as_ref().is_some_and(|repository| {
            let mut is_changed = false;
            let compared = repository.changes(&[&file], &[Status::Modified], |_| {
                is_changed = true;
                Next::Stop
            });
            compared.is_ok() && !is_changed && repository.is_tracked(&file).unwrap_or(false)
        })
    }

    fn may_matter(&mut self, directory: &Entry<'_>) -> Judged<bool> {
        // A link anywhere below could lead to a protected file.
        if self.is_closed || self.follows_links && !self.lists.is_empty() {
            return Ok(true);
        }
        for form in self.forms(directory) {
            let judge = &mut *self.judge;
            let holds_rules = !self.lists.is_empty() && judge.places.lie_below(&form);
            if holds_rules || judge.private().position(&form) != Position::Apart {
                return Ok(true);
            }
            for anchored in judge.places.anchored(&form) {
                for &list in &self.lists {
                    if judge.image.may_match_below(list, anchored.anchor, &anchored.path)? {
                        return Ok(true);
                    }
                }
            }
        }
        // Under the built-ins alone only links matter, and installed packages are not searched for those.
        Ok(self.follows_links && !crate::files::is_generated(directory.name) && directory.name != ".git")
    }
}

impl Visitor for Tree<'_, '_> {
    fn visit(&mut self, entry: &Entry<'_>) -> ControlFlow<()> {
        if self.outcome.is_ok() {
            self.outcome = self.check(entry);
        }
        if self.outcome.is_err() || self.judge.findings.denies() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn enters(&mut self, directory: &Entry<'_>) -> bool {
        self.may_matter(directory).unwrap_or_else(|failure| {
            self.outcome = Err(failure);
            false
        })
    }
}
