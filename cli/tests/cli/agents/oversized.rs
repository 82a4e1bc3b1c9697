//! Input past a limit is refused for that reason, and large input below it passes.

use serde_json::{Value, json};

use super::{ALLOWED, call, judge, project};

#[test]
fn what_would_take_too_much_memory_or_time_is_refused() {
    let sandbox = project("");
    let names = Value::from(vec!["src"; 1001]);
    for (agent, tool, input, cause) in [
        ("claude-code", "mcp__a__b", json!({"a": vec![0; 500_001]}), "more than 500000 values"),
        ("claude-code", "Grep", json!({"glob": "a,".repeat(1001)}), "over 1000 globs"),
        ("copilot-cli", "grep", json!({"paths": names}), "over 1000 items"),
        ("copilot-cli", "sql", json!({"query": "(".repeat(2 << 20)}), "over 1 MiB"),
        ("codex", "apply_patch", json!({"command": "*** Delete File: a\n".repeat(20_002)}), "20000 files"),
    ] {
        assert!(judge(&sandbox, agent, &call(&sandbox, agent, tool, input)).starts_with("deny error."));
        assert!(sandbox.last_event()["reason"].as_str().unwrap().contains(cause), "{cause}");
    }
}

#[test]
fn commas_in_a_text_are_no_values() {
    let sandbox = project("");
    let input = json!({"file_path": "a.csv", "content": "\"1\",[,{,\\".repeat(130_000)});
    assert_eq!(judge(&sandbox, "claude-code", &call(&sandbox, "claude-code", "Write", input)), ALLOWED);
}
