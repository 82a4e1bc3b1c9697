//! What `apply` adds beside its hooks: native deny rules, and the switches of managed settings. Nothing in
//! such an entry shows whose it is, so a receipt beside the settings says which are ours.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::document::{Document, Step, dotted};
use super::layout::Switch;
use super::{Change, Site, change};
use crate::files;

const VERSION: u32 = 1;
pub const DENY: &str = "permissions.deny";

#[derive(Default)]
pub struct Extras {
    pub deny_rules: Vec<String>,
    pub switches: Vec<Switch>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Receipt {
    version: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    deny_rules: Vec<String>,
    /// Each with the value that it had before.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    switches: BTreeMap<String, Option<bool>>,
}

impl Extras {
    /// Makes these our only extras in the document, and gives the new receipt.
    pub fn put(&self, document: &mut Document, site: &Site) -> Result<Change> {
        let (old, mut receipt) = Receipt::read(site)?;
        self.put_rules(document, &mut receipt.deny_rules)?;
        for &(key, _) in site.layout.managed_switches.iter().chain(site.layout.lock_switches) {
            let (path, wanted) = (dotted(key), self.switches.iter().find(|(wanted, _)| *wanted == key));
            if let Some(&(_, value)) = wanted {
                let before = document.get(&path).and_then(|value| value.as_bool());
                receipt.switches.entry(key.into()).or_insert(before);
                document.set(&path, &value.into())?;
            } else if let Some(before) = receipt.switches.remove(key) {
                match before {
                    Some(value) => document.set(&path, &value.into())?,
                    None => document.remove(&path),
                }
            }
        }
        let is_empty = receipt.deny_rules.is_empty() && receipt.switches.is_empty();
        let new = serde_json::to_string_pretty(&Receipt { version: VERSION, ..receipt })? + "\n";
        Ok(Change { path: Receipt::path(site), old, new: (!is_empty).then_some(new), backs_up: false })
    }

    fn put_rules(&self, document: &mut Document, ours: &mut Vec<String>) -> Result<()> {
        let list = dotted(DENY);
        let present = document.get(&list).and_then(|rules| rules.as_array().cloned()).unwrap_or_default();
        let present: Vec<_> = present.iter().map(Value::as_str).collect();
        let known: HashSet<_> = present.iter().flatten().collect();
        // Additions come first, so that the list is not emptied and made again elsewhere.
        let added: Vec<_> = self.deny_rules.iter().filter(|rule| !known.contains(&rule.as_str())).collect();
        added.iter().try_for_each(|rule| document.push(&list, &rule.as_str().into()))?;
        let stale = ours.extract_if(.., |rule| !self.deny_rules.contains(rule));
        let mut places: Vec<_> =
            stale.filter_map(|rule| present.iter().rposition(|found| *found == Some(&rule))).collect();
        places.sort_unstable();
        places.dedup();
        for &index in places.iter().rev() {
            document.remove(&[&list[..], &[Step::Index(index)]].concat());
        }
        ours.retain(|rule| !added.contains(&rule));
        ours.extend(added.into_iter().cloned());
        Ok(())
    }
}

/// Whether the last `apply` here had `--lock`.
pub fn is_locked(site: &Site) -> bool {
    let has = |(_, receipt): (_, Receipt)| {
        site.layout.lock_switches.iter().any(|(key, _)| receipt.switches.contains_key(*key))
    };
    Receipt::read(site).is_ok_and(has)
}

impl Receipt {
    fn path(site: &Site) -> PathBuf {
        files::sibling(&site.file, ".cyberboar")
    }

    fn read(site: &Site) -> Result<(Option<String>, Self)> {
        let path = Self::path(site);
        let Some(text) = change::read(&path)? else { return Ok(Default::default()) };
        let receipt: Self =
            serde_json::from_str(&text).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(receipt.version <= VERSION, "a later release wrote {}", path.display());
        Ok((Some(text), receipt))
    }
}
