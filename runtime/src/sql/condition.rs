//! Decides whether a `WHERE` clause lets every row through.

use std::cmp::Ordering;
use std::ops::Range;

use super::tokens::Token;

/// A condition nested deeper than this is taken to be always true.
const MAX_DEPTH: usize = 64;
/// Words that name no column.
const CONSTANT_WORDS: &str = "TRUE FALSE NULL IS NOT IN LIKE BETWEEN AND EXISTS SELECT";
/// Keys, which are present and positive in every row.
const KEYS: &str = "id rowid";

/// A statement's tokens, with their parentheses paired.
pub struct Tokens<'a> {
    pub all: &'a [Token],
    /// For each token, where the next one at its level is.
    next: Vec<usize>,
    is_nested: Vec<bool>,
}

impl<'a> Tokens<'a> {
    pub fn new(all: &'a [Token]) -> Self {
        let (mut next, mut is_nested, mut open) = (Vec::from_iter(1..=all.len()), Vec::new(), Vec::new());
        for (at, token) in all.iter().enumerate() {
            is_nested.push(!open.is_empty());
            if token.is("(") {
                open.push(at);
            } else if token.is(")")
                && let Some(start) = open.pop()
            {
                next[start] = at + 1;
            }
        }
        Self { all, next, is_nested }
    }

    pub fn is(&self, at: usize, any: &str) -> bool {
        self.all.get(at).is_some_and(|token| token.is(any))
    }

    pub fn after(&self, at: usize) -> usize {
        self.next[at]
    }

    pub fn is_outermost(&self, at: usize) -> bool {
        !self.is_nested[at]
    }

    /// The positions in `range`, passing over what is in parentheses.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&at| self.next.get(at).copied())
            .take_while(move |&at| at < range.end)
    }

    fn split(&self, range: Range<usize>, word: &str) -> Vec<Range<usize>> {
        let (mut parts, mut start, mut in_between) = (Vec::new(), range.start, false);
        for at in self.outermost(range.clone()) {
            if self.is(at, word) && !std::mem::take(&mut in_between) {
                parts.push(start..at);
                start = at + 1;
            }
            in_between |= word == "AND" && self.is(at, "BETWEEN");
        }
        parts.push(start..range.end);
        parts
    }
}

pub fn is_always_true(tokens: &Tokens, range: Range<usize>) -> bool {
    truth(tokens, range, 0) == Some(true)
}

/// `None` if it depends on the row.
fn truth(tokens: &Tokens, range: Range<usize>, depth: usize) -> Option<bool> {
    if depth > MAX_DEPTH {
        return Some(true);
    }
    for (word, decisive) in [("OR", true), ("AND", false)] {
        let parts = tokens.split(range.clone(), word);
        if parts.len() > 1 {
            let truths: Vec<_> = parts.into_iter().map(|part| truth(tokens, part, depth + 1)).collect();
            let all_known = truths.iter().all(Option::is_some);
            return if truths.contains(&Some(decisive)) {
                Some(decisive)
            } else {
                all_known.then_some(!decisive)
            };
        }
    }
    match &tokens.all[range.clone()] {
        [] => None,
        [not, ..] if not.is("NOT") => {
            truth(tokens, range.start + 1..range.end, depth + 1).map(|truth| !truth)
        }
        [open, .., _] if open.is("(") && tokens.after(range.start) == range.end => {
            truth(tokens, range.start + 1..range.end - 1, depth + 1)
        }
        test => single(test),
    }
}

fn single(test: &[Token]) -> Option<bool> {
    let number =
        |token: &Token| if let Token::Number(digits) = token { digits.parse::<f64>().ok() } else { None };
    let holds = |operator: &Token, order: Ordering| match order {
        Ordering::Less => operator.is("< <= <> !="),
        Ordering::Equal => operator.is("= == <= >= <=> IS LIKE"),
        Ordering::Greater => operator.is("> >= <> !="),
    };
    let compares = |operator: &Token| operator.is("= == <> != < <= > >= <=>");
    let (left, rest) = test.split_at(test.len() / 2);
    match test {
        [only] if only.is("FALSE NULL") || number(only) == Some(0.0) => Some(false),
        [Token::Text(a), operator, Token::Text(b)] if compares(operator) => {
            (!a.contains('\0') && !b.contains('\0')).then(|| holds(operator, a.cmp(b)))
        }
        [a, operator, b]
            if compares(operator)
                && let (Some(a), Some(b)) = (number(a), number(b)) =>
        {
            Some(holds(operator, a.total_cmp(&b)))
        }
        [.., like, Token::Text(pattern)]
            if like.is("LIKE ILIKE") && !pattern.is_empty() && pattern.bytes().all(|b| b == b'%') =>
        {
            Some(!test.iter().any(|token| token.is("NOT")))
        }
        [key, is, not, null] if key.is(KEYS) && is.is("IS") && not.is("NOT") && null.is("NULL") => Some(true),
        [key, operator, bound] if key.is(KEYS) && operator.is("> >= <> !=") && number(bound) == Some(0.0) => {
            Some(true)
        }
        [key, operator, minus, Token::Number(_)]
            if key.is(KEYS) && operator.is("> >= <> !=") && minus.is("-") =>
        {
            Some(true)
        }
        _ if left == &rest[1..] && holds(&rest[0], Ordering::Equal) && !left.iter().any(is_variable) => {
            Some(true)
        }
        // What names no column takes all rows or none, and nobody means none.
        _ => test
            .iter()
            .all(|token| !is_variable(token) && (!token.is_name() || token.is(CONSTANT_WORDS)))
            .then_some(true),
    }
}

/// A parameter, or text known only at run time.
fn is_variable(token: &Token) -> bool {
    match token {
        Token::Word(text) | Token::Quoted(text) | Token::Text(text) => text.contains('\0'),
        Token::Symbol(text) => text.starts_with(['?', '$', ':', '@']),
        Token::Number(_) => false,
    }
}
