//! Finds the text hidden in runs of base64, base64url and hex.
//!
//! Bytes are decoded singly and on demand: most runs are names or hashes, and a few samples show
//! that they hold no text at any alignment.

use std::iter;
use std::ops::Range;

use wide::u8x16;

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
    while let Some(line) = next_symbols(text, from) {
        let run = unwrap_lines(text, from, line, &mut joined);
        from = run.end + text[run.end..].iter().take(2).take_while(|&&byte| byte == b'=').count();
        decode_run(&joined, &mut |decoded| visit(decoded, run.start..from))?;
    }
    Ok(())
}

/// The first run of at least [`SHORTEST`] symbols at or after `from`.
fn next_symbols(text: &[u8], from: usize) -> Option<Range<usize>> {
    let (mut base, mut bits) = (from, symbol_bits(&text[from..]));
    while base + SHORTEST <= text.len() {
        let next = symbol_bits(text.get(base + 64..).unwrap_or_default());
        let window = u128::from(next) << 64 | u128::from(bits);
        // Each step lengthens the run that a bit stands for, from 1 to SHORTEST.
        let starts =
            [1, 2, 4, 8, SHORTEST - 16].iter().fold(window, |starts, step| starts & starts >> step) as u64;
        if starts != 0 {
            let start = base + starts.trailing_zeros() as usize;
            let seen = start + (window >> starts.trailing_zeros()).trailing_ones() as usize;
            return Some(start..seen + leading_symbols(&text[seen..]));
        }
        (base, bits) = (base + 64, next);
    }
    None
}

/// A bit for each symbol among the first 64 bytes.
fn symbol_bits(text: &[u8]) -> u64 {
    let bits = |block: &[u8; 64]| {
        block.as_chunks().0.iter().rev().fold(0, |bits, &bytes| bits << 16 | u64::from(symbols_among(bytes)))
    };
    text.first_chunk().map(bits).unwrap_or_else(|| {
        let mut padded = [0; 64];
        padded[..text.len()].copy_from_slice(text);
        bits(&padded)
    })
}

/// [`is_symbol`] for sixteen bytes at once.
fn symbols_among(bytes: [u8; 16]) -> u32 {
    let (bytes, all) = (u8x16::from_array(bytes), u8x16::splat);
    let between = |bytes: u8x16, low, high| bytes.max(all(low)).min(all(high)).simd_eq(bytes);
    let signs = bytes.simd_eq(all(b'+')) | bytes.simd_eq(all(b'-')) | bytes.simd_eq(all(b'_'));
    (between(bytes | all(0x20), b'a', b'z') | between(bytes, b'/', b'9') | signs).to_bitmask()
}

fn leading_symbols(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| is_symbol(byte)).count()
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
        let width = leading_symbols(rest);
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
    let alignments = if might_hold_ascii(symbols) { 4 } else { 0 };
    for aligned in (0..alignments).map(|skipped| &symbols[skipped..]) {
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

/// Whether, at some alignment, enough base64 groups in a row decode to bytes whose top bit is clear.
fn might_hold_ascii(symbols: &[u8]) -> bool {
    const NEEDED: usize = SHORTEST / 3 * 4;
    // For each symbol, the places in a row of groups at which it would set no top bit.
    static PLACES: [u32; 256] = {
        let mut places = [0; 256];
        let mut symbol = 0;
        while symbol < 256 {
            let clear = !BASE64[symbol] as u32;
            places[symbol] =
                0x1111_1111 * (clear >> 5 & 1 | (clear >> 3 & 1) << 1 | (clear >> 1 & 1) << 2 | 1 << 3);
            symbol += 1;
        }
        places
    };
    let mut rows = 0;
    symbols.len() >= NEEDED
        && symbols.iter().any(|&symbol| {
            rows = (rows << 1 | 1) & PLACES[usize::from(symbol)];
            rows >> (NEEDED - 1) & 1 == 1
        })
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
        if [0, 2, 4, 7, 9].iter().map(|offset| u8::from(member(at + offset))).sum::<u8>() == 5 {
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
