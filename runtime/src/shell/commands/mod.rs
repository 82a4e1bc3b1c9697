//! Reads one command, with the program table, into effects and further commands.

mod archives;
mod attributes;
mod awk;
mod builtins;
mod code;
mod copy;
mod directory;
mod embedded;
mod environment;
mod fd;
mod find;
mod git;
mod git_paths;
mod git_rewrites;
mod inspected;
mod keyed;
mod launch;
mod network;
mod paths;
mod printers;
mod reach;
mod renamed;
mod roles;
mod scripts;
mod sed;
mod sql;
mod whereabouts;
mod xargs;

use std::rc::Rc;

pub use network::host_of;

use super::analysis::{Analysed, Analysis, Frame, Outcome};
use super::effects::{Access, Run, RunId, RunKind, base_name};
use super::value::{Arg, Content};
use crate::fold::fold;
use crate::programs::{Invocation, Program, Reader, Role, Trait};

/// Shell commands that only set variables.
const DECLARATIONS: [&str; 5] = ["export", "declare", "typeset", "local", "readonly"];

/// A command under analysis.
pub struct Call {
    pub id: RunId,
    pub words: Vec<Arg>,
    pub invocation: Rc<Invocation>,
}

impl Call {
    pub fn name(&self) -> &str {
        base_name(&self.words[0].text)
    }

    pub fn program(&self) -> &'static Program {
        self.invocation.program
    }

    pub fn is(&self, wanted: Trait) -> bool {
        self.program().has(wanted)
    }
}

impl Analysis<'_> {
    /// Runs a command that the shell itself looks up, so that it may change the shell.
    pub fn run_in_shell(&mut self, words: Vec<Arg>) -> Analysed<Outcome> {
        let is_declaration = DECLARATIONS.contains(&&*words[0].text) && !words[0].possible;
        self.run(words, if is_declaration { RunKind::Declaration } else { RunKind::Program })
    }

    /// Runs a command as a process of its own.
    pub fn spawn(&mut self, words: Vec<Arg>, kind: RunKind) -> Analysed<Outcome> {
        self.apart(|this| {
            this.state.directories = Rc::new([this.frame.directory.clone()]);
            this.run(words, kind)
        })
        .map(Outcome::printing)
    }

    fn run(&mut self, words: Vec<Arg>, kind: RunKind) -> Analysed<Outcome> {
        self.spend(10 + words.len())?;
        let program = Program::named(&fold(base_name(&words[0].text))).unwrap_or(Program::unlisted());
        let mut guessed = false;
        let mut invocation = Invocation::parse(program, &words, &mut || {
            let guesses = self.choices.pick(None, 2) == 1;
            guessed |= guesses;
            guesses
        });
        if invocation.program.reader == Reader::GitPush {
            git::imply_push_options(&mut invocation);
        }
        self.imply_environment(&mut invocation);
        let invocation = Rc::new(invocation);
        let call = Call { id: self.push_run(words.clone(), invocation.clone(), kind), words, invocation };
        let is_namesake = self.is_namesake(&call.words[0], program);
        self.effects.runs[call.id].is_namesake = is_namesake;
        let is_unknown = is_namesake || program.name().is_empty();
        self.within(|this| {
            this.frame.parent = Some(call.id);
            this.frame.guessed |= guessed;
            if call.words[0].text.contains('/') {
                this.touch(&call.words[0], Access::Execute, None)?;
                if is_unknown || program.has(Trait::InProject) {
                    this.executable(&call)?;
                }
            }
            if is_unknown || call.name().contains('.') {
                this.under_real_name(&call)?;
            }
            if call.is(Trait::ResponseFiles) {
                this.response_files(&call)?;
            }
            let first_file = this.effects.files.len();
            let outcome = this.read(&call)?;
            this.backups(&call, first_file).map(|()| outcome)
        })
    }

    /// Notes a command whose words mean nothing to the program table.
    pub fn note_run(&mut self, words: Vec<Arg>, kind: RunKind) -> RunId {
        let invocation = Invocation::parse(Program::unlisted(), &words, &mut || false);
        self.push_run(words, Rc::new(invocation), kind)
    }

    fn push_run(&mut self, words: Vec<Arg>, invocation: Rc<Invocation>, kind: RunKind) -> RunId {
        let frame = &self.frame;
        let (inputs, directory) = (frame.stdin.sources.clone(), frame.directory.clone());
        let input = if let Content::Text(text) = &frame.stdin.content { Some(text.clone()) } else { None };
        let Frame { parent, remote, in_script, is_captured, .. } = *frame;
        let run = Run {
            words,
            invocation,
            kind,
            parent,
            inputs,
            directory,
            input,
            is_namesake: false,
            is_captured,
            remote,
            in_script,
        };
        self.effects.runs.push(run);
        self.effects.runs.len() - 1
    }

    fn read(&mut self, call: &Call) -> Analysed<Outcome> {
        let reader = call.program().reader;
        match reader {
            // These have a syntax of their own, in which options are not what they seem.
            Reader::ShellBuiltin => return self.builtin(call),
            Reader::Table if matches!(&*call.words[0].text, "test" | "[") => {
                let words = &call.words[1..];
                for pair in words.windows(2).filter(|pair| pair[0].text == "-v") {
                    self.hidden_substitutions(&pair[1].text)?;
                }
                let closing = usize::from(words.last().is_some_and(|word| word.text == "]"));
                return Ok(self.file_test(&words[..words.len() - closing]));
            }
            Reader::Echo => return self.echo(call),
            Reader::Printf => return self.printf(call),
            Reader::Find => return self.find(call),
            Reader::Tar => return self.tar(call),
            _ => {}
        }
        self.options(call)?;
        if call.invocation.has(Role::Inert) {
            return Ok(self.inert_output(call));
        }
        match reader {
            Reader::Fd => self.fd(call),
            Reader::Compress => self.compress(call),
            Reader::GitLsFiles => self.git_ls_files(call),
            Reader::Cat => self.cat(call),
            Reader::Printer => self.printer(call),
            Reader::Mkdir => self.mkdir(call),
            Reader::Awk => self.awk(call),
            Reader::Sed => self.sed(call),
            Reader::Copy | Reader::Move | Reader::Link => self.copy(call),
            Reader::Unzip => self.unzip(call),
            Reader::Patch => self.patch(call),
            Reader::Envelope => self.envelope(call),
            Reader::Embedded => self.embedded(call),
            Reader::Chmod => self.chmod(call),
            Reader::Rename => self.rename(call),
            Reader::Dd => self.dd(call),
            Reader::Socat => self.socat(call),
            Reader::Parallel => self.parallel(call),
            Reader::Git => self.git_alias(call),
            Reader::GitClean => self.git_clean(call),
            Reader::GitStash => self.git_stash(call),
            Reader::GitReset => self.git_reset(call),
            Reader::GitCheckout => self.git_checkout(call),
            Reader::GitRestore => self.git_restore(call),
            Reader::GitReadTree => self.git_read_tree(call),
            Reader::GitSparseCheckout => self.git_sparse_checkout(call),
            Reader::GitDiff => self.git_diff(call),
            Reader::GitConfig => self.git_config(call),
            _ => self.operands(call),
        }
    }
}

/// Whether each text that some code may have is known, and they are few enough to read one by one.
fn are_literal(variants: &[std::borrow::Cow<'_, str>]) -> bool {
    const MOST_VARIANTS: usize = 64;
    variants.len() <= MOST_VARIANTS && !variants.iter().any(|text| text.contains(super::UNKNOWN))
}
