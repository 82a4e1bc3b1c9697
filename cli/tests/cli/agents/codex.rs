use serde_json::json;

use super::*;
use crate::sandbox::token;

#[test]
fn patches_are_judged_file_by_file() {
    let sandbox = project("");
    sandbox.write("old.txt", format!("{}\nb\n", token()));
    let case = |body: &str, expected| ("apply_patch", json!({"command": patch(body)}), expected);
    check(
        &sandbox,
        "codex",
        [
            case("*** Add File: a\n+a\n*** Update File: src/lib.rs\n@@\n-a\n+b", ALLOWED),
            case("*** Add File: a\n+*** Add File: .env", ALLOWED),
            case("*** Add File: a\n+a\n  *** Add File: .env \r\n+a", DENIED),
            case("*** Add File:keys/a\n+a", KEYS),
            case("*** Add File: keys/a\u{85}\n+a", KEYS),
            case("*** Delete File: app/.env", DENIED),
            case("*** Update File: src/lib.rs\n*** Move to: keys/a\n@@\n-a\n+b", KEYS),
            case("*** Update File: app/.env\n*** Move to: a", DENIED),
            case("*** Add File: .codex/hooks.json\n+{}", "deny builtin.guarded"),
            case(&format!("*** Add File: a\n+{}", token()), LEAK),
            case(&format!("*** Update File: src/lib.rs\n@@\n-a\n+{}", token()), LEAK),
            case(&format!("*** Update File: src/lib.rs\n@@\n+{}\n*** End of File", token()), LEAK),
            case(&format!("*** Update File: old.txt\n@@\n {}\n-b\n+c", token()), ALLOWED),
            case("nothing", INVALID),
            (
                "apply_patch",
                json!({"command": format!("<<'EOF'\n{}EOF", patch("*** Add File: .env\n+a"))}),
                DENIED,
            ),
            ("view_image", json!({"path": "keys/a.png"}), KEYS),
            ("view_image", json!({"path": "~draft.png"}), ALLOWED),
            ("view_image", json!({}), INVALID),
            ("write_stdin", json!({}), UNKNOWN),
        ],
    );
}

#[test]
fn the_workspace_is_where_codex_started_whatever_the_model_picks() {
    let sandbox = project("");
    let mut payload = shell_call(&sandbox, "codex", "cat id");
    payload["cwd"] = json!(sandbox.path("keys/sub"));
    assert_eq!(judge(&sandbox, "codex", &payload), KEYS);
}

#[test]
fn rewritten_mcp_names_meet_their_rules() {
    let sandbox = project("mcp: {deny: [my-db, docs/drop.all, spelt_so]}");
    check(
        &sandbox,
        "codex",
        [
            ("mcp__my_db__query", json!({}), "deny mcp.deny[0]"),
            ("mcp__my_db_0123456789ab__query", json!({}), "deny mcp.deny[0]"),
            ("mcp__docs__drop_all", json!({}), "deny mcp.deny[1]"),
            ("mcp__docs__d_0123456789ab", json!({}), "deny mcp.deny[1]"),
            ("mcp__docs__search", json!({}), ALLOWED),
            ("mcp__docs__search", json!({"text": token()}), LEAK),
            ("read_mcp_resource", json!({"server": "my-db", "uri": "a://b"}), "deny mcp.deny[0]"),
            ("read_mcp_resource", json!({"server": "spelt-so", "uri": "a://b"}), "deny mcp.deny[2]"),
            ("list_mcp_resources", json!({}), "deny mcp.deny[0]"),
        ],
    );
}
