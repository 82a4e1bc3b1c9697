//! Turns words into arguments: braces, `~`, expansions, splitting, wildcards and quote removal.

use std::rc::Rc;

use super::analysis::{Analysed, Analysis, AnalysisError};
use super::braces;
use super::effects::Access;
use super::syntax::{CommandKind, List, MOST_WORDS, Part, RedirectKind, SyntaxError, Word};
use super::value::{Arg, Content, NUMBER, Origin, PIPE_PATH, Sources, UNKNOWN};
use crate::files::{glob, path};
use crate::wildcard;

/// The most words that the braces of one word may give.
const MOST_BRACE_WORDS: usize = 100_000;

/// An argument in the making.
#[derive(Default)]
struct Field {
    arg: Arg,
    /// The same text with its quoted characters escaped; only kept once it has a wildcard.
    pattern: Option<String>,
    /// It is an argument even if empty.
    is_quoted: bool,
    /// It has an extended glob, which may match dot files.
    is_extended: bool,
}

#[derive(Default)]
pub struct Fields {
    done: Vec<Field>,
    current: Field,
    /// The word stays one argument, as in an assignment.
    is_text: bool,
}

impl Fields {
    pub fn has_text(&self) -> bool {
        !self.current.arg.text.is_empty()
    }

    pub fn push_quoted(&mut self, arg: &Arg) {
        self.current.is_quoted = true;
        self.push_inactive(&arg.text);
        self.current.arg.append(arg);
    }

    fn push_inactive(&mut self, text: &str) {
        if let Some(pattern) = &mut self.current.pattern {
            wildcard::push_escaped(pattern, text);
        }
    }

    fn push_literal(&mut self, text: &str) {
        self.current.is_quoted = true;
        self.push_inactive(text);
        self.current.arg.text.push_str(text);
    }

    /// Adds text whose wildcards are active.
    fn push_active(&mut self, text: &str) {
        let field = &mut self.current;
        if field.pattern.is_none() && text.contains(['*', '?', '[']) {
            wildcard::push_escaped(field.pattern.insert(String::new()), &field.arg.text);
        }
        if let Some(pattern) = &mut field.pattern {
            pattern.push_str(text);
        }
        field.arg.text.push_str(text);
    }

    /// Adds a value that is split at `separators`; `None` if they are unknown.
    fn push_split(&mut self, value: &Arg, separators: Option<&str>) {
        let Some(separators) = separators else {
            return self.push_quoted(&Arg { sources: value.sources.clone(), ..Arg::unknown_words() });
        };
        let mut rest = value.text.as_str();
        loop {
            let (piece, after) = rest.split_at(rest.find(|c| separators.contains(c)).unwrap_or(rest.len()));
            let is_unknown = piece.contains(UNKNOWN);
            let traits = Arg { text: String::new(), splits: is_unknown, ..value.with_text(piece) };
            if is_unknown {
                self.push_quoted(&Arg { text: piece.into(), ..traits });
            } else {
                self.current.arg.append(&traits);
                self.push_active(piece);
            }
            let Some(separator) = after.chars().next() else { return };
            self.current.is_quoted |= !separator.is_whitespace();
            self.end_field();
            rest = &after[separator.len_utf8()..];
        }
    }

    pub fn end_field(&mut self) {
        if self.is_text {
            return self.push_literal(" ");
        }
        let field = std::mem::take(&mut self.current);
        if field.is_quoted || !field.arg.text.is_empty() {
            self.done.push(field);
        }
    }
}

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

    fn match_wildcards(&mut self, field: Field, args: &mut Vec<Arg>) -> Analysed<()> {
        let Field { arg, pattern, is_extended, .. } = field;
        self.spend(1)?;
        let Some(pattern) = pattern.filter(|pattern| wildcard::literal(pattern).is_none()) else {
            args.push(arg);
            return Ok(());
        };
        if arg.text.contains(UNKNOWN) {
            return self.match_partly_known(arg, &pattern, is_extended, args);
        }
        let pattern: Rc<str> = pattern.replace(NUMBER, "[-0-9]*").into();
        let Some(matches) = self.glob(&pattern, is_extended) else {
            args.push(Arg { sources: arg.sources, ..Arg::unknown_words() });
            return Ok(());
        };
        self.spend(matches.len())?;
        let origin = Origin::Glob(pattern.clone());
        if matches.is_empty() {
            if !self.state.null_glob || self.choices.pick(None, 2) == 0 {
                args.push(Arg { origin, ..arg });
            }
            return Ok(());
        }
        // Whatever is done with the matches, the shell has listed their directory.
        let fixed = pattern.split('/').take_while(|component| wildcard::literal(component).is_some());
        let listed = wildcard::literal(&fixed.collect::<Vec<_>>().join("/")).unwrap_or_default();
        self.touch(&arg.with_text(listed), Access::List, None)?;
        args.extend(matches.into_iter().map(|text| Arg { origin: origin.clone(), ..arg.with_text(text) }));
        Ok(())
    }

    /// Beside an unknown part, what a wildcard stands for is unknown too, unless that part goes over a list.
    fn match_partly_known(
        &mut self,
        arg: Arg,
        pattern: &str,
        is_extended: bool,
        args: &mut Vec<Arg>,
    ) -> Analysed<()> {
        const MOST_PATTERNS: usize = 256;
        if let Origin::Each(values) = &arg.origin
            && values.len() <= MOST_PATTERNS
            && !is_extended
        {
            let mut all = Vec::new();
            for (value, text) in values.iter().zip(arg.values()) {
                let matches = self.glob(&pattern.replacen(UNKNOWN, &super::as_wildcard(value), 1), false);
                let matches = matches.unwrap_or_else(|| vec![UNKNOWN.into()]);
                self.spend(1 + matches.len())?;
                all.extend(if matches.is_empty() { vec![text.into_owned()] } else { matches });
            }
            args.push(Arg { possible: arg.possible, sources: arg.sources, ..Arg::each(all) });
            return Ok(());
        }
        let known = wildcard::tokens(pattern)
            .map(|token| if let wildcard::Token::Char(c) = token { c } else { UNKNOWN });
        args.push(Arg { text: known.collect(), splits: true, origin: Origin::Plain, ..arg });
        Ok(())
    }

    /// The paths that a wildcard matches now; `None` if they cannot all be found.
    pub fn glob(&mut self, pattern: &str, has_dot_files: bool) -> Option<Vec<String>> {
        let directory = &self.frame.directory;
        if !self.surroundings.uses_disk || !pattern.starts_with('/') && !super::is_known(directory) {
            return Some(Vec::new());
        }
        let options = glob::Options {
            dot_files: has_dot_files || self.state.dot_glob,
            case_blind: self.state.case_blind_glob,
            deadline: self.search_deadline(),
        };
        glob::expand(pattern, directory, options)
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
