//! What the functions of each language do. Adding one is adding its name to a row.
//!
//! A name is `module.function`; `*.function` in any module; `#method` on anything, where the receiver is
//! operand 0; or `text#method` and `environment#method` on those kinds of value.

mod javascript;
mod perl;
mod php;
mod python;
mod ruby;

use super::Language;
use super::value::Taint;

/// Which operands are meant.
#[derive(Clone, Copy)]
pub enum At {
    Nth(usize),
    From(usize),
}

const FIRST: At = At::Nth(0);
const SECOND: At = At::Nth(1);
const ALL: At = At::From(0);

#[derive(Clone, Copy)]
pub enum Depth {
    Flat,
    Recursive,
    /// Recursive given the option `recursive`.
    Optional,
}

pub enum If {
    Operands(usize),
    Option(&'static [&'static str]),
    /// Operand 0 is `:memory:` or a new temporary file.
    Throwaway,
    /// There is no operand from this position on, or only an empty one.
    NothingFrom(usize),
}

pub enum Does {
    /// A value, not a function: the row applies when it is merely named.
    Property(&'static [Does]),
    When(If, &'static [Does]),
    /// Operand 0, if the call has no arguments.
    Default(&'static str),

    Read(At),
    ReadTree(At),
    /// Reads the files named as arguments, or else standard input.
    ReadArguments,
    Write(At),
    /// Writes, and keeps what was there.
    Alter(At),
    /// Reads or writes operand 0, as the mode in operand 1 says.
    Open,
    /// Perl's `open`, in all its forms.
    OpenHandle,
    Delete(At, Depth),
    Move,
    Copy(Depth),
    ChangeDirectory,
    /// Lists a directory, giving bare names.
    ListNames(At, Depth),
    ListPaths(Depth),
    /// Gives each directory with the names in it.
    Walk,
    Glob,
    /// Operand 1 is a glob below operand 0.
    GlobBelow(Depth),

    /// One text is a command line; anything more is a list of words.
    Run(At),
    /// The program is at this position, and the word after it is only its name.
    Execute(usize),
    Evaluate(At),
    /// Beyond inspection.
    Opaque,
    Sql(At),
    /// SQL for a throwaway database, which matters only once another is attached.
    ThrowawaySql,
    EmptyStore,

    Fetch(At),
    Post(At),
    /// Operand 0 is the method and operand 1 the URL.
    Request,
    Socket,
    Dial(At),
    /// Sends, if this operand is a connection.
    Send(At),
    Print,

    Same(usize),
    Literal(&'static str),
    Module(&'static str),
    Import,
    /// Replaces the name of a function in operand 0 with the function.
    Named,
    /// The member of operand 0 named by operand 1.
    Attribute,
    /// Calls operand 0 with the others.
    Invoke,
    /// Calls operand 0's method named by operand 1.
    InvokeMethod,
    Unknown(Taint),
    /// The arguments, after so many that name the interpreter and script.
    Arguments(usize),
    Environment,
    Variable(usize),
    Temporary,
    /// Stores this row's result in the variable given as operand 0.
    Store(&'static [Does]),

    JoinPath,
    /// As `JoinPath`, but an absolute part starts afresh.
    ResolvePath,
    ExpandHome,
    Parent,
    BaseName,
    Sibling,
    Suffix,

    Join {
        list: At,
        separator: usize,
    },
    Split {
        text: usize,
        separator: usize,
    },
    Trim,
    /// Of white space, or of the characters in operand 1.
    TrimEnd,
    Replace,
    Reverse,
    Quote,
    Percent,
    Braces,
    Decode,
    Character,

    Get,
    Items(At),
    Item,
    Keys,
    Values,
    Entries,
    Enumerate,
    /// A handle and the path of a new temporary file.
    TemporaryPair,
    Rest,
    Push,
    Extend,
    Shift,
    /// Calls a function with each item, giving the results.
    Each,
    /// Python's `map`: the function comes first.
    Map,
    Filter,
    /// Calls a function with operand 0, giving its result.
    Then,
}

pub fn find(language: Language, name: &str) -> Option<&'static [Does]> {
    find_exactly(language, name)
        .or_else(|| find_exactly(language, &format!("*.{}", name.rsplit_once('.')?.1)))
}

fn find_exactly(language: Language, name: &str) -> Option<&'static [Does]> {
    match language {
        Language::Python => python::find(name),
        Language::JavaScript => javascript::find(name.strip_suffix("Sync").unwrap_or(name)),
        Language::Ruby => ruby::find(name),
        Language::Perl => perl::find(name),
        Language::Php => php::find(name),
    }
}

/// The name under which the tables know a module or function that has several.
pub fn canonical(language: Language, mut name: &str) -> &str {
    let (prefixes, aliases): (&[&str], &[(&str, &str)]) = match language {
        Language::Python => (python::PREFIXES, python::ALIASES),
        Language::JavaScript => (javascript::PREFIXES, javascript::ALIASES),
        Language::Ruby => (ruby::PREFIXES, ruby::ALIASES),
        Language::Perl => (perl::PREFIXES, &[]),
        Language::Php => (&[], &[]),
    };
    while let Some(rest) = prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)) {
        name = rest;
    }
    if language == Language::JavaScript {
        name = name.strip_suffix(".default").unwrap_or(name);
    }
    aliases.iter().find(|alias| alias.0 == name).map_or(name, |alias| alias.1)
}
