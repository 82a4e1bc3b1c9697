//! The parser's position in the text, and the smallest things it reads.

use std::cell::Cell;
use std::rc::Rc;

use super::redirects::PendingDocument;
use super::{Dialect, MAX_NESTING, MOST_WORDS, Parsed, SyntaxError};

pub struct Parser<'a> {
    pub text: &'a str,
    pub at: usize,
    pub dialect: Dialect,
    pub depth: u32,
    /// Here-documents that start after the next line break.
    pub pending: Vec<PendingDocument>,
    pub in_substitution: bool,
    /// Places where `((` turned out to be two parentheses. Trying again would be exponential.
    pub not_arithmetic: std::collections::BTreeSet<usize>,
    /// What counts towards [`MOST_WORDS`] so far, in inner parsers too.
    words: Rc<Cell<usize>>,
}

pub fn is_metacharacter(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>')
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, dialect: Dialect) -> Self {
        let (pending, not_arithmetic, words) = Default::default();
        Self { text, at: 0, dialect, depth: 0, pending, in_substitution: false, not_arithmetic, words }
    }

    /// A parser for text cut out of this one's, which counts towards the same limits.
    pub fn inner<'b>(&self, text: &'b str) -> Parser<'b> {
        Parser { depth: self.depth, words: self.words.clone(), ..Parser::new(text, self.dialect) }
    }

    pub fn count_word(&self) -> Parsed<()> {
        self.words.set(self.words.get() + 1);
        if self.words.get() > MOST_WORDS { Err(SyntaxError::TooLong) } else { Ok(()) }
    }

    pub fn is_bash(&self) -> bool {
        self.dialect == Dialect::Bash
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The next byte. The shell drops a backslash and line break before it looks at anything.
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match self.text.as_bytes()[self.at..] {
                [b'\\', b'\n', ..] => self.at += 2,
                [byte, ..] => return Some(byte),
                [] => return None,
            }
        }
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let start = self.at;
        for byte in token.bytes() {
            if self.peek() != Some(byte) {
                self.at = start;
                return false;
            }
            self.at += 1;
        }
        true
    }

    pub fn sees(&mut self, token: &str) -> bool {
        let start = self.at;
        let found = self.eat(token);
        self.at = start;
        found
    }

    /// Takes `word` only if it stands alone.
    pub fn eat_word(&mut self, word: &str) -> bool {
        let start = self.at;
        let found = self.eat(word) && self.peek().is_none_or(is_metacharacter);
        if !found {
            self.at = start;
        }
        found
    }

    pub fn sees_word(&mut self, word: &str) -> bool {
        let start = self.at;
        let found = self.eat_word(word);
        self.at = start;
        found
    }

    /// Takes one character as it stands, even a backslash.
    pub fn take_char(&mut self) -> &'a str {
        let rest = self.rest();
        let length = rest.chars().next().map_or(0, char::len_utf8);
        self.at += length;
        &rest[..length]
    }

    /// Takes one character and all that follow it up to an ASCII byte that `stops` or a backslash.
    pub fn take_run(&mut self, stops: impl Fn(u8) -> bool) -> &'a str {
        let start = self.at;
        self.take_char();
        self.at += self.rest().bytes().take_while(|&byte| byte != b'\\' && !stops(byte)).count();
        &self.text[start..self.at]
    }

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> String {
        let mut taken = String::new();
        while let Some(byte) = self.peek().filter(|&byte| byte.is_ascii() && wanted(byte)) {
            taken.push(char::from(byte));
            self.at += 1;
        }
        taken
    }

    /// Skips spaces, tabs and a comment.
    pub fn skip_blanks(&mut self) {
        while matches!(self.peek(), Some(b' ' | b'\t')) {
            self.at += 1;
        }
        if self.peek() == Some(b'#') {
            self.at += self.rest().find('\n').unwrap_or(self.rest().len());
        }
    }

    /// Skips line breaks too, reading the here-documents they start. True if there was one.
    pub fn skip_lines(&mut self) -> Parsed<bool> {
        let mut found = false;
        loop {
            self.skip_blanks();
            if !self.eat("\n") {
                return Ok(found);
            }
            found = true;
            self.read_documents()?;
        }
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            return Err(SyntaxError::TooDeep);
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    pub fn require(&self, holds: bool, problem: &'static str) -> Parsed<()> {
        if holds { Ok(()) } else { self.fail(problem) }
    }

    pub fn expect(&mut self, token: &str, problem: &'static str) -> Parsed<()> {
        let found = self.eat(token);
        self.require(found, problem)
    }

    pub fn expect_word(&mut self, word: &str, problem: &'static str) -> Parsed<()> {
        let found = self.eat_word(word);
        self.require(found, problem)
    }

    pub fn fail<T>(&self, problem: &'static str) -> Parsed<T> {
        let line = memchr::memchr_iter(b'\n', &self.text.as_bytes()[..self.at]).count() + 1;
        Err(SyntaxError::Invalid { problem, line })
    }
}
