//! Counts verdicts by rule, in bounded memory.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use cyberboar_compiler::Compiled;
use cyberboar_runtime::image::Image;
use cyberboar_runtime::{Context, Decision, Rule, Verdict};

use super::call::Call;
use super::reader::Skip;
use super::report::{Change, Noise, Report};
use super::suggest;

/// How many different calls a group keeps.
const KEPT: usize = 200;
const EXAMPLES: usize = 3;
const NOISIEST: usize = 5;

#[derive(Default)]
pub struct Tally {
    decisions: BTreeMap<Decision, u64>,
    skipped: BTreeMap<Skip, u64>,
    /// By the old and the new decision, and the rule behind the stricter of them.
    changes: BTreeMap<(Decision, Decision, String), Group>,
    stops: BTreeMap<String, (Rule, Group)>,
}

#[derive(Default)]
struct Group {
    count: u64,
    kept: HashMap<blake3::Hash, Kept>,
}

pub struct Kept {
    pub call: Rc<Call>,
    pub count: u64,
    /// The group's count when the call came, which breaks ties.
    arrival: u64,
}

impl Group {
    fn add(&mut self, digest: blake3::Hash, call: &Rc<Call>) {
        self.count += 1;
        // Calls seen once make room from time to time, so that one that is frequent only later is kept too.
        if self.kept.len() == KEPT && self.count.is_multiple_of(4 * KEPT as u64) {
            self.kept.retain(|_, kept| kept.count > 1);
        }
        if self.kept.len() < KEPT || self.kept.contains_key(&digest) {
            let fresh = || Kept { call: call.clone(), count: 0, arrival: self.count };
            self.kept.entry(digest).or_insert_with(fresh).count += 1;
        }
    }

    fn commonest_first(&self) -> Vec<&Kept> {
        let mut calls: Vec<_> = self.kept.values().collect();
        calls.sort_by_key(|kept| (Reverse(kept.count), kept.arrival));
        calls
    }

    fn examples(&self, policy: &Image) -> Vec<String> {
        let mut examples = Vec::new();
        for kept in self.commonest_first() {
            let example = kept.call.describe(policy);
            examples.extend((!examples.contains(&example)).then_some(example));
            if examples.len() == EXAMPLES {
                break;
            }
        }
        examples
    }
}

impl Tally {
    pub fn skip(&mut self, why: Skip) {
        *self.skipped.entry(why).or_default() += 1;
    }

    /// A call from a transcript has no earlier verdict, and counts as having passed.
    pub fn count(&mut self, digest: blake3::Hash, mut call: Call, verdict: &Verdict) {
        let before = call.before.take();
        let (call, new) = (Rc::new(call), verdict.decision);
        *self.decisions.entry(new).or_default() += 1;
        if new != Decision::Allow {
            let fresh = || (verdict.rule.clone(), Group::default());
            self.stops.entry(verdict.rule.to_string()).or_insert_with(fresh).1.add(digest, &call);
        }
        let old = before.as_ref().map_or(Decision::Allow, |before| before.decision);
        let is_blocked_anyway =
            old.min(new) != Decision::Allow && before.as_ref().is_some_and(|before| !before.can_ask);
        if old != new && !is_blocked_anyway {
            let rule =
                before.filter(|_| old > new).map_or_else(|| verdict.rule.to_string(), |before| before.rule);
            self.changes.entry((old, new, rule)).or_default().add(digest, &call);
        }
    }

    pub fn report(self, policy: &Compiled, surroundings: &Context) -> Report {
        let image = policy.load();
        let change = |((old, new, rule), group): ((Decision, Decision, String), Group)| Change {
            rule,
            old: old.as_str(),
            new: new.as_str(),
            count: group.count,
            examples: group.examples(&image),
        };
        let mut changes: Vec<_> = self.changes.into_iter().map(change).collect();
        changes.sort_by_key(|change| Reverse(change.count));

        let mut stops: Vec<_> = self.stops.into_iter().collect();
        stops.sort_by_key(|(_, (_, group))| Reverse(group.count));
        let noise = |(name, (rule, group)): (String, (Rule, Group))| Noise {
            pattern: if let Rule::Listed(rule) = rule {
                image.rule_text(rule).ok().map(|text| text.pattern)
            } else {
                None
            },
            count: group.count,
            examples: group.examples(&image),
            suggestion: suggest::best(policy, &image, &rule, &group.commonest_first(), surroundings),
            rule: name,
        };
        Report {
            calls: self.decisions.values().sum(),
            decisions: [Decision::Allow, Decision::Ask, Decision::Deny]
                .map(|decision| (decision.as_str(), self.decisions.get(&decision).copied().unwrap_or(0)))
                .into(),
            changed: changes.iter().map(|change| change.count).sum(),
            changes,
            noisiest: stops.into_iter().take(NOISIEST).map(noise).collect(),
            skipped: self.skipped.into_iter().map(|(why, count)| (why.describe(), count)).collect(),
        }
    }
}
