//! Mounts made from outside in a namespace of our own user. bubblewrap could make most of them, but it
//! reads the whole mount table after each, and it follows links.

use std::ffi::{CStr, c_int};
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use libc::AT_FDCWD;

use super::isolation::{c_path, check};

const NS_GET_USERNS: u32 = 0xb701;
const OPEN_TREE_CLONE: c_int = 1;
const MOVE_MOUNT_F_EMPTY_PATH: c_int = 4;
const MOUNT_ATTR_RDONLY: u64 = 1;

/// Read-only throughout. Neither end is followed if it is a link.
pub struct Bind {
    pub from: PathBuf,
    pub to: PathBuf,
}

/// Makes all of them in the mount namespace of `process`, or fails.
pub fn make_for(process: u32, binds: &[Bind]) -> io::Result<()> {
    let binds = binds.iter().map(|bind| Ok((c_path(&bind.from)?, c_path(&bind.to)?)));
    let binds = binds.collect::<io::Result<Vec<_>>>()?;
    let mounts = File::open(format!("/proc/{process}/ns/mnt"))?;
    // SAFETY: the request takes no argument, and the new descriptor has no other owner.
    let owner = unsafe {
        OwnedFd::from_raw_fd(check(libc::ioctl(mounts.as_raw_fd(), NS_GET_USERNS as _).into())? as c_int)
    };
    let make = move || {
        for (namespace, kind) in
            [(owner.as_raw_fd(), libc::CLONE_NEWUSER), (mounts.as_raw_fd(), libc::CLONE_NEWNS)]
        {
            // SAFETY: `setns` touches no memory.
            check(unsafe { libc::setns(namespace, kind) }.into())?;
        }
        binds.iter().try_for_each(|(from, to)| bind(from, to))?;
        super::exit(0)
    };
    // Only a process with one thread may enter. It never gets as far as running a program.
    // SAFETY: the closure makes system calls only, and allocates nothing.
    let status = unsafe { Command::new("/").pre_exec(make).status() }?;
    if status.success() { Ok(()) } else { Err(io::Error::other(format!("mounting ended with {status}"))) }
}

fn bind(from: &CStr, to: &CStr) -> io::Result<()> {
    let cloning = OPEN_TREE_CLONE | libc::O_CLOEXEC | libc::AT_SYMLINK_NOFOLLOW | libc::AT_RECURSIVE;
    let attributes: [u64; 4] = [MOUNT_ATTR_RDONLY, 0, 0, 0];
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
