//! Regular expressions over characters and marks.

use std::sync::LazyLock;

use cyberboar_runtime::wildcard::{self, Token};

use super::alphabet::PLAIN_FIRST;

/// A character, or a [`Mark`] above them.
pub type Symbol = u32;

const LAST_CHARACTER: Symbol = char::MAX as Symbol;

/// The characters at which some named class begins or ends.
static NAMED_TURNS: LazyLock<Vec<char>> = LazyLock::new(|| {
    let kind = |c: char| {
        [
            c.is_alphanumeric(),
            c.is_alphabetic(),
            c.is_lowercase(),
            c.is_uppercase(),
            c.is_control(),
            c.is_whitespace(),
        ]
    };
    let mut last = None;
    ('\0'..=char::MAX).filter(|&c| last.replace(kind(c)) != last || c <= '\u{80}').collect()
});

/// What a text says beyond its characters. Both tracks read a mark at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// Closes a word, and every text.
    End,
    /// The path so far is the home directory.
    Home,
    /// The path so far is the workspace.
    Workspace,
    /// The agent gave no name.
    Absent,
    /// The agent cut the name short here.
    Cut,
    // How the agent respelled the name that follows.
    Underscores,
    UnderscoresForHyphensToo,
    Hyphens,
}

impl Mark {
    pub const ALL: [Self; 8] = [
        Self::End,
        Self::Home,
        Self::Workspace,
        Self::Absent,
        Self::Cut,
        Self::Underscores,
        Self::UnderscoresForHyphensToo,
        Self::Hyphens,
    ];

    pub fn symbol(self) -> Symbol {
        LAST_CHARACTER + 1 + self as Symbol
    }

    pub fn of(symbol: Symbol) -> Option<Self> {
        Self::ALL.get(symbol.checked_sub(LAST_CHARACTER + 1)? as usize).copied()
    }
}

/// A set of symbols: the sorted points at which membership begins and ends in turn.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class(Vec<Symbol>);

impl Class {
    /// The characters that pass `test`, whose answer changes only at or just after the `turns`.
    pub fn new(turns: impl IntoIterator<Item = char>, test: impl Fn(char) -> bool) -> Self {
        let mut starts: Vec<char> = turns.into_iter().flat_map(|c| (c..=char::MAX).take(2)).collect();
        starts.push('\0');
        starts.sort_unstable();
        let mut edges = Vec::new();
        for c in starts {
            if test(c) != (edges.len() % 2 == 1) {
                edges.push(c.into());
            }
        }
        edges.extend((edges.len() % 2 == 1).then_some(LAST_CHARACTER + 1));
        Self(edges)
    }

    pub fn contains(&self, symbol: Symbol) -> bool {
        self.0.partition_point(|&edge| edge <= symbol) % 2 == 1
    }

    pub(super) fn edges(&self) -> &[Symbol] {
        &self.0
    }

    fn only(&self) -> Option<Symbol> {
        match self.0[..] {
            [first, end] if end == first + 1 => Some(first),
            _ => None,
        }
    }

    fn sample(&self) -> Option<Symbol> {
        let plain = || PLAIN_FIRST.chars().map(Symbol::from).find(|&c| self.contains(c));
        self.only().or_else(plain).or(self.0.first().copied())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    One(Class),
    /// One after the other.
    All(Vec<Expr>),
    /// The first few of them, or none.
    Prefix(Vec<Expr>),
    Either(Vec<Expr>),
    Repeat(Box<Expr>),
    /// Reads the folded track. It must close with a mark, where the tracks meet again.
    Folded(Box<Expr>),
}

impl From<Mark> for Expr {
    fn from(mark: Mark) -> Self {
        Self::symbol(mark.symbol())
    }
}

impl From<char> for Expr {
    fn from(c: char) -> Self {
        Self::symbol(c.into())
    }
}

impl Expr {
    pub const EMPTY: Self = Self::All(Vec::new());

    fn symbol(symbol: Symbol) -> Self {
        Self::One(Class(vec![symbol, symbol + 1]))
    }

    pub fn literal(text: &str) -> Self {
        Self::All(text.chars().map(Self::from).collect())
    }

    pub fn none_of(members: &str) -> Self {
        Self::One(Class::new(members.chars(), |c| !members.contains(c)))
    }

    /// The tokens of a word in the syntax of [`wildcard`].
    pub fn wildcards(pattern: &str) -> Vec<Self> {
        let convert = |token: Token<'_>| match token {
            Token::Char(c) => c.into(),
            Token::Any => Self::none_of(""),
            Token::Star => Self::none_of("").repeated(),
            // Named classes, such as `[:alpha:]`, reach all over Unicode.
            Token::Set(set) if set.contains("[:") => {
                Self::One(Class::new(set.chars().chain(NAMED_TURNS.iter().copied()), |c| token.accepts(c)))
            }
            Token::Set(set) => Self::One(Class::new(set.chars(), |c| token.accepts(c))),
        };
        wildcard::tokens(pattern).map(convert).collect()
    }

    pub fn then(self, next: impl Into<Self>) -> Self {
        Self::All(vec![self, next.into()])
    }

    pub fn or(self, other: impl Into<Self>) -> Self {
        Self::Either(vec![self, other.into()])
    }

    pub fn optional(self) -> Self {
        Self::EMPTY.or(self)
    }

    pub fn repeated(self) -> Self {
        Self::Repeat(self.into())
    }

    pub fn at_least_once(self) -> Self {
        self.clone().then(self.repeated())
    }

    pub fn folded(self) -> Self {
        Self::Folded(self.into())
    }

    pub(super) fn pairs(&self) -> u128 {
        let only = |expr: &Self| if let Self::One(class) = expr { class.only() } else { None };
        match self {
            Self::One(_) | Self::Prefix(_) | Self::Repeat(_) => 0,
            Self::All(parts) => {
                let adjacent = parts.windows(2).filter_map(|two| Some(pair(only(&two[0])?, only(&two[1])?)));
                adjacent.chain(parts.iter().map(Self::pairs)).fold(0, |all, pairs| all | pairs)
            }
            Self::Either(choices) => choices.iter().fold(!0, |common, choice| common & choice.pairs()),
            Self::Folded(body) => body.pairs(),
        }
    }

    pub(super) fn sample(&self) -> Option<Vec<Symbol>> {
        match self {
            Self::One(class) => Some(vec![class.sample()?]),
            Self::All(parts) => Some(parts.iter().map(Self::sample).collect::<Option<Vec<_>>>()?.concat()),
            Self::Prefix(_) => Some(Vec::new()),
            Self::Either(choices) => choices.iter().find_map(Self::sample),
            Self::Repeat(body) => Some(body.sample().unwrap_or_default()),
            Self::Folded(body) => body.sample(),
        }
    }
}

/// The bit of two adjacent symbols. ASCII case makes no difference, so that both tracks agree on it.
pub(super) fn pair(first: Symbol, second: Symbol) -> u128 {
    1 << (((first | 0x20) << 8 ^ (second | 0x20)).wrapping_mul(0x9e37_79b1) >> 25)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn named_classes_hold_what_the_judge_matches() {
        for name in
            "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit".split(' ')
        {
            let pattern = format!("[[:{name}:]→]");
            let [Expr::One(class)] = &Expr::wildcards(&pattern)[..] else { panic!("{name}") };
            let token = wildcard::tokens(&pattern).next().unwrap();
            assert!(('\0'..'\u{3100}').all(|c| class.contains(c.into()) == token.accepts(c)), "{name}");
        }
    }
}
