//! Sets of texts, and the search for a text that is in some of them and not in others.
//!
//! Deny and ask rules read a text twice, as written and folded, so a text here runs on two tracks.

mod alphabet;
mod expr;
mod search;

pub use alphabet::{Step, Text};
pub use expr::{Class, Expr, Mark, Symbol};
pub use search::{Budget, Finding, find};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Track {
    Written,
    Folded,
}

/// A nondeterministic automaton. Every text that it accepts closes with [`Mark::End`].
pub struct Language {
    states: Vec<State>,
    start: u32,
    /// A Bloom filter of the pairs of symbols that all its texts hold.
    pairs: u128,
    /// One of its texts, chosen without a search.
    sample: Option<Vec<Symbol>>,
}

enum State {
    Accept,
    Read { track: Track, class: Class, next: u32 },
    Split(Vec<u32>),
}

const ACCEPT: u32 = 0;
/// What running a text through an automaton counts as.
const RUN_COST: usize = 200;

/// The states that an automaton may be in, sorted and without splits.
type Position = Vec<u32>;

impl Language {
    pub fn new(expr: &Expr) -> Self {
        let mut language =
            Self { states: vec![State::Accept], start: ACCEPT, pairs: expr.pairs(), sample: expr.sample() };
        language.start = language.add(expr, Track::Written, ACCEPT);
        language
    }

    pub fn sample(&self) -> Option<Text> {
        self.sample.as_deref().map(Text::of)
    }

    pub fn contains(&self, text: &Text) -> bool {
        self.pairs & !text.pairs() == 0 && self.accepts(text)
    }

    /// The same, for a search through many languages, which has to end with its budget.
    pub fn holds(&self, text: &Text, budget: &mut Budget) -> bool {
        let may = self.pairs & !text.pairs() == 0;
        budget.spend(if may { RUN_COST } else { 1 });
        may && self.accepts(text)
    }

    /// False only if no text is in both.
    pub fn overlaps(&self, other: &Self, budget: &mut Budget) -> bool {
        !matches!(find(&[self, other], std::iter::empty(), budget), Finding::Nothing(_))
    }

    fn accepts(&self, text: &Text) -> bool {
        let advance =
            |position: Position, step| Some(self.after(&position, step)).filter(|next| !next.is_empty());
        text.steps().iter().try_fold(self.first(), advance).is_some_and(|last| last.contains(&ACCEPT))
    }

    /// Gives the state from which `expr` leads to `next`.
    fn add(&mut self, expr: &Expr, track: Track, next: u32) -> u32 {
        match expr {
            Expr::One(class) => self.push(State::Read { track, class: class.clone(), next }),
            Expr::All(parts) => parts.iter().rfold(next, |next, part| self.add(part, track, next)),
            Expr::Prefix(parts) => parts.iter().rfold(next, |rest, part| {
                let longer = self.add(part, track, rest);
                self.push(State::Split(vec![longer, next]))
            }),
            Expr::Either(choices) => {
                let starts = choices.iter().map(|choice| self.add(choice, track, next)).collect();
                self.push(State::Split(starts))
            }
            Expr::Repeat(body) => {
                let fork = self.push(State::Split(Vec::new()));
                self.states[fork as usize] = State::Split(vec![self.add(body, track, fork), next]);
                fork
            }
            Expr::Folded(body) => self.add(body, Track::Folded, next),
        }
    }

    fn push(&mut self, state: State) -> u32 {
        self.states.push(state);
        self.states.len() as u32 - 1
    }

    fn classes(&self) -> impl Iterator<Item = (Track, &Class)> {
        self.states.iter().filter_map(|state| match state {
            State::Read { track, class, .. } => Some((*track, class)),
            _ => None,
        })
    }

    fn first(&self) -> Position {
        self.settle(vec![self.start])
    }

    fn after(&self, position: &[u32], step: &Step) -> Position {
        match step {
            Step::Mark(mark) => self.read(position, None, mark.symbol()),
            Step::Characters { written, folded } => {
                let written = written.chars().map(|c| (Track::Written, c));
                let symbols = written.chain(folded.chars().map(|c| (Track::Folded, c)));
                symbols.fold(position.to_vec(), |position, (track, c)| {
                    self.read(&position, Some(track), c.into())
                })
            }
        }
    }

    /// States on another track than `on` wait.
    fn read(&self, position: &[u32], on: Option<Track>, symbol: Symbol) -> Position {
        let next = |&id: &u32| match &self.states[id as usize] {
            State::Read { track, .. } if on.is_some_and(|on| on != *track) => Some(id),
            State::Read { class, next, .. } if class.contains(symbol) => Some(*next),
            _ => None,
        };
        self.settle(position.iter().filter_map(next).collect())
    }

    fn settle(&self, mut waiting: Vec<u32>) -> Position {
        let (mut position, mut splits) = (Vec::new(), Vec::new());
        while let Some(id) = waiting.pop() {
            let State::Split(choices) = &self.states[id as usize] else {
                position.push(id);
                continue;
            };
            if let Err(place) = splits.binary_search(&id) {
                splits.insert(place, id);
                waiting.extend(choices);
            }
        }
        position.sort_unstable();
        position.dedup();
        position
    }
}
