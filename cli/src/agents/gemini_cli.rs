//! Gemini CLI's `BeforeTool` hook.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use cyberboar_runtime::{Action, Change, McpNaming, Verdict};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::acts::{self, Paths, content, writes};
use super::answer::message;
use super::paths::{directory, is_space, literal};
use super::tools::{self, Actions, Tool, Tools, invalid, needed_paths, roots};
use super::{Agent, Answer, Call, Fields, Origin, mcp, settings};
use crate::text::excerpt;

pub struct GeminiCli;

const EVENT: &str = "BeforeTool";
const SHELL: &str = "run_shell_command";

const TOOLS: Tools = &[
    (SHELL, Tool::Acts(acts::shell)),
    ("read_file", Tool::Acts(|input| acts::reads(file(input)?))),
    ("write_file", Tool::Acts(|input| writes(file(input)?, content(input, "content")?))),
    ("replace", Tool::ActsIn(replace)),
    ("list_directory", Tool::Acts(|input| acts::lists(root(input)?))),
    ("glob", Tool::Acts(|input| acts::glob(root(input)?, input.text("pattern")?))),
    ("grep_search", Tool::Acts(search)),
    ("search_file_content", Tool::Acts(search)),
    ("read_many_files", Tool::Acts(read_many)),
    ("web_fetch", Tool::Acts(fetch)),
    ("list_mcp_resources", Tool::Acts(list_resources)),
    ("read_mcp_resource", Tool::Acts(|input| acts::resource(None, McpNaming::default(), input))),
    ("google_web_search", Tool::Acts(acts::query)),
    ("activate_skill", Tool::Harmless),
    ("ask_user", Tool::Harmless),
    ("complete_task", Tool::Harmless),
    ("enter_plan_mode", Tool::Harmless),
    ("exit_plan_mode", Tool::Harmless),
    ("get_internal_docs", Tool::Harmless),
    ("invoke_agent", Tool::Harmless),
    ("list_background_processes", Tool::Harmless),
    ("read_background_output", Tool::Harmless),
    ("update_topic", Tool::Harmless),
    ("write_todos", Tool::Harmless),
];

impl Agent for GeminiCli {
    fn name(&self) -> &'static str {
        "gemini-cli"
    }

    /// It has a prompt, but hangs on it when run with `-p`, and its input does not tell the two apart.
    fn can_ask(&self) -> bool {
        false
    }

    fn settings(&self) -> &'static [&'static str] {
        settings::WITH_GEMINI_ENVIRONMENT
    }

    fn call<'a>(&self, input: Fields<'a>) -> Result<Call<'a>, Verdict> {
        super::expect_event(input, EVENT)?;
        let (tool, project) = (input.text("tool_name")?, input.text("cwd")?);
        let named = if tool == SHELL { input.object("tool_input")?.optional_text("dir_path")? } else { None };
        let cwd = directory(project, named)?;
        Ok(Call { input, tool, cwd, workspaces: vec![project.into()], origin: Origin::read(input)? })
    }

    fn tools(&self, _: &Call<'_>) -> Tools {
        TOOLS
    }

    fn actions<'a>(&self, call: &Call<'a>) -> Actions<'a> {
        match call.input.optional_object("mcp_context")? {
            Some(names) => {
                let (server, tool) = (names.text("server_name")?, names.text("tool_name")?);
                let arguments = call.input.value("tool_input");
                Ok(vec![Action::Mcp(mcp::call(server, tool, McpNaming::default(), arguments))])
            }
            None if call.tool.starts_with("tracker_") => Ok(Vec::new()),
            None => tools::actions(TOOLS, call, "tool_input"),
        }
    }

    /// The JSON decides; status 2 counts only if a start-up file has printed something before it.
    fn answer(&self, verdict: &Verdict) -> Answer {
        Answer::objection_or_notice(verdict, || json!({"decision": "deny", "reason": message(verdict)}))
    }

    fn shell_input(&self, command: &str, project: &Path, session: &str) -> Value {
        super::event_input(EVENT, SHELL, command, project, session)
    }
}

/// After the hook, Gemini CLI may drop a leading `@`, and decodes `%XX` each time it resolves the path.
fn readings(path: &str) -> Paths<'_> {
    const MOST_DECODINGS: usize = 4;
    let bare =
        path.strip_prefix('@').into_iter().flat_map(|rest| [rest.trim_start_matches(['/', '\\']), rest]);
    let mut readings: Paths<'_> =
        [path].into_iter().chain(bare).filter(|path| !path.is_empty()).flat_map(literal).collect();
    readings.dedup();
    let mut fresh = 0;
    for _ in 0..MOST_DECODINGS {
        let decode = |path: &Cow<'_, str>| match percent_decode_str(path).decode_utf8() {
            // The path has been joined to its directory by then, so a decoded `/` cannot make it absolute.
            Ok(Cow::Owned(decoded)) if !path.starts_with(['/', '~']) && decoded.starts_with(['/', '~']) => {
                Some(format!("./{decoded}").into())
            }
            Ok(Cow::Owned(decoded)) => Some(decoded.into()),
            _ => None,
        };
        let decoded: Paths<'_> = readings[fresh..].iter().filter_map(decode).collect();
        fresh = readings.len();
        readings.extend(decoded);
    }
    readings
}

fn file(input: Fields<'_>) -> Result<Paths<'_>, Verdict> {
    needed_paths(input, &["file_path"], readings)
}

fn root(input: Fields<'_>) -> Result<Paths<'_>, Verdict> {
    roots(input, &["dir_path"], readings)
}

fn search(input: Fields<'_>) -> Actions<'_> {
    acts::searches(root(input)?, &input.text_or_texts("include_pattern")?)
}

fn replace<'a>(input: Fields<'a>, call: &Call<'a>) -> Actions<'a> {
    let edit = acts::edit(input, ["old_string", "new_string", "allow_multiple"])?;
    let (mut paths, workspace) = (file(input)?, Path::new(&*call.cwd));
    // With no old text it creates the file, or fails.
    if !edit.old.is_empty() && !paths[0].starts_with('/') && !workspace.join(&*paths[0]).exists() {
        let found = namesakes(workspace, &paths).ok_or_else(|| {
            invalid(format!("{} does not exist; give the file's full path", excerpt(&paths[0])))
        })?;
        paths.extend(found.iter().map(|path| path.to_string_lossy().into_owned().into()));
    }
    writes(paths, Change::Edits(vec![edit]))
}

/// The files that `replace` may settle for when a relative path leads nowhere. `None` if the workspace
/// is too large to tell.
fn namesakes(workspace: &Path, wanted: &[Cow<'_, str>]) -> Option<Vec<PathBuf>> {
    const MOST_ENTRIES: usize = 50_000;
    let is_wanted = |path: &Path| {
        let text = path.to_string_lossy().replace('\\', "/");
        let fits = |wanted: &Cow<'_, str>| {
            path.file_name() == Path::new(&**wanted).file_name() && text.ends_with(&wanted.replace('\\', "/"))
        };
        wanted.iter().any(fits)
    };
    let (mut found, mut waiting, mut left) =
        (Vec::new(), VecDeque::from([workspace.to_owned()]), MOST_ENTRIES);
    while let Some(directory) = waiting.pop_front() {
        for entry in directory.read_dir().into_iter().flatten().flatten() {
            left = left.checked_sub(1)?;
            match entry.path() {
                path if entry.file_type().is_ok_and(|kind| kind.is_dir()) => waiting.push_back(path),
                path if is_wanted(&path) => found.push(path),
                _ => {}
            }
        }
    }
    Some(found)
}

fn read_many(input: Fields<'_>) -> Actions<'_> {
    let patterns = input.text_or_texts("include")?;
    if patterns.is_empty() {
        return Err(input.missing("include"));
    }
    let mut actions = Vec::new();
    for pattern in patterns {
        let start = acts::literal_start(pattern);
        let paths = readings(if start.is_empty() { "." } else { start });
        // Only the last component narrows the search, whichever directories the rest leads through.
        let name = pattern.rsplit('/').next().filter(|_| !pattern.contains('{') || !pattern.contains('/'));
        actions.extend(if start == pattern {
            acts::reads(paths)?
        } else {
            acts::searches(paths, &[name.unwrap_or("*")])?
        });
    }
    Ok(actions)
}

/// The URLs are words in a prompt.
fn fetch(input: Fields<'_>) -> Actions<'_> {
    let words = input.optional_text("prompt")?.unwrap_or_default().split(is_space);
    let is_url =
        |word: &&str| word.contains("://") && word.starts_with(|first: char| first.is_ascii_alphabetic());
    let urls =
        words.map(|word| word.trim_start_matches(|first: char| !first.is_ascii_alphabetic())).filter(is_url);
    let actions: Vec<_> =
        urls.chain(input.optional_text("url")?).map(|url| Action::Fetch(url.into())).collect();
    if actions.is_empty() { Err(invalid("the call names no URL")) } else { Ok(actions) }
}

fn list_resources(input: Fields<'_>) -> Actions<'_> {
    acts::resource(input.optional_text("serverName")?.map(Cow::Borrowed), McpNaming::default(), input)
}
