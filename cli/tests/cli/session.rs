//! The briefing, the tripwire and `unlock`.

use std::fs;

use serde_json::{Value, json};

use crate::agents::{NAMES, judge, shell_call};
use crate::sandbox::{DENY_ENV, Sandbox, finish, starve, testdata};

const DENIED: &str = "deny files.deny[0]";
const ALLOWED: &str = "allow posture.deny-listed";
const LOCKED: &str = "deny session.tripwire";
const SESSIONS: &str = "../.local/state/cyberboar/sessions";

fn briefing(sandbox: &Sandbox, flags: &str) -> String {
    let answer: Value =
        serde_json::from_str(&sandbox.run(&format!("brief --policy policy.yaml {flags}")).ok()).unwrap();
    assert_eq!(answer["hookSpecificOutput"]["hookEventName"], "SessionStart");
    answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap().into()
}

#[test]
fn the_briefing_is_the_documented_one_in_each_agents_form() {
    let sandbox = Sandbox::new("{files: {deny: ['**/.env*']}}");
    let text = "CyberBoar enforces the policy \"starter\" on every tool call in this session, including subagents.\n\nDenied:\n- files: **/.env*\n- inline code: sh -c, bash -c, eval, python -c, node -e and other interpreters given code on the command line or stdin\n- directories that contain a denied file, for commands that read or change what's inside (grep -r, tar, cp -r)\n\nIf a tool call is denied, do not try another way to do the same thing: no other tool, command, spelling, encoding, path, script or subagent. Stop, tell the user what you needed and why, and let them decide; only they can change the policy.\n";
    let answer = |agent| sandbox.run(&format!("brief --policy policy.yaml --agent {agent}")).ok();
    let parsed = |agent| serde_json::from_str::<Value>(&answer(agent)).unwrap();
    for agent in ["claude-code", "codex", "gemini-cli", "copilot-cli"] {
        assert_eq!(briefing(&sandbox, &format!("--agent {agent}")), text);
    }
    assert_eq!(parsed("copilot-cli")["additionalContext"], text);
    assert_eq!(parsed("cursor"), json!({"additional_context": text}));
    assert_eq!(answer("opencode"), text);
}

#[test]
fn the_briefing_covers_every_kind_of_rule_and_stays_short() {
    let many: Vec<_> = (0..5000).map(|number| format!("host{number}.example")).collect();
    let sandbox = Sandbox::new(&format!(
        "{{files: {{readOnly: [m/**], except: [a]}}, mcp: {{allow: [github]}}, network: {{deny: {many:?}}},
          commands: {{inlineCode: inspect, ask: [{{match: git push, reason: shared, instead: git fetch}}]}},
          session: {{tripwire: {{window: 10m}}, briefing: {{message: Ask in the channel.}}}}}}"
    ));
    let text = briefing(&sandbox, "");
    for part in [
        "- changes to these files: m/**\n",
        "Needs the user's confirmation:\n- commands: git push (shared; instead: git fetch)\n",
        "only the following are allowed:\n- MCP tools: github\n",
        "- hosts: host0.example, host1.example,",
        " more\n",
        "After 3 denied calls within 10 minutes",
        "\nAsk in the channel.\n",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
    assert!(text.len() < 2000 && !text.contains("inline code"));
    assert!(
        briefing(&sandbox, "--agent codex")
            .contains("cannot ask for, so it is blocked:\n- commands: git push")
    );
}

#[test]
fn the_briefing_describes_the_mode() {
    let text = |spec, flags| briefing(&Sandbox::new(spec), flags);
    let balanced = text("{mode: balanced, production: ['live-*'], packs: {disable: [sql]}}", "");
    for part in [
        "In balanced mode",
        "critical ones are denied; high ones are put to the user; medium ones are logged",
        "\n- Deleting cloud resources\n",
        "In production (live-*)",
    ] {
        assert!(balanced.contains(part), "{part} in {balanced}");
    }
    assert!(!balanced.contains("SQL") && !balanced.contains("inline code"));
    assert!(
        text("{mode: strict}", "--agent codex")
            .contains("high ones are denied; medium ones are blocked, since")
    );
    assert!(text("{mode: paranoid}", "").contains("- inline code"));
    assert!(text("{mode: light, enforcement: monitor}", "").contains("only logged"));
}

#[test]
fn no_failure_of_the_briefing_stops_a_session() {
    let sandbox = Sandbox::signed(DENY_ENV);
    assert!(briefing(&sandbox, "--pubkey pub").contains("**/.env*"));
    sandbox.remove("policy.yaml.sig");
    for flags in ["--pubkey pub", "--pubkey=", "--policy absent", "--agent nobody", "--nope", "stray"] {
        let text = briefing(&sandbox, flags);
        assert!(text.contains("the briefing is unavailable") && !text.contains(".env"), "{flags}: {text}");
    }
    assert!(starve(sandbox.start("cyberboar brief --policy policy.yaml")).ok().contains("Denied"));
    assert_eq!(sandbox.run("brief --policy policy.yaml >&-").status, 0);
}

#[test]
fn an_old_binary_says_so_and_blocks_every_agent() {
    let sandbox = Sandbox::new("{minimumVersion: 99.0.0}");
    assert!(briefing(&sandbox, "").starts_with("Every tool call is blocked until CyberBoar is upgraded"));
    for agent in NAMES {
        assert_eq!(judge(&sandbox, agent, &shell_call(&sandbox, agent, "ls")), "deny error.versionTooOld");
    }
}

fn wired(tripwire: &str) -> Sandbox {
    Sandbox::new(&format!(
        "{{files: {{deny: ['**/.env*']}}, commands: {{ask: [git push]}}, session: {{tripwire: {tripwire}}}}}"
    ))
}

fn run(sandbox: &Sandbox, agent: &str, command: &str) -> String {
    judge(sandbox, agent, &shell_call(sandbox, agent, command))
}

fn record_name(sandbox: &Sandbox) -> String {
    let entry = fs::read_dir(sandbox.path(SESSIONS)).unwrap().next().unwrap().unwrap();
    format!("{SESSIONS}/{}", entry.file_name().to_str().unwrap())
}

#[test]
fn a_session_locks_at_its_limit_until_the_user_unlocks_it() {
    let sandbox = wired("{maxDenials: 2}");
    assert_eq!(sandbox.run("unlock").ok(), "no sessions with denied calls\n");
    for agent in NAMES {
        for uncounted in ["git push", "echo 'unclosed"] {
            run(&sandbox, agent, uncounted);
        }
        let outcomes = ["cat .env", "ls", "cat .env", "ls"].map(|command| run(&sandbox, agent, command));
        assert_eq!(outcomes, [DENIED, ALLOWED, DENIED, LOCKED], "{agent}");
    }
    assert!(sandbox.last_event().get("actions").is_none());
    let other = |command: &str| sandbox.hook("", sandbox.bash(command).replace("\"s1\"", "\"a\\u001b\""));
    assert_eq!([other("cat .env"), other("ls")], [DENIED, ALLOWED]);

    let listing = sandbox.run("unlock").ok();
    let lines: Vec<_> = listing.lines().collect();
    assert!(lines[1].starts_with("codex  s1  2 denials  last files.deny[0]  locked since 20"), "{listing}");
    assert!(
        lines[6].starts_with("claude-code  a\\u{1b}  1 denial  last files.deny[0]  counting"),
        "{listing}"
    );

    run(&sandbox, "codex", "ls");
    let reason = sandbox.last_event()["reason"].as_str().unwrap().to_owned();
    sandbox.shell(reason.split_once("who can run: ").unwrap().1, "").ok();
    assert_eq!([run(&sandbox, "codex", "ls"), run(&sandbox, "cursor", "ls")], [ALLOWED, LOCKED]);
    sandbox.run("unlock --session absent").ok();
    sandbox.run("unlock --all --session s1").fails(2, "not both");
    assert_eq!(sandbox.run("unlock --all").ok(), "cleared 6 sessions\n");
    assert_eq!(run(&sandbox, "cursor", "ls"), ALLOWED);
}

#[test]
fn parallel_denials_are_each_counted_once() {
    for (limit, locked) in [(24, true), (25, false), (5, true)] {
        let sandbox = wired(&format!("{{maxDenials: {limit}}}"));
        let hooks: Vec<_> = (0..24).map(|_| sandbox.start(&Sandbox::hook_line(""))).collect();
        std::thread::scope(|scope| {
            for hook in hooks {
                scope.spawn(|| assert_eq!(finish(hook, sandbox.bash("cat .env")).status, 2));
            }
        });
        assert!(sandbox.events().iter().all(|event| !event["rule"].as_str().unwrap().starts_with("error")));
        let record: Value = serde_json::from_slice(&sandbox.read(&record_name(&sandbox))).unwrap();
        assert_eq!(
            (record["denials"].as_array().unwrap().len(), record["locked"] == true),
            (limit.min(24), locked)
        );
    }
}

#[test]
fn a_stored_record_opens_and_old_denials_leave_the_window() {
    for (tripwire, afterwards) in [("{}", LOCKED), ("{window: 1h}", ALLOWED)] {
        let sandbox = wired(tripwire);
        run(&sandbox, "claude-code", "cat .env");
        sandbox.write(&record_name(&sandbox), fs::read(testdata("state/session-v1.json")).unwrap());
        assert_eq!(
            ["cat .env", "ls"].map(|command| run(&sandbox, "claude-code", command)),
            [DENIED, afterwards]
        );
    }
}

#[test]
fn a_record_that_cannot_be_trusted_denies() {
    let sandbox = wired("{}");
    run(&sandbox, "claude-code", "cat .env");
    let name = record_name(&sandbox);
    let good = sandbox.text(&name);
    for bad in [
        "{".into(),
        good.replace("s1", "s2"),
        good.replace("[\"files.deny[0]\"]", "[]"),
        good.clone() + &" ".repeat(1 << 16),
    ] {
        sandbox.write(&name, bad);
        assert_eq!(run(&sandbox, "claude-code", "ls"), "deny error.tripwireState");
    }
    sandbox.run("unlock").fails(1, "--all clears it");
    sandbox.remove(&name);
    std::os::unix::fs::symlink("absent", sandbox.path(&name)).unwrap();
    assert_eq!(run(&sandbox, "claude-code", "ls"), "deny error.tripwireState");
    sandbox.run("unlock --all").ok();
    assert_eq!(run(&sandbox, "claude-code", "ls"), ALLOWED);
}
