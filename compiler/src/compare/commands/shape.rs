//! A command pattern taken apart, and the proof that some patterns match all that another does.
//!
//! Options may stand anywhere, so they are compared as sets. The other words come in order and form a
//! language, in which each word follows the option whose value it may be.

use cyberboar_runtime::fold::fold;
use cyberboar_runtime::programs::{Invocation, Program};
use cyberboar_runtime::shell::Arg;
use cyberboar_runtime::wildcard;

use crate::compare::rules::Reading;
use crate::language::{Budget, Expr, Finding, Language, Mark, Text, find};

/// One command of a pipeline.
pub struct Stage {
    /// In the order of the pattern.
    pub words: Vec<Word>,
    /// As a rule that covers others.
    covering: Language,
    /// As a rule that is to be covered.
    pub covered: Language,
}

pub enum Word {
    Plain(String),
    /// With the one-letter options that it stands for, if it is a group such as `-rf`.
    Option {
        text: String,
        letters: Vec<String>,
    },
}

impl Stage {
    pub fn new(pattern: &[String], reading: Reading) -> Self {
        let invocation = invocation(pattern);
        let word = |(at, text): (usize, &String)| match reading {
            Reading::Wide if at > 0 && text.len() > 1 && text.starts_with('-') && text != "--" => {
                let letters = text[1..].chars().map(|letter| format!("-{letter}"));
                let letters = if invocation.as_ref().is_some_and(|it| it.is_group(text)) {
                    letters.collect()
                } else {
                    Vec::new()
                };
                Word::Option { text: text.clone(), letters }
            }
            _ => Word::Plain(text.clone()),
        };
        let words: Vec<_> = pattern.iter().enumerate().map(word).collect();
        let [covering, covered] =
            [true, false].map(|covers| Language::new(&sequence(&words, reading, covers)));
        Self { words, covering, covered }
    }

    /// With groups taken apart.
    fn options(&self) -> impl Iterator<Item = &str> {
        let of_word = |word| match word {
            &Word::Plain(_) => &[][..],
            Word::Option { text, letters } if letters.is_empty() => std::slice::from_ref(text),
            Word::Option { letters, .. } => letters,
        };
        self.words.iter().flat_map(of_word).map(String::as_str)
    }

    /// Whether every command with `other`'s options has this stage's too.
    pub fn needs_no_more_than(&self, other: &Self) -> bool {
        let is_written = |option: &str| {
            other.words.iter().any(|word| matches!(word, Word::Option { text, .. } if text == option))
        };
        self.options().all(|wanted| is_written(wanted) || other.options().any(|given| implies(given, wanted)))
    }

    /// Looks for words in `domain` that this stage matches and none of `others` does.
    pub fn uncovered<'a>(
        &self,
        domain: &[&Language],
        others: impl Iterator<Item = &'a Self> + Clone,
        budget: &mut Budget,
    ) -> Finding {
        let others = others.filter(|other| other.needs_no_more_than(self)).map(|other| &other.covering);
        find(&[&[&self.covered], domain].concat(), others, budget)
    }

    pub fn is_covered_by(&self, other: &Self, universe: &Language, budget: &mut Budget) -> bool {
        self.covered.sample().is_none_or(|sample| other.may_cover(self, &sample, budget))
            && matches!(self.uncovered(&[universe], [other].into_iter(), budget), Finding::Nothing(_))
    }

    /// A quick test that is false only if this stage does not cover `other`, of which `sample` is a text.
    pub fn may_cover(&self, other: &Self, sample: &Text, budget: &mut Budget) -> bool {
        self.covering.holds(sample, budget) && self.needs_no_more_than(other)
    }
}

/// Which options are groups depends on the program, so under a wildcard none is taken to be one.
fn invocation(pattern: &[String]) -> Option<Invocation> {
    let name = wildcard::literal(&pattern[0]).filter(|_| pattern.iter().any(|word| word.starts_with('-')))?;
    let program = Program::named(&fold(&name)).unwrap_or(Program::unlisted());
    let words: Vec<_> = pattern.iter().map(Arg::new).collect();
    Some(Invocation::parse(program, &words, &mut || false))
}

/// Whether a command that has the option `given` also has `wanted`.
fn implies(given: &str, wanted: &str) -> bool {
    let (given, wanted) = (fold(given), fold(wanted));
    let includes = |wide: &str, narrow: &str| {
        wide == narrow
            || wide == "*"
            || wildcard::literal(narrow).is_some_and(|text| wildcard::matches(wide, &text))
    };
    let is_long = given.starts_with("--") && wanted.starts_with("--");
    match (given.split_once('='), wanted.split_once('=')) {
        _ if !is_long => given == wanted,
        (None, None) => includes(&wanted, &given),
        (Some((name, _)), None) => includes(&wanted, name),
        (Some(given), Some(wanted)) => includes(wanted.0, given.0) && includes(wanted.1, given.1),
        (None, Some(_)) => false,
    }
}

fn sequence(words: &[Word], reading: Reading, covers: bool) -> Expr {
    let mut parts = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let Word::Plain(pattern) = word else { continue };
        // After an option a word is its value or an operand, which covers a mere operand.
        let option = match at.checked_sub(1).map(|before| &words[before]) {
            Some(Word::Option { text, .. }) => Expr::literal(&fold(text)),
            _ => Expr::EMPTY,
        };
        parts.push(if covers { option.optional() } else { option }.then(Mark::End));
        let closed = |pattern: &str| Expr::All(Expr::wildcards(pattern)).then(Mark::End);
        parts.push(match reading {
            Reading::Exact => closed(pattern),
            Reading::Wide => closed(pattern).or(closed(&fold(pattern)).folded()),
        });
    }
    Expr::All(parts).then(any_word().then(any_word()).repeated())
}

fn any_word() -> Expr {
    Expr::none_of("").repeated().then(Mark::End)
}

/// Every sequence of words that starts with the name of a program.
pub fn universe() -> Language {
    let program = Expr::from(Mark::End).then(Expr::none_of("/").at_least_once()).then(Mark::End);
    Language::new(&program.then(any_word().then(any_word()).repeated()))
}

/// Those that make good examples: no word is empty.
pub fn usual() -> Language {
    let word = Expr::none_of("").at_least_once().then(Mark::End);
    Language::new(&any_word().then(word).repeated())
}
