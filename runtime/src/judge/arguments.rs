//! Finds the paths, commands, URLs and SQL among the arguments of an MCP call.
//!
//! Servers share no schema, so the names of the tool and of its arguments are all there is to go by.

use serde_json::Value;

use super::{Judge, Judged, Scope};
use crate::files::{Filter, path};
use crate::shell::{self, Access, AnalysisError, Arg, Connection, Effects, Sql};
use crate::{McpCall, ShellState, sql};

/// The last word of the name of an argument that holds paths.
const PATH_WORDS: &str = "path paths file files filename filenames filepath dir dirs directory directories folder \
    source src destination dest target from to cwd attachment attachments";
const COMMAND_NAMES: &str = "command commands cmd commandline shell bash";
const SQL_NAMES: &str = "sql statement statements ddl";
/// An argument called `query` is SQL if the name of the server or the tool has one of these.
const DATABASE_WORDS: &str =
    "sql db database postgres pg maria supabase neon snowflake bigquery databricks query execute";
/// Arguments that say where a call takes effect, which may be production.
const PLACE_WORDS: &str =
    "host hostname server database connection url project profile context cluster namespace";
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
const LONGEST_PATH: usize = 4096;

#[derive(Clone, Copy)]
struct Tool {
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
            reads_trees: says("grep archive zip upload copy"),
            is_database: DATABASE_WORDS.split_whitespace().any(|word| both_names.contains(word)),
        };
        let mut effects = Effects { texts: vec![format!("server={server}")], ..Effects::default() };
        self.argument(tool, &[], arguments, &mut effects)?;
        self.effects(&effects)?;
        self.argument_secrets(arguments);
        Ok(())
    }

    fn argument(&mut self, tool: Tool, name: &[String], value: &Value, effects: &mut Effects) -> Judged {
        match value {
            Value::Object(members) => {
                // `{"command": "git", "args": ["push"]}`
                if let (Some(Value::String(program)), Some(Value::Array(rest))) =
                    (members.get("command"), members.get("args"))
                {
                    self.argument_command(&[program.as_str(), &quoted(rest)].join(" "))?;
                }
                members.iter().try_for_each(|(key, member)| self.argument(tool, &words(key), member, effects))
            }
            Value::Array(items) if name == ["command"] || name == ["argv"] => {
                self.argument_command(&quoted(items))
            }
            Value::Array(items) => items.iter().try_for_each(|item| self.argument(tool, name, item, effects)),
            Value::String(text) if !text.is_empty() => self.argument_text(tool, name, text, effects),
            _ => Ok(()),
        }
    }

    fn argument_text(&mut self, tool: Tool, name: &[String], text: &str, effects: &mut Effects) -> Judged {
        self.personal_numbers(text)?;
        let last = name.last().map_or("", String::as_str);
        if name.iter().any(|word| is_among(PLACE_WORDS, word)) {
            effects.texts.push(format!("{last}={text}"));
        }
        if is_among(COMMAND_NAMES, &name.concat()) {
            return self.argument_command(text);
        }
        if is_among(SQL_NAMES, last) || tool.is_database && last == "query" {
            let hazards = sql::hazards(text, None, self.context.deadline);
            if hazards.iter().any(|hazard| hazard.kind == sql::HazardKind::Unreadable) {
                return Err(AnalysisError::TooComplex("its SQL is too involved to follow").into());
            }
            effects.sql.extend(hazards.into_iter().map(|hazard| Sql { hazard, run: None }));
            return Ok(());
        }
        if is_among(TEXT_WORDS, last) || text.len() > LONGEST_PATH {
            return Ok(());
        }
        let from_url = path::from_file_url(text.trim());
        if from_url.is_none() && text.contains("://") {
            let host = shell::host_of(text).filter(|_| !text.trim().contains(char::is_whitespace));
            effects.connections.extend(host.map(|host| Connection {
                host,
                address: Arg::new(text),
                sends: false,
                run: None,
            }));
            return Ok(());
        }
        let looks_like_path =
            ["/", "~/", "./", "../"].iter().any(|start| text.starts_with(start)) && !text.contains('\n');
        if from_url.is_some() || looks_like_path || is_among(PATH_WORDS, last) {
            let is_destination = is_among("destination dest to", name.first().map_or("", String::as_str));
            let access =
                if is_destination && tool.access != Access::List { Access::Replace } else { tool.access };
            let below = (tool.reads_trees || matches!(access, Access::Delete | Access::MoveAway))
                .then(Filter::default);
            let written = from_url.as_deref().unwrap_or(text);
            // A server in C would stop at a NUL.
            effects
                .files
                .extend(self.tool_file(written.split('\0').next().unwrap_or_default(), access, below).ok());
        }
        Ok(())
    }

    fn argument_command(&mut self, line: &str) -> Judged {
        match shell::analyse(line, self.surroundings(ShellState::Fresh)) {
            // It may be a command in some other language. A shell would run the lines before the fault.
            Err(AnalysisError::Syntax(_)) if !line.trim().contains('\n') => Ok(()),
            analysed => self.effects(&analysed?),
        }
    }
}

fn quoted(items: &[Value]) -> String {
    let words =
        items.iter().filter_map(Value::as_str).map(|word| format!("'{}'", word.replace('\'', r"'\''")));
    words.collect::<Vec<_>>().join(" ")
}
