//! The detectors of `data/secrets.yaml`, as the build script compiled them.

use super::detector::{Detector, Edges};
use super::gram;
use super::pattern::Pattern;

include!(concat!(env!("OUT_DIR"), "/secrets.rs"));

/// Bytes filtered together, so that most text costs one branch for all of them.
const BLOCK: usize = 64;

/// Calls `visit` with each position at which a detector might match, and that detector's index.
pub fn candidates<E>(text: &[u8], mut visit: impl FnMut(usize, usize) -> Result<(), E>) -> Result<(), E> {
    let mut unvisited = 0;
    for base in (0..text.len()).step_by(BLOCK) {
        let mut hits = filter_even_positions(&text[base..]);
        while hits != 0 {
            let hit = base + 2 * hits.trailing_zeros() as usize;
            hits &= hits - 1;
            for at in unvisited.max(hit.saturating_sub(1))..hit + 2 {
                let Some(key) = key_at(text, at).filter(|&key| filter(key) == 1) else { continue };
                let bucket = gram::bucket(key);
                let openings = &OPENINGS[BUCKET_STARTS[bucket].into()..BUCKET_STARTS[bucket + 1].into()];
                for &(_, index) in openings.iter().filter(|opening| opening.0 == key) {
                    visit(at, index.into())?;
                }
            }
            unvisited = hit + 2;
        }
    }
    Ok(())
}

/// A bit for each even position in the first block, set if a match might begin there or next to it.
fn filter_even_positions(text: &[u8]) -> u32 {
    let eight =
        |text: &[u8]| (0..8).fold(0, |hits, half| hits | key_at(text, 2 * half).map_or(0, filter) << half);
    // With lengths known, the inner loop is unrolled and has no bounds checks.
    (0..text.len().min(BLOCK).div_ceil(16)).fold(0, |hits, part| {
        let rest = &text[16 * part..];
        let found =
            rest.first_chunk::<{ 16 + gram::LENGTH }>().map_or_else(|| eight(rest), |whole| eight(whole));
        hits | found << (8 * part)
    })
}

fn filter(key: u32) -> u32 {
    FILTER[gram::bucket(key)] >> (key % 32) & 1
}

fn key_at(text: &[u8], at: usize) -> Option<u32> {
    text.get(at..)?.first_chunk().map(|&bytes| gram::key(bytes))
}
