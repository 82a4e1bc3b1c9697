//! A plan as mounts.

use std::fs::{DirBuilder, Metadata};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::placeholders::empty_content;
use super::plan::{Plan, Protection};
use crate::files::Staged;
use crate::process::mounts::Bind;

/// Half of what Linux allows a namespace by default.
const MAX_MOUNTS: usize = 50_000;

/// In order. `store` is a real path that the plan closes; what covers other files is kept there.
pub fn binds(plan: &Plan, store: &Path) -> Result<Vec<Bind>> {
    let (view, closed) = (store.join("view"), store.join("closed"));
    for (directory, mode) in [(&view, 0o700), (&closed, 0)] {
        DirBuilder::new().recursive(true).mode(mode).create(directory)?;
    }
    let mut binds = Vec::new();
    let mut cover = |from: &Path, to: &Path| binds.push(Bind { from: from.into(), to: to.into() });

    // A directory that is a mount point in any view cannot be renamed. In the ordinary view it is none,
    // so files still move in and out of it.
    cover("/".as_ref(), &view);
    for parent in plan.parents() {
        cover(&closed, &view.join(parent.strip_prefix("/")?));
    }
    plan.links().for_each(|link| cover(link, link));
    let unreadable = stored(store, "", 0)?;
    let mut covers: Vec<_> = plan.covers().collect();
    covers.sort_by_key(|&(path, protection)| protection == Protection::Closed && store.starts_with(path));
    for (path, protection) in covers {
        match protection {
            Protection::ReadOnly => cover(path, path),
            Protection::StandIn => {
                cover(&stored(store, empty_content(path).unwrap_or_default(), 0o444)?, path)
            }
            Protection::Closed => cover(if path.is_dir() { &closed } else { &unreadable }, path),
        }
    }
    ensure!(
        binds.len() <= MAX_MOUNTS,
        "the rules need {} mounts, and the limit is {MAX_MOUNTS}; a rule that ends in /** covers a directory with one",
        binds.len()
    );
    Ok(binds)
}

fn stored(store: &Path, content: &str, mode: u32) -> Result<PathBuf> {
    let path = store.join(format!("cover-{mode:o}-{}", content.len()));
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
