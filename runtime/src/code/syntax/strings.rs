//! Reads strings, patterns and here-documents, and finds the code interpolated in them.

use super::tokens::{Kind, Lexer, word_length};
use crate::code::Language::{self, JavaScript, Perl, Php, Python, Ruby};
use crate::code::UNKNOWN;

pub enum Piece<'a> {
    Literal(String),
    Code(&'a str),
}

pub struct Heredoc<'a> {
    token: usize,
    end: &'a str,
    style: Style,
}

#[derive(Clone, Copy)]
struct Style {
    escapes: bool,
    interpolates: bool,
    multiline: bool,
}

const RAW: Style = Style { escapes: false, interpolates: false, multiline: true };
const RICH: Style = Style { escapes: true, interpolates: true, multiline: true };

fn partner(open: char) -> char {
    "([{<".find(open).map_or(open, |at| b")]}>"[at].into())
}

impl<'a> Lexer<'a> {
    /// Reads the literal that starts here, if one does.
    pub fn literal(&mut self, spaced: bool) -> Option<Kind<'a>> {
        let (rest, language) = (self.rest, self.language);
        Some(match (language, rest.as_bytes()) {
            (Python, _) => return self.python_string(),
            (JavaScript, [b'\'' | b'"', ..]) => {
                Kind::Text(self.delimited(Style { escapes: true, interpolates: false, multiline: false }))
            }
            (JavaScript, [b'`', ..]) | (_, [b'"', ..]) => Kind::Text(self.delimited(RICH)),
            (_, [b'\'', ..]) => Kind::Text(self.delimited(RAW)),
            (_, [b'`', ..]) => Kind::Applied("`", self.delimited(RICH)),
            (Php, _) => return None,
            (_, [b'/', ..]) if self.expects_operand(spaced) => return self.slashed_pattern(),
            (Ruby | Perl, [b'<', b'<', ..]) => return self.heredoc(spaced),
            (Perl, [b'<', ..]) if self.expects_operand(spaced) => return self.angled(),
            (Ruby, [b':', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..]) if spaced || self.expects_operand(false) => {
                Kind::Text(vec![Piece::Literal(self.take(1 + word_length(&rest[1..]))[1..].into())])
            }
            (Ruby, [b'%', after @ ..]) if self.expects_operand(spaced) => {
                let letter = usize::from(after.first().is_some_and(|b| b"qQwWiIxrs".contains(b)));
                after.get(letter).filter(|b| b.is_ascii_punctuation() && **b != b'=')?;
                let operator = self.take(1 + letter);
                self.quote_like(operator)
            }
            (Perl, [b'q' | b'm' | b's' | b't' | b'y', ..]) => {
                let (operator, after) = rest.split_at(word_length(rest));
                let is_operator = ["q", "qq", "qw", "qx", "qr", "m", "s", "tr", "y"].contains(&operator);
                let is_name = self.previous_is(&["->", "sub"]) || (!spaced && self.previous_is(&["-"]));
                let body = after.trim_start_matches(' ');
                let opens = body.starts_with(|c: char| c.is_ascii_punctuation() && !"=;)}".contains(c));
                if !is_operator || is_name || !opens || after.starts_with(" #") {
                    return None;
                }
                self.rest = body;
                self.quote_like(operator)
            }
            _ => return None,
        })
    }

    fn python_string(&mut self) -> Option<Kind<'a>> {
        let length = self.rest.bytes().take(2).take_while(|b| b"rbfutRBFUT".contains(b)).count();
        let (prefix, rest) = self.rest.split_at(length);
        let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote))?;
        let (escapes, interpolates) = (!prefix.contains(['r', 'R']), prefix.contains(['f', 'F', 't', 'T']));
        self.rest = &rest[quote.len()..];
        Some(Kind::Text(self.until(
            None,
            quote,
            Style { escapes, interpolates, multiline: quote.len() == 3 },
        )))
    }

    /// Perl's `qq{}` and Ruby's `%Q{}`, and their kin.
    fn quote_like(&mut self, operator: &str) -> Kind<'a> {
        let (start, open) = (self.rest, self.rest.chars().next().unwrap_or_default());
        let inner = |text: &'a str, rest: &str| text.get(1..text.len() - rest.len() - 1).unwrap_or_default();
        match operator {
            "q" | "%q" | "%s" => Kind::Text(self.delimited(RAW)),
            "qq" | "%Q" | "%" => Kind::Text(self.delimited(RICH)),
            "qx" | "%x" => Kind::Applied("`", self.delimited(RICH)),
            "qw" | "%w" | "%W" | "%i" | "%I" => {
                self.delimited(RAW);
                Kind::Words(inner(start, self.rest))
            }
            _ => {
                let mut pieces = self.delimited(if self.language == Ruby { RICH } else { RAW });
                if matches!(operator, "s" | "tr" | "y") {
                    // The delimiter that ends the pattern starts the replacement, unless it is a bracket.
                    let shared =
                        start.get(start.len() - self.rest.len() - 1..).filter(|_| partner(open) == open);
                    self.rest = shared.unwrap_or(self.rest.trim_start());
                    let second = self.rest;
                    if !second.is_empty() {
                        self.delimited(RAW);
                        let is_code = operator == "s" && self.rest[..word_length(self.rest)].contains('e');
                        pieces.extend(is_code.then(|| Piece::Code(inner(second, self.rest))));
                    }
                }
                self.take(word_length(self.rest));
                Kind::Applied("//", pieces)
            }
        }
    }

    fn slashed_pattern(&mut self) -> Option<Kind<'a>> {
        if self.no_pattern_on_line {
            return None;
        }
        let (mut bytes, mut in_set) = (self.rest.bytes().enumerate().skip(1), false);
        while let Some((at, byte)) = bytes.next().filter(|next| next.1 != b'\n') {
            match byte {
                b'\\' => drop(bytes.next()),
                b'[' | b']' => in_set = byte == b'[' && self.language == JavaScript,
                b'/' if !in_set => {
                    let body = &self.take(at + 1)[1..at];
                    let function = if self.take(word_length(self.rest)).is_empty() { "/" } else { "//" };
                    let style = Style { interpolates: self.language == Ruby, ..RAW };
                    return Some(Kind::Applied(function, pieces(self.language, body, None, "", style).0));
                }
                _ => {}
            }
        }
        self.no_pattern_on_line = true;
        None
    }

    /// Perl's `<HANDLE>` and `<*.glob>`.
    fn angled(&mut self) -> Option<Kind<'a>> {
        let end =
            self.rest[1..].find(['>', '<', '\n', ';']).filter(|&at| self.rest[1 + at..].starts_with('>'))?;
        let body = &self.take(end + 2)[1..=end];
        let name = body.strip_prefix('$').unwrap_or(body);
        Some(match word_length(name) == name.len() {
            true if body.is_empty() => Kind::Applied("<>", Vec::new()),
            true => Kind::Applied("readline", vec![Piece::Code(body)]),
            false => Kind::Applied("glob", pieces(Perl, body, None, "", RICH).0),
        })
    }

    fn heredoc(&mut self, spaced: bool) -> Option<Kind<'a>> {
        let after = self.rest[2..].strip_prefix(['~', '-']).unwrap_or(&self.rest[2..]);
        let quote = after.chars().next().filter(|c| "'\"`".contains(*c));
        let name = &after[usize::from(quote.is_some())..];
        let (end, rest) = name.split_at(word_length(name));
        let looks_like_one = quote.is_some() || end.starts_with(|c: char| c.is_ascii_uppercase());
        let is_placed = self.expects_operand(spaced) || (self.language == Perl && spaced);
        if end.is_empty() || !looks_like_one || !is_placed {
            return None;
        }
        self.rest = quote.map_or(Some(rest), |quote| rest.strip_prefix(quote))?;
        self.heredocs.push(Heredoc {
            token: self.tokens.len(),
            end,
            style: if quote == Some('\'') { RAW } else { RICH },
        });
        Some(if quote == Some('`') { Kind::Applied("`", Vec::new()) } else { Kind::Text(Vec::new()) })
    }

    /// At the start of a line, fills in the here-documents that the line before opened.
    pub fn heredoc_bodies(&mut self) {
        for heredoc in std::mem::take(&mut self.heredocs) {
            let lines = self.rest.split_inclusive('\n');
            let body = self.take(lines.take_while(|line| line.trim() != heredoc.end).map(str::len).sum());
            self.malformed |= self.rest.is_empty();
            self.take(self.rest.find('\n').map_or(self.rest.len(), |at| at + 1));
            if let Kind::Text(text) | Kind::Applied(_, text) = &mut self.tokens[heredoc.token].kind {
                *text = pieces(self.language, body, None, "", heredoc.style).0;
            }
        }
    }

    /// Reads from the delimiter here to its partner.
    fn delimited(&mut self, style: Style) -> Vec<Piece<'a>> {
        let open = self.rest.chars().next().unwrap_or_default();
        self.take(open.len_utf8());
        self.until(
            Some(open).filter(|&open| partner(open) != open),
            partner(open).encode_utf8(&mut [0; 4]),
            style,
        )
    }

    fn until(&mut self, open: Option<char>, close: &str, style: Style) -> Vec<Piece<'a>> {
        let (pieces, rest, closed) = pieces(self.language, self.rest, open, close, style);
        self.rest = rest;
        self.malformed |= !closed;
        pieces
    }
}

/// Reads up to `close`, or all if that is empty. Returns what follows, and whether `close` was met.
fn pieces<'a>(
    language: Language,
    mut rest: &'a str,
    open: Option<char>,
    close: &str,
    style: Style,
) -> (Vec<Piece<'a>>, &'a str, bool) {
    let (mut pieces, mut literal, mut depth, mut closed) = (Vec::new(), String::new(), 0usize, false);
    while let Some(c) = rest.chars().next().filter(|&c| style.multiline || c != '\n') {
        if close.starts_with(c) && rest.starts_with(close) {
            if depth == 0 {
                (rest, closed) = (&rest[close.len()..], true);
                break;
            }
            depth -= 1;
        }
        depth += usize::from(Some(c) == open);
        if c == '\\' && style.escapes {
            rest = escape(language, &rest[1..], &mut literal);
        } else if c == '\\'
            && rest[1..].starts_with(|next| next == '\\' || close.starts_with(next) || Some(next) == open)
        {
            let next = rest[1..].chars().next().unwrap_or_default();
            literal.extend((language == Python).then_some('\\').into_iter().chain([next]));
            rest = &rest[1 + next.len_utf8()..];
        } else if style.interpolates
            && language == Python
            && (rest.starts_with("{{") || rest.starts_with("}}"))
        {
            literal.push(c);
            rest = &rest[2..];
        } else if style.interpolates
            && let Some((code, after)) = interpolation(language, rest, style.multiline)
        {
            pieces.extend([Piece::Literal(std::mem::take(&mut literal)), Piece::Code(code)]);
            rest = after;
        } else {
            literal.push(c);
            rest = &rest[c.len_utf8()..];
        }
    }
    pieces.push(Piece::Literal(literal));
    (pieces, rest, closed)
}

/// The code interpolated at the start of `text`, and what follows it.
fn interpolation(language: Language, text: &str, multiline: bool) -> Option<(&str, &str)> {
    match (language, text.as_bytes()) {
        (Python, [b'{', ..]) => {
            let (code, after, format) = braced(&text[1..], multiline);
            Some((code[..format.unwrap_or(code.len())].trim_end_matches('='), after))
        }
        (JavaScript, [b'$', b'{', ..]) | (Ruby, [b'#', b'{', ..]) => {
            let (code, after, _) = braced(&text[2..], multiline);
            Some((code, after))
        }
        (Php, [b'{', b'$', ..]) => {
            let (code, after, _) = braced(&text[1..], multiline);
            Some((code, after))
        }
        (Php, [b'$', ..]) if word_length(&text[1..]) > 0 => Some(text.split_at(1 + word_length(&text[1..]))),
        (Perl, [b'$' | b'@', b'{', ..]) => Some(text.split_at(text.len() - braced(&text[2..], true).1.len())),
        (Perl, [b'$' | b'@', ..]) if word_length(&text[1..]) > 0 => {
            let mut length = 1 + word_length(&text[1..]);
            loop {
                let key = text[length..].strip_prefix("->").unwrap_or(&text[length..]);
                let Some(inside) = key.strip_prefix(['{', '[']) else { break };
                let after = inside.trim_start_matches(|c: char| c.is_alphanumeric() || "_$'-".contains(c));
                let Some(after) = after.strip_prefix(['}', ']']) else { break };
                length = text.len() - after.len();
            }
            Some(text.split_at(length))
        }
        _ => None,
    }
}

/// Splits at the brace that closes an interpolation. Also finds where Python's `!r` or `:>8` starts.
fn braced(text: &str, multiline: bool) -> (&str, &str, Option<usize>) {
    let (mut braces, mut brackets, mut quote, mut format) = (0usize, 0usize, None, None);
    let mut first_quoted_brace = None;
    let mut bytes = text.bytes().enumerate();
    let mut end = text.len();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\n'
                if !multiline
                    || (quote.is_some_and(|quote| quote != b'`') && first_quoted_brace.is_some()) =>
            {
                end = at;
                break;
            }
            b'\\' => drop(bytes.next()),
            b'}' if quote.is_some() => first_quoted_brace = first_quoted_brace.or(Some(at)),
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != byte),
            b'\'' | b'"' | b'`' => quote = Some(byte),
            b'{' => braces += 1,
            b'}' if braces == 0 => return (&text[..at], &text[at + 1..], format),
            b'}' => braces -= 1,
            b'(' | b'[' => brackets += 1,
            b')' | b']' => brackets = brackets.saturating_sub(1),
            b':' | b'!' if braces + brackets == 0 && !text[at..].starts_with("!=") => {
                format = format.or(Some(at))
            }
            _ => {}
        }
    }
    // Unclosed, perhaps for a lone quote in a pattern. All of it is read as code, so none is hidden.
    (&text[..end], &text[end..], None)
}

/// Decodes what follows a backslash, and returns the rest.
fn escape<'a>(language: Language, text: &'a str, literal: &mut String) -> &'a str {
    let Some(c) = text.chars().next() else { return text };
    let after = &text[c.len_utf8()..];
    let mut number = |digits: &'a str, most: usize, radix: u32| {
        let (digits, rest) =
            digits.split_at(digits.chars().take(most).take_while(|c| c.is_digit(radix)).count());
        literal.push(u32::from_str_radix(digits, radix).ok().and_then(char::from_u32).unwrap_or(UNKNOWN));
        rest
    };
    match c {
        'x' | 'u' if after.starts_with('{') => {
            let rest = number(&after[1..], 8, 16);
            return rest.strip_prefix('}').unwrap_or(rest);
        }
        'x' => return number(after, 2, 16),
        'u' if language != Perl => return number(after, 4, 16),
        'U' if language == Python => return number(after, 8, 16),
        '0'..='7' => return number(text, 3, 8),
        'N' if after.starts_with('{') => literal.push(UNKNOWN),
        'n' => literal.push('\n'),
        'r' => literal.push('\r'),
        't' => literal.push('\t'),
        '\n' => {}
        _ if language == Python && !"\\'\"".contains(c) => {
            literal.push('\\');
            return text;
        }
        _ => literal.push(c),
    }
    after
}
