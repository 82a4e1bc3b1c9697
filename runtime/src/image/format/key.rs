//! How texts become table keys. Keys ignore ASCII case, and only select entries, so they may collide.

use super::Span;
use crate::List;
use crate::image::Anchor;

pub const MAX_GRAM: usize = size_of::<u64>();
/// Stands before and after an indexed text, so that a gram can say where a name starts or ends.
pub const BOUNDARY: u8 = b'/';

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(u64);

impl Key {
    /// Puts `byte` before the bytes in `window`, dropping the last.
    #[inline]
    pub fn slide(window: u64, byte: u8) -> u64 {
        window << 8 | u64::from(byte.to_ascii_lowercase())
    }

    /// The key of the first `len` bytes of a window, from 1 to [`MAX_GRAM`].
    #[inline]
    pub fn gram(window: u64, len: u32) -> Self {
        Self::mix(window & u64::MAX >> (u64::BITS - 8 * len))
    }

    #[inline]
    fn mix(value: u64) -> Self {
        let product = u128::from(value ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        Self(((product >> 64) as u64 ^ product as u64).wrapping_mul(0xd6e8_feb8_6659_fd93))
    }

    /// Spreads keys evenly over `0..count`.
    #[inline]
    pub fn place(self, count: u32) -> u32 {
        (((self.0 >> 32) * u64::from(count)) >> 32) as u32
    }

    /// The bits that stand for this key in its word of a filter.
    #[inline]
    pub fn filter_bits(self) -> u64 {
        [8, 14, 20, 26].iter().fold(0, |bits, shift| bits | 1 << (self.0 >> shift & 63))
    }

    /// Never zero.
    pub fn fingerprint(self) -> u32 {
        self.0 as u32 | 1
    }

    /// The slots that may hold this key, in the order they are tried.
    pub fn probes(self, slots: Span) -> impl Iterator<Item = u32> + use<> {
        let first = self.place(slots.count);
        (first..slots.count).chain(0..first)
    }
}

/// A directory below an anchor, for the rules of one list.
#[derive(Clone, Copy)]
pub struct DirectoryKey(u64);

impl DirectoryKey {
    pub fn new(list: List, anchor: Anchor) -> Self {
        Self(Key::mix((list as u64) << 8 | anchor as u64).0)
    }

    pub fn join(self, name: &str) -> Self {
        let step =
            |hash: u64, byte: u8| (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x100_0000_01b3);
        Self(name.bytes().chain([BOUNDARY]).fold(self.0, step))
    }

    /// Present if some pattern's literal segments lead further down from here.
    pub fn ancestor(self) -> Key {
        Key::mix(!self.0)
    }

    /// Holds the patterns whose literal segments end here.
    pub fn stem(self) -> Key {
        Key::mix(self.0)
    }
}
