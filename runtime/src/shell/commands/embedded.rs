//! Files and commands that are named in a program's own language, or in a file of its options.

use super::Call;
use crate::programs::Role;
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::effects::{Access, RunKind};
use crate::shell::value::{Arg, Content, UNKNOWN};

#[derive(Clone, Copy)]
enum Deed {
    /// On the file that the phrase's one argument names.
    Open(Access),
    /// Reads the file that a string names. Any other argument is an expression.
    Load,
    /// On the file that each word of the rest of the line names.
    OpenEach(Access),
    Run,
    /// Runs a line of a makefile, which is read as a script is.
    Recipe,
}

/// The first names of rows, what starts a phrase in their language, and what that does.
/// A phrase that opens a bracket ends with it; any other ends with its line.
/// After `^`, at most a name may stand before it on that line.
const PHRASES: [(&str, &[&str], Deed); 12] = [
    ("yq", &["load(", "load_str(", "load_props(", "load_xml(", "load_base64("], Deed::Load),
    ("m4", &["include(", "undivert(", "paste("], Deed::Open(Access::Read)),
    ("m4", &["syscmd("], Deed::Run),
    ("make", &["$(shell ", "${shell ", "^!="], Deed::Run),
    ("make", &["\n\t"], Deed::Recipe),
    ("make", &["$(file <", "${file <"], Deed::Open(Access::Read)),
    ("make", &["$(file >", "${file >"], Deed::Open(Access::Modify)),
    ("gcc", &["#include", "#embed", ".incbin"], Deed::OpenEach(Access::Read)),
    ("dc", &["!"], Deed::Run),
    ("sftp ftp", &["^!"], Deed::Run),
    ("sftp ftp", &["^put ", "^send "], Deed::OpenEach(Access::Read)),
    ("sftp ftp", &["^get ", "^recv "], Deed::OpenEach(Access::Modify)),
];

impl Analysis<'_> {
    pub(super) fn embedded(&mut self, call: &Call) -> Analysed<Outcome> {
        let mut texts: Vec<(Arg, bool)> = call.words[1..].iter().map(|word| (word.clone(), false)).collect();
        if let Content::Text(text) = &self.frame.stdin.content {
            texts.push(((**text).clone(), false));
        }
        if !self.written.is_empty() {
            let usual = (call.program().name() == "make").then(|| Arg::new("Makefile"));
            for word in call.words[1..].iter().chain(&usual) {
                if let Content::Text(text) = self.open(word).content {
                    texts.push(((*text).clone(), true));
                }
            }
        }
        let is_own = |rows: &str| rows.split(' ').any(|row| row == call.program().name());
        for (text, is_file) in texts {
            for &(_, openers, deed) in PHRASES.iter().filter(|(rows, ..)| is_own(rows)) {
                for argument in openers.iter().flat_map(|opener| arguments(&text.text, opener)) {
                    self.spend_on_text(argument)?;
                    self.within(|this| {
                        // A file that the line wrote is a script, not inline code.
                        this.frame.in_script |= is_file;
                        this.deed(call, deed, &text.with_text(argument))
                    })?;
                }
            }
        }
        self.operands(call)
    }

    fn deed(&mut self, call: &Call, deed: Deed, argument: &Arg) -> Analysed<()> {
        let text = argument.text.trim();
        match deed {
            // dc's `!<`, `!=` and `!>` compare.
            Deed::Run if text.is_empty() || text.starts_with(['<', '=', '>']) => Ok(()),
            Deed::Run => {
                let line =
                    text.strip_prefix('`').and_then(|quoted| quoted.strip_suffix('\'')).unwrap_or(text);
                self.plain_command(call.name(), &argument.with_text(line)).map(drop)
            }
            Deed::Recipe => {
                let line = argument.with_text(text.trim_start_matches(['@', '-', '+']));
                self.attempt(usize::MAX, |this| this.shell_code(call.name(), &line, &[])).map(drop)
            }
            Deed::Load if !text.starts_with('"') => self.touch(&Arg::unknown(), Access::Read, None),
            Deed::Load => self.deed(call, Deed::Open(Access::Read), argument),
            Deed::Open(access) => {
                let name = unquoted(text.split(',').next().unwrap_or(text));
                let is_computed = name.contains(['"', '(', '$']);
                self.touch(&if is_computed { Arg::unknown() } else { argument.with_text(name) }, access, None)
            }
            Deed::OpenEach(access) => text.split_whitespace().try_for_each(|word| {
                self.touch(&argument.with_text(self.with_home(unquoted(word))), access, None)
            }),
        }
    }

    /// `curl -K FILE`: the program is judged again, with those options.
    pub(super) fn option_file(&mut self, call: &Call, file: &Arg) -> Analysed<()> {
        let option = |line: &str| {
            let (name, value) = line.split_once([' ', '\t', '=', ':']).unwrap_or((line, ""));
            let value = unquoted(value.trim_start_matches([' ', '\t', '=', ':']));
            let name = if name.starts_with('-') { name.to_owned() } else { format!("--{name}") };
            std::iter::once(name).chain((!value.is_empty()).then(|| value.to_owned()))
        };
        self.with_words_from(call, file, |text| {
            let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
            lines.flat_map(option).collect()
        })
    }

    /// `gcc @FILE`
    pub(super) fn response_files(&mut self, call: &Call) -> Analysed<()> {
        for word in call.words.iter().filter(|word| word.text.starts_with('@')) {
            let words = |text: &str| text.split_whitespace().map(|word| unquoted(word).to_owned()).collect();
            self.with_words_from(call, &word.with_text(&word.text[1..]), words)?;
        }
        Ok(())
    }

    fn with_words_from(
        &mut self,
        call: &Call,
        file: &Arg,
        split: impl Fn(&str) -> Vec<String>,
    ) -> Analysed<()> {
        let content =
            if file.text == "-" { self.frame.stdin.content.clone() } else { self.open(file).content };
        if file.text != "-" {
            self.touch(file, Access::Read, None)?;
        }
        if content == Content::Unknown {
            return self.touch(&Arg::new(UNKNOWN), Access::Read, None);
        }
        let text = self.text_of(&content);
        self.spend_on_text(&text.text)?;
        let addresses =
            call.invocation.operands.iter().filter(|_| call.program().operand_role(0) == Role::Url);
        let words = split(&text.text).into_iter().map(|word| text.with_text(word));
        let words = call.words[..1].iter().cloned().chain(words).chain(addresses.cloned()).collect();
        self.within_code(|this| {
            // As in a script, the credentials in such a file are in their proper place.
            this.frame.in_script |= matches!(content, Content::File(_));
            this.frame.stdin.content = Content::Nothing;
            this.spawn(words, RunKind::Implied).map(drop)
        })
    }
}

fn unquoted(text: &str) -> &str {
    text.trim_matches(['"', '\'', '`', '<', '>', ' '])
}

/// What follows each `opener` in `text`, up to the end of its phrase.
fn arguments<'t>(text: &'t str, opener: &'t str) -> impl Iterator<Item = &'t str> {
    let brackets = [('(', ')'), ('{', '}')].into_iter().find(|(open, _)| opener.contains(*open));
    let (is_leading, opener) = opener.strip_prefix('^').map_or((false, opener), |rest| (true, rest));
    let leads = move |&(at, _): &(usize, &str)| {
        let before = text[..at]
            .trim_end_matches(' ')
            .trim_end_matches(|c: char| c.is_alphanumeric() || "_-@".contains(c));
        let before = before.trim_end_matches([' ', '\t']);
        !is_leading || before.is_empty() || before.ends_with('\n')
    };
    text.match_indices(opener).filter(leads).map(move |(at, _)| {
        let (rest, mut depth) = (&text[at + opener.len()..], 1);
        let end = rest.find(|c: char| match brackets {
            Some((open, close)) => {
                depth += i32::from(c == open) - i32::from(c == close);
                depth == 0
            }
            None => c == '\n',
        });
        &rest[..end.unwrap_or(rest.len())]
    })
}
