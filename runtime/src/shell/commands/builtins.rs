//! The shell's own commands that change what later commands mean.

use std::rc::Rc;

use super::Call;
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::state::{Alias, Binding, State, unknown_value};
use crate::shell::syntax::is_name;
use crate::shell::value::{Arg, UNKNOWN};

impl Analysis<'_> {
    pub(super) fn builtin(&mut self, call: &Call) -> Analysed<Outcome> {
        let words = &call.words[1..];
        let is_option = |word: &&Arg| word.text.len() > 1 && word.text.starts_with(['-', '+']);
        let (options, operands) = words.split_at(words.iter().take_while(is_option).count());
        let has = |letter: char| options.iter().any(|option| option.text.contains(letter));
        // With a path or in another case it is a program of that name, which cannot change this shell.
        match &*call.words[0].text {
            "cd" | "chdir" | "pushd" | "popd" => return self.change_directory(call),
            "eval" => {
                let code = Arg::join(words.iter().skip_while(|word| word.text == "--"), " ");
                return self.within_code(|this| this.evaluate("eval", &code));
            }
            "source" | "." => return self.source(call, operands),
            // bash refuses `local` outside a function, and zsh does not.
            "local" if !self.frame.in_function && !self.reads_as_zsh() => {}
            name @ ("export" | "declare" | "typeset" | "local" | "readonly") => {
                self.declare(name, &has, operands)?
            }
            "unset" => operands.iter().try_for_each(|name| self.unset(name, has('v'), has('f')))?,
            "set" => self.set(words),
            "shift" => self.shift(operands.first()),
            "shopt" | "setopt" | "unsetopt" => operands.iter().for_each(|name| self.shell_option(name)),
            "read" | "mapfile" | "readarray" | "getopts" => self.read_into(call)?,
            "let" => words.iter().try_for_each(|word| self.arithmetic_text(&word.text))?,
            "alias" => operands.iter().try_for_each(|word| self.alias(word))?,
            "trap" => self.trap(operands)?,
            "hash" if has('p') || operands.iter().any(|word| word.text.contains('=')) => {
                self.opaque_code("hash", &Default::default())
            }
            "enable" if has('f') => self.opaque_code("enable", &Default::default()),
            "exit" => self.state.unreachable = true,
            "return" => self.leave(self.frame.in_function),
            "break" | "continue" => self.leave(self.frame.in_loop),
            _ => {}
        }
        let prints =
            operands.is_empty() && !matches!(call.name(), "exit" | "return" | "break" | "continue" | "shift");
        Ok(if prints { Outcome::unknown() } else { Outcome::default() })
    }

    fn leave(&mut self, takes_effect: bool) {
        self.escaped.get_or_insert_with(|| self.state.never()).join(&self.state);
        self.state.unreachable |= takes_effect;
    }

    fn declare(&mut self, command: &str, has: &dyn Fn(char) -> bool, operands: &[Arg]) -> Analysed<()> {
        let is_local = !matches!(command, "export" | "readonly") && !has('g');
        self.state.has_references |= has('n') && command != "export";
        for operand in operands.iter().filter(|_| !has('f') && !has('F') && !has('p')) {
            let name = operand.text.split(['=', '+', '[']).next().unwrap_or_default();
            if !is_name(name) {
                self.state.doubt_variables();
                continue;
            }
            if is_local && !operand.text.ends_with("[]") {
                self.shadow(name, &self.state.clone());
            }
            if ['i', 'u', 'l', 'c'].into_iter().any(has) {
                self.state.variable(name).binding = Binding::Converted;
                self.state.set(name, unknown_value());
            }
            if let Some((_, value)) = operand.text.split_once('=') {
                self.assign(operand)?;
                // Quoted or not, `declare -a x='(…)'` is read as an array, substitutions and all.
                if value.starts_with('(') && (has('a') || has('A')) {
                    self.within_code(|this| this.evaluate(command, operand))?;
                }
            } else if is_local && self.frame.in_function && !operand.text.ends_with("[]") {
                self.state.perhaps_set(name, Rc::new([]));
            }
            let is_known_already = self.state.variables.contains_key(name);
            if is_known_already && (command == "export" || has('x')) {
                self.state.variable(name).exported = !has('n');
            }
            if is_known_already && (command == "readonly" || has('r')) {
                let variable = self.state.variable(name);
                variable.binding = variable.binding.max(Binding::Fixed);
            }
        }
        Ok(())
    }

    fn unset(&mut self, name: &Arg, only_variables: bool, only_functions: bool) -> Analysed<()> {
        if !only_variables {
            let functions = Rc::make_mut(&mut self.state.functions).iter_mut();
            functions
                .filter(|(key, _)| name.known().is_none_or(|name| name == *key))
                .for_each(|(_, f)| f.certain = false);
        }
        match name.known() {
            _ if only_functions => {}
            Some(name) if is_name(name) => self.state.set(name, Rc::new([])),
            _ => self.state.doubt_variables(),
        }
        self.hidden_substitutions(&name.text)
    }

    fn set(&mut self, words: &[Arg]) {
        let mut rest = words;
        while let [option, after @ ..] = rest
            && option.text.starts_with(['-', '+'])
        {
            rest = after;
            if matches!(&*option.text, "--" | "-") {
                return self.state.set("@", rest.into());
            }
            if let ([name, after @ ..], true) = (rest, option.text.ends_with('o')) {
                self.shell_option(name);
                rest = after;
            }
        }
        if !rest.is_empty() {
            self.state.set("@", rest.into());
        }
    }

    fn shift(&mut self, count: Option<&Arg>) {
        let words = self.lookup("@");
        let count = count.map_or(Some(1), |count| count.text.parse::<usize>().ok());
        let shifted = match count {
            Some(count) if count > words.len() && !words.iter().any(|word| word.splits) => words,
            Some(count) if !words.iter().take(count).any(|word| word.splits) => words[count..].into(),
            _ => unknown_value(),
        };
        self.state.set("@", shifted);
    }

    /// Options only ever widen what wildcards match here, so switching one off is passed over.
    pub(super) fn shell_option(&mut self, name: &Arg) {
        let (spelled, is_unknown) = (name.text.to_lowercase().replace('_', ""), name.known().is_none());
        self.state.dot_glob |= is_unknown || matches!(&*spelled, "dotglob" | "globdots");
        self.state.case_blind_glob |= is_unknown || spelled.ends_with("caseglob");
        self.state.extended_glob |= spelled == "extendedglob";
        self.state.null_glob |= is_unknown || spelled == "nullglob";
        if is_unknown || spelled == "cdablevars" || spelled == "autocd" {
            self.state.set("CDPATH", unknown_value());
        }
    }

    fn read_into(&mut self, call: &Call) -> Analysed<()> {
        let (mut names, mut is_plain) = (Vec::new(), call.name() == "read");
        let mut words = call.words[1..].iter();
        while let Some(word) = words.next() {
            self.hidden_substitutions(&word.text)?;
            let Some(letters) = word.text.strip_prefix('-') else {
                names.push(word.text.as_str());
                continue;
            };
            is_plain &= letters.chars().all(|letter| "rsd".contains(letter));
            if letters.ends_with('C') {
                self.opaque_code(call.name(), &Default::default());
            }
            if letters.ends_with(['d', 'p', 'u', 'n', 'N', 'i', 'C'])
                || letters.ends_with('t') && call.name() == "read"
            {
                is_plain &= words.next().is_some_and(|value| value.text.is_empty());
            }
        }
        let stdin = self.frame.stdin.clone();
        let unknown = Arg { sources: stdin.sources.clone(), ..Arg::unknown_words() };
        let value = match names.len() {
            0 | 1 if is_plain => self.items(&stdin, true),
            _ => unknown,
        };
        if names.iter().any(|name| name.contains(UNKNOWN)) {
            self.state.doubt_variables();
        }
        for name in names.into_iter().chain(["REPLY", "MAPFILE", "OPTARG"]).filter(|name| is_name(name)) {
            self.environment_setting(name, &value)?;
            self.state.set(name, Rc::new([value.clone()]));
        }
        Ok(())
    }

    fn alias(&mut self, word: &Arg) -> Analysed<()> {
        let Some((name, body)) = word.text.split_once('=') else { return Ok(()) };
        let body = word.with_text(body);
        if word.known().is_none() {
            self.unknown_code("alias", &word.sources);
            return Ok(());
        }
        self.literal_shell("alias");
        self.calls.push(format!("alias {name}"));
        let checked = self.apart(|this| this.alias_code(&body.text, this.later_alias_words()));
        self.calls.pop();
        let alias = Alias { name: name.into(), body, line: self.line };
        if !self.state.aliases.iter().any(|known| known.name == alias.name && known.body == alias.body) {
            Rc::make_mut(&mut self.state.aliases).push(alias);
        }
        checked.map(drop)
    }

    fn trap(&mut self, operands: &[Arg]) -> Analysed<()> {
        let [code, signals @ ..] = operands else { return Ok(()) };
        if signals.is_empty() || matches!(&*code.text, "" | "-") {
            return Ok(());
        }
        self.traps.push((code.clone(), self.state.clone(), self.frame.clone()));
        // These run between commands, and so can change what follows.
        if signals.iter().any(|signal| matches!(&*signal.text, "DEBUG" | "ERR" | "RETURN")) {
            let before = self.state.clone();
            let outcome = self.within_code(|this| this.evaluate("trap", code))?;
            self.settle(outcome);
            self.state.join(&before);
        }
        Ok(())
    }

    /// Runs the traps set since `first`, with the variables and directory of both then and now.
    pub fn run_traps(&mut self, first: usize) -> Analysed<()> {
        while self.traps.len() > first
            && let Some((code, then, frame)) = self.traps.pop()
        {
            self.spend(10)?;
            let mut state = State { unreachable: false, ..self.state.clone() };
            state.join(&State { unreachable: false, ..then });
            let outer = std::mem::replace(&mut self.frame, frame);
            let state = std::mem::replace(&mut self.state, state);
            let result = self.within_code(|this| this.evaluate("trap", &code));
            (self.frame, self.state) = (outer, state);
            result?;
        }
        Ok(())
    }
}
