//! Matches paths against file rules, a segment at a time.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::cursor::Cursor;
use super::format::{DirectoryKey, Forms, SegmentKind};
use super::index::Entry;
use super::{Anchor, Image, ImageError, Matches};
use crate::fold::fold;
use crate::{List, wildcard};

impl Image {
    /// Matches a clean path below the anchor, given without a leading `/`; the anchor itself is "".
    /// Deny, ask and read-only rules match as written or folded, allow and except rules only as written.
    pub fn match_file(&self, anchor: Anchor, path: &str) -> Result<Matches, ImageError> {
        self.match_selected(anchor, path, |_| true)
    }

    /// Matches a relative path in an unknown directory: only rules that start with `**/`.
    pub fn match_file_anywhere(&self, path: &str) -> Result<Matches, ImageError> {
        self.match_selected(Anchor::Root, path, |pattern| pattern.first() == Some(&SegmentKind::RECURSIVE))
    }

    /// False only if no rule of `list` with this anchor can match anything below `directory`.
    pub fn may_match_below(&self, list: List, anchor: Anchor, directory: &str) -> Result<bool, ImageError> {
        if self.manifest.lists_below[anchor as usize] & 1 << list as u32 == 0 {
            return Ok(false);
        }
        let start = DirectoryKey::new(list, anchor);
        let path = Spellings::new(directory);
        Ok(self.leads_below(start, directory, &path)?
            || !directory.is_ascii() && self.leads_below(start, path.folded(), &path)?)
    }

    pub(super) fn each_file_match(
        &self,
        index: &Option<super::Index>,
        path: &str,
        mut visit: impl FnMut(crate::RuleRef),
    ) -> Result<(), ImageError> {
        let spellings = Spellings::new(path);
        self.candidates(index, Some(path), |entry| {
            if spellings.any(&entry, |path| self.matches_path(entry.pattern, path))? {
                visit(entry.rule);
            }
            Ok(())
        })
    }

    fn match_selected(
        &self,
        anchor: Anchor,
        path: &str,
        select: fn(&[u8]) -> bool,
    ) -> Result<Matches, ImageError> {
        let mut matches = Matches::default();
        let spellings = Spellings::new(path);
        self.candidates(&self.manifest.files[anchor as usize], Some(path), |entry| {
            matches.consider(entry.rule, || {
                Ok(select(entry.pattern.0)
                    && spellings.any(&entry, |path| self.matches_path(entry.pattern, path))?)
            })
        })?;
        Ok(matches)
    }

    /// Looks up each directory on the way down to `spelling`, for patterns whose literal part ends there.
    fn leads_below(
        &self,
        mut key: DirectoryKey,
        spelling: &str,
        path: &Spellings<'_>,
    ) -> Result<bool, ImageError> {
        let table = &self.manifest.directories;
        let mut names = components(spelling);
        let mut records = Vec::new();
        loop {
            self.find(table, key.stem(), &mut records)?;
            let mut found = false;
            for record in records.drain(..) {
                self.entries(record, |entry| {
                    found = found || path.any(&entry, |path| self.continues_below(entry.pattern, path))?;
                    Ok(())
                })?;
            }
            if found {
                return Ok(true);
            }
            let Some(name) = names.next() else { break };
            key = key.join(name);
        }
        self.find(table, key.ancestor(), &mut records)?;
        Ok(!records.is_empty())
    }

    fn matches_path(&self, mut pattern: Cursor<'_>, path: &str) -> Result<bool, ImageError> {
        let mut names = components(path);
        // Only the latest `**` ever needs to take more names.
        let mut retry = None;
        loop {
            let matched = match Segment::read(&mut pattern)? {
                Some(Segment::Recursive) if pattern.is_empty() => return Ok(true),
                Some(Segment::Recursive) => {
                    retry = Some((pattern, names.clone()));
                    true
                }
                Some(segment) => match names.next() {
                    Some(name) => self.matches_name(segment, name)?,
                    None => return Ok(false),
                },
                None if names.next().is_none() => return Ok(true),
                None => false,
            };
            if !matched {
                let Some((after, from)) = &mut retry else { return Ok(false) };
                if from.next().is_none() {
                    return Ok(false);
                }
                (pattern, names) = (*after, from.clone());
            }
        }
    }

    fn continues_below(&self, mut pattern: Cursor<'_>, directory: &str) -> Result<bool, ImageError> {
        for name in components(directory) {
            match Segment::read(&mut pattern)? {
                Some(Segment::Recursive) => return Ok(true),
                Some(segment) if self.matches_name(segment, name)? => {}
                _ => return Ok(false),
            }
        }
        Ok(!pattern.is_empty())
    }

    fn matches_name(&self, segment: Segment<'_>, name: &str) -> Result<bool, ImageError> {
        match segment {
            Segment::Recursive => Ok(true),
            Segment::Literal(bytes) => Ok(bytes == name.as_bytes()),
            Segment::Wildcard(pattern) => Ok(wildcard::matches(pattern, name)),
            Segment::Automaton(offset) => self.run_automaton(offset.into(), name),
        }
    }

    /// A DFA is 256 byte classes, a `u16` row length, and a row of `u16`s for each state: whether it
    /// accepts, then the next state for each class from 1. State 0 is the start.
    fn run_automaton(&self, classes: u64, name: &str) -> Result<bool, ImageError> {
        let tree = &self.envelope.tree;
        let cell =
            |index: u64| tree.field(classes + 256 + 2 * index).map(|cell| u16::from_le_bytes(cell).into());
        let row_len: u64 = cell(0)?;
        let mut state = 0;
        for byte in name.bytes() {
            let [class] = tree.field(classes + u64::from(byte))?;
            state = cell(1 + state * row_len + u64::from(class))?;
        }
        Ok(cell(1 + state * row_len)? != 0)
    }
}

/// A path, which is folded only if some entry needs that.
struct Spellings<'a> {
    written: &'a str,
    folded: OnceCell<Cow<'a, str>>,
}

impl<'a> Spellings<'a> {
    fn new(written: &'a str) -> Self {
        Self { written, folded: OnceCell::new() }
    }

    fn folded(&self) -> &str {
        self.folded.get_or_init(|| fold(self.written))
    }

    fn any(
        &self,
        entry: &Entry<'_>,
        test: impl Fn(&str) -> Result<bool, ImageError>,
    ) -> Result<bool, ImageError> {
        let as_written = entry.forms.contains(Forms::WRITTEN);
        Ok(as_written && test(self.written)?
            || entry.forms.contains(Forms::FOLDED)
                && !(as_written && self.folded() == self.written)
                && test(self.folded())?)
    }
}

#[derive(Clone, Copy)]
enum Segment<'a> {
    Recursive,
    Literal(&'a [u8]),
    Wildcard(&'a str),
    Automaton(u32),
}

impl<'a> Segment<'a> {
    fn read(pattern: &mut Cursor<'a>) -> Result<Option<Self>, ImageError> {
        if pattern.is_empty() {
            return Ok(None);
        }
        Ok(Some(match pattern.u8()? {
            SegmentKind::RECURSIVE => pattern.record().map(|_| Self::Recursive)?,
            SegmentKind::LITERAL => Self::Literal(pattern.record()?.0),
            SegmentKind::WILDCARD => Self::Wildcard(pattern.text()?),
            SegmentKind::AUTOMATON => Self::Automaton(pattern.record()?.u32()?),
            _ => return Err(ImageError::Damaged),
        }))
    }
}

/// A name of invisible characters folds to an empty one, which still counts.
fn components(path: &str) -> impl Iterator<Item = &str> + Clone {
    path.split('/').filter(move |_| !path.is_empty())
}
