//! Standing in for one child process: it gets our signals, and we end as it did.

use std::ffi::{c_int, c_void};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::SeqCst;
use std::{mem, ptr};

const PASSED_ON: [c_int; 8] = [
    libc::SIGHUP,
    libc::SIGINT,
    libc::SIGQUIT,
    libc::SIGTERM,
    libc::SIGUSR1,
    libc::SIGUSR2,
    libc::SIGALRM,
    libc::SIGWINCH,
];

static CHILD: AtomicI32 = AtomicI32::new(0);
/// A bit for each signal that came before the child was known.
static WAITING: AtomicI32 = AtomicI32::new(0);

/// Keeps signals for [`pass_signals_to`]. One that is ignored, as under `nohup`, stays so.
pub fn collect_signals() {
    // SAFETY: zero is a valid `sigaction`, the pointers outlive the calls, and the handler only
    // uses atomics and `kill`.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = on_signal as extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void) as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
        for signal in PASSED_ON {
            let mut present: libc::sigaction = mem::zeroed();
            libc::sigaction(signal, ptr::null(), &mut present);
            if present.sa_sigaction != libc::SIG_IGN {
                libc::sigaction(signal, &action, ptr::null_mut());
            }
        }
        // If it were ignored, the child's status would be thrown away.
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
    }
}

pub fn pass_signals_to(child: u32) {
    CHILD.store(child as i32, SeqCst);
    deliver();
}

/// For when the child is gone and its number may be given to another process.
pub fn stop_passing_signals() {
    CHILD.store(0, SeqCst);
}

extern "C" fn on_signal(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: with `SA_SIGINFO` the kernel passes a valid structure.
    let from_terminal = signal != libc::SIGHUP && unsafe { is_from_kernel(&*info) };
    // A terminal signals the whole process group, and twice would be once too often.
    if !from_terminal || CHILD.load(SeqCst) == 0 {
        WAITING.fetch_or(1 << signal, SeqCst);
        deliver();
    }
}

#[cfg(target_os = "linux")]
fn is_from_kernel(info: &libc::siginfo_t) -> bool {
    info.si_code == libc::SI_KERNEL && info.si_signo != libc::SIGALRM
}

#[cfg(not(target_os = "linux"))]
fn is_from_kernel(info: &libc::siginfo_t) -> bool {
    info.si_pid == 0 && info.si_signo != libc::SIGALRM
}

fn deliver() {
    let child = CHILD.load(SeqCst);
    let waiting = if child > 0 { WAITING.swap(0, SeqCst) } else { 0 };
    for signal in PASSED_ON.into_iter().filter(|signal| waiting & 1 << signal != 0) {
        // SAFETY: `kill` touches no memory.
        unsafe { libc::kill(child, signal) };
    }
}

/// Holds back the signals that are passed on, or lets them in again. A mask survives `exec`.
#[cfg(target_os = "linux")]
pub fn hold_signals(held: bool) {
    // SAFETY: the set is initialised before use and outlives the calls.
    unsafe {
        let mut set: libc::sigset_t = mem::zeroed();
        libc::sigemptyset(&mut set);
        PASSED_ON.into_iter().for_each(|signal| _ = libc::sigaddset(&mut set, signal));
        libc::sigprocmask(if held { libc::SIG_BLOCK } else { libc::SIG_UNBLOCK }, &set, ptr::null_mut());
    }
}

/// `SIGKILL` cannot be passed on, so Linux is asked to do it. Spawn from the main thread.
pub fn tie_to_us(command: &mut Command) -> &mut Command {
    let tie = || {
        // SAFETY: this request touches no memory.
        #[cfg(target_os = "linux")]
        unsafe {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL)
        };
        Ok(())
    };
    // SAFETY: the closure makes one system call, which is safe between `fork` and `exec`.
    unsafe { command.pre_exec(tie) }
}

/// As a shell reports it.
pub fn code(status: ExitStatus) -> u8 {
    status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8
}

/// Ends with the same status, or by the same signal.
pub fn end_like(status: ExitStatus) -> ! {
    if let Some(signal) = status.signal() {
        // SAFETY: the limit outlives its call, and the rest touch no memory.
        unsafe {
            // The core worth having is the child's.
            libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
    super::exit(code(status))
}
