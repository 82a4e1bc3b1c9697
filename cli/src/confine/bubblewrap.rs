//! A plan as a command line of bubblewrap.

use std::env;
use std::ffi::OsStr;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::inside::SOCKET;
use super::placeholders::empty_content;
use super::plan::{Plan, Protection};
use crate::files::Staged;

/// bubblewrap takes 9,000 arguments, and each mount costs more than the one before.
const MAX_MOUNTS: usize = 1500;
/// A second view of every file, itself covered in the end.
const PINS: &str = "/dev/.cyberboar/pins";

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

/// Ends in `--`. The files that cover others are kept in `store`.
pub fn command(program: &Path, plan: &Plan, store: &Path, socket: &Path) -> Result<Command> {
    let (covers, parents): (Vec<_>, Vec<_>) = (plan.covers().collect(), plan.parents().collect());
    let mounts = covers.len() + parents.len();
    ensure!(
        mounts <= MAX_MOUNTS,
        "the rules need {mounts} mounts, and the limit is {MAX_MOUNTS}; a rule that ends in /** covers a directory with one"
    );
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
    let mut add = |words: &[&dyn AsRef<OsStr>]| _ = command.args(words.iter().map(|word| word.as_ref()));

    // A directory that is a mount point in any view cannot be renamed. In the ordinary view it is none,
    // so files still move in and out of it.
    add(&[&"--bind", &"/", &PINS]);
    for parent in parents {
        add(&[&"--tmpfs", &Path::new(PINS).join(parent.strip_prefix("/")?)]);
    }
    add(&[&"--perms", &"0000", &"--tmpfs", &PINS, &"--remount-ro", &PINS]);

    let closed = stored(store, "", 0)?;
    for (path, protection) in covers {
        match protection {
            Protection::ReadOnly => add(&[&"--ro-bind", &path, &path]),
            Protection::StandIn => {
                add(&[&"--ro-bind", &stored(store, empty_content(path).unwrap_or_default(), 0o444)?, &path])
            }
            Protection::Closed if path.is_dir() => {
                add(&[&"--perms", &"0000", &"--tmpfs", &path, &"--remount-ro", &path])
            }
            Protection::Closed => add(&[&"--ro-bind", &closed, &path]),
        }
    }
    add(&[&"--ro-bind", &socket, &SOCKET, &"--remount-ro", &"/dev", &"--"]);
    Ok(command)
}

fn stored(store: &Path, content: &str, mode: u32) -> Result<PathBuf> {
    let path = store.join(format!("cover-{mode:o}-{}", content.len()));
    let is_right = |file: std::fs::Metadata| {
        file.len() == content.len() as u64 && file.permissions().mode() & 0o777 == mode
    };
    if !path.metadata().is_ok_and(is_right) {
        // Replacing the one that a parallel run is mounting would make that run fail.
        let staged = Staged::unsynced(&path, content.as_bytes(), mode)?;
        let placed = if path.exists() { staged.replace() } else { staged.create() };
        ensure!(path.metadata().is_ok_and(is_right), "cannot write {}: {placed:?}", path.display());
    }
    Ok(path)
}
