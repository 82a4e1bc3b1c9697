//! A plan as mounts, and bubblewrap started on them.

use std::env;
use std::ffi::OsStr;
use std::fs::Metadata;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use anyhow::{Context, Result, ensure};

use super::inside::SOCKET;
use super::placeholders::empty_content;
use super::plan::{Plan, Protection};
use super::sockets;
use crate::files::{self, Staged};
use crate::process::mounts::{self, Bind};
use crate::process::{child, isolation};

/// bubblewrap takes 9,000 arguments.
const MAX_MOUNTS: usize = 1500;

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

pub struct Launch<'a> {
    pub program: &'a Path,
    pub plan: &'a Plan,
    /// A real path that the plan closes. What covers other files is kept there.
    pub store: &'a Path,
    pub socket: &'a Path,
    pub words: &'a [&'a OsStr],
}

impl Launch<'_> {
    pub fn start(&self, variable: (&str, &str)) -> Result<Child> {
        let (binds, closed) = self.mounts()?;
        let count = binds.len() + closed.len();
        ensure!(
            count <= MAX_MOUNTS,
            "the rules need {count} mounts, and the limit is {MAX_MOUNTS}; a rule that ends in /** covers a directory with one"
        );
        let start = |ours: &[Bind], theirs: &[Bind]| {
            let mut command = self.command(theirs, &closed);
            if !ours.is_empty() {
                mounts::make_before(&mut command, ours)?;
            }
            let hides_abstract_sockets = isolation::restrict(&mut command)?;
            ensure!(
                hides_abstract_sockets || !sockets::has_abstract_bus(),
                "the session bus is an abstract socket, which only Landlock in Linux 6.12 or later can hide"
            );
            Ok(child::tie_to_us(command.env(variable.0, variable.1)).spawn()?)
        };
        // Some systems let only bubblewrap mount. It is slower, and cannot mount on a link.
        let started = start(&binds, &[]).or_else(|error: anyhow::Error| match self.plan.links().next() {
            // It would create the missing file.
            _ if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::NotFound) => {
                Err(error.context("a file was removed while it was being covered"))
            }
            Some(link) => Err(error.context(format!("cannot keep the link {} in place", link.display()))),
            None => start(&[], &binds),
        });
        started.context("nothing was run")
    }

    /// The binds in order, and then the directories to close.
    fn mounts(&self) -> Result<(Vec<Bind>, Vec<&Path>)> {
        let (view, empty) = (self.store.join("view"), self.store.join("empty"));
        for directory in [&view, &empty] {
            files::create_private_directory(directory)?;
        }
        // A directory that is a mount point in any view cannot be renamed. In the ordinary view it is
        // none, so files still move in and out of it.
        let mut binds = vec![Bind { from: "/".into(), to: view.clone(), read_only: false }];
        for parent in self.plan.parents() {
            binds.push(Bind {
                from: empty.clone(),
                to: view.join(parent.strip_prefix("/")?),
                read_only: false,
            });
        }
        let mut cover =
            |from: &Path, to: &Path| binds.push(Bind { from: from.into(), to: to.into(), read_only: true });
        self.plan.links().for_each(|link| cover(link, link));
        let (unreadable, mut closed) = (self.stored("", 0)?, Vec::new());
        for (path, protection) in self.plan.covers() {
            match protection {
                Protection::ReadOnly => cover(path, path),
                Protection::StandIn => {
                    cover(&self.stored(empty_content(path).unwrap_or_default(), 0o444)?, path)
                }
                Protection::Closed if path.is_dir() => closed.push(path),
                Protection::Closed => cover(&unreadable, path),
            }
        }
        Ok((binds, closed))
    }

    fn command(&self, binds: &[Bind], closed: &[&Path]) -> Command {
        let mut command = Command::new(self.program);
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
        for Bind { from, to, read_only } in binds {
            command.arg(if *read_only { "--ro-bind" } else { "--bind" }).args([from, to]);
        }
        for directory in closed {
            command.args(["--perms", "0000", "--tmpfs"]).arg(directory).arg("--remount-ro").arg(directory);
        }
        command
            .arg("--ro-bind")
            .arg(self.socket)
            .args([SOCKET, "--remount-ro", "/dev", "--"])
            .args(self.words);
        command
    }

    fn stored(&self, content: &str, mode: u32) -> Result<PathBuf> {
        let path = self.store.join(format!("cover-{mode:o}-{}", content.len()));
        let is_right =
            |file: Metadata| file.len() == content.len() as u64 && file.permissions().mode() & 0o777 == mode;
        if !path.metadata().is_ok_and(is_right) {
            // Replacing the one that a parallel run is mounting would make that run fail.
            let staged = Staged::unsynced(&path, content.as_bytes(), mode)?;
            let placed = if path.exists() { staged.replace() } else { staged.create() };
            ensure!(path.metadata().is_ok_and(is_right), "cannot write {}: {placed:?}", path.display());
        }
        Ok(path)
    }
}
