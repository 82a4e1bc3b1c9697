//! Commands whose output can be worked out, since it often comes back as a path or as code.

use super::Call;
use crate::files::path;
use crate::programs::{Role, Trait};
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::escapes::{self, Style};
use crate::shell::value::{Arg, Content, NUMBER, UNKNOWN};

impl Analysis<'_> {
    pub(super) fn echo(&mut self, call: &Call) -> Analysed<Outcome> {
        let is_option = |word: &&Arg| {
            word.text
                .strip_prefix('-')
                .is_some_and(|letters| !letters.is_empty() && letters.chars().all(|c| "neEr".contains(c)))
        };
        let (options, words) = call.words[1..].split_at(call.words[1..].iter().take_while(is_option).count());
        let has = |letter| options.iter().any(|option| option.text.contains(letter));
        let mut text = Arg::join(words, " ");
        // zsh and dash read escapes without being asked.
        if text.text.contains('\\') && (has('e') || !has('E') && self.reads_as_zsh()) {
            text.text = escapes::decode(&text.text, Style::Echo);
        }
        text.text.push_str(if has('n') { "" } else { "\n" });
        self.print(text)
    }

    fn print(&mut self, text: Arg) -> Analysed<Outcome> {
        self.spend_on_text(&text.text)?;
        self.effects.texts.push(text.text.clone());
        Ok(Outcome::printing(Content::text(Arg { splits: false, ..text })))
    }

    pub(super) fn printf(&mut self, call: &Call) -> Analysed<Outcome> {
        let (variable, words) = match &call.words[1..] {
            [option, name, words @ ..] if option.text == "-v" => (Some(name.text.as_str()), words),
            [option, words @ ..] if option.text.starts_with("-v") => (Some(&option.text[2..]), words),
            words => (None, words),
        };
        let words = if words.first().is_some_and(|word| word.text == "--") { &words[1..] } else { words };
        let Some((format, mut values)) = words.split_first() else { return Ok(Outcome::default()) };
        let mut text = format.with_text("");
        loop {
            let left = values.len();
            format_once(&format.text, &mut values, &mut text);
            self.spend_on_text(&format.text)?;
            if values.is_empty() || values.len() == left {
                break;
            }
        }
        match variable {
            Some(name) if name.contains(UNKNOWN) => self.state.doubt_variables(),
            Some(name) => drop(self.assign(&Arg::join([&Arg::new(name), &text], "="))?),
            None => return self.print(text),
        }
        Ok(Outcome::default())
    }

    pub(super) fn cat(&mut self, call: &Call) -> Analysed<Outcome> {
        self.operands(call)?;
        let invocation = &call.invocation;
        let mut contents = invocation.operands.iter().map(|file| {
            if file.text == "-" { self.frame.stdin.content.clone() } else { self.open(file).content }
        });
        let output = match (contents.next(), contents.next()) {
            _ if !invocation.options.is_empty() => Content::Unknown,
            (Some(only), None) => only,
            (Some(_), Some(_)) => Content::Unknown,
            (None, _) => self.frame.stdin.content.clone(),
        };
        Ok(Outcome::printing(if output == Content::Nothing { Content::Unknown } else { output }))
    }

    pub(super) fn printer(&mut self, call: &Call) -> Analysed<Outcome> {
        let (invocation, directory) = (&call.invocation, self.frame.directory.clone());
        let name = crate::fold::fold(call.name());
        let line = match (name.trim_start_matches('g'), invocation.operands.as_slice()) {
            ("pwd", _) => Arg { possible: self.frame.directory_is_possible, ..Arg::new(&*directory) },
            ("mktemp", _) => self.temporary_path(call),
            ("dirname", [file]) => file.map(|text| path::parent(text).into()),
            ("basename", [file]) if invocation.options.is_empty() => file.map(|text| path::name(text).into()),
            ("basename", [file, suffix]) if invocation.options.is_empty() && suffix.known().is_some() => file
                .map(|text| path::name(text).strip_suffix(&suffix.text).unwrap_or(path::name(text)).into()),
            ("realpath" | "readlink", [file])
                if invocation.options.iter().all(|o| matches!(&*o.name, "-f" | "-e" | "-m")) =>
            {
                file.map(|text| {
                    let absolute = path::join(&directory, text);
                    std::fs::canonicalize(&absolute).map_or(absolute, |real| real.to_string_lossy().into())
                })
            }
            ("which", [program]) => program.map(program_path),
            ("date", [format]) if format.text.starts_with('+') => format.map(|text| date(&text[1..])),
            ("seq", _) if invocation.options.iter().all(|option| option.name == "-w") => Arg::new(NUMBER),
            _ => Arg::unknown(),
        };
        self.operands(call)?;
        self.print(line.with_text(format!("{}\n", line.text)))
    }

    /// The output of a command that does nothing, such as `command -v x`.
    pub(super) fn inert_output(&mut self, call: &Call) -> Outcome {
        match call.invocation.operands.as_slice() {
            [program] if call.is(Trait::Builtin) => {
                Outcome::printing(Content::text(program.map(program_path)))
            }
            _ => Outcome::unknown(),
        }
    }

    /// A path like the one that `mktemp` will make. Its random letters do not matter.
    fn temporary_path(&mut self, call: &Call) -> Arg {
        let invocation = &call.invocation;
        let template = invocation.operands.first().cloned().unwrap_or_else(|| Arg::new("tmp"));
        let is_in_temporary = invocation.operands.is_empty()
            || invocation.has_option("-t")
            || invocation.has_option("--tmpdir");
        let directory = match invocation.values(Role::List).last().or(invocation.value("--tmpdir")) {
            Some(directory) => directory.text.clone(),
            None if is_in_temporary => {
                self.lookup("TMPDIR").first().map_or("/tmp".into(), |value| value.text.clone())
            }
            None => ".".into(),
        };
        let suffix = invocation.value("--suffix").map_or("", |suffix| &suffix.text);
        let made = format!(
            "{}{}{suffix}",
            self.absolute(&path::join(&directory, &template.text)),
            if template.text.contains("XXX") { String::new() } else { format!(".XXXXXX{}", call.id) }
        );
        self.made.push(path::clean(&made));
        template.with_text(made)
    }
}

fn program_path(name: &str) -> String {
    path::join("/usr/bin", name)
}

/// Goes through `format` once, taking from `values`.
fn format_once(format: &str, values: &mut &[Arg], text: &mut Arg) {
    let mut rest = format;
    while let Some((plain, directive)) = rest.split_once('%') {
        text.text.push_str(&escapes::decode(plain, Style::Printf));
        let modifiers = directive.bytes().take_while(|byte| b"-+ #0123456789.*".contains(byte)).count();
        let mut letters = directive[modifiers..].chars();
        let letter = letters.next();
        rest = letters.as_str();
        if letter == Some('%') {
            text.text.push('%');
            continue;
        }
        let value = values.split_off_first().cloned().unwrap_or_default();
        text.append(&match letter {
            Some('s') if modifiers == 0 => value,
            Some('b') if modifiers == 0 => value.with_text(escapes::decode(&value.text, Style::Echo)),
            Some('d' | 'i' | 'u') if modifiers == 0 && value.text.parse::<i64>().is_ok() => value,
            Some('d' | 'i' | 'u') => Arg::new(NUMBER),
            _ => Arg { sources: value.sources, ..Arg::unknown() },
        });
    }
    text.text.push_str(&escapes::decode(rest, Style::Printf));
}

fn date(format: &str) -> String {
    let mut pieces = format.split('%');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let mut letters = piece.chars();
        text.push(if letters.next().is_some_and(|c| "YymdHMSsNjFTIVW".contains(c)) {
            NUMBER
        } else {
            UNKNOWN
        });
        text.push_str(letters.as_str());
    }
    text
}
