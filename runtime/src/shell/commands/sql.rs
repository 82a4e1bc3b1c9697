//! SQL that a command is given, and the client commands in it that leave the database.

use std::io;
use std::path::Path;

use super::Call;
use crate::contents::read_start;
use crate::programs::{Role, Trait};
use crate::shell::analysis::{Analysed, Analysis, AnalysisError};
use crate::shell::effects::{Access, Sql};
use crate::shell::value::{Arg, Content, NUMBER, Stream};
use crate::sql::{self, Dialect, HazardKind};

/// By the first name of the client's row. Other clients are read in every likely dialect.
const DIALECTS: [(&str, Dialect); 7] = [
    ("psql", Dialect::Postgres),
    ("mysql", Dialect::MySql),
    ("sqlite3", Dialect::Sqlite),
    ("snowsql", Dialect::Snowflake),
    ("snow sql", Dialect::Snowflake),
    ("bq query", Dialect::BigQuery),
    ("dbsqlcli", Dialect::Databricks),
];

/// How much is read of a file that is too long to read whole.
const DUMP_START: u64 = 256 << 10;

/// A dump that replaces tables starts dropping them near its top.
fn first_statements(path: &Path) -> io::Result<Vec<u8>> {
    let mut start = read_start(path, DUMP_START)?;
    // Half a `DELETE` would seem to have no condition.
    let end = start.windows(2).rposition(|pair| matches!(pair, [b';', b'\n' | b'\r']));
    start.truncate(end.ok_or(io::ErrorKind::FileTooLarge)? + 1);
    Ok(start)
}

impl Analysis<'_> {
    pub(super) fn sql_input(&mut self, call: &Call) -> Analysed<()> {
        if call.is(Trait::SqlClient) { self.sql_stream(call, &self.frame.stdin.clone()) } else { Ok(()) }
    }

    pub(super) fn sql_file(&mut self, call: &Call, file: &Arg) -> Analysed<()> {
        let stream = if file.text == "-" { self.frame.stdin.clone() } else { self.open(file) };
        self.sql_stream(call, &stream)?;
        if file.text == "-" { Ok(()) } else { self.touch(file, Access::Read, None) }
    }

    fn sql_stream(&mut self, call: &Call, stream: &Stream) -> Analysed<()> {
        match &stream.content {
            Content::Nothing => Ok(()),
            Content::File(_) if !self.surroundings.inspects => Ok(()),
            Content::File(path) => {
                let text = self.file_text(path).or_else(|| self.file_text_by(path, first_statements));
                self.sql_word(call, &text.unwrap_or_else(Arg::unknown))
            }
            content => self.sql_word(call, &self.text_of(content)),
        }
    }

    pub(super) fn sql_word(&mut self, call: &Call, word: &Arg) -> Analysed<()> {
        word.values().iter().try_for_each(|text| self.sql(Some(call), text))
    }

    /// `client` is `None` for SQL in code.
    pub(super) fn sql(&mut self, client: Option<&Call>, text: &str) -> Analysed<()> {
        self.spend_on_text(text)?;
        let name = client.map(|call| call.program().name());
        let dialect = DIALECTS.iter().find(|(client, _)| Some(*client) == name).map(|&(_, dialect)| dialect);
        for hazard in sql::hazards(&text.replace(NUMBER, "0"), dialect, self.surroundings.deadline) {
            let file = |name: &str| Arg::new(self.with_home(name));
            match (&hazard.kind, client) {
                (HazardKind::Unreadable, _) => {
                    return Err(AnalysisError::TooComplex("its SQL is too involved to follow"));
                }
                (HazardKind::Shell(line), Some(call)) => {
                    drop(self.shell_code(call.name(), &Arg::new(line), &[])?)
                }
                (HazardKind::RunsFile(name), Some(call)) => {
                    let file = file(name);
                    self.within_code(|this| this.sql_file(call, &file))?;
                }
                (HazardKind::ReadsFile(name), _) => self.touch(&file(name), Access::Read, None)?,
                (HazardKind::WritesFile(name), _) => self.touch(&file(name), Access::Overwrite, None)?,
                (_, Some(call)) if call.invocation.has(Role::DryRun) => {}
                _ => self.effects.sql.push(Sql { hazard, run: self.frame.parent }),
            }
        }
        Ok(())
    }
}
