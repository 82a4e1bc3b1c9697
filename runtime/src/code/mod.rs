//! Finds what a piece of Python, JavaScript, Ruby, Perl or PHP would do, without running it.
//!
//! `syntax` reads them all into one loose tree, `evaluate` follows values through it, and `library`
//! lists what each known function does. Every branch counts, so each effect is only possible.

mod calls;
mod commands;
mod effects;
mod evaluate;
mod functions;
mod glance;
mod library;
mod narrow;
mod results;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod value;
mod variables;

pub use glance::glance;

/// Stands for a part of a text that is known only at run time, in what is passed in and what comes out.
pub const UNKNOWN: char = '\0';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    JavaScript,
    Ruby,
    Perl,
    Php,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inspection {
    /// In the order of the code, without repeats between one change of directory and the next.
    pub effects: Vec<Effect>,
    /// Something was not understood: odd syntax, a computed call or import, native code.
    pub unsure: bool,
    /// The code nests or computes beyond the limits, so effects may be missing. It must not pass.
    pub unfinished: bool,
    /// It has data to write. Without any, a file that it opens for writing is only emptied.
    pub has_output: bool,
}

/// A path or an argument. Home is a leading `~`, and a new temporary file is `/tmp/tmp.XXXXXXXX`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Text {
    pub text: String,
    pub wildcards: Wildcards,
}

/// Whether a text is a glob. In one, `**` stands for any number of directories.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wildcards {
    None,
    /// They pass over names that start with a dot, as in the shell.
    Visible,
    All,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    Read {
        path: Text,
        recursive: bool,
    },
    /// `replaces` is false where the old content stays: appending, touching, changing a mode.
    Write {
        path: Text,
        replaces: bool,
    },
    Delete {
        path: Text,
        recursive: bool,
    },
    List {
        path: Text,
        recursive: bool,
    },
    Move {
        from: Text,
        to: Text,
    },
    /// As for a move, `to` may be the directory that receives it.
    Copy {
        from: Text,
        to: Text,
        recursive: bool,
    },
    ChangeDirectory(Text),
    /// `directory` is where it runs, and `input` what is fed to it.
    Run {
        command: Command,
        directory: Option<Text>,
        input: Option<String>,
    },
    /// `target` is a URL or a host.
    Connect {
        target: String,
        sends: bool,
    },
    Sql(String),
    /// Prints, stores or sends the environment's values. `filters` are the literals, if any, that the
    /// code tested the variables against, like the pattern of `env | grep`.
    DumpEnvironment {
        filters: Vec<String>,
    },
    /// Runs code or a command line that is not written out in the source.
    Evaluate(Origin),
    /// Gives a shell to the other end of a socket.
    SocketShell,
    /// Removes all that a database, table or collection holds, other than by SQL.
    EmptyStore,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Command {
    Words(Vec<Text>),
    /// A command line for `sh`.
    Line(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Download,
    Decoded,
    Stdin,
    Other,
}

/// Reads `source` as far as it can, valid or not. `arguments` are those after the code: `sys.argv[1:]`.
///
/// Work is capped in proportion to the source's length.
pub fn inspect(language: Language, source: &str, arguments: &[impl AsRef<str>]) -> Inspection {
    let arguments = arguments.iter().map(|argument| value::Value::text(argument.as_ref())).collect();
    evaluate::Machine::new(language, source.len(), arguments).inspect(source)
}
