//! Reads a file pattern, and refuses those that could not mean what their author intends.

use std::str::{Chars, FromStr};

use cyberboar_runtime::image::Anchor;

use super::{Glob, Set, Token, rewrite_drive};

const MAX_NESTING: usize = 64;

impl FromStr for Glob {
    type Err = &'static str;

    fn from_str(pattern: &str) -> Result<Self, Self::Err> {
        let pattern = rewrite_drive(pattern);
        let (anchor, rest) = match pattern.as_bytes() {
            [b'~'] => return Ok(Self { anchor: Anchor::Home, tokens: Vec::new() }),
            [b'\\', b'\\', ..] => return Err("a UNC path cannot be matched"),
            [.., b'/'] => {
                return Err("it ends in `/`; for a directory and its contents write `DIRECTORY/**`");
            }
            [b'~', b'/', ..] => (Anchor::Home, &pattern[2..]),
            [b'~', ..] => {
                return Err("only `~/` names a home directory; for another user's write its full path");
            }
            [b'/', ..] => (Anchor::Root, &pattern[1..]),
            [b'*', b'*', b'/', ..] => (Anchor::Root, &pattern[..]),
            _ => (Anchor::Workspace, &pattern[..]),
        };
        let (tokens, _) = sequence(&mut rest.chars(), 0)?;
        if anchor == Anchor::Workspace {
            check_start(&tokens)?;
        }
        for segment in tokens.split(|token| *token == Token::Slash) {
            if segment.is_empty() {
                return Err("it has an empty segment; write a single `/`");
            }
            check_dots(segment)?;
        }
        Ok(Self { anchor, tokens })
    }
}

pub(super) fn check_dots(segment: &[Token]) -> Result<(), &'static str> {
    match segment {
        [Token::Char('.')] => Err("paths are matched without `.` segments; leave it out"),
        [Token::Char('.'), Token::Char('.')] => {
            Err("paths are matched without `..` segments; start from `/` or `~/` instead")
        }
        _ => Ok(()),
    }
}

/// A pattern has one anchor, so none may hide in its leading braces.
fn check_start(tokens: &[Token]) -> Result<(), &'static str> {
    match tokens {
        [Token::Group(alternatives), ..] if alternatives.iter().any(|tokens| is_anchored(tokens)) => Err(
            "an alternative in leading braces starts with `~`, `/`, `**/` or a drive; give it a rule of its own",
        ),
        _ if starts_with_drive(tokens) => Err("a drive needs a `/` or `\\` after its colon"),
        _ => Ok(()),
    }
}

fn is_anchored(tokens: &[Token]) -> bool {
    match tokens {
        [Token::Char('~') | Token::Slash, ..] | [Token::Stars, Token::Slash, ..] => true,
        [Token::Group(alternatives), ..] => alternatives.iter().any(|tokens| is_anchored(tokens)),
        _ => starts_with_drive(tokens),
    }
}

fn starts_with_drive(tokens: &[Token]) -> bool {
    matches!(tokens, [Token::Char(letter), Token::Char(':'), ..] if letter.is_ascii_alphabetic())
}

/// Reads to the end of the pattern or of an alternative, and says whether another alternative follows.
fn sequence(chars: &mut Chars<'_>, depth: usize) -> Result<(Vec<Token>, bool), &'static str> {
    let mut tokens = Vec::new();
    loop {
        let token = match chars.next() {
            None if depth == 0 => return Ok((tokens, false)),
            None => return Err("a `{` is not closed; write `[{]` for the character"),
            Some('}') if depth == 0 => return Err("a `}` closes nothing; write `[}]` for the character"),
            Some(c @ (',' | '}')) if depth > 0 => return Ok((tokens, c == ',')),
            Some('{') => group(chars, depth + 1)?,
            Some('[') => {
                Token::Set(set(chars).ok_or("a `[` is empty or not closed; write `[[]` for the character")?)
            }
            Some('\\') => {
                return Err("`\\` is not a separator or an escape; write `/`, or `[*]` for a literal `*`");
            }
            Some('/') => Token::Slash,
            Some('?') => Token::Any,
            Some('*') => {
                let more = std::iter::from_fn(|| skip(chars, '*').then_some(())).count();
                if more == 1 { Token::Stars } else { Token::Star }
            }
            Some(c) => Token::Char(c),
        };
        tokens.push(token);
    }
}

fn group(chars: &mut Chars<'_>, depth: usize) -> Result<Token, &'static str> {
    if depth > MAX_NESTING {
        return Err("its braces nest too deeply; split it into several rules");
    }
    let mut alternatives = Vec::new();
    loop {
        let (tokens, more) = sequence(chars, depth)?;
        alternatives.push(tokens);
        if !more {
            return Ok(Token::Group(alternatives));
        }
    }
}

fn set(chars: &mut Chars<'_>) -> Option<Set> {
    let member =
        |chars: &mut Chars<'_>| chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) });
    let negated = skip(chars, '!') || skip(chars, '^');
    let mut ranges = Vec::new();
    while !skip(chars, ']') {
        let low = member(chars)?;
        let is_range = !chars.as_str().starts_with("-]") && skip(chars, '-');
        ranges.push((low, if is_range { member(chars)? } else { low }));
    }
    (!ranges.is_empty()).then_some(Set { negated, ranges })
}

fn skip(chars: &mut Chars<'_>, wanted: char) -> bool {
    chars.as_str().starts_with(wanted) && chars.next().is_some()
}
