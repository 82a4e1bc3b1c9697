//! `run`, with and without `--confine` where they must agree.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;

use crate::sandbox::{DENY_ENV, Sandbox, can_confine, starve};

const RUN: &str = "cyberboar run --policy policy.yaml --audit audit.jsonl";

fn modes() -> Vec<String> {
    [RUN.into()].into_iter().chain(can_confine().then(|| format!("{RUN} --confine"))).collect()
}

#[test]
fn a_command_is_judged_recorded_and_run() {
    for run in modes() {
        let sandbox = Sandbox::new(DENY_ENV);
        sandbox.write("job", "cat; printf '<%s>' \"$@\"; echo oops >&2; exit 3");
        let ran = sandbox.shell(&format!("{run} -- sh job '$(cat .env)' '' '; rm x'"), "in");
        assert_eq!((ran.status, &*ran.stdout, &*ran.stderr), (3, "in<$(cat .env)><><; rm x>", "oops\n"));
        let [decision, outcome] = &sandbox.events()[..] else { panic!() };
        assert_eq!(decision["actions"][0]["command"], "sh job '$(cat .env)' '' '; rm x'");
        assert_eq!((&outcome["outcome"], &outcome["exitStatus"]), (&"failed".into(), &3.into()));
        assert_eq!(outcome["session"], decision["session"]);

        sandbox.shell(&format!("{run} -- touch .env"), "").fails(20, "files.deny[0]");
        sandbox.shell(&format!("{run} -- touch $'\\xff'"), "").fails(20, "not UTF-8");
        sandbox.shell(&format!("{run} --policy absent.yaml -- touch .env"), "").fails(20, "absent.yaml");
        sandbox.shell(&format!("{run} --audit job/log -- touch made"), "").fails(20, "audit log");
        sandbox.shell(&format!("{run} --pubkey= -- touch made"), "").fails(2, "needs a value");
        assert!(!sandbox.path(".env").exists() && !sandbox.path("made").exists());
        sandbox.shell(&format!("{run} -- absent-program"), "").fails(127, "cannot start absent-program");
        sandbox.shell(&format!("{run} -- ./job"), "").fails(126, "cannot start ./job");
    }
}

#[test]
fn an_ask_needs_an_approval() {
    let sandbox = Sandbox::new("{commands: {ask: [touch]}}");
    let line = format!("{RUN} -- touch made");
    let asked = sandbox.shell(&line, "");
    asked.fails(20, " approve ");
    let id = asked.stderr.split_once(" approve ").unwrap().1.split([';', '\n']).next().unwrap();
    sandbox.agree(&format!("approve {id}")).ok();
    sandbox.shell(&line, "").ok();
    assert!(sandbox.path("made").exists());
    assert_eq!(sandbox.shell(&line, "").status, 20);
}

#[test]
fn signals_reach_the_command() {
    for run in modes() {
        let sandbox = Sandbox::new("{}");
        sandbox.write(
            "job",
            "trap 'exit 9' TERM; trap 'echo noted' USR1; echo ready; while :; do sleep 0.02; done",
        );
        let mut started = sandbox.start(&format!("{run} -- sh job"));
        let mut lines = BufReader::new(started.stdout.take().unwrap()).lines();
        for (awaited, signal) in [("ready", "USR1"), ("noted", "TERM")] {
            assert_eq!(lines.next().unwrap().unwrap(), awaited);
            sandbox.shell(&format!("kill -{signal} {}", started.id()), "").ok();
        }
        assert_eq!(starve(started).status, 9);

        let mut started = sandbox.start(&format!("{run} -- sh job"));
        let mut lines = BufReader::new(started.stdout.take().unwrap()).lines();
        lines.next();
        started.kill().unwrap();
        started.wait().unwrap();
        assert!(lines.next().is_none());
    }
    let sandbox = Sandbox::new("{}");
    sandbox.write("job", "kill -TERM $$");
    assert_eq!(sandbox.start(&format!("{RUN} -- sh job")).wait().unwrap().signal(), Some(15));
    assert_eq!(sandbox.last_event()["exitStatus"], 143);
}
