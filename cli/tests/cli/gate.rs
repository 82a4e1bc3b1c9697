//! `policy set`, the factors and the ledger.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::sandbox::{DENY_ENV, Sandbox, policy, testdata};

const PASSWORD: &str = "correct h\u{f6}rse ";
const SET: &str = "policy set --policy policy.yaml";
const DENIED: &str = "deny files.deny[0]";

/// With `loose.yaml` and `strict.yaml` beside a policy that the hook has used.
fn in_use() -> Sandbox {
    let sandbox = Sandbox::new(DENY_ENV);
    sandbox.write("loose.yaml", policy("{}"));
    sandbox.write("strict.yaml", policy("{files: {deny: ['**/.env*']}, commands: {deny: [git]}}"));
    assert_eq!(read_env(&sandbox), DENIED);
    sandbox
}

fn with_password() -> Sandbox {
    let sandbox = in_use();
    let shown = sandbox.typing("factor password", &[PASSWORD, PASSWORD]).ok();
    assert!(shown.contains("enrolled: password") && !shown.contains("correct"), "{shown}");
    sandbox
}

fn read_env(sandbox: &Sandbox) -> String {
    sandbox.shell(&Sandbox::hook_line(""), sandbox.bash("cat .env"));
    let event = sandbox.last_event();
    ["decision", "rule"].map(|key| event[key].as_str().unwrap()).join(" ")
}

fn state(sandbox: &Sandbox, name: &str) -> PathBuf {
    sandbox.home.join(".local/state/cyberboar").join(name)
}

fn ledger(sandbox: &Sandbox) -> Vec<String> {
    let entries: Vec<Value> = serde_json::from_str(&sandbox.run("policy history --json").ok()).unwrap();
    let line = |entry: &Value| {
        format!("{} {} {}", entry["command"], entry["result"], entry["accepted"]).replace('"', "")
    };
    entries.iter().map(line).collect()
}

#[test]
fn tightening_is_installed_at_once_and_loosening_needs_consent() {
    let sandbox = in_use();
    sandbox.run(&format!("{SET} strict.yaml")).ok();
    assert_eq!(sandbox.text("policy.yaml"), sandbox.text("strict.yaml"));

    let refused = sandbox.run(&format!("{SET} loose.yaml"));
    refused.fails(1, "deny -> allow  read \".env");
    refused.fails(1, "needs a person at a terminal");
    sandbox.typing(&format!("{SET} loose.yaml"), &[""]).fails(1, "declined");
    assert_eq!(read_env(&sandbox), DENIED);

    sandbox.typing(&format!("{SET} loose.yaml"), &["y"]).ok();
    assert_eq!(read_env(&sandbox), "allow posture.deny-listed");
    let expected = ["stricter true", "looser false", "looser false", "looser true"];
    assert_eq!(ledger(&sandbox), expected.map(|entry| format!("policy set {entry}")));
    assert!(sandbox.run("policy history").ok().contains("  refused   policy set  "));
}

#[test]
fn mixed_and_unknown_count_as_looser() {
    let sandbox = in_use();
    sandbox.write("mixed.yaml", policy("{files: {deny: [other]}}"));
    sandbox.run(&format!("{SET} mixed.yaml")).fails(1, "mixed: ");
    sandbox.run(&format!("{SET} --yes mixed.yaml")).ok();
    sandbox.write("broken.yaml", "{");
    sandbox.run("policy set --policy broken.yaml strict.yaml").fails(1, "unknown: ");
}

#[test]
fn what_would_block_every_call_is_not_installed() {
    let sandbox = in_use();
    sandbox.write("bad.yaml", policy("{files: {denny: []}}"));
    sandbox.run(&format!("{SET} --yes bad.yaml")).fails(1, "denny");
    sandbox.write("later.yaml", policy("{minimumVersion: 99.0.0}"));
    sandbox.run(&format!("{SET} --yes later.yaml")).fails(1, "99.0.0");
    sandbox.write("policy.yaml.sig", "");
    sandbox.run(&format!("{SET} strict.yaml")).fails(1, "is signed");
    assert_eq!(sandbox.text("policy.yaml"), policy(DENY_ENV));
}

#[test]
fn a_first_policy_is_installed_and_a_link_stays_a_link() {
    let sandbox = in_use();
    sandbox.run("policy set --policy new/place.yaml loose.yaml").ok();
    sandbox.shell("chmod 600 new/place.yaml; ln -s new/place.yaml link.yaml", "").ok();
    sandbox.run("policy set --policy link.yaml strict.yaml").ok();
    assert!(
        sandbox.path("link.yaml").is_symlink()
            && sandbox.text("new/place.yaml") == sandbox.text("strict.yaml")
    );
    assert!(sandbox.shell("ls -l new/place.yaml", "").ok().starts_with("-rw-------"));
}

#[test]
fn a_password_guards_loosening_approving_and_its_own_removal() {
    let sandbox = with_password();
    let stored = fs::read_to_string(state(&sandbox, "factors.json")).unwrap();
    assert!(stored.contains("$argon2id$") && !stored.contains("correct"));
    sandbox.run(&format!("{SET} --yes loose.yaml")).fails(1, "terminal");
    let rule = "approve --policy policy.yaml --rule 'commands.ask[0]' --for 1m";
    for command in [rule, &format!("{SET} --yes loose.yaml"), "factor --remove password"] {
        sandbox.typing(command, &["y"]).fails(1, "wrong password");
        assert!(!sandbox.typing(command, &[PASSWORD]).ok().contains("correct"));
    }
    assert_eq!(sandbox.run("factor").ok(), "enrolled: nothing\n");
    assert_eq!(ledger(&sandbox).iter().filter(|entry| entry.ends_with("false")).count(), 4);
    assert!(!fs::read_to_string(state(&sandbox, "ledger.jsonl")).unwrap().contains("correct"));
}

#[test]
fn a_password_must_be_long_enough_and_typed_twice() {
    let sandbox = in_use();
    sandbox.typing("factor password", &["short", "short"]).fails(1, "at least 8");
    sandbox.typing("factor password", &[PASSWORD, "another one"]).fails(1, "differ");
    assert_eq!(sandbox.run("factor").ok(), "enrolled: nothing\n");
}

#[test]
fn five_wrong_answers_lock_out_the_right_one_for_a_time() {
    let sandbox = with_password();
    for _ in 0..5 {
        sandbox.typing(&format!("{SET} loose.yaml"), &["guess"]).fails(1, "wrong password");
    }
    sandbox.typing(&format!("{SET} loose.yaml"), &[]).fails(1, "locked until");
    sandbox.run(&format!("{SET} strict.yaml")).ok();

    let mut stored: Value =
        serde_json::from_slice(&fs::read(state(&sandbox, "factors.json")).unwrap()).unwrap();
    stored["lockedUntil"] = json!(stored["lockedUntil"].as_i64().unwrap() - 15 * 60);
    fs::write(state(&sandbox, "factors.json"), stored.to_string()).unwrap();
    sandbox.typing(&format!("{SET} loose.yaml"), &[PASSWORD]).ok();
}

/// As an authenticator would work it out, with openssl, `ahead` steps from now.
fn code(sandbox: &Sandbox, key: &str, ahead: i64) -> String {
    let key = data_encoding::HEXLOWER.encode(&data_encoding::BASE32.decode(key.as_bytes()).unwrap());
    let step = jiff::Timestamp::now().as_second() / 30 + ahead;
    let mac = sandbox
        .shell(&format!("openssl dgst -sha1 -mac HMAC -macopt hexkey:{key} -r"), step.to_be_bytes())
        .ok();
    let offset = 2 * usize::from_str_radix(&mac[39..40], 16).unwrap();
    format!("{:06}", (u32::from_str_radix(&mac[offset..offset + 8], 16).unwrap() & 0x7fff_ffff) % 1_000_000)
}

#[test]
fn an_authenticator_code_works_once() {
    let sandbox = in_use();
    sandbox.typing("factor totp", &["x"]).fails(1, "wrong code");
    let mut key = String::new();
    let enrolled = sandbox.converse("cyberboar factor totp", |shown| {
        key = shown.split_once("secret=").unwrap().1.split_once('&').unwrap().0.into();
        code(&sandbox, &key, 0)
    });
    assert!(enrolled.ok().contains("enrolled: totp"));
    let next = code(&sandbox, &key, 1);
    sandbox.typing(&format!("{SET} loose.yaml"), &[&next]).ok();
    sandbox.typing("factor --remove totp", &[&next]).fails(1, "wrong authenticator code");
}

#[test]
fn with_a_factor_the_hook_keeps_to_the_accepted_policy_and_says_so() {
    let sandbox = with_password();
    for edit in [
        "rm policy.yaml",
        "echo '{' > policy.yaml",
        "cp loose.yaml policy.yaml",
        "rm -r ~/.local/state/cyberboar/images",
    ] {
        sandbox.shell(edit, "").ok();
        assert_eq!([read_env(&sandbox), read_env(&sandbox)], [DENIED; 2], "{edit}");
    }
    assert!(sandbox.last_event()["reason"].as_str().unwrap().contains("last accepted"));
    let answer: Value =
        serde_json::from_str(&sandbox.shell(&Sandbox::hook_line(""), sandbox.bash("ls")).ok()).unwrap();
    assert_eq!(answer.as_object().unwrap().len(), 1);
    let (_, remedy) = answer["systemMessage"].as_str().unwrap().split_once("the user runs: ").unwrap();

    assert!(sandbox.converse(remedy, |_| PASSWORD.into()).ok().starts_with("looser: "));
    assert_eq!(sandbox.hook("", sandbox.bash("cat .env")), "allow posture.deny-listed");
}

#[test]
fn the_policy_that_init_wrote_is_the_default_and_the_other_commands_know_of_a_held_edit() {
    let sandbox = with_password();
    let usual = "../.config/cyberboar/policy.yaml";
    sandbox.run("init --write --agent claude-code").ok();
    sandbox.typing("policy set policy.yaml", &[PASSWORD]).ok();
    assert_eq!(sandbox.text(usual), policy(DENY_ENV));
    sandbox.write(usual, policy("{}"));
    assert!(sandbox.run("doctor --agent claude-code").stdout.contains("last accepted"));
    assert!(sandbox.shell(&format!("cyberboar brief --policy {usual}"), "{}").ok().contains(".env"));
    sandbox.typing("approve --rule 'commands.ask[0]' --for 1m", &[PASSWORD]).ok();
    sandbox.shell(&Sandbox::hook_line(&format!("--policy {usual}")), sandbox.bash("git push")).ok();
    assert_eq!(sandbox.last_event()["rule"], "builtin.approved");
}

#[test]
fn an_image_cannot_take_the_place_of_the_accepted_policy() {
    let sandbox = with_password();
    sandbox.shell("cp policy.yaml rules", "").ok();
    assert_eq!(sandbox.hook("--policy rules", sandbox.bash("cat .env")), DENIED);
    sandbox.remove("rules");
    sandbox.run("check --out rules loose.yaml").ok();
    assert_eq!(sandbox.hook("--policy rules", sandbox.bash("cat .env")), DENIED);
}

#[test]
fn without_a_factor_an_edit_takes_effect_at_once() {
    let sandbox = in_use();
    sandbox.run(&format!("{SET} strict.yaml")).ok();
    sandbox.write("policy.yaml", policy("{}"));
    assert_eq!(sandbox.hook("", sandbox.bash("cat .env")), "allow posture.deny-listed");
}

#[test]
fn a_copied_record_never_stands_in_for_the_file() {
    let sandbox = with_password();
    sandbox.shell("cd ~/.local/state; mv cyberboar old; cp -a old cyberboar", "").ok();
    sandbox.write("policy.yaml", sandbox.text("strict.yaml"));
    assert_eq!(read_env(&sandbox), "deny error.noPolicy");
    sandbox.typing(&format!("{SET} policy.yaml"), &[PASSWORD]).ok();
    assert_eq!(read_env(&sandbox), DENIED);
}

#[test]
fn stored_state_of_version_1_opens() {
    let sandbox = in_use();
    let stored = testdata("state/gate-v1");
    sandbox.shell(&format!("cp {stored:?}/{{factors.json,ledger.jsonl}} ~/.local/state/cyberboar"), "").ok();
    sandbox.shell(&format!("cp {stored:?}/accepted.json ~/.local/state/cyberboar/accepted/*"), "").ok();
    assert_eq!(ledger(&sandbox), ["factor null true", "policy set looser false"]);
    assert!(sandbox.typing(&format!("{SET} loose.yaml"), &[PASSWORD]).ok().starts_with("looser: "));
}
