//! The arena's small pieces that were given back, by size. Reusing one spares a page fault.

use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr};

/// Every piece's size and address are multiples of this.
pub const GRAIN: usize = 16;
const SIZES: usize = 128;

/// Nobody waits here, so a signal handler may come in. While it is busy, it has nothing and keeps nothing.
pub struct Spares {
    is_busy: AtomicBool,
    /// Each piece begins with the address of the next.
    first: [AtomicPtr<u8>; SIZES],
}

impl Spares {
    pub const fn new() -> Self {
        Self { is_busy: AtomicBool::new(false), first: [const { AtomicPtr::new(ptr::null_mut()) }; SIZES] }
    }

    pub fn take(&self, size: usize) -> Option<*mut u8> {
        let first = self.first.get(size / GRAIN).filter(|first| !first.load(Relaxed).is_null())?;
        self.alone(|| {
            let piece = Some(first.load(Relaxed)).filter(|piece| !piece.is_null())?;
            // SAFETY: `keep` wrote this address, and nobody has owned the piece since.
            first.store(unsafe { piece.cast::<*mut u8>().read() }, Relaxed);
            Some(piece)
        })?
    }

    /// # Safety
    /// The caller gives up `size` bytes at `piece`. Both are multiples of [`GRAIN`], and not zero.
    pub unsafe fn keep(&self, piece: *mut u8, size: usize) {
        let Some(first) = self.first.get(size / GRAIN) else { return };
        self.alone(|| {
            // SAFETY: the piece is ours now, and large and aligned enough for an address.
            unsafe { piece.cast::<*mut u8>().write(first.load(Relaxed)) };
            first.store(piece, Relaxed);
        });
    }

    fn alone<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        (!self.is_busy.swap(true, Acquire)).then(|| {
            let result = work();
            self.is_busy.store(false, Release);
            result
        })
    }
}
