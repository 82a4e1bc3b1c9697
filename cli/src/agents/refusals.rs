//! Claude Code applies its own rules on files before any hook, and reports such a refusal only once the
//! whole batch of calls is over.

use serde_json::{Value, json};

use super::answer::PRE_TOOL_USE;

pub const EVENT: &str = "PostToolBatch";
const FILE_TOOLS: [&str; 5] = ["Read", "Write", "Edit", "MultiEdit", "NotebookEdit"];

/// What the hook would have been sent for each refused call. `None` if the input is about no batch.
pub fn hook_inputs(input: &[u8]) -> Option<Vec<Value>> {
    memchr::memmem::find(input, EVENT.as_bytes())?;
    let mut batch: Value = serde_json::from_slice(input).ok()?;
    (batch["hook_event_name"] == EVENT).then_some(())?;
    let calls = batch.as_object_mut()?.remove("tool_calls")?;
    batch["hook_event_name"] = PRE_TOOL_USE.into();
    let inputs = calls.as_array()?.iter().filter(|call| was_refused(call)).map(|call| {
        let mut input = batch.clone();
        for key in ["tool_name", "tool_input", "tool_use_id"] {
            input[key] = call[key].clone();
        }
        input
    });
    Some(inputs.collect())
}

fn was_refused(call: &Value) -> bool {
    let response = call["tool_response"].as_str().unwrap_or_default();
    FILE_TOOLS.iter().any(|tool| call["tool_name"] == *tool)
        && response.starts_with("<tool_use_error>")
        && response.contains("your permission settings")
}

/// Tells the model why, which Claude Code's own refusal does not.
pub fn explanation(reasons: &str) -> Value {
    json!({"hookSpecificOutput": {"hookEventName": EVENT, "additionalContext": reasons.trim_end()}})
}
