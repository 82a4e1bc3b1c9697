//! Git's index, searched where it lies.
//!
//! A query usually concerns a few of 100,000 entries. Decoding them all, as libraries do, would take
//! most of the time allowed, so this only notes where each one starts.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use gix_hash::ObjectId;
use memmap2::Mmap;

use super::{Error, MAX_DEPTH, Result, if_present, join};
use crate::contents::open_regular;

pub(super) const TYPE_BITS: u32 = 0o170000;
pub(super) const LINK: u32 = 0o120000;
pub(super) const SUBMODULE: u32 = 0o160000;

/// The ten numbers that precede an entry's object id.
const STAT_LENGTH: usize = 40;
/// The most bytes of paths that a version 4 index may expand to.
const MAX_NAMES: usize = 1 << 30;

#[derive(Default)]
pub(super) struct Index {
    map: Option<Mmap>,
    id_length: usize,
    slots: Vec<Slot>,
    /// Version 4 abbreviates each path against the one before; here they are in full.
    names: Option<Vec<u8>>,
    tree_extension: Range<usize>,
    trees: OnceCell<HashMap<Vec<u8>, ObjectId>>,
    /// Seconds and nanoseconds.
    pub written: (u32, u32),
}

struct Slot {
    start: u32,
    name: Range<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub path: &'a [u8],
    pub id: &'a [u8],
    stat: &'a [u8],
    flags: u16,
    extended: u16,
}

impl Entry<'_> {
    fn number(&self, position: usize) -> u32 {
        number(self.stat, 4 * position).unwrap_or_default()
    }

    pub fn changed(&self) -> (u32, u32) {
        (self.number(0), self.number(1))
    }

    pub fn modified(&self) -> (u32, u32) {
        (self.number(2), self.number(3))
    }

    pub fn inode(&self) -> u32 {
        self.number(5)
    }

    pub fn mode(&self) -> u32 {
        self.number(6)
    }

    pub fn size(&self) -> u32 {
        self.number(9)
    }

    /// In conflict, or only announced by `git add -N`: the entry does not hold the file's content.
    pub fn is_unsettled(&self) -> bool {
        self.flags & 0x3000 != 0 || self.extended & 0x2000 != 0
    }

    /// Left out of a sparse checkout.
    pub fn is_skipped(&self) -> bool {
        self.extended & 0x4000 != 0
    }
}

impl Index {
    pub fn open(path: &Path, hash: gix_hash::Kind) -> Result<Self> {
        let opened = open_regular(path).and_then(|file| {
            #[allow(unsafe_code)]
            // SAFETY: git replaces the index by renaming, never in place. The bytes are only read as
            // numbers and paths, through checked slices.
            let map = unsafe { Mmap::map(&file) }?;
            Ok((map, file.metadata()?))
        });
        let Some((map, metadata)) = if_present(path, opened)? else { return Ok(Self::default()) };
        let written = (metadata.mtime() as u32, metadata.mtime_nsec() as u32);
        let mut index = Self { id_length: hash.len_in_bytes(), written, ..Self::default() };
        let mut at = index.scan(&map).ok_or(Error::Damaged("index"))?;
        while at + index.id_length < map.len() {
            let end = at + 8 + number(&map, at + 4).ok_or(Error::Damaged("index"))? as usize;
            match &map[at..at + 4] {
                b"TREE" => index.tree_extension = at + 8..end,
                [b'A'..=b'Z', ..] => {}
                _ => return Err(Error::Unsupported("a split or sparse index")),
            }
            at = end;
        }
        if at + index.id_length != map.len() {
            return Err(Error::Damaged("index"));
        }
        Ok(Self { map: Some(map), ..index })
    }

    /// Notes the place of each entry, and returns where the extensions start.
    fn scan(&mut self, bytes: &[u8]) -> Option<usize> {
        let (version, count) = (number(bytes, 4)?, number(bytes, 8)? as usize);
        let sound = bytes.starts_with(b"DIRC") && (2..=4).contains(&version) && count <= bytes.len() / 62;
        if !sound || u32::try_from(bytes.len()).is_err() {
            return None;
        }
        self.slots.reserve_exact(count);
        self.names = (version == 4).then(Vec::new);
        let (mut at, mut previous) = (12, 0..0);
        for _ in 0..count {
            let start = at;
            let flags = short(bytes, at + STAT_LENGTH + self.id_length)?;
            at += STAT_LENGTH + self.id_length + if flags & 0x4000 == 0 { 2 } else { 4 };
            let name = if let Some(names) = &mut self.names {
                let kept = previous.len().checked_sub(varint(bytes, &mut at)?)?;
                let length = memchr::memchr(0, bytes.get(at..)?).filter(|_| names.len() < MAX_NAMES)?;
                let from = names.len();
                names.extend_from_within(previous.start..previous.start + kept);
                names.extend_from_slice(&bytes[at..at + length]);
                at += length + 1;
                from..names.len()
            } else {
                let length = match flags & 0xfff {
                    0xfff => memchr::memchr(0, bytes.get(at..)?)?,
                    length => length.into(),
                };
                let name = at..at + length;
                at = start + (name.end - start + 1).next_multiple_of(8);
                name
            };
            self.slots.push(Slot { start: start as u32, name: name.start as u32..name.end as u32 });
            previous = name;
        }
        (at <= bytes.len()).then_some(at)
    }

    fn bytes(&self) -> &[u8] {
        self.map.as_deref().unwrap_or_default()
    }

    fn name(&self, slot: &Slot) -> &[u8] {
        &self.names.as_deref().unwrap_or(self.bytes())[slot.name.start as usize..slot.name.end as usize]
    }

    pub fn entry(&self, position: usize) -> Entry<'_> {
        let slot = &self.slots[position];
        let (stat, rest) = self.bytes()[slot.start as usize..].split_at(STAT_LENGTH);
        let (id, rest) = rest.split_at(self.id_length);
        let flags = short(rest, 0).unwrap_or_default();
        let extended = short(rest, 2).filter(|_| flags & 0x4000 != 0).unwrap_or_default();
        Entry { path: self.name(slot), id, stat, flags, extended }
    }

    pub fn all(&self) -> Range<usize> {
        0..self.slots.len()
    }

    /// The entries at `path`: one, or one for each side of a conflict.
    pub fn exactly(&self, path: &[u8], within: Range<usize>) -> Range<usize> {
        let start = within.start + self.slots[within.clone()].partition_point(|slot| self.name(slot) < path);
        start..start + self.slots[start..within.end].iter().take_while(|slot| self.name(slot) == path).count()
    }

    pub fn inside(&self, directory: &[u8], within: Range<usize>) -> Range<usize> {
        if directory.is_empty() {
            return within;
        }
        let prefix = [directory, b"/"].concat();
        let start =
            within.start + self.slots[within.clone()].partition_point(|slot| self.name(slot) < &prefix[..]);
        start
            ..start
                + self.slots[start..within.end].partition_point(|slot| self.name(slot).starts_with(&prefix))
    }

    /// The tree that a directory's entries would be committed as, if git has noted it.
    pub fn tree_of(&self, directory: &[u8]) -> Option<&ObjectId> {
        let trees = self.trees.get_or_init(|| {
            let mut trees = HashMap::new();
            let mut bytes = &self.bytes()[self.tree_extension.clone()];
            self.read_trees(&mut bytes, b"", 0, &mut trees).map(|()| trees).unwrap_or_default()
        });
        trees.get(directory)
    }

    fn read_trees(
        &self,
        bytes: &mut &[u8],
        parent: &[u8],
        depth: usize,
        trees: &mut HashMap<Vec<u8>, ObjectId>,
    ) -> Option<()> {
        let mut until = |end: u8| {
            let field = bytes.split_off(..memchr::memchr(end, bytes)?)?;
            bytes.split_off_first().map(|_| field)
        };
        let (path, is_valid) = (join(parent, until(0)?), !until(b' ')?.starts_with(b"-"));
        let children: usize =
            str::from_utf8(until(b'\n')?).ok()?.parse().ok().filter(|_| depth < MAX_DEPTH)?;
        let id = if is_valid {
            Some(ObjectId::from_bytes_or_panic(bytes.split_off(..self.id_length)?))
        } else {
            None
        };
        (0..children).try_for_each(|_| self.read_trees(bytes, &path, depth + 1, trees))?;
        trees.extend(id.map(|id| (path, id)));
        Some(())
    }
}

fn number(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().copied().map(u32::from_be_bytes)
}

fn short(bytes: &[u8], at: usize) -> Option<u16> {
    bytes.get(at..)?.first_chunk().copied().map(u16::from_be_bytes)
}

fn varint(bytes: &[u8], at: &mut usize) -> Option<usize> {
    let mut value = 0;
    for _ in 0..4 {
        let byte = *bytes.get(*at)?;
        *at += 1;
        value = value << 7 | usize::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(value);
        }
        value += 1;
    }
    None
}
