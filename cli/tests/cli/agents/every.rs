//! What holds for all agents.

use serde_json::json;

use super::*;

#[test]
fn an_ask_is_a_denial_where_the_agent_cannot_ask() {
    let sandbox = project("");
    for agent in NAMES {
        let asked = if ["claude-code", "copilot-cli"].contains(&agent) { "ask" } else { "deny" };
        let outcomes = ["ls", "cat app/.env", "git push"]
            .map(|command| judge(&sandbox, agent, &shell_call(&sandbox, agent, command)));
        assert_eq!(outcomes, [ALLOWED, DENIED, &format!("{asked} commands.ask[0]")], "{agent}");
        assert_eq!(
            json!([sandbox.last_event()["agent"], sandbox.last_event()["session"]]),
            json!([agent, "s1"])
        );
    }
}

#[test]
fn a_policy_can_vouch_only_for_unknown_tools() {
    let sandbox = project("tools: {harmless: [fresh, codex/own, PowerShell, Read, lsp]}");
    for agent in NAMES.into_iter().chain(["vs-code"]) {
        let own = if agent == "codex" { HARMLESS } else { UNKNOWN };
        check(
            &sandbox,
            agent,
            [("fresh", json!({}), HARMLESS), ("own", json!({}), own), ("Fresh", json!({}), UNKNOWN)],
        );
    }
    check(
        &sandbox,
        "claude-code",
        [("PowerShell", json!({}), UNKNOWN), ("Read", json!({"file_path": ".env"}), DENIED)],
    );
    check(&sandbox, "opencode", [("lsp", json!({}), UNKNOWN)]);
}

#[test]
fn broken_input_is_denied_in_the_agents_terms() {
    let sandbox = project("");
    for agent in NAMES {
        for input in ["", "[]", "{}", "7", r#"{"tool_name": 1, "toolName": 1}"#] {
            let ran = sandbox.shell(&Sandbox::hook_line(&format!("--agent {agent}")), input);
            assert_eq!(outcome(&sandbox, agent, &ran), "deny error.invalidInput", "{agent} {input}");
        }
    }
}

/// Gemini CLI reads the JSON and ignores the status.
#[test]
fn a_wrong_command_line_stops_every_agent() {
    for flags in ["--agent gemini", "--agent gemini-cli --nope", "--agent cursor --pubkey absent"] {
        let ran = project("").run(&format!("hook {flags}"));
        ran.denies("set up wrongly");
        assert_eq!(serde_json::from_str::<Value>(&ran.stdout).unwrap()["decision"], "block");
    }
}

#[test]
fn settings_are_guarded_where_a_variable_has_moved_them() {
    let sandbox = project("");
    for (variable, file, expected) in [
        ("CODEX_HOME", "hooks.json", "deny builtin.guarded"),
        ("CODEX_HOME", "notes.md", ALLOWED),
        ("CLAUDE_CONFIG_DIR", "settings.json", "deny builtin.guarded"),
        ("GEMINI_CLI_HOME", ".gemini/settings.json", "deny builtin.guarded"),
        ("XDG_CONFIG_HOME", "opencode/plugin/a.js", "deny builtin.guarded"),
    ] {
        let payload =
            sandbox.payload("Write", json!({"file_path": format!("~/moved/{file}"), "content": ""}));
        let ran = sandbox.shell(&format!("{variable}=~/moved {}", Sandbox::hook_line("")), payload);
        assert_eq!(sandbox.outcome(&ran), expected, "{variable} {file}");
    }
}
