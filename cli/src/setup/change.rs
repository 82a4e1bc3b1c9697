//! A change to one file: made ready in memory, then shown or written.

use std::collections::HashMap;
use std::fs::{self, DirBuilder};
use std::io::ErrorKind;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, chown};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::document::Document;
use crate::agents::credential;
use crate::files::{self, Staged};

const MAX_SETTINGS: usize = 16 << 20;
const DIRECTORY: u32 = 0o755;

/// `None` is no file.
#[derive(Clone)]
pub struct Change {
    pub path: PathBuf,
    pub old: Option<String>,
    pub new: Option<String>,
    /// Whether the old text is worth keeping in `FILE.bak`.
    pub backs_up: bool,
}

pub fn read(path: &Path) -> Result<Option<String>> {
    let unreadable = || format!("cannot read {}", path.display());
    match files::read(path, MAX_SETTINGS) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => Ok(Some(String::from_utf8(bytes.with_context(unreadable)?).with_context(unreadable)?)),
    }
}

impl Change {
    pub fn is_needed(&self) -> bool {
        self.old != self.new
    }

    /// The whole new text, less any credential that the user keeps in it.
    pub fn preview(&self) -> String {
        let (path, hint) = (self.path.display(), "dry run; add --write to apply");
        match &self.new {
            None => format!("# {path} would be removed ({hint})"),
            Some(text) => format!("# {path} ({hint})\n{}", self.hide(&text.replace('\t', "    ")).trim_end()),
        }
    }

    /// Only the lines that would come and go.
    pub fn difference(&self) -> String {
        let [old, new] = [&self.old, &self.new].map(|text| text.as_deref().unwrap_or_default());
        let only_in = |text: &str, other: &str, mark: char| {
            let mut shared = HashMap::<_, usize>::new();
            other.lines().for_each(|line| *shared.entry(line.trim_end_matches(',')).or_default() += 1);
            let mut lines = String::new();
            for line in text.lines() {
                match shared.get_mut(line.trim_end_matches(',')) {
                    Some(left @ 1..) => *left -= 1,
                    _ => lines += &format!("\n{mark} {}", line.replace('\t', "    ")),
                }
            }
            lines
        };
        format!("{}{}", self.path.display(), self.hide(&(only_in(old, new, '-') + &only_in(new, old, '+'))))
    }

    fn hide(&self, text: &str) -> String {
        let settings = Document::parse(&self.path, self.old.as_deref(), true);
        credential::hide(text, &settings.map(|settings| settings.value()).unwrap_or_default())
    }

    pub fn outcome(&self) -> String {
        let word = match &self.new {
            _ if !self.is_needed() => "unchanged",
            Some(_) => "wrote",
            None => "removed",
        };
        format!("{word} {}", self.path.display())
    }

    pub fn commit(&self) -> Result<()> {
        if self.is_needed() {
            self.write().with_context(|| format!("cannot write {}", self.path.display()))
        } else {
            Ok(())
        }
    }

    fn write(&self) -> Result<()> {
        ensure!(read(&self.path)? == self.old, "something else has just changed it; try again");
        // Settings that are a link into someone's dotfiles stay one.
        let target = if self.path.is_symlink() { self.path.canonicalize()? } else { self.path.clone() };
        let existing = target.metadata().ok();
        let put = |path: &Path, text: &str| {
            let mode = existing.as_ref().map_or(files::PUBLIC, |file| file.mode() & 0o777);
            Staged::new(path, text.as_bytes(), mode)?.replace()?;
            // Only root can, and only root needs to.
            _ = existing.as_ref().map(|file| chown(path, Some(file.uid()), Some(file.gid())));
            anyhow::Ok(())
        };
        match (&self.new, &self.old) {
            (None, _) if target == self.path => Ok(fs::remove_file(&target)?),
            (None, _) => put(
                &target,
                if target.extension().is_some_and(|ending| ending == "json") { "{}\n" } else { "" },
            ),
            (Some(new), old) => {
                target.parent().map_or(Ok(()), create_directory)?;
                old.iter()
                    .filter(|_| self.backs_up)
                    .try_for_each(|old| put(&files::sibling(&self.path, ".bak"), old))?;
                put(&target, new)
            }
        }
    }
}

/// Whatever the umask: an agent skips managed settings that its user cannot reach.
fn create_directory(path: &Path) -> std::io::Result<()> {
    if !path.is_dir() {
        path.parent().map_or(Ok(()), create_directory)?;
        DirBuilder::new().mode(DIRECTORY).create(path)?;
        fs::set_permissions(path, fs::Permissions::from_mode(DIRECTORY))?;
    }
    Ok(())
}
