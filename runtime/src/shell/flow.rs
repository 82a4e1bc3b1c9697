//! Lists, pipelines, branches and loops.

use std::rc::Rc;

use super::analysis::{Analysed, Analysis, Outcome};
use super::state::{Function, unknown_value};
use super::syntax::{Arm, Command, CommandKind, Connector, List, Pipeline, Statement, Word};
use super::value::{Arg, Content, Origin, Sources, Stream};

/// A `for` over more words than this is analysed once for all of them.
const MOST_UNROLLED: usize = 8;

impl Analysis<'_> {
    pub fn list(&mut self, list: &List) -> Analysed<Outcome> {
        let mut outcome = Outcome::default();
        for (position, statement) in list.iter().enumerate() {
            let earlier = self.settle(outcome);
            if self.frame.skims {
                self.state.simplify();
            }
            if let Some(next) =
                list.get(position + 1).filter(|_| self.frame.is_captured && self.has_here_document)
            {
                self.run_together(statement, next)?;
            }
            self.line += usize::from(statement.starts_line);
            outcome = match statement.background {
                true => Outcome::printing(self.apart(|this| this.statement(statement))?.perhaps()),
                false => self.statement(statement)?,
            };
            outcome.output = earlier.then(outcome.output);
        }
        Ok(outcome)
    }

    /// bash 5.2 can lose a `;` that follows a here-document inside `$(…)`, and run two commands as one.
    fn run_together(&mut self, first: &Statement, second: &Statement) -> Analysed<()> {
        let last = first.rest.last().map_or(&first.first, |(_, pipeline)| pipeline).stages.last();
        let (
            Some(CommandKind::Simple { assignments, words }),
            Some(CommandKind::Simple { assignments: more, words: rest }),
        ) = (last.map(|command| &command.kind), second.first.stages.first().map(|command| &command.kind))
        else {
            return Ok(());
        };
        if second.starts_line || words.is_empty() {
            return Ok(());
        }
        let words = [&words[..], more, rest].concat();
        self.apart(|this| this.each_reading(|this| this.simple_command(assignments, &words, &[]))).map(drop)
    }

    fn statement(&mut self, statement: &Statement) -> Analysed<Outcome> {
        let mut outcome = self.pipeline(&statement.first)?;
        for (connector, pipeline) in &statement.rest {
            let mut skipped = self.failure_state(&mut outcome);
            if *connector == Connector::Or {
                std::mem::swap(&mut skipped, &mut self.state);
            }
            let mut next = self.pipeline(pipeline)?;
            let mut failed = self.failure_state(&mut next);
            match connector {
                Connector::And => failed.join(&skipped),
                Connector::Or => self.state.join(&skipped),
            }
            let output = if skipped.unreachable { next.output } else { next.output.perhaps() };
            outcome = Outcome { on_failure: Some(failed), output: outcome.output.then(output) };
        }
        Ok(outcome)
    }

    fn pipeline(&mut self, pipeline: &Pipeline) -> Analysed<Outcome> {
        let mut outcome = match pipeline.stages.as_slice() {
            [] => Outcome::default(),
            [only] => self.command(only)?,
            [earlier @ .., last] => self.within(|this| this.stages(earlier, last))?,
        };
        if let Some(failed) = outcome.on_failure.as_mut().filter(|_| pipeline.negated) {
            std::mem::swap(failed, &mut self.state);
        }
        Ok(outcome)
    }

    fn stages(&mut self, earlier: &[Command], last: &Command) -> Analysed<Outcome> {
        for stage in earlier {
            let first_run = self.effects.runs.len();
            let content = self.apart(|this| this.command(stage))?;
            // Even a stage that prints nothing leaves the next one reading a pipe.
            let content = if content == Content::Nothing { Content::Unknown } else { content };
            self.frame.stdin = Stream { content, sources: Sources::of(first_run..self.effects.runs.len()) };
        }
        // zsh runs the last stage in the shell itself, and so does bash under `lastpipe`.
        let before = self.state.clone();
        let outcome = self.command(last)?;
        let output = self.settle(outcome);
        self.state.join(&before);
        Ok(Outcome::printing(output))
    }

    pub fn command(&mut self, command: &Command) -> Analysed<Outcome> {
        if let CommandKind::Simple { assignments, words } = &command.kind {
            return self.each_reading(|this| this.simple_command(assignments, words, &command.redirects));
        }
        if command.redirects.is_empty() {
            return self.within(|this| this.compound(&command.kind));
        }
        self.each_reading(|this| this.redirected(&command.redirects, |this| this.compound(&command.kind)))
    }

    fn compound(&mut self, kind: &CommandKind) -> Analysed<Outcome> {
        match kind {
            CommandKind::Simple { .. } => unreachable!("`command` takes simple commands"),
            CommandKind::Subshell(list) => self.apart(|this| this.list(list)).map(Outcome::printing),
            CommandKind::Group(list) => self.list(list),
            CommandKind::If { branches, otherwise } => self.conditional(branches, otherwise),
            CommandKind::Loop { condition, body } => self.repeat(|this| {
                let outcome = this.list(condition)?;
                let printed = this.settle(outcome);
                let on_leaving = this.state.clone();
                let outcome = this.list(body)?;
                let printed = printed.then(this.settle(outcome));
                this.state.join(&on_leaving);
                Ok(printed)
            }),
            CommandKind::For { name, words, body } => {
                self.each_reading(|this| this.for_loop(name, words.as_deref(), body))
            }
            CommandKind::Case { words, arms } => self.case(words, arms),
            CommandKind::Test(words) => {
                self.expand_for_effects(words)?;
                let plain: Option<Vec<_>> = words.iter().map(|word| word.bare().map(Arg::new)).collect();
                Ok(self.file_test(&plain.unwrap_or_default()))
            }
            CommandKind::Arithmetic(word) => {
                self.each_reading(|this| this.arithmetic(word).map(|_| Outcome::default()))
            }
            CommandKind::Function { name, body } => self.define(name, body.clone()),
            CommandKind::Coprocess(command) => {
                self.frame.stdin.content = Content::Unknown;
                self.apart(|this| this.command(command)).map(|_| Outcome::default())
            }
        }
    }

    fn define(&mut self, name: &str, mut body: Rc<Command>) -> Analysed<Outcome> {
        // When skimming, the body is read here, once, and a call does nothing more.
        if self.frame.skims {
            self.apart(|this| {
                this.state.variables = Rc::default();
                this.state.set("@", unknown_value());
                this.state.lose_directory();
                this.frame.in_function = true;
                this.command(&body)
            })?;
            body = Rc::new(Command { kind: CommandKind::Group(List::new()), redirects: Vec::new() });
        }
        let function = Function { bodies: vec![body.clone()], certain: true };
        Rc::make_mut(&mut self.state.functions).insert(name.into(), function);
        self.uncalled.push((body, self.state.clone()));
        Ok(Outcome::default())
    }

    fn expand_for_effects(&mut self, words: &[Word]) -> Analysed<Outcome> {
        for word in words {
            self.each_reading(|this| {
                let text = this.expand_text(word)?;
                this.hidden_substitutions(&text.text).map(|()| Outcome::default())
            })?;
        }
        Ok(Outcome::default())
    }

    /// `-f FILE` and `! -f FILE`. Where the file is not found, writing it replaces nothing.
    pub fn file_test(&mut self, words: &[Arg]) -> Outcome {
        let is_negated = words.first().is_some_and(|word| word.text == "!");
        let [operator, file] = &words[usize::from(is_negated)..] else { return Outcome::default() };
        let path = self.absolute(&file.text);
        if !matches!(&*operator.text, "-e" | "-f" | "-s") || !super::is_known(&path) || file.possible {
            return Outcome::default();
        }
        let (mut other, path) = (self.state.clone(), Rc::from(path));
        let absent = if is_negated { &mut self.state.absent } else { &mut other.absent };
        if !absent.contains(&path) {
            absent.push(path);
        }
        Outcome { on_failure: Some(other), output: Content::Nothing }
    }

    fn conditional(&mut self, branches: &[(List, List)], otherwise: &List) -> Analysed<Outcome> {
        let (mut after, mut output) = (self.state.never(), Content::Nothing);
        for (condition, body) in branches {
            let mut tested = self.list(condition)?;
            let failed = self.failure_state(&mut tested);
            let outcome = self.list(body)?;
            output = output.then(tested.output).then(self.settle(outcome));
            after.join(&std::mem::replace(&mut self.state, failed));
        }
        let outcome = self.list(otherwise)?;
        output = output.then(self.settle(outcome));
        self.state.join(&after);
        Ok(Outcome::printing(output.perhaps()))
    }

    fn case(&mut self, words: &[Word], arms: &[Arm]) -> Analysed<Outcome> {
        self.expand_for_effects(words)?;
        let (mut entry, mut after, mut output) = (self.state.clone(), self.state.clone(), Content::Nothing);
        for arm in arms {
            self.state = entry.clone();
            let outcome = self.list(&arm.body)?;
            output = output.then(self.settle(outcome));
            after.join(&self.state);
            if arm.falls_through {
                entry.join(&self.state);
            }
        }
        self.state = after;
        Ok(Outcome::printing(output.perhaps()))
    }

    fn for_loop(&mut self, name: &str, words: Option<&[Word]>, body: &List) -> Analysed<Outcome> {
        let values = match words {
            Some(words) => self.expand_words(words)?,
            None => self.lookup("@").to_vec(),
        };
        let pass = |this: &mut Self, value: &Arg| {
            this.environment_setting(name, value)?;
            this.state.set(name, Rc::new([Arg { splits: false, ..value.clone() }]));
            let outcome = this.list(body)?;
            Ok(this.settle(outcome))
        };
        let is_fixed = |value: &Arg| !value.splits && !matches!(value.origin, Origin::Glob(_));
        if (1..=MOST_UNROLLED).contains(&values.len()) && values.iter().all(is_fixed) && !self.frame.skims {
            let mut output = Content::Nothing;
            for value in &values {
                output = output.then(self.loop_pass(|this| pass(this, value))?);
            }
            return Ok(Outcome::printing(output.perhaps()));
        }
        let (known, others): (Vec<_>, Vec<_>) = values.into_iter().partition(|value| value.known().is_some());
        let possible = known.iter().any(|value| value.possible);
        let all_known = Arg { possible, ..Arg::each(known.into_iter().map(|value| value.text).collect()) };
        let has_known = !all_known.values().is_empty() || others.is_empty();
        self.repeat(|this| {
            let mut values = others.iter().chain(has_known.then_some(&all_known));
            values.try_fold(Content::Nothing, |output, value| Ok(output.then(pass(this, value)?)))
        })
    }

    /// Analyses a loop's body until a pass starts from no state that is new.
    fn repeat(&mut self, mut pass: impl FnMut(&mut Self) -> Analysed<Content>) -> Analysed<Outcome> {
        const PASSES_BEFORE_FORGETTING: usize = 3;
        const MOST_PASSES: usize = 8;
        let mut output = Content::Nothing;
        for count in 1..=MOST_PASSES {
            let before = self.state.clone();
            output = self.loop_pass(&mut pass)?;
            let after = std::mem::replace(&mut self.state, before.clone());
            self.state.join(&after);
            if count >= PASSES_BEFORE_FORGETTING {
                self.state.forget_changes(&before);
            }
            if self.frame.skims || self.state == before {
                break;
            }
        }
        Ok(Outcome::printing(output.perhaps()))
    }

    fn loop_pass(&mut self, pass: impl FnOnce(&mut Self) -> Analysed<Content>) -> Analysed<Content> {
        let is_outermost = !self.frame.in_loop && !self.frame.in_function;
        let output = self.within(|this| {
            this.frame.in_loop = true;
            pass(this)
        })?;
        self.rejoin_escaped(is_outermost);
        Ok(output)
    }

    /// Takes in the runs that left early. An outer loop or function may be what they left.
    pub fn rejoin_escaped(&mut self, is_outermost: bool) {
        if let Some(escaped) = self.escaped.take() {
            self.state.join(&escaped);
            self.escaped = (!is_outermost).then_some(escaped);
        }
    }

    /// A function may be called later, by a trap or in the next call, so its body counts anyway.
    pub fn uncalled_functions(&mut self) -> Analysed<()> {
        while let Some((body, state)) = self.uncalled.pop() {
            self.state = state;
            self.state.set("@", unknown_value());
            self.within(|this| {
                this.frame.in_function = true;
                this.command(&body)
            })?;
        }
        Ok(())
    }
}
