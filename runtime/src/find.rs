//! Searches short texts without asking the processor which instructions it has.
//!
//! In a virtual machine each such question traps, and `memchr` asks enough for a twentieth of a hook call.

use memchr::arch::all::memchr::Two;
use memchr::arch::all::twoway;

/// From this length on, the wider instructions repay the asking.
const LONG: usize = 16 << 10;

/// The first position of either byte.
pub fn either(a: u8, b: u8, text: &[u8]) -> Option<usize> {
    if text.len() < LONG { Two::new(a, b).find(text) } else { memchr::memchr2(a, b, text) }
}

/// Where `needle` stands in `text`, without overlaps.
pub fn places(needle: &[u8], text: &[u8]) -> impl Iterator<Item = usize> {
    let long = (text.len() >= LONG).then(|| memchr::memmem::Finder::new(needle));
    let short = twoway::Finder::new(needle);
    let next = move |from: usize| {
        let rest = text.get(from..)?;
        Some(from + long.as_ref().map_or_else(|| short.find(rest, needle), |long| long.find(rest))?)
    };
    std::iter::successors(next(0), move |&at| next(at + needle.len().max(1)))
}
