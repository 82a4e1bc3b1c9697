//! Inputs recorded from the real agents. Those not listed are harmless.

use std::fs;

use serde_json::Value;

use super::{ALLOWED, HARMLESS, judge};
use crate::sandbox::{Sandbox, testdata};

const MOVES: &str = "write new.txt; write src/a.txt; write src/b.txt; write demo.txt";

#[test]
fn codex() {
    replay(
        "codex",
        &[
            ("Bash", "shell cat demo.txt"),
            ("Bash.code-mode", "shell cat"),
            ("Bash.subagent", "shell sleep 1; echo 2"),
            ("Bash.workdir", "in ~/sub: shell cat a.txt"),
            ("SessionStart", "deny error.invalidInput"),
            ("apply_patch", "write x.txt"),
            ("apply_patch.from-shell", "write z.txt"),
            ("apply_patch.multi-file", "write new.txt; write demo.txt; write sub/demo.txt; write z.txt"),
            ("list_mcp_resource_templates", "mcp my-srv"),
            ("list_mcp_resources", "mcp"),
            ("mcp__my_srv__echo", "mcp my_srv echo"),
            ("read_mcp_resource", "mcp my-srv"),
            ("view_image", "read pic.png"),
        ],
    );
}

#[test]
fn copilot_cli() {
    replay(
        "copilot-cli",
        &[
            ("apply_patch", MOVES),
            ("bash", "shell cat demo.txt"),
            ("bash.async", "shell sleep 20"),
            ("create", "write ~/x.txt"),
            ("edit", "write ~/x.txt"),
            ("glob", "list ."),
            ("grep", "read ~/src"),
            ("grep.path-alias", "read /home/dev/outside.txt"),
            ("mcp", "mcp demo echo"),
            ("pascal-case-event", "shell cat demo.txt"),
            ("rg", "read src"),
            ("sessionStart", "deny error.invalidInput"),
            ("view", "read ~/demo.txt"),
            ("view.subagent", "read ~/src/a.txt"),
            ("web_fetch", "fetch https://example.test/page"),
        ],
    );
}

#[test]
fn gemini_cli() {
    let long = format!("mcp my-srv_v2 long_{}", "x".repeat(70));
    replay(
        "gemini-cli",
        &[
            ("SessionStart", "deny error.invalidInput"),
            ("glob", "list ."),
            ("grep_search", "read ."),
            ("list_directory", "list sub"),
            ("list_mcp_resources", "mcp"),
            ("mcp.truncated-name", &long),
            ("mcp_my-srv_v2_get.item-x", "mcp my-srv_v2 get.item-x"),
            ("read_file", "read demo.txt"),
            ("read_file.percent-encoded", "read d%65mo.txt; read demo.txt"),
            ("read_mcp_resource", "mcp"),
            ("replace", "write demo.txt"),
            ("run_shell_command", "shell cat demo.txt"),
            ("run_shell_command.dir_path", "in ~/sub: shell cat a.txt; cd .."),
            ("search_file_content", "read ."),
            ("web_fetch", "fetch http://127.0.0.1/page"),
            ("write_file", "write ~/x.txt"),
        ],
    );
}

#[test]
fn opencode() {
    replay(
        "opencode",
        &[
            ("apply_patch", MOVES),
            ("bash", "in ~/src: shell cat a.txt"),
            ("bash.outside-git", "shell echo $0"),
            ("edit", "write ~/x.txt"),
            ("execute", "deny error.unknownTool"),
            ("glob", "list ."),
            ("grep", "read ~/src"),
            ("list_mcp_resource_templates", "mcp demo"),
            ("list_mcp_resources", "mcp"),
            ("lsp", "deny error.unknownTool"),
            ("mcp", "mcp demo echo"),
            ("read", "read ~/demo.txt"),
            ("read_mcp_resource", "mcp demo"),
            ("task", "read src/a.txt; read .env"),
            ("webfetch", "fetch https://example.test/page"),
            ("write", "write ~/x.txt"),
        ],
    );
}

fn replay(agent: &str, expected: &[(&str, &str)]) {
    let sandbox = Sandbox::new("{commands: {denyInterpreters: false}}");
    sandbox.write("src/a.txt", "alpha\n");
    sandbox.write("demo.txt", "hello demo\n");
    let project = sandbox.project.to_str().unwrap();
    let mut listed = 0;
    for entry in fs::read_dir(testdata("payloads").join(agent)).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let payload = fs::read_to_string(&path).unwrap().replace("/home/dev/project", project);
        let outcome = judge(&sandbox, agent, &serde_json::from_str(&payload).unwrap());
        let event = sandbox.last_event();
        let found =
            if outcome == ALLOWED { describe(&event, project).replace(project, "~") } else { outcome };
        let row = expected.iter().find(|(listed, _)| *listed == name);
        assert_eq!(found, row.map_or(HARMLESS, |(_, expected)| expected), "{name}");
        listed += row.iter().count();
    }
    assert_eq!(listed, expected.len());
}

fn describe(event: &Value, project: &str) -> String {
    let action = |action: &Value| {
        let keys = ["tool", "command", "path", "url", "mcpServer", "mcpTool"];
        keys.iter().filter_map(|key| action[key].as_str()).collect::<Vec<_>>().join(" ")
    };
    let actions = event["actions"].as_array().unwrap().iter().map(action).collect::<Vec<_>>().join("; ");
    assert_eq!(event["project"], project);
    match event["cwd"].as_str().unwrap() {
        cwd if cwd == project => actions,
        cwd => format!("in {cwd}: {actions}"),
    }
}
