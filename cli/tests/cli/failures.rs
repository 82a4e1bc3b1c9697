//! Whatever goes wrong around the hook, it exits 2 and says why.

use crate::sandbox::{DENY_ENV, Sandbox, finish, starve};

#[test]
fn a_bad_command_line_denies() {
    let sandbox = Sandbox::new("{}");
    for (flags, cause) in [
        ("--help", "help was requested"),
        ("stray", "unexpected argument"),
        ("--agent nobody", "unknown agent"),
        ("--audit log", "--audit must be an absolute path"),
        ("--state state", "--state must be an absolute path"),
        ("--deadline 5", "--deadline"),
        ("--pubkey ''", "--pubkey needs a value"),
        ("--pubkey policy.yaml", "public key policy.yaml"),
        ("--policy", "--policy needs a value"),
    ] {
        sandbox.shell(&Sandbox::hook_line(flags), sandbox.bash("ls")).denies(cause);
    }
    for flags in ["-deadline=0", "-deadline -1s", "--deadline 2000000h"] {
        assert_eq!(sandbox.hook(flags, sandbox.bash("ls")), "allow posture.deny-listed");
    }
}

#[test]
fn stalled_input_meets_the_deadline() {
    let sandbox = Sandbox::new("{}");
    for deadline in ["1ns", "200ms"] {
        let ran = starve(sandbox.start(&Sandbox::hook_line(&format!("--deadline {deadline}"))));
        assert_eq!(sandbox.outcome(&ran), "deny error.deadline");
    }
}

#[test]
fn closed_streams_never_let_a_call_through_or_reach_the_log() {
    let sandbox = Sandbox::new(DENY_ENV);
    sandbox.shell(&Sandbox::hook_line("<&-"), "").denies("hook input");
    for command in ["cat .env", "git push"] {
        sandbox
            .shell(&Sandbox::hook_line(">&-"), sandbox.bash(command))
            .fails(2, "the answer cannot be written");
        assert_eq!(sandbox.shell(&Sandbox::hook_line(">&- 2>&-"), sandbox.bash(command)).status, 2);
        let mut hook = sandbox.start(&Sandbox::hook_line(""));
        drop(hook.stdout.take());
        finish(hook, sandbox.bash(command)).fails(2, "the answer cannot be written");
    }
    assert_eq!(sandbox.events().len(), 7);
}

#[test]
fn a_log_that_cannot_be_written_denies() {
    let sandbox = Sandbox::new("{}");
    let call = |before: &str, log: &str| {
        let line = format!("{before}; {}", Sandbox::hook_line(&format!("--audit {log}")));
        sandbox.shell(&line, sandbox.bash("ls")).denies("audit log");
    };
    call(":", "\"$PWD\"");
    call("mkfifo pipe", "\"$PWD/pipe\"");
    call("ulimit -f 0", "\"$PWD/empty\"");
    call("printf '%1000s' > nearly-full; ulimit -f 1", "\"$PWD/nearly-full\"");
    if cfg!(target_os = "linux") {
        call(":", "/dev/full");
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs;
    use std::process::Child;
    use std::time::Duration;

    use super::*;

    /// A hook that has loaded its policy and waits for input.
    fn waiting(sandbox: &Sandbox, flags: &str) -> Child {
        let mut hook = sandbox.start(&Sandbox::hook_line(flags));
        for _ in 0..30_000 {
            let status = fs::read_to_string(format!("/proc/{}/status", hook.id())).unwrap();
            if status.contains("Name:\tcyberboar") && status.contains("State:\tS") {
                return hook;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        hook.kill().unwrap();
        panic!("the hook never waited for input, and ended with {:?}", hook.wait());
    }

    #[test]
    fn no_signal_but_kill_ends_the_hook_without_a_denial() {
        let sandbox = Sandbox::new(DENY_ENV);
        // 32 and 33 belong to the C library.
        for signal in (1..=64).filter(|signal| ![libc::SIGKILL, libc::SIGSTOP, 32, 33].contains(signal)) {
            let hook = waiting(&sandbox, "");
            sandbox.shell(&format!("kill -n {signal} {}", hook.id()), "").ok();
            let outcome = sandbox.outcome(&finish(hook, sandbox.bash("cat .env")));
            assert!(outcome.starts_with("deny "), "{signal}: {outcome}");
            if [libc::SIGTERM, libc::SIGINT, libc::SIGSEGV, libc::SIGBUS, libc::SIGABRT].contains(&signal) {
                assert_eq!(outcome, "deny error.internal");
            }
        }
        assert_eq!(sandbox.events().len(), 60);
    }

    fn many_rules() -> String {
        let rules: Vec<_> = (0..300).map(|number| format!("'**/secret-{number}/*.key'")).collect();
        format!("{{files: {{deny: ['**/.env*', {}]}}}}", rules.join(", "))
    }

    #[test]
    fn an_image_cut_short_while_mapped_denies() {
        let sandbox = Sandbox::signed(&many_rules());
        let hook = waiting(&sandbox, "--policy policy.yaml.img --pubkey pub");
        sandbox.write("policy.yaml.img", "");
        let ran = finish(hook, sandbox.bash("cat notes"));
        assert_eq!(sandbox.outcome(&ran), "deny error.internal");
        ran.denies("SIGBUS");
    }

    #[test]
    fn an_image_overwritten_while_mapped_gives_way_to_the_yaml() {
        for (policy, expected) in
            [("policy.yaml", "deny files.deny[0]"), ("policy.yaml.img", "deny error.noPolicy")]
        {
            let sandbox = Sandbox::signed(&many_rules());
            let hook = waiting(&sandbox, &format!("--policy {policy} --pubkey pub"));
            let length = sandbox.read("policy.yaml.img").len();
            sandbox.write("policy.yaml.img", vec![0; length]);
            assert_eq!(sandbox.outcome(&finish(hook, sandbox.bash("cat .env"))), expected);
        }
    }

    #[test]
    fn running_out_of_memory_denies() {
        let sandbox = Sandbox::new("{}");
        let payload = sandbox
            .payload("mcp__a__b", "LIST".into())
            .replace("\"LIST\"", &format!("[{}0]", r#"{"a":0},"#.repeat(200_000)));
        let ran = sandbox.shell(&format!("ulimit -d 65536; {}", Sandbox::hook_line("")), payload);
        assert_eq!(sandbox.outcome(&ran), "deny error.internal");
        ran.denies("memory");
    }

    #[test]
    fn a_full_or_stalled_output_denies() {
        let sandbox = Sandbox::new(DENY_ENV);
        sandbox
            .shell(&Sandbox::hook_line(">/dev/full"), sandbox.bash("git push"))
            .fails(2, "cannot be written");
        let fill = "mkfifo pipe; exec 3<>pipe; dd if=/dev/zero of=pipe oflag=nonblock 2>/dev/null";
        let ran = sandbox.shell(&format!("{fill}; {}", Sandbox::hook_line(">&3")), sandbox.bash("git push"));
        ran.fails(2, "answering was stopped by a timeout");
        let ran = sandbox
            .shell(&format!("rm pipe; {fill}; {}", Sandbox::hook_line(">&3 2>&3")), sandbox.bash("cat .env"));
        assert_eq!(ran.status, 2);
    }
}
