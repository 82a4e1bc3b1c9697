//! Chained events, `evidence export` and `evidence verify`.

use std::fs;

use serde_json::Value;

use crate::sandbox::{Ran, Sandbox, finish, testdata};

const EXPORT: &str = "evidence export --audit audit.jsonl --state state --out bundle";
const STATE: &str = "--state \"$PWD/state\"";

fn call(sandbox: &Sandbox, flags: &str) -> Ran {
    sandbox.shell(&Sandbox::hook_line(flags), sandbox.payload("TaskList", serde_json::json!({})))
}

fn logged(events: usize) -> Sandbox {
    let sandbox = Sandbox::new("{}");
    (0..events).for_each(|_| _ = call(&sandbox, STATE).ok());
    sandbox
}

/// The exit status, then each problem's kind and sequence number.
fn verified(sandbox: &Sandbox, flags: &str) -> String {
    let ran = sandbox.run(&format!("evidence verify --json {flags} bundle"));
    let report: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
    let problems = ["failures", "findings"].into_iter().flat_map(|list| report[list].as_array().unwrap());
    problems.fold(ran.status.to_string(), |text, problem| {
        let seq = problem.get("seq").map(|seq| format!(" {seq}")).unwrap_or_default();
        format!("{text}, {}{seq}", problem["kind"].as_str().unwrap())
    })
}

fn exported(sandbox: &Sandbox) -> String {
    sandbox.run(EXPORT).ok();
    verified(sandbox, "")
}

fn rewrite(sandbox: &Sandbox, name: &str, change: impl FnOnce(&mut Vec<String>)) {
    let mut lines: Vec<_> = sandbox.text(name).lines().map(String::from).collect();
    change(&mut lines);
    sandbox.write(name, lines.iter().map(|line| format!("{line}\n")).collect::<String>());
}

fn rehash(line: &str) -> String {
    let hashed = line.rsplit_once(",\"hash\"").unwrap().0;
    format!("{hashed},\"hash\":\"{}\"}}", blake3::hash(hashed.as_bytes()))
}

fn chain_file(sandbox: &Sandbox) -> String {
    let entry = fs::read_dir(sandbox.path("state/streams")).unwrap().next().unwrap().unwrap();
    entry.path().to_str().unwrap().into()
}

/// Makes the state look as if it was written before the machine last started.
fn restart(sandbox: &Sandbox, mut chain: Vec<u8>) {
    chain[72..80].copy_from_slice(&1_000_000_000u64.to_le_bytes());
    sandbox.write(&chain_file(sandbox), chain);
}

#[test]
fn events_are_chained_as_documented() {
    let sandbox = logged(3);
    let events = sandbox.events();
    for (index, line) in sandbox.text("audit.jsonl").lines().enumerate() {
        assert_eq!(line, rehash(line));
        assert_eq!(
            (&events[index]["stream"], &events[index]["seq"]),
            (&events[0]["stream"], &(index + 1).into())
        );
    }
    assert_eq!((&events[0]["start"], &events[2]["prev"]), (&"new".into(), &events[1]["hash"]));
    assert_eq!(exported(&sandbox), "0");
    assert!(sandbox.run("evidence verify bundle").ok().starts_with("PASS: 3 events in 1 stream\n"));
}

type Change = fn(&mut Vec<String>);

const CHANGES: [(Change, &str); 11] = [
    (|log| log[2] = log[2].replace("allow", "deny"), "edited 3"),
    (|log| log[5] = log[5].replace("allow", "deny"), "edited 6"),
    (|log| log[2] = rehash(&log[2].replace("allow", "deny")), "edited 3"),
    (|log| log[5] = rehash(&log[5].replace("allow", "deny")), "edited 6"),
    (|log| _ = log.remove(0), "removed 1"),
    (|log| _ = log.drain(2..4), "removed 3"),
    (|log| log.truncate(4), "removed 5"),
    (|log| log.insert(4, log[1].clone()), "inserted 2"),
    (|log| log.insert(4, r#"{"time":"2027-01-01T00:00:00Z","decision":"allow"}"#.into()), "inserted"),
    (|log| log.swap(2, 3), "reordered 3"),
    (|log| log[..4].rotate_left(1), "reordered 1"),
];

#[test]
fn tampering_is_named_before_and_after_export() {
    let sandbox = logged(6);
    sandbox.run(EXPORT).ok();
    let (log, bundle) = (sandbox.read("audit.jsonl"), sandbox.read("bundle"));
    for (change, named) in CHANGES {
        sandbox.write("audit.jsonl", &log);
        rewrite(&sandbox, "audit.jsonl", change);
        assert_eq!(exported(&sandbox), format!("11, {named}"));

        sandbox.write("bundle", &bundle);
        rewrite(&sandbox, "bundle", |lines| {
            let mut events = lines.drain(1..7).collect();
            change(&mut events);
            lines.splice(1..1, events);
        });
        let found = verified(&sandbox, "");
        assert!(found.contains(", bundle"), "{found}");
        assert_eq!(found.replace(", bundle", ""), format!("11, {named}"));
    }
}

#[test]
fn no_changed_byte_of_a_bundle_passes() {
    let sandbox = logged(2);
    sandbox.run(EXPORT).ok();
    let (bundle, mut random) = (sandbox.read("bundle"), fastrand::Rng::with_seed(8));
    for round in 0..60 {
        let (mut changed, at) = (bundle.clone(), random.usize(..bundle.len()));
        if round % 4 == 0 {
            changed.truncate(at)
        } else {
            changed[at] ^= 1 << random.u8(..8)
        }
        sandbox.write("bundle", changed);
        let ran = sandbox.run("evidence verify bundle");
        assert!(ran.status == 11 || ran.stderr.contains("has version"), "byte {at}: {ran:?}");
    }
    sandbox.write("bundle", String::from_utf8(bundle).unwrap().replace('\n', "\r\n"));
    sandbox.run("evidence verify bundle").fails(11, "line endings were converted");
}

#[test]
fn the_signer_and_the_high_water_can_be_pinned() {
    let sandbox = logged(2);
    let (log, chain) = (sandbox.read("audit.jsonl"), sandbox.read(&chain_file(&sandbox)));
    call(&sandbox, STATE).ok();
    let stream = sandbox.last_event()["stream"].as_str().unwrap().to_owned();
    sandbox.run("keygen --private key --public pub").ok();
    assert!(sandbox.run(EXPORT).ok().contains(&format!("{stream}=3")));
    assert_eq!(
        verified(&sandbox, &format!("--pubkey state/evidence.pub --expect-high-water {stream}=3")),
        "0"
    );
    assert_eq!(verified(&sandbox, "--pubkey pub"), "11, signer");

    // The account can wind back log and state together. Only a figure from elsewhere shows that.
    sandbox.write("audit.jsonl", log);
    sandbox.write(&chain_file(&sandbox), chain);
    sandbox.run(&format!("{EXPORT} --key key")).ok();
    assert_eq!(verified(&sandbox, "--pubkey pub"), "0");
    assert_eq!(verified(&sandbox, &format!("--expect-high-water {stream}=3")), "11, cut 3");
}

#[test]
fn parallel_writers_with_two_states_share_a_log() {
    let sandbox = logged(1);
    std::thread::scope(|scope| {
        for state in [STATE, "--state \"$PWD/other\""].repeat(12) {
            scope.spawn(|| (0..2).for_each(|_| _ = call(&sandbox, state).ok()));
        }
        assert_eq!(exported(&sandbox), "0");
    });
    assert_eq!(exported(&sandbox), "0");
    let report = sandbox.run("evidence verify bundle").ok();
    assert!(
        report.contains("49 events in 2 streams") && report.contains("=24 (nothing confirms"),
        "{report}"
    );
    sandbox.run(&format!("{EXPORT} --state other")).ok();
    assert!(!sandbox.run("evidence verify bundle").ok().contains("nothing confirms"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_writer_killed_at_any_step_is_not_tampering() {
    if !crate::sandbox::has("strace true") {
        return;
    }
    for (step, expected) in
        [("pwrite64:when=1", "0"), ("write:when=1", "0"), ("pwrite64:when=2", "10, unconfirmed 3")]
    {
        let sandbox = logged(2);
        let strace = format!("strace -o /dev/null -e inject={step}:signal=KILL \"$CYBERBOAR\"");
        let line = Sandbox::hook_line(STATE).replacen("cyberboar", &strace, 1) + "; echo $?";
        assert_eq!(finish(sandbox.start(&line), sandbox.bash("ls")).stdout, "137\n");
        assert_eq!(exported(&sandbox), expected, "{step}");
        call(&sandbox, STATE).ok();
        assert_eq!(exported(&sandbox), expected, "{step}");
        rewrite(&sandbox, "audit.jsonl", |log| _ = log.remove(1));
        assert!(exported(&sandbox).starts_with("11, removed 2"), "{step}");
    }
}

#[test]
fn a_power_cut_is_not_tampering() {
    let sandbox = logged(2);
    let (old_log, old_chain) = (sandbox.read("audit.jsonl"), sandbox.read(&chain_file(&sandbox)));
    (0..2).for_each(|_| _ = call(&sandbox, STATE).ok());
    let (log, chain) = (sandbox.read("audit.jsonl"), sandbox.read(&chain_file(&sandbox)));
    for (log, chain, expected) in [
        (log.clone(), &chain, "0"),
        (log.clone(), &old_chain, "10, unconfirmed 3"),
        (old_log.clone(), &chain, "10, lost 3"),
        (log[..log.len() - 100].to_vec(), &chain, "10, torn, lost 4"),
        ([&old_log[..], &[0; 900]].concat(), &chain, "10, torn, lost 3"),
    ] {
        sandbox.write("audit.jsonl", log);
        restart(&sandbox, chain.clone());
        assert_eq!(exported(&sandbox), expected);
        call(&sandbox, STATE).ok();
        assert_eq!(exported(&sandbox), expected);
    }
}

#[test]
fn a_full_disk_tears_one_line_only() {
    let sandbox = logged(1);
    let line = format!("ulimit -f 1; {}", Sandbox::hook_line(STATE));
    sandbox.shell(&line, sandbox.bash(&"ls ".repeat(200))).denies("only part of the event fitted");
    call(&sandbox, STATE).ok();
    assert_eq!(exported(&sandbox), "10, torn");
    serde_json::from_str::<Value>(sandbox.text("audit.jsonl").lines().nth(2).unwrap()).unwrap();
}

#[test]
fn rotation_and_an_unusable_state_are_findings() {
    let sandbox = logged(2);
    fs::rename(sandbox.path("audit.jsonl"), sandbox.path("audit.jsonl.1")).unwrap();
    call(&sandbox, STATE).ok();
    assert_eq!(exported(&sandbox), "10, partial 2");
    sandbox.run("evidence export --audit audit.jsonl.1 --audit audit.jsonl --state state -o bundle").ok();
    assert_eq!(verified(&sandbox, ""), "0");

    let sandbox = logged(1);
    call(&sandbox, "--state \"$PWD/policy.yaml/state\"").ok();
    assert_eq!(exported(&sandbox), "10, unchained 1");
}

#[test]
fn mistakes_are_explained_and_cost_nothing() {
    let sandbox = logged(1);
    let log = sandbox.read("audit.jsonl");
    for (line, status, message) in [
        ("evidence", 2, "evidence export"),
        ("evidence export --audit absent --state state --out bundle", 1, "absent"),
        ("evidence export --audit audit.jsonl --state absent --out bundle", 1, "no state directory"),
        ("evidence export --audit audit.jsonl --state state --out ./audit.jsonl", 1, "would overwrite"),
        ("evidence export --audit audit.jsonl --state state --out state/evidence.key", 1, "would overwrite"),
        ("evidence export --audit audit.jsonl --state state --out policy.yaml", 1, "would overwrite"),
        ("evidence export --audit audit.jsonl --state state --out state", 1, "not a regular file"),
        ("evidence verify absent", 1, "absent"),
        ("evidence verify audit.jsonl", 11, "not that of an evidence bundle"),
        ("evidence verify --expect-high-water 7 bundle", 2, "STREAM=SEQ"),
        ("evidence verify --expect-high-water= bundle", 2, "STREAM=SEQ"),
        ("evidence verify --pubkey= bundle", 2, "needs a value"),
    ] {
        sandbox.run(line).fails(status, message);
    }
    assert_eq!(sandbox.read("audit.jsonl"), log);
}

#[test]
fn files_of_release_1_0_still_serve() {
    let sandbox = logged(1);
    fs::copy(testdata("evidence/v1.bundle"), sandbox.path("bundle")).unwrap();
    assert_eq!(verified(&sandbox, &format!("--pubkey {:?}", testdata("evidence/v1.pub"))), "0");

    let old: Value = serde_json::from_str(sandbox.text("bundle").lines().nth(3).unwrap()).unwrap();
    fs::copy(testdata("evidence/v1.chain"), chain_file(&sandbox)).unwrap();
    call(&sandbox, STATE).ok();
    let [stream, hash] = ["stream", "hash"].map(|key| old[key].as_str().unwrap());
    assert_eq!(sandbox.last_event()["follows"], format!("{stream}:3:{hash}"));
}
