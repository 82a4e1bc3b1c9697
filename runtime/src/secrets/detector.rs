//! Decides whether one kind of credential stands at a position.

use std::ops::Range;

use super::pattern::{Budget, Exhausted, Pattern};
use super::tables::PLACEHOLDERS;

/// How far back a `before` pattern looks.
const LOOK_BACK: usize = 1024;

/// `data/secrets.yaml` explains the fields.
pub struct Detector {
    pub id: &'static str,
    pub before: Option<&'static Pattern>,
    pub lead: Option<&'static Pattern>,
    pub secret: &'static Pattern,
    pub unless: Option<&'static Pattern>,
    pub entropy: f32,
    pub edges: Edges,
    pub random: bool,
    pub fallback: bool,
    pub covers_lead: bool,
}

/// What may not touch a secret, as it would then be part of something longer.
#[derive(Clone, Copy)]
pub enum Edges {
    Word,
    Capitals,
    Any,
}

impl Edges {
    fn joins(self, byte: u8) -> bool {
        match self {
            Self::Word => byte.is_ascii_alphanumeric(),
            Self::Capitals => byte.is_ascii_uppercase() || byte.is_ascii_digit(),
            Self::Any => false,
        }
    }

    fn open_after(self, head: &[u8]) -> bool {
        matches!(head, [.., b'\\', b'n' | b'r' | b't']) || !head.last().is_some_and(|&byte| self.joins(byte))
    }
}

impl Detector {
    /// Where the secret is, if a match begins at `at`. In `ragged` text, neighbours may be noise.
    pub fn secret_at(
        &self,
        text: &[u8],
        at: usize,
        ragged: bool,
        budget: &mut Budget,
    ) -> Result<Option<Range<usize>>, Exhausted> {
        let edges = if ragged && self.lead.is_none() { Edges::Any } else { self.edges };
        let lead = match self.lead {
            Some(lead) => lead.longest(&text[at..], budget)?,
            None => edges.open_after(&text[..at]).then_some(0),
        };
        let Some(start) = lead.map(|length| at + length) else { return Ok(None) };
        let Some(length) = self.secret.longest(&text[start..], budget)? else { return Ok(None) };
        let (secret, tail) = text[start..].split_at(length);
        if tail.first().is_some_and(|&byte| edges.joins(byte))
            || (self.random && !looks_random(secret))
            || entropy(secret) < self.entropy
        {
            return Ok(None);
        }
        for exemption in self.unless.into_iter().chain([PLACEHOLDERS]) {
            budget.spend(secret.len())?;
            if exemption.matches(secret) {
                return Ok(None);
            }
        }
        if let Some(before) = self.before
            && before.longest(text[..at].iter().rev().take(LOOK_BACK), budget)?.is_none()
        {
            return Ok(None);
        }
        Ok(Some(start..start + length))
    }
}

/// Shannon entropy, in bits a byte.
fn entropy(bytes: &[u8]) -> f32 {
    let mut counts = [0u32; 128];
    for &byte in bytes {
        counts[usize::from(byte & 0x7f)] += 1;
    }
    let shares = counts.iter().filter(|&&count| count > 0).map(|&count| count as f32 / bytes.len() as f32);
    // The system's `log2` would have a dynamic build load one more library for every call.
    shares.map(|share| -share * libm::log2f(share)).sum()
}

/// Tells generated values from names: these keep switching between digits, capitals and small letters.
fn looks_random(bytes: &[u8]) -> bool {
    let kind = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let switches = bytes.windows(2).filter(|pair| {
        let begins_word = pair[0].is_ascii_uppercase() && pair[1].is_ascii_lowercase();
        pair.iter().all(u8::is_ascii_alphanumeric) && kind(pair[0]) != kind(pair[1]) && !begins_word
    });
    let share = if bytes.iter().any(u8::is_ascii_digit) { 5 } else { 4 };
    switches.count() * share >= bytes.len()
}
