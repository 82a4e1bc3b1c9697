//! Command rules.
//!
//! What a command line runs is no regular language, so the proof goes rule by rule: nothing is gentler
//! if each rule that restricted is covered by ones that still do, and each that admits was covered before.

mod lines;
mod shape;

use std::collections::HashSet;
use std::fmt;

use cyberboar_runtime::{List, RuleRef};
use serde_json::json;

use super::inquiry::Inquiry;
use super::rules::{Reading, is_closed};
use super::{Direction, Example, Kind};
use crate::language::{Budget, Finding, Language};
use crate::pattern::word;
use crate::policy::Policy;
pub use lines::{quote, sample};
use shape::Stage;
pub use shape::universe;

const NAME: &str = "commands";
const LISTS: [List; 3] = [List::CommandsAllow, List::CommandsAsk, List::CommandsDeny];
/// How many other rules an example is tried together with.
const MAX_PARTNERS: usize = 8;

pub struct Rule<'a> {
    pub place: RuleRef,
    pub pattern: &'a str,
    stages: Vec<Stage>,
}

impl fmt::Display for Rule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.place, self.pattern)
    }
}

pub fn list(policy: &Policy, list: List) -> Vec<Rule<'_>> {
    let rules = (0..).zip(policy.rules(list));
    rules.map(|(index, text)| Rule::new(RuleRef { list, index }, &text.pattern, Reading::of(list))).collect()
}

impl<'a> Rule<'a> {
    fn new(place: RuleRef, pattern: &'a str, reading: Reading) -> Self {
        let stages = word::command(pattern).expect("the pattern has compiled");
        Self { place, pattern, stages: stages.iter().map(|words| Stage::new(words, reading)).collect() }
    }

    /// An allow rule as a deny rule would read it, which matches at least as much.
    pub fn widened(&self) -> Self {
        Self::new(self.place, self.pattern, Reading::Wide)
    }

    /// In a closed category an ask pipeline admits each of its stages, which a shorter one does not.
    pub fn may_replace(&self, other: &Self) -> bool {
        self.place.list == List::CommandsDeny || self.stages.len() == other.stages.len()
    }

    /// Whether some word of it matches nothing.
    pub fn is_void(&self) -> bool {
        self.stages.iter().any(|stage| stage.covered.sample().is_none())
    }

    /// Rules among `others` that are proved to match, between them, all that this one does.
    pub fn cover<'r>(
        &self,
        others: impl Iterator<Item = &'r Rule<'r>> + Clone,
        universe: &Language,
        budget: &mut Budget,
    ) -> Option<Vec<RuleRef>> {
        let singles = others.clone().filter(|other| other.stages.len() == 1);
        for stage in &self.stages {
            let Some(sample) = stage.covered.sample() else { return Some(Vec::new()) };
            if !singles.clone().any(|other| other.stages[0].may_cover(stage, &sample, budget)) {
                continue;
            }
            let fitting = singles.clone().filter(|other| other.stages[0].needs_no_more_than(stage));
            let stages = fitting.clone().map(|other| &other.stages[0]);
            if let Finding::Nothing(needed) = stage.uncovered(&[universe], stages, budget) {
                return Some(
                    needed.into_iter().filter_map(|at| Some(fitting.clone().nth(at)?.place)).collect(),
                );
            }
        }
        // Output flows on through other stages, so a shorter pipeline covers a longer one.
        let mut pipelines = others.filter(|other| (2..=self.stages.len()).contains(&other.stages.len()));
        let found = pipelines.find(|other| {
            let mut own = self.stages.iter();
            other.stages.iter().all(|wide| own.any(|stage| stage.is_covered_by(wide, universe, budget)))
        });
        found.map(|other| vec![other.place])
    }
}

struct Side<'a> {
    allow: Vec<Rule<'a>>,
    ask: Vec<Rule<'a>>,
    deny: Vec<Rule<'a>>,
    is_closed: bool,
}

pub fn compare(inquiry: &mut Inquiry<'_>) {
    if inquiry.is_unchanged(&LISTS) {
        return;
    }
    let [old, new] = inquiry.policies.map(|policy| {
        let [allow, ask, deny] = LISTS.map(|which| list(policy, which));
        Side { allow, ask, deny, is_closed: is_closed(policy, List::CommandsAllow) }
    });
    let (universe, usual) = (universe(), shape::usual());
    for (direction, harsh, gentle) in [(Direction::Looser, &old, &new), (Direction::Stricter, &new, &old)] {
        Hunt { inquiry, direction, harsh, gentle, universe: &universe, usual: &usual }.run();
    }
}

/// Looks for a command that one side treats more gently than the other.
struct Hunt<'a, 'i> {
    inquiry: &'a mut Inquiry<'i>,
    direction: Direction,
    harsh: &'a Side<'a>,
    gentle: &'a Side<'a>,
    universe: &'a Language,
    usual: &'a Language,
}

impl<'a> Hunt<'a, '_> {
    fn run(&mut self) {
        let (harsh, gentle) = (self.harsh, self.gentle);
        let both =
            |first: &'a [Rule<'a>], second: &'a [Rule<'a>]| first.iter().chain(second).collect::<Vec<_>>();
        for (rules, keepers) in
            [(&harsh.deny, both(&gentle.deny, &[])), (&harsh.ask, both(&gentle.ask, &gentle.deny))]
        {
            for rule in missing(rules, &keepers) {
                let is_kept = self.is_covered(rule, &keepers);
                self.examine(rule, &keepers, is_kept);
            }
        }
        if !harsh.is_closed {
            return;
        }
        // An ask rule admits what a closed category denied.
        let restricting = both(&harsh.ask, &gentle.deny);
        for rule in missing(&gentle.ask, &restricting) {
            let covers: Vec<_> =
                restricting.iter().copied().filter(|other| other.may_replace(rule)).collect();
            let is_known = self.is_covered(rule, &covers);
            self.examine(rule, &covers, is_known);
        }
        let everything = [Rule::new(RuleRef { list: List::CommandsAllow, index: 0 }, "*", Reading::Exact)];
        let allowed = both(&harsh.allow, &[]);
        for rule in missing(if gentle.is_closed { &gentle.allow } else { &everything }, &allowed) {
            let is_known = self.is_covered(rule, &allowed) || self.is_covered(&rule.widened(), &restricting);
            self.examine(rule, &[&allowed[..], &restricting].concat(), is_known);
        }
    }

    fn is_covered(&mut self, rule: &Rule<'_>, others: &[&Rule<'_>]) -> bool {
        !self.inquiry.budget.is_spent()
            && rule.cover(others.iter().copied(), self.universe, &mut self.inquiry.budget).is_some()
    }

    /// Examples are tried even after a proof, since the judge knows spellings that patterns do not show.
    fn examine(&mut self, rule: &Rule<'_>, covers: &[&Rule<'_>], is_proved: bool) {
        if self.inquiry.has_enough(NAME, self.direction) {
            return;
        }
        let is_shown = !self.inquiry.budget.is_spent() && self.show(rule, covers);
        if !is_shown && !is_proved {
            self.inquiry.doubt(self.direction, rule.to_string());
        }
    }

    fn show(&mut self, rule: &Rule<'_>, covers: &[&Rule<'_>]) -> bool {
        let usual = self.usual;
        let Some(plain) =
            self.commands(rule, &[usual], covers).or_else(|| self.commands(rule, &[usual], &[]))
        else {
            return false;
        };
        let lines = lines::variations(&plain);
        if self.try_lines(lines.clone()) {
            return true;
        }
        // In a closed category the command must be admitted as well.
        let (gentle, mut partners) = (self.gentle, 0);
        for partner in
            gentle.allow.iter().chain(&gentle.ask).filter(|_| gentle.is_closed && rule.stages.len() == 1)
        {
            let admitted = &partner.stages[0].covered;
            if partners < MAX_PARTNERS
                && admitted.overlaps(&rule.stages[0].covered, &mut self.inquiry.budget)
                && let Some(commands) = self.commands(rule, &[usual, admitted], covers)
            {
                partners += 1;
                if self.try_lines(lines::variations(&commands)) {
                    return true;
                }
            }
        }
        let unusual = self.commands(rule, &[], covers).map(|commands| lines::variations(&commands));
        let carried = lines.iter().filter_map(|line| self.inquiry.carried(json!({"command": line})));
        let carried: Vec<_> = carried.collect();
        self.try_lines(unusual.unwrap_or_default())
            || self.inquiry.try_examples(NAME, self.direction, carried)
            || self.try_lines(lines.iter().map(|line| lines::as_functions(&plain, line)).collect())
    }

    /// The words of each stage, as far as possible ones that no cover matches.
    fn commands(
        &mut self,
        rule: &Rule<'_>,
        domain: &[&Language],
        covers: &[&Rule<'_>],
    ) -> Option<Vec<Vec<String>>> {
        let domain = [domain, &[self.universe]].concat();
        let mut commands = Vec::new();
        for (at, stage) in rule.stages.iter().enumerate() {
            let singles = covers.iter().filter(|other| other.stages.len() == 1).map(|other| &other.stages[0]);
            let alike = covers.iter().filter(|other| other.stages.len() == rule.stages.len());
            let budget = &mut self.inquiry.budget;
            let found = match stage.uncovered(
                &domain,
                singles.clone().chain(alike.map(|other| &other.stages[at])),
                budget,
            ) {
                Finding::Nothing(_) if rule.stages.len() > 1 => stage.uncovered(&domain, singles, budget),
                found => found,
            };
            let Finding::Text(text) = found else { return None };
            commands.push(lines::words(stage, &text));
        }
        Some(commands)
    }

    fn try_lines(&mut self, lines: Vec<String>) -> bool {
        self.inquiry.try_examples(
            NAME,
            self.direction,
            lines.into_iter().map(|line| Example::new(Kind::Command, line)),
        )
    }
}

/// The rules whose pattern does not stand among `others` as it is.
fn missing<'r>(rules: &'r [Rule<'r>], others: &[&Rule<'_>]) -> Vec<&'r Rule<'r>> {
    let patterns: HashSet<_> = others.iter().map(|rule| rule.pattern).collect();
    rules.iter().filter(|rule| !patterns.contains(rule.pattern)).collect()
}
