//! The process itself: entry, exit, memory and signals. All of the binary's `unsafe` is here.
#![allow(unsafe_code)]

mod arena;
mod boot;
pub mod child;
#[cfg(target_os = "linux")]
pub mod isolation;
#[cfg(target_os = "linux")]
pub mod mounts;
#[cfg(any(test, wraps_musl))]
mod short;
pub mod signals;
mod spares;
pub mod stop;
pub mod terminal;

use std::ffi::{CStr, OsStr, c_char, c_int};
use std::fs::File;
use std::io;
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use arena::ALLOCATOR;
pub use boot::Boot;

#[cfg_attr(not(test), unsafe(no_mangle))]
#[cfg_attr(test, expect(dead_code, reason = "the test harness has its own entry"))]
extern "C" fn main(count: c_int, words: *const *const c_char) -> c_int {
    occupy_closed_streams();
    let words: Vec<&OsStr> = (1..count as usize)
        // SAFETY: the C runtime passes `count` strings that last as long as the process.
        .map(|index| OsStr::from_bytes(unsafe { CStr::from_ptr(*words.add(index)) }.to_bytes()))
        .collect();
    exit(crate::commands::run(&words))
}

/// Lets memory be spent for speed.
pub fn expect_short_run() {
    ALLOCATOR.allow_widening();
}

/// Ends the process at once. Nothing is flushed or dropped.
pub fn exit(status: u8) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(status.into()) }
}

/// A standard stream without buffer or lock, which a signal handler may use too.
#[derive(Clone, Copy)]
pub enum Stream {
    Input = 0,
    Output = 1,
    Error = 2,
}

impl Stream {
    pub fn file(self) -> ManuallyDrop<File> {
        // SAFETY: the descriptor is open from `main` on, and `ManuallyDrop` keeps it so.
        ManuallyDrop::new(unsafe { File::from_raw_fd(self as c_int) })
    }
}

/// Otherwise the next file opened would become the stream, and an answer could land in the audit log.
/// The stand-in is read-only, so that writing to it still fails.
fn occupy_closed_streams() {
    for descriptor in 0..3 {
        // SAFETY: neither call touches our memory, and the path ends in NUL.
        unsafe {
            if libc::fcntl(descriptor, libc::F_GETFD) == -1
                && libc::open(c"/dev/null".as_ptr(), libc::O_RDONLY) == -1
            {
                exit(2);
            }
        }
    }
}

pub fn user() -> u32 {
    // SAFETY: `geteuid` has no preconditions.
    unsafe { libc::geteuid() }
}

pub fn hostname() -> Option<String> {
    let mut name = [0; 256];
    // SAFETY: the call writes at most the length given.
    let status = unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len()) };
    Some(CStr::from_bytes_until_nul(&name).ok().filter(|_| status == 0)?.to_str().ok()?.to_owned())
}

/// The path by which this program was started; it may be a link.
pub fn executable() -> io::Result<PathBuf> {
    #[cfg(target_os = "linux")]
    {
        // The kernel left the path in our memory, which is cheaper than asking `/proc`.
        // SAFETY: `AT_EXECFN` is null or a string that lasts as long as the process.
        let started = unsafe {
            let path = libc::getauxval(libc::AT_EXECFN) as *const c_char;
            if path.is_null() { b"".as_slice() } else { CStr::from_ptr(path).to_bytes() }
        };
        if started.starts_with(b"/") && !started.starts_with(b"/dev/") && !started.starts_with(b"/proc/") {
            return Ok(OsStr::from_bytes(started).into());
        }
    }
    std::env::current_exe()
}
