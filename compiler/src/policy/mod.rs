//! The policy file: its schema and diagnostics.
#![allow(unused_variables)]

use cyberboar_runtime::image::RuleText;
use cyberboar_runtime::settings::Settings;
use cyberboar_runtime::{List, RuleRef};

/// A policy that fits the schema. Its patterns are checked when it is compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Policy {
    pub name: String,
    pub description: Option<String>,
    pub settings: Settings,
    /// Indexed by [`List`].
    pub lists: [Vec<RuleText>; List::ALL.len()],
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("policy: invalid")]
pub struct PolicyError {}

impl PolicyError {
    /// A bad pattern, located in the policy's source.
    pub fn pattern(source: &[u8], rule: RuleRef, message: String) -> Self {
        todo!()
    }
}

impl Policy {
    pub fn parse(source: &[u8]) -> Result<Self, PolicyError> {
        todo!()
    }

    pub fn rules(&self, list: List) -> &[RuleText] {
        &self.lists[list as usize]
    }
}
