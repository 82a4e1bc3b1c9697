//! What a command line would do. Rules look only at this, never at its text.

use std::fmt;
use std::rc::Rc;

use super::value::{Arg, Origin, Shown, Sources};
use crate::files::Filter;
use crate::git::Status;
use crate::programs::{Given, Invocation, Program, Role, WordKind};
use crate::sql::Hazard;

/// A position in [`Effects::runs`].
pub type RunId = usize;

#[derive(Debug, Default)]
pub struct Effects {
    pub runs: Vec<Run>,
    pub files: Vec<FileEffect>,
    pub rewrites: Vec<Rewrite>,
    pub code: Vec<Code>,
    pub connections: Vec<Connection>,
    pub sql: Vec<Sql>,
    pub conduct: Vec<(RunId, Conduct)>,
    /// Commands that run a file which earlier commands of the line produced, and those commands.
    pub scripts: Vec<(RunId, Sources)>,
    /// Calls of a function from inside itself.
    pub recursions: Vec<RunId>,
    /// Text that the line builds apart from its commands' words: values, input and output.
    pub texts: Vec<String>,
}

#[derive(Debug)]
pub struct Run {
    pub words: Vec<Arg>,
    pub invocation: Rc<Invocation>,
    pub kind: RunKind,
    /// The command that starts it, unless the shell itself does.
    pub parent: Option<RunId>,
    /// The commands whose output it reads, as input or as code.
    pub inputs: Sources,
    pub directory: Rc<str>,
    /// What it is fed, if the line spells that out.
    pub input: Option<Rc<Arg>>,
    /// It is a file outside the places where programs are installed, so its name says nothing of what it does.
    pub is_namesake: bool,
    /// It is inside `$(…)`.
    pub is_captured: bool,
    /// It runs on another machine or in a container.
    pub remote: bool,
    /// It is in a script file, not in the line itself.
    pub in_script: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunKind {
    Program,
    /// Only sets variables, so it is no command.
    Declaration,
    /// A function, module or script. Its words meet deny and ask rules, but need no allow rule.
    Implied,
}

impl Run {
    /// Words that no shell runs, for rules to be compared with.
    pub fn implied(words: Vec<Arg>) -> Self {
        Self {
            invocation: Rc::new(Invocation::parse(Program::unlisted(), &words, &mut || false)),
            words,
            kind: RunKind::Implied,
            parent: None,
            inputs: Sources::default(),
            directory: "/".into(),
            input: None,
            is_namesake: false,
            is_captured: false,
            remote: false,
            in_script: false,
        }
    }

    /// The program's base name.
    pub fn name(&self) -> &str {
        base_name(&self.words[0].text)
    }

    /// It only prints its help, or says what it would do.
    pub fn is_rehearsal(&self) -> bool {
        let invocation = &self.invocation;
        let is_on = |value: &Option<Arg>| {
            value
                .as_ref()
                .is_none_or(|value| value.known().is_some_and(|text| !matches!(text, "none" | "false" | "0")))
        };
        let ends_in_h =
            self.words.last().is_some_and(|word| word.text == "-h") && invocation.spec("-h").is_none();
        let is_named = |name: &str| {
            matches!(name, "--help" | "-help" | "--dry-run" | "--dryrun") || name == "-h" && ends_in_h
        };
        let rehearses = |option: &Given| {
            matches!(option.role(), Some(Role::DryRun | Role::Inert)) || is_named(&option.name)
        };
        let is_doubtful = |(word, kind): (&Arg, &WordKind)| {
            word.possible && word.text.starts_with('-') && *kind != WordKind::Value
        };
        invocation.options.iter().any(|option| rehearses(option) && is_on(&option.value))
            && !invocation.has_option("--no-dry-run")
            && !self.words.iter().zip(&invocation.kinds).any(is_doubtful)
    }
}

/// Its words for people, with each wildcard once rather than all that it matched.
impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = self
            .words
            .iter()
            .map(|word| if let Origin::Glob(glob) = &word.origin { glob } else { word.text.as_str() });
        let mut words: Vec<&str> = written.collect();
        words.dedup();
        // A credential that was split over several words would show once they stand side by side.
        let is_telling = crate::secrets::scan(
            &crate::secrets::redact(&words.join(" ")).replace([' ', super::UNKNOWN], ""),
            &[],
        )
        .is_some();
        words.truncate(if is_telling { 1 } else { words.len() });
        Shown(&words.join(" ")).fmt(f)
    }
}

/// A leading `=` is zsh's way to write a program's path, and `@latest` is how `npx` is told a version.
pub fn base_name(program: &str) -> &str {
    let name = program.rsplit('/').next().unwrap_or(program).trim_start_matches('=');
    let is_version = |text: &str| {
        matches!(text, "latest" | "next")
            || text.starts_with(|c: char| c.is_ascii_digit() || c == '^' || c == '~')
    };
    name.split_once('@').filter(|(_, version)| is_version(version)).map_or(name, |(name, _)| name)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    List,
    /// Run as a program.
    Execute,
    Read,
    /// Given to a program that may read or change it.
    Use,
    /// Changed, while its contents stay.
    Modify,
    /// Given a mode that keeps its owner out, and so away from all that lies below it.
    Bar,
    Overwrite,
    /// Created or replaced together with whatever lies below it.
    Replace,
    /// Written from an archive.
    Extract,
    MoveAway,
    Delete,
}

impl Access {
    pub fn changes(self) -> bool {
        !matches!(self, Self::List | Self::Execute | Self::Read | Self::Use)
    }
}

#[derive(Clone, Debug)]
pub struct FileEffect {
    pub access: Access,
    /// Absolute, or starting with an unknown part. Not cleaned.
    pub path: String,
    /// Where in `path` the word itself starts, after the working directory.
    pub written_from: usize,
    /// From where on `path` is the same on every run; 0 if all of it is.
    pub certain_from: usize,
    /// A `0` in it stands for a number that is known only at run time. Each file that already has such a
    /// name is an effect of its own.
    pub has_number: bool,
    /// What the access reaches if the path is a directory.
    pub below: Option<Rc<Filter>>,
    pub run: Option<RunId>,
    pub remote: bool,
    pub in_script: bool,
}

impl FileEffect {
    /// An access to an absolute path by no command in particular.
    pub fn certain(access: Access, path: String) -> Self {
        Self {
            access,
            path,
            written_from: 0,
            certain_from: 0,
            has_number: false,
            below: None,
            run: None,
            remote: false,
            in_script: false,
        }
    }

    pub fn written(&self) -> &str {
        &self.path[self.written_from..]
    }
}

/// Git puts files of the working tree back, or removes them.
#[derive(Debug)]
pub struct Rewrite {
    /// The files and directories concerned; `None` for the whole tree around `directory`.
    pub paths: Option<Vec<String>>,
    pub directory: Rc<str>,
    /// The kinds of change that are undone.
    pub undoes: Vec<Status>,
    /// Where the new contents come from, if not from `HEAD` or the index.
    pub revision: Option<String>,
    /// What is undone can be brought back, as from a stash.
    pub keeps: bool,
    pub narrows: Option<Narrowing>,
    pub run: RunId,
}

/// Which tracked files stay in a working tree that is made sparse.
#[derive(Debug)]
pub enum Narrowing {
    /// Those below these directories, and those directly in one above them.
    Cone(Vec<String>),
    Unknown,
}

/// Code given on the command line, on standard input or through the environment.
#[derive(Debug)]
pub struct Code {
    /// What runs it: a program's name, or a variable's.
    pub runner: String,
    pub kind: CodeKind,
    pub sources: Sources,
    pub run: Option<RunId>,
    pub in_script: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeKind {
    /// Literal shell code, whose effects are among the others.
    Shell,
    /// Literal code in another language, whose effects are among the others.
    Inspected,
    /// Literal code that was not read, or not fully understood.
    Opaque,
    /// Code that is known only at run time.
    Unknown,
    /// The part of a script that is too long or involved to read, or that cannot be parsed.
    Unread,
    /// An interpreter that is given no code, and would wait for some.
    Waiting,
}

#[derive(Debug)]
pub struct Connection {
    /// In lower case; may have unknown parts.
    pub host: String,
    /// The URL or address as given.
    pub address: Arg,
    /// Data goes out, beyond the address.
    pub sends: bool,
    pub run: Option<RunId>,
}

#[derive(Debug)]
pub struct Sql {
    pub hazard: Hazard,
    pub run: Option<RunId>,
}

/// What inspected code does that no other effect describes.
#[derive(Debug, PartialEq, Eq)]
pub enum Conduct {
    /// `filters` are the texts that it tests the variables against.
    DumpsEnvironment {
        filters: Vec<String>,
    },
    RunsDownload,
    RunsDecoded,
    SocketShell,
    EmptiesStore,
}

impl Effects {
    /// Every run whose output reaches `sources`, these included, through any number of commands.
    pub fn upstream(&self, sources: &Sources) -> Vec<RunId> {
        let mut found: Vec<RunId> = Vec::new();
        let mut seen = vec![false; if sources.is_empty() { 0 } else { self.runs.len() }];
        let mut waiting: Vec<RunId> = sources.runs().collect();
        while let Some(id) = waiting.pop() {
            if seen.get(id) == Some(&false) {
                seen[id] = true;
                found.push(id);
                let run = &self.runs[id];
                let feeders = run.inputs.runs().chain(run.words.iter().flat_map(|word| word.sources.runs()));
                waiting.extend(feeders.filter(|&feeder| seen.get(feeder) == Some(&false)));
            }
        }
        found
    }
}
