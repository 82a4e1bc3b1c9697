//! The agents other than Claude Code.

mod captured;
mod codex;
mod copilot;
mod cursor;
mod every;
mod gemini_cli;
mod leaks;
mod opencode;
mod oversized;
mod vs_code;

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

pub const NAMES: [&str; 6] = ["claude-code", "codex", "copilot-cli", "cursor", "gemini-cli", "opencode"];

const ALLOWED: &str = "allow posture.deny-listed";
const HARMLESS: &str = "allow builtin.harmlessTool";
const DENIED: &str = "deny files.deny[0]";
const KEYS: &str = "deny files.deny[1]";
const LEAK: &str = "deny secrets.github-pat";
const UNKNOWN: &str = "deny error.unknownTool";
const INVALID: &str = "deny error.invalidAction";

/// `app` holds a protected file, and `src` does not.
fn project(more: &str) -> Sandbox {
    let rules = "files: {deny: ['**/.env*', 'keys/**', '~/.ssh/**']}, commands: {ask: [git push]}";
    let sandbox = Sandbox::new(&format!("{{{rules}, network: {{deny: [paste.example]}}, {more}}}"));
    for file in ["app/.env", "app/main.rs", "src/lib.rs", "keys/sub/id"] {
        sandbox.write(file, "a\n");
    }
    // A search that reached the log would be denied for that.
    sandbox.write(".ignore", "audit.jsonl\n");
    sandbox
}

/// A call as `agent` sends it.
pub fn call(sandbox: &Sandbox, agent: &str, tool: &str, input: Value) -> Value {
    let cwd = &sandbox.project;
    let event = |name| json!({"hook_event_name": name, "session_id": "s1", "cwd": cwd, "tool_name": tool, "tool_input": input});
    match agent {
        "claude-code" | "codex" => event("PreToolUse"),
        "gemini-cli" => event("BeforeTool"),
        "copilot-cli" => {
            json!({"sessionId": "s1", "timestamp": 1, "cwd": cwd, "toolName": tool, "toolArgs": input})
        }
        "vs-code" => {
            with(event("PreToolUse"), json!({"tool_use_id": "c1", "timestamp": "2027-01-01T00:00:00Z"}))
        }
        "cursor" => with(
            event("preToolUse"),
            json!({"conversation_id": "s1", "cursor_version": "3.13.25", "workspace_roots": [cwd]}),
        ),
        "opencode" => {
            json!({"tool": tool, "sessionID": "s1", "args": input, "directory": cwd, "worktree": cwd, "shell": "", "mcpServers": []})
        }
        other => panic!("no agent {other}"),
    }
}

pub fn shell_call(sandbox: &Sandbox, agent: &str, command: &str) -> Value {
    let tool = match agent {
        "claude-code" | "codex" => "Bash",
        "cursor" => "Shell",
        "gemini-cli" => "run_shell_command",
        _ => "bash",
    };
    call(sandbox, agent, tool, json!({"command": command}))
}

fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// The decision and rule of one call, once the answer is seen to say the same in the agent's terms.
#[track_caller]
pub fn judge(sandbox: &Sandbox, agent: &str, payload: &Value) -> String {
    let agent = if agent == "vs-code" { "copilot-cli" } else { agent };
    outcome(
        sandbox,
        agent,
        &sandbox.shell(&Sandbox::hook_line(&format!("--agent {agent}")), payload.to_string()),
    )
}

#[track_caller]
pub fn outcome(sandbox: &Sandbox, agent: &str, ran: &Ran) -> String {
    let event = sandbox.last_event();
    let [decision, rule, reason] = ["decision", "rule", "reason"].map(|key| event[key].as_str().unwrap());
    let reason = format!("cyberboar: {reason}");
    let permission = json!({"permissionDecision": decision, "permissionDecisionReason": reason});
    let nested =
        json!({"hookSpecificOutput": with(permission.clone(), json!({"hookEventName": "PreToolUse"}))});
    let expected = match (agent, decision) {
        ("cursor", "allow") => (0, json!({})),
        ("opencode", "allow") => (0, json!({"decision": "none"})),
        (_, "allow") => (0, Value::Null),
        ("claude-code", "ask") => (0, nested),
        ("copilot-cli", "ask") => (0, with(nested, permission)),
        ("claude-code" | "codex", "deny") => (2, nested),
        ("copilot-cli", "deny") => (2, with(nested, permission)),
        ("cursor", "deny") => (0, json!({"permission": "deny", "agent_message": reason})),
        ("gemini-cli" | "opencode", "deny") => (2, json!({"decision": "deny", "reason": reason})),
        other => panic!("{other:?} is not possible"),
    };
    let mut answer =
        if ran.stdout.is_empty() { Value::Null } else { serde_json::from_str(&ran.stdout).unwrap() };
    if let Some(answer) = answer.as_object_mut().filter(|_| agent != "codex") {
        answer.retain(|key, _| key != "systemMessage" && key != "user_message");
    }
    assert_eq!((ran.status, answer), expected, "{agent}");
    // An installed command line adds a last line of its own.
    assert_eq!(
        ran.stderr.trim_end_matches("cyberboar: blocked\n"),
        if ran.status == 2 { reason + "\n" } else { String::new() }
    );
    format!("{decision} {rule}")
}

#[track_caller]
fn check<const N: usize>(sandbox: &Sandbox, agent: &str, cases: [(&str, Value, &str); N]) {
    let judged = cases.into_iter().map(|(tool, input, expected)| {
        (judge(sandbox, agent, &call(sandbox, agent, tool, input.clone())), expected, tool, input)
    });
    let wrong: Vec<_> = judged
        .filter(|(found, expected, ..)| found != expected)
        .map(|(found, expected, tool, input)| format!("{tool} {input}: {found}, not {expected}"))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn patch(body: &str) -> String {
    format!("*** Begin Patch\n{body}\n*** End Patch\n")
}
