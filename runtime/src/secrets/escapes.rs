//! Undoes percent, `\u` and `\x` escapes.

use std::iter;
use std::ops::Range;

use super::radix::is_text;
use crate::find;

/// How much plain text is kept on each side of an escape, for a secret's label.
const MARGIN: usize = 128;

/// A part of some text, with its escapes undone.
pub struct Unescaped {
    pub text: Vec<u8>,
    /// Positions in `text` and in the source that correspond: the start, and after each escape.
    marks: Vec<(u32, u32)>,
    pub source_end: usize,
}

impl Unescaped {
    /// The next group of escapes at or after `from`, with the words around it.
    pub fn next(source: &[u8], from: usize) -> Option<Self> {
        let (first, _) = escapes(source, from..source.len()).find(|&(_, byte)| is_text(byte))?;
        let head = &source[from..first.start.saturating_sub(MARGIN).max(from)];
        let mut copied = from + head.iter().rposition(u8::is_ascii_whitespace).unwrap_or(0);
        let mut part = Self { text: Vec::new(), marks: vec![(0, copied as u32)], source_end: first.end };
        while let Some((span, byte)) =
            escapes(source, copied..source.len().min(part.source_end + MARGIN)).next()
        {
            part.text.extend_from_slice(&source[copied..span.start]);
            part.text.push(byte);
            copied = span.end;
            part.marks.push((part.text.len() as u32, copied as u32));
            let reach = source.len().min(copied + MARGIN);
            if part.source_end < reach {
                let word = source[reach..].iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
                part.source_end = reach + word;
            }
        }
        part.text.extend_from_slice(&source[copied..part.source_end]);
        Some(part)
    }

    pub fn source_position(&self, position: usize) -> usize {
        let (here, there) = self.marks[self.marks.partition_point(|mark| mark.0 as usize <= position) - 1];
        there as usize + position - here as usize
    }
}

/// The escapes that begin `within`, each with its byte: 0xff for a character that needs more.
fn escapes(source: &[u8], within: Range<usize>) -> impl Iterator<Item = (Range<usize>, u8)> {
    let next = move |from: usize| Some(from + find::either(b'%', b'\\', &source[from..within.end])?);
    iter::successors(next(within.start), move |&at| next(at + 1)).filter_map(move |at| {
        let (length, digits) = match &source[at..] {
            [b'%', rest @ ..] => (3, rest.get(..2)?),
            [b'\\', b'x', rest @ ..] => (4, rest.get(..2)?),
            [b'\\', b'u', b'{', rest @ ..] if rest.get(2) == Some(&b'}') => (6, &rest[..2]),
            [b'\\', b'u', rest @ ..] => (6, rest.get(..4)?),
            [b'\\', b'/', ..] => return Some((at..at + 2, b'/')),
            _ => return None,
        };
        let code =
            digits.iter().try_fold(0, |code, &digit| Some(code << 4 | char::from(digit).to_digit(16)?))?;
        Some((at..at + length, u8::try_from(code).unwrap_or(u8::MAX)))
    })
}
