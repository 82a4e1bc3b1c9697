//! Inline Python, JavaScript, Ruby, Perl and PHP, as effects of the command that runs them.

use std::path::Path;
use std::rc::Rc;

use super::Call;
use crate::code::{self, Command, Effect, Text, Wildcards};
use crate::files::{Filter, path};
use crate::programs::Language;
use crate::shell::analysis::{Analysed, Analysis, AnalysisError};
use crate::shell::effects::{Access, CodeKind, Conduct, RunKind};
use crate::shell::value::{Arg, Content, NUMBER, Sources, Stream, UNKNOWN};

impl Analysis<'_> {
    pub(super) fn foreign_code(
        &mut self,
        call: &Call,
        language: Language,
        code: &Arg,
        words: &[Arg],
    ) -> Analysed<()> {
        let language = match language {
            Language::Python => Some(code::Language::Python),
            Language::Javascript => Some(code::Language::JavaScript),
            Language::Ruby => Some(code::Language::Ruby),
            Language::Perl => Some(code::Language::Perl),
            Language::Php => Some(code::Language::Php),
            Language::Bash | Language::Posix | Language::Other => None,
        };
        let variants = code.values();
        let is_literal = super::are_literal(&variants);
        let mut kind = if is_literal { CodeKind::Opaque } else { CodeKind::Unknown };
        if let Some(language) = language.filter(|_| self.surroundings.inspects || self.frame.in_script) {
            let arguments: Vec<_> = words.iter().map(|word| word.text.replace(NUMBER, "0")).collect();
            let mut is_sure = is_literal;
            for text in if is_literal { variants } else { vec![code.text.as_str().into()] } {
                self.spend_on_text(&text)?;
                let mut text = text.replace(NUMBER, "0");
                let prints = ["--print", "-pe"].iter().any(|name| call.invocation.has_option(name));
                if prints && language == code::Language::JavaScript && !text.contains([';', '\n']) {
                    text = format!("console.log({text}\n)");
                }
                let inspection = code::inspect(language, &text, &arguments);
                if inspection.unfinished {
                    return Err(AnalysisError::TooComplex("its inline code is too involved to follow"));
                }
                is_sure &= !inspection.unsure;
                let replaces = |effect: &Effect| matches!(effect, Effect::Write { replaces: true, .. });
                if !inspection.has_output && inspection.effects.iter().any(replaces) {
                    // What it writes might as well come from there.
                    self.touch(&Arg::new("/dev/null"), Access::Read, None)?;
                }
                self.within_code(|this| {
                    inspection.effects.iter().try_for_each(|effect| this.code_effect(call, effect))
                })?;
            }
            kind = if is_sure { CodeKind::Inspected } else { kind };
        }
        if language.is_none() && self.surroundings.inspects {
            self.spend_on_text(&code.text)?;
            let effects = code::glance(&code.text);
            self.within_code(|this| effects.iter().try_for_each(|effect| this.code_effect(call, effect)))?;
        }
        self.note_code(call.name(), kind, &code.sources);
        Ok(())
    }

    fn code_effect(&mut self, call: &Call, effect: &Effect) -> Analysed<()> {
        let tree = |recursive: bool| recursive.then(|| Rc::new(Filter::default()));
        match effect {
            Effect::Read { path, recursive } => self.touch_in_code(path, Access::Read, tree(*recursive))?,
            Effect::List { path, .. } => self.touch_in_code(path, Access::List, None)?,
            Effect::Delete { path, recursive } => {
                self.touch_in_code(path, Access::Delete, tree(*recursive))?
            }
            Effect::Write { path, replaces } => {
                let produced =
                    Stream { content: Content::Unknown, sources: Sources::of(call.id..call.id + 1) };
                self.note_written(&Arg::new(self.with_home(&path.text)), produced, !replaces);
                self.touch_in_code(path, if *replaces { Access::Overwrite } else { Access::Modify }, None)?;
            }
            Effect::Move { from, to } => self.transfer(from, to, Access::MoveAway, true)?,
            Effect::Copy { from, to, recursive } => self.transfer(from, to, Access::Read, *recursive)?,
            Effect::ChangeDirectory(directory) => self.enter_in_code(directory),
            Effect::Run { command, directory, input } => self.within(|this| {
                directory.iter().for_each(|directory| this.enter_in_code(directory));
                if let Some(input) = input {
                    this.frame.stdin.content = Content::text(Arg::new(input));
                }
                this.run_in_code(call, command)
            })?,
            Effect::Connect { target, sends } => self.connect(target, &Arg::new(target), *sends),
            Effect::Sql(text) => self.sql(None, text)?,
            Effect::DumpEnvironment { filters } => {
                self.effects.conduct.push((call.id, Conduct::DumpsEnvironment { filters: filters.clone() }));
            }
            Effect::EmptyStore => self.effects.conduct.push((call.id, Conduct::EmptiesStore)),
            Effect::SocketShell => self.effects.conduct.push((call.id, Conduct::SocketShell)),
            Effect::Evaluate(origin) => {
                let conduct = match origin {
                    code::Origin::Download => Some(Conduct::RunsDownload),
                    code::Origin::Decoded => Some(Conduct::RunsDecoded),
                    code::Origin::Stdin | code::Origin::Other => None,
                };
                self.effects.conduct.extend(conduct.map(|conduct| (call.id, conduct)));
                let is_fed = *origin == code::Origin::Stdin;
                let sources = if is_fed { self.frame.stdin.sources.clone() } else { Sources::default() };
                self.unknown_code(call.name(), &sources);
            }
        }
        Ok(())
    }

    fn run_in_code(&mut self, call: &Call, command: &Command) -> Analysed<()> {
        match command {
            Command::Line(line) => self.shell_code("sh", &Arg::new(line), &[]).map(drop),
            Command::Words(words) if words.is_empty() => Ok(()),
            Command::Words(words) => {
                let mut words: Vec<_> = words.iter().map(|word| self.word_in_code(word)).collect();
                // `sys.executable` and its kin.
                if words[0].text.contains(UNKNOWN) && words.get(1).is_some_and(|word| word.text == "-m") {
                    words[0] = call.words[0].clone();
                }
                self.spawn(words, RunKind::Program).map(drop)
            }
        }
    }

    fn word_in_code(&mut self, text: &Text) -> Arg {
        let written = self.with_home(&text.text);
        match text.wildcards {
            Wildcards::None => Arg::new(written),
            _ if written.contains(UNKNOWN) => Arg::new(written.replace('*', "\0")),
            wildcards => {
                self.glob(&written, wildcards == Wildcards::All).map_or_else(Arg::unknown, Arg::each)
            }
        }
    }

    fn touch_in_code(&mut self, path: &Text, access: Access, below: Option<Rc<Filter>>) -> Analysed<()> {
        let word = self.word_in_code(path);
        self.touch(&word, access, below)
    }

    fn enter_in_code(&mut self, directory: &Text) {
        self.frame.directory = self.absolute(&self.with_home(&directory.text)).into();
    }

    fn transfer(&mut self, from: &Text, to: &Text, access: Access, is_tree: bool) -> Analysed<()> {
        let (source, target) = (self.word_in_code(from), self.with_home(&to.text));
        self.touch(&source, access, is_tree.then(Default::default))?;
        let goes_inside = Path::new(&self.absolute(&target)).is_dir();
        let arrival = if goes_inside {
            source.map(|name| path::join(&target, path::name(name)))
        } else {
            Arg::new(target)
        };
        self.touch(&arrival, if is_tree { Access::Replace } else { Access::Overwrite }, None)
    }
}
