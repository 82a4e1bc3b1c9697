//! Builds the tables through which a text finds its few candidate rules.

use cyberboar_runtime::image::format::{BOUNDARY, Index, Key, MAX_GRAM, Span, Table};

use super::writer::Writer;

/// Sixteen bits for each key, which lets about one absent key in 200 through.
const KEYS_PER_FILTER_WORD: usize = 4;
const MAX_COUNTERS: usize = 1 << 22;

/// Writes each distinct entry under its key. An empty entry only makes its key present.
pub fn write_table(writer: &mut Writer, mut entries: Vec<(Key, &[u8])>) -> Table {
    entries.sort_unstable();
    entries.dedup();
    let groups: Vec<_> = entries.chunk_by(|a, b| a.0 == b.0).collect();
    let mut filter = vec![0_u64; groups.len() / KEYS_PER_FILTER_WORD + 1];
    let mut slots = vec![0_u64; groups.len() * 3 / 2 + 1];
    let (words, all_slots) = (filter.len() as u32, Span { offset: 0, count: slots.len() as u32 });
    for key in groups.iter().map(|group| group[0].0) {
        filter[key.place(words) as usize] |= key.filter_bits();
    }
    // Every look-up reads the filter, so it comes first, close to the manifest.
    let filter = writer.array(filter.into_iter().map(u64::to_le_bytes));
    for group in groups {
        let key = group[0].0;
        let record = writer.record(&group.iter().map(|(_, entry)| *entry).collect::<Vec<_>>().concat());
        let free =
            key.probes(all_slots).find(|&slot| slots[slot as usize] == 0).expect("slots outnumber keys");
        slots[free as usize] = u64::from(record) << 32 | u64::from(key.fingerprint());
    }
    Table { filter, slots: writer.array(slots.into_iter().map(u64::to_le_bytes)) }
}

/// The runs of literal text that every match of a pattern contains.
pub struct Literals(Vec<u8>);

impl Literals {
    /// No UTF-8 text holds this byte.
    const GAP: u8 = 0xff;

    /// `None` stands for text that varies.
    pub fn of(pattern: impl IntoIterator<Item = Option<char>>) -> Self {
        let mut bytes = vec![BOUNDARY];
        for c in pattern {
            match c {
                Some(c) => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
                None => bytes.push(Self::GAP),
            }
        }
        bytes.push(BOUNDARY);
        Self(bytes)
    }

    fn grams(&self) -> impl Iterator<Item = &[u8]> {
        let runs = self.0.split(|&byte| byte == Self::GAP).filter(|run| !run.is_empty());
        runs.flat_map(|run| run.windows(run.len().min(MAX_GRAM)))
    }
}

#[derive(Default)]
pub struct IndexBuilder {
    entries: Vec<(Literals, Vec<u8>)>,
}

impl IndexBuilder {
    pub fn add(&mut self, literals: Literals, entry: Vec<u8>) {
        self.entries.push((literals, entry));
    }

    /// Files each entry under the gram that promises the fewest wasted comparisons: a long one that few
    /// other entries have.
    pub fn write(&self, writer: &mut Writer) -> Option<Index> {
        let grams = || self.entries.iter().flat_map(|(literals, _)| literals.grams());
        if self.entries.is_empty() {
            return None;
        }
        // Grams that share a counter merely look commoner than they are.
        let mut counters = vec![0_u32; (8 * grams().count()).min(MAX_COUNTERS)];
        let counter_count = counters.len() as u32;
        let counter = |gram| key(gram).place(counter_count) as usize;
        grams().for_each(|gram| counters[counter(gram)] += 1);
        let cost = |gram| u64::from(counters[counter(gram)]) << (3 * (MAX_GRAM - gram.len()));

        let mut gram_lengths = [0; 128];
        let mut keyed = Vec::new();
        for (literals, entry) in &self.entries {
            // Among equals the last wins, as paths share their beginnings.
            let gram =
                literals.grams().max_by_key(|&gram| std::cmp::Reverse(cost(gram))).unwrap_or(&[BOUNDARY]);
            gram_lengths[usize::from(gram[0].to_ascii_lowercase()) % 128] |= 1 << (gram.len() - 1);
            keyed.push((key(gram), &entry[..]));
        }
        Some(Index { gram_lengths, grams: write_table(writer, keyed), all: None })
    }

    /// Also lists every entry, for a look-up that does not know the name.
    pub fn write_with_all(&self, writer: &mut Writer) -> Option<Index> {
        let index = self.write(writer)?;
        let mut entries: Vec<_> = self.entries.iter().map(|(_, entry)| &entry[..]).collect();
        entries.dedup();
        Some(Index { all: Some(writer.record(&entries.concat())), ..index })
    }
}

fn key(gram: &[u8]) -> Key {
    Key::gram(gram.iter().rev().copied().fold(0, Key::slide), gram.len() as u32)
}
