//! An allocator that serves a short run without a system call, and a long one through the system's.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::UnsafeCell;
use std::ptr;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::spares::{self, GRAIN};

/// Several times what an ordinary hook call needs. Pages that are never touched cost nothing.
const ORDINARY: usize = 256 << 10;
/// Enough to read and judge a write of 2 MiB.
const WIDE: usize = 16 << 20;
const RESERVE: usize = 256 << 10;
const WHOLE: usize = ORDINARY + WIDE + RESERVE;
const HUGE_PAGE: usize = 2 << 20;

/// The only one, since a spare piece does not say whose it is.
#[global_allocator]
pub static ALLOCATOR: Arena = Arena::new();

/// Hands out consecutive pieces of a static block. The latest piece and small ones can be reused.
#[repr(C)]
pub struct Arena {
    used: AtomicUsize,
    /// How much of the block beyond [`ORDINARY`] may be used.
    opened: AtomicUsize,
    may_widen: AtomicBool,
    block: UnsafeCell<[u8; WHOLE]>,
}

// SAFETY: each piece of the block has one owner, who claimed it by an atomic update of `used`, or
// took it from `spares`.
unsafe impl Sync for Arena {}

impl Arena {
    const fn new() -> Self {
        Self {
            used: AtomicUsize::new(0),
            opened: AtomicUsize::new(0),
            may_widen: AtomicBool::new(false),
            block: UnsafeCell::new([0; WHOLE]),
        }
    }

    /// Lets a signal handler allocate. The arena takes no lock, whereas the system's allocator may
    /// be exhausted, or be the very code that the signal interrupted.
    pub fn open_reserve(&self) {
        self.opened.store(WIDE + RESERVE, Relaxed);
    }

    /// For a process that will soon end, and so may waste memory.
    pub fn allow_widening(&self) {
        self.may_widen.store(true, Relaxed);
    }

    /// Moves on to huge pages, each of which spares 512 faults.
    #[cold]
    fn widen(&self) {
        let base = self.start().addr();
        let from = (base + ORDINARY).next_multiple_of(HUGE_PAGE) - base;
        // SAFETY: the advice changes no contents, and a refusal only leaves the pages small.
        #[cfg(target_os = "linux")]
        unsafe {
            libc::madvise(self.start().wrapping_add(from).cast(), WIDE - HUGE_PAGE, libc::MADV_HUGEPAGE);
        }
        self.opened.fetch_max(WIDE, Relaxed);
        self.used.fetch_max(from, AcqRel);
    }

    fn start(&self) -> *mut u8 {
        self.block.get().cast()
    }

    fn limit(&self) -> usize {
        ORDINARY + self.opened.load(Relaxed)
    }

    fn offset_of(&self, piece: *mut u8) -> Option<usize> {
        piece.addr().checked_sub(self.start().addr()).filter(|&offset| offset < WHOLE)
    }

    fn claim(&self, layout: Layout) -> Option<*mut u8> {
        let (base, size, align) = (self.start().addr(), rounded(layout.size()), layout.align().max(GRAIN));
        if align == GRAIN
            && let Some(spare) = spares::take(size)
        {
            return Some(spare);
        }
        let mut offset = 0;
        let advance = |used: usize| {
            offset = ((base + used + align - 1) & !(align - 1)) - base;
            offset.checked_add(size).filter(|&end| end <= self.limit())
        };
        if self.used.fetch_update(AcqRel, Acquire, advance).is_err() {
            let widens = self.may_widen.load(Relaxed) && self.may_widen.swap(false, Relaxed);
            return widens.then(|| self.widen()).and_then(|()| self.claim(layout));
        }
        Some(self.start().wrapping_add(offset))
    }

    /// Succeeds only for the latest piece.
    fn move_end(&self, from: usize, to: usize) -> bool {
        // Looking first spares the threads a fight over this word.
        to <= self.limit()
            && self.used.load(Relaxed) == from
            && self.used.compare_exchange(from, to, AcqRel, Relaxed).is_ok()
    }
}

fn rounded(size: usize) -> usize {
    size.next_multiple_of(GRAIN)
}

// SAFETY: pieces are aligned, inside the block and disjoint. Any other pointer came from `System`
// and goes back to it with its layout.
unsafe impl GlobalAlloc for Arena {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise about `layout` is passed on.
        self.claim(layout).unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`; a claimed piece has room for `layout.size()` bytes.
        unsafe {
            let Some(piece) = self.claim(layout) else { return System.alloc_zeroed(layout) };
            piece.write_bytes(0, layout.size());
            piece
        }
    }

    unsafe fn dealloc(&self, piece: *mut u8, layout: Layout) {
        match self.offset_of(piece) {
            // SAFETY: the piece was claimed with at least this size, and its owner is done with it.
            Some(_) if unsafe { spares::keep(piece, rounded(layout.size())) } => {}
            Some(offset) => _ = self.move_end(offset + rounded(layout.size()), offset),
            // SAFETY: the piece came from `System` with this layout.
            None => unsafe { System.dealloc(piece, layout) },
        }
    }

    unsafe fn realloc(&self, piece: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let Some(offset) = self.offset_of(piece) else {
            // SAFETY: the piece came from `System` with this layout.
            return unsafe { System.realloc(piece, layout, size) };
        };
        let (old, new) = (rounded(layout.size()), rounded(size));
        if self.move_end(offset + old, offset + new) || new <= old {
            return piece;
        }
        // SAFETY: the caller promises a valid size, and the new piece is larger than the old and apart from it.
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                ptr::copy_nonoverlapping(piece, moved, layout.size());
                self.dealloc(piece, layout);
            }
            moved
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_keep_their_bytes_across_threads_and_the_end_of_the_block() {
        std::thread::scope(|scope| (0..4).for_each(|seed| _ = scope.spawn(move || churn(seed))));
    }

    fn churn(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut live: Vec<(*mut u8, Layout, u8)> = Vec::new();
        let (mut inside, mut outside) = (0, 0);
        for round in 0..20_000 {
            if round == 10_000 {
                ALLOCATOR.allow_widening();
            }
            let size = random.usize(1..3000);
            // SAFETY: every piece is used within its layout and released at most once.
            unsafe {
                let (piece, layout) = if live.is_empty() || random.bool() {
                    let layout = Layout::from_size_align(size, 1 << random.u8(0..9)).unwrap();
                    let piece = ALLOCATOR.alloc_zeroed(layout);
                    assert!(std::slice::from_raw_parts(piece, size).iter().all(|&byte| byte == 0));
                    (piece, layout)
                } else {
                    let index = if random.bool() { live.len() - 1 } else { random.usize(..live.len()) };
                    let (piece, layout, fill) = live.remove(index);
                    if random.bool() {
                        ALLOCATOR.dealloc(piece, layout);
                        continue;
                    }
                    let piece = ALLOCATOR.realloc(piece, layout, size);
                    let kept = std::slice::from_raw_parts(piece, size.min(layout.size()));
                    assert!(kept.iter().all(|&byte| byte == fill));
                    (piece, Layout::from_size_align(size, layout.align()).unwrap())
                };
                assert_eq!(piece.addr() % layout.align(), 0);
                *(if ALLOCATOR.offset_of(piece).is_some() { &mut inside } else { &mut outside }) += 1;
                let fill = random.u8(1..);
                piece.write_bytes(fill, size);
                live.push((piece, layout, fill));
            }
        }
        for (piece, layout, fill) in live {
            // SAFETY: the piece is still allocated and was filled.
            let bytes = unsafe { std::slice::from_raw_parts(piece, layout.size()) };
            assert!(bytes.iter().all(|&byte| byte == fill));
        }
        assert!(inside > 100 && outside > 100);
    }
}
