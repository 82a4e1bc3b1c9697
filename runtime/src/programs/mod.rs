//! What is known of programs: the table in `data/programs`, compiled at build time.

mod invocation;
mod vocabulary;

pub use invocation::{Given, Invocation, WordKind};
pub use vocabulary::{Language, Reader, Role, Trait};

include!(concat!(env!("OUT_DIR"), "/programs.rs"));

#[derive(Clone, Copy, Debug)]
struct Span(u32, u32);

impl Span {
    fn range(self) -> std::ops::Range<usize> {
        self.0 as usize..self.1 as usize
    }

    fn text(self) -> &'static str {
        &TEXT[self.range()]
    }
}

struct Name {
    text: Span,
    /// For a subcommand: all its spellings, between `|`.
    synonyms: Span,
    row: u16,
}

/// A program, or one of its subcommands.
#[derive(Debug)]
pub struct Program {
    name: Span,
    options: Span,
    /// The last one repeats.
    operands: [Role; 4],
    traits: u64,
    pub reader: Reader,
    pub language: Language,
    files: Span,
    service: Span,
    shows: Span,
    runs: Span,
    has_subcommands: bool,
}

#[derive(Debug)]
pub struct OptionSpec {
    spellings: Span,
    pub role: Role,
}

fn find(name: &str) -> Option<&'static Name> {
    NAMES.binary_search_by(|entry| entry.text.text().cmp(name)).ok().map(|at| &NAMES[at])
}

impl Program {
    /// Finds a program by its folded base name, with or without a version: `python3.12`, `tsx@4`.
    pub fn named(name: &str) -> Option<&'static Self> {
        if name.contains(' ') {
            return None;
        }
        let entry = find(name).or_else(|| {
            let name = name.strip_suffix(".exe").unwrap_or(name).split('@').next()?;
            let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
            let families = name.match_indices(['-', '.']).take(2).map(|(at, _)| format!("{}*", &name[..at]));
            find(name).or_else(|| find(unversioned)).or_else(|| families.into_iter().find_map(|f| find(&f)))
        })?;
        Some(&ROWS[usize::from(entry.row)])
    }

    /// The row for a program that has none of its own.
    pub fn unlisted() -> &'static Self {
        static UNLISTED: Program = Program {
            name: Span(0, 0),
            options: Span(0, 0),
            operands: [Role::Use; 4],
            traits: 0,
            reader: Reader::Table,
            language: Language::Other,
            files: Span(0, 0),
            service: Span(0, 0),
            shows: Span(0, 0),
            runs: Span(0, 0),
            has_subcommands: false,
        };
        &UNLISTED
    }

    /// The row of a subcommand, and its spellings between `|` if it has several.
    pub fn subcommand(&self, word: &str) -> Option<(&'static Self, &'static str)> {
        if !self.has_subcommands || word.len() > 64 || word.contains(' ') {
            return None;
        }
        let entry = find(&[self.name(), " ", &word.to_ascii_lowercase()].concat())?;
        Some((&ROWS[usize::from(entry.row)], entry.synonyms.text()))
    }

    /// The first name of the row, such as `docker run`; empty if unlisted.
    pub fn name(&self) -> &'static str {
        self.name.text()
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.traits & Trait::set(&[wanted]) != 0
    }

    pub fn has_subcommands(&self) -> bool {
        self.has_subcommands
    }

    pub fn operand_role(&self, position: usize) -> Role {
        self.operands[position.min(self.operands.len() - 1)]
    }

    /// Wildcards for the only files that it reads in a directory; none means all.
    pub fn files(&self) -> impl Iterator<Item = &'static str> {
        self.files.text().split_whitespace()
    }

    /// The host that it talks to without being told.
    pub fn service(&self) -> Option<&'static str> {
        Some(self.service.text()).filter(|host| !host.is_empty())
    }

    /// The file that it prints unless it is given another.
    pub fn shows(&self) -> Option<&'static str> {
        Some(self.shows.text()).filter(|file| !file.is_empty())
    }

    /// The first words of the command that it amounts to.
    pub fn runs(&self) -> impl Iterator<Item = &'static str> {
        self.runs.text().split_ascii_whitespace()
    }

    fn options(&self) -> &'static [OptionSpec] {
        &OPTIONS[self.options.range()]
    }

    pub fn has_options_of(&self, role: Role) -> bool {
        self.options().iter().any(|option| option.role == role)
    }

    /// Its options that are variables of the environment, each with its `$`.
    pub fn variables(&self) -> impl Iterator<Item = &'static str> {
        self.options().iter().flat_map(OptionSpec::spellings).filter(|spelling| spelling.starts_with('$'))
    }

    fn runs_commands(&self) -> bool {
        matches!(self.operands[3], Role::Run | Role::Joined)
    }
}

impl OptionSpec {
    pub fn spellings(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.spellings.text().split('|')
    }

    pub fn is(&self, name: &str) -> bool {
        self.spellings().any(|spelling| spelling == name)
    }
}
