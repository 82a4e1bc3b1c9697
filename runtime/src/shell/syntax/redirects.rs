//! Redirections and here-documents.

use std::cell::OnceCell;
use std::rc::Rc;

use super::cursor::Parser;
use super::{Parsed, Part, Redirect, RedirectKind, Word, is_name_byte};

#[derive(Clone)]
pub struct PendingDocument {
    delimiter: String,
    expands: bool,
    strips_tabs: bool,
    body: Rc<OnceCell<Word>>,
}

/// Stands for the descriptor that `{name}>` allocates.
const ALLOCATED: u32 = 10;

type MakeKind = fn(Word) -> RedirectKind;

/// Longer operators come before their prefixes.
const OPERATORS: [(&str, MakeKind); 10] = [
    ("<<<", RedirectKind::HereString),
    ("<>", RedirectKind::ReadWrite),
    ("<&", RedirectKind::CopyInput),
    ("<", RedirectKind::Read),
    (">>", RedirectKind::Append),
    (">|", RedirectKind::Write),
    (">&", RedirectKind::CopyOutput),
    (">", RedirectKind::Write),
    ("&>>", RedirectKind::Append),
    ("&>", RedirectKind::Write),
];

impl Parser<'_> {
    /// Reads a redirection into `redirects`, if one starts here.
    pub fn redirect(&mut self, redirects: &mut Vec<Redirect>) -> Parsed<bool> {
        let start = self.at;
        let descriptor = self.descriptor();
        let starts = match self.peek() {
            Some(b'<' | b'>') => !self.sees("<(") && !self.sees(">("),
            Some(b'&') => descriptor.is_none() && self.is_bash() && self.sees("&>"),
            _ => false,
        };
        if !starts {
            self.at = start;
            return Ok(false);
        }
        if !self.sees("<<<") && self.eat("<<") {
            redirects.push(Redirect { descriptor, kind: self.announce_document()? });
            return Ok(true);
        }
        let Some(&(operator, make)) = OPERATORS.iter().find(|(operator, _)| self.eat(operator)) else {
            return self.fail("a bad redirection");
        };
        if operator.contains('>') && self.sees("!") {
            redirects
                .extend(self.zsh_clobber_target()?.map(|word| Redirect { descriptor, kind: make(word) }));
        }
        self.skip_blanks();
        // A `-` closes the descriptor and is a whole token, whatever follows it.
        let target = if operator.ends_with('&') && self.eat("-") {
            Word(vec![Part::Bare("-".into())])
        } else {
            self.required_word("a redirection without a target")?
        };
        redirects.push(Redirect { descriptor, kind: make(target) });
        Ok(true)
    }

    fn descriptor(&mut self) -> Option<u32> {
        let start = self.at;
        let descriptor = match self.peek()? {
            b'0'..=b'9' => {
                self.take_while(|byte| byte.is_ascii_digit()).parse::<i32>().ok().map(i32::unsigned_abs)
            }
            b'{' => (self.eat("{") && super::is_name(&self.take_while(is_name_byte)) && self.eat("}"))
                .then_some(ALLOCATED),
            _ => None,
        };
        if descriptor.is_none() {
            self.at = start;
        }
        descriptor
    }

    /// Looks ahead at `>! file`: bash writes to `!`, but zsh to the file.
    fn zsh_clobber_target(&mut self) -> Parsed<Option<Word>> {
        // What is read here is read again, which nesting would make exponential.
        let mut ahead = self.inner(&self.rest()[1..]);
        ahead.depth += super::MAX_NESTING / 8;
        ahead.skip_blanks();
        ahead.word()
    }

    fn announce_document(&mut self) -> Parsed<RedirectKind> {
        let strips_tabs = self.eat("-");
        let word = self.required_word("a here-document without a delimiter")?;
        let mut delimiter = String::new();
        let mut expands = true;
        for part in &word.0 {
            match part {
                Part::Bare(text) => delimiter.push_str(text),
                Part::Quoted(text) | Part::Escaped(text) => {
                    expands = false;
                    delimiter.push_str(text);
                }
                Part::Parameter { parameter, quoted } if !parameter.braced => {
                    expands &= !quoted;
                    delimiter.extend(["$", &parameter.name]);
                }
                _ => return self.fail("an expansion in a here-document's delimiter"),
            }
        }
        let body = Rc::new(OnceCell::new());
        self.pending.push(PendingDocument { delimiter, expands, strips_tabs, body: body.clone() });
        Ok(RedirectKind::HereDocument(body))
    }

    pub fn read_documents(&mut self) -> Parsed<()> {
        for document in std::mem::take(&mut self.pending) {
            let text = self.document_text(&document);
            let word = if document.expands {
                self.nested(|parser| parser.inner(&text).expanding_text())?
            } else {
                Word(vec![Part::Quoted(text)])
            };
            document.body.get_or_init(|| word);
        }
        Ok(())
    }

    fn document_text(&mut self, document: &PendingDocument) -> String {
        let mut text = String::new();
        while !self.rest().is_empty() {
            if document.strips_tabs {
                self.at += self.rest().bytes().take_while(|&byte| byte == b'\t').count();
            }
            let (source_start, line_start) = (self.at, text.len());
            self.push_line(&mut text, document.expands);
            if let Some(after) = text[line_start..].strip_prefix(&document.delimiter) {
                // Inside `$(…)` bash also ends the document at `EOF)`, and reads on from there.
                let closes = self.in_substitution
                    && after.contains(')')
                    && self.text[source_start..].starts_with(&document.delimiter);
                if closes {
                    self.at = source_start + document.delimiter.len();
                }
                if closes || after.is_empty() {
                    text.truncate(line_start);
                    break;
                }
            }
            text.push('\n');
        }
        text
    }

    /// Appends a line without its break. If `joins`, a final backslash continues it.
    fn push_line(&mut self, text: &mut String, joins: bool) {
        loop {
            let rest = self.rest();
            let Some((line, _)) = rest.split_once('\n') else {
                self.at = self.text.len();
                return text.push_str(rest);
            };
            self.at += line.len() + 1;
            if !joins || line.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 0 {
                return text.push_str(line);
            }
            text.push_str(&line[..line.len() - 1]);
        }
    }
}
