//! What the rules of packs demand, whichever mix of mode, levels and severities leads to it.

use std::collections::BTreeSet;

use cyberboar_runtime::Decision;
use cyberboar_runtime::packs::{PackRule, Severity, Sign};
use cyberboar_runtime::settings::Mode;

use crate::packs::{Rule, built_in};
use crate::policy::Policy;

/// One entry for each thing that a rule does: a rule that denies also does all that one that asks does.
pub fn demands(policy: &Policy) -> BTreeSet<String> {
    let (settings, mut demands) = (&policy.settings, BTreeSet::new());
    for rule in &policy.pack_rules {
        let wording =
            PackRule { severity: None, reason: String::new(), instead: String::new(), ..rule.stored.clone() };
        let meaning = format!("{:?}", Rule { stored: wording, ..rule.clone() });
        let severity = rule.stored.severity;
        let raised =
            severity.map(|severity| if severity == Severity::High { Severity::Critical } else { severity });
        demands.extend(rule.stored.secret.then(|| format!("secret {meaning}")));
        for (place, severity) in
            [("anywhere", severity), ("production", raised.filter(|_| !settings.production.is_empty()))]
        {
            let decision = severity.map_or(Decision::Allow, |severity| settings.levels.decision(severity));
            let reached = [Decision::Ask, Decision::Deny].into_iter().filter(|&least| decision >= least);
            demands.extend(reached.map(|least| format!("{least} {place} {meaning}")));
        }
    }
    demands
}

pub fn summary(policy: &Policy) -> String {
    let levels = policy.settings.levels;
    let rules = policy.pack_rules.iter().filter_map(|rule| Some(levels.decision(rule.stored.severity?)));
    let count = |decision| rules.clone().filter(|&other| other == decision).count();
    let digest = blake3::hash(Vec::from_iter(demands(policy)).concat().as_bytes());
    match (count(Decision::Deny), count(Decision::Ask)) {
        _ if policy.pack_rules.is_empty() => "none".into(),
        (deny, ask) => format!("{deny} rules deny and {ask} ask (set {})", &digest.to_hex()[..16]),
    }
}

/// Whether the mode or a pack objects to hosts that `network.allow` does not list.
pub fn minds_unlisted_hosts(policy: &Policy) -> bool {
    policy.settings.mode == Some(Mode::Paranoid)
        || policy.pack_rules.iter().any(|rule| rule.signs.contains(&Sign::SentToUnlisted))
}

/// A case of each rule that the two policies treat differently.
pub fn examples(policies: [&Policy; 2]) -> Vec<String> {
    let treatment = |policy: &Policy, id: &str| {
        let rule = policy.pack_rules.iter().find(|rule| rule.stored.id == id)?;
        Some((
            rule.clone(),
            policy.settings.levels.decision(rule.stored.severity?),
            policy.settings.enforcement,
        ))
    };
    if policies.iter().all(|policy| policy.pack_rules.is_empty()) {
        return Vec::new();
    }
    let packs = built_in().iter().chain(policies.iter().flat_map(|policy| &policy.custom_packs));
    let rules = packs.flat_map(|pack| &pack.rules);
    let changed = rules
        .filter(|rule| treatment(policies[0], &rule.stored.id) != treatment(policies[1], &rule.stored.id));
    changed.flat_map(|rule| rule.stops.iter().take(3).cloned()).collect()
}
