//! Kills and full disks. `CYBERBOAR_TEST_ROUNDS=200` runs the full campaign.

use std::collections::HashSet;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use crate::console::{Fault, hex_digest};
use crate::sandbox::{Sandbox, policy};
use crate::server::Reply;
use crate::setting::{Fleet, Site, edition, events, is_installed};

pub fn rounds() -> usize {
    env::var("CYBERBOAR_TEST_ROUNDS").map_or(12, |rounds| rounds.parse().unwrap())
}

/// One way to cut a run short.
#[derive(Debug)]
enum Blow {
    Kill(Duration),
    /// strace's `SYSCALLS:WHAT` for the call with this number.
    Inject(&'static str, usize),
}

impl Blow {
    /// Whether the run was still going when the blow fell.
    fn strike(&self, sandbox: &Sandbox, arguments: &str) -> bool {
        let mut child = sandbox.start(&match self {
            Self::Kill(_) => format!("cyberboar {arguments}"),
            Self::Inject(what, number) => format!(
                "exec strace -qq -o trace -e 'inject={what}:when={number}' \"$CYBERBOAR\" {arguments}"
            ),
        });
        if let Self::Kill(delay) = self {
            thread::sleep(*delay);
            child.kill().unwrap();
        }
        let output = child.wait_with_output().unwrap();
        assert!(matches!(output.status.code(), None | Some(0 | 1)), "{self:?}: {output:?}");
        output.status.code().is_none()
            || (matches!(self, Self::Inject(..)) && sandbox.text("trace").contains("INJECTED"))
    }
}

/// Kills at random moments, then at each rename and removal; then fills the disk at each write and sync.
/// `prepare` gives the command of a round, and `check` follows each blow.
fn campaign(sandbox: &Sandbox, mut prepare: impl FnMut(u64) -> String, mut check: impl FnMut(u64, &Blow)) {
    let arguments = prepare(2);
    let start = Instant::now();
    sandbox.run(&arguments).ok();
    let (mut usual, mut round) = (start.elapsed(), 2);
    let mut attempt = |blow: Blow| {
        round += 1;
        let struck = blow.strike(sandbox, &prepare(round));
        check(round, &blow);
        struck
    };
    let (mut random, mut kills) = (fastrand::Rng::with_seed(200), 0);
    while kills < rounds() {
        let struck = attempt(Blow::Kill(usual.mul_f64(random.f64())));
        kills += usize::from(struck);
        // Keeps most kills inside the run, and some at its very end, however busy the machine is.
        usual = usual.mul_f64(if struck { 1.03 } else { 0.85 });
    }
    if cfg!(target_os = "linux") && is_installed("strace") {
        for what in [
            "/^rename:signal=KILL",
            "/^unlink:signal=KILL",
            "/^rename:error=ENOSPC",
            "write:error=ENOSPC",
            "fsync:error=ENOSPC",
        ] {
            let blows = (1..).take_while(|&number| attempt(Blow::Inject(what, number))).count();
            assert!(blows > 0 || what.contains("unlink"), "{what} never struck");
        }
    }
}

#[test]
fn pull_leaves_the_old_policy_or_the_new_and_then_recovers() {
    let site = Site::installed(1);
    let prepare = |serial| {
        site.publish(serial);
        site.pull_line("")
    };
    campaign(&site, prepare, |serial, blow| {
        let in_force = site.policy_in_force();
        assert!(
            [serial - 1, serial].map(|serial| hex_digest(edition(serial))).contains(&in_force),
            "{blow:?}: {in_force}"
        );
        site.pull("").quiet();
        site.run("verify --pubkey pub etc/policy.yaml").fails(0, &format!("serial {serial},"));
        assert!(site.path("etc/policy.yaml.img").exists() && !site.path("etc/policy.yaml.staged").exists());
    });
}

#[test]
fn pull_that_is_killed_again_and_again_never_leaves_the_hook_without_a_policy() {
    let (site, mut latest) = (Site::installed(1), 2);
    let prepare = |serial| {
        site.publish(serial);
        site.pull_line("")
    };
    campaign(&site, prepare, |serial, blow| {
        let in_force = site.policy_in_force();
        let found = (latest..=serial).find(|&serial| hex_digest(edition(serial)) == in_force);
        latest = found.unwrap_or_else(|| panic!("{blow:?}: {in_force}"));
    });
}

#[test]
fn bundle_leaves_only_whole_files_and_then_recovers() {
    let sandbox = Sandbox::with_keys();
    let prepare = |serial| {
        _ = fs::remove_dir_all(sandbox.path("policies"));
        for name in ["starter".into(), format!("only-{serial}")] {
            sandbox.write(&format!("policies/{name}.yaml"), policy("{}").replace("starter", &name));
        }
        sandbox.run(&format!("sign --key key --serial {serial} --expires 2h policies/*.yaml")).ok();
        "bundle --pubkey pub --out site policies".to_owned()
    };
    let published = || {
        let mut files = sandbox.snapshot("site");
        files.retain(|path, _| !path.file_name().unwrap().to_str().unwrap().starts_with('.'));
        files
    };
    let old = std::cell::RefCell::new(published());
    let remember = |serial| {
        old.replace(published());
        prepare(serial)
    };
    campaign(&sandbox, remember, |_, blow| {
        let (old, left) = (old.borrow(), published());
        sandbox.run("bundle --pubkey pub --out site policies").quiet();
        let new = sandbox.snapshot("site");
        assert_eq!(new.len(), 4, "{blow:?}");
        assert!(
            left.iter()
                .all(|(path, digest)| [&old, &new].iter().any(|files| files.get(path) == Some(digest))),
            "{blow:?}"
        );
        assert!(old.keys().all(|path| left.contains_key(path) || !new.contains_key(path)), "{blow:?}");
        // Each of the four files is written once before any rename.
        if let Blow::Inject("write:error=ENOSPC" | "fsync:error=ENOSPC", ..=4) = blow {
            assert_eq!(left, *old);
        }
    });
}

#[test]
fn ship_loses_no_event() {
    const PER_ROUND: usize = 1100;
    let (fleet, mut random) = (Fleet::enrolled(), fastrand::Rng::with_seed(3));
    let written = |round: u64| events(round as usize * PER_ROUND..(round as usize + 1) * PER_ROUND);
    let prepare = |round| {
        let lines = written(round);
        fleet.append("log", &lines[..50]);
        if round > 2 && round % 2 == 0 {
            fleet.rename("log", "log.1");
        }
        fleet.append("log", &lines[50..]);
        Fleet::ship_line("")
    };
    campaign(&fleet, prepare, |round, blow| {
        fleet.console.next(match random.u8(..4) {
            0 => Fault::Refuse(Reply::new(503, "")),
            1 => Fault::Refuse(Reply::new(202, r#"{"accepted":1000}"#)),
            2 => Fault::Refuse(Reply { cut: usize::MAX, ..Reply::default() }),
            _ => Fault::Tamper(|reply| reply.cut = 5),
        });
        fleet.ship("");
        fleet.ship("").quiet();
        let received: HashSet<_> = fleet.console.books().batches.drain(..).flatten().collect();
        assert!(written(round).iter().all(|line| received.contains(line)), "{blow:?}");
    });
}

#[test]
fn enroll_can_always_be_repeated() {
    let fleet = Fleet::new();
    let prepare = |round| {
        fleet.console.books().token_uses += 1;
        fleet.enroll_line(&format!("--state state-{round}"))
    };
    campaign(&fleet, prepare, |round, _| {
        fleet.enroll(&format!("--state state-{round}")).quiet();
        fleet.ship(&format!("--state state-{round}")).quiet();
    });
}
