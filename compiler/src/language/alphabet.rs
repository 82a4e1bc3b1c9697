//! The few steps that stand for all the ways in which a text can go on.
//!
//! Most characters fold on their own, and take one exact step. An accent may merge with the letter before
//! it, and there are too many of those to list. They take guessed steps, which write without folding and
//! then fold to anything plausible. Guesses cover every real text and some unreal ones, so finding nothing
//! is a proof, while a text found by guessing must still be tried on the judge.

use std::collections::HashSet;

use cyberboar_runtime::fold::fold;
use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::expr::pair;
use super::{Class, Language, Mark, Symbol, Track};

/// In the order in which people would like to meet them in an example.
pub(super) const PLAIN_FIRST: &str = "xabcdefghijklmnopqrstuvwyz0123456789_-.XABCDEFGHIJKLMNOPQRSTUVWYZ";
/// An accented letter, two that fold to ASCII, and an invisible one.
const UNUSUAL: &str = "é\u{df}\u{212a}\u{200d}";
/// Accents that, between them, merge with nearly every letter.
const ACCENTS: &str = "\u{301}\u{307}\u{323}";
/// The ASCII that other characters can fold to.
const FOLDED_TO: &str = "afhijklnstwy;`";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Mark(Mark),
    Characters { written: String, folded: String },
}

impl Step {
    fn exact(written: String) -> Self {
        Self::Characters { folded: fold(&written).into(), written }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    steps: Vec<Step>,
    pairs: u128,
}

impl Text {
    pub(super) fn new(steps: Vec<Step>) -> Self {
        let mut tracks = [Vec::new(), Vec::new()];
        for step in &steps {
            match step {
                Step::Mark(mark) => tracks.iter_mut().for_each(|track| track.push(mark.symbol())),
                Step::Characters { written, folded } => {
                    tracks[0].extend(written.chars().map(Symbol::from));
                    tracks[1].extend(folded.chars().map(Symbol::from));
                }
            }
        }
        let adjacent = tracks.iter().flat_map(|track| track.windows(2));
        Self { pairs: adjacent.fold(0, |pairs, two| pairs | pair(two[0], two[1])), steps }
    }

    pub(super) fn of(symbols: &[Symbol]) -> Self {
        let step = |run: &[Symbol]| match Mark::of(run[0]) {
            Some(mark) => Step::Mark(mark),
            None => Step::exact(run.iter().copied().filter_map(char::from_u32).collect()),
        };
        Self::new(symbols.chunk_by(|&a, &b| Mark::of(a).or(Mark::of(b)).is_none()).map(step).collect())
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Each mark, with what is written between the previous one and it.
    pub fn parts(&self) -> Vec<(String, Mark)> {
        let (mut parts, mut text) = (Vec::new(), String::new());
        for step in &self.steps {
            match step {
                Step::Mark(mark) => parts.push((std::mem::take(&mut text), *mark)),
                Step::Characters { written, .. } => text += written,
            }
        }
        parts
    }

    pub(super) fn pairs(&self) -> u128 {
        self.pairs
    }
}

/// How far a guess has got.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    /// Both tracks are level.
    Level,
    /// A letter is written, and waits for an accent.
    Merging,
    /// The accent is written too; what they fold to is still owed.
    Merged,
    /// An unlisted character is written, and may fold to any number of others.
    Loose,
}

impl Phase {
    pub const ALL: [Self; 4] = [Self::Level, Self::Merging, Self::Merged, Self::Loose];
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Exact,
    /// Exact, but it would make a strange example.
    Unusual,
    WriteLetter,
    WriteUnlisted,
    FoldToAscii,
    FoldToOther,
}

impl Kind {
    pub fn after(self, phase: Phase) -> Option<Phase> {
        use Phase::*;
        match (self, phase) {
            (Self::Exact | Self::Unusual, Level | Loose) => Some(Level),
            (Self::WriteLetter, Level | Loose) => Some(Merging),
            (Self::WriteUnlisted, Merging | Merged) => Some(Merged),
            (Self::WriteUnlisted, Level | Loose) | (Self::FoldToOther, Merged | Loose) => Some(Loose),
            (Self::FoldToAscii, Loose) => Some(Loose),
            _ => None,
        }
    }
}

/// One step for each way in which the languages could be affected, the plainest first.
pub(super) fn steps(languages: &[&Language]) -> Vec<(Kind, Step)> {
    let classes = |wanted: Track| {
        let all = languages.iter().flat_map(|language| language.classes());
        let mut classes: Vec<_> = all.filter(|(track, _)| *track == wanted).map(|(_, class)| class).collect();
        classes.sort_unstable();
        classes.dedup();
        classes
    };
    let (on_written, on_folded) = (classes(Track::Written), classes(Track::Folded));
    let cells = cells(on_written.iter().chain(&on_folded).copied());
    let in_some_class =
        |mark: &Mark| on_written.iter().chain(&on_folded).any(|class| class.contains(mark.symbol()));
    let mut steps: Vec<_> =
        Mark::ALL.into_iter().filter(in_some_class).map(|mark| (Kind::Exact, Step::Mark(mark))).collect();

    let mut seen = HashSet::new();
    let mut offer = |kind: Kind, written: &str, folded: &str| {
        let effect = (memberships(&on_written, written), memberships(&on_folded, folded));
        let is_new = seen.insert((if kind == Kind::Unusual { Kind::Exact } else { kind }, effect));
        if is_new {
            steps.push((kind, Step::Characters { written: written.into(), folded: folded.into() }));
        }
        is_new
    };

    let others = (' '..='~').chain('\u{1}'..' ').chain(['\u{7f}']).filter(|&c| !PLAIN_FIRST.contains(c));
    let listed = cells.iter().filter(|cell| cell.is_listed()).map(|cell| cell.first);
    let mut letters = Vec::new();
    for c in PLAIN_FIRST.chars().chain(listed).chain(others) {
        let text = &*c.encode_utf8(&mut [0; 4]).to_owned();
        offer(Kind::Exact, text, &fold(text));
        if (c.is_ascii_alphabetic() || "<=>".contains(c) || !c.is_ascii())
            && offer(Kind::WriteLetter, text, "")
        {
            letters.push(c);
        }
    }
    let accented =
        letters.iter().flat_map(|&c| ACCENTS.chars().map(move |accent| String::from_iter([c, accent])));
    let starters = cells.iter().map(|cell| cell.first).filter(|&c| folds_alone(c));
    for text in UNUSUAL.chars().chain(starters).map(String::from).chain(accented) {
        offer(Kind::Unusual, &text, &fold(&text));
    }
    for cell in &cells {
        let text = cell.first.to_string();
        if !cell.is_listed() {
            offer(Kind::WriteUnlisted, &text, "");
        }
        offer(Kind::FoldToOther, "", &text);
    }
    for c in FOLDED_TO.chars() {
        offer(Kind::FoldToAscii, "", &c.to_string());
    }
    steps
}

/// For each character, the positions of the classes that hold it.
fn memberships(classes: &[&Class], text: &str) -> Vec<u32> {
    let mut positions = Vec::new();
    for c in text.chars().filter(|_| !classes.is_empty()) {
        positions.extend((1..).zip(classes).filter(|(_, class)| class.contains(c.into())).map(|(at, _)| at));
        positions.push(0);
    }
    positions
}

/// A range of characters beyond ASCII that no class divides.
struct Cell {
    first: char,
    is_single: bool,
}

impl Cell {
    /// Whether an exact step does it justice. What folds to ASCII may also merge in ways that need a guess.
    fn is_listed(&self) -> bool {
        self.is_single
            && folds_alone(self.first)
            && !fold(&self.first.to_string()).contains(|c: char| c.is_ascii())
    }
}

fn cells<'a>(classes: impl Iterator<Item = &'a Class>) -> Vec<Cell> {
    let bounds = [0x80, char::MAX as Symbol + 1];
    let edges = classes.flat_map(Class::edges).copied().filter(|edge| (bounds[0]..bounds[1]).contains(edge));
    let mut edges: Vec<_> = edges.chain(bounds).collect();
    edges.sort_unstable();
    edges.dedup();
    let cell = |two: &[Symbol]| {
        Some(Cell { first: (two[0]..two[1]).find_map(char::from_u32)?, is_single: two[1] == two[0] + 1 })
    };
    edges.windows(2).filter_map(cell).collect()
}

/// Whether what stands before `c` folds the same without it.
fn folds_alone(c: char) -> bool {
    let is_starter = |first: Option<char>| {
        first.is_some_and(|c| {
            canonical_combining_class(c) == 0 && is_nfc_quick([c].into_iter()) == IsNormalized::Yes
        })
    };
    is_starter(c.nfd().next()) && is_starter(fold(&c.to_string()).nfd().next())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guesses_know_all_that_folds_to_ascii_and_all_that_merges() {
        for c in '\u{80}'..'\u{20000}' {
            let folded = fold(&c.to_string()).into_owned();
            assert!(folded.chars().filter(char::is_ascii).all(|c| FOLDED_TO.contains(c)), "{c:?}");
            if let [first, _, ..] = c.nfd().collect::<Vec<_>>()[..] {
                assert!(!first.is_ascii() || first.is_ascii_alphabetic() || "<=>".contains(first), "{c:?}");
            }
        }
    }
}
