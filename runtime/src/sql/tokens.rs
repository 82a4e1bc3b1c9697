//! The library's tokeniser, set up for each dialect.

use sqlparser::tokenizer::{Location, Token as Raw, TokenWithSpan, Tokenizer};

use super::Dialect::{self, BigQuery, Databricks, MySql, Postgres, Snowflake, Sqlite};

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Word(String),
    /// A name in quotes, or a string in MySQL's double quotes.
    Quoted(String),
    Text(String),
    Number(String),
    Symbol(String),
}

impl Token {
    /// Whether this is one of the keywords or symbols, which are separated by spaces.
    pub fn is(&self, any: &str) -> bool {
        let (Self::Word(text) | Self::Symbol(text)) = self else { return false };
        any.as_bytes().split(|&b| b == b' ').any(|one| text.as_bytes().eq_ignore_ascii_case(one))
    }

    pub fn is_name(&self) -> bool {
        matches!(self, Self::Word(_) | Self::Quoted(_))
    }

    pub fn new(raw: Raw) -> Self {
        match raw {
            Raw::Word(word) if word.quote_style.is_none() => Self::Word(word.value),
            Raw::Word(word) => Self::Quoted(word.value),
            Raw::Number(digits, _) => Self::Number(digits),
            Raw::DollarQuotedString(text) => Self::Text(text.value),
            Raw::SingleQuotedString(text)
            | Raw::DoubleQuotedString(text)
            | Raw::TripleSingleQuotedString(text)
            | Raw::TripleDoubleQuotedString(text)
            | Raw::EscapedStringLiteral(text)
            | Raw::UnicodeStringLiteral(text)
            | Raw::NationalStringLiteral(text)
            | Raw::SingleQuotedRawStringLiteral(text)
            | Raw::DoubleQuotedRawStringLiteral(text)
            | Raw::TripleSingleQuotedRawStringLiteral(text)
            | Raw::TripleDoubleQuotedRawStringLiteral(text) => Self::Text(text),
            other => Self::Symbol(other.to_string()),
        }
    }
}

/// The library's own dialects would link its whole parser.
#[derive(Debug)]
pub struct Quoting {
    pub dialect: Dialect,
    pub dollar_strings: bool,
}

impl sqlparser::dialect::Dialect for Quoting {
    fn dialect(&self) -> std::any::TypeId {
        use std::any::TypeId;
        // The tokeniser asks for these by type: `//` comments, and raw strings.
        match self.dialect {
            Snowflake => TypeId::of::<sqlparser::dialect::SnowflakeDialect>(),
            BigQuery | Databricks => TypeId::of::<sqlparser::dialect::BigQueryDialect>(),
            _ => TypeId::of::<Self>(),
        }
    }

    fn is_identifier_start(&self, c: char) -> bool {
        c.is_alphabetic() || c == '_' || c == '\0' || !c.is_ascii()
    }

    fn is_identifier_part(&self, c: char) -> bool {
        self.is_identifier_start(c) || c.is_ascii_digit() || (c == '$' && self.dollar_strings)
    }

    fn is_delimited_identifier_start(&self, c: char) -> bool {
        match self.dialect {
            Postgres | Snowflake => c == '"',
            Sqlite => matches!(c, '"' | '`' | '['),
            MySql | BigQuery | Databricks => c == '`',
        }
    }

    fn supports_dollar_placeholder(&self) -> bool {
        !self.dollar_strings
    }

    fn supports_string_literal_backslash_escape(&self) -> bool {
        !matches!(self.dialect, Postgres | Sqlite)
    }

    fn supports_string_escape_constant(&self) -> bool {
        self.dialect == Postgres
    }

    fn supports_triple_quoted_string(&self) -> bool {
        self.dialect == BigQuery
    }

    fn supports_nested_comments(&self) -> bool {
        matches!(self.dialect, Postgres | Databricks)
    }

    fn supports_hash_comment(&self) -> bool {
        matches!(self.dialect, MySql | BigQuery)
    }

    fn requires_single_line_comment_whitespace(&self) -> bool {
        self.dialect == MySql
    }
}

/// The tokens of `text` up to the first that is malformed or unfinished, and whether that was all.
pub fn read(text: &str, quoting: &Quoting) -> (Vec<TokenWithSpan>, bool) {
    let mut tokens = Vec::new();
    let whole = Tokenizer::new(quoting, text).tokenize_with_location_into_buf(&mut tokens).is_ok();
    (tokens, whole)
}

pub fn offset(text: &str, location: Location) -> usize {
    let lines = text.split_inclusive('\n').take(location.line.saturating_sub(1) as usize);
    let start: usize = lines.map(str::len).sum();
    start
        + text[start..]
            .chars()
            .take(location.column.saturating_sub(1) as usize)
            .map(char::len_utf8)
            .sum::<usize>()
}
