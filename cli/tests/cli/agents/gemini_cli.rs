use serde_json::json;

use super::*;
use crate::sandbox::{Sandbox, token};

const AGENT: &str = "gemini-cli";

#[test]
fn every_reading_of_a_path_is_judged() {
    let sandbox = project("");
    std::os::unix::fs::symlink("keys/sub", sandbox.path("link")).unwrap();
    let read = |path: &str, expected| ("read_file", json!({"file_path": path}), expected);
    let replace = |path: &str, old: &str, expected| {
        ("replace", json!({"file_path": path, "old_string": old, "new_string": "b"}), expected)
    };
    check(
        &sandbox,
        AGENT,
        [
            read("@keys/a", KEYS),
            read("@/keys/a", KEYS),
            read("k%65ys/a", KEYS),
            read("@k%2565ys%2fa", KEYS),
            read("%2fkeys/a", KEYS),
            read("100%.txt", ALLOWED),
            replace("id", "a", KEYS),
            replace("ub/id", "a", KEYS),
            replace("id", "", ALLOWED),
            replace("lib.rs", "a", ALLOWED),
            ("write_file", json!({"file_path": "@a", "content": token()}), LEAK),
            ("grep_search", json!({"pattern": "a", "dir_path": "%61pp"}), DENIED),
            ("grep_search", json!({"pattern": "a", "include_pattern": "*.rs", "dir_path": "app"}), ALLOWED),
            ("read_many_files", json!({"include": ["src/**/*.rs", "app/*.rs"]}), ALLOWED),
            ("read_many_files", json!({"include": ["a", "app/*"]}), DENIED),
            ("run_shell_command", json!({"command": "cat id", "dir_path": "keys/sub"}), KEYS),
            ("run_shell_command", json!({"command": "cat lib.rs", "dir_path": "app/../src"}), ALLOWED),
            ("run_shell_command", json!({"command": "cat sub/id", "dir_path": "link/.."}), INVALID),
            (
                "web_fetch",
                json!({"prompt": "compare https://a.example and\n(https://paste.example/a)"}),
                "deny network.deny[0]",
            ),
            ("tracker_create_task", json!({}), HARMLESS),
            ("mcp_demo_echo", json!({}), UNKNOWN),
        ],
    );
}

#[test]
fn the_files_that_set_its_hooks_environment_are_guarded() {
    let sandbox = Sandbox::new("{}");
    let write =
        |path: &str| ("write_file", json!({"file_path": path, "content": ""}), "deny builtin.guarded");
    check(&sandbox, AGENT, [write(".env"), write("../.bashrc"), write(".gemini/settings.json")]);
}
