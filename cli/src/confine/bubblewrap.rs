//! bubblewrap, which makes the namespaces and takes away every privilege.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::inside::SOCKET;
use super::{programs, sockets};
use crate::process::isolation;

pub fn find(workspaces: &[PathBuf]) -> Result<PathBuf> {
    programs::find("bwrap", workspaces).context(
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
