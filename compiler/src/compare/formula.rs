//! Finds the texts that one set of lists treats more gently than another.

use std::collections::{HashMap, HashSet};

use cyberboar_runtime::Decision;

use super::inquiry::Inquiry;
use super::rules::{Lists, Rule};
use super::{Direction, Example};
use crate::language::{Finding, Language, Text, find};

/// How many proposals the judge may reject for one rule before it is left in doubt.
const MAX_REJECTED: usize = 12;

/// The texts of a category, and the actions that they stand for.
pub struct Category<'a> {
    pub name: &'static str,
    /// Every text that can occur.
    pub universe: Language,
    /// Parts of it that make good examples, the best first.
    pub preferred: Vec<Language>,
    pub examples: &'a dyn Fn(&Text, &Inquiry<'_>) -> Vec<Example>,
}

/// A condition on a text.
enum Formula<'a> {
    Listed(&'a [Rule<'a>]),
    Not(Box<Self>),
    And(Vec<Self>),
    Or(Vec<Self>),
}

/// Holds for a text that matches a rule in each of `all` and no rule in `none`.
#[derive(Clone, Default)]
struct Term<'a> {
    all: Vec<Vec<&'a Rule<'a>>>,
    none: Vec<&'a Rule<'a>>,
}

impl<'a> Formula<'a> {
    /// That `lists` give `decision` or a stricter one.
    fn at_least(decision: Decision, lists: &'a Lists<'a>) -> Self {
        use Formula::*;
        let unless_lifted = |rules| And(vec![Listed(rules), Listed(&lists.except).not()]);
        let mut causes = vec![Listed(&lists.read_only), unless_lifted(&lists.deny)];
        causes.extend((decision == Decision::Ask).then(|| unless_lifted(&lists.ask)));
        let is_covered = Or(vec![Listed(&lists.allow), Listed(&lists.ask), Listed(&lists.except)]);
        causes.extend(lists.is_closed.then(|| is_covered.not()));
        Or(causes)
    }

    fn not(self) -> Self {
        Self::Not(self.into())
    }

    /// The ways in which the formula can have the value `holds`.
    fn terms(&self, holds: bool) -> Vec<Term<'a>> {
        match (self, holds) {
            (Self::Listed([]), true) => Vec::new(),
            (Self::Listed(rules), true) => vec![Term { all: vec![rules.iter().collect()], none: Vec::new() }],
            (Self::Listed(rules), false) => vec![Term { all: Vec::new(), none: rules.iter().collect() }],
            (Self::Not(inner), _) => inner.terms(!holds),
            (Self::Or(parts), true) | (Self::And(parts), false) => {
                parts.iter().flat_map(|part| part.terms(holds)).collect()
            }
            (Self::And(parts), true) | (Self::Or(parts), false) => {
                parts.iter().fold(vec![Term::default()], |terms, part| {
                    let others = part.terms(holds);
                    terms.iter().flat_map(|term| others.iter().filter_map(|other| term.and(other))).collect()
                })
            }
        }
    }
}

impl Term<'_> {
    /// A rule that is wanted and excluded at once drops out, which leaves only the rules that changed.
    fn and(&self, other: &Self) -> Option<Self> {
        let mut excluded = HashSet::new();
        let none = self.none.iter().chain(&other.none).copied().filter(|rule| excluded.insert(rule.number));
        let mut term = Self { none: none.collect(), all: [&self.all[..], &other.all].concat() };
        term.all.iter_mut().for_each(|rules| rules.retain(|rule| !excluded.contains(&rule.number)));
        term.all.sort_by_key(Vec::len);
        term.all.iter().all(|rules| !rules.is_empty()).then_some(term)
    }
}

/// Examines each view, which is a pair of the old and the new lists, in both directions.
pub fn compare(inquiry: &mut Inquiry<'_>, category: &Category<'_>, views: &[[Lists<'_>; 2]]) {
    let mut overlaps = HashMap::new();
    for direction in [Direction::Looser, Direction::Stricter] {
        let mut hunt = Hunt { inquiry, category, direction, overlaps: &mut overlaps, rejected: 0 };
        let mut shown = HashSet::new();
        for ([old, new], decision) in
            views.iter().flat_map(|view| [(view, Decision::Deny), (view, Decision::Ask)])
        {
            let (harsh, gentle) = if direction == Direction::Looser { (old, new) } else { (new, old) };
            let differs = vec![Formula::at_least(decision, harsh), Formula::at_least(decision, gentle).not()];
            for term in Formula::And(differs).terms(true) {
                hunt.pursue(&term, &mut shown);
            }
        }
    }
}

enum Outcome {
    Impossible,
    Shown,
    InDoubt,
}

struct Hunt<'a, 'i> {
    inquiry: &'a mut Inquiry<'i>,
    category: &'a Category<'a>,
    direction: Direction,
    overlaps: &'a mut HashMap<(usize, usize), bool>,
    rejected: usize,
}

impl Hunt<'_, '_> {
    /// Seeks one witness for each rule of the term's shortest list, which is the one that changed.
    fn pursue(&mut self, term: &Term<'_>, shown: &mut HashSet<Option<usize>>) {
        let (leads, rest) = match term.all.split_first() {
            Some((first, rest)) => (first.iter().copied().map(Some).collect(), rest),
            None => (vec![None], &[][..]),
        };
        for lead in leads {
            let number = lead.map(|rule| rule.number);
            if shown.contains(&number) || self.inquiry.has_enough(self.category.name, self.direction) {
                continue;
            }
            self.rejected = 0;
            let subject = lead.map_or_else(|| format!("unlisted {}", self.category.name), Rule::to_string);
            match self.descend(&mut lead.into_iter().collect(), rest, &term.none) {
                Outcome::Impossible => {}
                Outcome::InDoubt => self.inquiry.doubt(self.direction, subject),
                Outcome::Shown => {
                    self.inquiry.dispel(self.direction, &subject);
                    shown.insert(number);
                }
            }
        }
    }

    /// Adds a rule from each remaining list to those `chosen`, as long as some text satisfies them all.
    fn descend<'r>(
        &mut self,
        chosen: &mut Vec<&'r Rule<'r>>,
        remaining: &[Vec<&'r Rule<'r>>],
        none: &[&Rule<'_>],
    ) -> Outcome {
        let text = match self.find(&self.category.universe, chosen, none) {
            Finding::Nothing(_) => return Outcome::Impossible,
            Finding::TooHard => return Outcome::InDoubt,
            Finding::Text(text) => text,
        };
        let Some((rules, remaining)) = remaining.split_first() else {
            return self.confirm(chosen, none, &text);
        };
        let (likely, others): (Vec<_>, Vec<_>) = rules.iter().partition(|rule| rule.language.contains(&text));
        let mut outcome = Outcome::Impossible;
        for rule in likely.into_iter().chain(others) {
            if self.rejected >= MAX_REJECTED {
                return Outcome::InDoubt;
            }
            if chosen.iter().all(|other| self.may_overlap(rule, other)) {
                chosen.push(rule);
                let found = self.descend(chosen, remaining, none);
                chosen.pop();
                match found {
                    Outcome::Impossible => {}
                    Outcome::InDoubt if !self.inquiry.budget.is_spent() => outcome = Outcome::InDoubt,
                    settled => return settled,
                }
            }
        }
        outcome
    }

    fn confirm(&mut self, chosen: &[&Rule<'_>], none: &[&Rule<'_>], fallback: &Text) -> Outcome {
        let category = self.category;
        for domain in &category.preferred {
            if let Finding::Text(text) = self.find(domain, chosen, none)
                && self.try_text(&text)
            {
                return Outcome::Shown;
            }
        }
        if self.try_text(fallback) {
            return Outcome::Shown;
        }
        self.rejected += 1;
        Outcome::InDoubt
    }

    fn try_text(&mut self, text: &Text) -> bool {
        let examples = (self.category.examples)(text, self.inquiry);
        self.inquiry.try_examples(self.category.name, self.direction, examples)
    }

    fn find(&mut self, domain: &Language, chosen: &[&Rule<'_>], none: &[&Rule<'_>]) -> Finding {
        let all: Vec<_> = chosen.iter().map(|rule| &*rule.language).chain([domain]).collect();
        find(&all, none.iter().map(|rule| &*rule.language), &mut self.inquiry.budget)
    }

    /// A quick test, whose answer serves every term.
    fn may_overlap(&mut self, a: &Rule<'_>, b: &Rule<'_>) -> bool {
        let pair = (a.number.min(b.number), a.number.max(b.number));
        *self
            .overlaps
            .entry(pair)
            .or_insert_with(|| a.language.overlaps(&b.language, &mut self.inquiry.budget))
    }
}
