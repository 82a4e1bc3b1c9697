//! The analysis of one command line: where it stands, what it has found, and its limits.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::time::Instant;

use super::choices::Choices;
use super::effects::{Effects, RunId};
use super::state::{State, Value};
use super::syntax::{self, Command, Dialect, SyntaxError};
use super::value::{Arg, Content, Sources, Stream, UNKNOWN};
use crate::ShellState;

/// The longest command line, and the longest text that one may build.
pub const MOST_TEXT: usize = 4 << 20;
/// Code inside code: `sh -c` inside `eval` inside `ssh`.
const MOST_CODE_DEPTH: u32 = 9;
/// Commands inside commands of any kind, functions and wrappers included.
const MOST_DEPTH: u32 = 100;
/// The work of one analysis. A word costs one unit and one more per 32 bytes; a command costs 10.
const BUDGET: usize = 2_000_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AnalysisError {
    #[error("it is not valid shell: {0}")]
    Syntax(SyntaxError),
    #[error("{0}")]
    TooComplex(&'static str),
    #[error("there was not enough time to analyse it")]
    Deadline,
}

impl From<SyntaxError> for AnalysisError {
    fn from(error: SyntaxError) -> Self {
        match error {
            SyntaxError::TooDeep => Self::TooComplex("it nests too deeply"),
            SyntaxError::TooLong => Self::TooComplex("it has more than 250,000 words"),
            invalid => Self::Syntax(invalid),
        }
    }
}

pub type Analysed<T> = Result<T, AnalysisError>;

#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub cwd: &'a str,
    pub home: &'a str,
    pub workspaces: &'a [std::path::PathBuf],
    pub shell: ShellState,
    /// Scripts and code in other languages are read too.
    pub inspects: bool,
    /// The names of git remotes are looked up.
    pub wants_hosts: bool,
    /// An archive that the line downloads and unpacks in a workspace is taken to hold no guarded file.
    pub trusts_downloads: bool,
    /// Without it, wildcards and searches give nothing, and only the line's own text is followed.
    pub uses_disk: bool,
    pub deadline: Instant,
}

pub fn analyse(line: &str, surroundings: Surroundings<'_>) -> Analysed<Effects> {
    if line.len() > MOST_TEXT {
        return Err(AnalysisError::TooComplex("it is longer than 4 MiB"));
    }
    // The byte that stands for a number must not be taken for one when it is really there.
    let line = if line.contains(super::NUMBER) {
        line.replace(super::NUMBER, "\0").into()
    } else {
        std::borrow::Cow::from(line)
    };
    let script = syntax::parse(&line, Dialect::Bash)?;
    let mut analysis = Analysis::new(surroundings);
    let outcome = analysis.list(&script)?;
    analysis.settle(outcome);
    analysis.run_traps(0)?;
    analysis.uncalled_functions()?;
    analysis.run_traps(0)?;
    Ok(analysis.effects)
}

pub struct Analysis<'a> {
    pub surroundings: Surroundings<'a>,
    pub effects: Effects,
    pub state: State,
    pub frame: Frame,
    pub choices: Choices,
    /// The states at each `break`, `continue` and `return` so far.
    pub escaped: Option<State>,
    /// Functions that nothing has called yet, with the state that defined them.
    pub uncalled: Vec<(Rc<Command>, State)>,
    /// The functions, aliases and scripts under way.
    pub calls: Vec<String>,
    /// The scripts that have been skimmed. Doing that again would show nothing new.
    pub skimmed: Vec<String>,
    /// What the variables that the current function declares were before.
    pub shadowed: Vec<(String, Value)>,
    /// The commands in the `>(…)` of the command being expanded.
    pub output_readers: Sources,
    /// The code of each `trap`, which is analysed when its shell ends.
    pub traps: Vec<(Arg, State, Frame)>,
    /// What this line has put in files, by clean path.
    pub written: BTreeMap<String, Stream>,
    /// Directories that this line has made, by clean path.
    pub made: Vec<String>,
    /// Links that this line has made: each clean path, and the absolute one that it leads to.
    pub linked: Vec<(String, String)>,
    /// This line may have removed something, so the disk is no longer as it looks.
    pub has_removed: bool,
    /// The current `$(…)` has had a here-document.
    pub has_here_document: bool,
    /// Counts line breaks.
    pub line: usize,
    spent: usize,
    limit: usize,
}

/// The setting of the command being analysed, which the commands inside it inherit.
#[derive(Clone, Debug)]
pub struct Frame {
    pub stdin: Stream,
    /// Absolute, or starting with an unknown part.
    pub directory: Rc<str>,
    /// It is one of several directories that the shell may be in.
    pub directory_is_possible: bool,
    pub parent: Option<RunId>,
    pub remote: bool,
    /// This is the less likely reading of ambiguous words.
    pub guessed: bool,
    pub is_captured: bool,
    pub in_loop: bool,
    pub in_function: bool,
    /// Inside a script file, where inline code is the file's own business.
    pub in_script: bool,
    /// That script is too involved to follow, so each of its commands is read once, much as it stands.
    pub skims: bool,
    /// The script file being run, as it was named.
    pub script: Option<Rc<Arg>>,
    pub code_depth: u32,
    depth: u32,
}

/// How a command ends. The analysis' own state is the one after success.
#[derive(Default)]
pub struct Outcome {
    /// The state after failure, if that differs.
    pub on_failure: Option<State>,
    pub output: Content,
}

impl Outcome {
    pub fn printing(output: Content) -> Self {
        Self { on_failure: None, output }
    }

    pub fn unknown() -> Self {
        Self::printing(Content::Unknown)
    }
}

impl<'a> Analysis<'a> {
    fn new(surroundings: Surroundings<'a>) -> Self {
        let directory: Rc<str> = match surroundings.shell {
            ShellState::PersistentElsewhere => UNKNOWN.to_string().into(),
            ShellState::Fresh | ShellState::Persistent => surroundings.cwd.into(),
        };
        let mut state = State::in_directory(directory.clone());
        state.dot_glob = surroundings.shell != ShellState::Fresh;
        let frame = Frame {
            stdin: Stream::default(),
            directory,
            directory_is_possible: false,
            parent: None,
            remote: false,
            guessed: false,
            is_captured: false,
            in_loop: false,
            in_function: false,
            in_script: false,
            skims: false,
            script: None,
            code_depth: 0,
            depth: 0,
        };
        Self {
            surroundings,
            effects: Effects::default(),
            state,
            frame,
            choices: Choices::default(),
            escaped: None,
            uncalled: Vec::new(),
            calls: Vec::new(),
            skimmed: Vec::new(),
            shadowed: Vec::new(),
            traps: Vec::new(),
            output_readers: Sources::default(),
            written: BTreeMap::new(),
            made: Vec::new(),
            linked: Vec::new(),
            has_removed: false,
            has_here_document: false,
            line: 0,
            spent: 0,
            limit: BUDGET,
        }
    }

    pub fn home(&self) -> &'a Path {
        Path::new(self.surroundings.home)
    }

    /// A search of the disk that takes too long gives unknown names, and must leave time to judge those.
    pub fn search_deadline(&self) -> Instant {
        let now = Instant::now();
        now + self.surroundings.deadline.saturating_duration_since(now) / 3
    }

    pub fn spend(&mut self, units: usize) -> Analysed<()> {
        const UNITS_BETWEEN_CLOCKS: usize = 4096;
        let before = self.spent;
        self.spent = before.saturating_add(units);
        if self.spent > self.limit {
            return Err(AnalysisError::TooComplex("it expands to too many commands or words"));
        }
        let is_time_to_look = before / UNITS_BETWEEN_CLOCKS != self.spent / UNITS_BETWEEN_CLOCKS;
        if is_time_to_look && Instant::now() > self.surroundings.deadline {
            return Err(AnalysisError::Deadline);
        }
        Ok(())
    }

    pub fn spend_on_text(&mut self, text: &str) -> Analysed<()> {
        if text.len() > MOST_TEXT {
            return Err(AnalysisError::TooComplex("it builds more than 4 MiB of text"));
        }
        self.spend(1 + text.len() / 32)
    }

    /// Runs `inner` one level down. What it changes in the frame does not last.
    pub fn within<T>(&mut self, inner: impl FnOnce(&mut Self) -> Analysed<T>) -> Analysed<T> {
        if self.frame.depth >= MOST_DEPTH {
            return Err(AnalysisError::TooComplex("it nests too deeply"));
        }
        let outer = self.frame.clone();
        self.frame.depth += 1;
        let result = inner(self);
        self.frame = outer;
        result
    }

    /// Runs `inner` on code that had to be parsed anew.
    pub fn within_code<T>(&mut self, inner: impl FnOnce(&mut Self) -> Analysed<T>) -> Analysed<T> {
        if self.frame.code_depth >= MOST_CODE_DEPTH {
            return Err(AnalysisError::TooComplex("its code is ten levels deep"));
        }
        self.within(|this| {
            this.frame.code_depth += 1;
            inner(this)
        })
    }

    /// Runs `inner` on a script, with at most `budget` units of work and half of those that are left.
    /// `None` if it is too involved for that; what was found until then still counts.
    pub fn attempt(
        &mut self,
        budget: usize,
        inner: impl FnOnce(&mut Self) -> Analysed<Outcome>,
    ) -> Analysed<Option<Outcome>> {
        let (state, choices, limit) = (self.state.clone(), std::mem::take(&mut self.choices), self.limit);
        let (escaped, shadowed) = (self.escaped.clone(), self.shadowed.clone());
        let (uncalled, traps, calls) = (self.uncalled.len(), self.traps.len(), self.calls.len());
        self.limit = self.spent + budget.min(limit.saturating_sub(self.spent) / 2);
        let outcome = self.within(|this| {
            this.frame.in_script = true;
            let outcome = inner(this)?;
            this.run_traps(traps).map(|()| outcome)
        });
        (self.choices, self.limit) = (choices, limit);
        // Its functions end with it.
        self.uncalled.truncate(uncalled);
        self.traps.truncate(traps);
        self.calls.truncate(calls);
        match outcome {
            Err(AnalysisError::TooComplex(_) | AnalysisError::Syntax(_)) if self.spent <= limit => {
                (self.state, self.escaped, self.shadowed) = (state, escaped, shadowed);
                self.state.doubt_variables();
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    /// Runs `inner` as a subshell: what it changes in the state does not last.
    pub fn apart(&mut self, inner: impl FnOnce(&mut Self) -> Analysed<Outcome>) -> Analysed<Content> {
        let (state, escaped) = (self.state.clone(), self.escaped.take());
        let readers = std::mem::take(&mut self.output_readers);
        let first_trap = self.traps.len();
        let outcome = self.within(inner)?;
        let output = self.settle(outcome);
        self.run_traps(first_trap)?;
        (self.state, self.escaped, self.output_readers) = (state, escaped, readers);
        Ok(output)
    }

    /// Runs `command` once for each combination of the choices that it makes, and joins the results.
    pub fn each_reading(
        &mut self,
        mut command: impl FnMut(&mut Self) -> Analysed<Outcome>,
    ) -> Analysed<Outcome> {
        let outer_choices = std::mem::take(&mut self.choices);
        let before = self.state.clone();
        let mut read = |this: &mut Self| {
            this.spend(10)?;
            this.within(|this| {
                let picked = this.choices.pick(None, before.directories.len());
                this.frame.directory = before.directories[picked].clone();
                this.frame.directory_is_possible |= before.directories.len() > 1;
                command(this)
            })
        };
        let mut outcome = read(self)?;
        while self.choices.advance() {
            let mut failed = self.failure_state(&mut outcome);
            let succeeded = std::mem::replace(&mut self.state, before.clone());
            let mut next = read(self)?;
            failed.join(&self.failure_state(&mut next));
            self.state.join(&succeeded);
            outcome.on_failure = Some(failed);
            if outcome.output != next.output {
                outcome.output = Content::Unknown;
            }
        }
        self.choices = outer_choices;
        Ok(outcome)
    }

    pub fn failure_state(&self, outcome: &mut Outcome) -> State {
        outcome.on_failure.take().unwrap_or_else(|| self.state.clone())
    }

    /// Goes on whether the command succeeded or not.
    pub fn settle(&mut self, outcome: Outcome) -> Content {
        if let Some(failed) = &outcome.on_failure {
            self.state.join(failed);
        }
        outcome.output
    }
}
