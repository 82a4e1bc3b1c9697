//! Other people's text, made fit for a terminal, a reason or a log.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use cyberboar_runtime::secrets::redact;

/// Escapes control characters and marks that reorder text, so that the result is one plain line.
pub fn printable(text: impl Display) -> String {
    let mut plain = String::new();
    for character in text.to_string().chars() {
        if steers(character) {
            plain.extend(character.escape_default());
        } else {
            plain.push(character);
        }
    }
    plain
}

fn steers(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A quick test for text that needs no escaping.
pub fn is_plain(text: &str) -> bool {
    // Without a short cut, this is done many bytes at a time.
    text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'))
}

/// The same JSON as one plain line. JSON itself leaves DEL, C1 controls and reordering marks as they are.
pub fn escape_json(json: &str) -> Cow<'_, str> {
    if is_plain(json) {
        return json.into();
    }
    let mut plain = String::new();
    for character in json.chars() {
        match character {
            '\t' | '\n' | '\r' => plain.push(' '),
            _ if steers(character) => _ = write!(plain, "\\u{:04x}", u32::from(character)),
            _ => plain.push(character),
        }
    }
    plain.into()
}

/// Keeps the lines of a diagnostic, and makes each printable.
pub fn printable_lines(text: impl Display) -> String {
    text.to_string().lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// A short piece of a hook's input, for quoting in a reason.
pub fn excerpt(text: &str) -> String {
    printable(truncate(redact(text), 200))
}

/// Keeps at most `limit` bytes, and says how many there were.
pub fn truncate(text: Cow<'_, str>, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return text;
    }
    format!("{}...({} bytes)", &text[..text.floor_char_boundary(limit)], text.len()).into()
}

pub fn hex(bytes: &[u8]) -> String {
    let mut digits = String::with_capacity(bytes.len() * 2);
    for byte in bytes {
        _ = write!(digits, "{byte:02x}");
    }
    digits
}

/// One word of a command line for a person to paste.
pub fn shell_word(text: &str) -> String {
    shlex::try_quote(&text.replace('\0', "")).unwrap_or_default().into()
}

/// As in "1 session" and "2 sessions".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
