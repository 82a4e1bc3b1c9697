//! Command lines as Go's `flag` package reads them. Flags are data: parsing and help share them.

pub mod completion;
pub mod help;
pub mod hook;
pub mod manual;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// A command, as the man page and the completions describe it.
pub struct Topic {
    pub name: &'static str,
    pub summary: &'static str,
    pub syntax: &'static Syntax,
}

/// What a command accepts.
pub struct Syntax {
    pub flags: &'static [&'static Flag],
    pub operands: Operands,
}

#[derive(Clone, Copy)]
pub enum Operands {
    None,
    Optional(&'static str),
    One(&'static str),
    Two(&'static str, &'static str),
    Many(&'static str),
    Any(&'static str),
}

pub struct Flag {
    pub name: &'static str,
    pub alias: Option<&'static str>,
    /// What help calls the value. A switch has none.
    pub value: Option<&'static str>,
    pub help: &'static str,
    pub variable: Option<&'static str>,
    pub default: Option<&'static str>,
    pub required: bool,
}

impl Flag {
    pub const fn switch(name: &'static str, help: &'static str) -> Self {
        Self { name, alias: None, value: None, help, variable: None, default: None, required: false }
    }

    pub const fn value(name: &'static str, value: &'static str, help: &'static str) -> Self {
        Self { value: Some(value), ..Self::switch(name, help) }
    }

    pub const fn alias(self, alias: &'static str) -> Self {
        Self { alias: Some(alias), ..self }
    }

    pub const fn variable(self, variable: &'static str) -> Self {
        Self { variable: Some(variable), ..self }
    }

    pub const fn default(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }

    pub const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    fn needs_value(&self) -> Usage {
        Usage::Wrong(format!("--{} needs a value", self.name))
    }
}

/// A command line that cannot be run: exit status 2.
#[derive(Debug, thiserror::Error)]
pub enum Usage {
    #[error("help was requested")]
    Help,
    #[error("{0}")]
    Wrong(String),
}

impl Usage {
    pub fn wrong(problem: impl ToString) -> Self {
        Self::Wrong(problem.to_string())
    }
}

/// A parsed command line, with variables and defaults filled in.
pub struct Args<'a> {
    values: Vec<(&'static str, Value<'a>)>,
    pub operands: &'a [&'a OsStr],
}

enum Value<'a> {
    Switch(bool),
    Word(&'a OsStr),
    Variable(OsString),
}

impl Value<'_> {
    fn word(&self) -> Option<&OsStr> {
        match self {
            Self::Switch(_) => None,
            Self::Word(word) => Some(word),
            Self::Variable(value) => Some(value),
        }
    }
}

impl Syntax {
    pub fn parse<'a>(&self, mut words: &'a [&'a OsStr]) -> Result<Args<'a>, Usage> {
        let mut values = Vec::with_capacity(self.flags.len());
        while let [word, rest @ ..] = words
            && let [b'-', spelling @ ..] = word.as_bytes()
            && !spelling.is_empty()
        {
            words = rest;
            if spelling == b"-" {
                break;
            }
            let mut parts = spelling.strip_prefix(b"-").unwrap_or(spelling).splitn(2, |&byte| byte == b'=');
            let flag = self.flag(parts.next().unwrap_or_default())?;
            let value = match (flag.value, parts.next()) {
                (None, attached) => Value::Switch(attached.map_or(Ok(true), |text| boolean(flag, text))?),
                (Some(_), Some(attached)) => Value::Word(OsStr::from_bytes(attached)),
                (Some(_), None) => Value::Word(words.split_off_first().ok_or_else(|| flag.needs_value())?),
            };
            values.push((flag.name, value));
        }
        let mut args = Args { values, operands: words };
        self.check_operands(words)?;
        self.flags.iter().try_for_each(|flag| args.fall_back(flag))?;
        Ok(args)
    }

    fn flag(&self, name: &[u8]) -> Result<&'static Flag, Usage> {
        let named =
            |flag: &&Flag| flag.name.as_bytes() == name || flag.alias.map(str::as_bytes) == Some(name);
        self.flags.iter().copied().find(named).ok_or_else(|| match name {
            b"h" | b"help" => Usage::Help,
            _ => Usage::Wrong(format!("unknown flag --{}", String::from_utf8_lossy(name))),
        })
    }

    fn check_operands(&self, operands: &[&OsStr]) -> Result<(), Usage> {
        Err(Usage::Wrong(match (self.operands, operands) {
            (Operands::None, [stray, ..]) => {
                format!("unexpected argument {stray:?}; this command takes only flags")
            }
            (Operands::Optional(_) | Operands::One(_), [_, stray, ..])
            | (Operands::Two(..), [_, _, stray, ..]) => {
                format!("unexpected argument {stray:?}; flags come before arguments")
            }
            (Operands::One(name) | Operands::Two(name, _) | Operands::Many(name), [])
            | (Operands::Two(_, name), [_]) => format!("{name} is missing"),
            _ => return Ok(()),
        }))
    }
}

fn boolean(flag: &Flag, text: &[u8]) -> Result<bool, Usage> {
    match text {
        b"1" | b"t" | b"T" | b"true" | b"True" | b"TRUE" => Ok(true),
        b"0" | b"f" | b"F" | b"false" | b"False" | b"FALSE" => Ok(false),
        _ => Err(Usage::Wrong(format!("--{} takes true or false", flag.name))),
    }
}

impl Args<'_> {
    fn fall_back(&mut self, flag: &Flag) -> Result<(), Usage> {
        if !self.has(flag) {
            let variable = flag.variable.and_then(std::env::var_os).filter(|value| !value.is_empty());
            let default = flag.default.map(|default| Value::Word(default.as_ref()));
            self.values.extend(variable.map(Value::Variable).or(default).map(|value| (flag.name, value)));
        }
        if flag.required && self.word(flag).is_none() {
            return Err(self.lacks(flag));
        }
        Ok(())
    }

    #[cold]
    fn lacks(&self, flag: &Flag) -> Usage {
        let is_late = self.operands.iter().any(|word| word.as_bytes().starts_with(b"-"));
        let hint = if is_late { "; flags come before arguments" } else { "" };
        Usage::Wrong(format!("--{} is required{hint}", flag.name))
    }

    fn last(&self, flag: &Flag) -> Option<&Value<'_>> {
        self.values.iter().rfind(|(name, _)| *name == flag.name).map(|(_, value)| value)
    }

    /// Whether the flag has any value, even an empty one.
    pub fn has(&self, flag: &Flag) -> bool {
        self.last(flag).is_some()
    }

    pub fn is_on(&self, flag: &Flag) -> bool {
        matches!(self.last(flag), Some(Value::Switch(true)))
    }

    /// An empty value counts as none.
    fn word(&self, flag: &Flag) -> Option<&OsStr> {
        self.last(flag)?.word().filter(|word| !word.is_empty())
    }

    /// Every value of a flag that may be repeated, empty ones too.
    pub fn all(&self, flag: &Flag) -> impl Iterator<Item = &OsStr> {
        self.values.iter().filter(|(name, _)| *name == flag.name).filter_map(|(_, value)| value.word())
    }

    pub fn path(&self, flag: &Flag) -> Option<&Path> {
        self.word(flag).map(Path::new)
    }

    pub fn needed_path(&self, flag: &Flag) -> Result<&Path, Usage> {
        self.path(flag).ok_or_else(|| flag.needs_value())
    }

    pub fn text(&self, flag: &Flag) -> Result<Option<&str>, Usage> {
        let invalid = || Usage::Wrong(format!("the value of --{} is not UTF-8", flag.name));
        self.word(flag).map(|word| word.to_str().ok_or_else(invalid)).transpose()
    }

    pub fn needed_text(&self, flag: &Flag) -> Result<&str, Usage> {
        self.text(flag)?.ok_or_else(|| flag.needs_value())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.operands.iter().map(Path::new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAME: Flag = Flag::value("name", "TEXT", "").default("usual");
    const JSON: Flag = Flag::switch("json", "").alias("j");
    const SYNTAX: Syntax = Syntax { flags: &[&NAME, &JSON], operands: Operands::Many("FILE") };

    fn parse(line: &str) -> String {
        let words: Vec<&OsStr> = line.split(' ').map(OsStr::new).collect();
        match SYNTAX.parse(&words) {
            Ok(args) => format!(
                "{} {} {}",
                args.text(&NAME).unwrap().unwrap_or("none"),
                args.is_on(&JSON),
                args.operands.len()
            ),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn reads_flags_as_go_does() {
        for (line, expected) in [
            ("f", "usual false 1"),
            ("-name a f", "a false 1"),
            ("--name a f", "a false 1"),
            ("-name=a=b f", "a=b false 1"),
            ("--name= f", "none false 1"),
            ("--name a --name b f", "b false 1"),
            ("--name --json f", "--json false 1"),
            ("--json false", "usual true 1"),
            ("-j --json=F f", "usual false 1"),
            ("--j f", "usual true 1"),
            ("f --json", "usual false 2"),
            ("- --json", "usual false 2"),
            ("-- --json", "usual false 1"),
            ("--json=yes f", "--json takes true or false"),
            ("--nam a f", "unknown flag --nam"),
            ("---name a f", "unknown flag ---name"),
            ("-jj f", "unknown flag --jj"),
            ("--name", "--name needs a value"),
            ("--json", "FILE is missing"),
            ("-help", "help was requested"),
        ] {
            assert_eq!(parse(line), expected, "{line}");
        }
    }
}
