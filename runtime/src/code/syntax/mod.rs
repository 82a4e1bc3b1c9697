//! One tolerant reader for every language. It keeps what values flow through and skips the rest.

mod expressions;
mod operands;
mod statements;
mod strings;
mod tokens;

use std::cell::Cell;
use std::rc::Rc;

use super::Language;
use tokens::{Kind, Token};

/// The deepest nesting of expressions and blocks that is read.
const MAX_DEPTH: usize = 96;

pub type Name = Rc<str>;

pub enum Node {
    Nothing,
    Number(Name),
    Text(Name),
    /// The parts of a string with interpolation.
    Template(Vec<Node>),
    Name(Name),
    List(Vec<Node>),
    /// A keyword argument, or an entry of a dictionary.
    Pair(Box<Node>, Box<Node>),
    Spread(Box<Node>),
    Chain(Box<Node>, Vec<Step>),
    /// Folded from the left.
    Operation(Box<Node>, Vec<(Operator, Node)>),
    Not(Box<Node>),
    Assign(Box<Node>, Box<Node>),
    Function(Rc<Function>),
    Block(Vec<Node>),
    /// Conditions and bodies, of which any may run.
    Branches(Vec<(Node, Node)>),
    Loop {
        target: Box<Node>,
        over: Box<Node>,
        body: Box<Node>,
    },
    /// `return`, `continue` and their kin.
    Leave(Box<Node>),
    /// `from module import *`.
    ImportAll(Name),
    /// A module or its member, by its full name.
    Import(Name),
}

pub enum Step {
    Member(Name),
    Call(Vec<Node>),
    Index(Node),
    Slice(Node),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    In,
    /// In the head of a JavaScript loop.
    Of,
    /// Any other comparison.
    Compare,
    Add,
    Concatenate,
    Append,
    Divide,
    Format,
    Other,
}

pub struct Function {
    pub name: Option<Name>,
    pub parameters: Vec<Node>,
    pub body: Node,
    pub was_run: Cell<bool>,
    /// A call of it was put off, to be followed at the end with unknown arguments.
    pub was_put_off: Cell<bool>,
    /// How many calls of it are under way.
    pub running: Cell<u8>,
}

impl Node {
    fn call(function: &str, arguments: Vec<Node>) -> Self {
        Self::Chain(Box::new(Self::Import(function.into())), vec![Step::Call(arguments)])
    }

    fn assign(target: Node, value: Node) -> Self {
        Self::Assign(Box::new(target), Box::new(value))
    }

    fn repeat(target: Node, over: Node, body: Node) -> Self {
        Self::Loop { target: Box::new(target), over: Box::new(over), body: Box::new(body) }
    }

    fn function(name: Option<Name>, parameters: Vec<Node>, body: Node) -> Self {
        let (was_run, was_put_off, running) = Default::default();
        Self::Function(Rc::new(Function { name, parameters, body, was_run, was_put_off, running }))
    }

    /// The only item, or else a list of them.
    fn group(mut items: Vec<Node>) -> Self {
        if items.len() == 1 { items.remove(0) } else { Self::List(items) }
    }
}

pub struct Parsed {
    pub tree: Node,
    pub skipped: bool,
    pub too_deep: bool,
}

pub fn parse(language: Language, source: &str) -> Parsed {
    parse_at(language, source.trim_start_matches('\u{feff}'), 0)
}

fn parse_at(language: Language, source: &str, depth: usize) -> Parsed {
    let (tokens, skipped) = tokens::read(language, source);
    let mut parser = Parser {
        language: if language == Language::Php { Language::JavaScript } else { language },
        written_in: language,
        tokens,
        at: 0,
        depth,
        bracketed: false,
        in_header: false,
        skipped,
        too_deep: false,
    };
    let tree = parser.statements(|_| false);
    Parsed { tree, skipped: parser.skipped, too_deep: parser.too_deep }
}

struct Parser<'a> {
    /// Whose grammar applies.
    language: Language,
    written_in: Language,
    tokens: Vec<Token<'a>>,
    at: usize,
    depth: usize,
    /// Inside brackets, where the end of a line ends nothing.
    bracketed: bool,
    /// In the head of a loop or branch, where Ruby's `do` starts the body.
    in_header: bool,
    skipped: bool,
    too_deep: bool,
}

impl<'a> Parser<'a> {
    /// The word or symbol `ahead` tokens on; empty for anything else.
    fn peek_at(&self, ahead: usize) -> &'a str {
        match self.tokens.get(self.at + ahead).map(|token| &token.kind) {
            Some(Kind::Word(text) | Kind::Symbol(text)) => text,
            _ => "",
        }
    }

    fn peek(&self) -> &'a str {
        self.peek_at(0)
    }

    /// As `peek`, unless the statement ended with the line before.
    fn continuation(&self) -> &'a str {
        if self.line_ended() { "" } else { self.peek() }
    }

    fn line_ended(&self) -> bool {
        let counts = !self.bracketed && self.language != Language::Perl;
        self.tokens.get(self.at).is_none_or(|token| counts && token.starts_line)
    }

    fn is_spaced(&self, ahead: usize) -> bool {
        self.tokens.get(self.at + ahead).is_none_or(|token| token.spaced)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        self.at += usize::from(found);
        found
    }

    fn word(&mut self) -> Option<&'a str> {
        let Kind::Word(word) = self.tokens.get(self.at)?.kind else { return None };
        self.at += 1;
        Some(word)
    }

    fn at_end(&self) -> bool {
        self.at >= self.tokens.len()
    }

    fn skip(&mut self) {
        self.skipped = true;
        self.at += 1;
    }

    /// Whether `levels` more fit. If not, all reading stops.
    fn fits(&mut self, levels: usize) -> bool {
        if self.depth + levels > MAX_DEPTH {
            (self.too_deep, self.at) = (true, self.tokens.len());
        }
        !self.too_deep
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Node) -> Node {
        if !self.fits(1) {
            return Node::Nothing;
        }
        self.depth += 1;
        let node = read(self);
        self.depth -= 1;
        node
    }

    fn enclosed<T>(&mut self, bracketed: bool, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.bracketed, self.in_header);
        (self.bracketed, self.in_header) = (bracketed, false);
        let result = read(self);
        (self.bracketed, self.in_header) = outer;
        result
    }

    /// Reads code found inside a string.
    fn embedded(&mut self, source: &str) -> Node {
        // Each level of strings reads its text again, so few are allowed.
        const LEVELS: usize = 8;
        if !self.fits(LEVELS) {
            return Node::Nothing;
        }
        let parsed = parse_at(self.written_in, source, self.depth + LEVELS);
        self.skipped |= parsed.skipped;
        self.too_deep |= parsed.too_deep;
        parsed.tree
    }

    fn is(&self, language: Language) -> bool {
        self.language == language
    }

    /// Ruby and Perl: calls need no parentheses, and a statement may end in a condition.
    fn is_loose(&self) -> bool {
        matches!(self.language, Language::Ruby | Language::Perl)
    }
}
