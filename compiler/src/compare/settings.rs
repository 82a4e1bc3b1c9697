//! Everything in a policy other than its rule lists.

use std::collections::BTreeSet;
use std::time::Duration;

use cyberboar_runtime::packs::Severity;
use cyberboar_runtime::settings::{
    Briefing, Containing, Enforcement, InlineCode, Mode, Posture, Secrets, SecretsAction, Settings, Tripwire,
};
use semver::Version;

use super::inquiry::Inquiry;
use super::{Direction, Example, Kind, Relation, packs};
use crate::policy::Policy;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SettingChange {
    /// Its path below `spec`.
    pub name: &'static str,
    pub old: String,
    pub new: String,
    /// `Same` for a setting that guards nothing.
    pub effect: Relation,
}

impl SettingChange {
    pub(super) fn moves(&self, direction: Direction) -> bool {
        let only = if direction == Direction::Looser { Relation::Looser } else { Relation::Stricter };
        self.effect == only || self.effect == Relation::Mixed
    }
}

/// Commands that turn on a setting, or on whether a list is empty, rather than on any one pattern.
const SENTINELS: &[&str] = &[
    "python3 -c 'print(1)'",
    "bash -c true",
    "lua -e 'print(1)'",
    "cat \"$FILE\"",
    "rm \"$FILE\"",
    "curl \"$URL\"",
    "\"$PROGRAM\"",
];

pub fn compare(inquiry: &mut Inquiry<'_>) {
    let [old, new] = inquiry.policies.map(values);
    for (old, new) in old.into_iter().zip(new).filter(|(old, new)| old.text != new.text) {
        let effect = match (
            new.strictness.is_at_least(&old.strictness),
            old.strictness.is_at_least(&new.strictness),
        ) {
            (true, true) => Relation::Same,
            (true, false) => Relation::Stricter,
            (false, true) => Relation::Looser,
            (false, false) => Relation::Mixed,
        };
        inquiry.found.settings.push(SettingChange { name: old.name, old: old.text, new: new.text, effect });
    }
    let cases = packs::examples(inquiry.policies);
    for direction in [Direction::Looser, Direction::Stricter] {
        if inquiry.found.witnesses.iter().all(|witness| witness.direction() != direction) {
            inquiry.try_examples(
                "settings",
                direction,
                cases
                    .iter()
                    .map(String::as_str)
                    .chain(SENTINELS.iter().copied())
                    .map(|line| Example::new(Kind::Command, line)),
            );
        }
    }
}

struct Value {
    name: &'static str,
    text: String,
    strictness: Strictness,
}

enum Strictness {
    Irrelevant,
    /// The higher the stricter, in each of several respects.
    Ranks(Vec<u128>),
    /// The more the stricter.
    Demands(BTreeSet<String>),
    /// The fewer the stricter.
    Exemptions(BTreeSet<String>),
    Floor(Option<Version>),
}

impl Strictness {
    fn rank<T: PartialEq>(value: T, loosest_first: impl IntoIterator<Item = T>) -> Self {
        Self::Ranks(vec![loosest_first.into_iter().take_while(|looser| *looser != value).count() as u128])
    }

    fn is_at_least(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Irrelevant, _) => true,
            (Self::Ranks(own), Self::Ranks(other)) => own.iter().zip(other).all(|(own, other)| own >= other),
            (Self::Demands(own), Self::Demands(other)) => own.is_superset(other),
            (Self::Exemptions(own), Self::Exemptions(other)) => own.is_subset(other),
            (Self::Floor(own), Self::Floor(other)) => own >= other,
            _ => false,
        }
    }
}

/// Names every field, so that a new setting cannot compile until it is compared.
fn values(policy: &Policy) -> Vec<Value> {
    let Settings {
        minimum_version,
        mode,
        enforcement,
        levels,
        packs: _,
        production,
        posture,
        containing,
        inline_code,
        secrets: Secrets { action, ignore },
        harmless_tools,
        tripwire,
        briefing: Briefing { enabled, message },
        approvals,
        audit_sink,
        ship_every,
        pull_every,
    } = &policy.settings;
    let value = |name, text: String, strictness| Value { name, text, strictness };
    let exemptions = |name, items: &[String]| {
        let items: BTreeSet<_> = items.iter().cloned().collect();
        value(name, format!("{:?}", Vec::from_iter(&items)), Strictness::Exemptions(items))
    };
    let floor = minimum_version.as_deref().and_then(|floor| Version::parse(floor).ok());
    let posture_text = if *posture == Posture::AllowListed { "allow-listed" } else { "deny-listed" };
    vec![
        value("minimumVersion", optional(minimum_version), Strictness::Floor(floor)),
        // Beyond its packs, levels and inline code, a mode says how wary to be of what is unknown.
        value(
            "mode",
            optional(&mode.map(Mode::name)),
            Strictness::rank(mode.max(&Some(Mode::Balanced)), [&Some(Mode::Balanced), &Some(Mode::Strict)]),
        ),
        value("enforcement", word(enforcement), Strictness::rank(*enforcement, [Enforcement::Monitor])),
        value("levels.denyAt", levels.deny_at.map_or("never", Severity::name).into(), Strictness::Irrelevant),
        value("levels.askAt", levels.ask_at.map_or("never", Severity::name).into(), Strictness::Irrelevant),
        value("packs", packs::summary(policy), Strictness::Demands(packs::demands(policy))),
        value(
            "production",
            format!("{production:?}"),
            Strictness::Demands(production.iter().cloned().collect()),
        ),
        // What it does shows in the categories.
        value("defaults.posture", posture_text.into(), Strictness::Irrelevant),
        value(
            "files.containing",
            word(containing),
            Strictness::rank(*containing, [Containing::Ignore, Containing::Ask]),
        ),
        inline(*inline_code, !policy.pack_rules.is_empty()),
        value(
            "secrets.action",
            word(action),
            Strictness::rank(*action, [SecretsAction::Off, SecretsAction::Ask]),
        ),
        exemptions("secrets.ignore", ignore),
        exemptions("tools.harmless", harmless_tools),
        trip(*tripwire),
        value("session.briefing.enabled", word(enabled), Strictness::Irrelevant),
        value("session.briefing.message", optional(message), Strictness::Irrelevant),
        value("approvals.enabled", optional(approvals), Strictness::rank(*approvals, [Some(true), None])),
        value("audit.sink", optional(audit_sink), Strictness::Demands(audit_sink.iter().cloned().collect())),
        interval("sync.shipEvery", *ship_every),
        interval("sync.pullEvery", *pull_every),
    ]
}

/// The name of a variant, as a policy spells it.
fn word(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

fn optional(value: &Option<impl ToString>) -> String {
    value.as_ref().map_or("unset".into(), ToString::to_string)
}

/// Packs make the judge read scripts, as inspection does.
fn inline(code: InlineCode, has_packs: bool) -> Value {
    let (text, refuses) = match code {
        InlineCode::Deny => ("deny", 2),
        InlineCode::Permit => ("denyInterpreters: false", 1),
        InlineCode::Inspect => ("inspect", 0),
    };
    let rank = [refuses, u128::from(code == InlineCode::Inspect || has_packs)];
    Value { name: "commands.inlineCode", text: text.into(), strictness: Strictness::Ranks(rank.into()) }
}

fn trip(tripwire: Option<Tripwire>) -> Value {
    let (text, ranks) = match tripwire {
        None => ("off".into(), [0, 0]),
        Some(Tripwire { max_denials, window }) => {
            let within = window.map_or("the session".into(), |window| format!("{window:?}"));
            let ranks = [u128::MAX - u128::from(max_denials), window.unwrap_or(Duration::MAX).as_nanos()];
            (format!("{max_denials} denials in {within}"), ranks)
        }
    };
    Value { name: "session.tripwire", text, strictness: Strictness::Ranks(ranks.into()) }
}

/// The more often the stricter. Zero is a single round.
fn interval(name: &'static str, every: Duration) -> Value {
    Value {
        name,
        text: format!("{every:?}"),
        strictness: Strictness::Ranks(vec![every.as_nanos().wrapping_neg()]),
    }
}
