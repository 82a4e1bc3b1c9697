//! Reads a line that is just as the hook writes it, several times faster than a JSON parser does.
//! Any other line is left to the parser.

use memchr::memchr2;

use super::{Act, Acts, Entry, Text};

pub fn parse(line: &str) -> Option<Entry<'_>> {
    if line.bytes().fold(false, |found, byte| found | (byte < b' ')) {
        return None;
    }
    let mut rest = Rest(line);
    let time = rest.text("{\"time\":")?.parse().ok()?;
    rest.text(",\"id\":")?;
    let agent = rest.text(",\"agent\":")?;
    rest.text(",\"version\":")?;
    let session = rest.text(",\"session\":").unwrap_or_default();
    rest.skip([
        ",\"toolUseId\":",
        ",\"agentId\":",
        ",\"agentType\":",
        ",\"permissionMode\":",
        ",\"cwd\":",
        ",\"project\":",
    ]);
    let tool = rest.text(",\"tool\":")?;
    let mut actions = Acts::default();
    if rest.text(",\"actions\":[{\"tool\":").is_some() {
        let command = rest.text(",\"command\":").or_else(|| rest.text(",\"path\":"))?;
        actions.first = Some(Act { command, mcp_tool: Text::default() });
        rest.0 = rest.0.strip_prefix("}]")?;
    }
    let decision = rest.text(",\"decision\":")?;
    let (rule, reason) = (rest.text(",\"rule\":")?, rest.text(",\"reason\":")?);
    rest.skip([",\"policyName\":", ",\"policySha256\":"]);
    rest.digits(",\"durationMs\":")?;
    rest.digits(".")?;
    let outcome = rest.text(",\"outcome\":").unwrap_or_default();
    rest.text(",\"stream\":")?;
    rest.digits(",\"seq\":")?;
    rest.skip([",\"prev\":", ",\"hash\":"]);
    (rest.0 == "}").then_some(Entry { time, decision, agent, session, tool, rule, reason, actions, outcome })
}

/// What is still to be read. A field that does not come next leaves it as it is.
struct Rest<'a>(&'a str);

impl<'a> Rest<'a> {
    #[inline(always)]
    fn text(&mut self, key: &str) -> Option<Text<'a>> {
        let (text, rest) = string(self.0.strip_prefix(key)?)?;
        self.0 = rest;
        Some(text)
    }

    #[inline(always)]
    fn skip<const N: usize>(&mut self, keys: [&str; N]) {
        for key in keys {
            self.text(key);
        }
    }

    fn digits(&mut self, before: &str) -> Option<()> {
        let number = self.0.strip_prefix(before)?;
        let length = number.bytes().take_while(u8::is_ascii_digit).count();
        let is_padded = before != "." && length > 1 && number.starts_with('0');
        (length > 0 && !is_padded).then(|| self.0 = &number[length..])
    }
}

fn string(json: &str) -> Option<(Text<'_>, &str)> {
    let inside = json.strip_prefix('"')?;
    let end = memchr2(b'"', b'\\', inside.as_bytes())?;
    if inside.as_bytes()[end] == b'"' {
        return Some((inside[..end].into(), &inside[end + 1..]));
    }
    let mut values = serde_json::Deserializer::from_str(json).into_iter::<String>();
    Some((values.next()?.ok()?.into(), &json[values.byte_offset()..]))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use cyberboar_runtime::{Action, Fault, Verdict};

    use super::*;
    use crate::agents::Origin;
    use crate::audit::{self, Details, Event};
    use crate::policy::Identity;

    #[test]
    fn it_reads_what_the_hook_writes_and_never_disagrees_with_the_parser() {
        let directory = tempfile::tempdir().unwrap();
        let (log, verdict) = (directory.path().join("log"), Verdict::fault(Fault::Audit, "why"));
        let (policy, actions) = (Identity::default(), [Action::shell("echo \"é\"\nls")]);
        for _ in 0..2 {
            let origin = Origin { session: Some("s"), ..Origin::default() };
            let details = Details::of(origin, "Bash", "/a", None).judged(&policy, &actions);
            let event = Event::new("codex", jiff::Timestamp::now(), Duration::ZERO, &verdict, details);
            audit::record(&log, Some(directory.path()), event.unwrap()).unwrap();
        }
        let written = std::fs::read_to_string(log).unwrap();
        let line = written.lines().last().unwrap();
        assert_eq!(parse(line), Some(serde_json::from_str(line).unwrap()));
        for (at, _) in line.char_indices() {
            for more in ["\"", "\\", "0", ",", "}", "\t", "x"] {
                let changed = [&line[..at], more, &line[at..]].concat();
                let quick = parse(&changed);
                assert!(quick.is_none() || quick == serde_json::from_str(&changed).ok(), "{changed}");
            }
        }
    }
}
