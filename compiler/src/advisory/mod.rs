//! Rules that are valid but decide nothing.

mod commands;
mod texts;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;

use cyberboar_runtime::{List, RuleRef};

use crate::language::Budget;
use crate::pattern::glob::rewrite_drive;
use crate::pattern::slips;
use crate::policy::Policy;

const BUDGET: usize = 300_000_000;

/// Displays as `PATH: MESSAGE`; `check` puts `warning ` before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advisory {
    pub rule: RuleRef,
    pub pattern: String,
    pub flaw: Flaw,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The same text as this rule, its first occurrence in the category.
    Repeats(RuleRef),
    /// These rules, of its own list or a stricter one, match all that it does.
    Shadowed(Vec<RuleRef>),
    /// These exceptions lift it wherever it matches as written.
    Lifted(Vec<RuleRef>),
    NeverMatches,
    /// Mangled in copying. It also holds as these patterns.
    Slip(Vec<String>),
    /// An exception to no rule.
    LiftsNothing,
    /// The budget ran out here.
    Unexamined,
}

impl fmt::Display for Advisory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rule, pattern, flaw } = self;
        let listed = |rules: &[RuleRef]| {
            rules.iter().map(|rule| format!("spec.{rule}")).collect::<Vec<_>>().join(" and ")
        };
        write!(f, "spec.{rule}: {pattern:?} ")?;
        match flaw {
            Flaw::Repeats(first) if first.list == rule.list => write!(f, "is a duplicate of spec.{first}"),
            Flaw::Repeats(first) => write!(f, "conflicts with spec.{first}"),
            Flaw::Shadowed(by) => write!(f, "is shadowed by {}", listed(by)),
            Flaw::Lifted(by) => write!(f, "is wholly lifted by {}", listed(by)),
            Flaw::NeverMatches => f.write_str("can never match"),
            Flaw::Slip(meant) => write!(f, "looks mistyped, and is also read as {meant:?}"),
            Flaw::LiftsNothing => f.write_str("lifts nothing: no deny or ask rule matches these files"),
            Flaw::Unexamined => {
                f.write_str("and other rules were not examined for shadowing: the policy is too intricate")
            }
        }
    }
}

/// The flaws found so far, at most one for each rule.
struct Review {
    flaws: BTreeMap<RuleRef, Flaw>,
    /// Rules that a later one repeats in another list. One warning does for both.
    contradicted: HashSet<RuleRef>,
    /// Rules that count as deleted, so that two equal rules do not shadow each other. By list and index.
    struck: Vec<Vec<bool>>,
    budget: Budget,
    has_given_up: bool,
}

impl Review {
    /// Asks `examine` about a rule that has no warning yet.
    fn consider(&mut self, rule: RuleRef, examine: impl FnOnce(&Standing<'_>, &mut Budget) -> Option<Flaw>) {
        if self.has_given_up || self.flaws.contains_key(&rule) || self.contradicted.contains(&rule) {
            return;
        }
        let flaw = examine(&Standing { struck: &self.struck, examined: rule }, &mut self.budget);
        self.has_given_up = flaw.is_none() && self.budget.is_spent();
        if let Some(flaw) = flaw.or(self.has_given_up.then_some(Flaw::Unexamined)) {
            self.note(rule, flaw);
        }
    }

    fn note(&mut self, rule: RuleRef, mut flaw: Flaw) {
        if let Flaw::Shadowed(by) | Flaw::Lifted(by) = &mut flaw {
            by.sort_unstable();
        }
        self.struck[rule.list as usize][rule.index as usize] = match &flaw {
            Flaw::Repeats(first) => first.list == rule.list,
            flaw => matches!(flaw, Flaw::Shadowed(_)),
        };
        self.flaws.insert(rule, flaw);
    }
}

/// The rules that may shadow the one being examined.
struct Standing<'a> {
    struck: &'a [Vec<bool>],
    examined: RuleRef,
}

impl Standing<'_> {
    fn holds(&self, rule: RuleRef) -> bool {
        rule != self.examined && !self.struck[rule.list as usize][rule.index as usize]
    }
}

pub(crate) fn find(policy: &Policy) -> Vec<Advisory> {
    let mut review = Review {
        flaws: BTreeMap::new(),
        contradicted: HashSet::new(),
        struck: List::ALL.map(|list| vec![false; policy.rules(list).len()]).into(),
        budget: Budget::new(BUDGET),
        has_given_up: false,
    };
    wording(policy, &mut review);
    texts::review(policy, &mut review);
    commands::review(policy, &mut review);
    let pattern = |rule: RuleRef| policy.rules(rule.list)[rule.index as usize].pattern.clone();
    review.flaws.into_iter().map(|(rule, flaw)| Advisory { rule, pattern: pattern(rule), flaw }).collect()
}

/// Repeats and slips, which the text alone shows.
fn wording(policy: &Policy, review: &mut Review) {
    let mut seen = HashMap::new();
    for list in List::ALL {
        let category = list.name().split('.').next();
        for (index, text) in (0..).zip(policy.rules(list)) {
            let rule = RuleRef { list, index };
            let pattern =
                if category == Some("files") { rewrite_drive(&text.pattern) } else { (&text.pattern).into() };
            let first = *seen.entry((category, pattern)).or_insert(rule);
            if first != rule {
                review.contradicted.extend((first.list != list).then_some(first));
                review.note(rule, Flaw::Repeats(first));
            } else if let meant = slips::meant(list, &text.pattern)
                && !meant.is_empty()
            {
                review.note(rule, Flaw::Slip(meant));
            }
        }
    }
}
