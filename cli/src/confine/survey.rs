//! Finds the files that the policy denies or makes read-only.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::fs::{self, FileType};
use std::io::ErrorKind;
use std::os::unix::fs::{DirEntryExt, MetadataExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::plan::{Plan, Protection, is_kernel_tree, resolve};
use super::rules::{Rules, text};
use crate::process::isolation;

const MAX_ENTRIES: usize = 5_000_000;
/// A name that only a wildcard matches.
const ANY_NAME: &str = "\u{1}";

/// Other people's code and toolchains below home: most of its files, and none of its secrets. A rule
/// that names a path inside one still finds it.
const DOWNLOADS: &[&str] = &[
    ".asdf",
    ".bun/install",
    ".cache",
    ".cargo/git",
    ".cargo/registry",
    ".conda/pkgs",
    ".gem/ruby",
    ".gradle/caches",
    ".local/lib",
    ".local/share/containers",
    ".local/share/flatpak",
    ".local/share/mise",
    ".local/share/pnpm",
    ".local/share/Steam",
    ".local/share/uv",
    ".m2/repository",
    ".npm",
    ".nvm",
    ".pyenv",
    ".rbenv",
    ".rustup",
    ".sdkman",
    "anaconda3",
    "go/pkg",
    "miniconda3",
    "miniforge3",
];
/// The same at any depth, outside the workspaces.
const DOWNLOAD_NAMES: &[&str] = &["node_modules", "site-packages"];

pub struct Survey<'a> {
    rules: Rules<'a>,
    workspaces: &'a [PathBuf],
    downloads: HashSet<PathBuf>,
    /// Where walks start, with how deep each goes.
    starts: BTreeMap<PathBuf, usize>,
    /// Targets of the links being followed, and of those outside every start that have been.
    following: Vec<PathBuf>,
    followed: HashSet<PathBuf>,
    /// Protected files that have other names, by inode and device.
    shared: HashMap<u64, (u64, Protection)>,
    /// The inodes of the unprotected files, for each directory.
    listed: Vec<(PathBuf, Vec<u64>)>,
    entries: usize,
    pub plan: Plan,
}

/// A file under the name by which the walk reached it.
#[derive(Clone, Copy)]
struct Entry<'a> {
    name: &'a str,
    real: &'a Path,
    kind: FileType,
    depth: usize,
    /// Whether rules for home or a workspace may apply.
    is_near: bool,
    /// From a guard or a directory above, whatever the rules say.
    floor: Option<Protection>,
}

impl<'a> Survey<'a> {
    /// `home` and `workspaces` are real paths.
    pub fn new(mut rules: Rules<'a>, home: &Path, workspaces: &'a [PathBuf], searched: &[PathBuf]) -> Self {
        let mut starts = std::mem::take(&mut rules.starts);
        starts.extend(workspaces.iter().chain(searched).map(|start| (start.clone(), usize::MAX)));
        Self {
            rules,
            workspaces,
            downloads: DOWNLOADS.iter().map(|path| home.join(path)).collect(),
            starts,
            following: Vec::new(),
            followed: HashSet::new(),
            shared: HashMap::new(),
            listed: Vec::new(),
            entries: 0,
            plan: Plan::default(),
        }
    }

    /// Protects an existing file or directory by its real path, with all that it holds.
    pub fn guard(&mut self, real: &Path, protection: Protection) -> Result<()> {
        self.start(&text(real), real, usize::MAX, Some(protection))
    }

    pub fn finish(mut self) -> Result<Plan> {
        for (start, depth) in self.starts.clone() {
            let Ok(resolved) = resolve(&start) else { continue };
            if self.rules.protection(&text(&start), true)? == Some(Protection::ReadOnly) {
                self.plan.keep_links(resolved.links);
            }
            self.start(&text(&start), &resolved.real, depth, None)?;
        }
        for (directory, inodes) in &self.listed {
            if !inodes.iter().any(|inode| self.shared.contains_key(inode)) {
                continue;
            }
            for entry in fs::read_dir(directory)?.flatten() {
                if let Some(&(device, protection)) = self.shared.get(&entry.ino())
                    && entry.metadata().is_ok_and(|file| file.dev() == device)
                {
                    self.plan.cover(entry.path(), protection);
                }
            }
        }
        Ok(self.plan)
    }

    fn start(&mut self, name: &str, real: &Path, depth: usize, floor: Option<Protection>) -> Result<()> {
        let Ok(file) = real.symlink_metadata() else { return Ok(()) };
        self.visit(Entry { name, real, kind: file.file_type(), depth, is_near: true, floor }).map(drop)
    }

    /// Gives the least protection of anything at or below the entry.
    fn visit(&mut self, entry: Entry<'_>) -> Result<Option<Protection>> {
        let own = self.rules.protection(entry.name, entry.is_near)?.max(entry.floor);
        if entry.kind.is_symlink() {
            self.link(entry, own)?;
        } else if entry.kind.is_dir() {
            return self.directory(entry, own);
        } else if let Some(protection) = own {
            if let Some(file) = entry.real.symlink_metadata().ok().filter(|file| file.nlink() > 1) {
                let known = self.shared.entry(file.ino()).or_insert((file.dev(), protection));
                known.1 = protection.max(known.1);
            }
            self.plan.cover(entry.real.into(), protection);
        }
        Ok(own)
    }

    fn link(&mut self, entry: Entry<'_>, own: Option<Protection>) -> Result<()> {
        if own.is_none() && !entry.real.is_dir() {
            return Ok(());
        }
        let Ok(resolved) = resolve(entry.real) else { return Ok(()) };
        let target = resolved.real;
        if entry.real.starts_with(&target) || self.following.contains(&target) {
            return Ok(());
        }
        if own == Some(Protection::ReadOnly) {
            self.plan.keep_links(resolved.links);
        }
        // Under its real name the target meets the rules that match anywhere, if a walk gets there.
        let leaves_workspace = self.is_in_workspace(entry.real)
            && !self.starts.iter().any(|(start, &depth)| depth == usize::MAX && target.starts_with(start));
        if own.is_some()
            || self.rules.protect_below(entry.name)?
            || leaves_workspace && self.followed.insert(target.clone())
        {
            self.following.push(target.clone());
            self.start(entry.name, &target, entry.depth, entry.floor)?;
            self.following.pop();
        }
        Ok(())
    }

    fn is_in_workspace(&self, real: &Path) -> bool {
        self.workspaces.iter().any(|workspace| real.starts_with(workspace))
    }

    fn directory(&mut self, entry: Entry<'_>, own: Option<Protection>) -> Result<Option<Protection>> {
        // A rule that matches a directory need not match what is in it.
        let throughout = |rules: &dyn Fn(&str) -> Result<Option<Protection>>| {
            let child = format!("{}/{ANY_NAME}", entry.name);
            let least = rules(entry.name)?.min(rules(&child)?).min(rules(&format!("{child}/{ANY_NAME}"))?);
            anyhow::Ok(least.max(entry.floor))
        };
        let (by_all, by_lists) = match own {
            None => (None, None),
            _ => (
                throughout(&|name| self.rules.protection(name, true))?,
                throughout(&|name| self.rules.listed(name, true))?,
            ),
        };
        let least = self.children(entry, by_all.is_some())?;
        // An exception keeps a denied directory open. Under the policy's own rule nothing new may appear in
        // it; under a pack's, ssh can still keep its known hosts and sockets there.
        let protection =
            if least.is_some() { by_all.min(least) } else { by_lists.min(Some(Protection::ReadOnly)) };
        protection.into_iter().for_each(|protection| self.plan.cover(entry.real.into(), protection));
        Ok(protection.min(least))
    }

    fn children(&mut self, parent: Entry<'_>, is_protected: bool) -> Result<Option<Protection>> {
        let mut least = Some(Protection::Closed);
        if parent.depth == 0 || is_kernel_tree(parent.real) {
            return Ok(least);
        }
        let listing = match fs::read_dir(parent.real) {
            Ok(listing) => listing,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(least),
            // What cannot be searched might hold anything, and its owner could open it again.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                if isolation::could_enter(parent.real) {
                    self.plan.cover(parent.real.into(), Protection::Closed);
                }
                return Ok(least);
            }
            Err(error) => {
                return Err(error).with_context(|| format!("cannot search {}", parent.real.display()));
            }
        };
        let (mut name, mut real, mut inodes) =
            (format!("{}/", parent.name), parent.real.to_owned(), Vec::new());
        let is_near = parent.is_near && self.rules.are_near(parent.name)?;
        for child in listing {
            let child = child.with_context(|| format!("cannot search {}", parent.real.display()))?;
            self.entries += 1;
            ensure!(
                self.entries <= MAX_ENTRIES,
                "there are over {MAX_ENTRIES} files to search, as in {}",
                parent.name
            );
            let (file_name, Ok(kind)) = (child.file_name(), child.file_type()) else { continue };
            name.truncate(parent.name.len() + 1);
            name.push_str(&file_name.to_string_lossy());
            real.push(&file_name);
            if is_protected || !kind.is_dir() || !self.is_left_out(&name, &real, &file_name)? {
                let found = self.visit(Entry {
                    name: &name,
                    real: &real,
                    kind,
                    depth: deeper(parent.depth),
                    is_near,
                    floor: parent.floor,
                })?;
                least = least.min(found);
                inodes.extend((kind.is_file() && found < Some(Protection::Closed)).then(|| child.ino()));
            }
            real.pop();
        }
        self.listed.push((real, inodes));
        Ok(least)
    }

    /// Whether the directory has a walk of its own, or is not worth one.
    fn is_left_out(&self, name: &str, real: &Path, file_name: &OsStr) -> Result<bool> {
        if self.starts.get(Path::new(name)) == Some(&usize::MAX) {
            return Ok(true);
        }
        let is_download = self.downloads.contains(real)
            || DOWNLOAD_NAMES.iter().any(|known| file_name == *known) && !self.is_in_workspace(real);
        Ok(is_download && !self.rules.protect_below(name)? && self.rules.protection(name, true)?.is_none())
    }
}

fn deeper(depth: usize) -> usize {
    if depth == usize::MAX { depth } else { depth - 1 }
}
