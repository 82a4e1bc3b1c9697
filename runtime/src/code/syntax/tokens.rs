//! Splits source into words, symbols and literals, leaving comments behind.

use super::strings::{Heredoc, Piece};
use crate::code::Language::{self, JavaScript, Perl, Php, Python, Ruby};
use crate::code::UNKNOWN;

pub struct Token<'a> {
    pub kind: Kind<'a>,
    pub spaced: bool,
    pub starts_line: bool,
    /// That of the line it is on.
    pub indent: usize,
}

pub enum Kind<'a> {
    /// With its sigil, if any.
    Word(&'a str),
    Symbol(&'a str),
    Number(&'a str),
    Text(Vec<Piece<'a>>),
    /// A literal that stands for a call of the named function: backticks, `<*.c>`, a pattern.
    /// A pattern with no flags calls `/`, and any other `//`.
    Applied(&'static str, Vec<Piece<'a>>),
    Words(&'a str),
}

/// Longest first.
const SYMBOLS: [&str; 35] = [
    "===", "!==", "...", "**=", "||=", "&&=", "??=", "//=", "<=>", "<<=", "==", "!=", "<=", ">=", "=>", "->",
    "::", ":=", "&&", "||", "??", "?.", "&.", "+=", "-=", "*=", "/=", ".=", "=~", "!~", "<<", ">>", "**",
    "//", "..",
];

pub(super) struct Lexer<'a> {
    pub language: Language,
    pub rest: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub heredocs: Vec<Heredoc<'a>>,
    pub malformed: bool,
    starts_line: bool,
    /// A slash on this line had no partner, so later ones need not look.
    pub no_pattern_on_line: bool,
}

/// The tokens, and whether any was malformed.
pub fn read(language: Language, source: &str) -> (Vec<Token<'_>>, bool) {
    let (tokens, heredocs) = Default::default();
    let mut lexer = Lexer {
        language,
        rest: source,
        tokens,
        heredocs,
        malformed: false,
        starts_line: true,
        no_pattern_on_line: false,
    };
    let (mut starts_line, mut spaced, mut indent) = (true, true, 0);
    while let Some(first) = lexer.rest.chars().next() {
        if first == '\n' || (first == '\r' && matches!(language, Python | JavaScript)) {
            lexer.take(1);
            lexer.heredoc_bodies();
            (starts_line, spaced, indent, lexer.no_pattern_on_line) = (true, true, 0, false);
        } else if first.is_whitespace() {
            lexer.take(first.len_utf8());
            indent += if !starts_line {
                0
            } else if first == '\t' {
                8
            } else {
                1
            };
            spaced = true;
        } else if let Some(length) = lexer.comment(starts_line && indent == 0) {
            lexer.take(length);
            spaced = true;
        } else {
            lexer.starts_line = starts_line;
            let kind = lexer.literal(spaced).unwrap_or_else(|| lexer.plain(first));
            lexer.tokens.push(Token { kind, spaced, starts_line, indent });
            (starts_line, spaced) = (false, false);
        }
    }
    (lexer.tokens, lexer.malformed)
}

pub(super) fn word_length(text: &str) -> usize {
    text.find(|c: char| !(c.is_alphanumeric() || c == '_' || c == UNKNOWN)).unwrap_or(text.len())
}

/// With its symbols respelled, PHP is near enough to JavaScript to be parsed as that.
fn as_javascript(symbol: &str) -> &str {
    match symbol {
        "." => "+",
        ".=" => "+=",
        "->" | "::" => ".",
        "=>" => ":",
        other => other,
    }
}

impl<'a> Lexer<'a> {
    pub fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length.min(self.rest.len()));
        taken
    }

    fn comment(&self, in_margin: bool) -> Option<usize> {
        let rest = self.rest;
        let through = |end: &str| rest[2..].find(end).map_or(rest.len(), |at| 2 + at + end.len());
        let ends: &[char] = match self.language {
            Python => &['\n', '\r'],
            JavaScript => &['\n', '\r', '\u{2028}', '\u{2029}'],
            Ruby | Perl | Php => &['\n'],
        };
        let line = || rest.find(ends).unwrap_or(rest.len());
        Some(match (self.language, rest.as_bytes()) {
            (_, [b'\\', b'\n', ..]) => 2,
            (_, [b'\\', b'\r', b'\n', ..]) => 3,
            (JavaScript, [b'/', b'/', ..] | [b'#', b'!', ..]) | (Python | Ruby | Perl, [b'#', ..]) => line(),
            (JavaScript | Php, [b'/', b'*', ..]) => through("*/"),
            (Php, [b'/', b'/', ..] | [b'#', ..]) => line(),
            (Php, _) if rest.starts_with("<?php") => 5,
            (Php, [b'?', b'>', ..]) => 2,
            (Ruby, _) if in_margin && rest.starts_with("=begin") => through("\n=end"),
            (Perl, [b'=', b'a'..=b'z', ..]) if in_margin && self.previous_is(&["", ";", "}"]) => {
                through("\n=cut")
            }
            (Ruby | Perl, _)
                if in_margin && rest.starts_with("__END__") && rest[..line()].trim() == "__END__" =>
            {
                rest.len()
            }
            _ => return None,
        })
    }

    /// Whether the last token is one of these words or symbols. The start of the source is `""`.
    pub fn previous_is(&self, texts: &[&str]) -> bool {
        match self.tokens.last().map(|token| &token.kind) {
            Some(Kind::Word(text) | Kind::Symbol(text)) => texts.contains(text),
            Some(_) => false,
            None => texts.contains(&""),
        }
    }

    /// Whether a `/`, `%` or `<` here starts a literal rather than an operation.
    pub fn expects_operand(&self, spaced: bool) -> bool {
        match self.tokens.last().map(|token| &token.kind) {
            None => true,
            _ if self.language == Ruby && self.starts_line => true,
            Some(Kind::Symbol(symbol)) => ![")", "]", "}", "++", "--"].contains(symbol),
            Some(Kind::Word(word)) if self.language == JavaScript => {
                ["return", "typeof", "case"].contains(word)
            }
            Some(Kind::Word(word)) if word.starts_with(['$', '@', '%']) => false,
            Some(Kind::Word(word)) => {
                let keywords =
                    ["if", "unless", "and", "or", "not", "while", "for", "split", "grep", "when", "unlink"];
                let tight = self.rest[1..].starts_with(|c: char| !c.is_whitespace() && c != '=');
                keywords.contains(word)
                    || (spaced && tight)
                    || (self.language == Perl && matches!(*word, "print" | "eval"))
            }
            Some(_) => false,
        }
    }

    fn plain(&mut self, first: char) -> Kind<'a> {
        if first.is_ascii_digit() {
            let whole = word_length(self.rest);
            let fraction = self.rest[whole..]
                .strip_prefix('.')
                .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
            return Kind::Number(self.take(whole + fraction.map_or(0, |rest| 1 + word_length(rest))));
        }
        let length = self.word_length();
        if length > 0 {
            self.malformed |= self.rest[..length].contains(UNKNOWN);
            return Kind::Word(self.take(length));
        }
        let known = ["++", "--"].iter().chain(&SYMBOLS).find(|symbol| self.rest.starts_with(**symbol));
        let symbol = self.take(known.map_or(first.len_utf8(), |symbol| symbol.len()));
        Kind::Symbol(if self.language == Php { as_javascript(symbol) } else { symbol })
    }

    fn word_length(&self) -> usize {
        let rest = self.rest;
        let sigil = match (self.language, rest.as_bytes()) {
            (JavaScript | Php, _) => rest.bytes().take_while(|&b| b == b'$').count(),
            (Perl, [b'$', b'#', ..]) | (Ruby, [b'@', b'@', ..]) => 2,
            // Variables such as `$'` and `$/` must not start a literal.
            (Perl | Ruby, [b'$', next, ..]) if next.is_ascii_punctuation() && !b"_{$)".contains(next) => {
                return 2;
            }
            (Perl | Ruby, [b'$' | b'@', ..]) => 1,
            (Perl, [b'%', b'A'..=b'Z' | b'a'..=b'z' | b'$', ..]) if self.expects_operand(true) => 1,
            _ => 0,
        };
        let mut length = sigil + word_length(&rest[sigil..]);
        // A field of the current object is followed like a variable; Perl's packages are part of a name.
        let is_own = matches!((self.language, &rest[..length]), (Python, "self") | (JavaScript, "this"));
        if is_own && let Some(field) = rest[length..].strip_prefix('.') {
            length += 1 + word_length(field);
        }
        while self.language == Perl
            && length > 0
            && let Some(name) = rest[length..].strip_prefix("::")
        {
            length += 2 + word_length(name);
        }
        let after = &rest.as_bytes()[length..];
        let asks = matches!(after, [b'?' | b'!', ..]) && !matches!(after, [_, b'=', ..]);
        length + usize::from(self.language == Ruby && length > 0 && sigil == 0 && asks)
    }
}
