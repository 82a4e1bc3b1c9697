//! The audit log.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::sandbox::{DENY_ENV, Sandbox, finish, testdata, token};

fn keys(event: &Value) -> String {
    let mut keys: Vec<_> = event.as_object().unwrap().keys().map(String::as_str).collect();
    keys.sort();
    keys.join(" ")
}

#[test]
fn an_event_is_written_as_release_1_0_wrote_it() {
    let sandbox = Sandbox::new("{}");
    let payload = fs::read_to_string(testdata("payloads/claude-code/Bash.subagent.json")).unwrap();
    let line = Sandbox::hook_line(&format!("--policy {:?}", testdata("signed/v1/starter.yaml")));
    let before = jiff::Timestamp::now();
    sandbox.shell(
        &format!("CLAUDE_PROJECT_DIR=/home/dev/project {line}"),
        payload.replace("\"ls\"", "\"cat .env\""),
    );

    let event = sandbox.last_event();
    let mut expected = fs::read_to_string(testdata("audit/v1.jsonl")).unwrap();
    let recorded: Value = serde_json::from_str(&expected).unwrap();
    for key in ["time", "id", "version", "durationMs", "stream", "hash"] {
        expected =
            expected.replace(&format!("\"{key}\":{}", recorded[key]), &format!("\"{key}\":{}", event[key]));
    }
    assert_eq!(sandbox.text("audit.jsonl"), expected);

    let (time, id) = (event["time"].as_str().unwrap(), event["id"].as_str().unwrap());
    assert!(time.ends_with('Z') && (before..jiff::Timestamp::now()).contains(&time.parse().unwrap()));
    assert_eq!((uuid::Uuid::parse_str(id).unwrap().get_version_num(), id), (7, &*id.to_lowercase()));
    assert!(event["durationMs"].as_f64().unwrap() > 0.0);
}

#[test]
fn an_event_says_how_far_the_hook_got() {
    let sandbox = Sandbox::new("{files: 1}");
    sandbox.shell(&Sandbox::hook_line("--colour"), "").denies("unknown flag");
    assert!(!sandbox.path("audit.jsonl").exists());

    let always = "agent decision durationMs hash id reason rule seq start stream time version";
    assert_eq!(sandbox.hook("", "{"), "deny error.invalidInput");
    assert_eq!(keys(&sandbox.last_event()), always);
    assert_eq!(sandbox.hook("--pubkey absent", sandbox.bash("ls")), "deny error.hookSetup");
    assert_eq!(
        keys(&sandbox.last_event()),
        always.replace("id reason", "id prev reason").replace("start ", "")
    );
    assert_eq!(sandbox.hook("", sandbox.bash("ls")), "deny error.noPolicy");
    let stopped = "agent cwd decision durationMs hash id policySha256 prev project reason rule seq session stream time tool version";
    assert_eq!(keys(&sandbox.last_event()), stopped);
}

#[test]
fn secrets_and_contents_stay_out() {
    ["{secrets: {action: off}}", "{secrets: {ignore: [github-pat]}}", "{enforcement: monitor}", "{}"]
        .into_iter()
        .for_each(log_is_clean);
}

fn log_is_clean(spec: &str) {
    let sandbox = Sandbox::new(spec);
    let token = token();
    let (start, end) = token.split_at(12);
    for payload in [
        sandbox.bash(&format!("echo {start}''{end}")),
        sandbox.bash(&format!("echo {} {token}", "a ".repeat(2035))),
        sandbox.bash(&format!("printf {start} > a; printf {end} >> a")),
        sandbox.bash(&format!("grep {} {}", &token[..4], &token[4..])),
        sandbox.payload("WebSearch", json!({"query": "private words"})),
        sandbox.bash("PGPASSWORD=hunter2 psql postgres://me:hunter2@db/shop -c 'DROP TABLE a'"),
        sandbox.payload("WebFetch", json!({"url": "https://me:hunter2@a.example/"})),
        sandbox.bash("ls").replace("s1", &token),
        sandbox.payload(&token, json!({})),
        sandbox.payload("Read", json!({"file_path": token})),
        sandbox.payload("WebFetch", json!({"url": format!("https://a.example/?t={token}")})),
        sandbox.payload("Write", json!({"file_path": "a", "content": "private words"})),
        sandbox.payload("mcp__a__b", json!({"text": "private words"})),
    ] {
        sandbox.hook("", payload);
    }
    let log = sandbox.text("audit.jsonl");
    assert!(![start, end, "private words", "hunter2"].iter().any(|text| log.contains(text)), "{log}");
    assert_eq!(sandbox.events()[0]["actions"][0]["command"], "[REDACTED:github-pat]");
}

#[test]
fn long_events_are_cut_to_fit() {
    let sandbox = Sandbox::new(DENY_ENV);
    sandbox.hook("", sandbox.bash(&format!("echo {}", "é".repeat(3000))));
    assert_eq!(
        sandbox.last_event()["actions"][0]["command"],
        format!("echo {}...(6005 bytes)", "é".repeat(2045))
    );

    let mut files = vec!["n".repeat(200); 999];
    files.push(".env".into());
    assert_eq!(
        sandbox.hook("", sandbox.payload("SendUserFile", json!({"files": files}))),
        "deny files.deny[0]"
    );
    let event = sandbox.last_event();
    assert_eq!((event["actions"].as_array().unwrap().len(), &event["actionsOmitted"]), (250, &json!(750)));

    sandbox.hook("", sandbox.bash("ls").replace("s1", &"s".repeat(70_000)));
    assert_eq!(sandbox.last_event()["session"], format!("{}...(70000 bytes)", "s".repeat(256)));
    assert!(sandbox.text("audit.jsonl").lines().all(|line| line.len() <= 64_512));
}

#[test]
fn new_logs_are_private_and_old_modes_are_kept() {
    let sandbox = Sandbox::new("{}");
    let mode = |name| sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777;
    let call = || sandbox.shell(&Sandbox::hook_line("--audit \"$PWD/a/b/log\""), sandbox.bash("ls")).ok();
    call();
    assert_eq!([mode("a"), mode("a/b"), mode("a/b/log")], [0o700, 0o700, 0o600]);
    fs::set_permissions(sandbox.path("a/b/log"), fs::Permissions::from_mode(0o622)).unwrap();
    call();
    assert_eq!((mode("a/b/log"), sandbox.text("a/b/log").lines().count()), (0o622, 2));
}

#[test]
fn parallel_hooks_share_a_log_and_a_cold_cache() {
    let sandbox = Sandbox::new(DENY_ENV);
    std::thread::scope(|scope| {
        // Each waits for its input, so that all decide and write at once.
        let waiting: Vec<_> = (0..64).map(|_| sandbox.start(&Sandbox::hook_line("--deadline 1m"))).collect();
        for hook in waiting {
            scope.spawn(|| finish(hook, sandbox.bash("ls")).ok());
        }
    });
    let ids: std::collections::BTreeSet<_> =
        sandbox.events().iter().map(|event| event["id"].to_string()).collect();
    assert_eq!(ids.len(), 64);
}
