//! The programs that `run` starts outside the confinement.

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

/// One that the confined command could have put in a workspace is passed over.
pub fn find(name: &str, workspaces: &[PathBuf]) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let is_trusted = |directory: &PathBuf| {
        directory.is_absolute()
            && !workspaces.iter().any(|it| it.parent().is_some() && directory.starts_with(it))
    };
    let is_program = |path: &PathBuf| {
        path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    env::split_paths(&path).filter(is_trusted).map(|directory| directory.join(name)).find(is_program)
}
