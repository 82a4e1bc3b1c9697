//! Code that a command is given: inline, or on standard input.

use std::rc::Rc;

use super::Call;
use crate::programs::{Language, Program, Reader, Role};
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::effects::{Code, CodeKind};
use crate::shell::syntax::{self, Dialect};
use crate::shell::value::{Arg, Content, Sources, Stream, UNKNOWN};

/// What dash reads otherwise than bash.
const BASH_ONLY: [&str; 4] = ["[[", "((", "$'", "&>"];

impl Analysis<'_> {
    pub(super) fn note_code(&mut self, runner: &str, kind: CodeKind, sources: &Sources) {
        let run = self.frame.parent;
        if let Some(id) = run {
            self.effects.runs[id].inputs.merge(sources);
        }
        let in_script = self.frame.in_script;
        self.effects.code.push(Code {
            runner: runner.into(),
            kind,
            sources: sources.clone(),
            run,
            in_script,
        });
    }

    pub fn unknown_code(&mut self, runner: &str, sources: &Sources) {
        self.note_code(runner, CodeKind::Unknown, sources);
    }

    pub(super) fn opaque_code(&mut self, runner: &str, sources: &Sources) {
        self.note_code(runner, CodeKind::Opaque, sources);
    }

    pub(super) fn literal_shell(&mut self, runner: &str) {
        self.note_code(runner, CodeKind::Shell, &Sources::default());
    }

    /// Runs `inner` in a new shell with these positional parameters.
    pub(super) fn child_shell(
        &mut self,
        words: &[Arg],
        inner: impl FnOnce(&mut Self) -> Analysed<Outcome>,
    ) -> Analysed<Outcome> {
        let output = self.apart(|this| {
            this.state = this.state.for_child(this.frame.directory.clone());
            this.state.set("@", words.into());
            let starter = this.frame.parent.map(|id| this.effects.runs[id].invocation.clone());
            let options = starter.iter().flat_map(|invocation| &invocation.options);
            options
                .filter(|option| matches!(&*option.name, "-O" | "-o"))
                .flat_map(|option| &option.value)
                .for_each(|name| this.shell_option(name));
            (this.frame.in_loop, this.frame.in_function) = (false, false);
            this.within_code(inner)
        })?;
        Ok(Outcome::printing(output))
    }

    /// Inline shell code in a new shell. `words` are its `$0`, `$1` and so on.
    pub(super) fn shell_code(&mut self, runner: &str, code: &Arg, words: &[Arg]) -> Analysed<Outcome> {
        self.child_shell(words.get(1..).unwrap_or_default(), |this| {
            if let Some(name) = words.first() {
                this.state.set("0", Rc::new([name.clone()]));
            }
            this.evaluate(runner, code)
        })
    }

    /// Inline shell code in the current shell. Its literal parts are analysed even if others are unknown.
    pub(super) fn evaluate(&mut self, runner: &str, code: &Arg) -> Analysed<Outcome> {
        self.spend_on_text(&code.text)?;
        let variants = code.values();
        let is_literal = super::are_literal(&variants);
        self.note_code(runner, if is_literal { CodeKind::Shell } else { CodeKind::Unknown }, &code.sources);
        self.line += 1;
        if !is_literal {
            self.state.doubt_variables();
            return match syntax::parse(&code.text, Dialect::Bash) {
                Ok(list) if !code.text.chars().all(|c| c == UNKNOWN || c.is_whitespace()) => self.list(&list),
                _ => Ok(Outcome::unknown()),
            };
        }
        let mut outcome = Outcome::default();
        for text in &variants {
            self.settle(outcome);
            outcome = self.shell_text(text, runner)?;
        }
        Ok(outcome)
    }

    fn shell_text(&mut self, text: &str, runner: &str) -> Analysed<Outcome> {
        let may_be_dash = Program::named(runner).is_some_and(|program| program.language == Language::Posix);
        if may_be_dash
            && BASH_ONLY.iter().any(|token| text.contains(token))
            && let Ok(list) = syntax::parse(text, Dialect::Posix)
        {
            self.apart(|this| this.list(&list))?;
        }
        let list = syntax::parse(text, Dialect::Bash)?;
        self.list(&list)
    }

    /// `sh -c CODE WORDS…`
    pub(super) fn code_operand(&mut self, call: &Call, words: &[Arg]) -> Analysed<Outcome> {
        let language = call.program().language;
        if matches!(language, Language::Bash | Language::Posix) {
            return self.shell_code(call.name(), &words[0], &words[1..]);
        }
        self.foreign_code(call, language, &words[0], &words[1..])?;
        words[1..].iter().try_for_each(|word| self.script_word(call, word))?;
        Ok(Outcome::unknown())
    }

    pub(super) fn code_option(&mut self, call: &Call, code: &Arg) -> Analysed<()> {
        let mut pieces = call.invocation.values(Role::Code).peekable();
        // Several pieces make one program. awk and sed have readers of their own.
        if !pieces.peek().is_some_and(|&first| std::ptr::eq(first, code))
            || matches!(call.program().reader, Reader::Awk | Reader::Sed)
        {
            return Ok(());
        }
        let code = Arg::join(pieces, "\n");
        self.run_code(call, call.program().language, &code, &call.invocation.operands).map(drop)
    }

    fn run_code(&mut self, call: &Call, language: Language, code: &Arg, words: &[Arg]) -> Analysed<Outcome> {
        if matches!(language, Language::Bash | Language::Posix) {
            let words: Vec<Arg> = call.words[..1].iter().chain(words).cloned().collect();
            return self.shell_code(call.name(), code, &words);
        }
        self.foreign_code(call, language, code, words).map(|()| Outcome::unknown())
    }

    pub(super) fn code_from_input(&mut self, call: &Call, language: Language) -> Analysed<Outcome> {
        let stream = self.frame.stdin.clone();
        self.code_from(call, language, &stream, &[])
    }

    pub(super) fn code_from(
        &mut self,
        call: &Call,
        language: Language,
        stream: &Stream,
        words: &[Arg],
    ) -> Analysed<Outcome> {
        let code = match &stream.content {
            _ if only_checks_syntax(call) => return Ok(Outcome::unknown()),
            Content::Nothing if self.frame.guessed => return Ok(Outcome::unknown()),
            Content::Nothing => {
                self.note_code(call.name(), CodeKind::Waiting, &stream.sources);
                return Ok(Outcome::unknown());
            }
            Content::File(_) if stream.sources.is_empty() => {
                return self.script_stream(call, language, stream, words);
            }
            Content::File(_) if !self.surroundings.inspects => Arg::unknown(),
            Content::Names { .. } => Arg::unknown(),
            content => self.text_of(content),
        };
        self.within(|this| {
            this.frame.stdin.content = Content::Nothing;
            this.run_code(call, language, &Arg { sources: stream.sources.clone(), ..code }, words)
        })
    }

    /// JavaScript runtimes load a module from the text of a `data:` URL.
    pub(super) fn data_url(&mut self, call: &Call, module: &Arg) {
        if module.text.trim_start().get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            self.opaque_code(call.name(), &module.sources);
        }
    }
}

/// `bash -n`. Another option might make the shell interactive, and then it runs the code after all.
pub(super) fn only_checks_syntax(call: &Call) -> bool {
    matches!(call.program().language, Language::Bash | Language::Posix)
        && matches!(&call.invocation.options[..], [only] if only.name == "-n")
        && call.invocation.operands.len() <= 1
}
