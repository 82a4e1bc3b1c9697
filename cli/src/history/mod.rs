//! Reads an audit log for people: what was decided, filtered and rendered.

mod blocks;
mod filter;
mod render;

use std::borrow::Cow;

use jiff::Timestamp;
use serde::Deserialize;

pub use blocks::Log;
pub use filter::{Criteria, Filter};
pub use render::Form;

type Text<'a> = Cow<'a, str>;

/// The parts of an event that are shown or searched.
#[derive(Deserialize)]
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
    pub actions: Vec<Act<'a>>,
    /// Set when the line tells how a call ended, and is no decision.
    #[serde(default, borrow)]
    pub outcome: Text<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Act<'a> {
    #[serde(default, borrow, alias = "path", alias = "url", alias = "mcpServer")]
    command: Text<'a>,
    #[serde(default, borrow)]
    mcp_tool: Text<'a>,
}

impl<'a> Entry<'a> {
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        serde_json::from_str(std::str::from_utf8(line).ok()?).ok()
    }
}
