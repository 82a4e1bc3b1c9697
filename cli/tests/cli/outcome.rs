//! `outcome`, on what real agents sent after `echo hi`, a command that exits 3, and a read that fails.

use crate::sandbox::{Sandbox, testdata, token};

const OUTCOME: &str = "cyberboar outcome --policy policy.yaml --audit \"$PWD/audit.jsonl\"";

#[test]
fn outcomes_join_the_chain() {
    let sandbox = Sandbox::new("{}");
    sandbox.hook("", sandbox.bash("ls"));
    for (agent, expected) in [
        ("claude-code", ["succeeded null", "failed 3", "failed null"]),
        ("codex", ["finished null"; 3]),
        ("copilot-cli", ["succeeded 0", "failed 3", "failed null"]),
        ("gemini-cli", ["succeeded null", "failed 3", "failed null"]),
    ] {
        let inputs = std::fs::read_to_string(testdata(&format!("outcomes/{agent}.jsonl"))).unwrap();
        let recorded = inputs.lines().map(|input| {
            assert_eq!(sandbox.shell(&format!("{OUTCOME} --agent {agent}"), input).ok(), "");
            let event = sandbox.last_event();
            assert!(
                event["agent"] == agent && event["decision"] == "allow" && event["rule"] == "builtin.outcome"
            );
            assert!(
                ["session", "tool", "cwd"].iter().all(|key| input.contains(event[key].as_str().unwrap()))
            );
            format!("{} {}", event["outcome"].as_str().unwrap(), event["exitStatus"])
        });
        assert_eq!(recorded.collect::<Vec<_>>(), expected, "{agent}");
    }
    assert!(sandbox.events()[1]["toolUseId"] == "call_1" && !sandbox.text("audit.jsonl").contains("echo"));
    sandbox.run("evidence export --audit audit.jsonl --out bundle").ok();
    assert!(sandbox.run("evidence verify bundle").ok().starts_with("PASS: 13 events in 1 stream"));
}

#[test]
fn trouble_is_reported_without_blocking() {
    let sandbox = Sandbox::new("{}");
    sandbox.shell(OUTCOME, "{").fails(1, "not valid JSON");
    sandbox.shell(OUTCOME, sandbox.bash("ls")).fails(1, "a tool that has run");
    sandbox.shell(&format!("{OUTCOME} --colour"), "").fails(1, "unknown flag");
    assert!(!sandbox.path("audit.jsonl").exists());
    sandbox.shell(OUTCOME, sandbox.bash("ls").replace("PreTool", "PostTool").replace("s1", &token())).ok();
    assert_eq!(sandbox.last_event()["session"], "[REDACTED:github-pat]");
}
