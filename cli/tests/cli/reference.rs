//! The documented examples, output for output.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, testdata};

const STARTER: &str = "\
apiVersion: cyberboar.dev/v1
kind: Policy
metadata:
  name: starter
spec:
  defaults:
    posture: deny-listed
  files:
    deny:
      - \"**/.env*\"
";
const REASON: &str = "access to .env is blocked by policy rule files.deny[0]; do not attempt alternative ways to read or modify it";

fn starter() -> Sandbox {
    let sandbox = Sandbox::new("{}");
    sandbox.write("policies/starter.yaml", STARTER);
    sandbox
}

#[test]
fn hook() {
    let sandbox = starter();
    let line = r#"cyberboar hook --agent claude-code --policy policies/starter.yaml --audit "$PWD/audit.jsonl" --state "$PWD/hook-state""#;
    let denied = sandbox.shell(line, sandbox.bash("cat .env"));
    let reason = format!("cyberboar: {REASON}");
    let answer = json!({"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason});
    assert_eq!(serde_json::from_str::<Value>(&denied.stdout).unwrap(), json!({"hookSpecificOutput": answer}));
    assert_eq!((denied.status, denied.stderr), (2, reason + "\n"));
    assert_eq!(sandbox.events().len(), 1);

    let passed = sandbox.shell(line, sandbox.bash("printf hello"));
    assert_eq!((passed.status, &*passed.stdout, &*passed.stderr), (0, "", ""));
}

#[test]
fn check_and_explain() {
    let sandbox = starter();
    assert_eq!(sandbox.run("check policies/starter.yaml").ok(), "ok      policies/starter.yaml (starter)\n");
    let explain = "explain --policy policies/starter.yaml --command 'cat .env'";
    assert_eq!(sandbox.run(explain).ok(), format!("DENY  (files.deny[0])\n{REASON}\n"));
    assert_eq!(
        sandbox.run(&format!("{explain} --json")).ok(),
        format!(
            "{{\n  \"decision\": \"deny\",\n  \"reason\": \"{REASON}\",\n  \"rule\": \"files.deny[0]\"\n}}\n"
        )
    );
}

#[test]
fn test() {
    let policies = testdata("policies");
    let ran = starter()
        .run(&format!("test --policy {policies:?}/baseline.yaml --cases {policies:?}/baseline.tests.yaml"));
    assert_eq!(
        ran.ok(),
        "PASS Block env file: deny\nPASS Require push approval: ask\nPASS Block other MCP servers: deny\n3 passed, 0 failed\n"
    );
}

#[test]
fn keygen_sign_and_verify() {
    let sandbox = starter();
    assert_eq!(
        sandbox.run("keygen --private policy-signing.key --public policy-signing.pub").ok(),
        "wrote policy-signing.key (secret: store it in CI, nowhere else) and policy-signing.pub\n"
    );
    let signed =
        sandbox.run("sign --key policy-signing.key --serial 42 --expires 720h policies/starter.yaml").ok();
    let expiry = signed.strip_prefix("signed  policies/starter.yaml (starter, serial 42, expires ").unwrap();
    let expiry = expiry.strip_suffix(")\n").unwrap();
    let life = expiry.parse::<jiff::Timestamp>().unwrap().duration_since(jiff::Timestamp::now());
    assert_eq!((life.as_hours(), expiry.len()), (719, 20));
    assert_eq!(
        sandbox.run("verify --pubkey policy-signing.pub policies/starter.yaml").ok(),
        format!("ok      policies/starter.yaml (serial 42, expires {expiry})\n")
    );
}

#[test]
fn help_and_version() {
    let sandbox = starter();
    for spelling in ["help", "-h", "--help"] {
        let help = sandbox.run(spelling).ok();
        assert!(help.starts_with("usage: cyberboar <command> [flags]\n\n  hook     answer one "), "{help}");
        assert!(
            help.contains(
                "\n  check    validate policy files\n  test     run YAML policy regression cases\n"
            )
        );
        assert!(help.ends_with("\n\nRun \"cyberboar <command> --help\" for a command's flags.\n"));
    }
    for spelling in ["version", "--version"] {
        let expected = concat!("cyberboar v", env!("CARGO_PKG_VERSION"), " (policy cyberboar.dev/v1)\n");
        assert_eq!(sandbox.run(spelling).ok(), expected);
    }
}
