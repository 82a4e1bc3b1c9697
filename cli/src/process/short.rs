//! Copies and compares a few bytes, at which musl is slow: it starts a string instruction for every
//! copy, and compares byte by byte. `build.rs` has the linker send its callers here.

use std::ffi::c_int;
use std::mem::MaybeUninit;

#[cfg_attr(not(test), unsafe(export_name = "__wrap_memcpy"))]
unsafe extern "C" fn copy(to: *mut u8, from: *const u8, length: usize) -> *mut u8 {
    unsafe extern "C" {
        #[cfg_attr(not(test), link_name = "__real_memcpy")]
        fn memcpy(to: *mut u8, from: *const u8, length: usize) -> *mut u8;
    }
    // SAFETY: the caller promises `length` bytes at each pointer, and each type is at most that long.
    unsafe {
        match length {
            0 => {}
            1 => copy_at::<u8>(to, from, 0),
            2..4 => copy_ends::<u16>(to, from, length),
            4..8 => copy_ends::<u32>(to, from, length),
            8..16 => copy_ends::<u64>(to, from, length),
            16..32 => copy_ends::<[u8; 16]>(to, from, length),
            32..64 => copy_ends::<[u8; 32]>(to, from, length),
            64..128 => copy_ends::<[u8; 64]>(to, from, length),
            _ => return memcpy(to, from, length),
        }
    }
    to
}

/// Two copies that overlap cover every length from that of `T` to twice that.
unsafe fn copy_ends<T>(to: *mut u8, from: *const u8, length: usize) {
    for at in [0, length - size_of::<T>()] {
        // SAFETY: `at` and the `T` after it lie within `length`.
        unsafe { copy_at::<T>(to, from, at) };
    }
}

/// The bytes may be padding or part of a pointer, which an integer may not hold.
unsafe fn copy_at<T>(to: *mut u8, from: *const u8, at: usize) {
    // SAFETY: the caller promises room for a `T` at `at` behind each pointer.
    unsafe {
        let bytes = from.add(at).cast::<MaybeUninit<T>>().read_unaligned();
        to.add(at).cast::<MaybeUninit<T>>().write_unaligned(bytes);
    }
}

#[cfg_attr(not(test), unsafe(export_name = "__wrap_memcmp"))]
unsafe extern "C" fn compare(a: *const u8, b: *const u8, length: usize) -> c_int {
    let mut at = 0;
    // SAFETY: the caller promises `length` bytes at each pointer, and no read goes past them.
    unsafe {
        let word = |bytes: *const u8, at| bytes.add(at).cast::<u64>().read_unaligned();
        while length - at >= 8 && word(a, at) == word(b, at) {
            at += 8;
        }
        // Volatile, so that the compiler cannot make this loop a call of `memcmp`.
        let byte = |bytes: *const u8, at| c_int::from(bytes.add(at).read_volatile());
        (at..length).map(|at| byte(a, at) - byte(b, at)).find(|&difference| difference != 0).unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_length_is_copied_and_compared_exactly() {
        let source: Vec<u8> = (1..=200).collect();
        for (offset, length) in (0..8).flat_map(|offset| (0..160).map(move |length| (offset, length))) {
            let (wanted, mut target) = (&source[offset..][..length], vec![0; length + 2]);
            // SAFETY: both slices hold `length` bytes.
            let order = |a: &[u8], b: &[u8]| unsafe { compare(a.as_ptr(), b.as_ptr(), length) }.cmp(&0);
            // SAFETY: as above.
            unsafe { copy(target[1..].as_mut_ptr(), wanted.as_ptr(), length) };
            assert_eq!(target, [&[0], wanted, &[0]].concat());
            assert!(order(&target[1..], wanted).is_eq());
            for at in 0..length {
                let mut higher = wanted.to_vec();
                higher[at] = 255;
                higher[at + 1..].fill(0);
                assert!(order(&higher, wanted).is_gt() && order(wanted, &higher).is_lt());
            }
        }
    }
}
