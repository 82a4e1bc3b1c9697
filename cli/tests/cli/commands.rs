//! Command lines, `check`, `explain` and `test`.

use crate::sandbox::{DENY_ENV, Sandbox, policy};

#[test]
fn usage_errors_exit_2_and_failures_1() {
    let sandbox = Sandbox::new(DENY_ENV);
    for (line, status, message) in [
        ("", 2, "usage: cyberboar <command>"),
        ("chek", 2, "unknown command \"chek\"; did you mean \"cyberboar check\"?"),
        ("uninstall", 2, "init --remove"),
        ("verify policy.yaml --pubkey pub", 2, "flags come before arguments"),
        ("check", 2, "check: POLICY is missing"),
        ("check --strict policy.yaml", 2, "unknown flag --strict"),
        ("check --key key policy.yaml", 2, "--out"),
        ("check --out x --key key policy.yaml", 2, "--serial"),
        ("check --out x policy.yaml policy.yaml", 2, "one policy"),
        ("check absent.yaml", 1, "invalid absent.yaml: "),
        ("version now", 2, "unexpected argument"),
        ("explain --read a", 2, "--policy is required"),
        ("explain --policy policy.yaml", 2, "exactly one of"),
        ("explain --policy policy.yaml --read a --list b", 2, "exactly one of"),
        ("explain --policy policy.yaml --read a --json false", 2, "unexpected argument"),
        ("explain --policy policy.yaml --read a --platform windows", 2, "windows is not supported"),
        ("explain --policy policy.yaml --command ls --shell powershell", 2, "powershell is not supported"),
        ("explain --policy absent.yaml --read a", 1, "explain: absent.yaml: "),
        ("test --policy policy.yaml", 2, "--cases is required"),
        ("sign --key key --serial 1 policy.yaml", 2, "--expires is required"),
        ("verify --pubkey absent policy.yaml", 1, "public key absent"),
        ("inspect policy.yaml", 1, "not an image"),
    ] {
        sandbox.run(line).fails(status, message);
    }
}

#[test]
fn the_manual_lists_every_command_and_flag() {
    let sandbox = Sandbox::new("{}");
    let manual = include_str!("../../../docs/cli.md");
    let names = |help: &str| -> Vec<String> {
        let rows = help.lines().filter_map(|line| line.strip_prefix("  "));
        let name = |row: &str| match row.split(' ').find(|word| word.starts_with("--")) {
            Some(flag) if row.starts_with('-') => flag.to_owned(),
            _ => row.split("  ").next().unwrap().to_owned(),
        };
        rows.map(name).collect()
    };
    for command in names(&sandbox.run("help").ok()) {
        let section = manual
            .split("\n## ")
            .find(|section| section.starts_with(&format!("{command}\n")))
            .expect(&command);
        let documented: Vec<_> = section.lines().filter_map(|line| line.strip_prefix("| `--")).collect();
        let documented: Vec<_> =
            documented.iter().map(|row| format!("--{}", row.split([' ', '`']).next().unwrap())).collect();
        let help = sandbox.run(&format!("{command} --help"));
        assert_eq!(help.status, if command == "hook" { 2 } else { 0 });
        assert_eq!(names(&help.stderr), documented, "{command}");
    }
}

#[test]
fn a_flag_beats_its_variable() {
    let sandbox = Sandbox::new(DENY_ENV);
    let explain = |variable, flags| {
        sandbox.shell(&format!("CYBERBOAR_POLICY={variable} cyberboar explain -read=.env {flags}"), "")
    };
    assert!(explain("policy.yaml", "").ok().starts_with("DENY"));
    assert!(explain("absent.yaml", "-policy policy.yaml").ok().starts_with("DENY"));
    explain("policy.yaml", "--policy=").fails(2, "--policy is required");
    sandbox.shell("CYBERBOAR_POLICY=policy.yaml cyberboar hook", sandbox.bash("ls")).denies("no --policy");
}

#[test]
fn check_reports_on_every_file_and_writes_nothing() {
    let spec =
        "{minimumVersion: 99.0.0, files: {ask: [a], deny: [a, b, b]}, secrets: {ignore: [jwt, no-such]}}";
    let sandbox = Sandbox::new(spec);
    sandbox.write("typo.yaml", policy("{files: {denny: [a]}}"));
    let ran = sandbox.run("check typo.yaml policy.yaml");
    ran.fails(1, "invalid typo.yaml: ");
    let (invalid, advisories) = ran.stdout.split_once("ok      policy.yaml (starter)\n").unwrap();
    assert!(invalid.contains("typo.yaml:4:") && invalid.contains("denny"), "{invalid}");
    let heads: Vec<_> = advisories.lines().map(|line| line.split(':').next().unwrap()).collect();
    let expected =
        ["warning spec.files.deny[0]", "warning spec.files.deny[2]", "minimumVersion", "secrets.ignore"];
    assert_eq!(heads, expected.map(|head| format!("        {head}")));
    assert_eq!(sandbox.shell("find .. -type f | wc -l", "").ok().trim(), "2");
}

#[test]
fn explain_applies_the_hooks_guards_but_no_version_floor() {
    let sandbox =
        Sandbox::new("{minimumVersion: 99.0.0, files: {deny: ['keys/**', '~/notes']}, mcp: {ask: [a/b]}}");
    for (flags, expected) in [
        ("--read keys/a", "DENY  (files.deny[0])"),
        ("--read keys/a --cwd sub", "DENY  (files.deny[0])"),
        ("--read keys/a --cwd sub --workspace .", "ALLOW  (posture.deny-listed)"),
        ("--list /home/other/notes --home /home/other", "DENY  (files.deny[1])"),
        ("--mcp a/b", "ASK  (mcp.ask[0])"),
        ("--mcp a", "DENY  (error.invalidAction)"),
        ("--read policy.yaml --write ''", "ALLOW  (posture.deny-listed)"),
        ("--write policy.yaml.img", "DENY  (builtin.guarded)"),
        ("--write .claude/settings.local.json", "DENY  (builtin.guarded)"),
        ("--read '~/.local/state/cyberboar/x'", "DENY  (builtin.self)"),
        ("--read /home/other/.local/state/cyberboar --home /home/other", "DENY  (builtin.self)"),
    ] {
        let output = sandbox.run(&format!("explain --policy policy.yaml {flags}")).ok();
        assert_eq!(output.lines().next(), Some(expected), "{flags}");
    }
    assert!(!sandbox.home.join(".local").exists());
}

#[test]
fn verbose_keeps_json_clean() {
    let sandbox = Sandbox::new(DENY_ENV);
    let ran = sandbox.run("explain --policy policy.yaml --json -v --command 'sudo wc notes.txt'");
    assert!(ran.stderr.contains("notes.txt"), "{ran:?}");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&ran.ok()).unwrap()["decision"], "allow");
}

#[test]
fn test_reports_mismatches() {
    let sandbox = Sandbox::new(DENY_ENV);
    let cases = "tests:\n- {name: \"a\\e[2J\", expect: allow, action: {write: .env}}\n- {name: b, expect: allow, action: {list: src}}\n";
    sandbox.write("cases.yaml", format!("\u{feff}{}", cases.replace('\n', "\r\n")));
    let ran = sandbox.run("test --policy policy.yaml --cases cases.yaml");
    let expected =
        "FAIL a\\u{1b}[2J: expected allow, got deny (files.deny[0])\nPASS b: allow\n1 passed, 1 failed\n";
    assert_eq!((ran.status, &*ran.stdout), (1, expected));
}

#[test]
fn test_validates_every_case_before_running_any() {
    let sandbox = Sandbox::new(DENY_ENV);
    let good = "{name: a, expect: deny, action: {read: .env}}";
    let refuses = |cases: String, message| {
        sandbox.write("cases.yaml", cases);
        let ran = sandbox.run("test --policy policy.yaml --cases cases.yaml");
        ran.fails(1, message);
        assert_eq!(ran.stdout, "");
    };
    for bad in [
        "{name: ' ', expect: deny, action: {read: a}}",
        "{name: \"a\\nb\", expect: deny, action: {read: a}}",
        "{name: a, expect: block, action: {read: a}}",
        "{name: a, action: {read: a}}",
        "{name: a, expect: deny}",
        "{name: a, expect: deny, action: {read: ''}}",
        "{name: a, expect: deny, action: {read: a, list: b}}",
        "{name: a, expect: deny, action: {raed: a}}",
        "{name: a, expect: deny, action: {mcp: a/b/c}}",
        "{name: a, expect: deny, action: {mcp: a/}}",
        "{name: a, expect: deny, action: {read: a, cwd: src}}",
        "{name: a, expect: deny, action: {read: a, cwd: 'C:\\x'}}",
        "{name: a, expect: deny, action: {command: a, shell: powershell}}",
        "{name: a, expect: deny, action: {read: a}, note: b}",
    ] {
        refuses(format!("tests: [{good}, {bad}]"), "tests[1]");
    }
    refuses("tests: []".into(), "1 to 1000");
    refuses(format!("tests: [{}]", [good; 1001].join(",")), "1 to 1000");
    refuses(format!("tests: [{good}]\n#{}", "-".repeat(1 << 20)), "1048576");
}
