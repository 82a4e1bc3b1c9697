//! What the writer and the reader of images agree on. `docs/image-format.md` describes the bytes.

mod body;
mod header;
mod key;

pub use body::{
    BODY_VERSION, Forms, Index, MANIFEST_ENCODING, Manifest, Packs, Section, SegmentKind, Span, Table,
};
pub use header::{CHUNK, Digest, HEADER_LEN, Header, MAGIC, MAX_SIGNATURE_FILE, tree_levels};
pub use key::{BOUNDARY, DirectoryKey, Key, MAX_GRAM};
