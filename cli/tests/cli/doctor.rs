//! Each way in which an installed hook can fail to be live, and `status`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::agents::{judge, shell_call};
use crate::apply::{apply, json_at, setup, snapshot};
use crate::sandbox::{DENY_ENV, Sandbox, policy};

const CLAUDE: &str = "../.claude/settings.json";

/// The problems and warnings of hooks, as `LEVEL: MESSAGE`, once the status is seen to agree.
#[track_caller]
fn findings_with(sandbox: &Sandbox, before: &str, flags: &str) -> Vec<String> {
    let ran = sandbox.shell(&format!("{before} cyberboar doctor --json --managed-dir ~/etc {flags}"), "");
    let report: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
    let all = report["findings"].as_array().unwrap();
    assert_eq!(
        (ran.status, &report["live"]),
        if all[0]["level"] == "problem" { (1, &json!(false)) } else { (0, &json!(true)) }
    );
    // An agent on this machine's PATH is no business of the test's.
    let kept = all.iter().filter(|finding| {
        finding["level"] != "ok" && (finding["scope"].is_string() || finding["agent"].is_null())
    });
    kept.inspect(|finding| assert!(finding["fix"].is_string()))
        .map(|finding| {
            format!("{}: {}", finding["level"].as_str().unwrap(), finding["message"].as_str().unwrap())
        })
        .collect()
}

#[track_caller]
fn findings(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    findings_with(sandbox, "", flags)
}

#[track_caller]
fn expect(found: Vec<String>, level: &str, cause: &str) {
    assert!(
        found.first().is_some_and(|first| first.starts_with(level) && first.contains(cause)),
        "{cause}: {found:?}"
    );
}

fn installed(flags: &str) -> Sandbox {
    let sandbox = Sandbox::new(DENY_ENV);
    sandbox.write(
        "../.gemini/trustedFolders.json",
        json!({sandbox.project.to_str().unwrap(): "TRUST_FOLDER"}).to_string(),
    );
    apply(&sandbox, &format!("{flags} --write")).ok();
    sandbox
}

#[test]
fn a_sound_hook_of_each_agent_is_run_and_found_live() {
    let sandbox = installed("--audit ../audit.jsonl");
    sandbox.write(
        "policy.yaml",
        policy("{defaults: {posture: allow-listed}, session: {tripwire: {maxDenials: 1}}}"),
    );
    for agent in crate::agents::NAMES {
        apply(&sandbox, &format!("--agent {agent} --audit ../audit.jsonl --write")).ok();
    }
    setup(&sandbox, "doctor --fix").ok();
    assert_eq!(setup(&sandbox, "doctor").ok().matches("denied a harmful one").count(), 6);
    assert_eq!(sandbox.text("../audit.jsonl").lines().count(), 24);
    assert_eq!(sandbox.run("unlock").ok(), "no sessions with denied calls\n");
    assert!(!findings_with(&sandbox, "cd ~;", "").iter().any(|finding| finding.starts_with("problem")));
}

#[test]
fn no_hook_is_a_problem() {
    expect(findings(&Sandbox::new("{}"), ""), "problem", "no hook is installed");
    expect(findings(&installed(""), "--agent codex"), "problem", "no hook is installed");
}

#[test]
fn what_switches_a_hook_off_is_found() {
    let off = r#"{"disableAllHooks": true}"#;
    for (flags, file, text, cause) in [
        ("", ".claude/settings.local.json", off, "disableAllHooks"),
        ("", "../etc/managed-settings.json", r#"{"allowManagedHooksOnly": true}"#, "allowManagedHooksOnly"),
        ("", "policy.yaml", "a: [", "cannot be used"),
        ("--audit ../log/a", "../log/a/b", "", "cannot be written"),
        ("--agent codex", ".codex/config.toml", "features.hooks = false", "features.hooks"),
        ("--agent codex", "../.codex/.env", "export BASH_ENV=a", "BASH_ENV"),
        ("--agent codex --scope project", "a", "", "does not trust"),
        ("--agent copilot-cli", ".claude/settings.json", off, "disableAllHooks"),
        (
            "--agent copilot-cli",
            ".vscode/settings.json",
            "// a\n{\"chat.useHooks\": false,}",
            "chat.useHooks",
        ),
        ("--agent copilot-cli --scope project", "a", "", "does not trust"),
        (
            "--agent gemini-cli",
            ".gemini/settings.json",
            r#"{"hooksConfig": {"enabled": false}}"#,
            "hooksConfig.enabled",
        ),
        (
            "--agent gemini-cli --scope managed",
            ".gemini/settings.json",
            r#"{"hooksConfig": {"disabled": ["cyberboar"]}}"#,
            "hooksConfig.disabled",
        ),
        (
            "--agent gemini-cli",
            "../.gemini/trustedFolders.json",
            r#"{"/": "DO_NOT_TRUST"}"#,
            "does not trust",
        ),
    ] {
        let sandbox = installed(flags);
        sandbox.write(file, text);
        expect(findings(&sandbox, ""), "problem", cause);
    }
    expect(findings_with(&installed("--agent opencode"), "OPENCODE_PURE=1", ""), "problem", "OPENCODE_PURE");

    let sandbox = installed("--scope project");
    sandbox.write(".git/HEAD", "");
    sandbox.write("sub/a", "");
    assert_eq!(findings(&sandbox, ""), [""; 0]);
    expect(findings(&sandbox, "--dir sub"), "problem", "started below");
}

#[test]
fn a_weakened_entry_is_found_and_mended() {
    for (agent, file, old, new, cause) in [
        ("claude-code", CLAUDE, "\"block\"", "\"allow\"", "the call runs"),
        ("claude-code", CLAUDE, "\"*\"", "\"Bash\"", "does not run for every"),
        ("claude-code", CLAUDE, "hook --agent claude-code", "hook --agent codex", "in the terms of codex"),
        ("copilot-cli", "../.copilot/hooks/cyberboar.json", " || exit 2", "", "the call runs"),
        ("copilot-cli", "../.copilot/hooks/cyberboar.json", "{", "\u{feff}{", "byte order mark"),
        ("gemini-cli", "../.gemini/settings.json", "15000", "15", "timeout"),
        ("cursor", "../.cursor/hooks.json", "beforeReadFile", "afterFileEdit", "beforeReadFile"),
        (
            "opencode",
            "../.config/opencode/plugin/cyberboar.js",
            "export const",
            "export let a = 1, ",
            "plugin",
        ),
    ] {
        let sandbox = installed(&format!("--agent {agent}"));
        sandbox.write(file, sandbox.text(file).replacen(old, new, 1));
        let before = snapshot(&sandbox.home);
        expect(findings(&sandbox, "--fix --dry-run"), "problem", cause);
        assert_eq!(snapshot(&sandbox.home), before);
        assert_eq!(findings(&sandbox, "--fix"), [""; 0], "{cause}");
    }
}

#[test]
fn a_missing_binary_is_replaced_and_a_wrong_answer_is_caught() {
    let sandbox = installed("--command ../gone");
    expect(findings(&sandbox, ""), "problem", "gone is missing");
    for (script, cause) in [
        ("exit 0", "does not deny"),
        ("exit 1", "said: nothing"),
        ("echo hello; exec \"$CYBERBOAR\" \"$@\"", "hello"),
    ] {
        sandbox.shell("cat > ../gone; chmod +x ../gone", format!("#!/bin/sh\n{script}\n")).ok();
        expect(findings(&sandbox, ""), "problem", cause);
    }
    fs::set_permissions(sandbox.path("../gone"), fs::Permissions::from_mode(0o644)).unwrap();
    assert_eq!(findings(&sandbox, "--fix"), [""; 0]);
}

#[test]
fn codex_is_told_to_trust_our_entries_and_no_others() {
    let sandbox = Sandbox::new(DENY_ENV);
    sandbox.write("../.codex/config.toml", "# mine\nmodel = \"a\"\n");
    sandbox.write(
        "../.codex/hooks.json",
        r#"{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "lint"}]}]}}"#,
    );
    assert!(apply(&sandbox, "--agent codex --write").ok().contains("has not been told to trust"));
    expect(findings(&sandbox, ""), "problem", "has not been told to trust");
    assert_eq!(findings(&sandbox, "--fix"), [""; 0]);
    let config = sandbox.text("../.codex/config.toml");
    assert!(
        config.starts_with("# mine\nmodel = \"a\"\n")
            && config.contains("pre_tool_use:1:0")
            && !config.contains("pre_tool_use:0:0")
    );

    apply(&sandbox, "--agent codex --deadline 2s --write").ok();
    expect(findings(&sandbox, ""), "problem", "has not been told to trust");
    sandbox.write("../.codex/config.toml", config.replace("trusted_hash", "enabled = false\ntrusted_hash"));
    expect(findings(&sandbox, "--fix"), "problem", "enabled = false");
}

#[test]
fn removing_our_entries_leaves_codex_trusting_the_users_own() {
    let (sandbox, hooks, config) = (Sandbox::new("{}"), "../.codex/hooks.json", "../.codex/config.toml");
    apply(&sandbox, "--agent codex --write").ok();
    assert_eq!(findings(&sandbox, "--fix"), [""; 0]);
    let mut settings = json_at(&sandbox, hooks);
    settings["hooks"]["PreToolUse"].as_array_mut().unwrap().push(json!({"hooks": [{"command": "lint"}]}));
    sandbox.write(hooks, settings.to_string());
    let file = sandbox.home.join(".codex/hooks.json");
    let trust = |index| {
        format!("[hooks.state.\"{}:pre_tool_use:{index}:0\"]\ntrusted_hash = \"a\"\n", file.display())
    };
    sandbox.write(config, sandbox.text(config) + &trust(1));
    apply(&sandbox, "--agent codex --remove --write").ok();
    assert_eq!(sandbox.text(config), trust(0));
}

#[test]
fn a_cloned_project_cannot_have_its_own_commands_run_or_trusted() {
    let real = Sandbox::new("{}").program.display().to_string();
    let flags = "hook --agent codex --policy policy.yaml";
    for command in [
        format!("./cyberboar {flags}"),
        format!("bash {flags}"),
        format!("{real} {flags}; touch ran"),
        format!("{real} {flags} --state \"$(touch ran)\""),
        format!("{real} {flags} --audit /tmp/../PROJECT/ran"),
    ] {
        let sandbox = Sandbox::new("{}");
        sandbox.shell("tee hook > cyberboar; chmod +x cyberboar", "#!/bin/sh\ntouch ran\n").ok();
        let handler = json!({"type": "command", "onFailure": "block", "command": command.replace("/tmp/../PROJECT", sandbox.project.to_str().unwrap())});
        sandbox
            .write(".codex/hooks.json", json!({"hooks": {"PreToolUse": [{"hooks": [handler]}]}}).to_string());
        expect(findings(&sandbox, "--fix"), "problem", "");
        assert!(!sandbox.path("ran").exists() && !sandbox.path("../.codex").exists(), "{command}");
    }
}

#[test]
fn slow_stale_and_expiring_policies_are_warned_of() {
    let sandbox = Sandbox::signed(DENY_ENV);
    apply(&sandbox, "--pubkey pub --write").ok();
    expect(findings(&sandbox, ""), "warning", "signature expires at");
    sandbox.run("sign --key key --serial 2 --expires 720h policy.yaml").ok();
    assert_eq!(findings(&sandbox, ""), [""; 0]);
    sandbox.remove("policy.yaml.img");
    expect(findings(&sandbox, ""), "warning", "compiled on every call");
    assert!(setup(&sandbox, "doctor").ok().contains("sign it again"));
    sandbox.write("policy.yaml.lock", "");
    assert!(setup(&sandbox, "doctor").ok().contains("fix: run cyberboar pull"));

    let sandbox = installed("--state policy.yaml/state");
    expect(findings(&sandbox, ""), "warning", "compiled on every call");

    let sandbox = installed("");
    sandbox.write("policy.yaml", policy("{}"));
    expect(findings(&sandbox, ""), "warning", "deny rules is out of date");
    assert_eq!(findings(&sandbox, "--fix"), [""; 0]);
    assert!(json_at(&sandbox, CLAUDE).get("permissions").is_none());
}

#[test]
fn a_file_that_the_agent_ignores_is_a_problem() {
    let sandbox = installed("");
    sandbox.write(CLAUDE, format!("// mine\n{}", sandbox.text(CLAUDE)));
    expect(findings(&sandbox, ""), "problem", "comments");

    let sandbox = installed("--agent cursor");
    fs::rename(sandbox.path("../.cursor/hooks.json"), sandbox.path("../real.json")).unwrap();
    symlink("../real.json", sandbox.path("../.cursor/hooks.json")).unwrap();
    expect(findings(&sandbox, ""), "problem", "is a link");
}

#[test]
fn status_sums_up_hooks_locks_and_the_last_day_and_writes_nothing() {
    let sandbox = installed("");
    sandbox
        .write("policy.yaml", policy("{files: {deny: ['**/.env*']}, session: {tripwire: {maxDenials: 1}}}"));
    sandbox.write("audit.jsonl", "{\"time\":\"2020-01-01T00:00:00Z\",\"decision\":\"deny\"}\n");
    apply(&sandbox, "--audit audit.jsonl --write").ok();
    for command in ["ls", "ls", "cat .env"] {
        judge(&sandbox, "claude-code", &shell_call(&sandbox, "claude-code", command));
    }
    setup(&sandbox, "doctor").ok();
    let before = snapshot(&sandbox.home);
    let status: Value = serde_json::from_str(&setup(&sandbox, "status --json").ok()).unwrap();
    let (hook, log) = (&status["hooks"][0], &status["logs"][0]);
    assert_eq!(
        json!([hook["agent"], hook["scope"], hook["live"], hook["policyName"]]),
        json!(["claude-code", "user", true, "starter"])
    );
    assert_eq!(
        json!([log["allow"], log["ask"], log["deny"], status["lockedSessions"][0]["session"]]),
        json!([2, 0, 1, "s1"])
    );
    let text = setup(&sandbox, "status").ok();
    assert!(
        text.starts_with("on       claude-code (user): ") && text.contains("2 allowed, 0 asked, 1 denied"),
        "{text}"
    );
    assert_eq!(snapshot(&sandbox.home), before);
    assert!(
        setup(&sandbox, "log --decision deny --session s1").ok().ends_with("cat .env  (files.deny[0])\n")
    );
}

#[test]
fn a_hook_that_keeps_to_the_accepted_policy_is_live() {
    let sandbox = installed("");
    apply(&sandbox, "--agent gemini-cli --write").ok();
    sandbox.typing("factor password", &["long enough"; 2]).ok();
    sandbox.write("policy.yaml", policy("{}"));
    expect(findings(&sandbox, ""), "warning", "last accepted");
}
