//! The arena's small pieces that a thread has given back, by size. Reusing one spares a page fault, or
//! musl's allocator, whose one lock makes two threads slower than one.

use std::cell::Cell;
use std::ptr;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, compiler_fence};

/// Every piece's size and address are multiples of this.
pub const GRAIN: usize = 16;
const SIZES: usize = 128;

struct Spares {
    /// A signal handler may come in at any time. It then finds nothing, and keeps nothing.
    is_busy: AtomicBool,
    /// Each piece begins with the address of the next.
    first: [Cell<*mut u8>; SIZES],
}

thread_local! {
    static SPARES: Spares =
        const { Spares { is_busy: AtomicBool::new(false), first: [const { Cell::new(ptr::null_mut()) }; SIZES] } };
}

pub fn take(size: usize) -> Option<*mut u8> {
    with_list(size, |first| {
        let piece = Some(first.get()).filter(|piece| !piece.is_null())?;
        // SAFETY: `keep` wrote this address, and nobody has owned the piece since.
        first.set(unsafe { piece.cast::<*mut u8>().read() });
        Some(piece)
    })?
}

/// Whether the piece was taken.
///
/// # Safety
/// The caller gives up `size` bytes of the arena at `piece`. Both are multiples of [`GRAIN`], and not zero.
pub unsafe fn keep(piece: *mut u8, size: usize) -> bool {
    // SAFETY: the piece is ours now, and large and aligned enough for an address.
    with_list(size, |first| unsafe { piece.cast::<*mut u8>().write(first.replace(piece)) }).is_some()
}

fn with_list<T>(size: usize, work: impl FnOnce(&Cell<*mut u8>) -> T) -> Option<T> {
    SPARES.with(|spares| {
        let first = spares.first.get(size / GRAIN).filter(|_| !spares.is_busy.load(Relaxed))?;
        spares.is_busy.store(true, Relaxed);
        compiler_fence(SeqCst);
        let result = work(first);
        compiler_fence(SeqCst);
        spares.is_busy.store(false, Relaxed);
        Some(result)
    })
}
