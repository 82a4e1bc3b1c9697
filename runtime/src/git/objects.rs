//! Commits, trees and tags from the object database.

use std::fs;
use std::path::{Path, PathBuf};

use gix_hash::{ObjectId, Prefix};
use gix_object::{CommitRefIter, Find, Kind, TagRefIter, TreeRefIter};

use super::{Error, MAX_FILE, MAX_SETTINGS, Result, if_present, path_of, read_optional};

/// The most object directories that one repository may borrow from.
const MAX_ALTERNATES: usize = 32;

pub(super) struct Objects {
    store: gix_odb::Handle,
    directories: Vec<PathBuf>,
    hash: gix_hash::Kind,
}

pub(super) struct Commit {
    pub tree: ObjectId,
    pub parents: Vec<ObjectId>,
    pub seconds: i64,
}

/// What a tree holds under one name.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub mode: u32,
    pub id: ObjectId,
}

impl Item {
    pub fn is_tree(&self) -> bool {
        self.mode == 0o040000
    }
}

impl Objects {
    pub fn open(directory: PathBuf, hash: gix_hash::Kind) -> Result<Self> {
        let mut directories = vec![directory.clone()];
        for position in 0.. {
            let Some(directory) = directories.get(position).cloned() else { break };
            if position == MAX_ALTERNATES {
                return Err(Error::Unsupported("a repository with this many alternates"));
            }
            let packs = directory.join("pack");
            for entry in if_present(&packs, fs::read_dir(&packs))?.into_iter().flatten().flatten() {
                if !entry.file_type().is_ok_and(|kind| kind.is_file()) {
                    refuse_special(&entry.path())?;
                }
            }
            let alternates = directory.join("info/alternates");
            refuse_special(&alternates)?;
            let lines = read_optional(&alternates, MAX_SETTINGS)?.unwrap_or_default();
            let lines = lines.split(|&b| b == b'\n').filter(|line| !matches!(line, [] | [b'#', ..]));
            directories.extend(lines.map(|line| directory.join(path_of(line))));
        }
        let options = gix_odb::store::init::Options {
            alloc_limit_bytes: Some(MAX_FILE as usize),
            current_dir: Some(directory.clone()),
            ..Default::default()
        };
        let store = gix_odb::at_opts(&directory, hash, None, options);
        Ok(Self {
            store: store.map_err(|source| Error::Read { path: directory, source })?,
            directories,
            hash,
        })
    }

    fn read(&self, id: ObjectId) -> Result<Option<(Kind, Vec<u8>)>> {
        let hex = id.to_string();
        for directory in &self.directories {
            refuse_special(&directory.join(&hex[..2]).join(&hex[2..]))?;
        }
        let mut buffer = Vec::new();
        let found = self.store.try_find(&id, &mut buffer).map_err(|_| Error::Damaged("object database"))?;
        Ok(found.map(|object| (object.kind, object.data.to_vec())))
    }

    /// The one object whose id starts with `hex`.
    pub fn complete(&self, hex: &str) -> Result<ObjectId> {
        let prefix = Prefix::from_hex(hex).ok().filter(|_| hex.len() <= self.hash.len_in_hex());
        let found = self.store.lookup_prefix(prefix.ok_or(Error::Revision)?, None);
        found.map_err(|_| Error::Damaged("object database"))?.and_then(|one| one.ok()).ok_or(Error::Revision)
    }

    /// The commit that `id` is or tags. A shallow clone lacks some, and a tag may name something else.
    pub fn commit(&self, mut id: ObjectId) -> Result<Option<(ObjectId, Commit)>> {
        for _ in 0..16 {
            match self.read(id)? {
                Some((Kind::Tag, data)) => {
                    id = TagRefIter::from_bytes(&data, self.hash)
                        .target_id()
                        .map_err(|_| Error::Damaged("tag"))?;
                }
                Some((Kind::Commit, data)) => {
                    let fields = || CommitRefIter::from_bytes(&data, self.hash);
                    let tree = fields().tree_id().map_err(|_| Error::Damaged("commit"))?;
                    let seconds = fields().committer().map_or(0, |committer| committer.seconds());
                    return Ok(Some((
                        id,
                        Commit { tree, parents: fields().parent_ids().collect(), seconds },
                    )));
                }
                _ => break,
            }
        }
        Ok(None)
    }

    pub fn tree(&self, id: ObjectId) -> Result<Vec<(Vec<u8>, Item)>> {
        if id.is_empty_tree() {
            return Ok(Vec::new());
        }
        let Some((Kind::Tree, data)) = self.read(id)? else { return Err(Error::Damaged("tree")) };
        let entries = TreeRefIter::from_bytes(&data, self.hash).map(|entry| {
            let entry = entry.map_err(|_| Error::Damaged("tree"))?;
            Ok((entry.filename.to_vec(), Item { mode: entry.mode.kind() as u32, id: entry.oid.to_owned() }))
        });
        entries.collect()
    }
}

/// The library would wait for ever on a pipe in the place of one of its files.
fn refuse_special(path: &Path) -> Result<()> {
    match path.metadata() {
        Ok(metadata) if !metadata.is_file() && !metadata.is_dir() => Err(Error::Damaged("object database")),
        _ => Ok(()),
    }
}
