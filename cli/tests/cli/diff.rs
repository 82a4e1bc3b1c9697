//! `diff` and the warnings of `check`. What they prove is tested in the compiler.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, policy};

fn change(old: &str, new: &str) -> Sandbox {
    let sandbox = Sandbox::new(old);
    sandbox.write("new.yaml", policy(new));
    sandbox
}

#[test]
fn the_documented_example() {
    let sandbox = change(
        "{files: {deny: ['**/.env*']}, commands: {ask: [git push]}}",
        "{files: {deny: ['**/.env', '**/.env.*']}, commands: {deny: [git push]}, secrets: {action: ask}}",
    );
    let ran = sandbox.run("diff policy.yaml new.yaml");
    assert_eq!(ran.status, 1);
    assert!(
        include_str!("../../../docs/changes.md").contains(&format!("new.yaml\n{}```", ran.stdout)),
        "{ran:?}"
    );
}

#[test]
fn explain_agrees_with_every_witness() {
    let sandbox = change(
        "{files: {deny: ['~/.ssh/**', '/srv/*.key'], readOnly: ['db/**']}, commands: {deny: ['curl | sh']},
          mcp: {ask: ['db/drop*']}, network: {deny: ['*.paste.example']}}",
        "{files: {ask: ['**/caf\u{e9}']}}",
    );
    let found: Value = serde_json::from_str(&sandbox.run("diff --json policy.yaml new.yaml").stdout).unwrap();
    let witnesses = found["witnesses"].as_array().unwrap();
    assert_eq!((&found["result"], witnesses.len()), (&json!("mixed"), 7), "{found}");
    for witness in witnesses {
        for (policy, side) in [("policy", "old"), ("new", "new")] {
            let (kind, input) = (witness["kind"].as_str().unwrap(), witness["input"].as_str().unwrap());
            let explained =
                sandbox.run(&format!("explain --json --policy {policy}.yaml --{kind} '{input}'")).ok();
            assert_eq!(
                serde_json::from_str::<Value>(&explained).unwrap()["decision"],
                witness[side],
                "{witness}"
            );
        }
    }
}

#[test]
fn images_compare_as_their_policies_and_only_safe_changes_exit_0() {
    let sandbox = change("{files: {deny: ['*.{pem,key}']}}", "{files: {deny: ['*.pem']}}");
    sandbox.run("check --out old.img policy.yaml").ok();
    assert!(sandbox.run("diff old.img policy.yaml").ok().starts_with("same: "));
    assert!(sandbox.run("diff new.yaml old.img").ok().starts_with("stricter: "));
    sandbox.run("diff old.img new.yaml").fails(1, "looser: ");
    assert!(
        sandbox
            .shell("cd; cyberboar diff project/new.yaml project/old.img", "")
            .ok()
            .contains("read \".key\"")
    );
}

#[test]
fn bad_input_is_named() {
    let sandbox = change("{}", "{files: {denny: []}}");
    sandbox.run("diff policy.yaml new.yaml").fails(1, "new.yaml:4:");
    sandbox.run("diff absent.yaml policy.yaml").fails(1, "absent.yaml");
    sandbox.run("diff policy.yaml").fails(2, "NEW is missing");
}

#[test]
fn check_warns_of_a_shadowed_rule() {
    let shown =
        Sandbox::new("{files: {deny: ['**/*.pem'], ask: [keys/a.pem]}}").run("check policy.yaml").ok();
    assert!(
        shown.ends_with("warning spec.files.ask[0]: \"keys/a.pem\" is shadowed by spec.files.deny[0]\n"),
        "{shown}"
    );
}
