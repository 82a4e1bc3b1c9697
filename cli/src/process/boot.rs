//! Tells one boot of the machine from the next by its clocks, which cost no system call.

use std::time::{SystemTime, UNIX_EPOCH};

/// A clock that starts at boot and counts sleep too.
#[cfg(target_os = "linux")]
const SINCE_BOOT: libc::clockid_t = libc::CLOCK_BOOTTIME;
#[cfg(not(target_os = "linux"))]
const SINCE_BOOT: libc::clockid_t = libc::CLOCK_MONOTONIC;

/// In seconds. No machine restarts faster, and rounding stays below it.
const TOLERANCE: u64 = 3;

#[derive(Clone, Copy)]
pub struct Boot {
    /// Seconds since 1970.
    pub started: u64,
    pub uptime: u64,
}

impl Boot {
    pub fn now() -> Self {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: `time` outlives the call.
        unsafe { libc::clock_gettime(SINCE_BOOT, &mut time) };
        let uptime = time.tv_sec as u64;
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        Self { started: now.saturating_sub(uptime), uptime }
    }

    /// Setting the clock looks like a restart as well.
    pub fn continues(self, earlier: Self) -> bool {
        self.uptime >= earlier.uptime && self.started.abs_diff(earlier.started) <= TOLERANCE
    }
}
