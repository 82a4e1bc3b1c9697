//! The fields that tie an event to the one before. They end the line in a fixed form, so that neither
//! writing nor checking them needs a JSON parser.

use std::fmt;
use std::io::Write;
use std::str::FromStr;

pub use blake3::Hash;
use uuid::Uuid;

/// The most that [`Link::seal`] adds to a line.
pub const MAX_LENGTH: usize = 400;

/// An event's place in its stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub stream: Uuid,
    pub seq: u64,
    pub hash: Hash,
}

/// What came before an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Before {
    Event(Hash),
    /// The event opens its stream, perhaps after the last sure event of another.
    Start(Cause, Option<Position>),
}

/// Why a stream was opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The state directory knew of no stream for this log.
    New,
    /// A writer died or failed, and its event may or may not be in the log.
    Interrupted,
    /// The machine restarted, and either the log or the state may have lost its last writes.
    Restarted,
    Rotated,
    /// The state directory could not be used, so the event is a stream of its own.
    Stateless,
}

impl Cause {
    const ALL: [Self; 5] = [Self::New, Self::Interrupted, Self::Restarted, Self::Rotated, Self::Stateless];

    fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Interrupted => "interrupted",
            Self::Restarted => "restarted",
            Self::Rotated => "rotated",
            Self::Stateless => "stateless",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub stream: Uuid,
    pub seq: u64,
    pub before: Before,
}

/// A line that ends in a link.
pub struct Sealed {
    pub link: Link,
    /// The hash that the line claims.
    pub hash: Hash,
    pub intact: bool,
}

impl Link {
    /// Adds the link, the hash of all that, and a newline to a JSON object.
    pub fn seal(&self, line: &mut Vec<u8>) -> Position {
        line.pop();
        _ = write!(line, r#","stream":"{}","seq":{}"#, self.stream, self.seq);
        _ = match self.before {
            Before::Event(hash) => write!(line, r#","prev":"{hash}""#),
            Before::Start(cause, None) => write!(line, r#","start":"{}""#, cause.name()),
            Before::Start(cause, Some(last)) => {
                write!(line, r#","start":"{}","follows":"{last}""#, cause.name())
            }
        };
        let hash = blake3::hash(line);
        _ = writeln!(line, r#","hash":"{hash}"}}"#);
        Position { stream: self.stream, seq: self.seq, hash }
    }

    /// Reads a line without its newline.
    pub fn read(line: &[u8]) -> Option<Sealed> {
        let mut tail = Tail(line.strip_suffix(b"}")?);
        let hash = parse_hash(tail.text(b",\"hash\":")?)?;
        let hashed = tail.0;
        let before = match tail.text(b",\"prev\":") {
            Some(previous) => Before::Event(parse_hash(previous)?),
            None => {
                let last = match tail.text(b",\"follows\":") {
                    Some(last) => Some(str::from_utf8(last).ok()?.parse().ok()?),
                    None => None,
                };
                let cause = tail.text(b",\"start\":")?;
                Before::Start(Cause::ALL.into_iter().find(|known| known.name().as_bytes() == cause)?, last)
            }
        };
        let seq = tail.number(b",\"seq\":").filter(|seq| (1..u64::MAX).contains(seq))?;
        let stream = Uuid::try_parse_ascii(tail.text(b",\"stream\":")?).ok()?;
        Some(Sealed { link: Self { stream, seq, before }, hash, intact: blake3::hash(hashed) == hash })
    }
}

/// A line whose last fields are taken off one by one.
struct Tail<'a>(&'a [u8]);

impl<'a> Tail<'a> {
    fn text(&mut self, key: &[u8]) -> Option<&'a [u8]> {
        let rest = self.0.strip_suffix(b"\"")?;
        let quote = memchr::memrchr(b'"', rest)?;
        self.0 = rest[..quote].strip_suffix(key)?;
        Some(&rest[quote + 1..])
    }

    fn number(&mut self, key: &[u8]) -> Option<u64> {
        let (rest, digits) = self.0.split_at(self.0.iter().rposition(|byte| !byte.is_ascii_digit())? + 1);
        self.0 = rest.strip_suffix(key)?;
        str::from_utf8(digits).ok()?.parse().ok()
    }
}

/// `Hash::from_hex` branches on every digit, which costs more than hashing the event.
fn parse_hash(digits: &[u8]) -> Option<Hash> {
    let digits: &[u8; 64] = digits.try_into().ok()?;
    let is_digit = |digit: &u8| (digit.wrapping_sub(b'0') < 10) | (digit.wrapping_sub(b'a') < 6);
    let value = |digit: u8| (digit & 7) + (digit >> 6) * 9 + (digit & 8);
    digits.iter().fold(true, |valid, digit| valid & is_digit(digit)).then(|| {
        Hash::from_bytes(std::array::from_fn(|at| value(digits[2 * at]) << 4 | value(digits[2 * at + 1])))
    })
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.stream, self.seq, self.hash)
    }
}

impl FromStr for Position {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || {
            let (stream, rest) = text.split_once(':')?;
            let (seq, hash) = rest.split_once(':')?;
            Some(Self {
                stream: stream.parse().ok()?,
                seq: seq.parse().ok()?,
                hash: parse_hash(hash.as_bytes())?,
            })
        };
        read().ok_or("not STREAM:SEQ:HASH")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_reads_back_and_any_changed_byte_shows() {
        let (stream, hash) = (Uuid::from_u128(u128::MAX / 7), blake3::hash(b"earlier"));
        let last = Position { stream, seq: u64::MAX - 1, hash };
        for before in [
            Before::Event(hash),
            Before::Start(Cause::New, None),
            Before::Start(Cause::Interrupted, Some(last)),
        ] {
            let link = Link { stream, seq: last.seq, before };
            let mut line = br#"{"a":1}"#.to_vec();
            let position = link.seal(&mut line);
            assert!(line.len() < MAX_LENGTH && line.pop() == Some(b'\n'));
            serde_json::from_slice::<serde_json::Value>(&line).unwrap();
            let sealed = Link::read(&line).unwrap();
            assert_eq!((sealed.link, sealed.hash, sealed.intact), (link, position.hash, true));
            for (at, bit) in (0..line.len()).flat_map(|at| (0..8).map(move |bit| (at, bit))) {
                line[at] ^= 1 << bit;
                assert!(Link::read(&line).is_none_or(|sealed| !sealed.intact));
                line[at] ^= 1 << bit;
            }
        }
    }
}
