//! The policy's file rules, for one path at a time.

use super::findings::{Finding, Likelihood, Topic};
use super::{Failure, Judge, Judged, Scope};
use crate::files::{Kind, Resolved, path};
use crate::image::Matches;
use crate::shell::{Access, FileEffect, Shown, UNKNOWN};
use crate::{Decision, Fault, List};

/// No policy means to close these.
const SINKS: [&str; 3] = ["/dev/null", "/dev/stdout", "/dev/stderr"];

impl Judge<'_> {
    pub(super) fn file(&mut self, file: &FileEffect) -> Judged {
        if SINKS.contains(&&*file.path)
            && matches!(file.access, Access::Read | Access::Use | Access::Modify | Access::Overwrite)
        {
            return Ok(());
        }
        let subject = || format!("access to {}", Shown(file.written()));
        for finding in self.certain_tail(file)?.into_iter().chain(self.unknown_path(file)) {
            self.findings.offer(finding, subject);
        }
        if file.path.contains(UNKNOWN) {
            return Ok(());
        }
        let likelihood = if file.certain_from == 0 { Likelihood::Certain } else { Likelihood::Possible };
        let resolved = self.resolve(&file.path)?;
        if let Some(finding) = self.guard_finding(file, &resolved, likelihood) {
            self.findings.offer(finding, subject);
        }
        let is_unpacked = file.access == Access::Extract && resolved.kind == Kind::Missing;
        let mut finding = self.rule_finding(&resolved.forms, file, likelihood)?;
        if is_unpacked && finding.is_some() {
            // Archives are full of test keys and sample settings, and a new one replaces nothing.
            let anywhere = self.image.match_file_anywhere(&resolved.real[1..])?;
            let by_name = objection(anywhere, file.access, likelihood).map(|finding| finding.rule);
            finding.take_if(|finding| Some(&finding.rule) == by_name.as_ref());
        }
        finding.into_iter().for_each(|finding| self.findings.offer(finding, subject));
        match &file.below {
            Some(filter) if resolved.kind == Kind::Directory => {
                self.tree(file, &resolved, filter, likelihood)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn resolve(&mut self, path: &str) -> Judged<Resolved> {
        self.links.resolve(path).map_err(|_| {
            let reason =
                format!("access to {} is blocked because its symbolic links form a loop", Shown(path));
            Failure::new(Fault::UnresolvablePath, reason)
        })
    }

    /// What the rules say of a file that goes by all of `forms`.
    pub(super) fn rule_finding(
        &self,
        forms: &[String],
        file: &FileEffect,
        likelihood: Likelihood,
    ) -> Judged<Option<Finding>> {
        let (mut worst, mut allowed, mut is_covered) = (Matches::default(), None, true);
        for form in forms {
            let matches = self.matches(form)?;
            is_covered &= matches.allow.or(matches.ask).or(matches.except).is_some();
            allowed = allowed.or(matches.allow);
            worst.merge(if matches.except.is_some() {
                Matches { ask: None, deny: None, ..matches }
            } else {
                matches
            });
        }
        let objection = objection(worst, file.access, likelihood);
        let needs_rule =
            self.is_closed(List::FilesAllow) && file.access != Access::Execute && !file.in_script;
        Ok(match objection {
            Some(finding) if finding.decision == Decision::Deny => Some(finding),
            _ if needs_rule && !is_covered => Some(Finding::uncovered(Topic::File)),
            Some(finding) => Some(finding),
            None => allowed
                .filter(|_| self.scope == Scope::Tool)
                .map(|index| Finding::listed(Topic::File, List::FilesAllow, index, Likelihood::Certain)),
        })
    }

    fn matches(&self, path: &str) -> Judged<Matches> {
        let mut all = Matches::default();
        for anchored in self.places.anchored(path) {
            let matches = self.image.match_file(anchored.anchor, &anchored.path)?;
            all.merge(if anchored.is_exact {
                matches
            } else {
                Matches { allow: None, except: None, ..matches }
            });
        }
        Ok(all)
    }

    /// Rules that match anywhere are certain whatever comes before the end of the path.
    fn certain_tail(&self, file: &FileEffect) -> Judged<Option<Finding>> {
        let is_in_doubt = file.certain_from > 0 && file.access != Access::Extract;
        let tail = match file.path.contains(UNKNOWN) {
            _ if !is_in_doubt || file.certain_from == file.path.len() && !file.path.ends_with(UNKNOWN) => {
                return Ok(None);
            }
            true => &file.path,
            false => &file.path[file.certain_from..],
        };
        let matches =
            self.image.match_file_anywhere(&path::clean(&tail.replace(UNKNOWN, "\u{fffc}"))[1..])?;
        let likelihood = if tail.ends_with(UNKNOWN) { Likelihood::Possible } else { Likelihood::Certain };
        Ok(objection(matches, file.access, likelihood).filter(|_| matches.except.is_none()))
    }

    /// A path with an unknown part might be any.
    fn unknown_path(&self, file: &FileEffect) -> Option<Finding> {
        if !file.path.contains(UNKNOWN) || file.in_script || file.access == Access::Execute {
            return None;
        }
        if self.is_closed(List::FilesAllow) {
            return Some(Finding::uncovered(Topic::File));
        }
        let first = |list| self.has_rules(&[list]).then_some(0).filter(|_| file.access != Access::Extract);
        let read_only = first(List::FilesReadOnly).filter(|_| file.access.changes());
        let any = Matches {
            deny: first(List::FilesDeny),
            ask: first(List::FilesAsk),
            read_only,
            ..Matches::default()
        };
        objection(any, file.access, Likelihood::Unknown).or_else(|| self.unknown_guard(file))
    }
}

fn objection(matches: Matches, access: Access, likelihood: Likelihood) -> Option<Finding> {
    let listed =
        |list, index: Option<u32>, likelihood| Some(Finding::listed(Topic::File, list, index?, likelihood));
    let read_only = matches.read_only;
    listed(List::FilesDeny, matches.deny, likelihood)
        .or(listed(List::FilesReadOnly, read_only.filter(|_| access.changes()), likelihood))
        .or(listed(List::FilesAsk, matches.ask, likelihood))
        .or(listed(List::FilesReadOnly, read_only.filter(|_| access == Access::Use), Likelihood::Possible))
}
