use std::fs::File;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::console::{Fault, hex_digest};
use crate::sandbox::policy;
use crate::server::Reply;
use crate::setting::{Fleet, event, events, stop, wait_until};

#[test]
fn what_the_hook_logs_arrives_once_and_unchanged() {
    let fleet = Fleet::enrolled();
    assert_eq!(fleet.ship("").quiet(), "shipped 0 events in 0 batches, skipped 0 invalid lines\n");
    assert_eq!(fleet.console.books().batches, [[""; 0]]);

    fleet.hook("", fleet.bash("cat .env"));
    fleet.hook("", "not JSON");
    let outcome = fleet.bash("ls").replace("PreToolUse", "PostToolUse");
    fleet.shell("cyberboar outcome --audit \"$PWD/audit.jsonl\"", outcome).quiet();
    let log = fleet.text("audit.jsonl");
    fleet.write("log", &log);
    assert_eq!(fleet.ship("").quiet(), "shipped 3 events in 1 batches, skipped 0 invalid lines\n");
    fleet.ship("--audit ./log").quiet();
    assert_eq!(fleet.console.events(), log.lines().collect::<Vec<_>>());

    let path = fleet.path("log").display().to_string();
    let cursor: Value =
        serde_json::from_str(&fleet.text(&format!("state/shipped-{}.json", &hex_digest(&path)[..16])))
            .unwrap();
    assert_eq!(cursor, json!({"path": path, "offset": log.len(), "head": hex_digest(&log), "rotated": []}));
}

#[test]
fn only_valid_lines_are_sent() {
    let with = |members: &str| format!(r#"{{"time":"2027-01-04T09:30:12Z","decision":"ask",{members}}}"#);
    let at = |time: &str| format!(r#"{{"time":"{time}","decision":"deny"}}"#);
    let nested = |levels| with(&format!(r#""x":{}{}"#, "[".repeat(levels), "]".repeat(levels)));
    let sized = |length: usize| with(&format!(r#""x":"{}""#, "y".repeat(length - with(r#""x":"""#).len())));
    let valid = [
        with(r#""new":{"a":[1,null,{"b":2.50}]}, "é":"\u00e9""#),
        with(r#""actions":[{"tool":"future","url":"x"},{}],"durationMs":1,"actionsOmitted":2"#),
        at("2027-01-04T09:30:12.123456789123-07:30"),
        nested(31),
        sized(65_536),
    ];
    let invalid = [
        "not JSON".into(),
        "[]".into(),
        event(1) + &event(2),
        r#"{"decision":"allow"}"#.into(),
        event(1).replace("allow", "maybe"),
        at("2027-01-04 09:30:12Z"),
        at("2027-02-30T09:30:12Z"),
        at("2027-01-04T09:30:12"),
        at("2027-01-04T09:30:12.Z"),
        at("2027-01-04T09:30:12+0100"),
        with(r#""rule":1"#),
        with(r#""rule":null"#),
        with(r#""Rule":"x""#),
        with(r#""ſession":"x""#),
        with(r#""actionsOmitted":1.5"#),
        with(r#""actions":[1]"#),
        with(r#""actions":[{"Path":"x"}]"#),
        with(r#""x":[{"k":1,"\u004b":2}]"#),
        with(r#""decision":"deny""#),
        nested(32),
        sized(65_537),
        sized(300_000),
    ];
    let fleet = Fleet::enrolled();
    let log = format!("\u{feff}{}\r\n\n \r\n{}\n", valid.join("\r\n"), invalid.join("\n"));
    fleet.write("log", [log.as_bytes(), b"\xff\n", &event(7).as_bytes()[..20]].concat());
    assert_eq!(
        fleet.ship("").quiet(),
        format!("shipped 5 events in 1 batches, skipped {} invalid lines\n", invalid.len() + 1)
    );
    assert_eq!(fleet.console.events(), valid);

    fleet.append("log", &[event(7)[20..].into()]);
    assert_eq!(fleet.ship("").quiet(), "shipped 1 events in 1 batches, skipped 0 invalid lines\n");
    assert_eq!(fleet.console.events().pop(), Some(event(7)));
}

#[test]
fn batches_close_at_1000_events_or_3_mib() {
    let fleet = Fleet::enrolled();
    fleet.append("log", &events(0..2000));
    fleet.append("log", &vec![event(0).replace("default", &"x".repeat(65_000)); 60]);
    fleet.ship("").quiet();
    assert_eq!(fleet.console.books().batches.iter().map(Vec::len).collect::<Vec<_>>(), [1000, 1000, 49, 11]);
}

#[test]
fn the_cursor_moves_only_on_the_console_s_receipt() {
    let fleet = Fleet::enrolled();
    fleet.append("log", &events(0..1));
    fleet.ship("").ok();
    fleet.append("log", &events(1..2));
    let before = fleet.snapshot("state");
    for (fault, message) in [
        (Fault::Replay, "signature does not verify"),
        (Fault::Refuse(Reply::new(202, r#"{"accepted":1}"#)), "not the console's"),
        (Fault::Refuse(Reply::new(500, "")), "answered 500"),
        (Fault::Refuse(Reply::new(307, "").with("Location", "/")), "never followed"),
        (Fault::Tamper(|reply| reply.cut = 3), "POST https://"),
        (Fault::Tamper(|reply| reply.body.push(b' ')), "does not match its digest"),
        (Fault::Tamper(|reply| reply.headers.push(reply.headers[2].clone())), "2 signature headers"),
        (Fault::Tamper(|reply| reply.headers[1].1.push_str(";x=1")), "malformed"),
        (Fault::Clock(310), "clock"),
        (Fault::Misstate(|body| body["accepted"] = json!(0)), "accepted 0 of 1"),
        (Fault::Misstate(|body| body["more"] = json!(0)), "unknown field"),
        (Fault::Misstate(|body| *body = json!([1])), "not a JSON object"),
        (Fault::Misstate(|body| body["more"] = json!("x".repeat(512))), "larger than 512"),
    ] {
        fleet.console.next(fault);
        fleet.ship("").fails(1, message);
        assert_eq!(fleet.snapshot("state"), before, "{message}");
    }
    fleet.console.next(Fault::Clock(-280));
    assert!(fleet.ship("").quiet().starts_with("shipped 1 events"));
}

#[test]
fn a_bad_cursor_or_a_held_lock_stops_it() {
    let fleet = Fleet::enrolled();
    fleet.append("log", &events(0..3));
    fleet.ship("").ok();
    let name = fleet.state_file("shipped-");
    let (path, line) = (fleet.path("log"), event(0) + "\n");
    for cursor in [
        json!("x"),
        json!({"path": "/other", "offset": 0, "head": hex_digest("")}),
        json!({"path": path, "offset": -1, "head": hex_digest("")}),
        json!({"path": path, "offset": 0, "head": "abc"}),
    ] {
        fleet.write(&name, cursor.to_string());
        fleet.ship("").fails(1, "delete it");
    }
    fleet.write(
        &name,
        json!({"path": path, "offset": line.len(), "head": hex_digest(&line), "other": 1}).to_string(),
    );
    assert!(fleet.ship("").quiet().starts_with("shipped 2 events"));

    let held = File::open(fleet.path("state/ship.lock")).unwrap();
    held.lock().unwrap();
    fleet.ship("").fails(1, "another process holds the lock");
}

#[test]
fn the_sink_is_only_ever_asserted() {
    let fleet = Fleet::new();
    fleet.ship("--every 1s").fails(1, "not enrolled");
    fleet.enroll("").ok();
    let sink = format!("{}/api/v1/events", fleet.console.url);
    fleet.write("elsewhere.yaml", policy("{audit: {sink: 'https://127.0.0.1:1'}}"));
    fleet.ship("--every 500ms").fails(2, "at least 1s");
    fleet.ship("--every 1s --sink https://127.0.0.1:1").fails(1, "--sink is not");
    fleet
        .ship(&format!("--every 1s --sink {sink} --policy elsewhere.yaml"))
        .fails(1, "audit.sink in elsewhere.yaml");
    fleet.ship("--every 1s --policy absent.yaml").fails(1, "absent.yaml");
    assert_eq!(fleet.console.books().requests.len(), 1);
    fleet.write("policy.yaml", policy(&format!("{{audit: {{sink: '{sink}'}}}}")));
    fleet.ship(&format!("--sink {sink} --policy policy.yaml")).quiet();
}

#[test]
fn a_service_follows_its_policy() {
    let fleet = Fleet::enrolled();
    let set_policy = |spec| {
        fleet.write("next.yaml", policy(spec));
        fleet.rename("next.yaml", "policy.yaml");
    };
    set_policy("{sync: {shipEvery: 1s}}");
    let service = fleet.start(&format!("cyberboar {} 2>errors", Fleet::ship_line("--policy policy.yaml")));
    wait_until(|| !fleet.console.books().batches.is_empty());
    set_policy("{sync: {shipEvery: soon}}");
    wait_until(|| fleet.text("errors").contains("shipEvery"));
    fleet.append("log", &events(0..1));
    set_policy("{}");
    assert_eq!(
        crate::sandbox::finish(service, "").ok(),
        "shipped 1 events in 1 batches, skipped 0 invalid lines\n"
    );
}

#[test]
fn a_service_waits_as_long_as_it_is_asked_and_ends_on_a_signal() {
    let fleet = Fleet::enrolled();
    fleet.append("log", &events(0..1));
    fleet.console.next(Fault::Refuse(Reply::new(429, "").with("Retry-After", "3")));
    let start = Instant::now();
    let service = fleet.start(&format!("cyberboar {}", Fleet::ship_line("--every 1s")));
    wait_until(|| !fleet.console.events().is_empty());
    assert!(start.elapsed() >= Duration::from_secs(3));
    stop(service, "TERM").fails(0, "429");
}
