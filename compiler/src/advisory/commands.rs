//! Command rules that decide nothing.

use cyberboar_runtime::List;

use super::{Flaw, Review};
use crate::compare::commands::{self, Rule};
use crate::compare::rules::is_closed;
use crate::policy::Policy;

pub fn review(policy: &Policy, review: &mut Review) {
    let [allow, ask, deny] =
        [List::CommandsAllow, List::CommandsAsk, List::CommandsDeny].map(|list| commands::list(policy, list));
    let universe = commands::universe();
    let is_open = !is_closed(policy, List::CommandsAllow);
    let none: &[Rule<'_>] = &[];
    for (rules, stricter) in [(&deny, [none, none]), (&ask, [&deny, none]), (&allow, [&deny, &ask])] {
        for rule in rules.iter().rev() {
            review.consider(rule.place, |standing, budget| {
                if rule.is_void() {
                    return Some(Flaw::NeverMatches);
                }
                let own = rules
                    .iter()
                    .filter(|other| standing.holds(other.place) && (is_open || other.may_replace(rule)));
                let stricter = stricter.iter().copied().flatten().filter(|other| standing.holds(other.place));
                let cover = match rule.place.list {
                    List::CommandsAllow => rule
                        .cover(own, &universe, budget)
                        .or_else(|| rule.widened().cover(stricter, &universe, budget)),
                    _ => rule.cover(stricter.chain(own), &universe, budget),
                };
                cover.map(|by| if by.is_empty() { Flaw::NeverMatches } else { Flaw::Shadowed(by) })
            });
        }
    }
}
