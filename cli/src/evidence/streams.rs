//! Follows the streams of a log line by line, and names each break.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::de::IgnoredAny;
use uuid::Uuid;

use super::HighWater;
use super::bundle::Certainty;
use super::report::{Extent, Kind, Place, Report};
use crate::audit::link::{Before, Cause, Hash, Link, Position, Sealed};

/// How every event starts. Inside a JSON string the quotes would be escaped.
const OPENING: &[u8] = br#"{"time":""#;
/// A gap waits this long, in later gaps, for its events to turn up out of order.
const MAX_GAPS: usize = 1000;

#[derive(Default)]
pub struct Streams {
    pub report: Report,
    streams: BTreeMap<Uuid, Stream>,
    /// Where state or a later stream says that a stream ends.
    ends: Vec<(Position, Certainty)>,
    gaps: Vec<Gap>,
    line: u64,
}

struct Stream {
    first_line: u64,
    last_line: u64,
    seq: u64,
    /// Unknown after an edited event, which need not be blamed twice.
    hash: Option<Hash>,
    stateless: bool,
    end_confirmed: bool,
}

struct Gap {
    stream: Uuid,
    missing: RangeInclusive<u64>,
    /// The line that came instead.
    line: u64,
}

fn place(line: u64, stream: Uuid, seq: u64) -> Place {
    Place { line: (line > 0).then_some(line), stream: Some(stream.to_string()), seq: Some(seq) }
}

fn name(stream: Uuid, seqs: &RangeInclusive<u64>) -> String {
    match (seqs.start(), seqs.end()) {
        (first, last) if first == last => format!("event {first} of stream {stream}"),
        (first, last) => format!("events {first} to {last} of stream {stream}"),
    }
}

impl Streams {
    pub fn expect_end(&mut self, last: Position, certainty: Certainty) {
        self.ends.push((last, certainty));
    }

    pub fn read(&mut self, line: &[u8]) {
        self.line += 1;
        let sealed = Link::read(line);
        if line.is_empty() || sealed.as_ref().is_some_and(|sealed| sealed.intact) {
            return sealed.into_iter().for_each(|sealed| self.follow(sealed));
        }
        // What a full disk or a power cut left of one event may precede the next on its line.
        let start = memchr::memmem::rfind(line, OPENING).filter(|&start| start > 0);
        match (
            start.and_then(|start| Some((start, Link::read(&line[start..]).filter(|last| last.intact)?))),
            sealed,
        ) {
            (Some((start, last)), _) => {
                match Link::read(&line[..start]).filter(|first| first.intact) {
                    Some(first) => self.follow(first),
                    None => self.unsealed(&line[..start]),
                }
                self.follow(last);
            }
            (None, Some(edited)) => self.follow(edited),
            (None, None) => self.unsealed(line),
        }
    }

    fn unsealed(&mut self, text: &[u8]) {
        let place = Place { line: Some(self.line), ..Place::default() };
        let kept = text.split(|&byte| byte == 0).next().unwrap_or_default();
        let starts_an_event = kept.starts_with(OPENING) || OPENING.starts_with(kept);
        if starts_an_event && serde_json::from_slice::<IgnoredAny>(text).is_err() {
            self.report.add(Kind::Torn, place, "part of an event, as a full disk or a power cut leaves it");
        } else {
            self.report.add(Kind::Inserted, place, "belongs to no stream, so it was inserted or rewritten");
        }
    }

    fn follow(&mut self, Sealed { link: Link { stream: id, seq, before }, hash, intact }: Sealed) {
        let line = self.line;
        self.report.events += 1;
        let stream = self.streams.entry(id).or_insert(Stream {
            first_line: line,
            last_line: line,
            seq: 0,
            hash: None,
            stateless: false,
            end_confirmed: false,
        });
        let event = |seq| name(id, &(seq..=seq));
        if seq <= stream.seq {
            return self.out_of_place(id, seq, intact);
        }
        let (previous_line, previous_seq, previous_hash) = (stream.last_line, stream.seq, stream.hash);
        (stream.last_line, stream.seq, stream.hash) = (line, seq, intact.then_some(hash));
        match before {
            _ if !intact => {
                self.report.add(
                    Kind::Edited,
                    place(line, id, seq),
                    format_args!("{} does not match its hash", event(seq)),
                );
            }
            Before::Event(claimed)
                if seq == previous_seq + 1 && previous_hash.is_some_and(|hash| hash != claimed) =>
            {
                let message = format!("{} is not the one that event {seq} followed", event(previous_seq));
                self.report.add(Kind::Edited, place(previous_line, id, previous_seq), message);
            }
            Before::Event(_) => {}
            Before::Start(Cause::Stateless, _) => {
                stream.stateless = true;
                let message =
                    "the event is tied to no other, as its writer could not use the state directory";
                self.report.add(Kind::Unchained, place(line, id, seq), message);
            }
            Before::Start(cause, last) => {
                let certainty = match cause {
                    Cause::Restarted => Certainty::Restarted,
                    Cause::Interrupted => Certainty::Interrupted,
                    _ => Certainty::Exact,
                };
                last.into_iter().for_each(|last| self.close(last, certainty, line));
            }
        }
        if seq > previous_seq + 1 {
            if self.gaps.len() >= MAX_GAPS {
                self.give_up_gaps();
            }
            self.gaps.push(Gap { stream: id, missing: previous_seq + 1..=seq - 1, line });
        }
    }

    /// The event on `line` says that its writer's previous stream ended at `last`.
    fn close(&mut self, last: Position, certainty: Certainty, line: u64) {
        self.ends.push((last, certainty));
        if !self.streams.contains_key(&last.stream) {
            let message = format!(
                "{} came before, in a log that is not in the bundle",
                name(last.stream, &(1..=last.seq))
            );
            self.report.add(Kind::Partial, place(line, last.stream, last.seq), message);
            self.ends.pop();
        }
    }

    fn out_of_place(&mut self, stream: Uuid, seq: u64, intact: bool) {
        let (event, here) = (name(stream, &(seq..=seq)), place(self.line, stream, seq));
        let Some(at) = self.gaps.iter().position(|gap| gap.stream == stream && gap.missing.contains(&seq))
        else {
            return self.report.add(Kind::Inserted, here, format_args!("a second {event}"));
        };
        let Gap { missing, line, .. } = self.gaps.swap_remove(at);
        if !intact {
            self.report.add(Kind::Edited, here.clone(), format_args!("{event} does not match its hash"));
        }
        let message = format!("{event} comes after event {} on line {line}", missing.end() + 1);
        self.report.add(Kind::Reordered, here, message);
        let rest = [*missing.start()..=seq - 1, seq + 1..=*missing.end()];
        self.gaps.extend(rest.into_iter().filter(|rest| !rest.is_empty()).map(|missing| Gap {
            stream,
            missing,
            line,
        }));
        if self.gaps.len() > MAX_GAPS {
            self.give_up_gaps();
        }
    }

    fn give_up_gaps(&mut self) {
        for Gap { stream, missing, line } in self.gaps.drain(..) {
            let message = format!("{} should come before this line", name(stream, &missing));
            self.report.add(Kind::Removed, place(line, stream, *missing.start()), message);
        }
    }

    fn check_end(&mut self, Position { stream: id, seq, hash }: Position, certainty: Certainty) {
        let stream = self.streams.get_mut(&id);
        let (line, reached, found) =
            stream.as_ref().map_or((0, 0, None), |it| (it.last_line, it.seq, it.hash));
        stream.into_iter().for_each(|stream| stream.end_confirmed = reached == seq);
        let (kind, seqs, what) = if reached < seq {
            match certainty {
                Certainty::Restarted => {
                    (Kind::Lost, reached + 1..=seq, "may not have reached the disk before a restart")
                }
                _ => (Kind::Removed, reached + 1..=seq, "should end the stream"),
            }
        } else if reached > seq {
            match (certainty, reached - seq) {
                (Certainty::Restarted, _) | (Certainty::Interrupted, 1) => (
                    Kind::Unconfirmed,
                    seq + 1..=reached,
                    "was written just before a crash, and has no successor",
                ),
                _ => (Kind::Inserted, seq + 1..=reached, "came after the stream's end"),
            }
        } else if found.is_some_and(|found| found != hash) {
            (Kind::Edited, seq..=seq, "is not the one that ended the stream")
        } else {
            return;
        };
        self.report.add(kind, place(line, id, *seqs.start()), format_args!("{} {what}", name(id, &seqs)));
    }

    pub fn finish(mut self, high_waters: &[HighWater]) -> Report {
        self.give_up_gaps();
        for (last, certainty) in std::mem::take(&mut self.ends) {
            self.check_end(last, certainty);
        }
        for &HighWater { stream, seq } in high_waters {
            let reached = self.streams.get(&stream).map_or(0, |stream| stream.seq);
            if reached < seq {
                let message = format!("{} should be in the bundle", name(stream, &(reached + 1..=seq)));
                self.report.add(Kind::Cut, place(0, stream, reached + 1), message);
            }
        }
        let mut streams: Vec<_> = self.streams.into_iter().filter(|(_, stream)| !stream.stateless).collect();
        streams.sort_by_key(|(_, stream)| stream.first_line);
        let extent = |(id, stream): (Uuid, Stream)| Extent {
            stream: id.to_string(),
            high_water: stream.seq,
            end_confirmed: stream.end_confirmed,
        };
        self.report.streams = streams.into_iter().map(extent).collect();
        self.report
    }
}
