//! The syntax tree.

use std::cell::OnceCell;
use std::rc::Rc;

pub type List = Vec<Statement>;

/// Pipelines joined by `&&` and `||`.
#[derive(Debug)]
pub struct Statement {
    pub first: Pipeline,
    pub rest: Vec<(Connector, Pipeline)>,
    pub background: bool,
    /// A line break comes before it, so aliases defined so far apply.
    pub starts_line: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connector {
    And,
    Or,
}

#[derive(Debug)]
pub struct Pipeline {
    pub negated: bool,
    pub timed: bool,
    pub stages: Vec<Command>,
}

#[derive(Debug)]
pub struct Command {
    pub kind: CommandKind,
    pub redirects: Vec<Redirect>,
}

#[derive(Debug)]
pub enum CommandKind {
    Simple {
        assignments: Vec<Word>,
        words: Vec<Word>,
    },
    Subshell(List),
    Group(List),
    If {
        branches: Vec<(List, List)>,
        otherwise: List,
    },
    /// `while` and `until`; an arithmetic `for` has its header as the condition.
    Loop {
        condition: List,
        body: List,
    },
    /// `for` and `select`. Without words it goes over the positional parameters.
    For {
        name: String,
        words: Option<Vec<Word>>,
        body: List,
    },
    Case {
        words: Vec<Word>,
        arms: Vec<Arm>,
    },
    /// The words of `[[ … ]]`.
    Test(Vec<Word>),
    Arithmetic(Word),
    Function {
        name: String,
        body: Rc<Command>,
    },
    Coprocess(Box<Command>),
}

#[derive(Debug)]
pub struct Arm {
    pub body: List,
    pub falls_through: bool,
}

#[derive(Debug)]
pub struct Redirect {
    /// `None` is the operator's own default.
    pub descriptor: Option<u32>,
    pub kind: RedirectKind,
}

#[derive(Debug)]
pub enum RedirectKind {
    Read(Word),
    Write(Word),
    Append(Word),
    ReadWrite(Word),
    /// `<&`
    CopyInput(Word),
    /// `>&`, which writes a file unless the word is a number.
    CopyOutput(Word),
    HereString(Word),
    /// Filled in when the parser reaches the end of the line.
    HereDocument(Rc<OnceCell<Word>>),
}

#[derive(Clone, Debug, Default)]
pub struct Word(pub Vec<Part>);

#[derive(Clone, Debug)]
pub enum Part {
    /// Unquoted text, in which braces, `~` and wildcards are active.
    Bare(String),
    Quoted(String),
    /// `$'…'` with its escapes read, or the mark that `$"…"` leaves.
    Escaped(String),
    Parameter {
        parameter: Rc<Parameter>,
        quoted: bool,
    },
    Command {
        body: Rc<List>,
        quoted: bool,
    },
    Arithmetic(Word),
    /// `<(…)`, or `>(…)` if `writes`.
    Process {
        body: Rc<List>,
        writes: bool,
    },
    /// The parentheses of an extended glob or of zsh's glob qualifiers.
    Group(Word),
    Array(Vec<Word>),
}

#[derive(Debug)]
pub struct Parameter {
    pub name: String,
    pub braced: bool,
    pub subscript: Option<Word>,
    pub operator: Operator,
    pub operand: Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Plain,
    Length,
    /// `:-`, or `-` if not `or_empty`.
    Default {
        or_empty: bool,
    },
    Assign {
        or_empty: bool,
    },
    Alternative {
        or_empty: bool,
    },
    Require,
    TrimStart {
        longest: bool,
    },
    TrimEnd {
        longest: bool,
    },
    Replace {
        all: bool,
    },
    Slice,
    /// Runs the substitutions in the value: `@P`, and zsh's `(e)` flag.
    Evaluate,
    Other,
}

impl Word {
    /// The word's text, if all of it is unquoted and free of expansions.
    pub fn bare(&self) -> Option<&str> {
        match self.0.as_slice() {
            [Part::Bare(text)] => Some(text),
            _ => None,
        }
    }

    pub fn push_bare(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Part::Bare(last)) => last.push_str(text),
            _ => self.0.push(Part::Bare(text.into())),
        }
    }

    pub fn push_quoted(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Part::Quoted(last)) => last.push_str(text),
            _ => self.0.push(Part::Quoted(text.into())),
        }
    }

    /// Whether it starts like `name=`, `name+=` or `name[…]=`.
    pub fn is_assignment(&self) -> bool {
        let Some(Part::Bare(first)) = self.0.first() else { return false };
        let (name, rest) = first.split_at(first.bytes().take_while(|&b| super::is_name_byte(b)).count());
        let closes = |part: &Part| matches!(part, Part::Bare(t) if t.contains("]=") || t.contains("]+="));
        super::is_name(name)
            && (rest.starts_with('=')
                || rest.starts_with("+=")
                || rest.starts_with('[') && self.0.iter().any(closes))
    }
}
