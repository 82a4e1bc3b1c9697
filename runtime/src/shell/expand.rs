//! Turns words into arguments: braces, `~`, expansions, splitting, wildcards and quote removal.

use std::rc::Rc;

use super::analysis::{Analysed, Analysis, AnalysisError};
use super::braces;
use super::fields::{Field, Fields};
use super::syntax::{CommandKind, List, MOST_WORDS, Part, RedirectKind, SyntaxError, Word};
use super::value::{Arg, Content, NUMBER, Origin, PIPE_PATH, Sources};
use crate::files::path;

/// The most words that the braces of one word may give.
const MOST_BRACE_WORDS: usize = 100_000;

impl Analysis<'_> {
    pub fn expand_words(&mut self, words: &[Word]) -> Analysed<Vec<Arg>> {
        let mut args = Vec::with_capacity(words.len());
        for word in words {
            if self.state.extended_glob
                && let Some(pattern) = zsh_wildcard(word)
                && self.reads_as_zsh()
            {
                let field = Field { arg: Arg::new(&pattern), pattern: Some(pattern), ..Field::default() };
                self.match_wildcards(field, &mut args)?;
                continue;
            }
            if let Some(plain) = word.bare().filter(|text| !text.contains(['{', '~', '*', '?', '['])) {
                self.spend_on_text(plain)?;
                args.push(Arg::new(plain));
                continue;
            }
            let braced = braces::expand(word, MOST_BRACE_WORDS)
                .map_err(|_| AnalysisError::TooComplex("its braces expand to too many words"))?;
            for word in braced.as_deref().unwrap_or(std::slice::from_ref(word)) {
                let mut fields = Fields::default();
                self.expand_parts(word, &mut fields, word.is_assignment())?;
                fields.end_field();
                fields.done.into_iter().try_for_each(|field| self.match_wildcards(field, &mut args))?;
                if args.len() > MOST_WORDS {
                    return Err(SyntaxError::TooLong.into());
                }
            }
        }
        Ok(args)
    }

    /// Expands a word that is neither split nor matched against files.
    pub fn expand_text(&mut self, word: &Word) -> Analysed<Arg> {
        Ok(self.expand_whole(word, false)?.arg)
    }

    pub fn expand_assignment(&mut self, word: &Word) -> Analysed<Arg> {
        Ok(self.expand_whole(word, true)?.arg)
    }

    /// Expands a word into a wildcard; `None` if it has unknown or extended parts.
    pub fn expand_pattern(&mut self, word: &Word) -> Analysed<Option<String>> {
        let Field { arg, pattern, is_extended, .. } = self.expand_whole(word, false)?;
        Ok(arg
            .known()
            .filter(|_| !is_extended)
            .map(|text| pattern.unwrap_or_else(|| super::as_wildcard(text))))
    }

    fn expand_whole(&mut self, word: &Word, is_assignment: bool) -> Analysed<Field> {
        let mut fields = Fields { is_text: true, ..Fields::default() };
        self.expand_parts(word, &mut fields, is_assignment)?;
        fields.current.arg.splits = false;
        Ok(fields.current)
    }

    pub fn expand_parts(&mut self, word: &Word, fields: &mut Fields, is_assignment: bool) -> Analysed<()> {
        let mut skips_name = false;
        for (index, part) in word.0.iter().enumerate() {
            let (length, next) = (fields.current.arg.text.len(), word.0.get(index + 1));
            match part {
                Part::Bare(text) if std::mem::take(&mut skips_name) => {
                    fields.push_active(
                        text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_'),
                    );
                }
                Part::Bare(text) => self.bare_text(text, fields, index == 0, next.is_none(), is_assignment),
                Part::Quoted(text) => fields.push_literal(text),
                Part::Escaped(text) => fields.push_literal(&text.replace(NUMBER, "\0")),
                // `$a{b,c}` reads the variables `ab` and `ac`, but in zsh it reads `a`.
                Part::Parameter { parameter, quoted: false }
                    if !parameter.braced
                        && super::syntax::is_name(&parameter.name)
                        && continues_name(next)
                        && !self.reads_as_zsh() =>
                {
                    fields.push_quoted(&Arg::unknown_words());
                    skips_name = true;
                }
                Part::Parameter { parameter, quoted } => self.parameter(parameter, *quoted, next, fields)?,
                Part::Command { body, quoted } => {
                    let output = self.substitute(body)?;
                    self.push_value(&output, *quoted, fields);
                }
                Part::Arithmetic(expression) => fields.push_quoted(&self.arithmetic(expression)?),
                Part::Process { body, writes } => fields.push_quoted(&self.process(body, *writes)?),
                Part::Group(inner) => self.extended_glob(inner, fields)?,
                Part::Array(elements) => {
                    self.expand_words(elements)?;
                    fields.push_quoted(&Arg::unknown());
                }
            }
            self.spend(1 + fields.current.arg.text.len().saturating_sub(length) / 32)?;
        }
        Ok(())
    }

    pub fn push_value(&mut self, value: &Arg, quoted: bool, fields: &mut Fields) {
        if quoted {
            return fields.push_quoted(&Arg { splits: false, ..value.clone() });
        }
        if fields.is_text {
            return fields.push_split(value, Some(""));
        }
        let separators = self.separators();
        let changes = |c: char| {
            "*?".contains(c) || separators.as_ref().is_some_and(|separators| separators.contains(c))
        };
        match &value.origin {
            // Unquoted, an item of a list is split and matched against files like any other text.
            Origin::Each(items) if items.iter().any(|item| item.contains(changes)) => {
                match &value.values()[..] {
                    [only] => fields.push_split(&value.with_text(&**only), separators.as_deref()),
                    _ => fields.push_split(value, None),
                }
            }
            _ => fields.push_split(value, separators.as_deref()),
        }
    }

    pub fn separators(&mut self) -> Option<String> {
        if !self.state.variables.contains_key("IFS") {
            return Some(" \t\n".into());
        }
        self.lookup("IFS").first().map_or(Some(" \t\n"), Arg::known).map(String::from)
    }

    /// Adds unquoted text. A `~` counts at the start of a word, and in an assignment after `=` and `:`.
    fn bare_text(
        &mut self,
        text: &str,
        fields: &mut Fields,
        is_first: bool,
        is_last: bool,
        is_assignment: bool,
    ) {
        let mut done = 0;
        for (at, _) in text.match_indices('~') {
            let follows_equals = is_first && text.find('=').is_some_and(|equals| equals + 1 == at);
            let starts =
                is_first && at == 0 || is_assignment && (follows_equals || text[..at].ends_with(':'));
            let end = text[at..].find(['/', ':']).map(|length| at + length).or(is_last.then_some(text.len()));
            let Some(end) = end.filter(|_| starts && at >= done) else { continue };
            if let Some(directory) = self.tilde(&text[at + 1..end]) {
                fields.push_active(&text[done..at]);
                fields.push_quoted(&directory);
                done = end;
            }
        }
        fields.push_active(&text[done..]);
    }

    fn tilde(&mut self, user: &str) -> Option<Arg> {
        let variable = match user {
            "" => "HOME",
            "+" => "PWD",
            "-" => "OLDPWD",
            _ if user == path::name(self.surroundings.home) => return Some(Arg::new(self.surroundings.home)),
            _ if user.chars().all(|c| c.is_alphanumeric() || "._-+".contains(c)) => {
                return Some(Arg::unknown());
            }
            _ => return None,
        };
        Some(Arg { splits: false, ..self.lookup(variable).first().cloned().unwrap_or_else(Arg::unknown) })
    }

    /// Reads `@(…)` and its kin as `*`, which matches at least as much.
    fn extended_glob(&mut self, inner: &Word, fields: &mut Fields) -> Analysed<()> {
        let inner = self.expand_text(inner)?;
        // To zsh the parentheses hold qualifiers, and `e:code:` and `+name` among them run code.
        let mut after_e = inner.text.split('e').skip(1).filter_map(|rest| rest.chars().next());
        let is_delimited = |c: char| ":{['".contains(c);
        if after_e.any(is_delimited) || inner.text.starts_with('+') {
            self.unknown_code("a glob qualifier", &inner.sources);
        }
        let field = &mut fields.current;
        let mut pattern = field.pattern.take().unwrap_or_else(|| super::as_wildcard(&field.arg.text));
        pattern.pop();
        field.pattern = Some(pattern + "*");
        field.arg.text.extend(["(", &inner.text, ")"]);
        field.is_extended = true;
        Ok(())
    }

    /// The value of `$(…)`.
    fn substitute(&mut self, body: &List) -> Analysed<Arg> {
        let first_run = self.effects.runs.len();
        let output = self.apart(|this| {
            this.has_here_document &= this.frame.is_captured;
            this.frame.is_captured = true;
            this.list(body)
        })?;
        let mut value = match output {
            _ if reads_file_alone(body) => Arg::unknown(),
            Content::File(_) => Arg::unknown(),
            output => self.text_of(&output),
        };
        // No names make an empty text, not no word.
        if value.values().is_empty() {
            value = Arg { possible: true, ..Arg::default() };
        }
        value.text.truncate(value.text.trim_end_matches('\n').len());
        value.sources.add(first_run..self.effects.runs.len());
        Ok(value)
    }

    fn process(&mut self, body: &List, writes: bool) -> Analysed<Arg> {
        let first_run = self.effects.runs.len();
        let output = self.apart(|this| {
            if writes {
                this.frame.stdin.content = Content::Unknown;
            }
            this.list(body)
        })?;
        let mut sources = Sources::of(first_run..self.effects.runs.len());
        if writes {
            self.output_readers.merge(&std::mem::take(&mut sources));
        }
        let content = if output == Content::Nothing { Content::Unknown } else { output };
        Ok(Arg { origin: Origin::Pipe(Rc::new(content)), sources, ..Arg::new(PIPE_PATH) })
    }
}

/// Under zsh's `extendedglob`, `^a`, `a#` and `a~b` are wildcards. `*` matches at least as much.
fn zsh_wildcard(word: &Word) -> Option<String> {
    let is_extended = |part: &str| part.contains(['^', '#']) || part.rfind('~').is_some_and(|at| at > 0);
    let text = word.bare().filter(|text| text.split('/').any(is_extended) && !text.starts_with('~'))?;
    let widened = |part| match part {
        _ if !is_extended(part) => part,
        _ if part.starts_with('.') => ".*",
        _ => "*",
    };
    Some(text.split('/').map(widened).collect::<Vec<_>>().join("/"))
}

fn continues_name(next: Option<&Part>) -> bool {
    matches!(next, Some(Part::Bare(text)) if text.bytes().next().is_some_and(super::syntax::is_name_byte))
}

/// `$(< file)`, which prints the file though it runs no command.
fn reads_file_alone(body: &List) -> bool {
    body.iter().flat_map(|statement| &statement.first.stages).any(|command| {
        matches!(&command.kind, CommandKind::Simple { words, .. } if words.is_empty())
            && command.redirects.iter().any(|redirect| matches!(redirect.kind, RedirectKind::Read(_)))
    })
}
