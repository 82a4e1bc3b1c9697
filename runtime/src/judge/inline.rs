//! Code that is given on a command line rather than in a file.

use super::findings::{Finding, Likelihood, Topic};
use super::{Judge, Judged};
use crate::settings::InlineCode;
use crate::shell::{CodeKind, Effects, Shown};
use crate::{Decision, List, Rule};

impl Judge<'_> {
    pub(super) fn inline_code(&mut self, effects: &Effects) -> Judged {
        for code in effects.code.iter().filter(|code| !code.in_script) {
            let finding = match (self.image.settings().inline_code, code.kind) {
                (InlineCode::Deny, _) => {
                    Some(Finding::new(Decision::Deny, Topic::Code, Rule::InlineCode, Likelihood::Certain))
                }
                (_, CodeKind::Shell) | (InlineCode::Inspect, CodeKind::Inspected | CodeKind::Waiting) => None,
                _ => self.unread_code().or_else(|| {
                    self.is_wary().then(|| {
                        Finding::new(Decision::Ask, Topic::Code, Rule::InlineCode, Likelihood::Unknown)
                    })
                }),
            };
            if let Some(finding) = finding {
                let what =
                    if code.kind == CodeKind::Unread { "the unreadable part of" } else { "inline code for" };
                self.findings.offer(finding, || format!("{what} {}", Shown(&code.runner)));
            }
        }
        Ok(())
    }

    /// Code that was not understood might run any command.
    fn unread_code(&self) -> Option<Finding> {
        if self.is_closed(List::CommandsAllow) {
            return Some(Finding::uncovered(Topic::Code));
        }
        let list =
            [List::CommandsDeny, List::CommandsAsk].into_iter().find(|&list| self.has_rules(&[list]))?;
        Some(Finding::listed(Topic::Code, list, 0, Likelihood::Unknown))
    }
}
