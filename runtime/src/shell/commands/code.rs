//! Code that a command is given: inline, on standard input, or in a script.

use std::rc::Rc;

use super::Call;
use crate::files::path;
use crate::programs::{Language, Program, Reader, Role};
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::effects::{Access, Code, CodeKind, RunKind};
use crate::shell::syntax::{self, Dialect};
use crate::shell::value::{Arg, Content, Origin, Sources, Stream, UNKNOWN};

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

    fn code_from(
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

    /// `python FILE WORDS…`
    pub(super) fn script(&mut self, call: &Call, words: &[Arg]) -> Analysed<Outcome> {
        let (file, words, language) = (&words[0], &words[1..], call.program().language);
        // `python manage.py` is the program `manage.py`.
        if (file.text.ends_with(".py") || language == Language::Php)
            && Program::named(path::name(&file.text)).is_some_and(Program::has_subcommands)
        {
            self.spawn([std::slice::from_ref(file), words].concat(), RunKind::Implied)?;
        }
        words.iter().try_for_each(|word| self.script_word(call, word))?;
        let stream = if file.text == "-" { self.frame.stdin.clone() } else { self.open(file) };
        if matches!(&*file.text, "-" | "/dev/stdin" | "/dev/fd/0") || matches!(file.origin, Origin::Pipe(_)) {
            return self.code_from(call, language, &stream, words);
        }
        self.data_url(call, file);
        // An unknown word may just as well be `-c` and its code.
        if file.may_be_option() && !file.text.contains(['/', '.']) && (file.splits || !words.is_empty()) {
            self.unknown_code(call.name(), &file.sources);
        }
        self.touch(file, Access::Read, None)?;
        self.within(|this| {
            this.frame.script = Some(Rc::new(file.clone()));
            this.script_stream(call, language, &stream, words)
        })
    }

    /// JavaScript runtimes load a module from the text of a `data:` URL.
    pub(super) fn data_url(&mut self, call: &Call, module: &Arg) {
        if module.text.trim_start().get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            self.opaque_code(call.name(), &module.sources);
        }
    }

    /// A word for code that is not read: it may name a path, also after an option's name.
    fn script_word(&mut self, call: &Call, word: &Arg) -> Analysed<()> {
        match word.text.strip_prefix('-') {
            Some(option) if !option.starts_with('-') && !option.contains('=') => {
                let value = word.with_text(option.get(1..).unwrap_or_default());
                if self.looks_like_path(&value) { self.apply(call, Role::Use, &value) } else { Ok(()) }
            }
            Some(option) => option
                .split_once('=')
                .map_or(Ok(()), |(_, v)| self.apply(call, Role::Use, &word.with_text(v))),
            None if call.invocation.has(Role::InPlace) => self.touch(word, Access::Modify, None),
            None => self.apply(call, Role::Use, word),
        }
    }

    /// A shell script is read when the policy inspects code, and so is any script that the line wrote.
    fn script_stream(
        &mut self,
        call: &Call,
        language: Language,
        stream: &Stream,
        words: &[Arg],
    ) -> Analysed<Outcome> {
        if only_checks_syntax(call) {
            return Ok(Outcome::unknown());
        }
        self.effects.runs[call.id].inputs.merge(&stream.sources);
        self.effects.scripts.extend((!stream.sources.is_empty()).then(|| (call.id, stream.sources.clone())));
        match (&stream.content, language) {
            _ if !self.surroundings.inspects => return Ok(Outcome::unknown()),
            (_, Language::Bash | Language::Posix) => {}
            (Content::Text(code), _) => {
                return self.as_far_as_possible(|this| {
                    this.frame.in_script = true;
                    this.foreign_code(call, language, code, words).map(|()| Outcome::unknown())
                });
            }
            _ => return Ok(Outcome::unknown()),
        }
        let name = self.frame.script.clone();
        self.child_shell(words, |this| {
            name.iter().for_each(|name| {
                this.state.set("0", Rc::new([(**name).clone()]));
                this.state.set("BASH_SOURCE", Rc::new([(**name).clone()]));
            });
            this.script_text(stream)
        })
    }

    /// Analyses a shell script in the current shell, if it is this line's or the workspace's own.
    pub(super) fn script_text(&mut self, stream: &Stream) -> Analysed<Outcome> {
        let key = match &stream.content {
            Content::File(file) if self.is_in_workspace(file) => format!("script {file}"),
            Content::Text(text) => format!("script {}", text.text.len()),
            _ => return Ok(Outcome::unknown()),
        };
        let text = self.text_of(&stream.content);
        if text.text.chars().all(|c| c == UNKNOWN) || self.calls.contains(&key) {
            return Ok(Outcome::unknown());
        }
        let (first_text, calls) = (self.effects.texts.len(), self.calls.len());
        self.calls.push(key);
        let outcome = self.as_far_as_possible(|this| {
            this.spend_on_text(&text.text)?;
            this.frame.in_script = true;
            // The shell runs a script's lines up to the first that it cannot parse.
            this.list(&syntax::parse_leading(&text.text)?)
        });
        self.calls.truncate(calls);
        // What the file holds was scanned for credentials when it was written.
        self.effects.texts.truncate(first_text);
        Ok(Outcome { output: Content::Unknown, ..outcome? })
    }

    fn is_in_workspace(&self, file: &str) -> bool {
        let file = path::clean(file);
        self.surroundings
            .workspaces
            .iter()
            .any(|root| root.to_str().is_some_and(|root| path::is_within(root, &file)))
    }

    /// A download that is run without naming an interpreter may well be run by a shell.
    pub(super) fn downloaded_script(&mut self, call: &Call, stream: &Stream) {
        let upstream = self.effects.upstream(&stream.sources);
        if self
            .effects
            .connections
            .iter()
            .any(|connection| connection.run.is_some_and(|run| upstream.contains(&run)))
        {
            let shell = Arg { possible: true, ..Arg::new("sh") };
            let id = self.note_run(vec![shell, call.words[0].clone()], RunKind::Implied);
            self.effects.runs[id].inputs.merge(&stream.sources);
            self.effects.scripts.push((call.id, stream.sources.clone()));
        }
    }

    /// `./script WORDS…`
    pub(super) fn executable(&mut self, call: &Call) -> Analysed<()> {
        if !self.surroundings.inspects && self.written.is_empty() {
            return Ok(());
        }
        let stream = self.open(&call.words[0]);
        self.downloaded_script(call, &stream);
        let is_shell_script = match &stream.content {
            Content::File(file) if !self.surroundings.inspects || !self.is_in_workspace(file) => false,
            Content::File(file) => starts_shell_script(&first_bytes(file)),
            Content::Text(text) => starts_shell_script(text.text.as_bytes()),
            _ => false,
        };
        self.within(|this| {
            this.frame.script = Some(Rc::new(call.words[0].clone()));
            this.script_stream(
                call,
                if is_shell_script { Language::Bash } else { Language::Other },
                &stream,
                &call.words[1..],
            )
        })
        .map(drop)
    }
}

/// `bash -n`. Another option might make the shell interactive, and then it runs the code after all.
fn only_checks_syntax(call: &Call) -> bool {
    matches!(call.program().language, Language::Bash | Language::Posix)
        && matches!(&call.invocation.options[..], [only] if only.name == "-n")
        && call.invocation.operands.len() <= 1
}

fn first_bytes(file: &str) -> Vec<u8> {
    use std::io::Read;
    let mut head = Vec::new();
    // A file that cannot be read cannot be run by a shell either.
    let _ =
        crate::contents::open_regular(file.as_ref()).and_then(|file| file.take(128).read_to_end(&mut head));
    head
}

/// Text without `#!` is run by the shell too.
fn starts_shell_script(head: &[u8]) -> bool {
    let line = String::from_utf8_lossy(head.split(|&byte| byte == b'\n').next().unwrap_or_default());
    let Some(interpreter) = line.strip_prefix("#!") else { return !head.is_empty() && !head.contains(&0) };
    let mut programs = interpreter.split_whitespace().filter_map(|word| Program::named(path::name(word)));
    programs.any(|program| matches!(program.language, Language::Bash | Language::Posix))
}
