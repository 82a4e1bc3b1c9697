//! Setting up in one command.

use std::fs;

use crate::agents::NAMES;
use crate::apply::{apply, json_at, setup, snapshot};
use crate::sandbox::{Sandbox, policy};

const POLICY: &str = "../.config/cyberboar/policy.yaml";

#[test]
fn it_finds_agents_previews_without_asking_and_installs_with_write() {
    let sandbox = Sandbox::new("{}");
    // The PATH holds the shells that hooks are run with, and one agent.
    sandbox.shell("mkdir ~/bin; ln -s $(command -v bash) ~/bin; ln -s bash ~/bin/codex", "").ok();
    let init = |path: &str, flags: &str| {
        sandbox.shell(&format!("PATH={path} cyberboar init --managed-dir ~/etc {flags}"), "y\n")
    };
    init("~/none", "").fails(1, "found no agent");
    fs::create_dir(sandbox.path("../.claude")).unwrap();

    let before = snapshot(&sandbox.home);
    let preview = init("~/bin", "").ok();
    assert!(
        preview.starts_with("Agents: claude-code, codex\n")
            && preview.contains("kind: Policy")
            && preview.contains("trusted_hash")
    );
    assert_eq!(snapshot(&sandbox.home), before);

    let done = init("~/bin", "--write").ok();
    assert!(done.contains("\npassed   git status\ndenied   git push --force origin main: "), "{done}");
    assert!(
        sandbox.text(POLICY).lines().count() < 30 && sandbox.text(POLICY).contains("\n  mode: balanced\n")
    );
    assert_eq!(sandbox.run(&format!("check {POLICY}")).ok().lines().count(), 1);
    assert!(
        setup(&sandbox, "log --decision deny").ok().contains("origin main # a test by cyberboar, not run")
    );
    setup(&sandbox, "doctor --agent claude-code,codex").ok();

    sandbox.write(POLICY, policy("{files: {deny: ['**/.env']}}"));
    assert!(!init("~/bin", "--write").ok().contains("wrote"));
    assert_eq!(sandbox.text(POLICY), policy("{files: {deny: ['**/.env']}}"));
}

#[test]
fn all_six_share_a_project_and_what_waits_for_trust_is_said() {
    let sandbox = Sandbox::new("{}");
    let ran = setup(&sandbox, &format!("init --scope project --agent {} --write", NAMES.join(",")));
    assert_eq!(
        (ran.status, ran.stdout.matches("does not trust").count(), ran.stdout.matches("\nok ").count()),
        (1, 3, 3),
        "{ran:?}"
    );
    assert!(sandbox.text(".cyberboar/policy.yaml").contains("kind: Policy"));
}

#[test]
fn one_agents_broken_settings_do_not_hold_up_another_and_a_signed_hook_is_kept() {
    let sandbox = Sandbox::signed("{}");
    sandbox.write("../.cursor/hooks.json", "{");
    apply(&sandbox, "--pubkey pub --write").ok();
    let signed = sandbox.text("../.claude/settings.json");
    setup(&sandbox, "init --agent claude-code,cursor,opencode --audit ../a.jsonl --write")
        .fails(1, "cursor: left alone");
    assert_eq!(
        [sandbox.text("../.cursor/hooks.json"), sandbox.text("../.claude/settings.json")],
        ["{".into(), signed]
    );
    setup(&sandbox, "doctor --agent opencode").ok();
}

#[test]
fn a_projects_hook_logs_in_the_home_of_whoever_runs_it() {
    let sandbox = Sandbox::new("{}");
    setup(&sandbox, "init --scope project --agent claude-code --command cyberboar --write");
    let settings = ".claude/settings.json";
    assert!(!sandbox.text(settings).contains(sandbox.home.to_str().unwrap()));
    let command = &json_at(&sandbox, settings)["hooks"]["PreToolUse"][0]["hooks"][0]["command"];
    let colleague = |line: &str| format!("export HOME=~/colleague; {line}");
    sandbox.shell(&colleague(command.as_str().unwrap()), sandbox.bash("rm -rf ~")).denies("delete-vital");
    let logged = sandbox.shell(&colleague("cyberboar log --managed-dir ~/etc"), "").ok();
    assert!(logged.lines().count() == 1 && logged.contains("rm -rf ~"), "{logged}");
    sandbox.shell("HOME=nowhere cyberboar hook --policy policy.yaml --log", "").fails(2, "--log needs");
}

#[test]
fn the_starter_lets_ordinary_work_near_an_env_file_pass_and_its_examples_load() {
    let sandbox = Sandbox::new("{}");
    sandbox.write(".env", "A=1\n");
    setup(&sandbox, "init --agent claude-code --write").ok();
    let decision = |line: &str| sandbox.run(&format!("explain --command '{line}'")).ok();
    for line in ["grep -rn total .", "ls -la .env*", "cp .env.example .env.test", "terraform apply"] {
        assert!(decision(line).starts_with("ALLOW"), "{line}");
    }
    assert!(decision("cat .env").starts_with("ASK"));

    sandbox.shell(&format!("sed -E -i.old 's/^  # ([a-z ])/  \\1/' {POLICY}"), "").ok();
    assert!(decision("terraform apply").starts_with("DENY  (commands.deny[0])"));
}

#[test]
fn remove_takes_every_hook_of_a_scope_out_and_names_those_that_remain() {
    let sandbox = Sandbox::new("{}");
    sandbox.write("../.claude/settings.json", "{\n  \"model\": \"a\"\n}\n");
    sandbox.write("../.cursor/hooks.json", "{");
    setup(&sandbox, "init --agent claude-code,codex,opencode --write").ok();
    apply(&sandbox, "--scope local --write").ok();
    let before = snapshot(&sandbox.home);
    assert!(setup(&sandbox, "init --remove").ok().contains("Nothing was written"));
    assert_eq!(snapshot(&sandbox.home), before);

    let removed = setup(&sandbox, "init --remove --write").ok();
    assert!(removed.contains("claude-code (local): this hook remains"), "{removed}");
    assert_eq!(sandbox.text("../.claude/settings.json"), "{\n  \"model\": \"a\"\n}\n");
    assert!(sandbox.path(POLICY).exists() && !sandbox.path("../.codex/config.toml").exists());
    sandbox.shell(removed.split_once("fix: run ").unwrap().1.lines().next().unwrap(), "").ok();
    setup(&sandbox, "doctor").fails(1, "no hook is installed");
    assert_eq!(setup(&sandbox, "init --remove").ok(), "There was no hook to take out.\n");
}

#[test]
fn a_yes_at_a_terminal_installs_but_neither_replaces_a_hook_nor_chooses_its_program() {
    let (sandbox, settings) = (Sandbox::new("{}"), "../.claude/settings.json");
    let agree =
        |flags: &str| sandbox.agree(&format!("init --agent claude-code --managed-dir ~/etc {flags}")).ok();
    assert!(agree("--command /bin/true").contains("Nothing was written"));
    agree("--policy policy.yaml");
    let installed = sandbox.text(settings);
    sandbox.write("other.yaml", policy("{}"));
    for flags in ["--policy other.yaml", "--audit ../a.jsonl --write"] {
        assert!(agree(flags).contains("has a hook already"));
        assert_eq!(sandbox.text(settings), installed);
    }
}
