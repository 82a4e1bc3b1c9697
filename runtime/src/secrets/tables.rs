//! The detectors of `data/secrets.yaml`, as the build script compiled them.

use super::detector::{Detector, Edges};
use super::gram;
use super::pattern::Pattern;

include!(concat!(env!("OUT_DIR"), "/secrets.rs"));

/// Positions tested together, so that most text costs one branch for all of them.
const STRIDE: usize = 16;

/// Calls `visit` with each position at which a detector might match, and that detector's index.
pub fn candidates<E>(text: &[u8], mut visit: impl FnMut(usize, usize) -> Result<(), E>) -> Result<(), E> {
    for base in (0..text.len()).step_by(STRIDE) {
        let rest = &text[base..];
        let mut padded = [0; STRIDE + gram::LENGTH - 1];
        let block = rest.first_chunk().unwrap_or_else(|| {
            padded[..rest.len()].copy_from_slice(rest);
            &padded
        });
        let mut hits = filter(block);
        while hits != 0 {
            let offset = hits.trailing_zeros() as usize;
            hits &= hits - 1;
            let key = key_at(block, offset);
            let first = OPENINGS.partition_point(|&opening| opening < key);
            for index in (first..OPENINGS.len()).take_while(|&index| OPENINGS[index] == key) {
                visit(base + offset, OWNERS[index].into())?;
            }
        }
    }
    Ok(())
}

/// A bit for each position that passes the filter.
fn filter(block: &[u8; STRIDE + gram::LENGTH - 1]) -> u32 {
    (0..STRIDE).rev().fold(0, |hits, offset| {
        let slot = gram::slot(key_at(block, offset));
        hits * 2 + (FILTER[slot / 32] >> (slot % 32) & 1)
    })
}

fn key_at(block: &[u8], offset: usize) -> u32 {
    block[offset..].first_chunk().map_or(0, |&bytes| gram::key(bytes))
}
