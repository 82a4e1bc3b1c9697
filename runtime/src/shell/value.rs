//! Words after expansion.

/// Stands in a word for text that is known only at run time. No real argument can hold it.
pub const UNKNOWN: char = '\0';
