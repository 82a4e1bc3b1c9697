//! The compiled policy: its format, its reader and the look-ups that the judge makes in it.

mod cursor;
mod envelope;
mod files;
pub mod format;
mod index;
mod mcp;
mod packs;
mod storage;
mod tree;

pub use envelope::{Envelope, SectionSize, Verified};
pub use mcp::rewrite as rewrite_mcp_pattern;

use crate::settings::Settings;
use crate::{List, RuleRef, wildcard};
use cursor::Cursor;
use format::{BODY_VERSION, Index, MANIFEST_ENCODING, Manifest};

/// A policy that is ready to judge with. It comes from [`Verified::load`] or [`Envelope::load_unverified`].
pub struct Image {
    envelope: Envelope,
    /// Boxed, since every frame that passes an image on would hold a copy.
    manifest: Box<Manifest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImageError {
    #[error("the image cannot be read: {0}")]
    Io(std::io::ErrorKind),
    #[error("not a policy image")]
    NotAnImage,
    #[error("the image is damaged")]
    Damaged,
    #[error("the image is not signed")]
    Unsigned,
    #[error("the image is not signed by this key")]
    Signature,
    /// `expires` is in seconds since 1970.
    #[error("the image has expired")]
    Expired { expires: i64 },
    #[error("the image's body has version {found}, and this release reads version {supported}")]
    Version { found: u32, supported: u32 },
}

impl From<std::io::Error> for ImageError {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error.kind())
    }
}

/// Where a file pattern starts. Patterns that match anywhere count as `Root`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Root,
    Home,
    Workspace,
}

/// The lowest matching index in each list of one category.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Matches {
    pub allow: Option<u32>,
    pub ask: Option<u32>,
    pub deny: Option<u32>,
    pub except: Option<u32>,
    pub read_only: Option<u32>,
}

impl Matches {
    /// Keeps the lower index in each list.
    pub fn merge(&mut self, other: Self) {
        let lower = |a: Option<u32>, b: Option<u32>| a.into_iter().chain(b).min();
        *self = Self {
            allow: lower(self.allow, other.allow),
            ask: lower(self.ask, other.ask),
            deny: lower(self.deny, other.deny),
            except: lower(self.except, other.except),
            read_only: lower(self.read_only, other.read_only),
        };
    }

    fn slot(&mut self, list: List) -> &mut Option<u32> {
        match list {
            List::FilesAllow | List::CommandsAllow | List::McpAllow | List::NetworkAllow => &mut self.allow,
            List::FilesAsk | List::CommandsAsk | List::McpAsk | List::NetworkAsk => &mut self.ask,
            List::FilesDeny | List::CommandsDeny | List::McpDeny | List::NetworkDeny => &mut self.deny,
            List::FilesExcept => &mut self.except,
            List::FilesReadOnly => &mut self.read_only,
        }
    }

    /// Takes `rule` if it comes before its list's best so far and `confirm` agrees.
    fn consider(
        &mut self,
        rule: RuleRef,
        confirm: impl FnOnce() -> Result<bool, ImageError>,
    ) -> Result<(), ImageError> {
        let best = self.slot(rule.list);
        if best.is_none_or(|best| rule.index < best) && confirm()? {
            *best = Some(rule.index);
        }
        Ok(())
    }
}

/// A rule as its author wrote it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleText {
    pub pattern: String,
    pub reason: Option<String>,
    pub instead: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandRule {
    pub rule: RuleRef,
    /// The words of each pipeline stage in the syntax of [`crate::wildcard`], not folded.
    pub stages: Vec<Vec<String>>,
}

impl Image {
    fn load(envelope: Envelope) -> Result<Self, ImageError> {
        if !envelope.has_known_body() {
            return Err(ImageError::Version { found: envelope.body_version(), supported: BODY_VERSION });
        }
        let bytes = envelope.tree.record(0)?;
        let (manifest, _) =
            bincode::decode_from_slice(&bytes, MANIFEST_ENCODING).map_err(|_| ImageError::Damaged)?;
        Ok(Self { envelope, manifest })
    }

    pub fn envelope(&self) -> &Envelope {
        &self.envelope
    }

    /// The sections of the body, in order.
    pub fn sections(&self) -> Vec<SectionSize> {
        let sections = self.manifest.sections.iter();
        sections.map(|&(section, bytes)| SectionSize { name: section.name(), bytes: bytes.into() }).collect()
    }

    pub fn settings(&self) -> &Settings {
        &self.manifest.settings
    }

    pub fn rule_count(&self, list: List) -> u32 {
        self.manifest.texts[list as usize].count
    }

    pub fn rule_text(&self, rule: RuleRef) -> Result<RuleText, ImageError> {
        if rule.index >= self.rule_count(rule.list) {
            return Err(ImageError::Damaged);
        }
        let tree = &self.envelope.tree;
        let offset = tree.item(self.manifest.texts[rule.list as usize], rule.index)?;
        let record = tree.record(u32::from_le_bytes(offset))?;
        let mut fields = Cursor(&record);
        let pattern = fields.text()?.to_owned();
        let mut optional = || fields.text().map(|text| (!text.is_empty()).then(|| text.to_owned()));
        Ok(RuleText { pattern, reason: optional()?, instead: optional()? })
    }

    /// The command rules whose very first word may match `program`, folded or not, in list order;
    /// all of them for `None`. The caller confirms.
    pub fn command_rules(&self, program: Option<&str>) -> Result<Vec<CommandRule>, ImageError> {
        self.commands_in(&self.manifest.commands, program, |_, _| true)
    }

    fn commands_in(
        &self,
        index: &Option<Index>,
        program: Option<&str>,
        may_fit: impl Fn(&str, &str) -> bool,
    ) -> Result<Vec<CommandRule>, ImageError> {
        let mut rules = Vec::new();
        self.candidates(index, program, |entry| {
            let mut first = Cursor(entry.pattern.0).record()?;
            if !may_fit(first.text()?, if first.is_empty() { "" } else { first.text()? }) {
                return Ok(());
            }
            let words = |stage: Cursor<'_>| stage.items(|words| words.text().map(str::to_owned));
            let stages = entry.pattern.items(|stages| words(stages.record()?))?;
            if stages.is_empty() || stages.iter().any(Vec::is_empty) {
                return Err(ImageError::Damaged);
            }
            rules.push(CommandRule { rule: entry.rule, stages });
            Ok(())
        })?;
        rules.sort_by_key(|command| command.rule);
        rules.dedup();
        Ok(rules)
    }

    /// Matches a host name in lower-case ASCII, without port or final dot.
    pub fn match_host(&self, host: &str) -> Result<Matches, ImageError> {
        // Patterns hold IPv6 addresses without their brackets.
        let host = host.trim_matches(['[', ']']);
        let mut matches = Matches::default();
        self.candidates(&self.manifest.hosts, Some(host), |mut entry| {
            matches.consider(entry.rule, || Ok(wildcard::matches(entry.pattern.text()?, host)))
        })?;
        Ok(matches)
    }
}
