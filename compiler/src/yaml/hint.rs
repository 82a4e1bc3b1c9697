//! Guesses what an author meant.

use std::borrow::Cow;

use cyberboar_runtime::secrets::redact;

use super::{Keys, Outline, Position};

/// The most characters of an author's word that a message repeats.
const MAX_QUOTED: usize = 60;

/// The start of `text`, for a message. Secrets go first, so that the cut cannot expose part of one.
pub fn brief(text: &str) -> Cow<'_, str> {
    let text = redact(text);
    match text.char_indices().nth(MAX_QUOTED) {
        Some((end, _)) => format!("{}...", &text[..end]).into(),
        None => text,
    }
}

pub fn unknown_key(key: &str, known: Keys, outline: Outline) -> String {
    if key == "<<" {
        return "YAML 1.2 has no merge key; use an alias for the whole value".into();
    }
    let homes: Vec<_> =
        outline.iter().filter(|(_, keys)| keys.contains(&key)).map(|&(place, _)| place).collect();
    match (homes.is_empty(), closest(key, known)) {
        (true, Some(meant)) => format!("unknown key; did you mean `{meant}`?"),
        (true, None) => format!("unknown key; expected {}", choices(known)),
        (false, Some(meant)) => format!("unknown key here; did you mean `{meant}`?"),
        (false, None) => format!("unknown key here; it belongs in {}", either(&homes)),
    }
}

pub fn unknown_value(value: &str, known: &[&str]) -> String {
    match closest(value, known) {
        Some(meant) => format!("unknown value `{}`; did you mean `{meant}`?", brief(value)),
        None => format!("unknown value `{}`; expected {}", brief(value), choices(known)),
    }
}

/// The parser's complaint about `text`, with the usual cause where there is one.
pub fn syntax(complaint: &str, text: &str, position: Position) -> String {
    let line = position.line_in(text);
    // A key that no plain space follows runs on, so the parser only objects a line later.
    let previous = Position { line: position.line.saturating_sub(1), ..position }.line_in(text);
    let indentation = &line[..line.len() - line.trim_start().len()];
    let cause = if indentation.contains('\t') {
        "; indent with spaces, not tabs"
    } else if line.starts_with("```") {
        "; remove the Markdown fence around the YAML"
    } else if complaint.contains("anchor") || complaint.contains("alias") {
        "; put text that starts with `*` or `&` in quotes"
    } else if complaint.contains("escape") || complaint.contains("hexadecimal") {
        "; put text that holds a backslash in single quotes"
    } else if previous.chars().chain(line.chars()).any(|c| c.is_whitespace() && !c.is_ascii()) {
        "; this line or the one before holds a no-break or other special space"
    } else {
        ""
    };
    format!("{complaint}{cause}")
}

pub fn choices(words: &[&str]) -> String {
    either(&words.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>())
}

fn either(items: &[impl AsRef<str>]) -> String {
    let items: Vec<_> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} or {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// The known word that `typed` is a slip for: case and separators aside, a few edits away or cut differently.
fn closest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let bare = |word: &str| -> String {
        word.chars().filter(|c| c.is_alphanumeric()).take(MAX_QUOTED).flat_map(char::to_lowercase).collect()
    };
    let typed = bare(typed);
    let distance = |word: &str| {
        let word = bare(word);
        let edits = strsim::osa_distance(&typed, &word);
        let shared = typed.chars().zip(word.chars()).take_while(|(a, b)| a == b).count();
        let same_stem = shared >= 3 && shared + 1 >= typed.len().min(word.len());
        (edits <= word.len().div_ceil(4) || same_stem).then_some(edits)
    };
    known.iter().filter_map(|&word| Some((distance(word)?, word))).min().map(|(_, word)| word)
}
