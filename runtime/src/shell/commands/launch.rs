//! Programs that run other programs.

use super::Call;
use crate::programs::{Role, Trait};
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::effects::{Access, RunKind};
use crate::shell::syntax::{self, CommandKind, Dialect, Part};
use crate::shell::value::{Arg, Content, Stream, UNKNOWN};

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
        }
        if invocation.has(Role::Login) {
            self.literal_shell(call.name());
        }
        let kind = if invocation.has(Role::Module) { RunKind::Implied } else { RunKind::Program };
        let outcome = self.launching(call, |this| this.spawn(command, kind));
        self.state = before;
        outcome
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
}

pub(super) fn is_plain(list: &syntax::List) -> bool {
    let [statement] = list.as_slice() else { return list.is_empty() };
    let [command] = statement.first.stages.as_slice() else { return false };
    let CommandKind::Simple { assignments, words } = &command.kind else { return false };
    let is_literal = |part: &Part| matches!(part, Part::Bare(_) | Part::Quoted(_) | Part::Escaped(_));
    statement.rest.is_empty()
        && !statement.background
        && command.redirects.is_empty()
        && assignments.iter().chain(words).all(|word| word.0.iter().all(is_literal))
}
