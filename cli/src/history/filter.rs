//! Chooses events. Most lines are turned away before they are parsed.

use std::ops::Range;

use jiff::Timestamp;
use memchr::memmem::Finder;

use super::Entry;

pub struct Criteria<'a> {
    pub agent: Option<&'a str>,
    pub decision: Option<&'a str>,
    pub session: Option<&'a str>,
    pub tool: Option<&'a str>,
    /// The start of the rule's id.
    pub rule: Option<&'a str>,
    /// Within a command, path, URL, MCP name or reason.
    pub text: Option<&'a str>,
    pub time: Range<Timestamp>,
}

pub struct Filter<'a> {
    criteria: Criteria<'a>,
    /// What the bytes of a chosen line must hold.
    needles: Vec<Finder<'static>>,
}

pub struct Unreadable;

impl<'a> Filter<'a> {
    pub fn new(criteria: Criteria<'a>) -> Self {
        let Criteria { agent, decision, session, tool, rule, text, .. } = criteria;
        let whole = [decision, session, agent, tool]
            .into_iter()
            .flatten()
            .map(|value| (value, format!("\"{value}\"")));
        let parts = [text, rule].into_iter().flatten().map(|part| (part, part.to_owned()));
        let is_spelt_alike =
            |text: &str| text.bytes().all(|byte| matches!(byte, b' '..=b'~') && !b"\"\\".contains(&byte));
        let needles = parts.chain(whole).filter(|(text, _)| is_spelt_alike(text));
        Self { needles: needles.map(|(_, needle)| Finder::new(&needle).into_owned()).collect(), criteria }
    }

    pub fn choose<'l>(&self, line: &'l [u8]) -> Result<Option<Entry<'l>>, Unreadable> {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
        let is_timed = self.criteria.time != (Timestamp::MIN..Timestamp::MAX);
        if line.is_empty()
            || !self.needles.iter().all(|needle| needle.find(line).is_some())
            || (is_timed && leading_time(line).is_some_and(|time| !self.criteria.time.contains(&time)))
        {
            return Ok(None);
        }
        Ok(Some(Entry::parse(line).ok_or(Unreadable)?).filter(|entry| self.criteria.admit(entry)))
    }
}

impl Criteria<'_> {
    fn admit(&self, entry: &Entry<'_>) -> bool {
        let mentions = |text: &str| {
            entry.reason.contains(text)
                || entry.actions.iter().any(|act| act.command.contains(text) || act.mcp_tool.contains(text))
        };
        let exact = [(self.agent, &entry.agent), (self.session, &entry.session), (self.tool, &entry.tool)];
        exact.iter().all(|(wanted, found)| wanted.is_none_or(|wanted| wanted == *found))
            && self.decision.is_none_or(|decision| decision == entry.decision && entry.outcome.is_empty())
            && self.rule.is_none_or(|start| entry.rule.starts_with(start))
            && self.text.is_none_or(mentions)
            && self.time.contains(&entry.time)
    }
}

/// The hook writes the time first.
fn leading_time(line: &[u8]) -> Option<Timestamp> {
    let rest = line.strip_prefix(b"{\"time\":\"")?;
    std::str::from_utf8(&rest[..memchr::memchr(b'"', rest)?]).ok()?.parse().ok()
}
