//! Compares two policies by what they decide.
//!
//! Each direction is settled on its own: automata either prove that no action moves that way, or propose
//! actions, of which only those that the judge confirms become witnesses.

pub(crate) mod commands;
mod example;
pub(crate) mod files;
mod formula;
pub(crate) mod hosts;
mod inquiry;
pub(crate) mod mcp;
mod packs;
pub(crate) mod rules;
mod settings;

use cyberboar_runtime::{Context, Verdict};

pub use example::{Example, Kind, Layout};
pub use settings::SettingChange;

use crate::Compiled;
use inquiry::Inquiry;

/// How the new policy stands to the old.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// Proved.
    Same,
    /// It is proved that nothing is looser.
    Stricter,
    Looser,
    Mixed,
    /// Something may be looser, but no example was found.
    Unknown,
}

impl Relation {
    pub fn name(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Stricter => "stricter",
            Self::Looser => "looser",
            Self::Mixed => "mixed",
            Self::Unknown => "unknown",
        }
    }

    pub fn is_safe(self) -> bool {
        matches!(self, Self::Same | Self::Stricter)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Looser,
    Stricter,
}

/// An action that the two policies decide differently.
#[derive(Clone, Debug)]
pub struct Witness {
    pub example: Example,
    pub old: Verdict,
    pub new: Verdict,
}

impl Witness {
    pub fn direction(&self) -> Direction {
        if self.new.decision < self.old.decision { Direction::Looser } else { Direction::Stricter }
    }
}

/// A change whose effect was neither ruled out nor shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubt {
    pub direction: Direction,
    /// The rule or category.
    pub subject: String,
}

#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// The looser ones come first.
    pub witnesses: Vec<Witness>,
    pub settings: Vec<SettingChange>,
    pub doubts: Vec<Doubt>,
    /// Whether some changes went unexamined, because there were enough witnesses already.
    pub is_abridged: bool,
    /// Both policies only monitor, so they were compared by what they would do.
    pub assumes_enforcement: bool,
}

impl Comparison {
    pub fn relation(&self) -> Relation {
        let is_shown = |direction| {
            self.witnesses.iter().any(|witness| witness.direction() == direction)
                || self.settings.iter().any(|setting| setting.moves(direction))
        };
        let is_in_doubt = |direction| self.doubts.iter().any(|doubt| doubt.direction == direction);
        match (is_shown(Direction::Looser), is_shown(Direction::Stricter)) {
            (true, true) => Relation::Mixed,
            (true, false) => Relation::Looser,
            (false, _) if is_in_doubt(Direction::Looser) => Relation::Unknown,
            (false, false) if !is_in_doubt(Direction::Stricter) => Relation::Same,
            (false, _) => Relation::Stricter,
        }
    }
}

/// Proofs hold wherever the home directory and the workspace are. Witnesses are judged in `context` if
/// they can be; its deadline is not used.
pub fn compare(old: &Compiled, new: &Compiled, context: &Context) -> Comparison {
    let mut inquiry = Inquiry::new(old, new, context);
    files::compare(&mut inquiry);
    commands::compare(&mut inquiry);
    mcp::compare(&mut inquiry);
    hosts::compare(&mut inquiry);
    settings::compare(&mut inquiry);
    inquiry.finish()
}
