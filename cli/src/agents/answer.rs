//! What a hook prints, and the forms of it that agents have in common.

use cyberboar_runtime::{Decision, Verdict};
use serde_json::{Value, json};

pub const PRE_TOOL_USE: &str = "PreToolUse";

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Answer {
    pub stdout: String,
    pub stderr: String,
    /// Exit with status 2 rather than 0.
    pub blocks: bool,
}

impl Answer {
    /// Status 0.
    pub fn plain(json: &Value) -> Self {
        Self { stdout: format!("{json}\n"), ..Self::default() }
    }

    /// Nothing if there is no objection, since an explicit "allow" would skip the agent's own approval.
    /// A denial also has status 2, and its reason on stderr.
    pub fn objection(verdict: &Verdict, json: impl FnOnce() -> Value) -> Self {
        match verdict.decision {
            Decision::Allow => Self::default(),
            Decision::Ask => Self::plain(&json()),
            Decision::Deny => Self { stderr: message(verdict) + "\n", blocks: true, ..Self::plain(&json()) },
        }
    }

    /// The same for an agent that shows a `systemMessage`, which by itself decides nothing.
    pub fn objection_or_notice(verdict: &Verdict, json: impl FnOnce() -> Value) -> Self {
        if verdict.decision == Decision::Allow && verdict.notice.is_some() {
            return Self::plain(&with_notice(json!({}), verdict));
        }
        Self::objection(verdict, || with_notice(json(), verdict))
    }

    /// A denial for when it is not certain who is calling. Status 2 stops every agent but Gemini CLI,
    /// which goes by `decision` alone.
    pub fn universal(verdict: &Verdict) -> Self {
        Self::objection(
            verdict,
            || json!({"decision": "block", "reason": message(verdict), "hookSpecificOutput": permission(verdict)}),
        )
    }
}

/// The reason as agents and users see it.
pub fn message(verdict: &Verdict) -> String {
    ["cyberboar: ", &verdict.reason].concat()
}

/// The value of `hookSpecificOutput` in an objection.
pub fn permission(verdict: &Verdict) -> Value {
    json!({
        "hookEventName": PRE_TOOL_USE,
        "permissionDecision": verdict.decision.as_str(),
        "permissionDecisionReason": message(verdict),
    })
}

/// Adds the verdict's word to the user, if it has one.
pub fn with_notice(mut json: Value, verdict: &Verdict) -> Value {
    if let Some(notice) = &verdict.notice {
        json["systemMessage"] = notice.as_str().into();
    }
    json
}

pub fn session_context(text: &str) -> Value {
    json!({"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}})
}
