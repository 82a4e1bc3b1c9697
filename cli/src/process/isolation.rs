//! The parts of confinement that bubblewrap does not offer.

use std::ffi::{CStr, CString, c_int, c_long};
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::ptr;

use libc::{AT_FDCWD, sock_filter};

const OPEN_TREE_CLONE: c_int = 1;
const MOVE_MOUNT_F_EMPTY_PATH: c_int = 4;
const MOUNT_ATTR_RDONLY_NOSUID_NODEV: u64 = 7;
const LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET: u64 = 1;

/// The number of `ioctl` for each `AUDIT_ARCH` that this processor runs.
#[cfg(target_arch = "x86_64")]
const IOCTL: &[(u32, u32)] = &[(0xc000_003e, 16), (0xc000_003e, 0x4000_0202), (0x4000_0003, 54)];
#[cfg(target_arch = "aarch64")]
const IOCTL: &[(u32, u32)] = &[(0xc000_00b7, 29), (0x4000_0028, 54)];
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const IOCTL: &[(u32, u32)] = &[];

/// Before `command` runs: holds our signals, makes `links` irremovable, and forbids typing into the
/// terminal. Says whether abstract sockets outside are out of reach too.
pub fn restrict(command: &mut Command, links: &[&Path]) -> io::Result<bool> {
    if IOCTL.is_empty() {
        return Err(io::Error::other("--confine supports x86-64 and ARM64 only"));
    }
    let links = links.iter().map(|link| c_path(link)).collect::<io::Result<Vec<_>>>()?;
    // SAFETY: `getegid` has no preconditions.
    let [users, groups] = [super::user(), unsafe { libc::getegid() }].map(|id| format!("{id} {id} 1"));
    let (scope, mut filter) = (abstract_socket_scope(), terminal_filter());
    let has_scope = scope.is_some();
    let prepare = move || {
        super::child::hold_signals(true);
        if !links.is_empty() {
            enter_namespaces(&users, &groups)?;
            links.iter().try_for_each(|link| mount_on_itself(link))?;
        }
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

fn enter_namespaces(users: &str, groups: &str) -> io::Result<()> {
    // SAFETY: the paths end in NUL, and each text outlives the call that is given its length.
    unsafe {
        check(libc::unshare(libc::CLONE_NEWUSER | libc::CLONE_NEWNS).into())?;
        for (path, text) in [
            (c"/proc/self/setgroups", "deny"),
            (c"/proc/self/uid_map", users),
            (c"/proc/self/gid_map", groups),
        ] {
            let file = check(libc::open(path.as_ptr(), libc::O_WRONLY | libc::O_CLOEXEC).into())?;
            check(libc::write(file as c_int, text.as_ptr().cast(), text.len()) as c_long)?;
        }
    }
    Ok(())
}

/// It still works as a link. bubblewrap would follow it and mount on its target.
fn mount_on_itself(link: &CStr) -> io::Result<()> {
    let flags = OPEN_TREE_CLONE | libc::O_CLOEXEC | libc::AT_SYMLINK_NOFOLLOW;
    // SAFETY: the paths end in NUL, the attributes outlive their call, and the descriptor has no other owner.
    unsafe {
        let tree =
            OwnedFd::from_raw_fd(
                check(libc::syscall(libc::SYS_open_tree, AT_FDCWD, link.as_ptr(), flags))? as c_int
            );
        let (from, to) = (c"".as_ptr(), link.as_ptr());
        // bubblewrap would try to add these by path, and so to the link's target.
        let attributes: [u64; 4] = [MOUNT_ATTR_RDONLY_NOSUID_NODEV, 0, 0, 0];
        let (size, attributes) = (size_of_val(&attributes), attributes.as_ptr());
        check(libc::syscall(
            libc::SYS_mount_setattr,
            tree.as_raw_fd(),
            from,
            libc::AT_EMPTY_PATH,
            attributes,
            size,
        ))?;
        check(libc::syscall(
            libc::SYS_move_mount,
            tree.as_raw_fd(),
            from,
            AT_FDCWD,
            to,
            MOVE_MOUNT_F_EMPTY_PATH,
        ))
        .map(drop)
    }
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

fn c_path(path: &Path) -> io::Result<CString> {
    Ok(CString::new(path.as_os_str().as_bytes())?)
}

fn check(result: c_long) -> io::Result<c_long> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
