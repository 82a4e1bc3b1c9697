//! Matches one word against `*`, `?`, `[set]` and `\` escapes, straight from the pattern's text.
//!
//! Shell globs are only known at the time of the call, when nothing may be compiled.

/// Whether `pattern` matches all of `text`. An unclosed `[` is an ordinary character, as in the shell.
pub fn matches(pattern: &str, text: &str) -> bool {
    let (mut pattern, mut text) = (pattern, text);
    // Only the latest star ever needs to take more text, which keeps the worst case quadratic.
    let mut retry: Option<(&str, &str)> = None;
    loop {
        match next_token(pattern) {
            Some((Token::Star, "")) => return true,
            Some((Token::Star, rest)) => {
                pattern = rest;
                retry = Some((rest, text));
                continue;
            }
            Some((token, rest)) => {
                if let Some((_, left)) = split_char(text).filter(|&(c, _)| token.accepts(c)) {
                    (pattern, text) = (rest, left);
                    continue;
                }
            }
            None if text.is_empty() => return true,
            None => {}
        }
        let Some((after_star, Some((_, left)))) = retry.map(|(rest, from)| (rest, split_char(from))) else {
            return false;
        };
        (pattern, text) = (after_star, left);
        retry = Some((after_star, left));
    }
}

/// The one text that `pattern` matches, if it has no wildcard.
pub fn literal(pattern: &str) -> Option<String> {
    tokens(pattern).map(|token| if let Token::Char(c) = token { Some(c) } else { None }).collect()
}

/// Appends a pattern that matches exactly `text`.
pub fn push_escaped(pattern: &mut String, text: &str) {
    for c in text.chars() {
        if matches!(c, '*' | '?' | '[' | ']' | '\\') {
            pattern.push('\\');
        }
        pattern.push(c);
    }
}

pub fn tokens(mut pattern: &str) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        let token;
        (token, pattern) = next_token(pattern)?;
        Some(token)
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Char(char),
    Any,
    Star,
    /// The text between the brackets.
    Set(&'a str),
}

impl Token<'_> {
    pub fn accepts(self, c: char) -> bool {
        match self {
            Token::Char(wanted) => wanted == c,
            Token::Any | Token::Star => true,
            Token::Set(set) => match set.strip_prefix(['!', '^']) {
                Some(members) => !set_contains(members, c),
                None => set_contains(set, c),
            },
        }
    }
}

fn split_char(text: &str) -> Option<(char, &str)> {
    let mut chars = text.chars();
    chars.next().map(|c| (c, chars.as_str()))
}

fn split_escaped(text: &str) -> Option<(char, &str)> {
    match split_char(text)? {
        ('\\', rest) if !rest.is_empty() => split_char(rest),
        plain => Some(plain),
    }
}

fn next_token(pattern: &str) -> Option<(Token<'_>, &str)> {
    Some(match split_char(pattern)? {
        ('*', rest) => (Token::Star, rest),
        ('?', rest) => (Token::Any, rest),
        ('[', rest) => match set_length(rest) {
            Some(length) => (Token::Set(&rest[..length]), &rest[length + 1..]),
            None => (Token::Char('['), rest),
        },
        _ => split_escaped(pattern).map(|(c, rest)| (Token::Char(c), rest))?,
    })
}

/// The distance to the `]` that closes a set. The first member may itself be `]`.
fn set_length(text: &str) -> Option<usize> {
    let mut rest = text.strip_prefix(['!', '^']).unwrap_or(text);
    loop {
        rest = match split_class(rest) {
            Some((_, after)) => after,
            None => split_escaped(rest)?.1,
        };
        if rest.starts_with(']') {
            return Some(text.len() - rest.len());
        }
    }
}

/// Splits off `[:alpha:]` and its kin.
fn split_class(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix("[:")?;
    let (name, rest) = inner.split_at(inner.bytes().take_while(u8::is_ascii_lowercase).count());
    Some((name, rest.strip_prefix(":]")?))
}

fn set_contains(mut members: &str, c: char) -> bool {
    loop {
        let found;
        if let Some((class, rest)) = split_class(members) {
            (found, members) = (class_contains(class, c), rest);
        } else {
            let Some((low, rest)) = split_escaped(members) else { return false };
            let (high, rest) = rest.strip_prefix('-').and_then(split_escaped).unwrap_or((low, rest));
            (found, members) = ((low..=high).contains(&c), rest);
        }
        if found {
            return true;
        }
    }
}

fn class_contains(class: &str, c: char) -> bool {
    match class {
        "alnum" => c.is_alphanumeric(),
        "alpha" => c.is_alphabetic(),
        "ascii" => c.is_ascii(),
        "blank" => c == ' ' || c == '\t',
        "cntrl" => c.is_control(),
        "digit" => c.is_ascii_digit(),
        "graph" => !c.is_control() && !c.is_whitespace(),
        "lower" => c.is_lowercase(),
        "print" => !c.is_control(),
        "punct" => c.is_ascii_punctuation(),
        "space" => c.is_whitespace(),
        "upper" => c.is_uppercase(),
        "word" => c.is_alphanumeric() || c == '_',
        "xdigit" => c.is_ascii_hexdigit(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::{literal, matches};

    #[test]
    fn wildcards_match_as_in_the_shell() {
        for (pattern, text, expected) in [
            ("*.rs", "a/b.rs", true),
            ("a*b*c", "abxbc", true),
            ("a*b*c", "abxb", false),
            ("caf?", "café", true),
            ("[!a]x", "ax", false),
            ("[^a-c]x", "dx", true),
            ("[]a]", "]", true),
            ("[a-]", "-", true),
            ("[[:punct:]]env", ".env", true),
            (r"\*", "x", false),
            ("[a", "[a", true),
            ("", "a", false),
        ] {
            assert_eq!(matches(pattern, text), expected, "{pattern} on {text}");
        }
    }

    #[test]
    fn only_plain_patterns_are_literal() {
        assert_eq!(literal(r"a\*[").as_deref(), Some("a*["));
        assert_eq!(literal("a?"), None);
    }
}
