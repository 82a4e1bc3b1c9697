//! Words after expansion, and what flows between commands.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use crate::files::Selection;
use crate::wildcard;

/// Stands in a word for text that is known only at run time. No real argument can hold it.
pub const UNKNOWN: char = '\0';
/// Stands for a number that is known only at run time.
pub const NUMBER: char = '\u{1}';

/// One word as a program would receive it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arg {
    pub text: String,
    /// It has this value on some runs and another on others.
    pub possible: bool,
    /// It may turn out to be no word, or several.
    pub splits: bool,
    /// Part of it comes from a variable of the environment that is named like a credential.
    pub is_secret: bool,
    pub origin: Origin,
    /// The commands whose output is part of it.
    pub sources: Sources,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Origin {
    #[default]
    Plain,
    /// This wildcard gave it, or matched nothing.
    Glob(Rc<str>),
    /// Its one unknown part is each of these in turn.
    Each(Rc<[String]>),
    /// A process substitution, and what can be read from it.
    Pipe(Rc<Content>),
}

impl Arg {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// One unknown word.
    pub fn unknown() -> Self {
        Self::new(UNKNOWN)
    }

    /// Any number of unknown words.
    pub fn unknown_words() -> Self {
        Self { splits: true, ..Self::unknown() }
    }

    pub fn each(values: Vec<String>) -> Self {
        Self { origin: Origin::Each(values.into()), ..Self::unknown() }
    }

    /// The text, if none of it is unknown.
    pub fn known(&self) -> Option<&str> {
        is_known(&self.text).then_some(&self.text)
    }

    /// A word made of part of this one.
    pub fn with_text(&self, text: impl Into<String>) -> Self {
        let text = text.into();
        let origin = match &self.origin {
            Origin::Each(_) if text.matches(UNKNOWN).count() == 1 => self.origin.clone(),
            Origin::Pipe(_) if text == PIPE_PATH => self.origin.clone(),
            _ => Origin::Plain,
        };
        Self { text, origin, sources: self.sources.clone(), ..*self }
    }

    /// Each text that the word takes: one, unless it goes over a list.
    pub fn values(&self) -> Vec<Cow<'_, str>> {
        match &self.origin {
            Origin::Each(values) => values.iter().map(|v| self.text.replacen(UNKNOWN, v, 1).into()).collect(),
            _ => vec![Cow::Borrowed(&self.text)],
        }
    }

    /// Changes every value. A value with unknown parts becomes wholly unknown.
    pub fn map(&self, change: impl Fn(&str) -> String) -> Self {
        let change = |text: &str| if text.contains(UNKNOWN) { UNKNOWN.into() } else { change(text) };
        let changed = match &self.origin {
            Origin::Each(_) => Self::each(self.values().iter().map(|value| change(value)).collect()),
            _ => Self::new(change(&self.text)),
        };
        Self { possible: self.possible, sources: self.sources.clone(), ..changed }
    }

    pub fn may_be_option(&self) -> bool {
        self.text.starts_with(UNKNOWN) && self.origin == Origin::Plain
    }

    /// Appends another word's text to this one.
    pub fn append(&mut self, other: &Arg) {
        match &other.origin {
            Origin::Each(_) if !self.text.contains(UNKNOWN) => self.origin = other.origin.clone(),
            Origin::Pipe(_) => self.origin = other.origin.clone(),
            _ if other.text.contains(UNKNOWN) => self.origin = Origin::Plain,
            _ => {}
        }
        self.text.push_str(&other.text);
        self.possible |= other.possible;
        self.splits |= other.splits;
        self.is_secret |= other.is_secret;
        self.sources.merge(&other.sources);
    }

    pub fn join<'a>(words: impl IntoIterator<Item = &'a Arg>, separator: &str) -> Self {
        let mut joined = Self::default();
        for (index, word) in words.into_iter().enumerate() {
            joined.text.push_str(if index > 0 { separator } else { "" });
            joined.append(word);
        }
        joined
    }
}

/// What a process substitution expands to.
pub const PIPE_PATH: &str = "/dev/fd/63";

pub fn is_known(text: &str) -> bool {
    crate::find::either(0, 1, text.as_bytes()).is_none()
}

pub fn is_secret_name(variable: &str) -> bool {
    const ENDINGS: &str = "TOKEN SECRET PASSWORD PASSWD PASS PASSPHRASE APIKEY CREDENTIAL PAT";
    let (rest, last) = variable.rsplit_once('_').unwrap_or(("", variable));
    ENDINGS.split(' ').any(|ending| ending == last || ending.len() > 4 && last.ends_with(ending))
        || last == "KEY" && !rest.is_empty() && !rest.ends_with("PUBLIC") && !rest.ends_with("CACHE")
}

/// A wildcard for everything that `text` could turn out to be.
pub fn as_wildcard(text: &str) -> String {
    let mut pattern = String::new();
    wildcard::push_escaped(&mut pattern, text);
    pattern.replace(UNKNOWN, "*").replace(NUMBER, "[-0-9]*")
}

/// Shows text to people, with `…` for its unknown parts and control characters escaped.
pub struct Shown<'a>(pub &'a str);

impl Shown<'_> {
    /// For text that has a limit of its own.
    pub fn whole(text: &str) -> impl fmt::Display {
        fmt::from_fn(move |f| show(text, usize::MAX, f))
    }
}

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show(self.0, 200, f)
    }
}

fn show(text: &str, most: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    for (count, c) in crate::secrets::redact(text).chars().enumerate() {
        match c {
            _ if count == most => return f.write_str("…"),
            UNKNOWN | NUMBER => f.write_str("…")?,
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => write!(f, "{}", c.escape_default())?,
            _ if c.is_control() => write!(f, "{}", c.escape_default())?,
            _ => write!(f, "{c}")?,
        }
    }
    Ok(())
}

/// A set of runs, by their positions in [`Effects::runs`](super::Effects).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sources(Vec<Range<usize>>);

impl Sources {
    pub fn of(runs: Range<usize>) -> Self {
        let mut sources = Self::default();
        sources.add(runs);
        sources
    }

    pub fn add(&mut self, runs: Range<usize>) {
        const MOST_RANGES: usize = 32;
        let is_full = self.0.len() == MOST_RANGES;
        match self.0.last_mut() {
            _ if runs.is_empty() => {}
            // Past the limit a range grows over the gap, which only errs towards more flows.
            Some(last) if is_full || runs.start <= last.end && last.start <= runs.end => {
                *last = last.start.min(runs.start)..last.end.max(runs.end);
            }
            _ => self.0.push(runs),
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|runs| self.add(runs.clone()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn runs(&self) -> impl Iterator<Item = usize> {
        self.0.iter().cloned().flatten()
    }
}

/// What a command prints, or is given to read.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Content {
    #[default]
    Nothing,
    Text(Rc<Arg>),
    /// The names of files, one a line; only some of them unless `all`. Worked out when needed.
    Names {
        selection: Rc<Selection>,
        all: bool,
    },
    /// What the file at this absolute path holds.
    File(Rc<str>),
    Unknown,
}

impl Content {
    pub fn text(text: Arg) -> Self {
        Self::Text(Rc::new(text))
    }

    /// This, followed by `next`.
    pub fn then(self, next: Self) -> Self {
        match (self, next) {
            (only, Self::Nothing) | (Self::Nothing, only) => only,
            (Self::Text(mut first), Self::Text(second)) => {
                Rc::make_mut(&mut first).append(&second);
                Self::Text(first)
            }
            _ => Self::Unknown,
        }
    }

    /// The output of something that may run any number of times, or not at all.
    pub fn perhaps(self) -> Self {
        if self == Self::Nothing { self } else { Self::Unknown }
    }
}

/// A command's standard input.
#[derive(Clone, Debug, Default)]
pub struct Stream {
    pub content: Content,
    pub sources: Sources,
}
