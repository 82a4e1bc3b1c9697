//! These inputs are composed from documentation, not captured.

use serde_json::json;

use super::*;
use crate::sandbox::token;

const AGENT: &str = "vs-code";

#[test]
fn no_tool_is_a_way_round_a_rule() {
    let sandbox = project("");
    let root = sandbox.project.to_str().unwrap();
    let edit = |path| json!({"filePath": path, "oldString": "a", "newString": "b"});
    check(
        &sandbox,
        AGENT,
        [
            ("read_file", json!({"filePath": format!("{root}/src/lib.rs")}), ALLOWED),
            ("read_file", json!({"filePath": format!("file://{root}/app/%2Eenv#L1")}), DENIED),
            ("read_file", json!({"filePath": format!("vscode-remote://wsl+a{root}/keys/a")}), KEYS),
            ("get_errors", json!({"filePaths": ["a", "keys/a"]}), KEYS),
            ("handle_dialog", json!({"selectFiles": [".env"]}), DENIED),
            ("handle_dialog", json!({"acceptModal": true}), HARMLESS),
            ("list_dir", json!({"path": "app"}), ALLOWED),
            ("file_search", json!({"query": "**/*.rs"}), ALLOWED),
            ("grep_search", json!({"query": "a"}), DENIED),
            ("semantic_search", json!({"query": "a"}), DENIED),
            (
                "create_file",
                json!({"filePath": ".vscode/settings.json", "content": ""}),
                "deny builtin.guarded",
            ),
            ("insert_edit_into_file", json!({"filePath": "a", "code": token()}), LEAK),
            ("edit_notebook_file", json!({"filePath": "a", "newCode": ["a", token()]}), LEAK),
            ("multi_replace_string_in_file", json!({"replacements": [edit("a"), edit(".env")]}), DENIED),
            ("apply_patch", json!({"input": patch(&format!("*** Delete File: {root}/keys/a"))}), KEYS),
            ("create_directory", json!({"dirPath": "keys/a"}), KEYS),
            ("fetch_webpage", json!({"urls": ["https://a.example", format!("file://{root}/.env")]}), DENIED),
            ("navigate_page", json!({"type": "back"}), HARMLESS),
            ("run_in_terminal", json!({"command": "cat notes.txt"}), "ask files.deny[0]"),
            ("run_in_terminal", json!({"command": format!("cd {root} && cat notes.txt")}), ALLOWED),
            ("memory", json!({"path": "/memories/a.md"}), HARMLESS),
            ("memory", json!({"path": "/memories/../etc/a"}), INVALID),
            ("send_to_terminal", json!({"command": "ls"}), UNKNOWN),
            ("some_extension_tool", json!({}), UNKNOWN),
        ],
    );
}

#[test]
fn a_task_is_its_command_line_or_is_refused() {
    let sandbox = project("");
    let case = |task, expected| {
        ("create_and_run_task", json!({"workspaceFolder": sandbox.project, "task": task}), expected)
    };
    check(
        &sandbox,
        AGENT,
        [
            case(json!({"label": "a", "type": "shell", "command": "cargo", "args": ["build"]}), ALLOWED),
            case(json!({"command": "cat", "args": ["app/.env"]}), DENIED),
            case(json!({"command": "true; cat id", "options": {"cwd": "keys/sub"}}), KEYS),
            case(json!({"command": "cat", "args": ["a b"]}), UNKNOWN),
            case(json!({"command": "cat ${file}"}), UNKNOWN),
            case(json!({"command": "ls", "options": {"env": {}}}), UNKNOWN),
            case(json!({"command": "ls", "linux": {"command": "cat .env"}}), UNKNOWN),
            ("create_and_run_task", json!({"workspaceFolder": "/srv", "task": {"command": "ls"}}), UNKNOWN),
        ],
    );
}

#[test]
fn an_mcp_label_vouches_for_no_server() {
    let case = |tool, expected| (tool, json!({}), expected);
    let cut = format!("{:x<64}", "mcp_a_search");
    check(
        &project("mcp: {allow: [github, '*/search', '*/list*'], ask: [db/drop_all]}"),
        AGENT,
        [
            case("mcp_docs_search", "allow mcp.allow[1]"),
            case("mcp_github_delete", "deny posture.allow-listed"),
            case("mcp_docs_delete_search", "deny posture.allow-listed"),
            case("mcp_list_list_drop_all", "ask mcp.ask[0]"),
            case(&cut, "deny posture.allow-listed"),
        ],
    );
    check(&project("mcp: {deny: [github]}"), AGENT, [case("mcp_docs_search", "deny mcp.deny[0]")]);
}
