//! Runs the detectors over text and over all that it decodes to.

use std::ops::Range;

use super::detector::Detector;
use super::escapes::Unescaped;
use super::pattern::{Budget, Exhausted};
use super::tables::{self, DETECTORS};
use super::{MAX_TEXT, Objection, radix};

/// How many encodings may lie on top of each other.
const MAX_DEPTH: u8 = 5;

pub struct Finding {
    /// What must be hidden, in the text that was searched.
    pub span: Range<usize>,
    /// Identifies the value, however it was encoded.
    pub digest: [u8; blake3::OUT_LEN],
    index: usize,
}

impl Finding {
    pub fn detector(&self) -> &'static Detector {
        &DETECTORS[self.index]
    }

    /// An objection, unless `ignore` names the detector.
    pub fn objection(&self, ignore: &[String]) -> Option<Objection> {
        let id = self.detector().id;
        (!ignore.iter().any(|ignored| ignored == id)).then_some(Objection::Found(id))
    }
}

/// Every secret in `text`, in order.
pub fn findings(text: &[u8]) -> Result<Vec<Finding>, Objection> {
    if text.len() > MAX_TEXT {
        return Err(Objection::TooLong);
    }
    let mut search = Search { budget: Budget::for_text(text.len()), found: Vec::new() };
    search.layer(text, 0, false).map_err(|Exhausted| Objection::Unchecked)?;
    Ok(search.found)
}

struct Search {
    budget: Budget,
    found: Vec<Finding>,
}

impl Search {
    /// Appends the findings in `text`, in order and with spans relative to it.
    fn layer(&mut self, text: &[u8], depth: u8, ragged: bool) -> Result<(), Exhausted> {
        self.budget.spend(text.len())?;
        let first = self.found.len();
        tables::candidates(text, |at, index| self.confirm(text, at, index, ragged))?;
        name_fallbacks(&mut self.found[first..]);
        if depth < MAX_DEPTH {
            self.decode(text, depth + 1, ragged)?;
        }
        self.found[first..].sort_by_key(|finding| (finding.span.start, finding.detector().fallback));
        Ok(())
    }

    fn confirm(&mut self, text: &[u8], at: usize, index: usize, ragged: bool) -> Result<(), Exhausted> {
        let detector = &DETECTORS[index];
        if let Some(secret) = detector.secret_at(text, at, ragged, &mut self.budget)? {
            let span = if detector.covers_lead { at..secret.end } else { secret.clone() };
            self.found.push(Finding { span, digest: blake3::hash(&text[secret]).into(), index });
        }
        Ok(())
    }

    fn decode(&mut self, text: &[u8], depth: u8, ragged: bool) -> Result<(), Exhausted> {
        radix::decode(text, |decoded, run| {
            let first = self.found.len();
            self.layer(decoded, depth, true)?;
            self.found[first..].iter_mut().for_each(|finding| finding.span = run.clone());
            Ok(())
        })?;
        let mut from = 0;
        while let Some(part) = Unescaped::next(text, from) {
            let first = self.found.len();
            self.layer(&part.text, depth, ragged)?;
            for Finding { span, .. } in &mut self.found[first..] {
                *span = part.source_position(span.start)..part.source_position(span.end);
            }
            from = part.source_end;
        }
        Ok(())
    }
}

/// Gives a catch-all's finding the name of a known format that begins at the same place, so that
/// ignoring that format is enough.
fn name_fallbacks(found: &mut [Finding]) {
    found.sort_by_key(|finding| (finding.span.start, finding.detector().fallback, finding.index));
    for group in found.chunk_by_mut(|a, b| a.span.start == b.span.start) {
        let index = group[0].index;
        group
            .iter_mut()
            .filter(|finding| finding.detector().fallback)
            .for_each(|finding| finding.index = index);
    }
}
