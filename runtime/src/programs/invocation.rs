//! Sorts a program's words into subcommands, options and operands.

use super::{Language, OptionSpec, Program, Role, Trait};
use crate::shell::Arg;

#[derive(Clone, Debug)]
pub struct Invocation {
    /// The innermost subcommand that has a row.
    pub program: &'static Program,
    /// The rows around it, outermost first. Their options still apply.
    pub parents: Vec<&'static Program>,
    pub options: Vec<Given>,
    pub operands: Vec<Arg>,
    /// The operands that came before an option which starts a command.
    pub before_command: Vec<Arg>,
    /// What each word is, the program's name included.
    pub kinds: Vec<WordKind>,
}

#[derive(Clone, Debug)]
pub struct Given {
    pub spec: Option<&'static OptionSpec>,
    /// With its dashes, and apart from the group that it was written in.
    pub name: String,
    pub value: Option<Arg>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    /// A subcommand, with its spellings between `|` if it has several.
    Subcommand(&'static str),
    /// One or more options that the table knows.
    Known,
    /// The value of the known option before it.
    Value,
    /// Part of the command that the program runs.
    Inner,
    /// An operand, or anything that the table does not explain.
    Other,
}

impl Given {
    pub fn role(&self) -> Option<Role> {
        self.spec.map(|spec| spec.role)
    }
}

impl Invocation {
    /// `guess` is asked whenever the words can be read in two ways; true takes the less likely one.
    pub fn parse(program: &'static Program, words: &[Arg], guess: &mut dyn FnMut() -> bool) -> Self {
        let kinds = vec![WordKind::Other; words.len()];
        let (parents, options, operands, before_command) = Default::default();
        let mut this = Self { program, parents, options, operands, before_command, kinds };
        let (mut at, mut takes_options) = (1, true);
        while let Some(word) = words.get(at) {
            if takes_options && word.text == "--" && this.spec("--").is_none() {
                takes_options = false;
            } else if takes_options && this.is_option(&word.text) {
                let taken = this.read_option(words, at, guess);
                if this
                    .options
                    .last()
                    .and_then(Given::role)
                    .is_some_and(|r| matches!(r, Role::Run | Role::Module))
                {
                    this.before_command = std::mem::take(&mut this.operands);
                    this.operands.extend(this.options.last().and_then(|option| option.value.clone()));
                    this.operands.extend_from_slice(&words[at + taken..]);
                    break;
                }
                at += taken - 1;
            } else if let Some((inner, spellings)) = this.subcommand(word) {
                this.parents.push(std::mem::replace(&mut this.program, inner));
                this.kinds[at] = WordKind::Subcommand(spellings);
            } else if this.next_role() == Role::Code
                && matches!(this.program.language, Language::Bash | Language::Posix)
            {
                // The words after a shell's code are the code's own, dashes and all.
                this.operands.extend_from_slice(&words[at..]);
                break;
            } else if matches!(this.next_role(), Role::Run | Role::Joined | Role::Script) {
                if this.next_role() != Role::Script {
                    this.kinds[at..].fill(WordKind::Inner);
                }
                this.operands.extend_from_slice(&words[at..]);
                break;
            } else if !(this.program.runs_commands() && word.may_be_option() && guess()) {
                this.operands.push(word.clone());
                takes_options &= !this.program.has(Trait::Ordered);
            }
            at += 1;
        }
        if this.values(Role::DirectoryAction).any(|action| !matches!(&*action.text, "read" | "skip")) {
            this.imply("-r");
        }
        this
    }

    fn subcommand(&self, word: &Arg) -> Option<(&'static Program, &'static str)> {
        self.program.subcommand(&word.text).filter(|_| self.operands.is_empty())
    }

    fn next_role(&self) -> Role {
        self.operand_role(self.operands.len())
    }

    pub fn operand_role(&self, position: usize) -> Role {
        let first = self.program.operand_role(0);
        if self.has(Role::Run) || self.has(Role::Module) {
            return Role::Run;
        }
        if position == 0 && self.has(Role::CodeFlag) {
            return Role::Code;
        }
        let stands_in = |role| {
            matches!(
                role,
                Role::Pattern | Role::PatternFile | Role::Script | Role::Code | Role::ListOnly | Role::Stdin
            )
        };
        let is_filled = matches!(first, Role::Pattern | Role::Script | Role::Code)
            && self.options.iter().filter_map(Given::role).any(stands_in);
        self.program.operand_role(position + usize::from(is_filled))
    }

    fn is_option(&self, text: &str) -> bool {
        match text.as_bytes() {
            [b'-', _, ..] => true,
            [b'-'] => self.spec("-").is_some(),
            [b'+', ..] => {
                self.program.options().iter().any(|spec| spec.spellings().any(|s| s.starts_with('+')))
            }
            _ => false,
        }
    }

    /// The option with exactly this spelling.
    pub fn spec(&self, name: &str) -> Option<&'static OptionSpec> {
        self.specs().find(|spec| spec.is(name))
    }

    fn specs(&self) -> impl Iterator<Item = &'static OptionSpec> {
        std::iter::once(&self.program).chain(self.parents.iter().rev()).flat_map(|row| row.options())
    }

    pub fn takes_words(&self) -> bool {
        self.program.has(Trait::Words) || self.parents.iter().any(|parent| parent.has(Trait::Words))
    }

    /// Whether `option` stands for several of one letter each, as `-rf` does.
    pub fn is_group(&self, option: &str) -> bool {
        option.len() > 2
            && option.bytes().skip(1).all(|byte| byte.is_ascii_alphanumeric())
            && !self.takes_words()
            && self.program.reader != super::Reader::Find
            && self.spec(option).is_none()
    }

    /// The option that a long name spells, with either number of dashes or cut short.
    pub fn long_spec(&self, name: &str) -> Option<&'static OptionSpec> {
        self.spec(name).or_else(|| {
            let bare = name.trim_start_matches('-');
            let long = |spec: &&OptionSpec| spec.spellings().any(|s| s.trim_start_matches('-') == bare);
            if self.takes_words() {
                return self.specs().find(long);
            }
            // A row need not list every option, so a short name may well be one of its own. Taking it
            // for an option that swallows text or disarms the program could hide something.
            let is_harmless = |role| !matches!(role, Role::Text | Role::Inert | Role::DryRun | Role::Exclude);
            let fits = |spec: &&OptionSpec| spec.spellings().any(|s| s.starts_with(name));
            // A subcommand's own options come before those of its parents.
            let own = self.program.options().iter().filter(fits).count();
            let mut fitting = self.specs().filter(fits);
            let only = fitting.next().filter(|_| own == 1 || fitting.next().is_none())?;
            let is_risky = matches!(only.role, Role::InPlace | Role::Command | Role::Shell | Role::Code);
            let is_another = !is_risky && only.spellings().any(|s| continues_word(s, name));
            (is_harmless(only.role) && !is_another).then_some(only)
        })
    }

    /// Reads the option or group at `at`, and returns how many words it takes.
    fn read_option(&mut self, words: &[Arg], at: usize, guess: &mut dyn FnMut() -> bool) -> usize {
        let (word, first) = (&words[at], self.options.len());
        // `vim +COMMAND`, but not `vim +LINE` or `vim +/PATTERN`.
        if let (Some(spec), Some(rest)) = (self.spec("+"), word.text.strip_prefix('+')) {
            let is_place = rest.bytes().all(|byte| byte.is_ascii_digit())
                || rest.starts_with('/') && !rest.contains('|');
            self.options.push(Given {
                spec: Some(spec),
                name: "+".into(),
                value: (!is_place).then(|| word.with_text(rest)),
            });
            return 1;
        }
        let (name, value) = word.text.split_once('=').map_or((&*word.text, None), |(n, v)| (n, Some(v)));
        let is_long =
            name.starts_with("--") || name.len() != 2 && (self.takes_words() || self.spec(name).is_some());
        if is_long || self.takes_words() {
            let value = value.map(|text| word.with_text(text));
            self.options.push(Given { spec: self.long_spec(name), name: name.into(), value });
        } else {
            self.read_group(word);
        }
        if self.options[first..].iter().all(|option| option.spec.is_some()) {
            self.kinds[at] = WordKind::Known;
        }
        let Some(next) = words.get(at + 1) else { return 1 };
        let takes_next = match self.options.last() {
            Some(Given { value: None, spec: Some(spec), .. }) if spec.role.takes_value() => {
                self.kinds[at + 1] = WordKind::Value;
                true
            }
            Some(Given { value: None, spec: None, .. }) => {
                self.unlisted_takes(next, words.get(at + 2), guess)
            }
            _ => false,
        };
        if let Some(last) = self.options.last_mut().filter(|_| takes_next) {
            last.value = Some(next.clone());
            let role = last.role().filter(|role| matches!(role, Role::Pair | Role::NamedFile | Role::Bind));
            if let (Some(role), Some(second)) = (role, words.get(at + 2)) {
                self.kinds[at + 2] = WordKind::Value;
                last.value = Some(if role == Role::NamedFile { second } else { next }.clone());
                return 3;
            }
        }
        1 + usize::from(takes_next)
    }

    fn read_group(&mut self, word: &Arg) {
        const MOST_LETTERS: usize = 64;
        let (sign, letters) = word.text.split_at(1);
        for (at, letter) in letters.char_indices().take(MOST_LETTERS) {
            let rest = &letters[at + letter.len_utf8()..];
            let name = [sign, letter.encode_utf8(&mut [0; 4])].concat();
            let spec = self.spec(&name);
            // `sed -ie` and `perl -i.bak`: the rest is a suffix.
            let takes_rest = spec
                .is_some_and(|spec| spec.role.takes_value() || name == "-i" && spec.role == Role::InPlace);
            // What follows an unlisted letter may be its value or more options, so it is read as both.
            let value = (!rest.is_empty() && (takes_rest || spec.is_none() && at == 0))
                .then(|| word.with_text(rest.strip_prefix('=').unwrap_or(rest)));
            self.options.push(Given { spec, name, value });
            if takes_rest || !rest.starts_with(|c: char| c.is_ascii_alphanumeric()) {
                break;
            }
        }
    }

    /// Whether an option without a row takes `next` as its value.
    fn unlisted_takes(&self, next: &Arg, after: Option<&Arg>, guess: &mut dyn FnMut() -> bool) -> bool {
        if next.text.starts_with('-') || self.subcommand(next).is_some() {
            return false;
        }
        if after.is_some_and(|word| self.subcommand(word).is_some() || self.precedes_subcommand(word)) {
            return true;
        }
        let could_hide_code = match self.next_role() {
            Role::Script => !next.text.contains(['.', '/']),
            Role::Code => next.text.parse::<u64>().is_ok() && after.is_some(),
            _ => false,
        };
        (self.program.runs_commands() || could_hide_code) && guess()
    }

    fn precedes_subcommand(&self, word: &Arg) -> bool {
        let is_bare_parent =
            self.program.has_subcommands && self.operands.is_empty() && self.parents.is_empty();
        is_bare_parent && !self.program.runs_commands() && word.text.starts_with('-')
    }

    pub fn has(&self, role: Role) -> bool {
        self.options.iter().any(|option| option.role() == Some(role))
    }

    pub fn values(&self, role: Role) -> impl Iterator<Item = &Arg> {
        self.options.iter().filter(move |option| option.role() == Some(role)).filter_map(|o| o.value.as_ref())
    }

    /// The last option given under this name or a synonym.
    pub fn option(&self, name: &str) -> Option<&Given> {
        self.options
            .iter()
            .rfind(|option| option.name == name || option.spec.is_some_and(|spec| spec.is(name)))
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.option(name).is_some()
    }

    pub fn value(&self, name: &str) -> Option<&Arg> {
        self.option(name)?.value.as_ref()
    }

    /// Adds an option that the operands imply.
    pub fn imply(&mut self, name: &str) {
        self.options.push(Given { spec: self.spec(name), name: name.into(), value: None });
    }
}

/// Whether `name` is whole words of `spelling`, as `--force` is of `--force-with-lease`.
fn continues_word(spelling: &str, name: &str) -> bool {
    spelling.strip_prefix(name).is_some_and(|rest| rest.starts_with('-'))
}
