//! The commands of psql, mysql and sqlite3 that name a file or a shell command.

use super::script::Script;
use super::tokens::Token;
use super::{Dialect, Hazard, HazardKind};

#[derive(Clone, Copy)]
enum Takes {
    Shell,
    Script,
    Input,
    Output,
}

/// sqlite3 accepts any prefix of a name that is at least this long.
const SQLITE: [(&str, usize, Takes); 10] = [
    ("shell", 2, Takes::Shell),
    ("system", 2, Takes::Shell),
    ("read", 3, Takes::Script),
    ("import", 2, Takes::Input),
    ("restore", 3, Takes::Input),
    ("output", 1, Takes::Output),
    ("once", 2, Takes::Output),
    ("backup", 3, Takes::Output),
    ("save", 3, Takes::Output),
    ("log", 3, Takes::Output),
];

/// Splits off a word, which may be in quotes.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    match text.chars().next() {
        Some(quote @ ('\'' | '"')) => text[1..].split_once(quote).unwrap_or((&text[1..], "")),
        _ => text.split_once(char::is_whitespace).unwrap_or((text, "")),
    }
}

impl Script {
    pub fn is_word_command(&self, word: &str) -> bool {
        self.quoting.dialect == Dialect::MySql && Token::Word(word.into()).is("system source tee pager")
    }

    /// Reads the client command, if any, that starts a line between statements, and returns its length.
    pub fn line_command(&mut self, whole: &str) -> Option<usize> {
        let line = whole.trim();
        let (name, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match self.quoting.dialect {
            Dialect::Sqlite if line.starts_with(['.', '#']) => {
                let (name, argument) = first_word(line.strip_prefix('.').unwrap_or_default());
                if let Some(&(full, _, takes)) =
                    SQLITE.iter().find(|row| name.len() >= row.1 && row.0.starts_with(name))
                {
                    self.sqlite_command(full, takes, argument);
                }
            }
            Dialect::MySql if name.eq_ignore_ascii_case("delimiter") => {
                self.delimiter =
                    Some(first_word(argument).0.to_owned()).filter(|new| !matches!(&**new, ";" | ""));
                self.quoting.dollar_strings = false;
            }
            Dialect::MySql if self.is_word_command(name) => {
                let name = name.to_ascii_lowercase();
                let (file, more) = argument.split_once(';').unwrap_or((argument, ""));
                match &*name {
                    "source" => self.report(&name, Takes::Script, file),
                    "tee" => self.report(&name, Takes::Output, file),
                    _ => self.report(&name, Takes::Shell, argument),
                }
                return Some(whole.trim_end().len() - more.len());
            }
            Dialect::Snowflake if matches!(name, "!source" | "!load") => {
                self.report(name, Takes::Script, argument)
            }
            Dialect::Snowflake if name == "!system" => self.report(name, Takes::Shell, argument),
            _ => return None,
        }
        Some(whole.len())
    }

    fn sqlite_command(&mut self, name: &str, takes: Takes, mut argument: &str) {
        self.transaction = None;
        let head = format!(".{name}");
        if let Takes::Shell = takes {
            let (only, rest) = first_word(argument);
            return self.report(&head, takes, if rest.trim().is_empty() { only } else { argument });
        }
        let mut operands = Vec::new();
        while !argument.trim().is_empty() {
            if argument.trim_start().starts_with('|') {
                return self.report(&head, takes, argument);
            }
            let word;
            (word, argument) = first_word(argument);
            operands.extend(Some(word).filter(|word| !word.starts_with('-')));
        }
        // The file comes last, but for `.import FILE TABLE`.
        let file = operands.iter().rev().nth(usize::from(name == "import"));
        if let Some(file) = file.filter(|file| !matches!(**file, "stdout" | "stderr" | "off" | "on")) {
            self.report(&head, takes, &format!("'{file}'"));
        }
    }

    /// Reads the command at the start of `line`, and returns its length.
    pub fn backslash_command(&mut self, line: &str) -> usize {
        let body = &line[1..];
        let letters = body.bytes().take_while(|b| b.is_ascii_alphabetic() || *b == b'_').count();
        let (name, argument) = match self.quoting.dialect {
            Dialect::Postgres if letters > 0 => body.split_at(letters),
            Dialect::Postgres | Dialect::MySql => body.split_at(body.ceil_char_boundary(1)),
            _ => return 1,
        };
        let head = format!("\\{name}");
        // It may connect anew or run more SQL, after which a `ROLLBACK` proves nothing.
        self.transaction.take_if(|_| !matches!(name, "echo" | "timing" | "x"));
        let is_psql = self.quoting.dialect == Dialect::Postgres;
        if is_psql && name == "gexec" {
            let query = std::mem::take(&mut self.pending);
            self.run_built(query.get(1..).unwrap_or_default());
            self.pending = query;
        }
        if name.starts_with(['g', 'G', ';']) || name == "watch" {
            self.end_statement();
        }
        let takes = match (is_psql, name) {
            (_, "!") | (false, "P") => Some(Takes::Shell),
            (true, "i" | "ir" | "include" | "include_relative") | (false, ".") => Some(Takes::Script),
            (true, "o" | "out" | "g" | "gx" | "w" | "write") | (false, "T") => Some(Takes::Output),
            (true, "copy") => {
                self.run(&format!("copy {argument}"));
                return line.len();
            }
            (true, ";" | "\\") | (false, _) => return head.len(),
            _ => None,
        };
        // A shell command takes the whole line. Otherwise psql reads on from the next backslash.
        let is_whole = matches!(takes, Some(Takes::Shell)) || argument.trim_start().starts_with('|');
        let end = if is_psql { argument.find('\\').filter(|_| !is_whole) } else { argument.find(';') };
        let argument = &argument[..end.unwrap_or(argument.len())];
        if let Some(takes) = takes {
            self.report(&head, takes, argument);
        }
        if is_psql && !is_whole {
            argument
                .split('`')
                .skip(1)
                .step_by(2)
                .for_each(|command| self.report(&head, Takes::Shell, command));
        }
        head.len() + argument.len()
    }

    fn report(&mut self, head: &str, takes: Takes, argument: &str) {
        let (argument, file) = (argument.trim(), first_word(argument).0);
        let kind = match (takes, argument.strip_prefix('|').or(file.strip_prefix('|'))) {
            _ if file.is_empty() && argument.len() <= 2 => return,
            (Takes::Shell, _) => HazardKind::Shell(argument.into()),
            (_, Some(command)) => HazardKind::Shell(command.trim().into()),
            (Takes::Script, _) => HazardKind::RunsFile(file.into()),
            (Takes::Input, _) => HazardKind::ReadsFile(file.into()),
            (Takes::Output, _) => HazardKind::WritesFile(file.into()),
        };
        self.found.push(Hazard { kind, head: head.into() });
    }
}
