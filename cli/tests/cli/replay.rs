//! Recorded calls, judged again.

use serde_json::{Value, json};

use crate::sandbox::{DENY_ENV, Sandbox, policy, testdata, token};

fn replayed(sandbox: &Sandbox, spec: &str, paths: &str) -> Value {
    sandbox.write("new.yaml", policy(spec));
    serde_json::from_str(&sandbox.run(&format!("replay --json --policy new.yaml {paths}")).ok()).unwrap()
}

fn changes(report: &Value) -> Vec<String> {
    let line = |change: &Value| {
        format!("{} {} {} {}", change["count"], change["new"], change["rule"], change["examples"][0])
    };
    report["changes"].as_array().unwrap().iter().map(|change| line(change).replace('"', "")).collect()
}

fn logged(spec: &str, commands: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new(spec);
    commands.iter().for_each(|command| _ = sandbox.hook("", sandbox.bash(command)));
    sandbox
}

#[test]
fn the_documented_example() {
    let commands = ["cat .env.example", "wc .env.example", "cat .env", "git push", "npm publish", "ls"];
    let sandbox = logged("{commands: {ask: [git push]}}", &commands);
    sandbox.write("new.yaml", policy("{files: {deny: ['**/.env*']}, commands: {deny: [npm publish]}}"));
    let shown = sandbox.run("replay --policy new.yaml audit.jsonl").ok();
    assert!(
        include_str!("../../../docs/changes.md").contains(&format!("audit.jsonl\n{shown}```")),
        "{shown}"
    );
}

#[test]
fn the_policy_that_wrote_a_log_changes_nothing_in_it() {
    let spec = "{files: {deny: ['**/.env*']}, commands: {ask: [git push]}, mcp: {deny: [my-db/drop]}}";
    let (secret, long) = (format!("echo {}", token()), format!("echo {}; cat .env", "a".repeat(5000)));
    let sandbox = logged(spec, &["cat .env", "git push", "ls", "if", "rm policy.yaml", &secret, &long]);
    sandbox.write("src/.gitignore", ".env");
    sandbox.shell("git init -q; touch src/.env", "").ok();
    for (tool, input) in [
        ("Grep", json!({"pattern": "a", "path": "src"})),
        ("Write", json!({"file_path": "a", "content": token()})),
        ("mcp__files__read", json!({"path": ".env"})),
        ("TodoWrite", json!({})),
        ("Unheard", json!({})),
    ] {
        sandbox.hook("", sandbox.payload(tool, input));
    }
    sandbox.hook("--agent codex", sandbox.bash("git push"));
    sandbox.hook("--agent codex", sandbox.payload("mcp__my_db__drop", json!({})));
    let report = replayed(&sandbox, spec, "audit.jsonl");
    assert_eq!((&report["calls"], &report["changed"]), (&json!(7), &json!(0)), "{report}");
    assert_eq!(report["skipped"].as_object().unwrap().values().map(|n| n.as_u64().unwrap()).sum::<u64>(), 7);
}

#[test]
fn transcripts_of_real_agents_are_judged_in_their_own_directories() {
    let spec = "{files: {deny: [sub/.env], ask: [demo.txt], readOnly: [y.txt]}, commands: {ask: [git push]}, mcp: {deny: [my-srv]}}";
    let sandbox = Sandbox::new("{}");
    let of = |name: &str| {
        replayed(&sandbox, spec, &format!("--home /home/dev {:?}", testdata("transcripts").join(name)))
    };
    assert_eq!(changes(&of("claude-code.jsonl")), ["1 ask files.ask[0] run cat ../demo.txt"]);
    let mcp = r"1 deny mcp.deny[0] call my_srv/echo {\a\:1}";
    let direct = [
        "1 ask files.ask[0] run cat demo.txt",
        "1 deny files.deny[0] run cat .env",
        "1 deny files.readOnly[0] write y.txt",
        mcp,
    ];
    assert_eq!(changes(&of("codex.jsonl")), direct);
    let patch = "1 deny files.readOnly[0] delete @/y.txt; edit @/z.txt; write @/w.txt"
        .replace('@', "/home/dev/project");
    assert_eq!(changes(&of("codex-code-mode.jsonl")), ["1 ask commands.ask[0] run git push", &patch, mcp]);
    assert_eq!(of("")["calls"], 11);
    // A resumed session holds its earlier messages again.
    assert_eq!(
        replayed(&sandbox, spec, &format!("{0:?} {0:?}", testdata("transcripts/claude-code.jsonl")))["calls"],
        4
    );
}

#[test]
fn each_kind_of_rule_gets_an_exception_that_works() {
    let sandbox = logged("{}", &["cargo test --all", "cargo test", "bash -c true"]);
    sandbox.hook("", sandbox.payload("mcp__docs__search", json!({})));
    sandbox.hook("", sandbox.payload("Read", json!({"file_path": sandbox.home.join("[a].md")})));
    for (spec, edit, eases) in [
        (
            "{commands: {allow: [bash, 'true'], denyInterpreters: false}}",
            r#"add "cargo test" to commands.allow"#,
            2,
        ),
        ("{mcp: {allow: [other]}, commands: {inlineCode: inspect}}", r#"add "docs/search" to mcp.allow"#, 1),
        (
            "{files: {ask: ['**/*.md']}, commands: {inlineCode: inspect}}",
            r#"add "~/[[]a].md" to files.except"#,
            1,
        ),
        ("{commands: {deny: [cargo]}}", "move it to commands.ask", 2),
        (
            "{packs: {custom: [{name: own, description: d, rules: [{id: tests, severity: high, commands: [cargo], reason: r, instead: i}]}]}}",
            "add `own.tests: medium` to packs.severity",
            2,
        ),
        ("{}", "set commands.inlineCode to inspect", 1),
    ] {
        let report = replayed(&sandbox, spec, "audit.jsonl");
        assert_eq!(
            report["noisiest"][0]["suggestion"],
            json!({"edit": edit, "tried": eases, "eases": eases}),
            "{report}"
        );
    }
}

#[test]
fn it_executes_nothing_and_shows_no_secret() {
    let sandbox = Sandbox::new(DENY_ENV);
    let command = format!("touch ran; cat .env.{0}; echo '\u{1b}[2J' {0}", token());
    let block = json!({"type": "tool_use", "name": "Bash", "input": {"command": command}});
    sandbox.write(
        "t.jsonl",
        json!({"type": "assistant", "cwd": sandbox.project, "message": {"content": [block]}}).to_string(),
    );
    for flags in ["", "--json"] {
        let shown = sandbox.run(&format!("replay {flags} --policy policy.yaml t.jsonl")).ok();
        assert!(
            shown.contains("touch ran") && !shown.contains(&token()) && !shown.contains('\u{1b}'),
            "{shown}"
        );
    }
    assert!(!sandbox.path("ran").exists() && !sandbox.home.join(".local").exists());
}

#[test]
fn damaged_lines_are_counted_and_other_files_refused() {
    let sandbox = logged("{}", &["cat .env"]);
    let event = sandbox.text("audit.jsonl").replace('\n', "\r\n");
    sandbox.write("saved.jsonl", format!("\u{feff}{event}\r\n{}{event}[]\n{event}", &event[..40]));
    let report = replayed(&sandbox, DENY_ENV, "saved.jsonl");
    assert_eq!((&report["changed"], &report["skipped"]), (&json!(2), &json!({"not a record": 2})));
    assert_eq!(replayed(&sandbox, DENY_ENV, "/dev/null")["calls"], 0);
    sandbox.run("replay --policy policy.yaml policy.yaml").fails(1, "found no audit log");
    sandbox.write("empty/notes.txt", "");
    sandbox.run("replay --policy policy.yaml empty").fails(1, "found no audit log");
    sandbox.run("replay --policy policy.yaml absent").fails(1, "cannot read absent");
}
