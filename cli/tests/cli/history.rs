//! Reading the audit log with `log`.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::apply::{apply, setup};
use crate::sandbox::{DENY_ENV, Sandbox};

fn event(number: usize, command: &str) -> String {
    let time = jiff::Timestamp::from_second(1_700_000_000 + number as i64).unwrap();
    let (agent, (decision, rule)) = (
        ["codex", "cursor"][number % 2],
        [("allow", "posture"), ("ask", "commands.ask[0]"), ("deny", "files.deny[1]")][number % 3],
    );
    let rest = json!({"agent": agent, "session": format!("s{}", number % 5), "tool": "Bash", "decision": decision, "rule": rule, "actions": [{"tool": "shell", "command": command}]});
    format!("{{\"time\":\"{time}\",{}\n", &rest.to_string()[1..])
}

#[test]
fn filters_agree_with_a_plain_reading_across_blocks() {
    let (sandbox, mut random) = (Sandbox::new("{}"), fastrand::Rng::with_seed(4));
    let lines: Vec<_> = (0..3000)
        .map(|number| event(number, &format!("echo \"{number}\" deny {}", "é".repeat(random.usize(..600)))))
        .collect();
    sandbox.write("log", lines.concat().trim_end());
    type Wanted = fn(usize) -> bool;
    let cases: [(&str, Wanted); 9] = [
        ("", |_| true),
        ("--decision deny", |number| number % 3 == 2),
        ("--agent cursor --session s0 --tool Bash", |number| number % 10 == 5),
        ("--rule commands.", |number| number % 3 == 1),
        ("--grep '\"77\"'", |number| number == 77),
        ("--since 2023-11-14T23:13:30+01:00 --until 2023-11-14T22:13:32Z", |number| {
            (10..12).contains(&number)
        }),
        ("--since 1h", |_| false),
        ("--since 2023-11-14 --agent codex -n 1400", |number| number % 2 == 0 && number >= 200),
        ("--last 0", |_| false),
    ];
    for (flags, wanted) in cases {
        let expected: String =
            (0..lines.len()).filter(|&number| wanted(number)).map(|number| &*lines[number]).collect();
        let ran = sandbox.run(&format!("log --audit log --json {flags}"));
        assert!(ran.stdout == expected && ran.stderr.is_empty(), "{flags}: {}", ran.stderr);
    }
    for flags in ["--decision maybe", "--since 2d", "--since 2030-01-01T10:00", "--last many"] {
        sandbox.run(&format!("log --audit log {flags}")).fails(2, "takes");
    }
    sandbox.run("log --audit absent").fails(1, "cannot read absent");
}

#[test]
fn nothing_logged_can_steer_the_terminal() {
    let sandbox = Sandbox::new(DENY_ENV);
    let command = "cat .env # \u{1b}[2J\u{9b}\u{7f}\u{202e}\r\nls";
    sandbox.hook("", sandbox.bash(command));
    let text = sandbox.run("log --audit audit.jsonl").ok();
    assert!(text.ends_with("Z  deny   claude-code  Bash  cat .env # \\u{1b}[2J\\u{9b}\\u{7f}\\u{202e}\\r\\nls  (files.deny[0])\n"), "{text}");
    let line = sandbox.run("log --audit audit.jsonl --json").ok();
    assert!(line.trim_end().bytes().all(|byte| (b' '..=b'~').contains(&byte)));
    assert_eq!(serde_json::from_str::<Value>(&line).unwrap(), sandbox.last_event());
}

#[test]
fn damaged_lines_are_counted_and_the_rest_shown() {
    let sandbox = Sandbox::new("{}");
    let crlf = event(1, "b").replace('\n', "\r\n");
    sandbox.write("log", format!("\u{feff}{}\n{{\"time\n{}\n{crlf}", event(0, "a"), "x".repeat(2 << 20)));
    let ran = sandbox.run("log --audit log --json");
    assert_eq!(
        (ran.stdout, &*ran.stderr),
        (event(0, "a") + &event(1, "b"), "log: skipped 2 unreadable lines\n")
    );
}

#[test]
fn following_outlasts_creation_half_lines_rotation_and_truncation() {
    let sandbox = Sandbox::new("{}");
    let mut follower = sandbox.start("cyberboar log --audit log --follow --json");
    let mut printed = BufReader::new(follower.stdout.take().unwrap()).lines();
    let [first, second, third, fourth] = [(0, "a"), (1, "a longer one"), (2, "a longer one still"), (3, "a")]
        .map(|(number, command)| event(number, command));
    for (step, input, expected) in [
        ("cat > log", format!("{first}{}", &second[..9]), &first),
        ("cat >> log; mv log log.1", second[9..].into(), &second),
        ("cat > log", third.clone(), &third),
        ("cat > log", fourth.clone(), &fourth),
    ] {
        sandbox.shell(step, input).ok();
        assert_eq!(printed.next().unwrap().unwrap(), expected.trim_end());
    }
    follower.kill().unwrap();
    follower.wait().unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn colour_follows_the_terminal_and_no_color() {
    let sandbox = Sandbox::new("{}");
    sandbox.write("log", (0..60).map(|number| event(number, "a")).collect::<String>());
    let on_terminal = |before| {
        sandbox.shell(&format!("{before} script -qec '\"$CYBERBOAR\" log --audit log' /dev/null"), "").ok()
    };
    assert_eq!(on_terminal("NO_COLOR=").matches("\x1b[0m").count(), 50);
    assert!(
        !on_terminal("NO_COLOR=1").contains('\x1b') && !sandbox.run("log --audit log").ok().contains('\x1b')
    );
}

#[test]
fn what_monitoring_lets_through_is_marked_and_counted() {
    let sandbox = Sandbox::new("{enforcement: monitor, files: {deny: [.env]}, commands: {ask: [git push]}}");
    apply(&sandbox, "--audit audit.jsonl --write").ok();
    for command in ["cat .env", "git push", "ls"] {
        sandbox.hook("", sandbox.bash(command));
    }
    let text = sandbox.run("log --audit audit.jsonl").ok();
    let calls: Vec<_> = text.lines().map(|line| line.split_once("  Bash  ").unwrap().1).collect();
    assert_eq!(
        calls,
        ["cat .env  (would deny: files.deny[0])", "git push  (would ask: commands.ask[0])", "ls"]
    );
    assert!(setup(&sandbox, "status").ok().contains("enforcing would have stopped 2;"));
}
