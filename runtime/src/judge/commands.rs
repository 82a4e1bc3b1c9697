//! The policy's command rules.

use super::findings::{Finding, Likelihood, Topic};
use super::pattern::{self, OptionCase};
use super::{Judge, Judged};
use crate::shell::{Effects, Run, RunKind};
use crate::{List, RuleRef};

impl Judge<'_> {
    pub(super) fn commands(&mut self, effects: &Effects) -> Judged {
        let mut pipelines = Vec::new();
        // The runs that an ask rule covers, and those that still need a rule.
        let (mut asked, mut uncovered) = (Vec::new(), Vec::new());
        for (id, run) in effects.runs.iter().enumerate() {
            if id % 64 == 63 {
                self.check_deadline()?;
            }
            self.own_command(run);
            let mut is_allowed = false;
            for rule in self.image.command_rules(pattern::program_of(run))? {
                match (rule.rule.list, &rule.stages[..]) {
                    (List::CommandsAllow, stages) if !is_allowed && pattern::allows(&stages[0], run) => {
                        is_allowed = true;
                        self.command_match(rule.rule, run, Likelihood::Certain);
                    }
                    (List::CommandsAllow, _) => {}
                    (_, [only]) => {
                        if let Some(likelihood) = pattern::command(only, run, OptionCase::Folded) {
                            is_allowed |= likelihood == Likelihood::Certain;
                            self.command_match(rule.rule, run, likelihood);
                        }
                    }
                    _ if pipelines.contains(&rule) => {}
                    _ => pipelines.push(rule),
                }
            }
            if !is_allowed && run.kind == RunKind::Program && !run.in_script {
                uncovered.push(id);
            }
        }
        for rule in pipelines {
            self.check_deadline()?;
            for (id, likelihood) in pattern::pipeline(&rule.stages, effects, OptionCase::Folded) {
                self.command_match(rule.rule, &effects.runs[id], likelihood);
                if likelihood == Likelihood::Certain {
                    let feeders = effects.upstream(&effects.runs[id].inputs).into_iter();
                    let is_stage = |id: &usize| {
                        rule.stages.iter().any(|stage| {
                            pattern::command(stage, &effects.runs[*id], OptionCase::Folded)
                                == Some(Likelihood::Certain)
                        })
                    };
                    asked.extend(feeders.filter(is_stage).chain([id]));
                }
            }
        }
        let first_uncovered = uncovered.into_iter().find(|id| !asked.contains(id));
        if let Some(id) = first_uncovered.filter(|_| self.is_closed(List::CommandsAllow)) {
            self.findings.offer(Finding::uncovered(Topic::Command), || subject(&effects.runs[id]));
        }
        Ok(())
    }

    fn command_match(&mut self, rule: RuleRef, run: &Run, likelihood: Likelihood) {
        // A script is read for what it plainly does. Every script has values that cannot be known.
        if likelihood > Likelihood::Unknown || !run.in_script {
            self.findings
                .offer(Finding::listed(Topic::Command, rule.list, rule.index, likelihood), || subject(run));
        }
    }
}

pub(super) fn subject(run: &Run) -> String {
    format!("the command `{run}`")
}
