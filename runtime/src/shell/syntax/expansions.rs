//! What follows a `$` or a backtick.

use std::rc::Rc;

use super::cursor::Parser;
use super::words::Quoting;
use super::{List, Operator, Parameter, Parsed, Part, Word, is_name_byte};
use crate::shell::escapes::{self, Style};

/// Longer operators come before their prefixes.
const OPERATORS: [(&str, Operator); 16] = [
    (":-", Operator::Default { or_empty: true }),
    ("-", Operator::Default { or_empty: false }),
    (":=", Operator::Assign { or_empty: true }),
    ("=", Operator::Assign { or_empty: false }),
    (":+", Operator::Alternative { or_empty: true }),
    ("+", Operator::Alternative { or_empty: false }),
    (":?", Operator::Require),
    ("?", Operator::Require),
    (":", Operator::Slice),
    ("##", Operator::TrimStart { longest: true }),
    ("#", Operator::TrimStart { longest: false }),
    ("%%", Operator::TrimEnd { longest: true }),
    ("%", Operator::TrimEnd { longest: false }),
    ("//", Operator::Replace { all: true }),
    ("/", Operator::Replace { all: false }),
    ("@P", Operator::Evaluate),
];

/// No byte of UTF-8, for `${`, whose plain braces do not nest.
const NO_OPENER: u8 = 0xff;

impl Parser<'_> {
    pub fn expansion(&mut self, word: &mut Word, quoting: Quoting) -> Parsed<()> {
        self.count_word()?;
        if !self.eat("`") {
            return self.dollar(word, quoting);
        }
        let body = self.backticks(quoting)?;
        word.0.push(Part::Command { body, quoted: quoting != Quoting::None });
        Ok(())
    }

    pub fn dollar(&mut self, word: &mut Word, quoting: Quoting) -> Parsed<()> {
        let quoted = quoting != Quoting::None;
        self.at += 1;
        let part = match self.peek() {
            Some(b'\'') if !quoted && self.is_bash() => Part::Escaped(self.escaped_string()?),
            Some(b'"') if !quoted && self.is_bash() => {
                word.0.push(Part::Escaped(String::new()));
                return self.double_quoted(word);
            }
            Some(b'(') => match self.double_parentheses()? {
                Some(expression) => Part::Arithmetic(expression),
                None => {
                    self.eat("(");
                    Part::Command { body: self.substitution()?, quoted }
                }
            },
            Some(b'[') if self.is_bash() => Part::Arithmetic(self.bracketed_arithmetic()?),
            Some(b'{') => Part::Parameter { parameter: Rc::new(self.braced_parameter(quoting)?), quoted },
            _ => match self.plain_parameter(quoted) {
                Some(parameter) => Part::Parameter { parameter: Rc::new(parameter), quoted },
                None if quoted => Part::Quoted("$".into()),
                None => Part::Bare("$".into()),
            },
        };
        word.0.push(part);
        Ok(())
    }

    fn escaped_string(&mut self) -> Parsed<String> {
        self.at += 1;
        let start = self.at;
        loop {
            match self.take_char() {
                "" => return self.fail("an unclosed `$'`"),
                "'" => return Ok(escapes::decode(&self.text[start..self.at - 1], Style::DollarQuote)),
                "\\" => drop(self.take_char()),
                _ => {}
            }
        }
    }

    /// Reads the commands of `$(`, `<(` or `>(`, and the closing parenthesis.
    pub fn substitution(&mut self) -> Parsed<Rc<List>> {
        let outer_documents = std::mem::take(&mut self.pending);
        let was_inside = std::mem::replace(&mut self.in_substitution, true);
        let list = self.list();
        self.in_substitution = was_inside;
        let unread = std::mem::replace(&mut self.pending, outer_documents);
        let list = list?;
        self.require(unread.is_empty(), "a here-document that outlasts its `$(`")?;
        self.expect(")", "an unclosed `$(`")?;
        Ok(Rc::new(list))
    }

    fn backticks(&mut self, quoting: Quoting) -> Parsed<Rc<List>> {
        let mut code = String::new();
        loop {
            self.peek();
            match self.take_char() {
                "" => return self.fail("an unclosed backtick"),
                "`" => return Ok(Rc::new(self.inner(&code).script()?)),
                "\\" => {
                    let next = self.take_char();
                    if !(matches!(next, "$" | "`" | "\\") || next == "\"" && quoting == Quoting::Double) {
                        code.push('\\');
                    }
                    code.push_str(next);
                }
                other => code.push_str(other),
            }
        }
    }

    /// Reads `((…))`, unless the parentheses do not close together and so start subshells.
    pub fn double_parentheses(&mut self) -> Parsed<Option<Word>> {
        let start = self.at;
        if self.not_arithmetic.contains(&start) || !self.eat("((") {
            return Ok(None);
        }
        let mut expression = Word::default();
        self.enclosed(&mut expression, b'(', b')', Quoting::Document, "an unclosed `((`")?;
        if self.eat(")") {
            return Ok(Some(expression));
        }
        self.not_arithmetic.insert(start);
        self.at = start;
        Ok(None)
    }

    fn bracketed_arithmetic(&mut self) -> Parsed<Word> {
        let mut expression = Word::default();
        self.eat("[");
        self.enclosed(&mut expression, b'[', b']', Quoting::Document, "an unclosed `[`")?;
        Ok(expression)
    }

    fn plain_parameter(&mut self, quoted: bool) -> Option<Parameter> {
        let start = self.at;
        // To zsh, `$=x`, `$~x` and `$^x` are expansions.
        let has_zsh_flag = !quoted && !self.take_while(|byte| b"=~^".contains(&byte)).is_empty();
        let name = match self.peek() {
            Some(b'0'..=b'9') => self.take_char().into(),
            _ => self.parameter_name(),
        };
        if name.is_empty() {
            self.at = start;
            return None;
        }
        let operator = if has_zsh_flag { Operator::Other } else { Operator::Plain };
        Some(Parameter { name, braced: false, subscript: None, operator, operand: Word::default() })
    }

    fn parameter_name(&mut self) -> String {
        match self.peek() {
            Some(b'@' | b'*' | b'#' | b'?' | b'-' | b'$' | b'!') => self.take_char().into(),
            _ => self.take_while(is_name_byte),
        }
    }

    fn braced_parameter(&mut self, quoting: Quoting) -> Parsed<Parameter> {
        self.eat("{");
        // Newer shells run the commands in `${ …; }`.
        let runs_commands = matches!(self.peek(), Some(b' ' | b'\t' | b'\n' | b'|'));
        self.require(!runs_commands, "a bad `${`")?;
        let mut fixed = None;
        if self.sees("(") {
            let flags = self.rest().split(')').next().unwrap_or_default();
            fixed = Some(if flags.contains(['e', '%']) { Operator::Evaluate } else { Operator::Other });
        } else if !self.sees("#}") && self.eat("#") {
            fixed = Some(Operator::Length);
        } else if !self.sees("!}") && self.eat("!") {
            fixed = Some(Operator::Other);
        }
        let name = if self.sees("$") && !self.sees("$}") { String::new() } else { self.parameter_name() };
        let subscript = if self.sees("[") { Some(self.subscript()?) } else { None };
        let written = OPERATORS.iter().find(|(text, _)| self.eat(text)).map(|&(_, operator)| operator);
        let operator = match (fixed, written) {
            (_, Some(Operator::Evaluate)) => Operator::Evaluate,
            (Some(Operator::Length), Some(_)) => Operator::Other,
            (Some(operator), _) | (None, Some(operator)) => operator,
            (None, None) if self.sees("}") => Operator::Plain,
            (None, None) => Operator::Other,
        };
        // Quotes work in a pattern even when the whole expansion is quoted.
        let quoting = match operator {
            Operator::TrimStart { .. } | Operator::TrimEnd { .. } | Operator::Replace { .. } => Quoting::None,
            Operator::Slice => Quoting::Document,
            _ => quoting,
        };
        let mut operand = Word::default();
        self.enclosed(&mut operand, NO_OPENER, b'}', quoting, "an unclosed `${`")?;
        Ok(Parameter { name, braced: true, subscript, operator, operand })
    }

    fn subscript(&mut self) -> Parsed<Word> {
        let subscript = self.bracketed_arithmetic()?;
        // The shell looks for the `}` first, and would end the expansion inside these brackets.
        let hides_end = subscript.0.iter().any(|part| matches!(part, Part::Bare(text) if text.contains('}')));
        self.require(!hides_end, "a `}` in a subscript")?;
        Ok(subscript)
    }
}
