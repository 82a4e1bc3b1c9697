//! Words and their quoting.

use super::cursor::{Parser, is_metacharacter};
use super::{Parsed, Part, Word, is_name};

/// What surrounds the text being read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    None,
    Double,
    /// A here-document or arithmetic: like double quotes, but `\"` is no escape.
    Document,
}

fn is_special(byte: u8) -> bool {
    is_metacharacter(byte) || matches!(byte, b'\'' | b'"' | b'$' | b'`' | b'[' | b']' | b'}')
}

impl Parser<'_> {
    pub fn word(&mut self) -> Parsed<Option<Word>> {
        self.finish_word(Word::default())
    }

    pub fn required_word(&mut self, problem: &'static str) -> Parsed<Word> {
        self.skip_blanks();
        self.word()?.map_or_else(|| self.fail(problem), Ok)
    }

    pub fn words(&mut self) -> Parsed<Vec<Word>> {
        let mut words = Vec::new();
        loop {
            self.skip_blanks();
            match self.word()? {
                Some(word) => words.push(word),
                None => return Ok(words),
            }
        }
    }

    /// A word where an assignment may stand, so that `name[` runs on to its `]`.
    pub fn leading_word(&mut self) -> Parsed<Option<Word>> {
        let name = self.take_while(super::is_name_byte);
        let has_subscript = self.is_bash() && is_name(&name) && self.sees("[");
        let mut word = Word(if name.is_empty() { Vec::new() } else { vec![Part::Bare(name)] });
        if has_subscript {
            self.subscript_of_assignment(&mut word)?;
        }
        self.finish_word(word)
    }

    fn subscript_of_assignment(&mut self, word: &mut Word) -> Parsed<()> {
        let start = self.at;
        self.eat("[");
        word.push_bare("[");
        self.enclosed(word, b'[', b']', Quoting::None, "an unclosed `[`")?;
        word.push_bare("]");
        // Other shells would end the word at the first metacharacter and run what follows.
        let is_clear =
            self.sees("=") || self.sees("+=") || !self.text[start..self.at].bytes().any(is_metacharacter);
        self.require(is_clear, "a subscript outside an assignment")
    }

    fn finish_word(&mut self, mut word: Word) -> Parsed<Option<Word>> {
        while let Some(byte) = self.peek() {
            if byte == b'(' {
                if !self.parentheses_in_word(&mut word)? {
                    break;
                }
            } else if is_metacharacter(byte) && !self.sees("<(") && !self.sees(">(") {
                break;
            } else {
                self.unquoted_part(&mut word)?;
            }
        }
        if word.0.is_empty() { Ok(None) } else { self.count_word().map(|()| Some(word)) }
    }

    /// Reads an extended glob or an array, if the word so far calls for one.
    fn parentheses_in_word(&mut self, word: &mut Word) -> Parsed<bool> {
        let Some(Part::Bare(before)) = word.0.last() else { return Ok(false) };
        if before.ends_with(['?', '*', '+', '@', '!']) && !self.sees("()") {
            let mut inner = Word::default();
            self.eat("(");
            self.enclosed(&mut inner, b'(', b')', Quoting::None, "an unclosed `(`")?;
            word.0.push(Part::Group(inner));
        } else if before.ends_with('=') && word.is_assignment() {
            self.eat("(");
            word.0.push(Part::Array(self.nested(Self::array_elements)?));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn array_elements(&mut self) -> Parsed<Vec<Word>> {
        let mut elements = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat(")") {
                return Ok(elements);
            }
            let mut element = Word::default();
            if self.sees("[") {
                self.subscript_of_assignment(&mut element)?;
            }
            elements.push(self.finish_word(element)?.map_or_else(|| self.fail("an unclosed array"), Ok)?);
        }
    }

    /// The right side of `=~`, where parentheses and `|` belong to the word.
    pub fn regex_word(&mut self) -> Parsed<Word> {
        let mut word = Word::default();
        loop {
            word = self.finish_word(word)?.unwrap_or_default();
            if self.eat("(") {
                self.enclosed(&mut word, b'(', b')', Quoting::None, "an unclosed `(`")?;
            } else if !self.eat("|") {
                return Ok(word);
            }
            word.push_quoted("|");
        }
    }

    /// Reads up to and including the `close` that balances an `open` already taken.
    pub fn enclosed(
        &mut self,
        word: &mut Word,
        open: u8,
        close: u8,
        quoting: Quoting,
        problem: &'static str,
    ) -> Parsed<()> {
        self.nested(|parser| {
            let mut unclosed = 0_usize;
            loop {
                let Some(byte) = parser.peek() else { return parser.fail(problem) };
                if byte == close && unclosed == 0 {
                    parser.at += 1;
                    return Ok(());
                }
                if byte == close {
                    unclosed -= 1;
                } else if byte == open {
                    unclosed += 1;
                }
                match (quoting, byte) {
                    (Quoting::None, _) => parser.unquoted_part(word)?,
                    (_, b'\'') => parser.ineffective_quotes(word, close)?,
                    (_, b'$') if parser.is_bash() && parser.sees("$'") => {
                        parser.dollar(word, Quoting::None)?
                    }
                    (_, b'"') => parser.double_quoted(word)?,
                    (_, b'$' | b'`') => parser.expansion(word, quoting)?,
                    (_, b'\\') => parser.escaped_char(word),
                    _ => word.push_bare(parser.take_run(is_special)),
                }
            }
        })
    }

    /// In arithmetic and in `"${x:-…}"`, single quotes pair up but do not stop expansions.
    fn ineffective_quotes(&mut self, word: &mut Word, close: u8) -> Parsed<()> {
        let text = self.single_quoted()?;
        // Other shells do not pair them, and would see the end of the expansion here.
        self.require(close != b'}' || !text.contains('}'), "a `}` in single quotes inside a quoted `${`")?;
        word.push_quoted("'");
        word.0.extend(self.inner(text).expanding_text()?.0);
        word.push_quoted("'");
        Ok(())
    }

    fn unquoted_part(&mut self, word: &mut Word) -> Parsed<()> {
        match self.peek() {
            Some(b'\\') => self.escaped_char(word),
            Some(b'\'') => word.push_quoted(self.single_quoted()?),
            Some(b'"') => self.double_quoted(word)?,
            Some(b'$' | b'`') => self.expansion(word, Quoting::None)?,
            Some(b'<') if self.eat("<(") => {
                word.0.push(Part::Process { body: self.substitution()?, writes: false })
            }
            Some(b'>') if self.eat(">(") => {
                word.0.push(Part::Process { body: self.substitution()?, writes: true })
            }
            _ => word.push_bare(self.take_run(is_special)),
        }
        Ok(())
    }

    fn escaped_char(&mut self, word: &mut Word) {
        let backslash = self.take_char();
        word.push_quoted(if self.rest().is_empty() { backslash } else { self.take_char() });
    }

    pub fn double_quoted(&mut self, word: &mut Word) -> Parsed<()> {
        self.at += 1;
        let parts = word.0.len();
        self.nested(|parser| parser.quoted_text(word, Quoting::Double))?;
        if word.0.len() == parts {
            word.push_quoted("");
        }
        self.expect("\"", "an unclosed `\"`")
    }

    pub fn expanding_text(&mut self) -> Parsed<Word> {
        let mut word = Word::default();
        self.quoted_text(&mut word, Quoting::Document)?;
        Ok(word)
    }

    fn quoted_text(&mut self, word: &mut Word, quoting: Quoting) -> Parsed<()> {
        let in_quotes = quoting == Quoting::Double;
        while let Some(byte) = self.peek() {
            match (byte, self.rest().as_bytes().get(1)) {
                (b'"', _) if in_quotes => break,
                (b'$' | b'`', _) => self.expansion(word, quoting)?,
                (b'\\', Some(b'$' | b'`' | b'\\')) => self.escaped_char(word),
                (b'\\', Some(b'"')) if in_quotes => self.escaped_char(word),
                _ => word.push_quoted(self.take_run(|byte| matches!(byte, b'"' | b'$' | b'`'))),
            }
        }
        Ok(())
    }
}

impl<'a> Parser<'a> {
    fn single_quoted(&mut self) -> Parsed<&'a str> {
        let Some((text, _)) = self.rest()[1..].split_once('\'') else { return self.fail("an unclosed `'`") };
        self.at += text.len() + 2;
        Ok(text)
    }
}
