//! These inputs are composed from documentation, not captured.

use serde_json::json;

use super::*;
use crate::sandbox::token;

const AGENT: &str = "cursor";

#[test]
fn no_tool_is_a_way_round_a_rule() {
    check(
        &project(""),
        AGENT,
        [
            ("Shell", json!({"command": "cat id", "working_directory": "keys/sub"}), KEYS),
            ("Shell", json!({"command": "cat lib.rs", "cwd": "src"}), ALLOWED),
            ("Read", json!({"file_path": "src/lib.rs"}), ALLOWED),
            ("Read", json!({"file_path": "a", "target_file": ".env"}), DENIED),
            ("Read", json!({"name": ".env"}), INVALID),
            ("Write", json!({"path": "a", "contents": token()}), LEAK),
            ("Delete", json!({"file_path": "keys/a"}), KEYS),
            ("Grep", json!({"pattern": "a"}), DENIED),
            ("Grep", json!({"pattern": "a", "output_mode": "files_with_matches"}), DENIED),
            ("Grep", json!({"pattern": "", "glob": "*", "output_mode": "files_with_matches"}), ALLOWED),
            ("Grep", json!({"pattern": "a", "file_path": "src"}), ALLOWED),
            ("List", json!({"path": "keys"}), KEYS),
            ("MCP:echo", json!({}), HARMLESS),
            ("Task", json!({}), HARMLESS),
            ("WriteShellStdin", json!({}), UNKNOWN),
        ],
    );
}

#[test]
fn each_event_is_judged() {
    let sandbox = project("mcp: {deny: [demo/drop]}");
    let other = sandbox.home.join("other");
    let mcp = |tool, input: Value| json!({"mcp_server_name": "demo", "tool_name": tool, "tool_input": input.to_string(), "command": "cat .env"});
    for (event, fields, expected) in [
        ("beforeShellExecution", json!({"command": "cat a", "cwd": sandbox.project}), ALLOWED),
        ("beforeShellExecution", json!({"command": "cat a/.env", "cwd": ""}), DENIED),
        ("beforeShellExecution", json!({"command": "git status", "cwd": ""}), ALLOWED),
        ("beforeMCPExecution", mcp("echo", json!({"text": "hi"})), ALLOWED),
        ("beforeMCPExecution", mcp("echo", json!({"text": token()})), LEAK),
        ("beforeMCPExecution", mcp("MCP:drop", json!({})), "deny mcp.deny[0]"),
        (
            "beforeReadFile",
            json!({"file_path": "a", "content": "private", "attachments": [{"file_path": ".env"}]}),
            DENIED,
        ),
        ("beforeTabFileRead", json!({"file_path": other.join("keys/a"), "content": "private"}), KEYS),
        ("afterFileEdit", json!({}), "deny error.invalidInput"),
    ] {
        let common = json!({"hook_event_name": event, "conversation_id": "s1", "workspace_roots": [sandbox.project, other]});
        assert_eq!(judge(&sandbox, AGENT, &with(common, fields.clone())), expected, "{event} {fields}");
    }
    assert!(!sandbox.text("audit.jsonl").contains("private"));
}

#[test]
fn an_empty_directory_is_unknown() {
    let sandbox = project("");
    let payload =
        with(call(&sandbox, AGENT, "Shell", json!({"command": "cat id", "cwd": ""})), json!({"cwd": ""}));
    assert!(judge(&sandbox, AGENT, &payload).starts_with("deny files.deny["));
}

#[test]
fn claude_codes_hook_judges_for_cursor_when_cursor_runs_it() {
    let sandbox = project("");
    for (command, expected) in [("ls", ALLOWED), ("git push", "deny commands.ask[0]")] {
        let ran = sandbox.shell(&Sandbox::hook_line(""), shell_call(&sandbox, AGENT, command).to_string());
        assert_eq!(outcome(&sandbox, AGENT, &ran), expected);
    }
}
