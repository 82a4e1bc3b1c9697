use serde_json::json;

use super::*;
use crate::sandbox::token;

const AGENT: &str = "copilot-cli";

#[test]
fn no_tool_is_a_way_round_a_rule() {
    let sandbox = project("");
    std::os::unix::fs::symlink("keys/sub", sandbox.path("link")).unwrap();
    check(
        &sandbox,
        AGENT,
        [
            ("view", json!({"path": "app/.env"}), DENIED),
            ("view", json!({"path": "app"}), ALLOWED),
            ("view", json!({"path": "src/../app"}), ALLOWED),
            ("view", json!({"path": "link/../other"}), KEYS),
            ("view", json!({"path": ["app/.env"]}), DENIED),
            ("view", json!({"file": "app/.env"}), INVALID),
            ("view", json!(r#"{"path": "app/.env"}"#), DENIED),
            ("create", json!({"path": "a", "file_text": token()}), LEAK),
            ("edit", json!({"path": "src/lib.rs", "old_str": "a", "new_str": token()}), LEAK),
            ("edit", json!({"path": "src/lib.rs", "old_str": "a"}), ALLOWED),
            ("str_replace_editor", json!({"command": "view", "path": "app"}), ALLOWED),
            ("str_replace_editor", json!({"command": "create", "path": "a", "file_text": token()}), LEAK),
            ("apply_patch", json!(patch("*** Add File: .env\n+a")), DENIED),
            ("apply_patch", json!({"input": patch("*** Add File: .env\n+a")}), DENIED),
            ("grep", json!({"pattern": "a"}), DENIED),
            ("grep", json!({"pattern": "a", "paths": "src"}), ALLOWED),
            ("grep", json!({"pattern": "a", "paths": [], "path": "app/.env"}), DENIED),
            ("rg", json!({"pattern": "a", "paths": ["src", "app"]}), DENIED),
            ("rg", json!({"pattern": "a", "paths": "app", "glob": "*.rs"}), ALLOWED),
            ("glob", json!({"pattern": "*", "path": "keys"}), KEYS),
            ("web_fetch", json!({"url": "https://paste.example/"}), "deny network.deny[0]"),
            ("powershell", json!({"command": "ls"}), UNKNOWN),
            ("write_bash", json!({"input": "ls"}), UNKNOWN),
        ],
    );
}

#[test]
fn a_query_passes_unless_it_can_name_a_file() {
    let sandbox = project("");
    let store = |query: &str, expected| ("session_store_sql", json!({"query": query}), expected);
    check(
        &sandbox,
        AGENT,
        [
            (
                "sql",
                json!({"query": "INSERT INTO todos VALUES ('load and copy a.json', 'it''s read_text(x)')"}),
                HARMLESS,
            ),
            ("sql", json!({"query": "Attach '.env' as e"}), UNKNOWN),
            store(
                "select query from turns t where t.path like '%.json' or t.path glob 'a*' -- it's recent",
                HARMLESS,
            ),
            store("select * from read_text('.env')", UNKNOWN),
            store("select * from main.\"read_blob\" ('.env')", UNKNOWN),
            store("select * from turns, 'keys/a.csv'", UNKNOWN),
            store("from secrets.json", UNKNOWN),
            store("select $$'$$, * from read_text('.env') --'", UNKNOWN),
            store("select 1; vacuum into 'a'", UNKNOWN),
        ],
    );
}

/// The punycode is what Copilot CLI 1.0.102 made of these names.
#[test]
fn every_reading_of_an_mcp_name_meets_the_deny_rules() {
    let sandbox = project("mcp: {deny: [my.srv_x, demo/héllo, demo/删除, dé.mo, demo/Hé.l-lo, long/never]}");
    let cut = format!("{:l<64}", "long-");
    let case = |tool, expected| (tool, json!({}), expected);
    check(
        &sandbox,
        AGENT,
        [
            case("my-srv_x-echo", "deny mcp.deny[0]"),
            case("demo-xn--hllo-bpa", "deny mcp.deny[1]"),
            case("demo-xn--bcr377n", "deny mcp.deny[2]"),
            case("xn--d-bga-mo-echo", "deny mcp.deny[3]"),
            case("demo-xn--H-bga-l-lo", "deny mcp.deny[4]"),
            case(&cut, "deny mcp.deny[5]"),
            case("demo-echo", ALLOWED),
            case("xn--my-Srv-eva-xn--hllo-bpa", ALLOWED),
        ],
    );
}

#[test]
fn a_configured_server_settles_which_reading_must_be_allowed() {
    let sandbox = project("mcp: {allow: [my-docs, github, github-mcp-server], deny: [my-docs-old]}");
    let case = |tool, expected| (tool, json!({}), expected);
    check(
        &sandbox,
        AGENT,
        [
            case("my-docs-search", "deny posture.allow-listed"),
            case("github-mcp-server-get_file", "allow mcp.allow[2]"),
        ],
    );
    sandbox.write(
        "../.copilot/mcp-config.json",
        r#"{"mcpServers": {"my-docs": {}, "github": {}, "github-fork": {}}}"#,
    );
    check(
        &sandbox,
        AGENT,
        [
            case("my-docs-search", "allow mcp.allow[0]"),
            case("my-docs-old-search", "deny mcp.deny[0]"),
            case("github-get-issue", "allow mcp.allow[1]"),
            case("github-fork-get", "deny posture.allow-listed"),
        ],
    );
}

#[test]
fn claude_codes_hook_judges_for_copilot_when_copilot_runs_it() {
    let sandbox = project("");
    for (tool, input, expected) in [
        ("Read", json!({"path": "src/lib.rs"}), ALLOWED),
        ("Read", json!({"path": "app/.env"}), DENIED),
        ("Write", json!({"path": "a", "file_text": token()}), LEAK),
        ("Edit", json!({"path": "policy.yaml", "command": "view", "old_str": "a"}), "deny builtin.guarded"),
        ("Edit", json!(patch("*** Delete File: keys/a")), KEYS),
        ("Grep", json!({"pattern": "a", "paths": ["app"]}), DENIED),
        ("Bash", json!({"command": "git push"}), "ask commands.ask[0]"),
        ("list_bash", json!({}), HARMLESS),
        ("demo-echo", json!({}), ALLOWED),
    ] {
        let payload = with(
            call(&sandbox, "claude-code", tool, input),
            json!({"timestamp": "2027-01-04T10:44:04.009Z"}),
        );
        let ran = sandbox.shell(&Sandbox::hook_line(""), payload.to_string());
        assert_eq!(outcome(&sandbox, AGENT, &ran), expected, "{payload}");
    }
}
