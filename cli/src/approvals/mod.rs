//! Asks that a person answers at a terminal instead of in the agent.
//!
//! Whoever enforces a verdict passes it through [`settle`]. An ask that no [`Grant`] covers is kept as a
//! [`Request`], which `approve` turns into one.

mod grant;
mod request;
mod shelf;

use std::path::Path;

use cyberboar_runtime::image::Image;
use cyberboar_runtime::{Action, Builtin, Decision, Rule, Verdict};

pub use grant::{Grant, Scope};
pub use request::{Request, describe};
pub use shelf::Shelf;

use crate::state;
use crate::text::printable;

/// A call that has been judged.
pub struct Judged<'a> {
    pub state: &'a Path,
    pub policy: &'a Image,
    /// Whether `--pubkey` was given.
    pub signed: bool,
    pub actions: &'a [Action<'a>],
    pub cwd: &'a Path,
    /// Whether the agent will put an ask to the user. If not, the reason says how to approve the call.
    pub can_ask: bool,
}

/// Turns an ask into no objection if a person has granted it. Any other verdict costs nothing.
pub fn settle(call: &Judged<'_>, mut verdict: Verdict) -> Verdict {
    if verdict.decision != Decision::Ask || !call.policy.settings().approvals.unwrap_or(!call.signed) {
        return verdict;
    }
    let Some(request) = Request::new(call, &verdict) else { return verdict };
    if let Some(grants) = Grant::redeem(call.state, &request) {
        let reason = format!("a person approved what {} asks about (grant {grants})", verdict.rule);
        return Verdict { notice: verdict.notice, ..Verdict::new(Decision::Allow, APPROVED, reason) };
    }
    if request.file(call.state).is_ok() && !call.can_ask {
        verdict.reason += "; the user can let this exact call through once by running this in a terminal: ";
        verdict.reason +=
            &printable(format_args!("{} {}", state::command("approve", call.state), request.id()));
    }
    verdict
}

pub const APPROVED: Rule = Rule::Builtin(Builtin::Approved);
