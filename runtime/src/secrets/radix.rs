//! Finds the text hidden in runs of base64, base64url and hex.
//!
//! Bytes are decoded singly and on demand: most runs are names or hashes, and a few samples show
//! that they hold no text at any alignment.

use std::iter;
use std::ops::Range;

/// The shortest decoded text worth scanning, and the narrowest wrapping that is followed.
const SHORTEST: usize = 20;
const NO_DIGIT: u8 = 0xff;

static BASE64: [u8; 256] = digits(&[
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_",
]);
static HEX: [u8; 256] = digits(&[b"0123456789abcdef", b"0123456789ABCDEF"]);

const fn digits(alphabets: &[&[u8]; 2]) -> [u8; 256] {
    let mut table = [NO_DIGIT; 256];
    let mut value = 0;
    while value < alphabets[0].len() {
        table[alphabets[0][value] as usize] = value as u8;
        table[alphabets[1][value] as usize] = value as u8;
        value += 1;
    }
    table
}

pub fn is_text(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte) | (b'\t'..=b'\r').contains(&byte)
}

fn is_symbol(byte: u8) -> bool {
    BASE64[usize::from(byte)] != NO_DIGIT
}

/// Calls `visit` with each stretch of decoded text, and the span of the whole run that holds it.
pub fn decode<E>(text: &[u8], mut visit: impl FnMut(&[u8], Range<usize>) -> Result<(), E>) -> Result<(), E> {
    let mut joined = Vec::new();
    let mut from = 0;
    while let Some(line) = next_run(from..text.len(), |at| is_symbol(text[at])) {
        let run = unwrap_lines(text, from, line, &mut joined);
        from = run.end + text[run.end..].iter().take(2).take_while(|&&byte| byte == b'=').count();
        decode_run(&joined, &mut |decoded| visit(decoded, run.start..from))?;
    }
    Ok(())
}

/// Gathers into `joined` the lines of a run, of which `line` is the first full one.
fn unwrap_lines(text: &[u8], from: usize, line: Range<usize>, joined: &mut Vec<u8>) -> Range<usize> {
    joined.clear();
    let mut run = line.clone();
    // A label may have left room for only a few symbols on the line above.
    let above = text[from..line.start].trim_ascii_end();
    let stub = above.iter().rev().take_while(|&&byte| is_symbol(byte)).count();
    if stub > 0 && line_break(&text[from + above.len()..]).is_some() {
        run.start = from + above.len() - stub;
        joined.extend_from_slice(&above[above.len() - stub..]);
    }
    joined.extend_from_slice(&text[line]);
    while let Some(gap) = line_break(&text[run.end..]) {
        let rest = &text[run.end + gap..];
        let width = rest.iter().take_while(|&&byte| is_symbol(byte)).count();
        if width > 0 {
            joined.extend_from_slice(&rest[..width]);
            run.end += gap + width;
        }
        if width < SHORTEST {
            break;
        }
    }
    run
}

/// The length of a line break, real or escaped, and the indentation after it.
fn line_break(text: &[u8]) -> Option<usize> {
    let breaks: [&[u8]; 5] = [b"\n", b"\r\n", b"\\\n", b"\\n", b"\\r\\n"];
    let rest = breaks.iter().find_map(|&mark| text.strip_prefix(mark))?;
    Some(text.len() - rest.len() + rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count())
}

fn decode_run<E>(symbols: &[u8], visit: &mut impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
    for aligned in (0..4).map(|skipped| &symbols[skipped..]) {
        let byte = |index: usize| {
            let (first, shift) = (index * 8 / 6, index * 8 % 6);
            let value = |at: usize| BASE64[usize::from(aligned[at])];
            value(first) << (2 + shift) | value(first + 1) >> (4 - shift)
        };
        visit_text(aligned.len() * 3 / 4, byte, visit)?;
    }
    if symbols.len() < 2 * SHORTEST {
        return Ok(());
    }
    for hex in runs(symbols.len(), |at| HEX[usize::from(symbols[at])] != NO_DIGIT) {
        for aligned in (0..2).map(|skipped| &symbols[hex.start + skipped..hex.end]) {
            let value = |at: usize| HEX[usize::from(aligned[at])];
            visit_text(aligned.len() / 2, |index| value(2 * index) << 4 | value(2 * index + 1), visit)?;
        }
    }
    Ok(())
}

fn visit_text<E>(
    length: usize,
    byte: impl Fn(usize) -> u8,
    visit: &mut impl FnMut(&[u8]) -> Result<(), E>,
) -> Result<(), E> {
    runs(length, |index| is_text(byte(index))).try_for_each(|run| visit(&run.map(&byte).collect::<Vec<_>>()))
}

fn runs(length: usize, member: impl Fn(usize) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    iter::from_fn(move || next_run(from..length, &member).inspect(|run| from = run.end))
}

/// The first run of at least [`SHORTEST`] members.
fn next_run(within: Range<usize>, member: impl Fn(usize) -> bool) -> Option<Range<usize>> {
    // Such a run covers a whole block of half that length, which is sampled without branching.
    const BLOCK: usize = SHORTEST / 2;
    if within.len() < SHORTEST {
        return None;
    }
    let mut at = within.start;
    while at + BLOCK <= within.end {
        if member(at) & member(at + 2) & member(at + 4) & member(at + 7) & member(at + 9) {
            let end = (at..within.end).find(|&index| !member(index)).unwrap_or(within.end);
            let start = (within.start..at).rfind(|&index| !member(index)).map_or(within.start, |gap| gap + 1);
            if end - start >= SHORTEST {
                return Some(start..end);
            }
            at = end + 1;
        } else {
            at += BLOCK;
        }
    }
    None
}
