//! Installing the hook, and taking it out.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::agents::{NAMES, outcome, shell_call};
use crate::sandbox::{DENY_ENV, Ran, Sandbox, finish, policy, testdata, token};

const CLAUDE: &str = "../.claude/settings.json";

/// The agent, the scope and the file, from the project.
const SITES: [(&str, &str, &str); 18] = [
    ("claude-code", "user", CLAUDE),
    ("claude-code", "project", ".claude/settings.json"),
    ("claude-code", "local", ".claude/settings.local.json"),
    ("claude-code", "managed", "../etc/managed-settings.json"),
    ("codex", "user", "../.codex/hooks.json"),
    ("codex", "project", ".codex/hooks.json"),
    ("codex", "managed", "../etc/requirements.toml"),
    ("copilot-cli", "user", "../.copilot/hooks/cyberboar.json"),
    ("copilot-cli", "project", ".github/hooks/cyberboar.json"),
    ("copilot-cli", "managed", "../etc/cyberboar.json"),
    ("cursor", "user", "../.cursor/hooks.json"),
    ("cursor", "project", ".cursor/hooks.json"),
    ("cursor", "managed", "../etc/hooks.json"),
    ("gemini-cli", "user", "../.gemini/settings.json"),
    ("gemini-cli", "project", ".gemini/settings.json"),
    ("gemini-cli", "managed", "../etc/settings.json"),
    ("opencode", "user", "../.config/opencode/plugin/cyberboar.js"),
    ("opencode", "project", ".opencode/plugin/cyberboar.js"),
];

/// Runs a command that looks at agents' settings, and keeps it away from this machine's managed ones.
pub fn setup(sandbox: &Sandbox, line: &str) -> Ran {
    sandbox.run(&format!("{line} --managed-dir ~/etc"))
}

pub fn apply(sandbox: &Sandbox, flags: &str) -> Ran {
    setup(sandbox, &format!("apply --policy policy.yaml --command \"$CYBERBOAR\" --allow-unsigned {flags}"))
}

pub fn json_at(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_slice(&sandbox.read(name)).unwrap()
}

pub fn snapshot(directory: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entry = |path: PathBuf| {
        if path.is_dir() { snapshot(&path) } else { [(path.clone(), fs::read(path).unwrap())].into() }
    };
    fs::read_dir(directory).unwrap().flat_map(|found| entry(found.unwrap().path())).collect()
}

/// The entry that runs before a tool.
fn handler(agent: &str, text: &str) -> Value {
    if let Ok(toml) = text.parse::<toml_edit::DocumentMut>() {
        return json!({"command": toml["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str()});
    }
    let hooks = &serde_json::from_str::<Value>(text).unwrap()["hooks"];
    match agent {
        "copilot-cli" => json!({"command": hooks["preToolUse"][0]["bash"]}),
        "cursor" => hooks["preToolUse"][0].clone(),
        "gemini-cli" => hooks["BeforeTool"][0]["hooks"][0].clone(),
        _ => hooks["PreToolUse"][0]["hooks"][0].clone(),
    }
}

fn start(sandbox: &Sandbox, directory: &str, handler: &Value, input: &Value) -> Ran {
    let line = handler["command"].as_str().unwrap();
    let mut command = Command::new(if handler["args"].is_array() { line } else { "/bin/sh" });
    match handler["args"].as_array() {
        Some(words) => command.args(words.iter().map(|word| word.as_str().unwrap())),
        None => command.args(["-c", line]),
    };
    command.current_dir(sandbox.path(directory)).env_clear();
    command.env("HOME", &sandbox.home).env("CLAUDE_PROJECT_DIR", &sandbox.project);
    finish(
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap(),
        input.to_string(),
    )
}

/// A project whose every path would do something if a shell or an agent expanded it.
fn awkward() -> Sandbox {
    let mut sandbox = Sandbox::new("{}");
    sandbox.project = sandbox.home.join("it's \"a\" $HOME ${X} $(exit 9) `b` é");
    sandbox.write("my 'rules'/$USER.yaml", policy("{files: {deny: ['keys/**']}}"));
    sandbox.write("src/deep/a", "");
    symlink(&sandbox.program, sandbox.path("the $guard")).unwrap();
    sandbox
}

#[test]
fn every_installed_command_judges_from_any_directory_and_fails_closed() {
    for (agent, scope, file) in SITES.into_iter().filter(|(agent, ..)| *agent != "opencode") {
        let sandbox = awkward();
        let flags = r#"--policy "my 'rules'/\$USER.yaml" --command './the $guard' --audit audit.jsonl --state ../state"#;
        apply(&sandbox, &format!("--agent {agent} --scope {scope} {flags} --write")).ok();
        let handler = handler(agent, &sandbox.text(file));
        // Codex's workspace is where it was started, unless the hook belongs to a project.
        let directory = if agent == "codex" && scope != "project" { "." } else { "src/deep" };
        let call = |command| start(&sandbox, directory, &handler, &shell_call(&sandbox, agent, command));
        let outcomes = ["ls src", "cat keys/a"].map(|command| outcome(&sandbox, agent, &call(command)));
        assert_eq!(outcomes, ["allow posture.deny-listed", "deny files.deny[0]"], "{agent} {scope}");
        assert!(!sandbox.text(file).contains("$USER") || handler["args"].is_array());
        assert_eq!(
            sandbox.text(file).contains("--policy 'my "),
            scope == "project" && agent != "claude-code"
        );

        sandbox.remove("the $guard");
        if handler["args"].is_array() || agent == "cursor" {
            assert!(handler["onFailure"] == "block" || handler["failClosed"] == true);
        } else {
            assert_eq!(call("ls").status, 2, "{agent} {scope}");
        }
    }
}

#[test]
fn a_dry_run_writes_nothing_twice_is_once_and_remove_undoes_it() {
    for (agent, scope, file) in SITES {
        let sandbox = Sandbox::new(DENY_ENV);
        let flags = format!("--agent {agent} --scope {scope}");
        let before = snapshot(&sandbox.home);
        let preview = apply(&sandbox, &flags).ok();
        assert_eq!(snapshot(&sandbox.home), before);

        apply(&sandbox, &format!("{flags} --write")).ok();
        assert!(preview.contains(sandbox.text(file).trim_end()), "{preview}");
        assert_eq!(sandbox.path(file).metadata().unwrap().permissions().mode() & 0o777, 0o644);
        let once = snapshot(&sandbox.home);
        assert!(apply(&sandbox, &format!("{flags} --write")).ok().starts_with("unchanged "));
        setup(&sandbox, &format!("apply {flags} --remove")).ok();
        assert_eq!(snapshot(&sandbox.home), once, "{flags}");

        setup(&sandbox, &format!("apply {flags} --remove --write")).ok();
        let mut after = snapshot(&sandbox.home);
        after.retain(|path, _| !path.starts_with(sandbox.home.join(".local")));
        assert_eq!(after, before, "{flags}");
        assert!(
            setup(&sandbox, &format!("apply {flags} --remove --write"))
                .ok()
                .contains("has nothing of CyberBoar's")
        );
    }
}

#[test]
fn the_users_own_keys_order_and_comments_survive() {
    let claude = "{\n\t\"zeta\": 1.50,\n\t\"permissions\": {\n\t\t\"deny\": [\n\t\t\t\"Read(//**/.env*)\"\n\t\t]\n\t},\n\t\"hooks\": {\n\t\t\"PreToolUse\": [\n\t\t\t{\"matcher\": \"Bash\", \"hooks\": [{\"type\": \"command\", \"command\": \"lint hook cyberboar\"}]}\n\t\t]\n\t},\n\t\"alpha\": \"\\u00e9\"\n}\n";
    let gemini = "// mine\r\n{\r\n    \"ui\": {\"theme\": \"x\"}, // dark\r\n    /* later */\r\n    \"hooksConfig\": {\r\n        \"enabled\": true\r\n    }\r\n}\r\n";
    let codex = "# ours\nzeta = 1 # one\n\n[features]\nother = true\n\n# theirs\n[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ntype = \"command\"\ncommand = \"lint\"\n\n[last]\na = 1\n";
    let cursor = "{\n  \"version\": 1,\n  \"hooks\": {\n    \"preToolUse\": [\n      {\"command\": \"lint\"}\n    ]\n  }\n}";
    for (flags, file, text) in [
        ("", CLAUDE, claude),
        ("--audit ../a.jsonl --outcomes", CLAUDE, claude),
        ("--scope managed --lock", "../etc/managed-settings.json", claude),
        ("--agent gemini-cli --scope managed", "../etc/settings.json", gemini),
        ("--agent codex --scope managed --lock", "../etc/requirements.toml", codex),
        ("--agent codex --scope managed", "../etc/requirements.toml", &codex.replace('\n', "\r\n")),
        (
            "--agent codex --scope managed",
            "../etc/requirements.toml",
            "features = { a = true }\nhooks = { Stop = [] }\n",
        ),
        ("--agent cursor", "../.cursor/hooks.json", cursor),
    ] {
        let sandbox = Sandbox::new(DENY_ENV);
        sandbox.write(file, text);
        fs::set_permissions(sandbox.path(file), fs::Permissions::from_mode(0o640)).unwrap();
        apply(&sandbox, &format!("{flags} --write")).ok();
        assert_eq!(sandbox.text(&format!("{file}.bak")), text);
        for name in [file, &format!("{file}.bak")] {
            assert_eq!(sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777, 0o640);
        }
        apply(&sandbox, &format!("{flags} --deadline 3s --write")).ok();
        let merged = sandbox.text(file);
        let mut rest = merged.chars();
        assert!(text.chars().all(|kept| rest.any(|found| found == kept)), "{merged}");
        assert!(merged.contains("3s") && !merged.contains("5s"), "{merged}");
        setup(&sandbox, &format!("apply {flags} --remove --write")).ok();
        assert_eq!(
            sandbox.text(file).replace(" ,", ",").replace("  }", " }"),
            text.replace("  }", " }"),
            "{flags}"
        );
    }
}

#[test]
fn an_older_entry_is_replaced_and_its_neighbours_are_not() {
    let sandbox = Sandbox::new("{session: {briefing: {enabled: false}}}");
    let old =
        |verb| json!({"type": "command", "command": "/opt/cyberboar", "args": [verb, "-policy", "old.yaml"]});
    let theirs = json!({"type": "command", "command": "lint"});
    let groups =
        json!([{"matcher": "Bash", "hooks": [old("hook")]}, {"hooks": [theirs, old("hook"), old("hook")]}]);
    sandbox.write(
        CLAUDE,
        json!({"hooks": {"PreToolUse": groups, "SessionStart": [{"hooks": [old("brief")]}]}}).to_string(),
    );
    apply(&sandbox, "--write").ok();
    let mut settings = json_at(&sandbox, CLAUDE);
    let ours = settings["hooks"]["PreToolUse"][0]["hooks"][1].take();
    assert_eq!(settings, json!({"hooks": {"PreToolUse": [{"hooks": [theirs, null]}]}}));
    assert!(ours["command"].as_str().unwrap().contains("policy.yaml") && ours.get("args").is_none());
}

#[test]
fn settings_that_cannot_be_parsed_or_would_not_run_the_hook_are_left_alone() {
    for (flags, file, text, cause) in [
        ("", CLAUDE, "{\"a\": 1", "cannot read"),
        ("", CLAUDE, "[]", "not a JSON object"),
        ("", CLAUDE, "{\"a\": 1,}", "cannot read"),
        ("", CLAUDE, "// mine\n{}", "ignores a file that has comments"),
        ("", CLAUDE, "{\"hooks\": {}, \"hooks\": {}}", "is repeated"),
        ("", CLAUDE, "{\"hooks\": {\"PreToolUse\": 5}}", "hooks.PreToolUse is not a list"),
        ("", CLAUDE, "{\"env\": 5}", "env is not an object"),
        ("", CLAUDE, "{\"disableAllHooks\": true}", "disableAllHooks"),
        (
            "--scope managed --lock",
            "../etc/managed-settings.json",
            "{\"disableAllHooks\": true}",
            "disableAllHooks",
        ),
        ("--scope project", ".claude/settings.local.json", "{\"disableAllHooks\": true}", "disableAllHooks"),
        (
            "",
            "../etc/managed-settings.d/a.json",
            "{\"allowManagedHooksOnly\": true}",
            "allowManagedHooksOnly",
        ),
        (
            "--agent copilot-cli --scope project",
            ".github/copilot/settings.json",
            "{\"disableAllHooks\": true}",
            "disableAllHooks",
        ),
        ("--agent codex", "../.codex/hooks.json", "{\"$schema\": \"a\"}", "unknown key"),
        ("--agent codex", "../.codex/config.toml", "[features]\nhooks = false", "features.hooks"),
        ("--agent codex --scope managed", "../etc/requirements.toml", "a = 1\nb = ", "on line 2"),
        (
            "--agent gemini-cli",
            "../.gemini/settings.json",
            "{\"hooksConfig\": {\"disabled\": [\"cyberboar\"]}}",
            "hooksConfig.disabled",
        ),
        (
            "--agent opencode",
            "../.config/opencode/plugin/cyberboar.js",
            "export const a = 1",
            "is not CyberBoar's plugin",
        ),
        ("", "policy.yaml", &policy("{minimumVersion: 99.0.0}"), "needs CyberBoar 99.0.0"),
        ("", "policy.yaml", "a: [", "policy: syntax"),
    ] {
        let sandbox = Sandbox::new(DENY_ENV);
        sandbox.write(file, text);
        let before = snapshot(&sandbox.home);
        apply(&sandbox, &format!("{flags} --write")).fails(1, cause);
        assert_eq!(snapshot(&sandbox.home), before, "{text}");
    }
}

#[test]
fn a_wrong_command_line_is_refused() {
    let sandbox = Sandbox::signed(DENY_ENV);
    sandbox.write("../outside.yaml", policy("{}"));
    for (flags, status, cause) in [
        ("--agent nobody", 2, "unknown agent"),
        ("--scope galaxy", 2, "unknown scope"),
        ("--agent codex --scope local", 2, "no local scope"),
        ("--agent opencode --scope managed", 2, "no managed scope"),
        ("--lock", 2, "--lock is for"),
        ("--agent cursor --scope managed --lock", 2, "--lock is for"),
        ("--scope managed --allow-unsigned=false", 2, "needs --pubkey"),
        ("--outcomes", 2, "needs --audit"),
        ("--platform windows", 2, "not supported"),
        ("--pubkey=", 2, "needs a value"),
        ("--deadline soon", 2, "--deadline"),
        ("--deadline 9s", 1, "must be under 9s"),
        ("--pubkey key", 1, "key"),
        ("--policy=", 1, "give --policy"),
        ("--pubkey pub --policy ../outside.yaml --write", 1, "nothing was written"),
        ("--scope project --policy ../outside.yaml", 1, "must be inside"),
    ] {
        apply(&sandbox, flags).fails(status, cause);
    }
    apply(&sandbox, "--scope managed --lock --pubkey pub --allow-unsigned=false --write").ok();
    let settings = json_at(&sandbox, "../etc/managed-settings.json");
    assert_eq!(json!([settings["allowManagedHooksOnly"], settings["disableAllHooks"]]), json!([true, false]));
    assert!(
        settings["hooks"]["PreToolUse"][0]["hooks"][0]["args"]
            .as_array()
            .unwrap()
            .contains(&json!(sandbox.path("pub")))
    );
}

#[test]
fn native_rules_leave_out_what_does_not_translate_and_follow_the_policy() {
    let sandbox = Sandbox::new(
        "{files: {deny: ['**/.env', '**/.env.*', '~/.netrc', 'id.key', '**/*.{a,b}'], except: ['**/.env.example'], readOnly: [/srv/**]},
          commands: {deny: [terraform apply, 'curl | sh', 'git push --force*'], ask: [ls]}, mcp: {deny: [my.db, a/b, 'c*']}}",
    );
    let rules = |file| json_at(&sandbox, file)["permissions"]["deny"].clone();
    sandbox.write(CLAUDE, r#"{"permissions": {"deny": ["mcp__a__b", "WebSearch"]}}"#);
    apply(&sandbox, "--write").ok();
    let expected = [
        "mcp__a__b",
        "WebSearch",
        "Read(//**/.env)",
        "Edit(//**/.env)",
        "Read(~/.netrc)",
        "Edit(~/.netrc)",
        "Edit(//srv/**)",
        "Bash(terraform apply *)",
        "mcp__my_db",
    ];
    assert_eq!(rules(CLAUDE), json!(expected));
    assert_eq!(
        sandbox.read("../.claude/settings.json.cyberboar"),
        fs::read(testdata("state/receipt-v1.json")).unwrap()
    );
    apply(&sandbox, "--scope project --write").ok();
    assert!(rules(".claude/settings.json").as_array().unwrap().contains(&json!("Read(/id.key)")));

    sandbox.write("policy.yaml", policy("{commands: {deny: [helm uninstall]}}"));
    apply(&sandbox, "--write").ok();
    assert_eq!(rules(CLAUDE), json!(["mcp__a__b", "WebSearch", "Bash(helm uninstall *)"]));
    sandbox.write("policy.yaml", policy("{enforcement: monitor, commands: {deny: [helm uninstall]}}"));
    apply(&sandbox, "--write").ok();
    assert_eq!(rules(CLAUDE), json!(["mcp__a__b", "WebSearch"]));
}

#[test]
fn a_linked_file_stays_a_link_a_mark_is_dropped_and_no_secret_is_shown() {
    let sandbox = Sandbox::new("{}");
    sandbox.write("../dotfiles/claude.json", format!("\u{feff}{}", json!({"env": {"TOKEN": token()}})));
    fs::create_dir(sandbox.path("../.claude")).unwrap();
    symlink("../dotfiles/claude.json", sandbox.path(CLAUDE)).unwrap();
    assert!(!apply(&sandbox, "").ok().contains(&token()));
    apply(&sandbox, "--write").ok();
    assert!(sandbox.path(CLAUDE).is_symlink());
    let settings = json_at(&sandbox, "../dotfiles/claude.json");
    assert!(settings["hooks"].is_object() && settings["env"]["TOKEN"] == token());
}

#[test]
fn a_project_gets_the_bare_name_and_variables_move_the_users_files() {
    let sandbox = Sandbox::new("{}");
    for agent in NAMES {
        let preview =
            setup(&sandbox, &format!("apply --agent {agent} --scope project --policy policy.yaml")).ok();
        let settings = preview.split_once('\n').unwrap().1.split_once("\nNotes:").unwrap().0;
        assert!(
            settings.contains("\"cyberboar") && !settings.contains(sandbox.home.to_str().unwrap()),
            "{settings}"
        );
    }
    for (agent, variable, file) in [
        ("claude-code", "CLAUDE_CONFIG_DIR", "settings.json"),
        ("codex", "CODEX_HOME", "hooks.json"),
        ("copilot-cli", "COPILOT_HOME", "hooks/cyberboar.json"),
        ("gemini-cli", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/plugin/cyberboar.js"),
    ] {
        let line = format!(
            "{variable}=~/moved CYBERBOAR_POLICY=policy.yaml cyberboar apply --agent {agent} --managed-dir ~/etc --write"
        );
        sandbox.shell(&line, "").ok();
        assert!(sandbox.text(&format!("../moved/{file}")).contains(sandbox.program.to_str().unwrap()));
    }
}

#[test]
fn the_opencode_plugin_throws_unless_the_hook_has_no_objection() {
    let sandbox = awkward();
    let flags = r#"--policy "my 'rules'/\$USER.yaml" --command './the $guard'"#;
    apply(&sandbox, &format!("--agent opencode --scope project {flags} --write")).ok();
    sandbox.write(".opencode/plugin/copy.mjs", sandbox.read(".opencode/plugin/cyberboar.js"));
    sandbox.write(
        "host.mjs",
        r#"import * as plugin from "./.opencode/plugin/copy.mjs";
        const hooks = await plugin.CyberBoar({ directory: process.cwd(), worktree: "/" });
        process.chdir("/");
        await hooks.config({});
        const system = [];
        await hooks["experimental.chat.system.transform"]({}, { system });
        console.log(Object.keys(plugin).length, system.length);
        for (const command of ["ls", "cat keys/a"]) {
          console.log(await hooks["tool.execute.before"]({ tool: "bash" }, { args: { command } }).then(() => "ran", (error) => error.message));
        }"#,
    );
    let host = || sandbox.shell("node host.mjs", "").ok();
    assert!(host().starts_with("1 1\nran\ncyberboar: access to keys/a is blocked"), "{}", host());
    sandbox.remove("the $guard");
    assert_eq!(host().matches("gave no answer").count(), 2);
}

#[test]
fn previews_hide_what_only_its_name_shows_to_be_a_credential() {
    let sandbox = Sandbox::new("{}");
    let server = json!({"args": ["--password", "hunter2"], "url": "https://a.example/?api_key=hunter3"});
    let settings =
        json!({"env": {"DB_PASSWORD": "hunter\"4", "EDITOR": "nano"}, "mcpServers": {"a": server}});
    sandbox.write(CLAUDE, settings.to_string());
    for preview in [apply(&sandbox, "").ok(), setup(&sandbox, "init --agent claude-code").ok()] {
        assert!(!preview.contains("hunter") && preview.contains("nano"), "{preview}");
    }
}

#[test]
fn applying_again_keeps_the_policy_the_key_and_the_log() {
    let sandbox = Sandbox::signed("{}");
    sandbox.write("unsigned.yaml", policy("{}"));
    let again = |flags: &str| setup(&sandbox, &format!("apply --write {flags}"));
    again("--policy policy.yaml --pubkey pub --audit ../a.jsonl --state ../state").ok();
    assert!(again("").ok().starts_with("unchanged "));
    again("--policy unsigned.yaml").fails(1, "the hook's key is kept");

    let has = || ["--pubkey", "--audit", "--state"].map(|flag| sandbox.text(CLAUDE).contains(flag));
    again("--policy unsigned.yaml --allow-unsigned").ok();
    assert_eq!(has(), [false, true, true]);
    again("--audit= --state=").ok();
    assert_eq!(has(), [false; 3]);

    again("--scope project --policy policy.yaml --audit ../a.jsonl --state ../state").ok();
    again("--scope project").ok();
    assert!(!sandbox.text(".claude/settings.json").contains(sandbox.home.to_str().unwrap()));
}

#[test]
fn native_rules_follow_the_accepted_policy_and_not_an_edit() {
    let sandbox = Sandbox::new(DENY_ENV);
    apply(&sandbox, "--write").ok();
    let rules = || json_at(&sandbox, CLAUDE)["permissions"]["deny"].clone();
    sandbox.typing("factor password", &["long enough"; 2]).ok();
    sandbox.write("policy.yaml", policy("{commands: {deny: [ls]}, session: {briefing: {enabled: false}}}"));
    let output = apply(&sandbox, "--write").ok();
    assert!(output.starts_with("unchanged ") && output.contains("last accepted"), "{output}");
    setup(&sandbox, "apply --remove --write").ok();
    setup(&sandbox, "init --agent claude-code --policy policy.yaml --write").ok();
    assert_eq!(rules(), json!(["Read(//**/.env*)", "Edit(//**/.env*)"]));
}

#[test]
fn what_a_native_rule_refuses_is_logged_counted_and_explained() {
    let sandbox = Sandbox::new("{files: {deny: ['**/.env*']}, session: {tripwire: {maxDenials: 2}}}");
    apply(&sandbox, "--audit audit.jsonl --write").ok();
    let refusal =
        "<tool_use_error>File is in a directory that is denied by your permission settings.</tool_use_error>";
    let call = |tool, file, response| {
        let input = json!({"file_path": sandbox.path(file), "content": "", "command": "ls"});
        json!({"tool_name": tool, "tool_input": input, "tool_use_id": file, "tool_response": response})
    };
    let after = |calls: &[Value]| {
        let batch = json!({"hook_event_name": "PostToolBatch", "session_id": "s1", "cwd": sandbox.project, "tool_calls": calls});
        start(&sandbox, ".", &json_at(&sandbox, CLAUDE)["hooks"]["PostToolBatch"][0]["hooks"][0], &batch).ok()
    };
    assert_eq!(after(&[call("Read", "a", "text"), call("Bash", "b", refusal)]), "");
    let told =
        after(&[call("Read", ".env", refusal), call("Read", "a", "text"), call("Write", ".env.b", refusal)]);
    assert!(told.contains("additionalContext") && told.contains("files.deny[0]"), "{told}");
    let logged: Vec<_> =
        sandbox.events().iter().map(|event| json!([event["toolUseId"], event["decision"]])).collect();
    assert_eq!(json!(logged), json!([[".env", "deny"], [".env.b", "deny"]]));
    assert!(sandbox.run("unlock").ok().contains("locked"));
    assert!(!setup(&sandbox, "doctor").ok().contains("doctor --fix"));

    sandbox.write("policy.yaml", policy("{commands: {deny: [ls]}}"));
    apply(&sandbox, "--write").ok();
    assert!(!sandbox.text(CLAUDE).contains("PostToolBatch"));
}

#[test]
fn git_ignores_the_backup_of_local_settings() {
    let sandbox = Sandbox::new("{}");
    sandbox.write(".gitignore", "settings.local.json\n");
    sandbox.write(".claude/.gitignore", "notes");
    sandbox.write(".claude/settings.local.json", json!({"env": {"TOKEN": token()}}).to_string());
    apply(&sandbox, "--scope local --write").ok();
    apply(&sandbox, "--scope local --deadline 2s --write").ok();
    assert_eq!(sandbox.text(".claude/.gitignore"), "notes\n/settings.local.json.*\n");
    let added = sandbox.shell("git init -q && git add -A && git ls-files .claude", "").ok();
    assert_eq!(added, ".claude/.gitignore\n");
}
