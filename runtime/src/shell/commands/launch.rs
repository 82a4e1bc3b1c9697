//! Programs that run other programs.

use super::Call;
use crate::files::path;
use crate::programs::{Role, Trait};
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::effects::{Access, RunKind};
use crate::shell::syntax::{self, CommandKind, Dialect, Part};
use crate::shell::value::{Arg, Content, Origin, Sources, Stream, UNKNOWN};

impl Analysis<'_> {
    /// Runs `inner` where the commands of this program run.
    pub(super) fn launching(
        &mut self,
        call: &Call,
        inner: impl FnOnce(&mut Self) -> Analysed<Outcome>,
    ) -> Analysed<Outcome> {
        self.within(|this| {
            if call.is(Trait::Remote) {
                this.frame.remote = true;
                this.enter_directories(call)?;
            }
            if call.is(Trait::StartsAtHome) {
                (this.frame.directory, this.frame.directory_is_possible) =
                    (this.surroundings.home.into(), false);
            } else if call.invocation.options.iter().any(|o| {
                matches!(&*o.name, "-i" | "-" | "-l" | "--login")
                    && o.role().is_some_and(|role| role == Role::Login)
            }) {
                this.frame.directory = UNKNOWN.to_string().into();
            }
            inner(this)
        })
    }

    /// Runs the remaining words of a wrapper.
    pub(super) fn launch(&mut self, call: &Call, role: Role, words: &[Arg]) -> Analysed<Outcome> {
        let invocation = &call.invocation;
        // `mise exec node@22 -- cmd` and `docker exec c -- cmd`: what comes before is not the command.
        let may_precede =
            |word: &&Arg| word.text.contains('@') || word.text != "--" && invocation.spec("--").is_some();
        let separator = words.iter().take_while(may_precede).count();
        let mut words =
            if !invocation.has_option("--") && words.get(separator).is_some_and(|word| word.text == "--") {
                &words[separator + 1..]
            } else {
                words
            };
        if role == Role::Joined && !invocation.has(Role::Exec) {
            let line = Arg::join(words, " ");
            return self.launching(call, |this| this.command_string(call, &line));
        }
        // `sudo -e FILE…`
        if invocation.has(Role::InPlace) {
            words.iter().try_for_each(|file| self.touch(file, Access::Modify, None))?;
            return Ok(Outcome::unknown());
        }
        let before = self.state.clone();
        let is_variable =
            |name: &str| call.program().name() == "env" || !name.is_empty() && !name.contains('/');
        while let [first, rest @ ..] = words
            && first.text.split_once('=').is_some_and(|(name, _)| is_variable(name))
        {
            self.environment_word(first)?;
            words = rest;
        }
        let mut command: Vec<Arg> = invocation
            .values(Role::Entrypoint)
            .filter(|w| !w.text.is_empty())
            .chain(words)
            .cloned()
            .collect();
        if command.is_empty() {
            self.state = before;
            return self.without_command(call).map(|()| Outcome::unknown());
        }
        if call.is(Trait::Builtin) {
            return self.run_in_shell(command);
        }
        // An unknown word here may be an option or nothing, and must not hide what follows it.
        let unknown =
            command.iter().take_while(|word| word.may_be_option() && !word.text.contains('/')).count();
        if unknown > 0 && unknown < command.len() && self.choices.pick(None, 2) == 1 {
            self.frame.guessed = true;
            command.drain(..unknown);
        }
        if call.is(Trait::AppendsInput) {
            command = self.with_input_words(call, command);
        } else if call.is(Trait::PrintsNames) {
            command = self.with_found_names(call, command);
        }
        if invocation.has(Role::Login) {
            self.literal_shell(call.name());
        }
        let kind = if invocation.has(Role::Module) { RunKind::Implied } else { RunKind::Program };
        let outcome = self.launching(call, |this| this.spawn(command, kind));
        self.state = before;
        outcome
    }

    /// Completes the command of `fd -x`. Its patterns are not followed, so the names are unknown.
    fn with_found_names(&self, call: &Call, mut command: Vec<Arg>) -> Vec<Arg> {
        let start = call.invocation.operands.get(1).map_or(".", |start| &start.text);
        let extension = call.invocation.value("--extension").map(|extension| format!(".{}", extension.text));
        let name = format!("{start}/{}{}", crate::shell::UNKNOWN, extension.unwrap_or_default());
        if !command.iter().any(|word| word.text.contains('{')) {
            command.push(Arg::new("{}"));
        }
        command.iter().map(|word| word.with_text(word.text.replace("{}", &name))).collect()
    }

    /// Completes the command of `xargs`.
    fn with_input_words(&mut self, call: &Call, mut command: Vec<Arg>) -> Vec<Arg> {
        let invocation = &call.invocation;
        let stream = invocation.value("--arg-file").map_or(self.frame.stdin.clone(), |file| self.open(file));
        let replace = invocation.option("--replace").or(invocation.option("-i"));
        let placeholder =
            invocation.values(Role::Placeholder).last().or(replace.and_then(|o| o.value.as_ref()));
        let placeholder = placeholder.map(|word| word.text.as_str()).or(replace.map(|_| "{}"));
        let is_by_line = placeholder.is_some() || invocation.has_option("-0");
        let items = match invocation.has_option("-d") {
            true => Arg { sources: stream.sources.clone(), ..Arg::unknown() },
            false => self.items(&stream, is_by_line),
        };
        self.frame.stdin = Stream::default();
        match placeholder {
            Some(placeholder) => substitute(&command, placeholder, &items),
            None => {
                // Words that the line spells out may arrive together, as options or a command.
                let is_spelled = matches!(stream.content, Content::Text(_)) && items.origin != Origin::Plain;
                if is_spelled && self.choices.pick(None, 2) == 1 {
                    let word = |text| Arg { possible: true, ..items.with_text(text) };
                    command.extend(items.values().into_iter().map(word));
                } else {
                    command.push(Arg { splits: true, ..items });
                }
                command
            }
        }
    }

    /// One word that goes over the lines, or the words, of a stream.
    pub(super) fn items(&mut self, stream: &Stream, is_by_line: bool) -> Arg {
        let text = match &stream.content {
            // What a file lists may change before it is read.
            Content::Nothing | Content::File(_) => Arg::unknown(),
            content => self.text_of(content),
        };
        let items = match text.known() {
            _ if matches!(text.origin, Origin::Each(_)) => text.with_text(text.text.trim()),
            Some(known) if !known.contains(['\'', '"', '\\']) => {
                let items = known.split(|c: char| c == '\n' || !is_by_line && c.is_whitespace());
                let items = items.map(str::trim).filter(|item| !item.is_empty()).map(String::from);
                Arg { possible: text.possible, ..Arg::each(items.collect()) }
            }
            _ => Arg::unknown(),
        };
        Arg { sources: stream.sources.clone(), ..items }
    }

    /// What a program does when it is given no command, script or code.
    pub(super) fn without_command(&mut self, call: &Call) -> Analysed<()> {
        let invocation = &call.invocation;
        if let Some(entrypoint) =
            invocation.values(Role::Entrypoint).last().filter(|word| !word.text.is_empty())
        {
            return self
                .launching(call, |this| this.spawn(vec![entrypoint.clone()], RunKind::Program))
                .map(drop);
        }
        let has_code = [
            Role::Code,
            Role::Script,
            Role::Shell,
            Role::Command,
            Role::PatternFile,
            Role::Pattern,
            Role::ListOnly,
        ]
        .iter()
        .any(|&role| invocation.has(role));
        let is_fed = self.frame.stdin.content != Content::Nothing;
        let closes_input = ["-N", "-n", "-s"].iter().any(|name| invocation.has_option(name));
        if call.is(Trait::Interactive)
            || call.is(Trait::Interpreter) && !has_code
            || call.is(Trait::FeedsCode) && is_fed
        {
            self.code_from_input(call, call.program().language)?;
        } else if !has_code
            && (call.is(Trait::OpensShell)
                || invocation.has(Role::Login)
                || call.is(Trait::FeedsShell) && is_fed && !closes_input)
        {
            self.launching(call, |this| this.code_from_input(call, crate::programs::Language::Bash))?;
        }
        Ok(())
    }

    pub(super) fn command_option(&mut self, call: &Call, line: &Arg) -> Analysed<()> {
        // `env -S 'a b' c` runs `a b c`.
        let is_prefix = call.program().name() == "env";
        let rest = call.invocation.operands.iter().filter(|_| is_prefix);
        let line = if is_prefix { &line.with_text(line.text.replace(r"\_", " ")) } else { line };
        let line = Arg::join(std::iter::once(line).chain(rest), " ");
        self.within(|this| {
            // The transport of rsync and its kin is the one thing of theirs that runs here.
            this.frame.remote |=
                call.is(Trait::Remote) && !matches!(call.program().reader, crate::programs::Reader::Copy);
            this.frame.stdin = Stream::default();
            this.command_string(call, &line)
        })
        .map(drop)
    }

    pub(super) fn command_string(&mut self, call: &Call, line: &Arg) -> Analysed<Outcome> {
        match call.is(Trait::AlwaysShell) {
            true => self.shell_code(call.name(), line, &[]),
            false => self.plain_command(call.name(), line),
        }
    }

    /// A string that holds one plain command is just that command. Anything more is inline shell.
    pub(super) fn plain_command(&mut self, runner: &str, line: &Arg) -> Analysed<Outcome> {
        match line.known().and_then(|text| syntax::parse(text, Dialect::Bash).ok()).filter(is_plain) {
            Some(list) => self.child_shell(&[], |this| this.list(&list)),
            None => self.shell_code(runner, line, &[]),
        }
    }

    pub(super) fn unknown_command(&mut self) -> Analysed<()> {
        self.note_run(vec![Arg::unknown_words()], RunKind::Program);
        Ok(())
    }

    /// GNU parallel: a command line for the shell, run for each input.
    pub(super) fn parallel(&mut self, call: &Call) -> Analysed<Outcome> {
        let operands = &call.invocation.operands;
        let (command, inputs) = operands
            .split_at(operands.iter().position(|w| w.text.starts_with(":::")).unwrap_or(operands.len()));
        let items = match inputs {
            [] => self.items(&self.frame.stdin.clone(), true),
            [first, values @ ..]
                if first.text == ":::"
                    && values.iter().all(|v| v.known().is_some_and(|t| !t.starts_with(":::"))) =>
            {
                Arg::each(values.iter().map(|value| value.text.clone()).collect())
            }
            _ => {
                inputs
                    .iter()
                    .filter(|w| !w.text.starts_with(":::"))
                    .try_for_each(|w| self.touch(w, Access::Read, None))?;
                Arg::unknown()
            }
        };
        self.frame.stdin = Stream::default();
        if command.is_empty() {
            // The inputs are the commands.
            for line in items.values() {
                self.plain_command(call.name(), &items.with_text(line))?;
            }
            return Ok(Outcome::unknown());
        }
        let mut line = Arg::join(command, " ");
        let has_placeholder = line.text.contains('{');
        for placeholder in ["{.}", "{/}", "{//}", "{/.}", "{1}", "{2}", "{3}"] {
            line.text = line.text.replace(placeholder, "\0");
        }
        let is_simple = syntax::parse(&line.text, Dialect::Bash).is_ok_and(|list| is_plain(&list));
        if !is_simple {
            self.literal_shell(call.name());
        }
        line.text = if has_placeholder { line.text.replace("{}", "\"$1\"") } else { line.text + " \"$1\"" };
        let list = syntax::parse(&line.text, Dialect::Bash)?;
        self.child_shell(&[items], |this| this.list(&list)).map(|_| Outcome::unknown())
    }

    /// The host side of a container's volume or mount.
    pub(super) fn mount(&mut self, role: Role, value: &Arg) -> Analysed<()> {
        let text = &value.text;
        let (source, is_read_only) = match role {
            Role::Volume => (
                text.split_once(':').map(|(host, _)| host),
                text.rsplit(':').next().is_some_and(|mode| mode.split(',').any(|m| m == "ro")),
            ),
            _ => {
                let mut fields = text.split(',');
                let source = fields
                    .clone()
                    .find_map(|field| field.strip_prefix("source=").or(field.strip_prefix("src=")));
                (source, fields.any(|field| matches!(field, "ro" | "readonly" | "readonly=true")))
            }
        };
        let is_bind = |source: &&str| {
            source.starts_with(['/', '.', '~', UNKNOWN]) || source.contains('/') || text.contains("type=bind")
        };
        let Some(source) = source.filter(is_bind).or(text.starts_with(UNKNOWN).then_some(text)) else {
            return Ok(());
        };
        let source = Arg { splits: false, ..value.with_text(self.with_home(source)) };
        self.touch(&source, if is_read_only { Access::Read } else { Access::Use }, Some(Default::default()))
    }

    /// Notes what a downloader saves when it is not told a file's name.
    pub(super) fn downloads(&mut self, call: &Call) -> Analysed<()> {
        let invocation = &call.invocation;
        let directory = invocation.values(Role::Target).last().map_or(".", |target| &target.text);
        if invocation.has(Role::Target) && call.program().operand_role(0) == Role::Url {
            for file in invocation.values(Role::Write) {
                self.apply(call, Role::Write, &file.with_text(path::join(directory, &file.text)))?;
            }
        }
        if !(call.is(Trait::SavesDownload) && !invocation.has(Role::Write)
            || invocation.has_option("--remote-name")
            || invocation.has_option("--remote-name-all"))
        {
            return Ok(());
        }
        for url in invocation.operands.iter().chain(invocation.values(Role::Url)) {
            let name = path::name(url.text.split(['?', '#']).next().unwrap_or_default());
            let file = url.with_text(path::join(directory, name));
            self.note_written(
                &file,
                Stream { content: Content::Unknown, sources: Sources::of(call.id..call.id + 1) },
                false,
            );
            if file.known().is_some() {
                self.touch(&file, Access::Modify, None)?;
            }
        }
        Ok(())
    }
}

/// Puts `item` wherever `placeholder` stands in `words`.
pub(super) fn substitute(words: &[Arg], placeholder: &str, item: &Arg) -> Vec<Arg> {
    let fill = |word: &Arg| {
        if placeholder.is_empty() || !word.text.contains(placeholder) {
            return word.clone();
        }
        let mut filled = Arg::default();
        for (index, piece) in word.text.split(placeholder).enumerate() {
            if index > 0 {
                filled.append(item);
            }
            filled.append(&word.with_text(piece));
        }
        filled
    };
    words.iter().map(fill).collect()
}

fn is_plain(list: &syntax::List) -> bool {
    let [statement] = list.as_slice() else { return list.is_empty() };
    let [command] = statement.first.stages.as_slice() else { return false };
    let CommandKind::Simple { assignments, words } = &command.kind else { return false };
    let is_literal = |part: &Part| matches!(part, Part::Bare(_) | Part::Quoted(_) | Part::Escaped(_));
    statement.rest.is_empty()
        && !statement.background
        && command.redirects.is_empty()
        && assignments.iter().chain(words).all(|word| word.0.iter().all(is_literal))
}
