//! What is wrong with a document, and where.

use std::fmt::{self, Write};

use cyberboar_runtime::secrets::redact;

/// How many characters of a line are shown on each side of the column at fault.
const REACH: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    TooLarge,
    TooDeep,
    Syntax,
    Empty,
    MultipleDocuments,
    YamlFeature,
    ApiVersion,
    Kind,
    Schema,
    Pattern,
}

impl Code {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::TooLarge => "tooLarge",
            Self::TooDeep => "tooDeep",
            Self::Syntax => "syntax",
            Self::Empty => "empty",
            Self::MultipleDocuments => "multipleDocuments",
            Self::YamlFeature => "yamlFeature",
            Self::ApiVersion => "apiVersion",
            Self::Kind => "kind",
            Self::Schema => "schema",
            Self::Pattern => "pattern",
        }
    }
}

/// Both count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub(super) fn after(text: &str) -> Self {
        let (index, last) = lines(text).enumerate().last().unwrap_or_default();
        Self { line: index + 1, column: last.chars().count() + 1 }
    }

    pub(super) fn line_in(self, text: &str) -> &str {
        lines(text).nth(self.line.saturating_sub(1)).unwrap_or_default()
    }
}

/// YAML ends a line with LF, CRLF or CR.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|part| part.split(['\r', '\n']))
}

/// Displays as one line, `<code> at <path>: <message> (line L, column C)`, which is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    code: Code,
    path: String,
    message: String,
    position: Option<Position>,
    excerpt: Option<Box<Excerpt>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Excerpt {
    text: String,
    /// The characters of `text` before the fault.
    offset: usize,
}

impl Error {
    pub fn new(code: Code, message: impl AsRef<str>) -> Self {
        let message = printable(redact(message.as_ref()).chars());
        Self { code, path: String::new(), message, position: None, excerpt: None }
    }

    pub fn with_code(self, code: Code) -> Self {
        Self { code, ..self }
    }

    pub fn with_path(self, path: &str) -> Self {
        Self { path: printable(path.chars()), ..self }
    }

    pub(super) fn at(self, position: Position) -> Self {
        Self { position: Some(position), ..self }
    }

    /// Keeps the line at fault from `text`.
    pub(super) fn quoting(self, text: &str) -> Self {
        let excerpt =
            self.position.and_then(|position| Excerpt::new(position.line_in(text), position.column));
        Self { excerpt: excerpt.map(Box::new), ..self }
    }

    pub fn code(&self) -> Code {
        self.code
    }

    /// Such as `spec.files.deny[1]`.
    pub fn path(&self) -> Option<&str> {
        Some(self.path.as_str()).filter(|path| !path.is_empty())
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    pub fn position(&self) -> Option<Position> {
        self.position
    }

    /// The headline, the place in `file` and the text there, without a final newline.
    pub fn render(&self, file: &str) -> String {
        let mut report = format!("{}\n  --> {}", self.headline(), printable(file.chars()));
        if let Some(Position { line, column }) = self.position {
            let _ = write!(report, ":{line}:{column}");
            if let Some(Excerpt { text, offset }) = self.excerpt.as_deref() {
                let gutter = line.to_string().len().max(2);
                let _ = write!(report, "\n{line:>gutter$} | {text}\n{:gutter$} | {:offset$}^", "", "");
            }
        }
        report
    }

    fn headline(&self) -> String {
        match self.path() {
            Some(path) => format!("{} at {path}: {}", self.code.as_str(), self.message),
            None => format!("{}: {}", self.code.as_str(), self.message),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        self.position.map_or(Ok(()), |Position { line, column }| write!(f, " (line {line}, column {column})"))
    }
}

impl std::error::Error for Error {}

impl Excerpt {
    fn new(line: &str, column: usize) -> Option<Self> {
        let shown = redact(line);
        // Columns after a redaction have moved, so the mark stops at it.
        let offset = line.chars().zip(shown.chars()).take(column - 1).take_while(|(a, b)| a == b).count();
        let skipped = offset.saturating_sub(REACH);
        let mut rest = shown.chars().skip(skipped);
        let mut text = String::from(if skipped > 0 { "..." } else { "" });
        text += &printable(rest.by_ref().take(offset - skipped));
        let offset = text.chars().count();
        text += &printable(rest.by_ref().take(REACH));
        text += if rest.next().is_some() { "..." } else { "" };
        (!text.is_empty()).then_some(Self { text, offset })
    }
}

/// Escapes what a terminal would act on or hide.
fn printable(chars: impl Iterator<Item = char>) -> String {
    let mut text = String::new();
    for c in chars {
        match c {
            '"' | '\'' | '\\' => text.push(c),
            _ => text.extend(c.escape_debug()),
        }
    }
    text
}
