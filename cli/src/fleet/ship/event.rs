//! Which lines are events. A console refuses a whole batch for one bad line, and any user may append to
//! a shared log, so a line that is let through wrongly would stop shipping for good.

use jiff::Timestamp;

use super::json::{self, Json, Members, fold};

#[derive(Clone, Copy)]
enum Kind {
    Text,
    Number,
    Integer,
    Actions,
}

/// The fields that every console knows. Any others are passed on as they are.
const EVENT: &[(Kind, &[&str])] = &[
    (
        Kind::Text,
        &["time", "id", "agent", "version", "decision", "rule", "reason", "policyName", "policySha256"],
    ),
    (
        Kind::Text,
        &["session", "toolUseId", "agentId", "agentType", "permissionMode", "cwd", "project", "tool"],
    ),
    (Kind::Actions, &["actions"]),
    (Kind::Number, &["durationMs"]),
    (Kind::Integer, &["actionsOmitted"]),
];
const ACTION: &[(Kind, &[&str])] =
    &[(Kind::Text, &["tool", "command", "shell", "path", "mcpServer", "mcpTool"])];

pub struct Event<'a> {
    pub line: &'a str,
    pub(super) time: Timestamp,
    pub(super) members: Members<'a>,
}

impl<'a> Event<'a> {
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let line = str::from_utf8(line).ok()?;
        let Json::Object(members) = json::parse(line)? else { return None };
        let time = rfc3339(text(&members, "time")?)?;
        let valid = matches!(text(&members, "decision")?, "allow" | "ask" | "deny") && fits(&members, EVENT);
        valid.then_some(Self { line, time, members })
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        text(&self.members, key)
    }
}

fn text<'a>(members: &'a Members<'_>, wanted: &str) -> Option<&'a str> {
    match members.iter().find(|(key, _)| key == wanted)? {
        (_, Json::Text(text)) => Some(text),
        _ => None,
    }
}

fn fits(members: &Members<'_>, fields: &[(Kind, &[&str])]) -> bool {
    members.iter().all(|(key, value)| {
        let folded = fold(key);
        let known = fields.iter().find_map(|(kind, names)| {
            names.iter().find(|name| name.eq_ignore_ascii_case(&folded)).map(|name| (kind, name))
        });
        known.is_none_or(|(kind, name)| key == name && kind.admits(value))
    })
}

impl Kind {
    fn admits(self, value: &Json<'_>) -> bool {
        match (self, value) {
            (Self::Text, Json::Text(_)) | (Self::Number, Json::Number(_)) => true,
            (Self::Number | Self::Integer, Json::Integer(_)) => true,
            (Self::Actions, Json::List(actions)) => {
                actions.iter().all(|action| matches!(action, Json::Object(members) if fits(members, ACTION)))
            }
            _ => false,
        }
    }
}

/// jiff reads many more forms than RFC 3339, so the shape is checked first. Leap seconds and a lower-case
/// `t` or `z` are left out, since common parsers refuse them.
fn rfc3339(text: &str) -> Option<Timestamp> {
    let shaped = |text: &str, shape: &str| {
        let agrees =
            |(byte, wanted): (u8, u8)| if wanted == b'0' { byte.is_ascii_digit() } else { byte == wanted };
        text.len() == shape.len() && text.bytes().zip(shape.bytes()).all(agrees)
    };
    let (clock, rest) = text.split_at_checked(19)?;
    let (fraction, offset) = rest.split_at(rest.find(['Z', '+', '-'])?);
    let is_fraction = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let valid = shaped(clock, "0000-00-00T00:00:00")
        && !clock.ends_with("60")
        && (fraction.is_empty() || fraction.strip_prefix('.').is_some_and(is_fraction))
        && (offset == "Z" || (shaped(&offset[1..], "00:00") && &offset[1..] < "24"));
    match fraction.len() {
        _ if !valid => None,
        ..=10 => text.parse().ok(),
        _ => [clock, &fraction[..10], offset].concat().parse().ok(),
    }
}
