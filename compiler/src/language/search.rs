//! Walks several automata in step, shortest texts first.

use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;

use super::alphabet::{self, Kind, Phase};
use super::{ACCEPT, Language, Position, Step, Text};

/// The work that is left, in steps of an automaton. It is not time, so every machine gives one answer.
pub struct Budget(usize);

impl Budget {
    /// One hard question must leave enough for the others.
    const ONE_SEARCH: usize = 4_000_000;

    pub fn new(steps: usize) -> Self {
        Self(steps)
    }

    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }

    pub fn spend(&mut self, steps: usize) {
        self.0 = self.0.saturating_sub(steps);
    }
}

pub enum Finding {
    Text(Text),
    /// Proved. It took the excluded languages at these positions.
    Nothing(Vec<usize>),
    TooHard,
}

/// Looks for a text that is in `all` of these languages and in `none` of those.
///
/// Walking a thousand automata at once is hopeless, and few of them matter. So the search starts without
/// the excluded ones, and takes each on only when it holds a text that was found.
pub fn find<'a>(
    all: &[&Language],
    none: impl Iterator<Item = &'a Language> + Clone,
    budget: &mut Budget,
) -> Finding {
    let (mut languages, mut needed) = (all.to_vec(), Vec::new());
    loop {
        let text = match walk(&languages, all.len(), budget) {
            Finding::Text(text) => text,
            Finding::Nothing(_) => return Finding::Nothing(needed),
            Finding::TooHard => return Finding::TooHard,
        };
        let mut candidates = none.clone().enumerate();
        let Some((position, language)) = candidates.find(|(_, language)| language.holds(&text, budget))
        else {
            return Finding::Text(text);
        };
        languages.push(language);
        needed.push(position);
    }
}

/// A deterministic automaton that is built as far as it is walked.
struct Lazy<'a> {
    language: &'a Language,
    positions: Vec<Position>,
    numbers: HashMap<Position, u32>,
    /// A row for each position and a column for each step.
    table: Vec<Option<u32>>,
}

/// The number of the position from which nothing is accepted.
const DEAD: u32 = 0;

impl<'a> Lazy<'a> {
    fn new(language: &'a Language) -> Self {
        let mut lazy = Self { language, positions: Vec::new(), numbers: HashMap::new(), table: Vec::new() };
        lazy.number(Position::new());
        lazy
    }

    fn number(&mut self, position: Position) -> u32 {
        *self.numbers.entry(position).or_insert_with_key(|position| {
            self.positions.push(position.clone());
            self.positions.len() as u32 - 1
        })
    }

    fn after(&mut self, from: u32, column: usize, steps: &[(Kind, Step)], work: &mut usize) -> u32 {
        *work += 1;
        let cell = from as usize * steps.len() + column;
        if let Some(&Some(known)) = self.table.get(cell) {
            return known;
        }
        let position = &self.positions[from as usize];
        *work += 8 + 2 * position.len();
        let next = self.number(self.language.after(position, &steps[column].1));
        self.table.resize(self.positions.len() * steps.len(), None);
        self.table[cell] = Some(next);
        next
    }

    fn accepts(&self, at: u32) -> bool {
        self.positions[at as usize].first() == Some(&ACCEPT)
    }
}

struct Node {
    /// Where each automaton is, and then the [`Phase`].
    place: Rc<[u32]>,
    /// The node before it and the step from there.
    origin: Option<(usize, usize)>,
}

/// The first `wanted` languages must accept, and the others must not.
fn walk(languages: &[&Language], wanted: usize, budget: &mut Budget) -> Finding {
    if budget.is_spent() {
        return Finding::TooHard;
    }
    let steps = alphabet::steps(languages);
    let mut automata: Vec<_> = languages.iter().copied().map(Lazy::new).collect();
    let starts = automata.iter_mut().map(|automaton| automaton.number(automaton.language.first()));
    let mut nodes = vec![Node { place: starts.chain([Phase::Level as u32]).collect(), origin: None }];
    let mut visited = HashSet::new();
    // Plain texts are exhausted before unusual ones are tried, and those before guesses.
    let mut queues: [VecDeque<usize>; 3] = [[0].into(), [].into(), [].into()];
    let mut queued: [HashSet<Rc<[u32]>>; 3] = Default::default();
    let mut work = 1000 + languages.iter().map(|language| language.states.len()).sum::<usize>();
    let mut next = Vec::new();

    let finding = loop {
        let Some((rank, id)) =
            (0..).zip(&mut queues).find_map(|(rank, queue)| Some((rank, queue.pop_front()?)))
        else {
            break Finding::Nothing(Vec::new());
        };
        let place = nodes[id].place.clone();
        if !visited.insert(place.clone()) {
            continue;
        }
        if automata.iter().enumerate().all(|(at, automaton)| automaton.accepts(place[at]) == (at < wanted)) {
            let origins = std::iter::successors(nodes[id].origin, |&(before, _)| nodes[before].origin);
            let mut taken: Vec<_> = origins.map(|(_, column)| steps[column].1.clone()).collect();
            taken.reverse();
            break Finding::Text(Text::new(taken));
        }
        if work > budget.0.min(Budget::ONE_SEARCH) {
            break Finding::TooHard;
        }
        'steps: for (column, (kind, _)) in steps.iter().enumerate() {
            let Some(phase) = kind.after(Phase::ALL[place[languages.len()] as usize]) else { continue };
            next.clear();
            for (at, automaton) in automata.iter_mut().enumerate() {
                next.push(automaton.after(place[at], column, &steps, &mut work));
                if at < wanted && next[at] == DEAD {
                    continue 'steps;
                }
            }
            next.push(phase as u32);
            let rank = match kind {
                Kind::Exact => rank,
                Kind::Unusual => rank.max(1),
                _ => 2,
            };
            if !queued[rank].contains(&next[..]) {
                let place: Rc<[u32]> = next[..].into();
                queued[rank].insert(place.clone());
                queues[rank].push_back(nodes.len());
                nodes.push(Node { place, origin: Some((id, column)) });
                work += 8;
            }
        }
    };
    budget.spend(work);
    finding
}
