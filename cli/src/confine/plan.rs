//! What is to be covered, by real path.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

const MAX_LINKS: usize = 40;
/// The confinement has its own.
const KERNEL_TREES: [&str; 3] = ["/dev", "/proc", "/sys"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Protection {
    ReadOnly,
    /// A placeholder, which reads as an empty file of its kind.
    StandIn,
    Closed,
}

#[derive(Default)]
pub struct Plan {
    covers: BTreeMap<PathBuf, Protection>,
    /// Links that lead to a guarded or read-only file, and so must not be replaced.
    links: BTreeSet<PathBuf>,
}

/// Where a path leads, whether or not anything is there.
pub struct Resolved {
    pub real: PathBuf,
    pub links: Vec<PathBuf>,
}

pub fn resolve(path: &Path) -> io::Result<Resolved> {
    let mut resolved = Resolved { real: "/".into(), links: Vec::new() };
    resolved.follow(path)?;
    Ok(resolved)
}

impl Resolved {
    fn follow(&mut self, path: &Path) -> io::Result<()> {
        for component in path.components() {
            if component == Component::ParentDir {
                self.real.pop();
                continue;
            }
            self.real.push(component);
            let Ok(target) = fs::read_link(&self.real) else { continue };
            self.links.push(self.real.clone());
            if self.links.len() > MAX_LINKS {
                return Err(io::Error::from_raw_os_error(libc::ELOOP));
            }
            self.real.pop();
            self.follow(&target)?;
        }
        self.real = self.real.components().collect();
        Ok(())
    }
}

pub fn is_kernel_tree(path: &Path) -> bool {
    KERNEL_TREES.iter().any(|tree| path.starts_with(tree)) && !path.starts_with("/dev/shm")
}

impl Plan {
    pub fn cover(&mut self, real: PathBuf, protection: Protection) {
        if !is_kernel_tree(&real) {
            let present = self.covers.entry(real).or_insert(protection);
            *present = protection.max(*present);
        }
    }

    pub fn keep_links(&mut self, links: Vec<PathBuf>) {
        self.links.extend(links.into_iter().filter(|link| !is_kernel_tree(link) && is_replaceable(link)));
    }

    fn above(&self, path: &Path) -> Option<Protection> {
        path.ancestors().skip(1).filter_map(|above| self.covers.get(above).copied()).max()
    }

    pub fn protection(&self, path: &Path) -> Option<Protection> {
        self.above(path).max(self.covers.get(path).copied())
    }

    /// Parents first, and without what a parent's cover already does.
    pub fn covers(&self) -> impl Iterator<Item = (&Path, Protection)> {
        let covers = self.covers.iter().map(|(path, &protection)| (path.as_path(), protection));
        covers.filter(|&(path, protection)| self.above(path) < Some(protection))
    }

    pub fn links(&self) -> impl Iterator<Item = &Path> {
        self.links.iter().map(PathBuf::as_path).filter(|link| self.above(link).is_none())
    }

    /// Directories that must keep their names, or a cover would move away with them. Children first.
    pub fn parents(&self) -> impl Iterator<Item = &Path> {
        let kept = self.covers().map(|(path, _)| path).chain(self.links());
        let parents: BTreeSet<_> = kept.flat_map(|path| path.ancestors().skip(1)).collect();
        parents.into_iter().rev().filter(|parent| self.protection(parent).is_none() && is_replaceable(parent))
    }
}

fn is_replaceable(path: &Path) -> bool {
    path.parent().is_some_and(crate::process::isolation::could_write)
}
