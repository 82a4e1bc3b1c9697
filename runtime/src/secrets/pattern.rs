//! Runs a precompiled pattern, within a budget.

/// The steps that a scan may still take. It keeps time linear whatever the text.
pub struct Budget(usize);

#[derive(Debug)]
pub struct Exhausted;

impl Budget {
    pub fn for_text(length: usize) -> Self {
        Self((1 << 20) + 32 * length)
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Exhausted> {
        self.0 = self.0.checked_sub(steps).ok_or(Exhausted)?;
        Ok(())
    }
}

/// An anchored deterministic automaton. A state is the offset of its row in `cells`; 0 is dead.
pub struct Pattern {
    /// Each byte's column.
    pub classes: &'static [u8; 256],
    /// Column 0 says whether the state accepts, and the others hold next states.
    pub cells: &'static [u16],
    pub start: usize,
}

impl Pattern {
    pub fn step(&self, state: usize, byte: u8) -> usize {
        self.cells[state + usize::from(self.classes[usize::from(byte)])].into()
    }

    pub fn accepts(&self, state: usize) -> bool {
        self.cells[state] != 0
    }

    pub fn matches(&self, whole: &[u8]) -> bool {
        self.accepts(whole.iter().fold(self.start, |state, &byte| self.step(state, byte)))
    }

    /// The length of the longest match at the start of `bytes`.
    pub fn longest<'a>(
        &self,
        bytes: impl IntoIterator<Item = &'a u8>,
        budget: &mut Budget,
    ) -> Result<Option<usize>, Exhausted> {
        let (mut state, mut steps, mut longest) = (self.start, 0, None);
        for &byte in bytes {
            state = self.step(state, byte);
            steps += 1;
            if state == 0 {
                break;
            }
            if self.accepts(state) {
                longest = Some(steps);
            }
        }
        budget.spend(steps)?;
        Ok(longest)
    }
}
