//! Finds the paths, commands, URLs and SQL among the arguments of an MCP call.
//!
//! Servers share no schema, so the names of the tool and of its arguments are all there is to go by.

use std::path::Path;

use serde_json::Value;

use super::{Judge, Judged, Scope};
use crate::files::{Filter, glob, path};
use crate::shell::{self, Access, AnalysisError, Arg, Connection, Effects, FileEffect, Sql, Surroundings};
use crate::{McpCall, ShellState, sql};

/// The last word of the name of an argument that holds paths.
const PATH_WORDS: &str = "path paths file files filename filenames filepath filepaths pathname dir dirs directory \
    directories folder source src destination dest target from to cwd attachment attachments";
const COMMAND_NAMES: &str = "command commands cmd commandline cmdline shell bash shellcommand bashcommand shellscript \
    bashscript clicommand";
/// Beside a list of words, these name the program that is given them.
const PROGRAM_NAMES: &str = "command cmd program executable binary";
const DIRECTORY_NAMES: &str = "cwd workdir workingdir workingdirectory";
const SQL_NAMES: &str = "sql statement statements ddl";
/// An argument called `query` is SQL if the name of the server or the tool has one of these.
const DATABASE_WORDS: &str =
    "sql db database postgres pg maria supabase neon snowflake bigquery databricks query execute";
/// Arguments that say where a call takes effect, which may be production.
const PLACE_WORDS: &str =
    "host hostname server database connection url project profile context cluster namespace";
/// Arguments that finish a tool's name, as `action: delete` does.
const MANNER_NAMES: &str = "action operation method mode kind resourcetype";
/// Free text, which is no path whatever it looks like.
const TEXT_WORDS: &str =
    "content contents text body message description title pattern patterns query comment";

/// What a word of the tool's name says about its paths. The first row that fits counts.
const VERBS: [(&str, Access); 6] = [
    ("delete remove rm unlink trash", Access::Delete),
    ("move mv rename", Access::MoveAway),
    ("write overwrite", Access::Overwrite),
    ("create edit update append patch put save replace insert set download", Access::Modify),
    ("list ls tree stat info exists", Access::List),
    ("read get view open cat search grep fetch show upload", Access::Read),
];

#[derive(Clone, Copy)]
struct Tool<'a> {
    /// Where relative paths start.
    directory: &'a str,
    /// Its `script` is for a shell.
    is_shell: bool,
    access: Access,
    reads_trees: bool,
    is_database: bool,
}

/// The lower-case words of `snake_case`, `kebab-case` or `camelCase`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (previous, c) in " ".chars().chain(name.chars()).zip(name.chars()) {
        spaced.extend((previous.is_lowercase() && c.is_uppercase()).then_some(' '));
        spaced.push(if c.is_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// The words that say what is done and to what, and `unfiltered` for an empty filter.
fn manner(arguments: &Value) -> Vec<String> {
    let each = arguments.as_object().into_iter().flatten().flat_map(|(key, value)| match value {
        Value::String(text) if text.len() < 64 && is_among(MANNER_NAMES, &words(key).concat()) => words(text),
        Value::Object(filter) if key == "filter" && filter.is_empty() => vec!["unfiltered".into()],
        _ => Vec::new(),
    });
    each.collect()
}

fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

impl Judge<'_> {
    pub(super) fn arguments(&mut self, call: &McpCall<'_>, arguments: &Value) -> Judged {
        self.scope = Scope::Arguments;
        let (server, name) =
            (call.server.as_deref().unwrap_or_default(), call.tool.as_deref().unwrap_or_default());
        let name_words = words(name);
        let says = |list: &str| name_words.iter().any(|word| is_among(list, word));
        let both_names = [server, name].concat().to_lowercase();
        let tool = Tool {
            access: VERBS.iter().find(|(verbs, _)| says(verbs)).map_or(Access::Use, |&(_, access)| access),
            directory: self.places.cwd,
            is_shell: ["shell", "bash", "terminal"].iter().any(|word| both_names.contains(word)),
            reads_trees: says("grep archive zip upload copy")
                || says("search") && says("content contents text"),
            is_database: DATABASE_WORDS.split_whitespace().any(|word| both_names.contains(word)),
        };
        let mut effects = Effects { texts: vec![format!("server={server}")], ..Effects::default() };
        self.argument(tool, &[], arguments, &mut effects)?;
        self.effects(&effects)?;
        self.argument_secrets(arguments);
        self.tool_words([name_words, manner(arguments)].concat(), effects.texts)
    }

    fn argument(&mut self, tool: Tool<'_>, name: &[String], value: &Value, effects: &mut Effects) -> Judged {
        match value {
            Value::Object(members) => {
                let named = |names: &str| {
                    members
                        .iter()
                        .find(|(key, _)| is_among(names, &words(key).concat()))
                        .map(|(_, value)| value)
                };
                let directory = named(DIRECTORY_NAMES).and_then(Value::as_str);
                let directory = directory.and_then(|text| self.argument_file(tool, text, Access::List, None));
                effects.files.extend(directory.clone());
                let inner =
                    Tool { directory: directory.as_ref().map_or(tool.directory, |d| &d.path), ..tool };
                // `{"command": "git", "args": ["push"]}`
                let rest = named("args arguments argv").and_then(|rest| match rest {
                    Value::Array(items) => Some(quoted(items)),
                    other => other.as_str().map(String::from),
                });
                if let (Some(Value::String(program)), Some(rest)) = (named(PROGRAM_NAMES), rest) {
                    self.argument_command(inner, &format!("{program} {rest}"))?;
                }
                for (key, member) in members {
                    // `{"files": {"src/a.c": "…"}}`
                    if name.last().is_some_and(|last| is_among(PATH_WORDS, last)) && key.contains(['.', '/'])
                    {
                        self.argument_text(inner, name, key, effects)?;
                    }
                    let name = words(key);
                    let tool = if is_among(DIRECTORY_NAMES, &name.concat()) { tool } else { inner };
                    self.argument(tool, &name, member, effects)?;
                }
                Ok(())
            }
            Value::Array(items) if is_among("command cmd argv", &name.concat()) => {
                self.argument_command(tool, &quoted(items))
            }
            Value::Array(items) => items.iter().try_for_each(|item| self.argument(tool, name, item, effects)),
            Value::String(text) if !text.is_empty() => self.argument_text(tool, name, text, effects),
            _ => Ok(()),
        }
    }

    fn argument_text(
        &mut self,
        tool: Tool<'_>,
        name: &[String],
        text: &str,
        effects: &mut Effects,
    ) -> Judged {
        self.personal_numbers(text)?;
        let last = name.last().map_or("", String::as_str);
        if name.iter().any(|word| is_among(PLACE_WORDS, word)) {
            effects.texts.push(format!("{last}={text}"));
        }
        if is_among(COMMAND_NAMES, &name.concat()) || tool.is_shell && is_among("script code input", last) {
            return self.argument_command(tool, text);
        }
        if is_among(SQL_NAMES, last) || tool.is_database && last == "query" {
            let hazards = sql::hazards(text, None, self.context.deadline);
            if hazards.iter().any(|hazard| hazard.kind == sql::HazardKind::Unreadable) {
                return Err(AnalysisError::TooComplex("its SQL is too involved to follow").into());
            }
            effects.sql.extend(hazards.into_iter().map(|hazard| Sql { hazard, run: None }));
            return Ok(());
        }
        if is_among(TEXT_WORDS, last) || text.len() > path::LONGEST {
            return Ok(());
        }
        let from_url = path::from_file_url(text.trim().trim_start_matches("view-source:"));
        if from_url.is_none() && text.contains("://") {
            let host = shell::host_of(text).filter(|_| !text.trim().contains(char::is_whitespace));
            effects.connections.extend(host.map(|host| Connection {
                host,
                address: Arg::new(text),
                sends: false,
                run: None,
            }));
            // Taken for a path, it could climb out of its own first parts.
            if !text.contains("/../") {
                return Ok(());
            }
        }
        let looks_like_path =
            ["/", "~/", "./", "../"].iter().any(|start| text.starts_with(start)) && !text.contains('\n');
        let is_file = || text.contains(['.', '/']) && Path::new(tool.directory).join(text).is_file();
        if from_url.is_some() || looks_like_path || is_among(PATH_WORDS, last) || is_file() {
            let access = match name.first().map_or("", String::as_str) {
                "destination" | "dest" | "to" if tool.access != Access::List => Access::Replace,
                "output" | "out" | "save" => Access::Modify,
                _ => tool.access,
            };
            let below = (tool.reads_trees || matches!(access, Access::Delete | Access::MoveAway))
                .then(Filter::default);
            let written = from_url.as_deref().unwrap_or(text);
            let file = self.argument_file(tool, written, access, below);
            effects
                .files
                .extend(file.iter().flat_map(|file| self.wildcard_matches(file)).chain(file.clone()));
        }
        Ok(())
    }

    /// Some servers expand wildcards.
    fn wildcard_matches(&self, file: &FileEffect) -> Vec<FileEffect> {
        if !file.written().contains(['*', '?', '[']) {
            return Vec::new();
        }
        let options = glob::Options { dot_files: true, case_blind: false, deadline: self.context.deadline };
        let found = glob::expand(&file.path, "/", options).unwrap_or_else(|| vec![shell::UNKNOWN.into()]);
        let possible =
            |path: String| FileEffect { certain_from: path.len(), written_from: 0, path, ..file.clone() };
        found.into_iter().map(possible).collect()
    }

    /// The path as the most obliging server would take it: trimmed, cut at a NUL, and with `$HOME` filled in.
    fn argument_file(
        &self,
        tool: Tool<'_>,
        text: &str,
        access: Access,
        below: Option<Filter>,
    ) -> Option<FileEffect> {
        let text = text.split('\0').next()?.trim();
        let written = match text.strip_prefix("$HOME").or(text.strip_prefix("${HOME}")) {
            Some(rest) => format!("~{rest}"),
            None if tool.directory == self.places.cwd || text.starts_with('~') => text.into(),
            None => path::join(tool.directory, text),
        };
        self.tool_file(&written, access, below).ok()
    }

    fn argument_command(&mut self, tool: Tool<'_>, line: &str) -> Judged {
        match shell::analyse(
            line,
            Surroundings { cwd: tool.directory, ..self.surroundings(ShellState::Fresh) },
        ) {
            // It may be a command in some other language. A shell would run the lines before the fault.
            Err(AnalysisError::Syntax(_)) if !line.trim().contains('\n') => Ok(()),
            analysed => {
                let effects = analysed?;
                self.command_secrets(line, &effects);
                self.effects(&effects)
            }
        }
    }
}

fn quoted(items: &[Value]) -> String {
    let words =
        items.iter().filter_map(Value::as_str).map(|word| format!("'{}'", word.replace('\'', r"'\''")));
    words.collect::<Vec<_>>().join(" ")
}
