//! File, MCP and network rules that decide nothing.

use cyberboar_runtime::RuleRef;

use super::{Flaw, Review};
use crate::compare::rules::{Lists, Reading, Rule, Translator};
use crate::compare::{files, hosts, mcp};
use crate::language::{Budget, Finding, Language, find};
use crate::policy::Policy;

pub fn review(policy: &Policy, review: &mut Review) {
    let mut paths = Translator::new(files::translate);
    let lists = files::lists(&mut paths, policy);
    let universe = files::universe();
    shadows(&lists, &universe, review);
    exceptions(&lists, &mut paths, &universe, review);
    shadows(&Translator::new(mcp::translate_named).lists(policy, mcp::LISTS), &mcp::named(), review);
    shadows(&Translator::new(hosts::translate).lists(policy, hosts::LISTS), &hosts::universe(), review);
}

fn shadows(lists: &Lists<'_>, universe: &Language, review: &mut Review) {
    let Lists { allow, ask, deny, except, read_only, .. } = lists;
    let none = &Vec::new();
    for (rules, stricter, shares_exceptions) in [
        (deny, [none, none], true),
        (ask, [deny, none], true),
        (read_only, [deny, none], false),
        (allow, [deny, ask], false),
        (except, [none, none], true),
    ] {
        // Of two equal rules the later is the needless one.
        for rule in rules.iter().rev() {
            review.consider(rule.place, |standing, budget| {
                let others = |lists: &[&'_ Vec<Rule<'_>>], budget: &mut Budget| {
                    let others = lists.iter().copied().flatten().filter(|other| standing.holds(other.place));
                    cover(&rule.language, others, universe, budget)
                };
                let mut by = others(&[stricter[0], stricter[1], rules], budget)?;
                // Where an exception lifts the stricter rule, this one decides after all.
                if !shares_exceptions && except.iter().any(|lift| overlap(rule, lift, universe, budget)) {
                    by = others(&[rules], budget)?;
                }
                Some(if by.is_empty() { Flaw::NeverMatches } else { Flaw::Shadowed(by) })
            });
        }
    }
}

fn exceptions<'a>(lists: &Lists<'a>, paths: &mut Translator<'a>, universe: &Language, review: &mut Review) {
    let lifted = || lists.deny.iter().chain(&lists.ask).filter(|_| !lists.except.is_empty());
    for rule in lifted() {
        let written = paths.rule(rule.place, rule.pattern, Reading::Exact);
        review.consider(rule.place, |_, budget| {
            cover(&written.language, lists.except.iter(), universe, budget).map(Flaw::Lifted)
        });
    }
    // In a closed category an exception also admits its files.
    for lift in lists.except.iter().filter(|_| !lists.is_closed) {
        review.consider(lift.place, |_, budget| {
            let sample = lift.language.sample()?;
            let is_used = lifted().any(|rule| rule.language.holds(&sample, budget))
                || lifted().any(|rule| overlap(rule, lift, universe, budget));
            (!is_used).then_some(Flaw::LiftsNothing)
        });
    }
}

/// Rules that are proved to match, between them, every text of `language`.
fn cover<'a>(
    language: &Language,
    others: impl Iterator<Item = &'a Rule<'a>> + Clone,
    universe: &Language,
    budget: &mut Budget,
) -> Option<Vec<RuleRef>> {
    let languages = others.clone().map(|other| &*other.language);
    // For most rules one text is enough to show that they are needed.
    if let Some(sample) = language.sample()
        && universe.contains(&sample)
        && !languages.clone().any(|other| other.holds(&sample, budget))
    {
        return None;
    }
    let languages = others.clone().map(|other| &*other.language);
    let Finding::Nothing(needed) = find(&[language, universe], languages, budget) else { return None };
    Some(needed.into_iter().filter_map(|at| Some(others.clone().nth(at)?.place)).collect())
}

/// False only if no text matches both.
fn overlap(a: &Rule<'_>, b: &Rule<'_>, universe: &Language, budget: &mut Budget) -> bool {
    a.language.overlaps(&b.language, budget)
        && !matches!(
            find(&[&a.language, &b.language, universe], std::iter::empty(), budget),
            Finding::Nothing(_)
        )
}
