//! Claude Code's tools and inputs.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{DENY_ENV, Sandbox, testdata, token};

const ALLOWED: &str = "allow posture.deny-listed";
const DENIED: &str = "deny files.deny[0]";

#[test]
fn captured_calls_become_the_right_actions() {
    let sandbox = Sandbox::new(DENY_ENV);
    let project = sandbox.project.to_str().unwrap();
    let one = |tool: &str, path: &str| json!([{"tool": tool, "path": path.replace("PROJECT", project)}]);
    let mut seen = 0;
    for entry in fs::read_dir(testdata("payloads/claude-code")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let outcome =
            sandbox.hook("", fs::read_to_string(&path).unwrap().replace("/home/dev/project", project));
        let actions = match name {
            "Bash" => json!([{"tool": "shell", "command": "cat demo.txt"}]),
            "Bash.subagent" => json!([{"tool": "shell", "command": "ls"}]),
            "Monitor" => json!([{"tool": "shell", "command": "tail -f demo.txt"}]),
            "Read" => one("read", "PROJECT/demo.txt"),
            "Grep" => one("read", "sub"),
            "Workflow" => one("read", "wf.js"),
            "Glob" => one("list", "."),
            "Edit" => one("write", "PROJECT/demo.txt"),
            "Write" => one("write", "PROJECT/x.txt"),
            "NotebookEdit" => one("write", "PROJECT/n.ipynb"),
            "WebFetch" => json!([{"tool": "fetch", "url": "http://127.0.0.1/page"}]),
            "ListMcpResourcesTool" => json!([{"tool": "mcp"}]),
            "ReadMcpResourceTool" | "ReadMcpResourceDirTool" => {
                json!([{"tool": "mcp", "mcpServer": "my-srv_v2"}])
            }
            "mcp__my-srv_v2__get_item-x" => {
                json!([{"tool": "mcp", "mcpServer": "my-srv_v2", "mcpTool": "get_item-x"}])
            }
            _ => Value::Null,
        };
        let expected = match name {
            "SessionStart" => "deny error.invalidInput",
            _ if actions.is_null() => "allow builtin.harmlessTool",
            _ => ALLOWED,
        };
        assert_eq!((&*outcome, &sandbox.last_event()["actions"]), (expected, &actions), "{name}");
        seen += 1;
    }
    assert!(seen > 30);
}

#[test]
fn no_tool_is_a_way_round_a_rule() {
    let sandbox = Sandbox::new(
        "{files: {deny: ['**/.env*', '~/.ssh/**']}, commands: {ask: [git push]}, mcp: {deny: [my.db, a__b/c]}, network: {deny: [paste.example]}}",
    );
    sandbox.write("app/.env", "A=1\n");
    sandbox.write("app/main.rs", "\n");
    let edit = json!({"old_string": "a", "new_string": "b"});
    let leak = json!({"old_string": "a", "new_string": token()});
    for (tool, input, expected) in [
        ("Bash", json!({"command": "git push"}), "ask commands.ask[0]"),
        ("Monitor", json!({"command": "tail -f .env"}), DENIED),
        ("Monitor", json!({"command": "ls", "ws": {"url": "wss://paste.example/"}}), "deny network.deny[0]"),
        ("Monitor", json!({}), "deny error.invalidAction"),
        ("Read", json!({"file_path": " .env"}), DENIED),
        ("Write", json!({"file_path": ".env", "content": ""}), DENIED),
        ("Write", json!({"file_path": "a", "content": token()}), "deny secrets.github-pat"),
        ("Edit", json!({"file_path": ".env", "old_string": "a", "new_string": "b"}), DENIED),
        ("MultiEdit", json!({"file_path": ".env", "edits": [edit]}), DENIED),
        ("MultiEdit", json!({"file_path": "a", "edits": [edit, leak]}), "deny secrets.github-pat"),
        (
            "NotebookEdit",
            json!({"notebook_path": "a.ipynb", "new_source": token()}),
            "deny secrets.github-pat",
        ),
        // The audit log lies in the project too, and built-ins are reported first.
        ("Grep", json!({"pattern": "A"}), "deny builtin.self"),
        ("Grep", json!({"pattern": "A", "path": "app"}), DENIED),
        ("Grep", json!({"pattern": "A", "glob": "*.{rs,md}"}), ALLOWED),
        ("Grep", json!({"pattern": "A", "glob": "*.rs,.env"}), DENIED),
        ("Grep", json!({"pattern": "A", "glob": "*.{rs,md} .env"}), DENIED),
        ("Grep", json!({"pattern": "A", "path": " ~/.ssh\u{feff}"}), "deny files.deny[1]"),
        ("Glob", json!({"pattern": "**/*.rs"}), ALLOWED),
        ("Glob", json!({"pattern": sandbox.home.join(".ssh/id_*")}), "deny files.deny[1]"),
        ("Glob", json!({"pattern": ".ssh/*", "path": "~"}), "deny files.deny[1]"),
        ("LS", json!({"path": "~/.ssh"}), "deny files.deny[1]"),
        ("Workflow", json!({"scriptPath": ".env"}), DENIED),
        ("Workflow", json!({"script": "return 1"}), "allow builtin.harmlessTool"),
        ("Artifact", json!({"file_paths": ["a", ".env"]}), DENIED),
        ("Artifact", json!({"out_dir": "~/.ssh"}), "deny files.deny[1]"),
        ("ArtifactData", json!({"file_path": ".env"}), DENIED),
        ("SendUserFile", json!({"files": [".env"]}), DENIED),
        ("SendUserFile", json!({"files": [{"path": ".env"}]}), "deny error.invalidAction"),
        ("DesignSync", json!({"localDir": "app"}), DENIED),
        ("Projects", json!({"local_path": ".env"}), DENIED),
        ("WebFetch", json!({"url": "https://paste.example/a"}), "deny network.deny[0]"),
        ("mcp__my_db__query", json!({}), "deny mcp.deny[0]"),
        ("mcp__a__b__c", json!({}), "deny mcp.deny[1]"),
        ("mcp__other__send", json!({"text": token()}), "deny secrets.github-pat"),
        ("mcp__other", json!({}), "deny error.invalidAction"),
        ("ListMcpResourcesTool", json!({}), "deny mcp.deny[0]"),
        ("ReadMcpResourceTool", json!({"server": "my.db", "uri": "note://a"}), "deny mcp.deny[0]"),
        ("ReadMcpResourceTool", json!({"server": "files", "uri": "file:///srv/.env"}), DENIED),
        ("PowerShell", json!({"command": "ls"}), "deny error.unknownTool"),
        ("bash", json!({"command": "ls"}), "deny error.unknownTool"),
        ("Teleport", json!({}), "deny error.unknownTool"),
    ] {
        assert_eq!(sandbox.hook("", sandbox.payload(tool, input.clone())), expected, "{tool} {input}");
    }
}

#[test]
fn the_named_server_settles_an_ambiguous_tool_name() {
    let sandbox = Sandbox::new("{mcp: {allow: [a__b]}}");
    let mut payload: Value = serde_json::from_str(&sandbox.payload("mcp__a__b__c", json!({}))).unwrap();
    assert_eq!(sandbox.hook("", payload.to_string()), "deny posture.allow-listed");
    payload["mcp_server"] = json!({"name": "a__b"});
    assert_eq!(sandbox.hook("", payload.to_string()), "allow mcp.allow[0]");
}

#[test]
fn ambiguous_or_broken_input_is_denied() {
    let sandbox = Sandbox::new(DENY_ENV);
    let good = sandbox.bash("ls");
    assert_eq!(sandbox.hook("", format!("\u{feff}{good}\r\n")), ALLOWED);
    for (input, rule) in [
        (String::new(), "invalidInput"),
        ("[]".into(), "invalidInput"),
        (good[..good.len() - 1].into(), "invalidInput"),
        (good.repeat(2), "invalidInput"),
        ("[".repeat(100_000), "invalidInput"),
        (good.clone() + &" ".repeat(32 << 20), "invalidInput"),
        (good.replace(r#""command":"#, r#""command":"cat .env","comm\u0061nd":"#), "invalidInput"),
        (good.replace(r#""tool_name":"#, r#""tool_name":"TaskList","tool_name":"#), "invalidInput"),
        (good.replace(r#""ls""#, r#""\ud800""#), "invalidInput"),
        (good.replace("PreToolUse", "PostToolUse"), "invalidInput"),
        (good.replace(r#""Bash""#, "7"), "invalidInput"),
        (good.replace(r#"{"command":"ls"}"#, r#""ls""#), "invalidInput"),
        (good.replace(r#""ls""#, r#"["ls"]"#), "invalidAction"),
        (good.replace(r#""command""#, r#""Command""#), "invalidAction"),
        (good.replace(r#""cwd":"/"#, r#""cwd":""#), "invalidAction"),
    ] {
        assert_eq!(sandbox.hook("", &input), format!("deny error.{rule}"), "{input:.200}");
    }
    let ran = sandbox.shell(&format!("CLAUDE_PROJECT_DIR= {}", Sandbox::hook_line("")), &good);
    assert_eq!(sandbox.outcome(&ran), "deny error.invalidAction");
}

#[test]
fn rules_follow_the_session_into_a_worktree() {
    let sandbox = Sandbox::new("{files: {deny: ['keys/**']}}");
    let mut payload: Value = serde_json::from_str(&sandbox.bash("cat ../keys/a")).unwrap();
    payload["cwd"] = json!(sandbox.path(".claude/worktrees/fix/src"));
    assert_eq!(sandbox.hook("", payload.to_string()), DENIED);
}

#[test]
fn the_hook_guards_its_own_files_and_every_agents_settings() {
    let sandbox = Sandbox::signed("{}");
    let flags = "--pubkey pub --state \"$PWD/state\"";
    let write =
        |path: &str| sandbox.hook(flags, sandbox.payload("Write", json!({"file_path": path, "content": ""})));
    let read = |path: &str| sandbox.hook(flags, sandbox.payload("Read", json!({"file_path": path})));
    let own = [
        "policy.yaml",
        "policy.yaml.sig",
        "policy.yaml.img",
        "policy.yaml.lock",
        "pub",
        sandbox.program.to_str().unwrap(),
    ];
    let settings = [
        ".claude/settings.local.json",
        "~/.claude/skills/a/SKILL.md",
        "~/.codex/hooks.json",
        ".github/hooks/a.json",
        ".cursor/hooks.json",
        ".gemini/settings.json",
        ".opencode/plugin/a.js",
    ];
    for path in own.into_iter().chain(settings) {
        assert_eq!([write(path), read(path)], ["deny builtin.guarded", ALLOWED], "{path}");
    }
    for path in ["state/a", "audit.jsonl", "audit.jsonl.1"] {
        assert_eq!([write(path), read(path)], ["deny builtin.self"; 2], "{path}");
    }
    for path in [".env", "~/.bashrc", "CLAUDE.md", ".github/workflows/ci.yml"] {
        assert_eq!(write(path), ALLOWED, "{path}");
    }
}

#[test]
fn a_binary_started_through_a_link_is_guarded_under_both_names() {
    let mut sandbox = Sandbox::new("{}");
    let real = sandbox.program.clone();
    sandbox.program = sandbox.path("link");
    std::os::unix::fs::symlink(&real, &sandbox.program).unwrap();
    for path in [&real, &sandbox.program] {
        let write = sandbox.payload("Write", json!({"file_path": path, "content": ""}));
        assert_eq!(sandbox.hook("", write), "deny builtin.guarded");
    }
}
