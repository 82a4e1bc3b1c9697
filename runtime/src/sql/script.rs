//! Cuts a script into statements and client commands.
//!
//! A client command is not SQL, and a lone quote in one must not swallow what follows. So the
//! tokeniser is given a line at a time, and more only for a token that runs on.

use std::collections::HashMap;
use std::time::Instant;

use sqlparser::tokenizer::{Token as Raw, Whitespace};

use super::tokens::{self, Quoting, Token};
use super::{Dialect, Hazard, HazardKind, MAX_SCRIPT};

/// How deep SQL may be nested in strings.
const MAX_DEPTH: usize = 8;
/// The most of a line that is tokenised at once.
const WINDOW: usize = 4096;

pub struct Script {
    pub quoting: Quoting,
    pub found: Vec<Hazard>,
    /// The tokens of the statement so far.
    pub pending: Vec<Token>,
    /// What each routine defined so far does once called, by its name in lower case.
    pub routines: HashMap<String, Vec<Hazard>>,
    /// The temporary tables made so far.
    pub temporary: Vec<Token>,
    /// Where in `found` the open transaction starts.
    pub transaction: Option<usize>,
    /// The lines after this one are rows for `COPY`.
    pub rows_follow: bool,
    /// MySQL's replacement for the semicolon.
    pub delimiter: Option<String>,
    /// Bytes that may still be read.
    fuel: usize,
    deadline: Instant,
    depth: usize,
}

pub fn read(text: &str, dialect: Dialect, is_certain: bool, deadline: Instant) -> Vec<Hazard> {
    let dollar_strings =
        !is_certain || matches!(dialect, Dialect::Postgres | Dialect::Snowflake | Dialect::Databricks);
    let mut script = Script {
        quoting: Quoting { dialect, dollar_strings },
        found: Vec::new(),
        pending: Vec::new(),
        routines: HashMap::new(),
        temporary: Vec::new(),
        transaction: None,
        rows_follow: false,
        delimiter: None,
        fuel: if text.len() > MAX_SCRIPT { 0 } else { 8 * text.len() + (1 << 20) },
        deadline,
        depth: 0,
    };
    script.run(text);
    if script.fuel == 0 {
        script.found.push(Hazard { kind: HazardKind::Unreadable, head: String::new() });
    }
    script.found
}

impl Script {
    /// Reads a whole script, which may have been found inside another.
    pub fn run(&mut self, text: &str) {
        let outer = std::mem::take(&mut self.pending);
        self.nested(|script| {
            script.scan(text);
            script.end_statement();
        });
        self.pending = outer;
    }

    fn spend(&mut self, bytes: usize) -> bool {
        self.fuel = if Instant::now() < self.deadline { self.fuel.saturating_sub(bytes) } else { 0 };
        self.fuel > 0
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self)) {
        if self.depth == MAX_DEPTH {
            self.fuel = 0;
        }
        self.depth += 1;
        read(self);
        self.depth -= 1;
    }

    fn scan(&mut self, mut rest: &str) {
        let mut after_line = rest.len();
        while !rest.is_empty() && self.fuel > 0 {
            if after_line >= rest.len() {
                after_line = memchr::memchr(b'\n', rest.as_bytes()).map_or(0, |end| rest.len() - end - 1);
            }
            let line = &rest[..rest.len() - after_line];
            let command = if self.pending.is_empty() { self.line_command(line) } else { None };
            let used = command.unwrap_or_else(|| self.line(rest, line));
            rest = &rest[used..];
            self.spend(if command.is_some() { line.len() / 16 } else { 0 });
            if std::mem::take(&mut self.rows_follow) && self.spend(1) {
                let rows = rest.split_inclusive('\n').take_while(|row| row.trim_end() != "\\.");
                // Without their end mark, the rows may be coming from elsewhere.
                match rows.map(str::len).sum() {
                    length if length < rest.len() => rest = &rest[length..],
                    length => drop(self.spend(length / 16)),
                }
            }
        }
    }

    /// Reads some of `text`, which starts with `line`, and returns how much.
    fn line(&mut self, text: &str, line: &str) -> usize {
        let window = &line[..line.ceil_char_boundary(WINDOW)];
        self.spend(window.len());
        let (mut tokens, mut whole) = tokens::read(window, &self.quoting);
        if whole && window.len() < line.len() {
            // The last token may have been cut short.
            tokens.pop();
            whole = false;
        }
        let Some(end) = tokens.last().map(|token| token.span.end) else {
            return self.long_token(text, window.len());
        };
        let delimited =
            self.delimiter.as_deref().is_some_and(|delimiter| line.trim_end().ends_with(delimiter));
        let mut after_semicolon = false;
        for token in tokens {
            let start = || tokens::offset(line, token.span.start);
            match &token.token {
                Raw::Backslash => return start() + self.backslash_command(&line[start()..]),
                Raw::Word(word) if after_semicolon && self.is_word_command(&word.value) => return start(),
                Raw::Whitespace(_) => {}
                other => after_semicolon = *other == Raw::SemiColon,
            }
            self.take(token.token);
        }
        if whole && delimited {
            while self.pending.pop_if(|token| matches!(token, Token::Symbol(_)) && !token.is(")")).is_some() {
            }
            self.end_statement();
        }
        if whole { line.len() } else { tokens::offset(line, end) }
    }

    /// Reads the token at the start of `text`, which is longer than `length`.
    fn long_token(&mut self, text: &str, mut length: usize) -> usize {
        while length < text.len() {
            length = text.ceil_char_boundary(2 * length);
            if !self.spend(length) {
                break;
            }
            let (tokens, whole) = tokens::read(&text[..length], &self.quoting);
            let is_complete = tokens.len() > 1 || !whole || length == text.len();
            if let Some(token) = tokens.into_iter().next().filter(|_| is_complete) {
                self.take(token.token);
                return tokens::offset(text, token.span.end).max(text.ceil_char_boundary(1));
            }
        }
        // It never ends. What follows its first character is read as SQL, so that nothing hides there.
        text.ceil_char_boundary(1)
    }

    fn take(&mut self, token: Raw) {
        match token {
            Raw::SemiColon => self.end_statement(),
            Raw::Whitespace(Whitespace::MultiLineComment(comment))
                if self.quoting.dialect == Dialect::MySql =>
            {
                if let Some(code) = comment.strip_prefix('!').or_else(|| comment.strip_prefix("M!")) {
                    self.nested(|script| script.scan(code.trim_start_matches(|c: char| c.is_ascii_digit())));
                }
            }
            Raw::Whitespace(_) => {}
            token => self.pending.push(Token::new(token)),
        }
    }

    pub fn end_statement(&mut self) {
        let tokens = std::mem::take(&mut self.pending);
        self.statement(&tokens);
    }
}
