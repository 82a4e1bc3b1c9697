//! Passwords that only their place gives away. They stop no call, but a log must not keep them.

use std::borrow::Cow;
use std::ops::Range;

const NAMES: [&str; 7] = ["password", "passwd", "passphrase", "secret", "token", "api_key", "apikey"];
const MARK: &str = "[REDACTED:password]";

/// Hides the password of a URL, and the value of `PGPASSWORD=…`, `?token=…`, `--password …` and their kin.
pub fn hide_passwords(text: Cow<'_, str>) -> Cow<'_, str> {
    let (mut hidden, mut done) = (String::new(), 0);
    for (at, byte) in text.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'=' | b':' | b'-')) {
        let found = match byte {
            _ if at < done => None,
            b'=' if is_named(&text[..at]) => value(&text, at + 1),
            b':' if text[at..].starts_with("://") => in_url(&text, at + 3),
            b'-' => after_option(&text, at),
            _ => None,
        };
        if let Some(found) = found {
            hidden.extend([&text[done..found.start], MARK]);
            done = found.end;
        }
    }
    if done == 0 { text } else { (hidden + &text[done..]).into() }
}

fn is_named(before: &str) -> bool {
    let ending = |name: &str| &before.as_bytes()[before.len().saturating_sub(name.len())..];
    NAMES.iter().any(|name| ending(name).eq_ignore_ascii_case(name.as_bytes()))
}

fn after_option(text: &str, at: usize) -> Option<Range<usize>> {
    let option = text[at..].strip_prefix("--")?;
    let rest = NAMES.iter().find_map(|name| option.strip_prefix(name)?.strip_prefix(' '))?;
    value(text, text.len() - rest.len())
        .filter(|found| !rest.starts_with('-') && !text[found.clone()].contains('='))
}

/// Never more than one plain word, so that nothing which runs can be kept out of the log this way.
fn word(text: &str) -> &str {
    text.split(|c: char| c.is_whitespace() || "'\"`$;&|<>()\\[".contains(c)).next().unwrap_or_default()
}

fn value(text: &str, at: usize) -> Option<Range<usize>> {
    let start = at + usize::from(text[at..].starts_with(['\'', '"']));
    let rest = Some(&text[start..]).filter(|path| !path.starts_with(['/', '~', '.']))?;
    Some(start..start + word(rest).len()).filter(|found| !found.is_empty())
}

fn in_url(text: &str, at: usize) -> Option<Range<usize>> {
    let authority = word(text[at..].split(['/', '?', '#']).next()?);
    let (user, _) = authority.rsplit_once('@')?;
    Some(at + user.find(':')? + 1..at + user.len()).filter(|password| !password.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_password_goes() {
        for (text, expected) in [
            ("git clone https://me:p@ss@host/a:b@c", "git clone https://me:#@host/a:b@c"),
            ("PGPASSWORD='hunter2' psql --password hé -h db", "PGPASSWORD='#' psql --password # -h db"),
            ("curl 'http://a/?access_token=abc&b=1'", "curl 'http://a/?access_token=#&b=1'"),
            ("TOKEN=a;rm -rf b", "TOKEN=#;rm -rf b"),
        ] {
            assert_eq!(hide_passwords(text.into()), expected.replace('#', MARK));
        }
        for text in [
            "TOKEN=$(rm a) x --token \"$T\" --password --stdin",
            "ssh://git@host:22/a https://a:$B@host token=",
            "token=[REDACTED:jwt] é=1 --secret id=a,src=.env TOKEN=~/a",
        ] {
            assert_eq!(hide_passwords(text.into()), text);
        }
    }
}
