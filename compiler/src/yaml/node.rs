//! A document as a tree, typed by the core schema of YAML 1.2.

use std::rc::Rc;

use super::Position;

/// Cheap to clone, so an alias shares what its anchor holds.
#[derive(Clone, Debug)]
pub struct Node {
    pub position: Position,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub enum Value {
    Scalar(Scalar, Rc<str>),
    List(Rc<[Node]>),
    Mapping(Rc<[Entry]>),
}

#[derive(Debug)]
pub struct Entry {
    pub key: Rc<str>,
    pub key_position: Position,
    pub value: Node,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Null,
    Boolean(bool),
    /// Saturates, since every field has a far smaller range.
    Integer(i64),
    Float,
    String,
}

impl Scalar {
    /// The type of `text` when it has neither quotes nor a tag.
    pub fn of_plain(text: &str) -> Self {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Self::Null,
            "true" | "True" | "TRUE" => Self::Boolean(true),
            "false" | "False" | "FALSE" => Self::Boolean(false),
            _ if let Some(value) = integer(text) => Self::Integer(value),
            _ if is_float(text) => Self::Float,
            _ => Self::String,
        }
    }
}

impl Value {
    pub fn describe(&self) -> &'static str {
        match self {
            Self::Scalar(Scalar::Null, text) if text.is_empty() => "no value",
            Self::Scalar(Scalar::Null, _) => "null",
            Self::Scalar(Scalar::Boolean(_), _) => "a boolean",
            Self::Scalar(Scalar::Integer(_), _) => "an integer",
            Self::Scalar(Scalar::Float, _) => "a decimal number",
            Self::Scalar(Scalar::String, _) => "a string",
            Self::List(_) => "a list",
            Self::Mapping(_) => "a mapping",
        }
    }
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

fn integer(text: &str) -> Option<i64> {
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        _ => (unsigned(text), 10),
    };
    if digits.is_empty() || !digits.chars().all(|c| c.is_digit(radix)) {
        return None;
    }
    let size = i64::from_str_radix(digits, radix).unwrap_or(i64::MAX);
    Some(if text.starts_with('-') { -size } else { size })
}

fn is_float(text: &str) -> bool {
    // Rust has the same grammar, but for the words `inf` and `nan`.
    let numeric = unsigned(text).starts_with(|c: char| c.is_ascii_digit() || c == '.');
    (numeric && text.parse::<f64>().is_ok())
        || matches!(unsigned(text), ".inf" | ".Inf" | ".INF")
        || matches!(text, ".nan" | ".NaN" | ".NAN")
}
