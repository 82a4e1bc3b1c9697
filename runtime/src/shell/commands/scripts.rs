//! Files of code that a command runs.

use std::rc::Rc;

use super::Call;
use super::code::only_checks_syntax;
use super::whereabouts::Place;
use crate::contents::{read_lines, read_start};
use crate::files::path;
use crate::programs::{Language, Program, Role};
use crate::shell::analysis::{Analysed, Analysis, MOST_TEXT, Outcome};
use crate::shell::effects::{Access, Code, CodeKind, RunKind};
use crate::shell::syntax::{self, CommandKind, List, Statement};
use crate::shell::value::{Arg, Content, NUMBER, Origin, Sources, Stream, UNKNOWN};

/// The work that following a script's values may take, before it is skimmed instead.
const FOLLOWING_BUDGET: usize = 100_000;

impl Analysis<'_> {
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

    /// A word for code that is not read: it may name a path, also after an option's name.
    pub(super) fn script_word(&mut self, call: &Call, word: &Arg) -> Analysed<()> {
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

    /// `./script WORDS…`
    pub(super) fn executable(&mut self, call: &Call) -> Analysed<()> {
        if !self.surroundings.inspects && self.written.is_empty() {
            return Ok(());
        }
        let stream = self.open(&call.words[0]);
        self.downloaded_script(call, &stream);
        let language = match &stream.content {
            Content::File(file) if self.is_worth_reading(file) => {
                // A file that cannot be read cannot be run by an interpreter either.
                language_of(&read_start(file.as_ref().as_ref(), 128).unwrap_or_default())
            }
            Content::Text(text) => language_of(text.text.as_bytes()),
            _ => Language::Other,
        };
        self.within(|this| {
            this.frame.script = Some(Rc::new(call.words[0].clone()));
            this.script_stream(call, language, &stream, &call.words[1..])
        })
        .map(drop)
    }

    /// `source FILE WORDS…`
    pub(super) fn source(&mut self, call: &Call, operands: &[Arg]) -> Analysed<Outcome> {
        let Some(file) = operands.first() else { return Ok(Outcome::default()) };
        let stream = self.open(file);
        if matches!(file.origin, Origin::Pipe(_)) || matches!(&*file.text, "/dev/stdin" | "/dev/fd/0") {
            let code = Arg { sources: stream.sources.clone(), ..self.text_of(&stream.content) };
            return self.within_code(|this| this.evaluate(call.name(), &code));
        }
        self.touch(file, Access::Read, None)?;
        operands[1..].iter().try_for_each(|word| self.anything(call, word))?;
        self.downloaded_script(call, &stream);
        match &stream.content {
            Content::Text(_) => return self.within_code(|this| this.shell_script(&stream.content)),
            // The values that a file sets are not kept: they are often credentials.
            Content::File(file) if self.is_worth_reading(file) => {
                self.apart(|this| this.within_code(|this| this.shell_script(&stream.content)))?;
            }
            _ => {}
        }
        self.state.doubt_variables();
        let moves = |line: &str| ["cd ", "pushd "].iter().any(|command| line.starts_with(command));
        if self.text_of(&stream.content).text.lines().any(moves) {
            self.state.perhaps_move(&[UNKNOWN.to_string().into()]);
        }
        Ok(Outcome::unknown())
    }

    /// Installed scripts are trusted as compiled programs are.
    fn is_worth_reading(&self, file: &str) -> bool {
        self.surroundings.inspects
            && self.surroundings.uses_disk
            && !self.frame.remote
            && matches!(self.place(file), Place::Own | Place::Temporary)
    }

    pub(super) fn script_stream(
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
        let is_shell = matches!(language, Language::Bash | Language::Posix);
        let is_read = match &stream.content {
            Content::Text(_) => is_shell || language != Language::Other,
            Content::File(file) if is_shell => self.is_worth_reading(file),
            // A project's own programs are its business, but a temporary one is as good as inline code.
            Content::File(file) => {
                language != Language::Other
                    && self.is_worth_reading(file)
                    && self.place(file) == Place::Temporary
            }
            _ => false,
        };
        if !is_read {
            return Ok(Outcome::unknown());
        }
        if !is_shell {
            let code = self.text_of(&stream.content);
            let read = |this: &mut Self| {
                this.foreign_code(call, language, &code, words).map(|()| Outcome::unknown())
            };
            if self.attempt(usize::MAX, read)?.is_none() {
                self.note_unread();
            }
            return Ok(Outcome::unknown());
        }
        let name = self.frame.script.clone();
        self.child_shell(words, |this| {
            name.iter().for_each(|name| {
                this.state.set("0", Rc::new([(**name).clone()]));
                this.state.set("BASH_SOURCE", Rc::new([(**name).clone()]));
            });
            this.shell_script(&stream.content)
        })
    }

    /// Analyses a script in the current shell.
    fn shell_script(&mut self, content: &Content) -> Analysed<Outcome> {
        let key = match content {
            Content::File(file) => format!("script {}", path::clean(file)),
            Content::Text(text) => format!("script {}", text.text),
            _ => return Ok(Outcome::unknown()),
        };
        if self.calls.contains(&key) || self.skimmed.contains(&key) {
            return Ok(Outcome::unknown());
        }
        let (text, is_all) = match content {
            Content::File(file) => match read_lines(file.as_ref().as_ref(), MOST_TEXT as u64) {
                Ok((bytes, is_all)) => (String::from_utf8_lossy(&bytes).replace(NUMBER, "\0"), is_all),
                // The shell cannot read it either.
                Err(_) => return Ok(Outcome::unknown()),
            },
            _ => (self.text_of(content).text, true),
        };
        let (mut list, is_parsed) = syntax::parse_leading(&text);
        // An installer keeps its payload behind an `exit`.
        let end = list.iter().position(ends_shell).filter(|_| !(is_all && is_parsed));
        list.truncate(end.map_or(list.len(), |end| end + 1));
        let first_text = self.effects.texts.len();
        self.calls.push(key.clone());
        let outcome = self.follow_or_skim(&list, text.len(), key);
        self.calls.pop();
        // What the file holds was scanned for credentials when it was written.
        self.effects.texts.truncate(first_text);
        let outcome = outcome?;
        if outcome.is_none() || end.is_none() && !(is_all && is_parsed) {
            self.note_unread();
        }
        Ok(Outcome { output: Content::Unknown, ..outcome.unwrap_or_default() })
    }

    /// `None` if even skimming is too much work.
    fn follow_or_skim(&mut self, list: &List, bytes: usize, key: String) -> Analysed<Option<Outcome>> {
        let read = |this: &mut Self| this.spend(bytes / 256).and_then(|()| this.list(list));
        if !self.frame.skims
            && let Some(outcome) = self.attempt(FOLLOWING_BUDGET, read)?
        {
            return Ok(Some(outcome));
        }
        self.skimmed.push(key);
        self.attempt(usize::MAX, |this| {
            this.frame.skims = true;
            this.apart(read).map(Outcome::printing)
        })
    }

    /// Unlike a script's unknown values, this counts as if the line itself had it.
    fn note_unread(&mut self) {
        self.effects.code.push(Code {
            runner: self.frame.script.as_ref().map_or("a script".into(), |name| name.text.clone()),
            kind: CodeKind::Unread,
            sources: Sources::default(),
            run: self.frame.parent,
            in_script: false,
        });
    }

    /// A download that is run without naming an interpreter may well be run by a shell.
    fn downloaded_script(&mut self, call: &Call, stream: &Stream) {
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
}

/// `exit`, or `exec` with a command, standing alone.
fn ends_shell(statement: &Statement) -> bool {
    let [command] = statement.first.stages.as_slice() else { return false };
    let CommandKind::Simple { words, .. } = &command.kind else { return false };
    let name = words.first().and_then(|word| word.bare());
    !statement.background && (name == Some("exit") || name == Some("exec") && words.len() > 1)
}

/// By the file's first line. Text without `#!` is run by the shell.
fn language_of(head: &[u8]) -> Language {
    let line = String::from_utf8_lossy(head.split(|&byte| byte == b'\n').next().unwrap_or_default());
    let Some(interpreter) = line.strip_prefix("#!") else {
        return if head.is_empty() || head.contains(&0) { Language::Other } else { Language::Bash };
    };
    let programs = interpreter.split_whitespace().filter_map(|word| Program::named(path::name(word)));
    programs
        .map(|program| program.language)
        .find(|&language| language != Language::Other)
        .unwrap_or(Language::Other)
}
