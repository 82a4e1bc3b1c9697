//! Turns every end that a process can catch into a call of one function.

use std::ffi::c_int;
use std::sync::OnceLock;
use std::time::Duration;
use std::{io, mem, panic, ptr};

/// Why the work cannot go on.
#[derive(Clone, Copy)]
pub enum Interruption<'a> {
    Timer,
    Panic(Option<&'a panic::Location<'a>>),
    /// The signal's name and usual cause.
    Signal(&'static str),
}

/// All other signals are blocked: a closed pipe or a file-size limit becomes an error of the write.
const CAUGHT: [(c_int, &str); 15] = [
    (libc::SIGALRM, "SIGALRM"),
    (libc::SIGSEGV, "SIGSEGV, a stack overflow or memory fault"),
    (libc::SIGBUS, "SIGBUS, as when the policy image is cut short while in use"),
    (libc::SIGABRT, "SIGABRT, as when memory runs out"),
    (libc::SIGILL, "SIGILL"),
    (libc::SIGFPE, "SIGFPE"),
    (libc::SIGTRAP, "SIGTRAP"),
    (libc::SIGSYS, "SIGSYS, a forbidden system call"),
    (libc::SIGXCPU, "SIGXCPU, the limit on processor time"),
    (libc::SIGHUP, "SIGHUP"),
    (libc::SIGINT, "SIGINT"),
    (libc::SIGQUIT, "SIGQUIT"),
    (libc::SIGTERM, "SIGTERM"),
    (libc::SIGUSR1, "SIGUSR1"),
    (libc::SIGUSR2, "SIGUSR2"),
];

const STACK_SIZE: usize = 256 << 10;
/// The handler's own stack, since the ordinary one may have overflowed.
static mut STACK: [u8; STACK_SIZE] = [0; STACK_SIZE];
static LAST_WORDS: OnceLock<fn(Interruption<'_>) -> !> = OnceLock::new();

/// From now on a panic, a fatal signal or the timer calls `last_words`, and may do so again while it
/// runs. It may allocate a little, but must take no lock. Only for a process with one thread.
pub fn intercept(last_words: fn(Interruption<'_>) -> !) -> io::Result<()> {
    _ = LAST_WORDS.set(last_words);
    panic::set_hook(Box::new(|panic| interrupt(Interruption::Panic(panic.location()))));
    // SAFETY: zero is a valid value of these C structures, every pointer outlives its call, and
    // only the kernel uses `STACK`.
    unsafe {
        let stack = libc::stack_t { ss_sp: (&raw mut STACK).cast(), ss_flags: 0, ss_size: STACK_SIZE };
        check(libc::sigaltstack(&stack, ptr::null_mut()))?;
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = on_signal as extern "C" fn(c_int) as usize;
        action.sa_flags = libc::SA_ONSTACK | libc::SA_NODEFER;
        let mut blocked: libc::sigset_t = mem::zeroed();
        libc::sigfillset(&mut blocked);
        for (signal, _) in CAUGHT {
            check(libc::sigaction(signal, &action, ptr::null_mut()))?;
            libc::sigdelset(&mut blocked, signal);
        }
        check(libc::sigprocmask(libc::SIG_SETMASK, &blocked, ptr::null_mut()))
    }
}

/// Interrupts after `delay`, and every second from then on. Replaces the previous timer.
pub fn set_timer(delay: Duration) {
    // Zero would switch the timer off.
    let delay = delay.max(Duration::from_micros(1));
    let timer = libc::itimerval {
        it_interval: libc::timeval { tv_sec: 1, tv_usec: 0 },
        it_value: libc::timeval { tv_sec: delay.as_secs() as _, tv_usec: delay.subsec_micros() as _ },
    };
    // SAFETY: `timer` outlives the call.
    if unsafe { libc::setitimer(libc::ITIMER_REAL, &timer, ptr::null_mut()) } != 0 {
        interrupt(Interruption::Signal("a timer that could not be set"));
    }
}

/// Makes a write to a closed pipe an error instead of the end of the process.
pub fn ignore_broken_pipes() {
    // SAFETY: ignoring a signal runs no code of ours.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
}

extern "C" fn on_signal(signal: c_int) {
    let name = CAUGHT.iter().find(|(caught, _)| *caught == signal).map_or("a signal", |(_, name)| name);
    interrupt(if signal == libc::SIGALRM { Interruption::Timer } else { Interruption::Signal(name) })
}

fn interrupt(cause: Interruption<'_>) -> ! {
    super::ALLOCATOR.open_reserve();
    match LAST_WORDS.get() {
        Some(last_words) => last_words(cause),
        None => super::exit(2),
    }
}

fn check(status: c_int) -> io::Result<()> {
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// As the release profile does, for a build without it: a thread that dies alone could leave the rest waiting.
pub fn abort_on_panic() {
    if cfg!(panic = "unwind") {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            report(panic);
            std::process::abort()
        }));
    }
}
