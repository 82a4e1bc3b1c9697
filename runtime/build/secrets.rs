//! Compiles `data/secrets.yaml` into the tables that `src/secrets/tables.rs` includes.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::nfa::thompson;
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};
use serde::Deserialize;

#[path = "../src/secrets/gram.rs"]
mod gram;

const SOURCE: &str = "data/secrets.yaml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Catalogue {
    fragments: HashMap<String, String>,
    placeholders: String,
    detectors: Vec<Detector>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Detector {
    id: String,
    before: Option<String>,
    lead: Option<String>,
    secret: String,
    unless: Option<String>,
    #[serde(default)]
    entropy: f32,
    #[serde(default)]
    edges: Edges,
    #[serde(default)]
    random: bool,
    #[serde(default)]
    fallback: bool,
    #[serde(default)]
    covers_lead: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Edges {
    #[default]
    Word,
    Capitals,
    Any,
}

/// An anchored automaton. State 0 is dead and state 1 is the start.
struct Table {
    next: Vec<[usize; 256]>,
    accepts: Vec<bool>,
}

impl Table {
    fn new(pattern: &str, reverse: bool) -> Self {
        let config = dense::Config::new().start_kind(StartKind::Anchored).match_kind(MatchKind::All);
        let dfa = dense::Builder::new()
            .configure(config.minimize(true))
            .syntax(syntax::Config::new().unicode(false).utf8(false).dot_matches_new_line(true))
            .thompson(thompson::Config::new().reverse(reverse).utf8(false))
            .build(pattern)
            .unwrap_or_else(|error| panic!("{SOURCE}: {pattern}: {error:?}"));
        let first =
            dfa.start_state(&start::Config::new().anchored(Anchored::Yes)).expect("an anchored start");
        let mut table = Self { next: vec![[0; 256]], accepts: vec![false] };
        let mut states = vec![first];
        let mut numbers = HashMap::from([(first, 1)]);
        while let Some(&state) = states.get(table.next.len() - 1) {
            let mut row = [0; 256];
            for class in dfa.byte_classes().representatives(..).filter_map(|unit| unit.as_u8()) {
                let target = dfa.next_state(state, class);
                let number = *numbers.entry(target).or_insert_with(|| {
                    // Matches are reported a byte late, by a state that may lead nowhere.
                    let ends = |byte| dfa.is_dead_state(dfa.next_state(target, byte));
                    if !dfa.is_match_state(dfa.next_eoi_state(target)) && (0..=u8::MAX).all(ends) {
                        return 0;
                    }
                    states.push(target);
                    states.len()
                });
                // Classes are ascending ranges, so each overwrites the rest of the row.
                row[usize::from(class)..].fill(number);
            }
            table.next.push(row);
            table.accepts.push(dfa.is_match_state(dfa.next_eoi_state(state)));
        }
        table
    }

    /// The keys that can stand `offset` bytes into a match.
    fn keys_at(&self, offset: usize) -> BTreeSet<u32> {
        let mut paths = BTreeSet::from([(1, 0u32)]);
        for _ in 0..offset + gram::LENGTH {
            let mut longer = BTreeSet::new();
            for (state, key) in paths {
                assert!(!self.accepts[state], "{SOURCE}: a pattern's matches are too short to filter");
                let [_, a, b, c] = key.to_le_bytes();
                let steps = (0..=u8::MAX).zip(&self.next[state]).filter(|&(_, &next)| next != 0);
                longer.extend(steps.map(|(byte, &next)| (next, gram::key([a, b, c, byte]))));
            }
            paths = longer;
        }
        paths.into_iter().map(|(_, key)| key).collect()
    }

    /// The filter looks at even positions only. These keys show it a match at an odd one: from a
    /// byte after the start or, where the literal prefix is too short for that, from a byte before.
    fn neighbouring_keys(&self, openings: &BTreeSet<u32>) -> BTreeSet<u32> {
        if openings.len() <= 24 {
            return self.keys_at(1);
        }
        let heads: BTreeSet<u32> = openings.iter().map(|key| key << 8).collect();
        heads.iter().flat_map(|head| (0..32).map(move |first| head | first)).collect()
    }

    /// A `Pattern` expression, in which bytes that act alike share a column.
    fn source(&self) -> String {
        let mut columns: Vec<Vec<usize>> = Vec::new();
        let mut classes = Vec::new();
        for byte in 0..256 {
            let column: Vec<usize> = self.next.iter().map(|row| row[byte]).collect();
            // The first cell of a row says whether the state accepts.
            classes.push(1 + columns.iter().position(|known| *known == column).unwrap_or(columns.len()));
            if !columns.contains(&column) {
                columns.push(column);
            }
        }
        let width = columns.len() + 1;
        let mut cells = Vec::new();
        for (state, &accepts) in self.accepts.iter().enumerate() {
            cells.push(u16::from(accepts));
            let offset = |column: &Vec<usize>| u16::try_from(column[state] * width);
            cells.extend(columns.iter().map(|column| offset(column).expect("a smaller secret pattern")));
        }
        format!("Pattern {{ classes: &{classes:?}, cells: &{cells:?}, start: {width} }}")
    }
}

/// The generated statics, with each distinct pattern compiled once.
struct Patterns<'a> {
    fragments: &'a HashMap<String, String>,
    numbers: HashMap<(String, bool), usize>,
    tables: Vec<Table>,
}

impl Patterns<'_> {
    fn add(&mut self, pattern: &str, reverse: bool) -> usize {
        let mut pattern = pattern.to_owned();
        while let Some((head, rest)) = pattern.split_once("<<") {
            let (name, tail) = rest.split_once(">>").expect("a fragment's name ends with >>");
            let fragment = self.fragments.get(name).unwrap_or_else(|| panic!("{SOURCE}: no fragment {name}"));
            pattern = format!("{head}(?:{fragment}){tail}");
        }
        *self.numbers.entry((pattern, reverse)).or_insert_with_key(|(pattern, _)| {
            self.tables.push(Table::new(pattern, reverse));
            self.tables.len() - 1
        })
    }
}

pub fn generate(out: &Path) {
    println!("cargo::rerun-if-changed={SOURCE}");
    let text = fs::read_to_string(SOURCE).expect(SOURCE);
    let catalogue: Catalogue = serde_yaml::from_str(&text).expect(SOURCE);
    let mut patterns =
        Patterns { fragments: &catalogue.fragments, numbers: HashMap::new(), tables: Vec::new() };
    let mut openings = Vec::new();
    let mut filter = vec![0u32; gram::BUCKETS];
    let mut detectors = String::new();
    for (index, detector) in catalogue.detectors.iter().enumerate() {
        let Detector { id, entropy, edges, random, fallback, covers_lead, .. } = detector;
        let secret = patterns.add(&detector.secret, false);
        let lead = detector.lead.as_ref().map(|lead| patterns.add(lead, false));
        let before = detector.before.as_ref().map(|before| patterns.add(before, true));
        let unless = detector.unless.as_ref().map(|unless| patterns.add(&format!(".*(?:{unless}).*"), false));
        let first = &patterns.tables[lead.unwrap_or(secret)];
        let keys = first.keys_at(0);
        assert!(keys.len() <= 256, "{SOURCE}: {id} must begin with literal characters");
        for &key in keys.union(&first.neighbouring_keys(&keys)) {
            filter[gram::bucket(key)] |= 1 << (key % 32);
        }
        openings.extend(keys.into_iter().map(|key| (key, index)));
        let [lead, before, unless] = [lead, before, unless]
            .map(|number| number.map_or("None".into(), |number| format!("Some(&P{number})")));
        writeln!(
            detectors,
            "Detector {{ id: {id:?}, before: {before}, lead: {lead}, secret: &P{secret}, unless: {unless}, \
             entropy: {entropy:?}, edges: Edges::{edges:?}, random: {random}, fallback: {fallback}, \
             covers_lead: {covers_lead} }},"
        )
        .unwrap();
    }
    let placeholders = patterns.add(&format!(".*(?:{}).*", catalogue.placeholders), false);

    openings.sort_by_key(|&(key, _)| gram::bucket(key));
    let starts: Vec<usize> = (0..=gram::BUCKETS)
        .map(|bucket| openings.partition_point(|&(key, _)| gram::bucket(key) < bucket))
        .collect();
    let mut code = format!(
        "static FILTER: [u32; gram::BUCKETS] = {filter:?};\n\
         static BUCKET_STARTS: [u16; gram::BUCKETS + 1] = {starts:?};\n\
         static OPENINGS: [(u32, u16); {}] = {openings:?};\n\
         pub static DETECTORS: [Detector; {}] = [{detectors}];\n\
         pub static PLACEHOLDERS: &Pattern = &P{placeholders};\n",
        openings.len(),
        catalogue.detectors.len(),
    );
    for (number, table) in patterns.tables.iter().enumerate() {
        writeln!(code, "static P{number}: Pattern = {};", table.source()).unwrap();
    }
    fs::write(out.join("secrets.rs"), code).expect("a writable OUT_DIR");
}
