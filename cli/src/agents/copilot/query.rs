//! Queries on Copilot's own session databases, SQLite or DuckDB: harmless unless they can name a file.

use crate::agents::tools::{Actions, uncheckable};
use crate::agents::{Call, Fields};

/// Statements and functions that open a file or run text as SQL.
const WORDS: &[&str] = &[
    "attach",
    "copy",
    "edit",
    "export",
    "fsdir",
    "getenv",
    "glob",
    "import",
    "install",
    "load",
    "load_extension",
    "query",
    "query_table",
    "readfile",
    "sniff_csv",
    "st_read",
    "vacuum",
    "writefile",
    "zipfile",
];
/// Among [`WORDS`], those that are also operators or likely column names, and count only when called.
const ONLY_CALLED: &[&str] = &["edit", "glob", "query"];
/// DuckDB reads a file whose name stands where a table's would.
const BEFORE_TABLE: &[&str] =
    &["from", "join", "table", "describe", "summarize", "show", "pivot", "unpivot", "using"];
const DATA_FILES: &[&str] =
    &["csv", "tsv", "json", "jsonl", "ndjson", "parquet", "xlsx", "gz", "zst", "db", "duckdb"];

const MAX_QUERY: usize = 1 << 20;

#[derive(PartialEq)]
enum Token<'a> {
    Word(&'a str),
    Quoted(&'a str),
    Mark(char),
}

pub fn actions<'a>(input: Fields<'a>, call: &Call<'a>) -> Actions<'a> {
    let query = input.optional_text("query")?.unwrap_or_default().to_lowercase();
    if query.len() > MAX_QUERY {
        return Err(uncheckable(call.tool, "this query is over 1 MiB"));
    }
    // The `sql` tool is always SQLite, where a table is never a file.
    let is_safe = tokens(&query)
        .is_some_and(|tokens| !opens_file(&tokens) && (call.tool == "sql" || !scans_file(&tokens)));
    if is_safe { Ok(Vec::new()) } else { Err(uncheckable(call.tool, "this query could name a file")) }
}

fn opens_file(tokens: &[Token<'_>]) -> bool {
    tokens.iter().enumerate().any(|(index, token)| {
        let is_called = tokens.get(index + 1) == Some(&Token::Mark('('));
        let name = match token {
            Token::Word(word) => word.rsplit('.').next().unwrap_or(word),
            Token::Quoted(name) if is_called => name,
            _ => return false,
        };
        let is_reader = name.starts_with("read_")
            || name.starts_with("parquet_")
            || name.ends_with("_scan")
            || name.ends_with("_sql");
        (is_reader && is_called) || (WORDS.contains(&name) && (is_called || !ONLY_CALLED.contains(&name)))
    })
}

fn scans_file(tokens: &[Token<'_>]) -> bool {
    tokens.windows(2).any(|pair| {
        let starts_table = matches!(pair[0], Token::Word(word) if BEFORE_TABLE.contains(&word));
        let is_data =
            |name: &str| name.rsplit_once('.').is_some_and(|(_, ending)| DATA_FILES.contains(&ending));
        match pair[1] {
            Token::Quoted(name) if starts_table && name.contains(['.', '/']) => true,
            Token::Quoted(name) | Token::Word(name) => {
                (starts_table || matches!(pair[0], Token::Mark(',' | '(' | '.'))) && is_data(name)
            }
            Token::Mark(_) => false,
        }
    })
}

/// `None` for quoting or comments that the two engines read differently.
fn tokens(mut rest: &str) -> Option<Vec<Token<'_>>> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.';
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '$' | '`' | '[' => return None,
            '/' if rest.starts_with("/*") => return None,
            '-' if rest.starts_with("--") => {
                rest.find('\n').or(Some(rest.len())).filter(|&end| !rest[..end].trim_end().contains('\r'))?
            }
            '\'' | '"' => {
                let text = &rest[1..=rest[1..].find(first)?];
                if tokens.last() == Some(&Token::Word("e")) && text.contains('\\') {
                    return None;
                }
                tokens.push(Token::Quoted(text));
                text.len() + 2
            }
            _ if is_word(first) => {
                let word = rest.split(|c| !is_word(c)).next()?;
                tokens.push(if word == "." { Token::Mark('.') } else { Token::Word(word) });
                word.len()
            }
            _ => {
                tokens.extend((first.is_ascii_graphic()).then_some(Token::Mark(first)));
                first.len_utf8()
            }
        };
        rest = &rest[length..];
    }
    Some(tokens)
}
