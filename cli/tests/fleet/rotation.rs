//! `ship` across the ways in which logs are rotated.

use std::fs;

use crate::console::Fault;
use crate::faults::rounds;
use crate::server::Reply;
use crate::setting::{Fleet, events};

fn shipped(count: usize) -> Fleet {
    let fleet = Fleet::enrolled();
    fleet.append("log", &events(0..count));
    fleet.ship("").quiet();
    fleet
}

#[test]
fn the_copy_is_finished_first_whatever_its_name() {
    for copy in ["log.1", "log-20270104", "old.jsonl"] {
        let fleet = shipped(100);
        fleet.append("log", &events(100..105));
        fleet.rename("log", copy);
        fleet.append("log", &events(105..300));
        fleet.ship("").quiet();
        // From a hook that had opened the log before it was renamed.
        fleet.append(copy, &events(300..301));
        fleet.ship("").quiet();
        fleet.remove(copy);
        fleet.ship("").quiet();
        assert_eq!(fleet.console.events(), events(0..301), "{copy}");
    }
}

#[test]
fn without_a_copy_it_warns_once_even_if_the_round_fails() {
    let fleet = shipped(3);
    fleet.rename("log", "log.1.gz");
    fleet.ship("").quiet();
    fleet.append("log", &events(3..9));
    fleet.console.next(Fault::Refuse(Reply::new(500, "")));
    fleet.ship("").fails(1, "were not sent");
    fleet.ship("").quiet();
    assert_eq!(fleet.console.events(), events(0..9));
}

#[test]
fn history_backups_and_other_logs_are_left_alone() {
    let fleet = Fleet::enrolled();
    fleet.append("log.7", &events(50..60));
    fleet.append("log", &events(0..2));
    fleet.ship("").quiet();
    fleet.append("log2", &events(60..70));
    fleet.append("log", &events(2..4));
    fleet.write("log.bak", fleet.read("log"));
    fleet.ship("").quiet();
    fleet.ship("").quiet();
    assert_eq!(fleet.console.events(), events(0..4));
}

#[test]
fn any_mix_of_writes_rotations_and_outages_delivers_each_event_once() {
    let (fleet, mut random) = (shipped(0), fastrand::Rng::with_seed(6));
    let (mut written, mut copies) = (0, 0);
    for _ in 0..rounds() * 5 {
        match random.u8(..8) {
            0..3 => {
                let count = [1, 3, 70][random.usize(..3)];
                fleet.append("log", &events(written..written + count));
                written += count;
            }
            3..5 if fleet.path("log").exists() => {
                (1..=copies)
                    .rev()
                    .for_each(|age| fleet.rename(&format!("log.{age}"), &format!("log.{}", age + 1)));
                copies += 1;
                if random.bool() {
                    fleet.rename("log", "log.1");
                } else {
                    fs::copy(fleet.path("log"), fleet.path("log.1")).unwrap();
                    fleet.write("log", "");
                }
            }
            5 => {
                fleet.console.next(Fault::Refuse(Reply::new(500, "")));
                fleet.ship("").fails(1, "500");
            }
            6 => _ = fleet.ship("").quiet(),
            _ => {}
        }
    }
    fleet.ship("").quiet();
    let (mut received, mut expected) = (fleet.console.events(), events(0..written));
    received.sort();
    expected.sort();
    assert!(copies > 2 && received == expected, "{} of {written}", received.len());
}
