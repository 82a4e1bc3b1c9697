use serde_json::json;

use super::*;
use crate::sandbox::token;

const AGENT: &str = "opencode";

#[test]
fn no_tool_is_a_way_round_a_rule() {
    let task = |prompt: &str, expected| ("task", json!({"prompt": prompt}), expected);
    check(
        &project(""),
        AGENT,
        [
            ("bash", json!({"command": "cat id", "workdir": "keys/sub"}), KEYS),
            ("read", json!({"filePath": "app"}), ALLOWED),
            ("read", json!({"filePath": "a", "path": ".env"}), DENIED),
            ("edit", json!({"filePath": "a", "oldString": "", "newString": token()}), LEAK),
            ("write", json!({"filePath": "../.zshrc", "content": ""}), "deny builtin.guarded"),
            ("apply_patch", json!({"patchText": patch("*** Delete File: .env")}), DENIED),
            ("grep", json!({"pattern": "a", "path": "src/lib.rs"}), ALLOWED),
            ("grep", json!({"pattern": "a", "path": "app/main.rs"}), DENIED),
            ("grep", json!({"pattern": "a", "path": "app/absent"}), DENIED),
            ("grep", json!({"pattern": "a", "path": "app", "include": "*.rs"}), ALLOWED),
            task("Look around", HARMLESS),
            task("Mail me@.env or quote `@.env`", HARMLESS),
            task("See @app and @src/lib.rs.", ALLOWED),
            task("See @app/.env.", DENIED),
            task("See @a,@keys/a", KEYS),
            task("é@../project/keys/a", KEYS),
            task("See @~/.ssh/id", "deny files.deny[2]"),
        ],
    );
}

#[test]
fn a_mention_starts_at_the_worktree() {
    let sandbox = project("");
    let absolute = format!("@{}/keys/a", &sandbox.project.to_str().unwrap()[1..]);
    for (prompt, place) in
        [("@keys/a", json!({"directory": sandbox.path("src")})), (&absolute, json!({"worktree": "/"}))]
    {
        let payload = with(call(&sandbox, AGENT, "task", json!({"prompt": prompt})), place);
        assert_eq!(judge(&sandbox, AGENT, &payload), KEYS, "{prompt}");
    }
}

#[test]
fn a_name_is_judged_as_all_that_it_fits() {
    let sandbox = project("mcp: {deny: [my.srv_x/do.it, plan, my]}");
    for (tool, servers, expected) in [
        ("my_srv_x_do_it", json!(["my.srv_x"]), "deny mcp.deny[0]"),
        ("my_srv_x_echo", json!(["my.srv_x"]), ALLOWED),
        ("my_srv_x_echo", json!(["my.srv_x", "my"]), "deny mcp.deny[2]"),
        ("plan_exit", json!(["plan"]), "deny mcp.deny[1]"),
        ("demo_echo", json!([]), UNKNOWN),
    ] {
        let payload = with(call(&sandbox, AGENT, tool, json!({})), json!({"mcpServers": servers}));
        assert_eq!(judge(&sandbox, AGENT, &payload), expected, "{tool}");
    }
}

#[test]
fn powershell_is_refused() {
    let sandbox = project("");
    let payload = with(shell_call(&sandbox, AGENT, "ls"), json!({"shell": "/usr/bin/pwsh"}));
    assert_eq!(judge(&sandbox, AGENT, &payload), UNKNOWN);
}
