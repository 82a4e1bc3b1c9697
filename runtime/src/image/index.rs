//! Selects the few entries that may match a text.

use super::cursor::Cursor;
use super::format::{BOUNDARY, Forms, Index, Key, Table};
use super::{Image, ImageError};
use crate::fold::fold;
use crate::{List, RuleRef};

/// One way in which a rule can match.
pub(super) struct Entry<'a> {
    pub rule: RuleRef,
    pub forms: Forms,
    /// Laid out as the rule's category needs.
    pub pattern: Cursor<'a>,
}

impl Image {
    /// Visits every entry that may match `text` as written or folded; every entry if `text` is unknown.
    pub(super) fn candidates(
        &self,
        index: &Option<Index>,
        text: Option<&str>,
        mut visit: impl FnMut(Entry<'_>) -> Result<(), ImageError>,
    ) -> Result<(), ImageError> {
        let Some(index) = index else { return Ok(()) };
        let mut records = Vec::new();
        match text {
            None => records.push(index.all.ok_or(ImageError::Damaged)?),
            Some(text) => {
                self.find_grams(index, text, &mut records)?;
                if !text.is_ascii() {
                    self.find_grams(index, &fold(text), &mut records)?;
                }
            }
        }
        records.sort_unstable();
        records.dedup();
        records.into_iter().try_for_each(|record| self.entries(record, &mut visit))
    }

    fn find_grams(&self, index: &Index, text: &str, records: &mut Vec<u32>) -> Result<(), ImageError> {
        let tree = &self.envelope.tree;
        // A small filter is found in the hash tree once, rather than for each gram.
        let near = tree.rest_of_chunk(index.grams.filter.offset.into())?.as_chunks().0;
        let mut window = 0;
        for byte in [BOUNDARY].into_iter().chain(text.bytes().rev()).chain([BOUNDARY]) {
            window = Key::slide(window, byte);
            let mut lengths = index.gram_lengths[window as usize % index.gram_lengths.len()];
            while lengths != 0 {
                let key = Key::gram(window, lengths.trailing_zeros() + 1);
                match near.get(key.place(index.grams.filter.count) as usize) {
                    Some(&word) if key.filter_bits() & !u64::from_le_bytes(word) != 0 => {}
                    _ => self.find(&index.grams, key, records)?,
                }
                lengths &= lengths - 1;
            }
        }
        Ok(())
    }

    /// Adds the records filed under `key`, and rarely one of another key.
    #[inline]
    pub(super) fn find(&self, table: &Table, key: Key, records: &mut Vec<u32>) -> Result<(), ImageError> {
        let word = self.envelope.tree.item(table.filter, key.place(table.filter.count))?;
        if key.filter_bits() & !u64::from_le_bytes(word) == 0 {
            self.probe(table, key, records)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn probe(&self, table: &Table, key: Key, records: &mut Vec<u32>) -> Result<(), ImageError> {
        for slot in key.probes(table.slots) {
            let slot = u64::from_le_bytes(self.envelope.tree.item(table.slots, slot)?);
            match slot as u32 {
                0 => break,
                fingerprint if fingerprint == key.fingerprint() => records.push((slot >> 32) as u32),
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn entries(
        &self,
        record: u32,
        mut visit: impl FnMut(Entry<'_>) -> Result<(), ImageError>,
    ) -> Result<(), ImageError> {
        let record = self.envelope.tree.record(record)?;
        let mut entries = Cursor(&record);
        while !entries.is_empty() {
            let list = *List::ALL.get(usize::from(entries.u8()?)).ok_or(ImageError::Damaged)?;
            let forms = Forms(entries.u8()?);
            let rule = RuleRef { list, index: entries.u32()? };
            visit(Entry { rule, forms, pattern: entries.record()? })?;
        }
        Ok(())
    }
}
