//! The compiled policy: its format, its reader and the look-ups that the judge makes in it.
#![allow(unused_variables)]

use crate::settings::Settings;
use crate::{List, McpCall, RuleRef};

pub struct Image {}

#[derive(Debug, thiserror::Error)]
pub enum ImageError {
    #[error("the image is damaged")]
    Damaged,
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
    pub fn settings(&self) -> &Settings {
        todo!()
    }

    pub fn rule_count(&self, list: List) -> u32 {
        todo!()
    }

    pub fn rule_text(&self, rule: RuleRef) -> Result<RuleText, ImageError> {
        todo!()
    }

    /// Matches a clean path below the anchor, given without a leading `/`; the anchor itself is "".
    /// Deny, ask and read-only rules match as written or folded, allow and except rules only as written.
    pub fn match_file(&self, anchor: Anchor, path: &str) -> Result<Matches, ImageError> {
        todo!()
    }

    /// Matches a relative path in an unknown directory: only rules that start with `**/`.
    pub fn match_file_anywhere(&self, path: &str) -> Result<Matches, ImageError> {
        todo!()
    }

    /// False only if no rule of `list` with this anchor can match anything below `directory`.
    pub fn may_match_below(&self, list: List, anchor: Anchor, directory: &str) -> Result<bool, ImageError> {
        todo!()
    }

    /// The command rules whose very first word may match `program`, folded or not, in list order;
    /// all of them for `None`. The caller confirms.
    pub fn command_rules(&self, program: Option<&str>) -> Result<Vec<CommandRule>, ImageError> {
        todo!()
    }

    pub fn match_mcp(&self, call: &McpCall<'_>) -> Result<Matches, ImageError> {
        todo!()
    }

    /// Matches a host name in lower-case ASCII, without port or final dot.
    pub fn match_host(&self, host: &str) -> Result<Matches, ImageError> {
        todo!()
    }
}
