//! Compares a commit's tree with the index and the working tree.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use gix_hash::ObjectId;

use super::objects::Item;
use super::{Error, MAX_DEPTH, Next, Repository, Result, Status, below, if_present, join};

/// The most files listed from one tree. A few small objects can describe billions.
const MAX_FILES: usize = 2_000_000;

/// Paths in the repository, each with what the tree holds there.
pub(super) type Differences = BTreeMap<Vec<u8>, Option<Item>>;

impl Repository {
    /// The files that `revision` has at or below `path`.
    pub fn paths_at(&self, revision: &str, path: &Path) -> Result<Vec<PathBuf>> {
        let mut files = Differences::new();
        if let Some(item) = self.item_at(self.commit_of(revision)?.tree, &self.relative(path)?)? {
            self.list(self.relative(path)?, item, 0, &mut |_, _| false, &mut files)?;
        }
        Ok(files.keys().map(|file| self.absolute(file)).collect())
    }

    /// Whether restoring `path` from `revision` would write, create or remove a file at or below it.
    pub fn differs_at(&self, revision: &str, path: &Path) -> Result<bool> {
        let staged = self.differences(Some(self.commit_of(revision)?.tree), &self.relative(path)?)?;
        for (file, item) in &staged {
            self.check_deadline()?;
            let file = self.absolute(file);
            let same = match (item, if_present(&file, file.symlink_metadata())?) {
                (Some(item), Some(metadata)) => {
                    self.holds(&file, &metadata, item.mode, item.id.as_slice())?
                }
                (item, metadata) => item.is_none() && metadata.is_none(),
            };
            if !same {
                return Ok(true);
            }
        }
        let settled: HashSet<PathBuf> = staged.keys().map(|file| self.absolute(file)).collect();
        let mut differs = false;
        self.changes(&[path], &[Status::Modified, Status::Missing], |change| {
            differs = !settled.contains(change.path);
            if differs { Next::Stop } else { Next::Continue }
        })?;
        Ok(differs)
    }

    /// Where the index and `tree` disagree, at or below `path`.
    pub(super) fn differences(&self, tree: Option<ObjectId>, path: &[u8]) -> Result<Differences> {
        let index = self.index()?;
        let (mut files, mut identical) = (Differences::new(), Vec::new());
        if let Some(item) = tree.map(|tree| self.item_at(tree, path)).transpose()?.flatten() {
            let mut is_identical = |directory: &[u8], id: ObjectId| {
                let same = index.tree_of(directory) == Some(&id);
                identical.extend(same.then(|| index.inside(directory, index.all())));
                same
            };
            self.list(path.to_vec(), item, 0, &mut is_identical, &mut files)?;
        }
        identical.sort_by_key(|range| range.start);
        let inside = index.inside(path, index.all());
        let (mut ranges, mut from) = (vec![index.exactly(path, index.all())], inside.start);
        for range in identical {
            ranges.push(from..range.start);
            from = range.end;
        }
        for position in ranges.into_iter().flatten().chain(from..inside.end) {
            let entry = index.entry(position);
            match files.get(entry.path) {
                Some(Some(item))
                    if item.mode == entry.mode()
                        && item.id.as_slice() == entry.id
                        && !entry.is_unsettled() =>
                {
                    files.remove(entry.path);
                }
                Some(_) => {}
                None => drop(files.insert(entry.path.to_vec(), None)),
            }
        }
        Ok(files)
    }

    fn item_at(&self, tree: ObjectId, mut path: &[u8]) -> Result<Option<Item>> {
        let mut item = Item { mode: 0o040000, id: tree };
        while !path.is_empty() {
            let entries = if item.is_tree() { self.objects()?.tree(item.id)? } else { Vec::new() };
            let found = entries.iter().find_map(|(name, item)| Some((*item, below(name, path)?)));
            let Some(found) = found.filter(|(_, rest)| rest.len() < path.len()) else { return Ok(None) };
            (item, path) = found;
        }
        Ok(Some(item))
    }

    fn list(
        &self,
        path: Vec<u8>,
        item: Item,
        depth: usize,
        skip: &mut dyn FnMut(&[u8], ObjectId) -> bool,
        files: &mut Differences,
    ) -> Result<()> {
        if depth > MAX_DEPTH || files.len() > MAX_FILES {
            return Err(Error::Unsupported("a tree this large"));
        }
        if !item.is_tree() {
            files.insert(path, Some(item));
        } else if !skip(&path, item.id) {
            self.check_deadline()?;
            for (name, item) in self.objects()?.tree(item.id)? {
                self.list(join(&path, &name), item, depth + 1, skip, files)?;
            }
        }
        Ok(())
    }
}
