//! Builds a DFA for a name whose braces have too many combinations to list.

use std::collections::HashMap;
use std::fmt::Write;

use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::nfa::thompson;
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};

use crate::pattern::glob::Token;

const SIZE_LIMIT: usize = 1 << 20;

/// The table as the runtime reads it, or `None` if it would be too large.
pub fn build(name: &[Token]) -> Option<Vec<u8>> {
    let mut regex = String::new();
    push_regex(&mut regex, name).ok()?;
    let limit = Some(SIZE_LIMIT);
    let config = dense::Config::new().match_kind(MatchKind::All).start_kind(StartKind::Anchored);
    let dfa = dense::Builder::new()
        .configure(config.accelerate(false).dfa_size_limit(limit).determinize_size_limit(limit))
        .syntax(syntax::Config::new().dot_matches_new_line(true))
        .thompson(thompson::Config::new().nfa_size_limit(limit))
        .build(&regex)
        .ok()?;

    let mut table = Vec::new();
    let mut representatives = Vec::new();
    for byte in 0..=u8::MAX {
        let class = dfa.byte_classes().get(byte);
        if usize::from(class) == representatives.len() {
            representatives.push(byte);
        }
        table.push(class.checked_add(1)?);
    }
    table.extend((representatives.len() as u16 + 1).to_le_bytes());

    let mut states = vec![dfa.start_state(&start::Config::new().anchored(Anchored::Yes)).ok()?];
    let mut numbers = HashMap::from([(states[0], 0)]);
    let mut written = 0;
    while let Some(&state) = states.get(written) {
        table.extend(u16::from(dfa.is_match_state(dfa.next_eoi_state(state))).to_le_bytes());
        for &byte in &representatives {
            let number = *numbers.entry(dfa.next_state(state, byte)).or_insert_with_key(|&next| {
                states.push(next);
                states.len() - 1
            });
            table.extend(u16::try_from(number).ok()?.to_le_bytes());
        }
        written += 1;
    }
    Some(table)
}

fn push_regex(regex: &mut String, tokens: &[Token]) -> std::fmt::Result {
    for token in tokens {
        match token {
            Token::Char(c) => write!(regex, r"\x{{{:x}}}", u32::from(*c))?,
            Token::Slash => regex.push('/'),
            Token::Any => regex.push('.'),
            Token::Star | Token::Stars => regex.push_str(".*"),
            Token::Set(set) => {
                // No name holds a slash, which therefore keeps the class from being empty.
                regex.push_str(if set.negated { "[^/" } else { "[/" });
                for &(low, high) in set.ranges.iter().filter(|(low, high)| low <= high) {
                    write!(regex, r"\x{{{:x}}}-\x{{{:x}}}", u32::from(low), u32::from(high))?;
                }
                regex.push(']');
            }
            Token::Group(alternatives) => {
                for (position, alternative) in alternatives.iter().enumerate() {
                    regex.push_str(if position == 0 { "(?:" } else { "|" });
                    push_regex(regex, alternative)?;
                }
                regex.push(')');
            }
        }
    }
    Ok(())
}
