//! Simple commands: assignments, and calls of aliases, functions and programs.

use std::rc::Rc;

use super::analysis::{Analysed, Analysis, Outcome};
use super::effects::RunKind;
use super::state::{Alias, Function, Value, unknown_value};
use super::syntax::{self, Dialect, Part, Redirect, Word};
use super::value::{Arg, Content};
use crate::ShellState;

/// Commands whose words of the form `name=value` are assignments, and so are not split.
const DECLARATIONS: [&str; 6] = ["export", "declare", "typeset", "local", "readonly", "alias"];

impl Analysis<'_> {
    pub fn simple_command(
        &mut self,
        assignments: &[Word],
        words: &[Word],
        redirects: &[Redirect],
    ) -> Analysed<Outcome> {
        let first = words.first().and_then(Word::bare);
        let mut args = match first {
            Some(name) if DECLARATIONS.contains(&name) => self.expand_declaration(words)?,
            _ => self.expand_words(words)?,
        };
        // To zsh, `{ls x}` is a group.
        if args.len() > 1 && args[0].text.len() > 1 && args[0].text.starts_with('{') && self.reads_as_zsh() {
            args[0].text.remove(0);
            let last = args.len() - 1;
            args[last].text = args[last].text.trim_end_matches('}').into();
        }
        if args.is_empty() {
            assignments.iter().try_for_each(|word| self.assign_word(word).map(drop))?;
            return self.redirected(redirects, |_| Ok(Outcome::default()));
        }
        self.redirected(redirects, |this| {
            let before = this.state.clone();
            let mut names = Vec::new();
            for word in assignments {
                let name = this.assign_word(word)?;
                this.state.variable(&name).exported = true;
                names.push(name);
            }
            let mut outcome = this.call(first, args)?;
            for name in &names {
                this.state.restore(name, &before);
                outcome.on_failure.iter_mut().for_each(|failed| failed.restore(name, &before));
            }
            Ok(outcome)
        })
    }

    fn expand_declaration(&mut self, words: &[Word]) -> Analysed<Vec<Arg>> {
        let mut args = Vec::new();
        for word in words {
            if matches!(word.0.last(), Some(Part::Array(_))) {
                // An array does not fit in a word, so it is set here and only its name goes on.
                let before = self.state.clone();
                let name = self.assign_word(word)?;
                self.shadow(&name, &before);
                args.push(Arg::new(name + "[]"));
            } else if word.is_assignment() {
                args.push(self.expand_assignment(word)?);
            } else {
                args.extend(self.expand_words(std::slice::from_ref(word))?);
            }
        }
        Ok(args)
    }

    /// Performs `name=value` or `name=(…)`, and returns the name.
    fn assign_word(&mut self, word: &Word) -> Analysed<String> {
        let Some((Part::Array(elements), head)) = word.0.split_last() else {
            let assignment = self.expand_assignment(word)?;
            return self.assign(&assignment);
        };
        let head = self.expand_text(&Word(head.to_vec()))?.text;
        let name = &head[..head.bytes().take_while(|&byte| syntax::is_name_byte(byte)).count()];
        let mut values = if head.ends_with("+=") { self.lookup(name).to_vec() } else { Vec::new() };
        values.extend(self.expand_words(elements)?);
        values.iter().try_for_each(|value| self.hidden_substitutions(&format!("{name}{}", value.text)))?;
        let has_keys = values.iter().any(|value| value.text.starts_with('['));
        self.state.set(name, if has_keys { unknown_value() } else { values.into() });
        Ok(name.into())
    }

    /// Performs an expanded `name=value`, `name+=value` or `name[i]=value`, and returns the name.
    pub fn assign(&mut self, assignment: &Arg) -> Analysed<String> {
        let text = &assignment.text;
        let (name, rest) = text.split_at(text.bytes().take_while(|&byte| syntax::is_name_byte(byte)).count());
        let mut value =
            Arg { splits: false, ..assignment.with_text(rest.split_once('=').map_or("", |(_, v)| v)) };
        self.hidden_substitutions(text)?;
        if rest.starts_with("+=") {
            let mut whole = self.lookup(name).first().cloned().unwrap_or_default();
            whole.append(&value);
            value = whole;
        }
        self.spend_on_text(&value.text)?;
        self.effects.texts.push([name, "=", &value.text].concat());
        self.environment_setting(name, &value)?;
        let holds_array =
            self.state.variables.get(name).is_some_and(|v| v.values.iter().any(|v| v.len() > 1));
        let value: Value =
            if rest.starts_with('[') || holds_array { unknown_value() } else { Rc::new([value]) };
        self.state.set(name, value);
        Ok(name.into())
    }

    /// Notes that a declaration in a function hides what the variable was in `before`.
    pub fn shadow(&mut self, name: &str, before: &super::state::State) {
        if self.frame.in_function {
            let hidden =
                before.variables.get(name).map_or_else(|| vec![unknown_value()], |v| v.values.clone());
            self.shadowed.extend(hidden.into_iter().map(|value| (name.to_owned(), value)));
        }
    }

    /// `bare_name` is the first word if it was written plainly, as an alias must be.
    fn call(&mut self, bare_name: Option<&str>, args: Vec<Arg>) -> Analysed<Outcome> {
        if let Some(body) = bare_name.and_then(|name| self.alias_body(name)) {
            return self.call_alias(body, args);
        }
        let Some(function) = self.state.functions.get(&args[0].text).cloned() else {
            return self.run_in_shell(args);
        };
        if !function.certain && self.choices.pick(None, 2) == 1 {
            return self.run_in_shell(args);
        }
        self.call_function(&function, args)
    }

    /// Aliases may be off, so the plain command is one of the readings.
    fn alias_body(&mut self, name: &str) -> Option<Arg> {
        let aliases = self.state.aliases.clone();
        let applies = |alias: &&Alias| alias.name == name && alias.line < self.line;
        let bodies: Vec<_> = aliases.iter().filter(applies).collect();
        let is_under_way = self.calls.iter().any(|call| call.strip_prefix("alias ") == Some(name));
        let picked = self.choices.pick(None, if is_under_way { 0 } else { bodies.len() + 1 });
        picked.checked_sub(1).map(|index| bodies[index].body.clone())
    }

    fn call_alias(&mut self, mut body: Arg, args: Vec<Arg>) -> Analysed<Outcome> {
        let mut rest = &args[1..];
        // After a body that ends in a blank, the next word may be an alias too.
        while body.text.ends_with([' ', '\t'])
            && let Some(next) = rest.first().and_then(|word| self.alias_body(&word.text))
        {
            body.append(&next);
            rest = &rest[1..];
        }
        self.calls.push(format!("alias {}", args[0].text));
        let outcome = self.alias_code(&body.text, rest.into());
        self.calls.pop();
        outcome
    }

    /// Analyses an alias's body, followed by `words`.
    pub fn alias_code(&mut self, body: &str, words: Value) -> Analysed<Outcome> {
        const WORDS: &str = "__alias_words";
        let code = syntax::parse(&format!("{body} \"${{{WORDS}[@]}}\""), Dialect::Bash);
        let code = code.or_else(|_| syntax::parse(body, Dialect::Bash))?;
        self.state.set(WORDS, words);
        self.within_code(|this| this.list(&code))
    }

    /// The words that a later call may add to an alias defined now.
    pub fn later_alias_words(&self) -> Value {
        if self.surroundings.shell == ShellState::Fresh { Rc::new([]) } else { unknown_value() }
    }

    fn call_function(&mut self, function: &Function, args: Vec<Arg>) -> Analysed<Outcome> {
        let (name, mut words): (_, Value) = (args[0].text.clone(), args[1..].into());
        let id = self.note_run(args, RunKind::Implied);
        // The first call from inside itself stands for all deeper ones.
        match self.calls.iter().filter(|call| **call == name).count() {
            0 => {}
            1 => {
                self.effects.recursions.push(id);
                self.state.doubt_variables();
                words = if words.is_empty() { words } else { unknown_value() };
            }
            _ => return Ok(Outcome::unknown()),
        }
        let body = function.bodies[self.choices.pick(None, function.bodies.len())].clone();
        self.uncalled.retain(|(uncalled, _)| !Rc::ptr_eq(uncalled, &body));
        let (before, is_outermost) = (self.state.clone(), !self.frame.in_loop && !self.frame.in_function);
        let outer_shadowed = std::mem::take(&mut self.shadowed);
        self.state.set("@", words);
        self.calls.push(name);
        let output: Content = self.within(|this| {
            (this.frame.in_function, this.frame.in_loop) = (true, false);
            let outcome = this.command(&body)?;
            Ok(this.settle(outcome))
        })?;
        self.calls.pop();
        let output = if self.escaped.is_some() { output.perhaps() } else { output };
        self.rejoin_escaped(is_outermost);
        self.state.restore("@", &before);
        for (name, value) in std::mem::replace(&mut self.shadowed, outer_shadowed) {
            self.state.perhaps_set(&name, value);
        }
        Ok(Outcome::printing(output))
    }
}
