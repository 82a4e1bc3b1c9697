//! Finds the statements in a SQL script that destroy data, and the client commands that leave the database.
//!
//! It works on tokens. A full parser would add 2 MB to the binary, and what it refused would still
//! have to be read this way.

mod client;
mod condition;
mod script;
mod statement;
#[cfg(test)]
mod tests;
mod tokens;

use std::collections::HashSet;
use std::time::Instant;

/// A longer script is [`HazardKind::Unreadable`].
pub const MAX_SCRIPT: usize = 8 << 20;

/// Decides what is a string or a comment, and whose client commands apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Postgres,
    MySql,
    Sqlite,
    Snowflake,
    BigQuery,
    Databricks,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hazard {
    pub kind: HazardKind,
    /// The first few words of the statement. Strings are left out, as they may be secret.
    pub head: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum HazardKind {
    DropDatabase,
    DropSchema,
    DropTable,
    DropColumn,
    Truncate,
    /// With no `WHERE`, or one that every row meets.
    DeleteAll,
    UpdateAll,
    /// A command line for `sh`.
    Shell(String),
    /// A file of further SQL.
    RunsFile(String),
    ReadsFile(String),
    WritesFile(String),
    /// A statement that is known only at run time.
    Computed,
    /// The script is too long or too tangled to read to its end by the deadline. It must not pass.
    Unreadable,
}

/// The hazards of `text`, in which NUL stands for what is known only at run time.
///
/// Without a dialect, a hazard under any likely reading counts.
pub fn hazards(text: &str, dialect: Option<Dialect>, deadline: Instant) -> Vec<Hazard> {
    let mut found = Vec::new();
    let readings = [
        (Dialect::Postgres, true),
        (Dialect::MySql, true),
        (Dialect::Sqlite, true),
        (Dialect::BigQuery, text.contains("'''") || text.contains("\"\"\"")),
        (Dialect::Snowflake, text.contains("//")),
        (Dialect::Databricks, false),
    ];
    for (reading, _) in
        readings.into_iter().filter(|&(reading, likely)| dialect.map_or(likely, |d| d == reading))
    {
        found.extend(script::read(text.trim_start_matches('\u{feff}'), reading, dialect.is_some(), deadline));
    }
    let mut seen = HashSet::new();
    found.retain(|hazard| seen.insert(hazard.clone()));
    found
}
