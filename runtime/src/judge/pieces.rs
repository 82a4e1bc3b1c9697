//! Credentials that were cut up, with the pieces in different commands or arguments.

use serde_json::Value;

use crate::secrets::{self, Objection};

const MOST_PIECES: usize = 4;
const SHORTEST: usize = 8;
/// A longer word or argument is data, and no piece of a token.
const LONGEST: usize = 256;

pub fn in_line(line: &str, ignore: &[String]) -> Option<Objection> {
    // Most lines have too few digits and capitals to be worth splitting.
    line.bytes().filter(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase()).nth(3)?;
    joined(&pieces(line).collect::<Vec<_>>(), ignore)
}

pub fn in_arguments(arguments: &Value, ignore: &[String]) -> Option<Objection> {
    let mut found = Vec::new();
    collect(arguments, &mut found);
    joined(&found, ignore)
}

fn collect<'a>(value: &'a Value, found: &mut Vec<&'a str>) {
    match value {
        Value::String(text) if text.len() <= LONGEST => found.extend(pieces(text)),
        Value::Array(items) => items.iter().for_each(|item| collect(item, found)),
        Value::Object(members) => members.values().for_each(|member| collect(member, found)),
        _ => {}
    }
}

fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-');
    words.filter(|word| (SHORTEST..=LONGEST).contains(&word.len()) && looks_random(word))
}

/// Ordinary words side by side would spell a token now and then, as `ASIA`, `PACIFIC` and `SOUTHEAST` do.
fn looks_random(word: &str) -> bool {
    let kind = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let kinds = word.bytes().filter(u8::is_ascii_alphanumeric).map(kind);
    let changes = kinds.clone().zip(kinds.skip(1)).filter(|(before, after)| before != after).count();
    if word.contains(|c: char| c.is_ascii_digit()) { changes >= 2 } else { 5 * changes >= 2 * word.len() }
}

fn joined(pieces: &[&str], ignore: &[String]) -> Option<Objection> {
    let mut runs = (2..=MOST_PIECES).flat_map(|count| pieces.windows(count));
    runs.find_map(|run| secrets::scan(&run.concat(), ignore).filter(|it| matches!(it, Objection::Found(_))))
}
