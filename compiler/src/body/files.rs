//! Lays out file rules: an index of whole patterns, and a table of the directories they lead into.

use cyberboar_runtime::image::Anchor;
use cyberboar_runtime::image::format::{DirectoryKey, Forms, Index, Key, SegmentKind, Table};
use cyberboar_runtime::{List, RuleRef, wildcard};

use super::automaton;
use super::index::{IndexBuilder, Literals, write_table};
use super::writer::{Writer, entry, records};
use crate::pattern::glob::{Glob, Segment, Token};

/// What the file rules of one policy may grow to, so that no policy exhausts memory.
const MAX_BYTES: usize = 64 << 20;
/// The memory that keeping one entry or key costs beyond its bytes.
const OVERHEAD: usize = 64;
/// A DFA counts as larger than it is, for the time that building it takes.
const AUTOMATON_COST: usize = 8;

#[derive(Default)]
pub struct Files {
    indexes: [IndexBuilder; 3],
    directories: Vec<(Key, Vec<u8>)>,
    pub lists_below: [u32; 3],
    spent: usize,
}

impl Files {
    pub fn add(&mut self, writer: &mut Writer, rule: RuleRef, pattern: &str) -> Result<(), &'static str> {
        let glob: Glob = pattern.parse()?;
        let written = glob.alternatives()?;
        Glob::check_alternatives(&written)?;
        let mut add = |forms, alternatives: &[Vec<Segment>]| {
            alternatives
                .iter()
                .try_for_each(|segments| self.add_segments(writer, rule, forms, glob.anchor, segments))
        };
        if matches!(rule.list, List::FilesAllow | List::FilesExcept) {
            return add(Forms::WRITTEN, &written);
        }
        let folded = glob.folded();
        if folded == glob {
            return add(Forms::BOTH, &written);
        }
        add(Forms::WRITTEN, &written)?;
        add(Forms::FOLDED, &folded.alternatives()?)
    }

    pub fn write_indexes(&self, writer: &mut Writer) -> [Option<Index>; 3] {
        self.indexes.each_ref().map(|index| index.write(writer))
    }

    pub fn write_directories(&self, writer: &mut Writer) -> Table {
        write_table(writer, self.directories.iter().map(|(key, entry)| (*key, &entry[..])).collect())
    }

    fn add_segments(
        &mut self,
        writer: &mut Writer,
        rule: RuleRef,
        forms: Forms,
        anchor: Anchor,
        segments: &[Segment],
    ) -> Result<(), &'static str> {
        let encoded =
            segments.iter().map(|segment| self.encode(writer, segment)).collect::<Result<Vec<_>, _>>()?;
        let whole = entry(rule, forms, &encoded.concat());
        self.spend(3 * whole.len() + OVERHEAD * (2 + segments.len()))?;
        self.indexes[anchor as usize].add(literals(segments), whole);

        self.lists_below[anchor as usize] |= 1 << rule.list as u32;
        let mut directory = DirectoryKey::new(rule.list, anchor);
        for segment in segments {
            let Some(name) = literal(segment) else {
                // Without its index and what follows the first `**`, a pattern equals many others.
                let end = segments.iter().position(|segment| *segment == Segment::Recursive);
                let start = encoded[..end.map_or(segments.len(), |end| end + 1)].concat();
                self.directories.push((directory.stem(), entry(RuleRef { index: 0, ..rule }, forms, &start)));
                break;
            };
            self.directories.push((directory.ancestor(), Vec::new()));
            directory = directory.join(&name);
        }
        Ok(())
    }

    fn encode(&mut self, writer: &mut Writer, segment: &Segment) -> Result<Vec<u8>, &'static str> {
        let (kind, bytes) = match (segment, literal(segment)) {
            (Segment::Recursive, _) => (SegmentKind::RECURSIVE, Vec::new()),
            (_, Some(name)) => (SegmentKind::LITERAL, name.into_bytes()),
            (Segment::Name(tokens), None) => match wildcards(tokens) {
                Some(pattern) => (SegmentKind::WILDCARD, pattern.into_bytes()),
                None => {
                    let table = automaton::build(tokens).ok_or(
                        "its braces and wildcards have too many combinations; split it into several rules",
                    )?;
                    self.spend(AUTOMATON_COST * table.len())?;
                    (SegmentKind::AUTOMATON, writer.block(2, &table).to_le_bytes().into())
                }
            },
        };
        Ok([vec![kind], records([bytes])].concat())
    }

    fn spend(&mut self, bytes: usize) -> Result<(), &'static str> {
        self.spent += bytes;
        if self.spent > MAX_BYTES {
            return Err("with this pattern the file rules grow too large to compile; use fewer braces");
        }
        Ok(())
    }
}

fn literal(segment: &Segment) -> Option<String> {
    match segment {
        Segment::Name(tokens) => tokens.iter().map(Token::as_char).collect(),
        Segment::Recursive => None,
    }
}

fn literals(segments: &[Segment]) -> Literals {
    let mut text = Vec::new();
    for segment in segments {
        match segment {
            Segment::Name(tokens) => text.extend(tokens.iter().map(Token::as_char)),
            Segment::Recursive => text.push(None),
        }
        text.push(Some('/'));
    }
    text.pop();
    Literals::of(text)
}

/// A name in the syntax of [`wildcard`], unless it has braces.
fn wildcards(tokens: &[Token]) -> Option<String> {
    let mut pattern = String::new();
    for token in tokens {
        match token {
            Token::Char(c) => wildcard::push_escaped(&mut pattern, c.encode_utf8(&mut [0; 4])),
            Token::Any => pattern.push('?'),
            Token::Star | Token::Stars => pattern.push('*'),
            Token::Set(set) => {
                pattern.push_str(if set.negated { "[!" } else { "[" });
                pattern.extend(set.ranges.iter().flat_map(|&(low, high)| ['\\', low, '-', '\\', high]));
                pattern.push(']');
            }
            Token::Slash | Token::Group(_) => return None,
        }
    }
    Some(pattern)
}
