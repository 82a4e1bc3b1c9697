//! Mounts made in a namespace of a child's own, between `fork` and `exec`. bubblewrap can make most of
//! them too, but reads the whole mount table after each.

use std::ffi::{CStr, CString, c_int, c_long};
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use libc::AT_FDCWD;

use super::isolation::{c_path, check};

const OPEN_TREE_CLONE: c_int = 1;
const MOVE_MOUNT_F_EMPTY_PATH: c_int = 4;
const MOUNT_ATTR_RDONLY: u64 = 1;
/// bubblewrap would otherwise add these by path, and so to a link's target.
const MOUNT_ATTR_NOSUID_NODEV: u64 = 6;

/// Neither end is followed if it is a link.
pub struct Bind {
    pub from: PathBuf,
    pub to: PathBuf,
    pub read_only: bool,
}

/// If one cannot be made, starting the command fails.
pub fn make_before(command: &mut Command, binds: &[Bind]) -> io::Result<()> {
    let prepare = |bind: &Bind| Ok((c_path(&bind.from)?, c_path(&bind.to)?, bind.read_only));
    let binds = binds.iter().map(prepare).collect::<io::Result<Vec<(CString, CString, bool)>>>()?;
    // SAFETY: `getegid` has no preconditions.
    let [users, groups] = [super::user(), unsafe { libc::getegid() }].map(|id| format!("{id} {id} 1"));
    let make = move || {
        enter_namespaces(&users, &groups)?;
        binds.iter().try_for_each(|(from, to, read_only)| bind(from, to, *read_only))
    };
    // SAFETY: the closure makes system calls only, and allocates nothing.
    unsafe { command.pre_exec(make) };
    Ok(())
}

fn enter_namespaces(users: &str, groups: &str) -> io::Result<()> {
    let maps =
        [(c"/proc/self/setgroups", "deny"), (c"/proc/self/uid_map", users), (c"/proc/self/gid_map", groups)];
    // SAFETY: the paths end in NUL, and each text outlives the call that is given its length.
    unsafe {
        check(libc::unshare(libc::CLONE_NEWUSER | libc::CLONE_NEWNS).into())?;
        for (path, text) in maps {
            let file = check(libc::open(path.as_ptr(), libc::O_WRONLY | libc::O_CLOEXEC).into())?;
            check(libc::write(file as c_int, text.as_ptr().cast(), text.len()) as c_long)?;
        }
    }
    Ok(())
}

fn bind(from: &CStr, to: &CStr, read_only: bool) -> io::Result<()> {
    let cloning = OPEN_TREE_CLONE | libc::O_CLOEXEC | libc::AT_SYMLINK_NOFOLLOW | libc::AT_RECURSIVE;
    let attributes: [u64; 4] =
        [MOUNT_ATTR_NOSUID_NODEV | if read_only { MOUNT_ATTR_RDONLY } else { 0 }, 0, 0, 0];
    let (itself, throughout) = (c"".as_ptr(), libc::AT_EMPTY_PATH | libc::AT_RECURSIVE);
    // SAFETY: the paths end in NUL, the attributes outlive their call, and the descriptor has no other owner.
    unsafe {
        let owner =
            OwnedFd::from_raw_fd(
                check(libc::syscall(libc::SYS_open_tree, AT_FDCWD, from.as_ptr(), cloning))? as c_int,
            );
        let (tree, size) = (owner.as_raw_fd(), size_of_val(&attributes));
        check(libc::syscall(libc::SYS_mount_setattr, tree, itself, throughout, attributes.as_ptr(), size))?;
        check(libc::syscall(
            libc::SYS_move_mount,
            tree,
            itself,
            AT_FDCWD,
            to.as_ptr(),
            MOVE_MOUNT_F_EMPTY_PATH,
        ))
        .map(drop)
    }
}
