//! The parts of confinement that bubblewrap does not offer.

use std::ffi::{CString, c_int, c_long};
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::ptr;

use libc::sock_filter;

const LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET: u64 = 1;

/// The number of `ioctl` for each `AUDIT_ARCH` that this processor runs.
#[cfg(target_arch = "x86_64")]
const IOCTL: &[(u32, u32)] = &[(0xc000_003e, 16), (0xc000_003e, 0x4000_0202), (0x4000_0003, 54)];
#[cfg(target_arch = "aarch64")]
const IOCTL: &[(u32, u32)] = &[(0xc000_00b7, 29), (0x4000_0028, 54)];
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const IOCTL: &[(u32, u32)] = &[];

/// Before `command` runs: holds our signals, and forbids typing into the
/// terminal. Says whether abstract sockets outside are out of reach too.
pub fn restrict(command: &mut Command) -> io::Result<bool> {
    if IOCTL.is_empty() {
        return Err(io::Error::other("--confine supports x86-64 and ARM64 only"));
    }
    let (scope, mut filter) = (abstract_socket_scope(), terminal_filter());
    let has_scope = scope.is_some();
    let prepare = move || {
        super::child::hold_signals(true);
        let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
        // SAFETY: `program` and the filter outlive their call, and the others take no pointer.
        unsafe {
            check(libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0).into())?;
            check(libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &raw const program).into())?;
            scope.iter().try_for_each(|scope| {
                check(libc::syscall(libc::SYS_landlock_restrict_self, scope.as_raw_fd(), 0)).map(drop)
            })
        }
    };
    // SAFETY: the closure makes system calls only, and allocates nothing.
    unsafe { command.pre_exec(prepare) };
    Ok(has_scope)
}

fn abstract_socket_scope() -> Option<OwnedFd> {
    // Nothing about files, nothing about the network, and one scope.
    let rules = [0, 0, LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET];
    // SAFETY: `rules` outlives the call, and the new descriptor has no other owner.
    unsafe {
        let ruleset =
            check(libc::syscall(libc::SYS_landlock_create_ruleset, rules.as_ptr(), size_of_val(&rules), 0));
        Some(OwnedFd::from_raw_fd(ruleset.ok()? as c_int))
    }
}

/// Text pushed into the terminal would be run by the shell outside. bubblewrap's remedy, a new session,
/// would take the terminal from an interactive agent.
fn terminal_filter() -> Vec<sock_filter> {
    const NUMBER: u32 = 0;
    const ARCHITECTURE: u32 = 4;
    const REQUEST: u32 = 24;
    let step = |code: u32, k, jt, jf| sock_filter { code: code as u16, jt, jf, k };
    let load = |offset| step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset, 0, 0);
    let skip =
        |value, if_equal, if_not| step(libc::BPF_JMP | libc::BPF_JEQ | libc::BPF_K, value, if_equal, if_not);
    let answer = |action| step(libc::BPF_RET | libc::BPF_K, action, 0, 0);
    let refuse_in = |&(architecture, ioctl)| {
        [
            load(ARCHITECTURE),
            skip(architecture, 0, 6),
            load(NUMBER),
            skip(ioctl, 0, 4),
            load(REQUEST),
            skip(libc::TIOCSTI as u32, 1, 0),
            skip(libc::TIOCLINUX as u32, 0, 1),
            answer(libc::SECCOMP_RET_ERRNO | libc::EPERM as u32),
        ]
    };
    IOCTL.iter().flat_map(refuse_in).chain([answer(libc::SECCOMP_RET_ALLOW)]).collect()
}

/// The process at the other end, as we number it.
pub fn peer(stream: &UnixStream) -> io::Result<u32> {
    let mut peer = libc::ucred { pid: 0, uid: 0, gid: 0 };
    let mut size = size_of_val(&peer) as libc::socklen_t;
    // SAFETY: the kernel writes at most `size` bytes to `peer`.
    let status = unsafe {
        libc::getsockopt(
            stream.as_raw_fd(),
            libc::SOL_SOCKET,
            libc::SO_PEERCRED,
            ptr::from_mut(&mut peer).cast(),
            &mut size,
        )
    };
    check(status.into()).map(|_| peer.pid as u32)
}

/// A name that nothing listens on.
pub fn create_socket_file(path: &Path) -> io::Result<()> {
    // SAFETY: the path ends in NUL and outlives the call.
    check(unsafe { libc::mknod(c_path(path)?.as_ptr(), libc::S_IFSOCK | 0o600, 0) }.into()).map(drop)
}

pub fn could_write(directory: &Path) -> bool {
    could(directory, libc::W_OK)
}

pub fn could_enter(directory: &Path) -> bool {
    could(directory, libc::X_OK)
}

/// Now, or after changing the mode.
fn could(path: &Path, access: c_int) -> bool {
    // SAFETY: the path ends in NUL and outlives the call.
    c_path(path).is_ok_and(|path| unsafe { libc::access(path.as_ptr(), access) } == 0)
        || path.metadata().is_ok_and(|file| file.uid() == super::user())
}

pub(super) fn c_path(path: &Path) -> io::Result<CString> {
    Ok(CString::new(path.as_os_str().as_bytes())?)
}

pub(super) fn check(result: c_long) -> io::Result<c_long> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
