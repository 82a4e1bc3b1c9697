//! Multiplies out a pattern's braces, as far as that stays cheap, and cuts it into segments.

use super::parse::check_dots;
use super::{Glob, Token};

/// How many times longer than a pattern its expansion may be, beyond [`FREE_TOKENS`].
const GROWTH: usize = 16;
const FREE_TOKENS: usize = 2048;
/// The allowance for the braces that must be expanded.
const MAX_TOKENS: usize = 1 << 18;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Segment {
    /// `**`: any number of names.
    Recursive,
    /// One name. Braces remain only in a pattern with too many combinations to list.
    Name(Vec<Token>),
}

impl Glob {
    /// Patterns that together match what this one does.
    pub fn alternatives(&self) -> Result<Vec<Vec<Segment>>, &'static str> {
        let allowance = FREE_TOKENS + GROWTH * weight(&self.tokens);
        let expanded = expand(&self.tokens, allowance, |_, _| true)
            .or_else(|| expand(&self.tokens, MAX_TOKENS, shapes_segments))
            .ok_or("its braces have too many combinations; split it into several rules")?;
        Ok(expanded.iter().map(|tokens| segments(tokens)).collect())
    }

    /// Refuses a `.` or `..` segment that only appears once braces are expanded.
    pub fn check_alternatives(alternatives: &[Vec<Segment>]) -> Result<(), &'static str> {
        alternatives.iter().flatten().try_for_each(|segment| match segment {
            Segment::Name(tokens) => check_dots(tokens),
            Segment::Recursive => Ok(()),
        })
    }
}

/// Expands the groups that `wanted` picks by position, unless that takes more than `allowance` tokens.
fn expand(
    tokens: &[Token],
    mut allowance: usize,
    wanted: fn(&[Token], usize) -> bool,
) -> Option<Vec<Vec<Token>>> {
    let mut done = Vec::new();
    let mut pending = vec![tokens.to_vec()];
    while let Some(tokens) = pending.pop() {
        let next = tokens.iter().enumerate().find_map(|(at, token)| match token {
            Token::Group(alternatives) if wanted(&tokens, at) => Some((at, alternatives)),
            _ => None,
        });
        let Some((at, alternatives)) = next else {
            done.push(tokens);
            continue;
        };
        for alternative in alternatives.iter().rev() {
            let spliced = [&tokens[..at], alternative, &tokens[at + 1..]].concat();
            allowance = allowance.checked_sub(weight(&spliced))?;
            pending.push(spliced);
        }
    }
    Some(done)
}

/// Whether the group at `at` decides where segments end, or whether a `**` is one.
fn shapes_segments(tokens: &[Token], at: usize) -> bool {
    let around = &tokens[at.saturating_sub(1)..tokens.len().min(at + 2)];
    around.contains(&Token::Stars) || spans_segments(&tokens[at])
}

fn spans_segments(token: &Token) -> bool {
    match token {
        Token::Group(alternatives) => alternatives.iter().flatten().any(spans_segments),
        _ => matches!(token, Token::Slash | Token::Stars),
    }
}

fn weight(tokens: &[Token]) -> usize {
    let of_token = |token: &Token| match token {
        Token::Group(alternatives) => alternatives.iter().map(|tokens| weight(tokens)).sum(),
        Token::Set(set) => set.ranges.len(),
        _ => 1,
    };
    1 + tokens.iter().map(of_token).sum::<usize>()
}

fn segments(tokens: &[Token]) -> Vec<Segment> {
    if tokens.is_empty() {
        return Vec::new();
    }
    let segment = |tokens: &[Token]| match tokens {
        [Token::Stars] => Segment::Recursive,
        _ => Segment::Name(tokens.to_vec()),
    };
    tokens.split(|token| *token == Token::Slash).map(segment).collect()
}
