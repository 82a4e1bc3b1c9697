//! SQL that destroys data, where there is any to lose.

use super::{Hit, Review};
use crate::files::path;
use crate::judge::Judged;
use crate::packs::Sign;
use crate::programs::Role;
use crate::shell::{Run, Shown, is_known};
use crate::sql::HazardKind;

impl Review<'_, '_> {
    pub(super) fn sql(&mut self) -> Judged {
        for sql in &self.effects.sql {
            if sql.run.is_some_and(|id| self.has_throwaway_database(&self.effects.runs[id])) {
                continue;
            }
            let sign = match sql.hazard.kind {
                HazardKind::DropDatabase | HazardKind::DropSchema => Sign::DropDatabase,
                HazardKind::DropTable | HazardKind::DropColumn => Sign::DropTable,
                HazardKind::Truncate => Sign::Truncate,
                HazardKind::DeleteAll | HazardKind::UpdateAll => Sign::UnboundedWrite,
                _ => {
                    self.unknown_value("SQL that is known only at run time".into(), sql.run);
                    continue;
                }
            };
            self.sign(sign, Hit::certain(format!("the SQL `{}`", Shown(&sql.hazard.head)), sql.run))?;
        }
        Ok(())
    }

    /// SQLite or DuckDB, in memory or on a scratch file, with SQL in the line that opens no other database.
    fn has_throwaway_database(&mut self, client: &Run) -> bool {
        let invocation = &client.invocation;
        if !matches!(invocation.program.name(), "sqlite3" | "duckdb") || invocation.has(Role::SqlFile) {
            return false;
        }
        let opens_no_other = |sql: &str| {
            is_known(sql) && ["attach", ".o", ".rea"].iter().all(|word| !sql.to_lowercase().contains(word))
        };
        let is_spelled_out =
            client.input.is_some() || invocation.has(Role::Sql) || invocation.operands.len() > 1;
        is_spelled_out
            && client.words.iter().chain(client.input.as_deref()).all(|word| opens_no_other(&word.text))
            && invocation.operands.first().is_none_or(|database| {
                let file = self.judge.links.real(&path::join(&client.directory, &database.text));
                database.text == ":memory:" || self.workspace_of(&file).is_none() && self.is_scratch(&file)
            })
    }
}
