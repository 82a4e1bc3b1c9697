//! Reads an audit log for people: what was decided, filtered and rendered.

mod blocks;
mod filter;
mod render;
mod usual;

use std::borrow::Cow;
use std::fmt;

use jiff::Timestamp;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

pub use blocks::Log;
pub use filter::{Criteria, Filter};
pub use render::Form;

type Text<'a> = Cow<'a, str>;

/// The parts of an event that are shown or searched.
#[derive(Deserialize)]
#[cfg_attr(test, derive(Debug, PartialEq))]
pub struct Entry<'a> {
    pub time: Timestamp,
    #[serde(borrow)]
    pub decision: Text<'a>,
    #[serde(default, borrow)]
    pub agent: Text<'a>,
    #[serde(default, borrow)]
    pub session: Text<'a>,
    #[serde(default, borrow)]
    pub tool: Text<'a>,
    #[serde(default, borrow)]
    pub rule: Text<'a>,
    #[serde(default, borrow)]
    pub reason: Text<'a>,
    #[serde(default, borrow)]
    pub actions: Acts<'a>,
    /// Set when the line tells how a call ended, and is no decision.
    #[serde(default, borrow)]
    pub outcome: Text<'a>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(Debug, PartialEq))]
#[serde(rename_all = "camelCase")]
pub struct Act<'a> {
    #[serde(default, borrow, alias = "path", alias = "url", alias = "mcpServer")]
    command: Text<'a>,
    #[serde(default, borrow)]
    mcp_tool: Text<'a>,
}

/// Nearly every event has one action, which then needs no allocation.
#[derive(Default)]
#[cfg_attr(test, derive(Debug, PartialEq))]
pub struct Acts<'a> {
    first: Option<Act<'a>>,
    rest: Vec<Act<'a>>,
}

impl<'a> Acts<'a> {
    fn iter(&self) -> impl Iterator<Item = &Act<'a>> {
        self.first.iter().chain(&self.rest)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Acts<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Acts<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of actions")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(act) = items.next_element()? {
            if self.first.is_none() { self.first = Some(act) } else { self.rest.push(act) }
        }
        Ok(self)
    }
}

impl<'a> Entry<'a> {
    /// What a rule would have answered, if the policy were enforced.
    pub fn monitored(&self) -> Option<&str> {
        let (decision, _) = self.reason.strip_prefix("monitor only, would ")?.split_once(':')?;
        (self.decision == "allow").then_some(decision)
    }

    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let line = str::from_utf8(line).ok()?;
        usual::parse(line).or_else(|| serde_json::from_str(line).ok())
    }
}
