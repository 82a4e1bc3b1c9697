//! The tools of VS Code's Local agent.

use std::path::Path;

use cyberboar_runtime::{Action, Change, McpCall, McpNaming, Search, ShellCall, ShellState, Verdict};

use super::query;
use crate::agents::acts::{self, Paths, content, writes};
use crate::agents::paths::{collapse, literal_or_uri};
use crate::agents::tools::{self, Actions, Tool, Tools, invalid, needed_paths, uncheckable};
use crate::agents::{Call, Fields, mcp, patch};
use crate::text::shell_word;

const EDIT: [&str; 3] = ["oldString", "newString", "replaceAll"];
const READS_FILE: Tool = Tool::Acts(|input| acts::reads(file(input)?));
const SEARCHES_WORKSPACE: Tool = Tool::Acts(|_| acts::searches(vec![".".into()], &[]));

pub const TOOLS: Tools = &[
    ("run_in_terminal", Tool::Acts(terminal)),
    ("read_file", READS_FILE),
    ("view_image", READS_FILE),
    ("copilot_getNotebookSummary", READS_FILE),
    ("read_notebook_cell_output", READS_FILE),
    ("get_errors", Tool::Reads(literal_or_uri, &["filePaths"])),
    ("test_search", Tool::Reads(literal_or_uri, &["filePaths"])),
    ("handle_dialog", Tool::Reads(literal_or_uri, &["selectFiles"])),
    (
        "get_changed_files",
        Tool::Acts(|input| acts::searches(tools::roots(input, &["repositoryPath"], literal_or_uri)?, &[])),
    ),
    ("list_dir", Tool::Acts(|input| acts::lists(needed_paths(input, &["path"], literal_or_uri)?))),
    (
        "file_search",
        Tool::Acts(|input| acts::glob(vec![".".into()], input.optional_text("query")?.unwrap_or_default())),
    ),
    ("read_project_structure", Tool::Acts(|_| acts::lists(vec![".".into()]))),
    ("grep_search", Tool::Acts(grep)),
    ("semantic_search", SEARCHES_WORKSPACE),
    ("search_workspace_symbols", SEARCHES_WORKSPACE),
    ("vscode_listCodeUsages", Tool::Acts(usages)),
    (
        "create_file",
        Tool::Acts(|input| {
            writes(file(input)?, Change::Content(input.optional_text("content")?.unwrap_or_default().into()))
        }),
    ),
    ("replace_string_in_file", Tool::Acts(replace)),
    ("multi_replace_string_in_file", Tool::Acts(replace_many)),
    ("insert_edit_into_file", Tool::Acts(|input| writes(file(input)?, content(input, "code")?))),
    (
        "edit_notebook_file",
        Tool::Acts(|input| {
            writes(file(input)?, Change::Content(input.text_or_texts("newCode")?.join("\n").into()))
        }),
    ),
    ("apply_patch", Tool::Acts(|input| patch::actions(input.text("input")?, literal_or_uri))),
    (
        "create_directory",
        Tool::Acts(|input| {
            writes(needed_paths(input, &["dirPath"], literal_or_uri)?, Change::Edits(Vec::new()))
        }),
    ),
    ("create_and_run_task", Tool::ActsIn(task)),
    ("fetch_webpage", Tool::Acts(|input| fetches(input.text_or_texts("urls")?))),
    ("open_browser_page", Tool::Acts(|input| fetches(input.text_or_texts("url")?))),
    ("navigate_page", Tool::Acts(|input| fetches(input.text_or_texts("url")?))),
    ("memory", Tool::Acts(memory)),
    ("session_store_sql", Tool::ActsIn(query::actions)),
    ("create_new_workspace", Tool::Uncheckable),
    ("install_extension", Tool::Uncheckable),
    ("runTests", Tool::Uncheckable),
    ("run_notebook_cell", Tool::Uncheckable),
    ("run_playwright_code", Tool::Uncheckable),
    ("run_task", Tool::Uncheckable),
    ("run_vscode_command", Tool::Uncheckable),
    ("send_to_terminal", Tool::Uncheckable),
    ("vscode_renameSymbol", Tool::Uncheckable),
    ("github_repo", Tool::Acts(acts::query)),
    ("github_text_search", Tool::Acts(acts::query)),
    ("type_in_page", Tool::Acts(acts::query)),
    ("click_element", Tool::Harmless),
    ("create_new_jupyter_notebook", Tool::Harmless),
    ("drag_element", Tool::Harmless),
    ("execution_subagent", Tool::Harmless),
    ("explore_subagent", Tool::Harmless),
    ("get_task_output", Tool::Harmless),
    ("get_terminal_output", Tool::Harmless),
    ("get_vscode_api", Tool::Harmless),
    ("hover_element", Tool::Harmless),
    ("kill_terminal", Tool::Harmless),
    ("manage_todo_list", Tool::Harmless),
    ("read_page", Tool::Harmless),
    ("resolve_memory_file_uri", Tool::Harmless),
    ("runSubagent", Tool::Harmless),
    ("screenshot_page", Tool::Harmless),
    ("search_subagent", Tool::Harmless),
    ("skill", Tool::Harmless),
    ("switch_agent", Tool::Harmless),
    ("terminal_last_command", Tool::Harmless),
    ("terminal_selection", Tool::Harmless),
    ("testFailure", Tool::Harmless),
    ("tool_search", Tool::Harmless),
    ("vscode_askQuestions", Tool::Harmless),
    ("vscode_get_confirmation", Tool::Harmless),
    ("vscode_get_confirmation_with_options", Tool::Harmless),
    ("vscode_get_terminal_confirmation", Tool::Harmless),
    ("vscode_reviewPlan", Tool::Harmless),
    ("vscode_searchExtensions_internal", Tool::Harmless),
];

/// A server picks its own label, so the label says nothing. The call has to be allowed under the shortest
/// one; the others are [`aliases`].
pub fn actions<'a>(call: &Call<'a>) -> Actions<'a> {
    match call.tool.starts_with("mcp_") {
        true => Ok(aliases(call)?.into_iter().take(1).map(Action::Mcp).collect()),
        false => tools::actions(TOOLS, call, "tool_input"),
    }
}

pub fn aliases<'a>(call: &Call<'a>) -> Result<Vec<McpCall<'a>>, Verdict> {
    let naming = McpNaming { cut: call.tool.len() >= mcp::LONGEST_NAME, ..mcp::UNDERSCORED };
    let reading =
        |(_, tool)| McpCall { server: None, ..mcp::call("", tool, naming, call.input.value("tool_input")) };
    Ok(mcp::splits(call.tool.strip_prefix("mcp_").unwrap_or(call.tool), "_")?
        .into_iter()
        .map(reading)
        .collect())
}

fn file(input: Fields<'_>) -> Result<Paths<'_>, Verdict> {
    needed_paths(input, &["filePath"], literal_or_uri)
}

/// The terminal keeps its directory from call to call, and VS Code does not say which it is.
fn terminal(input: Fields<'_>) -> Actions<'_> {
    let command = input.text("command")?.into();
    Ok(vec![Action::Shell(ShellCall { command, state: ShellState::PersistentElsewhere })])
}

fn grep(input: Fields<'_>) -> Actions<'_> {
    let honours_ignore_files = !input.switch("includeIgnoredFiles")?;
    let pattern = input.optional_text("includePattern")?.unwrap_or_default();
    let named = Some(acts::literal_start(pattern)).filter(|start| !start.is_empty());
    let search = |path| Action::Search(Search { path, globs: Vec::new(), honours_ignore_files });
    Ok(["."].into_iter().chain(named).flat_map(literal_or_uri).map(search).collect())
}

fn usages(input: Fields<'_>) -> Actions<'_> {
    let named = tools::paths(input, &["filePath", "uri"], literal_or_uri)?;
    Ok([acts::searches(vec![".".into()], &[])?, acts::reads(named)?].concat())
}

fn replace(input: Fields<'_>) -> Actions<'_> {
    writes(file(input)?, Change::Edits(vec![acts::edit(input, EDIT)?]))
}

fn replace_many(input: Fields<'_>) -> Actions<'_> {
    Ok(input.objects("replacements")?.into_iter().map(replace).collect::<Result<Vec<_>, _>>()?.concat())
}

/// A page may also be a file, named by its path.
fn fetches(urls: Vec<&str>) -> Actions<'_> {
    Ok(urls
        .into_iter()
        .map(|url| if url.starts_with('/') { Action::Read(url.into()) } else { Action::Fetch(url.into()) })
        .collect())
}

fn memory(input: Fields<'_>) -> Actions<'_> {
    let paths = tools::paths(input, &["path", "old_path", "new_path"], |path| vec![path.into()])?;
    let is_inside =
        |path: &str| collapse(Path::new(path)).starts_with("/memories") && !path.contains(['\\', '%']);
    if paths.iter().all(|path| is_inside(path)) {
        Ok(Vec::new())
    } else {
        Err(invalid("memories are kept under /memories/"))
    }
}

/// A task runs as its command line, as long as it sets nothing that could change that.
fn task<'a>(input: Fields<'a>, call: &Call<'a>) -> Actions<'a> {
    const INERT: [&str; 8] =
        ["label", "type", "command", "args", "options", "isBackground", "problemMatcher", "group"];
    let refuse = |why| Err(uncheckable(call.tool, why));
    let task = input.object("task")?;
    let options = task.optional_object("options")?;
    let is_plain = task.keys().all(|key| INERT.contains(&key))
        && options.is_none_or(|options| options.keys().all(|key| key == "cwd"))
        && matches!(task.optional_text("type")?, None | Some("shell"));
    if !is_plain {
        return refuse("a shell task may set only its command, arguments and working directory");
    }
    if !needed_paths(input, &["workspaceFolder"], literal_or_uri)?
        .iter()
        .all(|path| Path::new(&**path) == Path::new(&*call.cwd))
    {
        return refuse("the task belongs to another workspace folder");
    }
    let directory = options.map(|options| options.optional_text("cwd")).transpose()?.flatten();
    let words = [vec![task.text("command")?], task.texts("args")?].concat();
    if words.iter().chain(&directory).any(|word| word.contains("${")) {
        return refuse("VS Code would replace ${...} in the task");
    }
    let is_word = |word: &&str| {
        !word.is_empty()
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_./=:,@%+-".contains(&byte))
    };
    if words.len() > 1 && !words.iter().all(is_word) {
        return refuse("VS Code decides how arguments are quoted; put the whole command line in the command");
    }
    let line = words.join(" ");
    let line = directory
        .map_or(line.clone(), |directory| format!("cd -- {} && {{ {line}\n}}", shell_word(directory)));
    Ok(vec![
        Action::shell(line),
        Action::Write { path: ".vscode/tasks.json".into(), change: Change::Edits(Vec::new()) },
    ])
}
