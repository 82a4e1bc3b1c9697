//! The prefilter's hash of four bytes. The build script shares this file.

pub const LENGTH: usize = 4;
pub const SLOTS: usize = 1 << 16;

/// The same for both cases of a letter.
pub fn key(bytes: [u8; LENGTH]) -> u32 {
    u32::from_le_bytes(bytes) | 0x2020_2020
}

pub fn slot(key: u32) -> usize {
    (key.wrapping_mul(0x9E37_79B1) >> (32 - SLOTS.ilog2())) as usize
}
