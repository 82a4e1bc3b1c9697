//! The rules of a category as languages.

use std::collections::HashMap;
use std::fmt;
use std::rc::Rc;

use cyberboar_runtime::settings::Posture;
use cyberboar_runtime::{List, RuleRef};

use crate::language::{Expr, Language};
use crate::policy::Policy;

/// How a list compares text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reading {
    Exact,
    /// As written or folded.
    Wide,
}

impl Reading {
    pub fn of(list: List) -> Self {
        use List::*;
        match list {
            FilesAllow | FilesExcept | CommandsAllow | McpAllow | NetworkAllow => Self::Exact,
            FilesAsk | FilesDeny | FilesReadOnly | CommandsAsk | CommandsDeny | McpAsk | McpDeny => {
                Self::Wide
            }
            NetworkAsk | NetworkDeny => Self::Exact,
        }
    }
}

#[derive(Clone)]
pub struct Rule<'a> {
    pub place: RuleRef,
    pub pattern: &'a str,
    /// Rules with one pattern and reading share their number and language.
    pub number: usize,
    pub language: Rc<Language>,
}

impl fmt::Display for Rule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.place, self.pattern)
    }
}

/// Translates patterns, each only once. They have compiled, so they are valid.
pub struct Translator<'a> {
    translate: fn(&str, Reading) -> Expr,
    known: HashMap<(&'a str, Reading), (usize, Rc<Language>)>,
}

impl<'a> Translator<'a> {
    pub fn new(translate: fn(&str, Reading) -> Expr) -> Self {
        Self { translate, known: HashMap::new() }
    }

    pub fn list(&mut self, policy: &'a Policy, list: List) -> Vec<Rule<'a>> {
        let rules = (0..).zip(policy.rules(list));
        rules
            .map(|(index, text)| self.rule(RuleRef { list, index }, &text.pattern, Reading::of(list)))
            .collect()
    }

    pub fn rule(&mut self, place: RuleRef, pattern: &'a str, reading: Reading) -> Rule<'a> {
        let next = self.known.len();
        let fresh = || (next, Language::new(&(self.translate)(pattern, reading)).into());
        let (number, language) = self.known.entry((pattern, reading)).or_insert_with(fresh).clone();
        Rule { place, pattern, number, language }
    }

    pub fn lists(&mut self, policy: &'a Policy, [allow, ask, deny]: [List; 3]) -> Lists<'a> {
        Lists {
            allow: self.list(policy, allow),
            ask: self.list(policy, ask),
            deny: self.list(policy, deny),
            is_closed: is_closed(policy, allow),
            ..Lists::default()
        }
    }
}

/// Whether what no rule of the category covers is denied.
pub fn is_closed(policy: &Policy, allow: List) -> bool {
    !policy.rules(allow).is_empty() || policy.settings.posture == Posture::AllowListed
}

/// What decides one kind of action in one policy.
#[derive(Clone, Default)]
pub struct Lists<'a> {
    pub allow: Vec<Rule<'a>>,
    pub ask: Vec<Rule<'a>>,
    pub deny: Vec<Rule<'a>>,
    /// Lifts `ask` and `deny`.
    pub except: Vec<Rule<'a>>,
    /// Denies, and is not lifted.
    pub read_only: Vec<Rule<'a>>,
    pub is_closed: bool,
}

impl Lists<'_> {
    /// The old and new lists for an action that no allow list has to cover, if that makes a difference.
    pub fn opened(pair: &[Self; 2]) -> Option<[Self; 2]> {
        let is_any_closed = pair.iter().any(|lists| lists.is_closed);
        is_any_closed.then(|| pair.clone().map(|lists| Self { is_closed: false, ..lists }))
    }
}
