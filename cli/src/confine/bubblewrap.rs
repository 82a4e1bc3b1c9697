//! bubblewrap, which makes the namespaces and takes away every privilege.

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::inside::SOCKET;
use super::sockets;
use crate::process::isolation;

/// One that the confined command could have put in place is passed over.
pub fn find(workspaces: &[PathBuf]) -> Result<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let is_trusted = |directory: &PathBuf| {
        directory.is_absolute()
            && !workspaces.iter().any(|it| it.parent().is_some() && directory.starts_with(it))
    };
    let is_program = |path: &PathBuf| {
        path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    let found =
        env::split_paths(&path).filter(is_trusted).map(|directory| directory.join("bwrap")).find(is_program);
    found.context(
        "--confine needs bubblewrap 0.8 or later, and there is no bwrap on the PATH; nothing was run",
    )
}

/// Ends in `--`.
pub fn command(program: &Path, socket: &Path) -> Result<Command> {
    let mut command = Command::new(program);
    // With a user namespace of its own, a process could drop the mounts that keep names in place.
    command.args([
        "--unshare-user",
        "--disable-userns",
        "--unshare-pid",
        "--die-with-parent",
        "--cap-drop",
        "ALL",
    ]);
    command.args(["--bind", "/", "/", "--dev", "/dev", "--proc", "/proc"]);
    command.args(["--ro-bind-try", "/sys", "/sys", "--bind-try", "/dev/shm", "/dev/shm"]);
    command.arg("--ro-bind").arg(socket).args([SOCKET, "--remount-ro", "/dev"]);
    // A directory that was entered before it was covered would stay open.
    command.args(["--chdir", "/", "--"]);
    let hides_abstract_sockets = isolation::restrict(&mut command)?;
    ensure!(
        hides_abstract_sockets || !sockets::has_abstract_bus(),
        "the session bus is an abstract socket, which only Landlock in Linux 6.12 or later can hide; nothing was run"
    );
    Ok(command)
}
