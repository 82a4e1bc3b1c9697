//! The values of variables, of `${…}` and of arithmetic.

use std::rc::Rc;

use super::analysis::{Analysed, Analysis};
use super::fields::Fields;
use super::state::{Value, unknown_value};
use super::syntax::{self, Operator, Parameter, Part, Word};
use super::value::{Arg, NUMBER, Origin, UNKNOWN};
use crate::ShellState;
use crate::files::path;
use crate::wildcard;

/// Variables that hold a number unless the line sets them.
const NUMERIC: [&str; 14] = [
    "?",
    "$",
    "!",
    "#",
    "RANDOM",
    "SRANDOM",
    "SECONDS",
    "LINENO",
    "UID",
    "EUID",
    "PPID",
    "BASHPID",
    "EPOCHSECONDS",
    "PIPESTATUS",
];

/// Trimming tries every length, so longer values become unknown.
const LONGEST_TRIMMED: usize = 1024;

impl Analysis<'_> {
    /// The variable's elements in the current reading.
    pub fn lookup(&mut self, name: &str) -> Value {
        let Some(variable) = self.state.variables.get(name) else { return self.inherited(name) };
        if self.state.has_references {
            return unknown_value();
        }
        let value = &variable.values[self.choices.pick(Some(name), variable.values.len())];
        if variable.values.len() == 1 {
            return value.clone();
        }
        value.iter().map(|element| Arg { possible: true, ..element.clone() }).collect()
    }

    fn inherited(&mut self, name: &str) -> Value {
        let is_fresh = self.surroundings.shell == ShellState::Fresh;
        let likely = |text: &str| Arg { possible: true, ..Arg::new(text) };
        Rc::new([match name {
            _ if NUMERIC.contains(&name) => Arg::new(NUMBER),
            "PWD" => Arg { possible: self.frame.directory_is_possible, ..Arg::new(&*self.frame.directory) },
            // Earlier calls may have changed it, but most likely did not.
            "HOME" if is_fresh && !self.state.has_references || self.choices.pick(Some(name), 2) == 0 => {
                Arg::new(self.surroundings.home)
            }
            "TMPDIR" if is_fresh => Arg::new("/tmp"),
            "USER" | "LOGNAME" if is_fresh => likely(path::name(self.surroundings.home)),
            "SHELL" | "BASH" | "0" => likely("/bin/bash"),
            _ => Arg { is_secret: super::is_secret_name(name), ..Arg::unknown_words() },
        }])
    }

    pub fn parameter(
        &mut self,
        parameter: &Parameter,
        quoted: bool,
        next: Option<&Part>,
        fields: &mut Fields,
    ) -> Analysed<()> {
        let elements = self.elements(parameter)?;
        let Some(mut elements) = self.operate(parameter, elements, quoted, fields)? else { return Ok(()) };
        if !parameter.braced
            && has_zsh_suffix(next)
            && elements.iter().any(|e| e.known().is_some())
            && self.reads_as_zsh()
        {
            elements = vec![Arg::unknown()];
        }
        let subscript = parameter.subscript.as_ref().and_then(Word::bare);
        let is_list = parameter.name == "@" || subscript == Some("@") || !quoted;
        if !is_list {
            elements = vec![Arg::join(&elements, " ")];
        }
        // An element that may be none leaves open which one joins the text around it.
        if elements.len() > 1
            && elements.iter().any(|element| element.splits)
            && (next.is_some() || fields.has_text())
        {
            elements = vec![Arg { sources: Arg::join(&elements, "").sources, ..Arg::unknown_words() }];
        }
        let names_all = matches!(&*parameter.name, "@" | "*") || matches!(subscript, Some("@" | "*"));
        for (index, element) in elements.iter().enumerate() {
            if index > 0 {
                fields.end_field();
            }
            // zsh neither splits a variable nor expands its wildcards.
            let differs = !quoted && element.text.contains([' ', '\t', '\n']) && element.known().is_some();
            if quoted && names_all || differs && self.reads_as_zsh() {
                fields.push_quoted(element);
            } else {
                self.push_value(element, quoted, fields);
            }
        }
        Ok(())
    }

    pub fn reads_as_zsh(&mut self) -> bool {
        self.choices.pick(Some("as zsh"), 2) == 1
    }

    fn elements(&mut self, parameter: &Parameter) -> Analysed<Vec<Arg>> {
        if let Ok(position @ 1..) = parameter.name.parse::<usize>() {
            return Ok(nth(self.lookup("@"), position - 1));
        }
        if matches!(&*parameter.name, "@" | "*") {
            return Ok(self.lookup("@").to_vec());
        }
        let value = self.lookup(&parameter.name);
        let Some(subscript) = &parameter.subscript else {
            // Without a subscript, zsh gives all of an array.
            return Ok(if value.len() > 1 && self.reads_as_zsh() { value.to_vec() } else { nth(value, 0) });
        };
        if matches!(subscript.bare(), Some("@" | "*")) {
            return Ok(value.to_vec());
        }
        self.arithmetic(subscript)?;
        Ok(match subscript.bare().and_then(|text| text.parse::<usize>().ok()) {
            // zsh counts from one.
            Some(index @ 1..) if self.reads_as_zsh() => nth(value, index - 1),
            Some(index) if index < usize::MAX => nth(value, index),
            _ => vec![any_of(&value)],
        })
    }

    /// Applies the operator. `None` means that its operand went into `fields` instead.
    fn operate(
        &mut self,
        parameter: &Parameter,
        elements: Vec<Arg>,
        quoted: bool,
        fields: &mut Fields,
    ) -> Analysed<Option<Vec<Arg>>> {
        let operand = &parameter.operand;
        let unknown = vec![Arg { sources: Arg::join(&elements, "").sources, ..Arg::unknown_words() }];
        Ok(Some(match parameter.operator {
            Operator::Plain => elements,
            Operator::Length => vec![Arg::new(NUMBER)],
            Operator::Default { or_empty }
            | Operator::Assign { or_empty }
            | Operator::Alternative { or_empty } => {
                let is_alternative = matches!(parameter.operator, Operator::Alternative { .. });
                let (is_set, is_sure) = self.is_set(&elements, or_empty);
                if is_set != is_alternative {
                    // Every command in the line counts, also in an operand that goes unused.
                    self.expand_text(operand)?;
                    return Ok(Some(if is_alternative { Vec::new() } else { elements }));
                }
                if matches!(parameter.operator, Operator::Assign { .. }) {
                    let value = Arg { possible: !is_sure, ..self.expand_text(operand)? };
                    self.environment_setting(&parameter.name, &value)?;
                    self.state.set(&parameter.name, Rc::new([value.clone()]));
                    return Ok(Some(vec![value]));
                }
                self.push_operand(operand, quoted, !is_sure, fields)?;
                return Ok(None);
            }
            Operator::Require => self.expand_text(operand).map(|_| elements)?,
            Operator::TrimStart { longest } | Operator::TrimEnd { longest } => {
                let Some(pattern) = self.expand_pattern(operand)? else { return Ok(Some(unknown)) };
                let from_start = matches!(parameter.operator, Operator::TrimStart { .. });
                elements
                    .iter()
                    .map(|element| element.map(|text| trim(text, &pattern, from_start, longest)))
                    .collect()
            }
            Operator::Replace { all } => {
                let text = self.expand_text(operand)?;
                let is_plain =
                    operand.bare().is_some_and(|text| !text.contains(['*', '?', '[', '&', '#', '%', '~']));
                let (old, new) = text.text.split_once('/').unwrap_or((&text.text, ""));
                if !is_plain || old.is_empty() || new.len() > LONGEST_TRIMMED {
                    return Ok(Some(unknown));
                }
                let replace = |text: &str| match text.len() {
                    ..=LONGEST_TRIMMED => text.replacen(old, new, if all { usize::MAX } else { 1 }),
                    _ => UNKNOWN.into(),
                };
                elements.iter().map(|element| element.map(replace)).collect()
            }
            Operator::Slice => self.arithmetic(operand).map(|_| unknown)?,
            Operator::Evaluate => {
                self.expand_text(operand)?;
                self.unknown_code("a prompt expansion", &unknown[0].sources);
                unknown
            }
            Operator::Other => self.expand_text(operand).map(|_| unknown)?,
        }))
    }

    /// Whether the variable counts as set in this reading, and whether it does in all.
    fn is_set(&mut self, elements: &[Arg], or_empty: bool) -> (bool, bool) {
        match elements {
            [] => (false, true),
            [only] if only.text.is_empty() => (!or_empty, !only.possible),
            [only] if only.text.chars().all(|c| c == UNKNOWN) && only.origin == Origin::Plain => {
                (self.choices.pick(None, 2) == 0, false)
            }
            _ => (true, !elements[0].possible),
        }
    }

    fn push_operand(
        &mut self,
        operand: &Word,
        quoted: bool,
        possible: bool,
        fields: &mut Fields,
    ) -> Analysed<()> {
        if quoted {
            let value = self.expand_text(operand)?;
            let is_list =
                matches!(&operand.0[..], [Part::Parameter { parameter, .. }, ..] if parameter.name == "@");
            let value = if is_list { Arg::unknown_words() } else { value };
            fields.push_quoted(&Arg { possible: possible || value.possible, ..value });
            return Ok(());
        }
        for (index, part) in operand.0.iter().enumerate() {
            self.push_value(&Arg { possible, ..Arg::default() }, false, fields);
            match part {
                Part::Bare(text) if index > 0 || !text.starts_with('~') => {
                    self.push_value(&Arg { possible, ..Arg::new(text) }, false, fields);
                }
                other => self.expand_parts(&Word(vec![other.clone()]), fields, false)?,
            }
        }
        Ok(())
    }

    /// Evaluates an arithmetic expression for its effects. Its value is some number.
    pub fn arithmetic(&mut self, expression: &Word) -> Analysed<Arg> {
        let expanded = self.expand_text(expression)?;
        self.arithmetic_text(&expanded.text)?;
        let constant =
            expanded.text.trim().parse::<i64>().ok().filter(|_| !expanded.text.trim().starts_with('0'));
        Ok(Arg { possible: expanded.possible, ..Arg::new(constant.map_or(NUMBER.into(), |n| n.to_string())) })
    }

    pub fn arithmetic_text(&mut self, text: &str) -> Analysed<()> {
        self.hidden_substitutions(text)?;
        if !(text.contains('=') || text.contains("++") || text.contains("--")) {
            return Ok(());
        }
        let mut rest = text;
        while let Some(start) = rest.find(|c: char| c.is_ascii_alphabetic() || c == '_') {
            let length = rest[start..].bytes().take_while(|&byte| syntax::is_name_byte(byte)).count();
            let (before, name) = (rest[..start].trim_end(), &rest[start..start + length]);
            rest = &rest[start + length..];
            let after = rest.trim_start();
            let operator = after
                .strip_prefix("<<")
                .or(after.strip_prefix(">>"))
                .or(after.strip_prefix(['+', '-', '*', '/', '%', '&', '|', '^']));
            let assigns = operator.unwrap_or(after).starts_with('=') && !after.starts_with("==");
            if assigns || ["++", "--"].iter().any(|step| after.starts_with(step) || before.ends_with(step)) {
                let number: Value = Rc::new([Arg::new(NUMBER)]);
                match self.state.variables.contains_key(name) {
                    true => self.state.perhaps_set(name, number),
                    false => self.state.set(name, number),
                }
            }
        }
        Ok(())
    }

    /// Text like `a[$(command)]` runs the command wherever the shell takes it for a variable or a
    /// number, however it was quoted.
    pub fn hidden_substitutions(&mut self, text: &str) -> Analysed<()> {
        let mut opened = text.match_indices('[').map(|(at, _)| at);
        let Some(start) = opened.find(|&at| text[..at].bytes().next_back().is_some_and(syntax::is_name_byte))
        else {
            return Ok(());
        };
        let subscripts = &text[start..text.rfind(']').unwrap_or(0).max(start)];
        match syntax::parse_expanding_text(subscripts) {
            Ok(word) if word.0.iter().any(|part| !matches!(part, Part::Quoted(_))) => {
                self.within_code(|this| this.expand_text(&word)).map(drop)
            }
            _ => Ok(()),
        }
    }
}

/// `$x:h` and `$x[1]` are plain text after `$x` to bash, but change the value in zsh.
fn has_zsh_suffix(next: Option<&Part>) -> bool {
    let Some(Part::Bare(text) | Part::Quoted(text)) = next else { return false };
    let mut after_colon = text.strip_prefix(':').unwrap_or_default().chars();
    let is_modifier = match (after_colon.next(), after_colon.next()) {
        (Some('h' | 't' | 'r' | 'e'), next) => next.is_none_or(|c| !c.is_alphanumeric()),
        (Some('s'), Some('/')) | (Some('g'), Some('s')) => true,
        _ => false,
    };
    is_modifier || text.starts_with('[') && text[1..].starts_with(|c: char| c.is_ascii_digit() || c == '-')
}

/// The element at `index`, if there is one.
fn nth(value: Value, index: usize) -> Vec<Arg> {
    // After something that may be any number of words, positions are unknown.
    if index > 0 && value.iter().take(index).any(|element| element.splits) {
        return vec![Arg { sources: Arg::join(value.iter(), "").sources, ..Arg::unknown() }];
    }
    value.get(index).cloned().into_iter().collect()
}

/// One of the elements, whichever.
fn any_of(elements: &[Arg]) -> Arg {
    let known: Option<Vec<String>> =
        elements.iter().map(|element| element.known().map(String::from)).collect();
    Arg {
        possible: true,
        sources: Arg::join(elements, "").sources,
        ..known.map_or_else(Arg::unknown, Arg::each)
    }
}

fn trim(text: &str, pattern: &str, from_start: bool, longest: bool) -> String {
    if text.len() > LONGEST_TRIMMED {
        return UNKNOWN.into();
    }
    let cuts = (0..=text.len()).filter(|&at| text.is_char_boundary(at)).map(|at| text.split_at(at));
    let mut kept = cuts.filter_map(|(head, tail)| match from_start {
        true => wildcard::matches(pattern, head).then_some(tail),
        false => wildcard::matches(pattern, tail).then_some(head),
    });
    if from_start == longest { kept.next_back() } else { kept.next() }.unwrap_or(text).into()
}
