//! Asks that a person answers at a terminal instead of in the agent.
//!
//! Whoever enforces a verdict passes it through [`settle`]. An ask that no [`Grant`] covers is kept as a
//! [`Request`], which `approve` turns into one.

mod grant;
mod request;
mod shelf;

use std::path::Path;

use cyberboar_runtime::image::Image;
use cyberboar_runtime::packs::PackRule;
use cyberboar_runtime::{Action, Builtin, Decision, List, Rule, RuleRef, Verdict};

pub use grant::{Grant, Scope};
pub use request::{Request, describe};
pub use shelf::Shelf;

use crate::state;
use crate::text::printable;

/// A call that has been judged.
pub struct Judged<'a> {
    pub state: Option<&'a Path>,
    pub policy: &'a Image,
    /// Whether `--pubkey` was given.
    pub signed: bool,
    pub actions: &'a [Action<'a>],
    pub cwd: &'a Path,
    /// Whether the agent will put an ask to the user. If not, the reason says how to approve the call.
    pub can_ask: bool,
}

/// Turns an ask into no objection if a person has granted it, and else into a denial if nobody can be asked.
/// The rule stays the one that asked. Any other verdict costs nothing.
pub fn settle(call: &Judged<'_>, verdict: Verdict) -> Verdict {
    let mut verdict = match call.state {
        Some(state) => redeem(call, state, verdict),
        None => verdict,
    };
    if verdict.decision == Decision::Ask && !call.can_ask {
        verdict.decision = Decision::Deny;
        verdict.reason.insert_str(0, "blocked, since nobody can be asked from here: ");
    }
    verdict
}

fn redeem(call: &Judged<'_>, state: &Path, mut verdict: Verdict) -> Verdict {
    if verdict.decision != Decision::Ask || !call.policy.settings().approvals.unwrap_or(!call.signed) {
        return verdict;
    }
    let Some(request) = Request::new(call, &verdict) else { return verdict };
    if let Some(grants) = Grant::redeem(state, &request) {
        let reason = format!("a person approved what {} asks about (grant {grants})", verdict.rule);
        return Verdict { decision: Decision::Allow, rule: APPROVED, reason, ..verdict };
    }
    if request.file(state).is_ok() && !call.can_ask {
        verdict.reason += "; the user can let this exact call through once by running this in a terminal: ";
        verdict.reason += &printable(format_args!("{} {}", state::command("approve", state), request.id()));
    }
    verdict
}

pub const APPROVED: Rule = Rule::Builtin(Builtin::Approved);

/// A rule that denies asks about a call that might match it. To approve all of those would be to lift it.
pub fn only_asks(policy: &Image, rule: &Rule) -> bool {
    let decision = |rule: PackRule| Some(policy.settings().levels.decision(rule.severity?));
    match rule {
        Rule::Listed(rule) => rule.list.decision() == Decision::Ask,
        Rule::Pack(id) => {
            pack_rules(policy).find(|rule| rule.id == *id).and_then(decision) != Some(Decision::Deny)
        }
        Rule::Secret(_) | Rule::InlineCode => true,
        _ => false,
    }
}

/// The rule of the policy's lists or packs that has this id, and what it is about.
pub fn rule_named(policy: &Image, id: &str) -> Option<(Rule, String)> {
    let places = |list| (0..policy.rule_count(list)).map(move |index| RuleRef { list, index });
    match List::ALL.into_iter().flat_map(places).find(|rule| rule.to_string() == id) {
        Some(rule) => Some((Rule::Listed(rule), policy.rule_text(rule).ok()?.pattern)),
        None => pack_rules(policy).find(|rule| rule.id == id).map(|rule| (Rule::Pack(rule.id), rule.reason)),
    }
}

fn pack_rules(policy: &Image) -> impl Iterator<Item = PackRule> {
    (0..).map_while(|index| policy.pack_rule(index).ok())
}
