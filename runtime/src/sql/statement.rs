//! Finds the hazards among the tokens of one statement.

use super::condition::{Tokens, is_always_true};
use super::script::Script;
use super::tokens::Token;
use super::{Dialect, Hazard, HazardKind};

/// What can stand just before a statement nested in another.
const LEADS: &str = "( ) BEGIN ATOMIC THEN ELSE LOOP DO REPEAT AS ANALYZE ANALYSE VERBOSE TREE JSON FOR";
/// What `ALTER TABLE` can drop without losing data.
const NOT_COLUMNS: &str = "CONSTRAINT INDEX KEY PRIMARY FOREIGN UNIQUE CHECK DEFAULT NOT IDENTITY EXPRESSION \
                           CLUSTERING SEARCH ROW ALL MASK FEATURE SYSTEM PERIOD";
const HEAD_WORDS: usize = 8;

impl Script {
    pub fn statement(&mut self, tokens: &[Token]) {
        let Some(first) = tokens.first() else { return };
        if first.is("GRANT REVOKE") || (first.is("EXPLAIN DESCRIBE DESC") && !analyzes(tokens)) {
            return;
        }
        self.follow_transaction(tokens);
        if self.clears_temporary(tokens) {
            return;
        }
        if matches!(first, Token::Word(word) if word.starts_with('\0')) {
            // It may be a `COMMIT`.
            self.transaction = None;
            self.found.push(Hazard { kind: HazardKind::Computed, head: head(tokens) });
        }
        let (tokens, mut altered) = (Tokens::new(tokens), None);
        // Each string is run once, whatever the number of words before it that could run it.
        let mut has_run = false;
        for at in 0..tokens.all.len() {
            let Token::Word(word) = &tokens.all[at] else { continue };
            let rest = &tokens.all[at..];
            if tokens.is(at, "ALTER") {
                altered = Some(at);
            }
            if let Some(kind) = destruction(&tokens, at, altered).or_else(|| access(&tokens, at)) {
                self.found.push(Hazard { kind, head: head(&tokens.all[altered.unwrap_or(at)..]) });
            } else if !has_run && runs_text(&tokens, at) {
                has_run = true;
                self.run_built(&rest[1..]);
            } else if !self.routines.is_empty()
                && tokens.is(at + 1, "(")
                && !first.is("CREATE DROP ALTER COMMENT")
            {
                self.found.extend(self.routines.remove(&word.to_lowercase()).unwrap_or_default());
            }
        }
        if first.is("CREATE") {
            self.define_routine(tokens.all);
        }
        self.rows_follow |=
            first.is("COPY") && tokens.all.windows(2).any(|pair| pair[0].is("FROM") && pair[1].is("STDIN"));
    }

    /// What a transaction destroys is not lost if it is rolled back. In MySQL that depends on the table.
    fn follow_transaction(&mut self, tokens: &[Token]) {
        let is_bare = tokens[1..].iter().all(|token| token.is("TRANSACTION WORK"));
        let can_undo = matches!(self.quoting.dialect, Dialect::Postgres | Dialect::Sqlite);
        if tokens[0].is("BEGIN START") && is_bare && can_undo {
            self.transaction.get_or_insert(self.found.len());
        } else if tokens[0].is("COMMIT END ROLLBACK ABORT PREPARE")
            && let Some(start) = self.transaction.take()
            && tokens[0].is("ROLLBACK")
            && is_bare
        {
            use HazardKind::{DeleteAll, DropColumn, DropTable, Truncate, UpdateAll};
            let mut inside = self.found.split_off(start.min(self.found.len()));
            inside.retain(|found| {
                !matches!(found.kind, DeleteAll | UpdateAll | Truncate | DropTable | DropColumn)
            });
            self.found.extend(inside);
        }
    }

    /// Notes a new temporary table, and says whether the statement only drops or empties one.
    fn clears_temporary(&mut self, tokens: &[Token]) -> bool {
        let plain: Vec<_> =
            tokens.iter().filter(|token| !token.is("IF NOT EXISTS TABLE FROM")).take(3).collect();
        match plain[..] {
            [create, kind, name]
                if create.is("CREATE") && kind.is("TEMP TEMPORARY") && self.temporary.len() < 256 =>
            {
                self.temporary.push(name.clone());
                false
            }
            [verb, name] if verb.is("DROP TRUNCATE DELETE") && self.temporary.contains(name) => {
                self.temporary.retain(|other| other != name || !verb.is("DROP"));
                true
            }
            _ => false,
        }
    }

    /// Runs the text that an expression builds from strings, other values and `format`.
    pub fn run_built(&mut self, tokens: &[Token]) {
        let mut text = String::new();
        for token in tokens.iter().take_while(|token| !token.is(", USING INTO")) {
            match token {
                Token::Text(part) => {
                    text += &part.replace("%I", "\0").replace("%s", "\0").replace("%L", "\0")
                }
                Token::Word(_) | Token::Quoted(_) if !text.is_empty() && token.is("FROM LANGUAGE") => break,
                Token::Word(_) | Token::Quoted(_) if !text.is_empty() => text.push('\0'),
                _ => {}
            }
        }
        self.run(&text);
    }

    /// A body in quotes does nothing until it is called.
    fn define_routine(&mut self, tokens: &[Token]) {
        let Some(open) = tokens.iter().position(|token| token.is("(")) else { return };
        let body = tokens.windows(2).find_map(|pair| match pair {
            [before, Token::Text(body)] if before.is("AS") => Some(body),
            _ => None,
        });
        if let (Some(body), [.., Token::Word(name) | Token::Quoted(name)]) = (body, &tokens[..open]) {
            let outer = std::mem::take(&mut self.found);
            self.run(body);
            self.routines.insert(name.to_lowercase(), std::mem::replace(&mut self.found, outer));
        }
    }
}

fn head(tokens: &[Token]) -> String {
    let mut head = String::new();
    for token in tokens.iter().take(HEAD_WORDS).take_while(|token| !token.is("( )")) {
        let text = match token {
            Token::Word(text) | Token::Quoted(text) | Token::Number(text) => text,
            Token::Symbol(text) if !text.contains(['\'', '"']) => text,
            _ => "'…'",
        };
        if !head.is_empty() && !head.ends_with('.') && !token.is(". ,") {
            head.push(' ');
        }
        head.extend(text.chars().take(64).map(|c| if c.is_control() { '?' } else { c }));
    }
    head
}

fn analyzes(tokens: &[Token]) -> bool {
    let options = tokens.windows(2).take_while(|pair| !pair[0].is("SELECT WITH DELETE UPDATE INSERT MERGE"));
    options.into_iter().any(|pair| {
        pair[0].is("ANALYZE ANALYSE") && !pair[1].is("FALSE OFF") && pair[1] != Token::Number("0".into())
    })
}

fn starts_statement(tokens: &Tokens, at: usize) -> bool {
    at == 0
        || tokens.is(at - 1, LEADS)
        || matches!(&tokens.all[at - 1], Token::Word(word) if word.contains('\0'))
}

fn runs_text(tokens: &Tokens, at: usize) -> bool {
    match at {
        0 if tokens.is(0, "DO") => true,
        2 if tokens.is(0, "PREPARE") => tokens.is(2, "FROM"),
        _ => {
            tokens.is(at, "EXECUTE")
                && starts_statement(tokens, at)
                && !tokens.is(at + 1, "FUNCTION PROCEDURE")
        }
    }
}

/// `altered` is where the `ALTER` that we are in starts.
fn destruction(tokens: &Tokens, at: usize, altered: Option<usize>) -> Option<HazardKind> {
    let next = tokens.all.get(at + 1)?;
    if tokens.is(at, "DROP") {
        return match altered {
            Some(start) if !tokens.is(start + 1, "TABLE") || next.is(NOT_COLUMNS) => None,
            Some(_) if next.is("PARTITION") => Some(HazardKind::Truncate),
            Some(_) => next.is_name().then_some(HazardKind::DropColumn),
            None if next.is("DATABASE CATALOG") && !tokens.is(at + 2, "ROLE") => {
                Some(HazardKind::DropDatabase)
            }
            None if next.is("SCHEMA") => Some(HazardKind::DropSchema),
            None if next.is("TABLE TABLES OWNED") => Some(HazardKind::DropTable),
            None if next.is("ICEBERG DYNAMIC HYBRID SNAPSHOT") => Some(HazardKind::DropTable),
            None => {
                matches!(next, Token::Word(word) if word.starts_with('\0')).then_some(HazardKind::Computed)
            }
        };
    }
    if tokens.is(at, "REPLACE") && at > 0 && tokens.is(at - 1, "OR") {
        return [("DATABASE", HazardKind::DropDatabase), ("SCHEMA", HazardKind::DropSchema)]
            .into_iter()
            .find_map(|(object, kind)| next.is(object).then_some(kind));
    }
    if !tokens.is(at, "TRUNCATE DELETE UPDATE") || !(next.is_name() || matches!(next, Token::Text(_))) {
        return None;
    }
    if tokens.is(at, "TRUNCATE") {
        let is_command =
            starts_statement(tokens, at) && !next.is("FROM ON OR") && !tokens.is(at.wrapping_sub(1), "( AS");
        return (is_command || next.is("TABLE PARTITION")).then_some(HazardKind::Truncate);
    }
    // These are clauses of MERGE, an upsert, a lock or a policy.
    let is_clause = next.is("SET WHEN WHERE RETURNING OF NOWAIT SKIP TO USING ON")
        || tokens.is(at.wrapping_sub(1), "FOR");
    let is_delete = tokens.is(at, "DELETE");
    if is_clause
        || !(starts_statement(tokens, at) || (is_delete && next.is("FROM") && !tokens.is(0, "SELECT")))
    {
        return None;
    }
    let is_whole = is_unbounded(
        tokens,
        at,
        if is_delete && (at == 0 || next.is("FROM")) {
            None
        } else {
            Some(if is_delete { "FROM" } else { "SET" })
        },
    );
    is_whole.then_some(if is_delete { HazardKind::DeleteAll } else { HazardKind::UpdateAll })
}

/// Whether the `DELETE` or `UPDATE` at `start` reaches every row. Without the word `needs` it is neither.
fn is_unbounded(tokens: &Tokens, start: usize, mut needs: Option<&str>) -> bool {
    let (mut condition, mut end, mut joined) = (None, start + 1, false);
    for at in tokens.outermost(start + 1..tokens.all.len()) {
        let starts_another =
            tokens.is(at, "DELETE UPDATE") && (starts_statement(tokens, at) || tokens.is(at + 1, "FROM"));
        if tokens.is(at, ") RETURNING") || starts_another {
            break;
        }
        if tokens.is(at, "LIMIT")
            && matches!(tokens.all.get(at + 1), Some(Token::Number(rows)) if rows.len() < 6)
        {
            return false;
        }
        needs = needs.filter(|word| !tokens.is(at, word));
        // Only a join to the table being changed leaves rows out.
        joined |= tokens.is(at, "JOIN")
            && !tokens.is(at - 1, "LEFT OUTER CROSS")
            && !(start..at).rev().take(8).any(|before| tokens.is(before, "USING"));
        match &mut condition {
            None if tokens.is(at, "WHERE") => condition = Some((at + 1, None)),
            Some((_, stop @ None)) if tokens.is(at, "ORDER LIMIT") => *stop = Some(at),
            _ => {}
        }
        end = tokens.after(at);
    }
    needs.is_none()
        && !joined
        && condition.is_none_or(|(from, stop)| is_always_true(tokens, from..stop.unwrap_or(end)))
}

/// Statements and functions that name a file or a program.
fn access(tokens: &Tokens, at: usize) -> Option<HazardKind> {
    let is_call = tokens.is(at + 1, "(");
    let operand = match tokens.all.get(at + 1 + usize::from(is_call))? {
        Token::Text(text) => text.clone(),
        Token::Word(word) if tokens.is(0, "COPY") && tokens.is(at, "FROM TO") && !is_call => {
            // psql's `\copy` takes a name without quotes, which falls into several tokens.
            let is_stream = Token::Word(word.clone()).is("STDIN STDOUT PSTDIN PSTDOUT PROGRAM");
            bare_path(&tokens.all[at + 1..]).filter(|_| !is_stream)?
        }
        Token::Symbol(_) if tokens.is(0, "COPY") && tokens.is(at, "FROM TO") && !is_call => {
            bare_path(&tokens.all[at + 1..])?
        }
        _ => return None,
    };
    let copies = tokens.is(0, "COPY") && !tokens.is(1, "INTO") && !is_call && tokens.is_outermost(at);
    type Kind = fn(String) -> HazardKind;
    let kinds: [(bool, Kind); 5] = [
        (copies && tokens.is(at, "PROGRAM"), HazardKind::Shell),
        (copies && tokens.is(at, "FROM"), HazardKind::ReadsFile),
        (copies && tokens.is(at, "TO"), HazardKind::WritesFile),
        (
            tokens.is(at, "INFILE readfile load_file pg_read_file pg_read_binary_file lo_import"),
            HazardKind::ReadsFile,
        ),
        (tokens.is(at, "OUTFILE DUMPFILE writefile"), HazardKind::WritesFile),
    ];
    kinds.into_iter().find(|kind| kind.0).map(|kind| kind.1(operand))
}

/// Joins tokens up to where two names meet.
fn bare_path(tokens: &[Token]) -> Option<String> {
    let mut path = String::new();
    for (at, token) in tokens.iter().enumerate().take(256) {
        match token {
            Token::Word(_) if at > 0 && tokens[at - 1].is_name() => break,
            Token::Word(text) | Token::Number(text) | Token::Symbol(text) if text != "(" => path += text,
            _ => break,
        }
    }
    Some(path).filter(|path| !path.is_empty())
}
