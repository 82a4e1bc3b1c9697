//! Look-ups among the rules of packs, which give every match rather than the first.

use super::format::MANIFEST_ENCODING;
use super::{Anchor, CommandRule, Image, ImageError};
use crate::packs::{PackRule, Sign};
use crate::{List, wildcard};

impl Image {
    pub fn has_packs(&self) -> bool {
        self.manifest.packs.is_some()
    }

    pub fn pack_rule(&self, index: u32) -> Result<PackRule, ImageError> {
        let packs = self.manifest.packs.as_ref().filter(|packs| index < packs.rules.count);
        let offset = self.envelope.tree.item(packs.ok_or(ImageError::Damaged)?.rules, index)?;
        let record = self.envelope.tree.record(u32::from_le_bytes(offset))?;
        bincode::decode_from_slice(&record, MANIFEST_ENCODING)
            .map(|(rule, _)| rule)
            .map_err(|_| ImageError::Damaged)
    }

    pub fn pack_rules_for(&self, sign: Sign) -> impl Iterator<Item = u32> {
        let signs = self.manifest.packs.iter().flat_map(|packs| &packs.signs);
        signs.filter(move |(listed, _)| *listed == sign).map(|&(_, rule)| rule)
    }

    /// As [`command_rules`](Self::command_rules). `may_fit` sees a pattern's first two words, and can
    /// spare the reading of the rest.
    pub fn pack_commands(
        &self,
        program: Option<&str>,
        may_fit: impl Fn(&str, &str) -> bool,
    ) -> Result<Vec<CommandRule>, ImageError> {
        self.manifest
            .packs
            .as_ref()
            .map_or(Ok(Vec::new()), |packs| self.commands_in(&packs.commands, program, may_fit))
    }

    /// Adds the rules whose `files` match a path to `found`, and those whose `except` does to `excepted`.
    pub fn pack_files(
        &self,
        anchor: Anchor,
        path: &str,
        found: &mut Vec<u32>,
        excepted: &mut Vec<u32>,
    ) -> Result<(), ImageError> {
        let Some(packs) = &self.manifest.packs else { return Ok(()) };
        self.each_file_match(&packs.files[anchor as usize], path, |rule| {
            if rule.list == List::FilesExcept { excepted.push(rule.index) } else { found.push(rule.index) }
        })
    }

    pub fn pack_hosts(&self, host: &str) -> Result<Vec<u32>, ImageError> {
        let (Some(packs), mut found) = (&self.manifest.packs, Vec::new()) else { return Ok(Vec::new()) };
        self.candidates(&packs.hosts, Some(host), |mut entry| {
            found.extend(wildcard::matches(entry.pattern.text()?, host).then_some(entry.rule.index));
            Ok(())
        })?;
        Ok(found)
    }
}
