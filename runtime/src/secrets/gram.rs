//! The prefilter's hash of four bytes. The build script shares this file.

pub const LENGTH: usize = 4;
pub const BUCKETS: usize = 1 << 12;

/// The same for both cases of a letter.
pub fn key(bytes: [u8; LENGTH]) -> u32 {
    u32::from_le_bytes(bytes) | 0x2020_2020
}

/// The word of the filter that holds the key's bit. The last three bytes choose the word, and the
/// first chooses the bit, `key % 32`.
pub fn bucket(key: u32) -> usize {
    ((key >> 8).wrapping_mul(0x9E37_79B1) >> (32 - BUCKETS.ilog2())) as usize
}
