//! Appends aligned arrays and records to a body.

use cyberboar_runtime::RuleRef;
use cyberboar_runtime::image::format::{CHUNK, Forms, Section, Span};

#[derive(Default)]
pub struct Writer {
    pub bytes: Vec<u8>,
    pub sections: Vec<(Section, u32)>,
    section_start: usize,
}

impl Writer {
    /// A section holds all that was written since the previous one.
    pub fn section<T>(&mut self, section: Section, write: impl FnOnce(&mut Self) -> T) -> T {
        let written = write(self);
        self.align(8);
        self.sections.push((section, (self.bytes.len() - self.section_start) as u32));
        self.section_start = self.bytes.len();
        written
    }

    fn align(&mut self, alignment: usize) {
        self.bytes.resize(self.bytes.len().next_multiple_of(alignment), 0);
    }

    /// Keeps a small block within one chunk, where the reader need not join its parts.
    pub fn block(&mut self, alignment: usize, bytes: &[u8]) -> u32 {
        self.align(alignment);
        if bytes.len() <= CHUNK / 2 && self.bytes.len() % CHUNK + bytes.len() > CHUNK {
            self.align(CHUNK);
        }
        let offset = self.bytes.len() as u32;
        self.bytes.extend_from_slice(bytes);
        offset
    }

    pub fn array<const N: usize>(&mut self, items: impl IntoIterator<Item = [u8; N]>) -> Span {
        let items: Vec<_> = items.into_iter().collect();
        Span { offset: self.block(N, items.as_flattened()), count: items.len() as u32 }
    }

    pub fn record(&mut self, bytes: &[u8]) -> u32 {
        self.block(4, &records([bytes]))
    }
}

/// Each item after its length.
pub fn records(items: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for item in items {
        bytes.extend((item.as_ref().len() as u32).to_le_bytes());
        bytes.extend_from_slice(item.as_ref());
    }
    bytes
}

pub fn entry(rule: RuleRef, forms: Forms, pattern: &[u8]) -> Vec<u8> {
    [&[rule.list as u8, forms.0][..], &rule.index.to_le_bytes(), &records([pattern])].concat()
}
