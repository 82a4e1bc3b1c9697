//! Programs that run a command on each of a list of items: `xargs` and `parallel`.

use super::Call;
use super::launch::is_plain;
use crate::programs::Role;
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::effects::Access;
use crate::shell::syntax::{self, Dialect};
use crate::shell::value::{Arg, Content, Origin, Stream};

impl Analysis<'_> {
    /// Completes the command of `xargs`.
    pub(super) fn with_input_words(&mut self, call: &Call, mut command: Vec<Arg>) -> Vec<Arg> {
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
