//! Reads the YAML that users write: strictly typed, within limits, and with errors that point at the text.
//!
//! ```
//! use cyberboar_compiler::yaml;
//!
//! let error = yaml::read(b"nmae: x", &[], |root| root.mapping(&["name"])?.required("name")?.string());
//! assert_eq!(
//!     error.unwrap_err().to_string(),
//!     "schema at nmae: unknown key; did you mean `name`? (line 1, column 1)"
//! );
//! ```

mod error;
mod field;
mod hint;
mod load;
mod node;

pub use error::{Code, Error, Position};
pub use field::{Field, Mapping};

/// The largest document in bytes, before and after its aliases are expanded.
pub const MAX_SIZE: usize = 1 << 20;

/// The deepest nesting of collections.
pub const MAX_DEPTH: usize = 64;

/// The keys that one kind of mapping may have.
pub type Keys = &'static [&'static str];

/// Each kind of mapping in a format, under a name for its place. It tells where a misplaced key belongs.
pub type Outline = &'static [(&'static str, Keys)];

/// Loads the one document in `source` and hands its root to `interpret`.
pub fn read<T>(
    source: &[u8],
    outline: Outline,
    interpret: impl FnOnce(Field<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let text = load::decode(source)?;
    load::document(text)
        .and_then(|root| interpret(Field::root(&root, outline)))
        .map_err(|error| error.quoting(text))
}
