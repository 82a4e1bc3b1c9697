//! The versioned part of the format: a manifest, and the tables it points to.
//!
//! Offsets count from the start of the body. A *record* is a `u32` length and that many bytes.

use bincode::config::{self, Configuration, Limit, LittleEndian, Varint};
use bincode::{Decode, Encode};

use crate::List;
use crate::packs::Sign;
use crate::settings::Settings;

/// Any change to the body's layout, or to what its contents mean, takes a new number.
pub const BODY_VERSION: u32 = 1;

/// The limit keeps a false length from claiming memory.
pub const MANIFEST_ENCODING: Configuration<LittleEndian, Varint, Limit<{ 8 << 20 }>> =
    config::standard().with_limit();

/// The only part of the body that is decoded on loading. It is the record at offset 0.
#[derive(Clone, Debug, Encode, Decode)]
pub struct Manifest {
    pub settings: Settings,
    pub sections: Vec<(Section, u32)>,
    /// For each [`List`], the `u32` offsets of its rules' texts.
    pub texts: [Span; List::ALL.len()],
    /// For each [`Anchor`](crate::image::Anchor).
    pub files: [Option<Index>; 3],
    /// For each anchor, a bit for each list that has an entry in `directories`.
    pub lists_below: [u32; 3],
    /// Under [`DirectoryKey`](super::DirectoryKey)s.
    pub directories: Table,
    pub commands: Option<Index>,
    pub mcp: Option<Index>,
    pub hosts: Option<Index>,
    pub packs: Option<Packs>,
}

/// The rules of packs. An entry's index is its rule's position in `rules`.
#[derive(Clone, Debug, Encode, Decode)]
pub struct Packs {
    /// The `u32` offsets of the encoded [`PackRule`](crate::packs::PackRule)s.
    pub rules: Span,
    pub commands: Option<Index>,
    pub files: [Option<Index>; 3],
    pub hosts: Option<Index>,
    pub signs: Vec<(Sign, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Section {
    Manifest,
    Files,
    Directories,
    Commands,
    Mcp,
    Network,
    Texts,
    Packs,
}

impl Section {
    pub fn name(self) -> &'static str {
        match self {
            Self::Manifest => "manifest",
            Self::Files => "files",
            Self::Directories => "directories",
            Self::Commands => "commands",
            Self::Mcp => "mcp",
            Self::Network => "network",
            Self::Texts => "rule texts",
            Self::Packs => "packs",
        }
    }
}

/// An array of items of one size.
#[derive(Clone, Copy, Debug, Default, Encode, Decode)]
pub struct Span {
    pub offset: u32,
    pub count: u32,
}

/// Maps [`Key`](super::Key)s to records of entries.
#[derive(Clone, Copy, Debug, Default, Encode, Decode)]
pub struct Table {
    /// The `u64` words of a Bloom filter, which answers for most absent keys without touching a slot.
    pub filter: Span,
    /// Probed linearly: a `u32` fingerprint, zero in a free slot, and the `u32` offset of a record.
    pub slots: Span,
}

/// Files each entry under one gram: a few bytes that every text it matches must contain.
#[derive(Clone, Debug, Encode, Decode)]
pub struct Index {
    /// For the low seven bits of a first byte, bit `n` is set if some gram has `n + 1` bytes.
    pub gram_lengths: [u8; 128],
    pub grams: Table,
    /// A record of every entry, in the categories where a name can be unknown.
    pub all: Option<u32>,
}

/// The forms of a path that an entry is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Forms(pub u8);

impl Forms {
    pub const WRITTEN: Self = Self(1);
    pub const FOLDED: Self = Self(2);
    pub const BOTH: Self = Self(3);

    pub fn contains(self, form: Self) -> bool {
        self.0 & form.0 != 0
    }
}

/// The byte before each segment of a file pattern. A record follows it.
pub struct SegmentKind;

impl SegmentKind {
    /// `**`. The record is empty.
    pub const RECURSIVE: u8 = 0;
    pub const LITERAL: u8 = 1;
    /// In the syntax of [`crate::wildcard`].
    pub const WILDCARD: u8 = 2;
    /// The `u32` offset of a DFA.
    pub const AUTOMATON: u8 = 3;
}
