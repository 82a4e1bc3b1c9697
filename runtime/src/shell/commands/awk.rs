//! What an awk program opens and runs.

use super::Call;
use crate::programs::Role;
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::effects::Access;
use crate::shell::escapes::{self, Style};
use crate::shell::value::{Arg, Content, UNKNOWN};

#[derive(Clone, Debug, PartialEq)]
enum Token<'a> {
    Name(&'a str),
    Text(String),
    /// A number or a regular expression.
    Value,
    Mark(char),
    /// `||`
    Or,
}

impl Analysis<'_> {
    pub(super) fn awk(&mut self, call: &Call) -> Analysed<Outcome> {
        let (program, files) = self.program_and_files(call)?;
        if program.text.contains(UNKNOWN) {
            self.unknown_code(call.name(), &program.sources);
        }
        let tokens = tokens(&program.text);
        // The depth of parentheses, and that at which the current `print` stands.
        let (mut depth, mut printing, mut getting) = (0_usize, None, false);
        for (at, token) in tokens.iter().enumerate() {
            let after = &tokens[at + 1..];
            match token {
                Token::Mark('(' | '[') => depth += 1,
                Token::Mark(')' | ']') => {
                    (depth, getting) = (depth.saturating_sub(1), getting && *token == Token::Mark(']'))
                }
                Token::Mark(';' | '\n' | '{' | '}') => (printing, getting) = (None, false),
                Token::Name("print" | "printf") => printing = Some(depth),
                Token::Name("getline") => getting = true,
                Token::Name("system") => self.awk_command(call, after.get(1..).unwrap_or_default())?,
                Token::Mark('|') if printing.is_some() => self.awk_command(call, after)?,
                Token::Mark('|') => self.awk_command(call, lone_text_before(&tokens[..at]))?,
                // `@load`, `@include` and indirect calls.
                Token::Mark('@') => self.opaque_code(call.name(), &program.sources),
                // A program can add to its own list of files.
                Token::Name("ARGV") => {
                    let after = after
                        .iter()
                        .take(16)
                        .position(|next| *next == Token::Mark(']'))
                        .map(|end| &after[end + 1..]);
                    if let Some([Token::Mark('='), value @ ..]) = after {
                        self.awk_file(&program, value, Access::Read)?;
                    }
                }
                Token::Mark('<') if getting => self.awk_file(&program, after, Access::Read)?,
                Token::Mark('>') if printing == Some(depth) => {
                    let appends = after.first() == Some(&Token::Mark('>'));
                    self.awk_file(
                        &program,
                        &after[usize::from(appends)..],
                        if appends { Access::Modify } else { Access::Overwrite },
                    )?;
                    printing = None;
                }
                _ => {}
            }
        }
        let edits =
            call.invocation.options.iter().any(|o| o.value.as_ref().is_some_and(|v| v.text == "inplace"));
        let is_assignment = |file: &&Arg| {
            file.text.split_once('=').is_some_and(|(name, _)| crate::shell::syntax::is_name(name))
        };
        for file in files.iter().filter(|file| !is_assignment(file) && file.text != "-") {
            self.touch(file, if edits { Access::Modify } else { Access::Read }, None)?;
        }
        Ok(Outcome::unknown())
    }

    /// The inline program of awk or sed, and the files that it goes over.
    pub(super) fn program_and_files<'c>(&mut self, call: &'c Call) -> Analysed<(Arg, &'c [Arg])> {
        let invocation = &call.invocation;
        let mut pieces: Vec<Arg> = invocation.values(Role::Code).cloned().collect();
        for file in invocation.values(Role::PatternFile) {
            let is_input = matches!(&*file.text, "-" | "/dev/stdin");
            let stream = if is_input { self.frame.stdin.clone() } else { self.open(file) };
            let is_written = matches!(&stream.content, Content::Text(text) if text.known().is_some());
            if is_input || is_written || matches!(file.origin, crate::shell::Origin::Pipe(_)) {
                pieces.push(Arg { sources: stream.sources.clone(), ..self.text_of(&stream.content) });
            }
        }
        let mut files = invocation.operands.as_slice();
        if invocation.operand_role(0) == Role::Code {
            // BSD's `sed -i ''` takes its suffix as a word of its own.
            let suffixes = usize::from(
                invocation.has(Role::InPlace) && files.len() > 2 && matches!(&*files[0].text, "" | ".bak"),
            );
            files = &files[suffixes..];
            pieces.extend(files.split_off_first().cloned());
        }
        Ok((Arg::join(&pieces, "\n"), files))
    }

    fn awk_command(&mut self, call: &Call, tokens: &[Token<'_>]) -> Analysed<()> {
        self.shell_code(call.name(), &Arg::new(string_value(tokens)), &[]).map(drop)
    }

    fn awk_file(&mut self, program: &Arg, tokens: &[Token<'_>], access: Access) -> Analysed<()> {
        match &*string_value(tokens) {
            "-" | "/dev/stdout" | "/dev/stderr" => Ok(()),
            file if file.starts_with("/inet") => {
                self.connect(file.split('/').nth(4).unwrap_or_default(), program, access.changes());
                Ok(())
            }
            file => self.touch(&program.with_text(file), access, None),
        }
    }
}

/// The string that ends `tokens`, if nothing is joined to it.
fn lone_text_before<'a, 'b>(tokens: &'a [Token<'b>]) -> &'a [Token<'b>] {
    match tokens {
        [.., Token::Mark('(' | '{' | ';' | '\n'), Token::Text(_)] => &tokens[tokens.len() - 1..],
        _ => &[Token::Value],
    }
}

/// The value of the concatenation that starts `tokens`.
fn string_value(tokens: &[Token<'_>]) -> String {
    let mut text = String::new();
    for token in tokens.iter().skip_while(|token| **token == Token::Mark('(')).take(64) {
        match token {
            Token::Text(piece) => text.push_str(piece),
            Token::Mark(';' | '\n' | '}' | ')' | '>' | '<' | '=' | '!' | '&') | Token::Or => break,
            _ if text.ends_with(UNKNOWN) => {}
            _ => text.push(UNKNOWN),
        }
    }
    text
}

fn tokens(program: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), program);
    while let Some(first) = rest.chars().next() {
        let word = rest.bytes().take_while(|&byte| crate::shell::syntax::is_name_byte(byte)).count();
        // After a value, `/` divides.
        let follows_value = matches!(
            tokens.last(),
            Some(Token::Text(_) | Token::Value | Token::Mark(')' | ']'))
        ) || matches!(tokens.last(), Some(Token::Name(name)) if !matches!(*name, "print" | "printf" | "return" | "else" | "do"))
            || matches!(tokens.as_slice(), [.., Token::Mark(a @ ('+' | '-')), Token::Mark(b)] if a == b);
        let continues = matches!(tokens.last(), Some(Token::Mark(',' | '&') | Token::Or));
        let (token, length) = match first {
            '\\' if rest.starts_with("\\\n") => (None, 2),
            ' ' | '\t' | '\r' => (None, 1),
            '\n' if continues => (None, 1),
            '#' => (None, rest.find('\n').unwrap_or(rest.len())),
            '"' => {
                let length = delimited(rest, false);
                (
                    Some(Token::Text(
                        escapes::decode(
                            rest[1..length].strip_suffix('"').unwrap_or(&rest[1..length]),
                            Style::Printf,
                        )
                        .replace("\\/", "/"),
                    )),
                    length,
                )
            }
            '/' if !follows_value => (Some(Token::Value), delimited(rest, true)),
            '|' if rest.starts_with("||") => (Some(Token::Or), 2),
            '0'..='9' => (Some(Token::Value), word),
            _ if word > 0 => (Some(Token::Name(&rest[..word])), word),
            _ => (Some(Token::Mark(first)), first.len_utf8()),
        };
        tokens.extend(token);
        rest = &rest[length..];
    }
    tokens
}

/// The length of text that is closed by its own first character, which a backslash or, in a regular
/// expression, brackets can hide.
pub(super) fn delimited(text: &str, is_regex: bool) -> usize {
    let mut chars = text.char_indices();
    let delimiter = chars.next().map(|(_, c)| c);
    while let Some((at, c)) = chars.next() {
        match c {
            _ if Some(c) == delimiter => return at + c.len_utf8(),
            '\\' => drop(chars.next()),
            '[' if is_regex => {
                let end = at + bracket_length(&text[at..]);
                while chars.offset() < end && chars.next().is_some() {}
            }
            _ => {}
        }
    }
    text.len()
}

/// The length of the bracket expression that starts `text`; 1 if it is not closed on its line.
fn bracket_length(text: &str) -> usize {
    const LONGEST: usize = 256;
    let bytes = &text.as_bytes()[..text.len().min(LONGEST)];
    let mut at = 1 + usize::from(bytes.get(1) == Some(&b'^'));
    at += usize::from(bytes.get(at) == Some(&b']'));
    while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != b'\n') {
        match (byte, bytes.get(at + 1)) {
            (b']', _) => return at + 1,
            (b'[', Some(b':')) => {
                at += bytes[at..].windows(2).position(|pair| pair == b":]").map_or(1, |end| end + 2)
            }
            _ => at += 1,
        }
    }
    1
}
