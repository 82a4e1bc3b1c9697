//! How a service ends: at once on SIGINT or SIGTERM, unless it is in the middle of writing files.

use std::ffi::c_int;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

static BUSY: AtomicBool = AtomicBool::new(false);
static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on SIGINT and SIGTERM end the process with status 0.
pub fn on_request() {
    for signal in [libc::SIGINT, libc::SIGTERM] {
        // SAFETY: the handler only uses atomics and `_exit`.
        unsafe { libc::signal(signal, request as extern "C" fn(c_int) as usize) };
    }
}

/// Lets `work` finish first.
pub fn not_during<T>(work: impl FnOnce() -> T) -> T {
    let nested = BUSY.swap(true, SeqCst);
    let result = work();
    BUSY.store(nested, SeqCst);
    exit_if_due();
    result
}

extern "C" fn request(_: c_int) {
    REQUESTED.store(true, SeqCst);
    exit_if_due();
}

fn exit_if_due() {
    if REQUESTED.load(SeqCst) && !BUSY.load(SeqCst) {
        super::exit(0);
    }
}
