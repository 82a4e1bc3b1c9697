//! Turns a pattern into the one that deny and ask rules compare with folded paths.

use std::sync::LazyLock;

use cyberboar_runtime::fold::fold;

use super::{Glob, Set, Token};

/// Folding changes no character above this.
const LAST_FOLDED: char = '\u{2ffff}';
/// Longer ranges consult [`FOLDINGS`], which takes some milliseconds to fill.
const SHORT_RANGE: u32 = 256;

static FOLDINGS: LazyLock<Vec<(char, String)>> =
    LazyLock::new(|| ('\0'..=LAST_FOLDED).filter_map(folding).collect());

impl Glob {
    pub fn folded(&self) -> Self {
        Self { anchor: self.anchor, tokens: fold_tokens(&self.tokens) }
    }
}

fn fold_tokens(tokens: &[Token]) -> Vec<Token> {
    let mut folded = Vec::with_capacity(tokens.len());
    // Accents compose with the letter before them, so literal text is folded in runs.
    for run in tokens.chunk_by(|a, b| matches!((a, b), (Token::Char(_), Token::Char(_)))) {
        match run {
            [Token::Set(set)] => folded.push(fold_set(set)),
            [Token::Group(group)] => {
                folded.push(Token::Group(group.iter().map(|tokens| fold_tokens(tokens)).collect()))
            }
            [Token::Char(_), ..] => {
                let text: String = run.iter().filter_map(Token::as_char).collect();
                folded.extend(fold(&text).chars().map(Token::Char));
            }
            _ => folded.extend_from_slice(run),
        }
    }
    folded
}

/// Adds the folded form of each member. One that becomes several characters, as `ß` does, is an alternative.
fn fold_set(set: &Set) -> Token {
    let members = merge(set.ranges.clone());
    let mut ranges = members.clone();
    let mut longer = Vec::new();
    for text in members.iter().flat_map(|&(low, high)| foldings_in(low, high)) {
        match text.parse() {
            Ok(c) => ranges.push((c, c)),
            Err(_) if !set.negated && !text.is_empty() => {
                longer.push(text.chars().map(Token::Char).collect())
            }
            Err(_) => {}
        }
    }
    let ranges = merge(ranges);
    let set = Token::Set(if ranges == members { set.clone() } else { Set { negated: set.negated, ranges } });
    if longer.is_empty() { set } else { Token::Group([vec![set]].into_iter().chain(longer).collect()) }
}

fn folding(c: char) -> Option<(char, String)> {
    let mut buffer = [0; 4];
    let text = &*c.encode_utf8(&mut buffer);
    Some(fold(text)).filter(|folded| folded != text).map(|folded| (c, folded.into_owned()))
}

fn foldings_in(low: char, high: char) -> Vec<String> {
    if u32::from(high) - u32::from(low) < SHORT_RANGE {
        return (low..=high).filter_map(folding).map(|(_, text)| text).collect();
    }
    FOLDINGS.iter().filter(|(c, _)| (low..=high).contains(c)).map(|(_, text)| text.clone()).collect()
}

fn merge(mut ranges: Vec<(char, char)>) -> Vec<(char, char)> {
    ranges.retain(|(low, high)| low <= high);
    ranges.sort_unstable();
    ranges.dedup_by(|next, kept| {
        let touches = u32::from(next.0) <= u32::from(kept.1) + 1;
        if touches {
            kept.1 = kept.1.max(next.1);
        }
        touches
    });
    ranges
}
