//! Claude Code's `PreToolUse` hook.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use cyberboar_runtime::{Action, Change, Verdict};
use serde_json::{Value, json};

use super::acts::{self, Paths, content, writes};
use super::answer::{PRE_TOOL_USE, permission};
use super::bounds::MAX_ITEMS;
use super::paths::{is_space, trim, variable};
use super::tools::{self, Actions, Tool, Tools, needed_paths};
use super::{Agent, Answer, Call, Fields, Origin, mcp};

pub struct ClaudeCode;

const EDIT: [&str; 3] = ["old_string", "new_string", "replace_all"];

const TOOLS: Tools = &[
    ("Bash", Tool::Acts(acts::shell)),
    ("Read", Tool::Acts(|input| acts::reads(file(input)?))),
    ("Edit", Tool::Acts(|input| writes(file(input)?, Change::Edits(vec![acts::edit(input, EDIT)?])))),
    ("Write", Tool::Acts(|input| writes(file(input)?, content(input, "content")?))),
    ("Grep", Tool::Acts(grep)),
    ("Glob", Tool::Acts(|input| acts::glob(search_root(input)?, input.text("pattern")?))),
    ("LS", Tool::Acts(|input| acts::lists(spellings(input.text("path")?)))),
    ("MultiEdit", Tool::Acts(multi_edit)),
    ("NotebookEdit", Tool::Acts(notebook_edit)),
    ("Monitor", Tool::Acts(monitor)),
    ("PowerShell", Tool::Uncheckable),
    ("WebFetch", Tool::Acts(acts::fetch)),
    ("ListMcpResourcesTool", Tool::Acts(|input| resource(input.optional_text("server")?, input))),
    ("ReadMcpResourceDirTool", Tool::Acts(|input| resource(Some(input.text("server")?), input))),
    ("ReadMcpResourceTool", Tool::Acts(|input| resource(Some(input.text("server")?), input))),
    ("Artifact", Tool::Acts(artifact)),
    ("ArtifactData", Tool::Reads(spellings, &["file_path"])),
    ("DesignSync", Tool::Reads(spellings, &["localDir"])),
    ("Projects", Tool::Reads(spellings, &["local_path"])),
    ("SendUserFile", Tool::Reads(spellings, &["files"])),
    ("Workflow", Tool::Reads(spellings, &["scriptPath"])),
    ("WebSearch", Tool::Acts(acts::query)),
    ("Agent", Tool::Harmless),
    ("AskUserQuestion", Tool::Harmless),
    ("CronCreate", Tool::Harmless),
    ("CronDelete", Tool::Harmless),
    ("CronList", Tool::Harmless),
    ("EnterPlanMode", Tool::Harmless),
    ("EnterWorktree", Tool::Harmless),
    ("ExitPlanMode", Tool::Harmless),
    ("ExitWorktree", Tool::Harmless),
    ("ListAgents", Tool::Harmless),
    ("McpTaskCheck", Tool::Harmless),
    ("PushNotification", Tool::Harmless),
    ("ReadNotifications", Tool::Harmless),
    ("RefreshMcpTools", Tool::Harmless),
    ("RemoteTrigger", Tool::Harmless),
    ("ReportFindings", Tool::Harmless),
    ("ScheduleWakeup", Tool::Harmless),
    ("SendMessage", Tool::Harmless),
    ("Skill", Tool::Harmless),
    ("Task", Tool::Harmless),
    ("TaskCreate", Tool::Harmless),
    ("TaskGet", Tool::Harmless),
    ("TaskList", Tool::Harmless),
    ("TaskOutput", Tool::Harmless),
    ("TaskStop", Tool::Harmless),
    ("TaskUpdate", Tool::Harmless),
    ("TodoWrite", Tool::Harmless),
    ("ToolSearch", Tool::Harmless),
];

impl Agent for ClaudeCode {
    fn name(&self) -> &'static str {
        "claude-code"
    }

    fn can_ask(&self) -> bool {
        true
    }

    fn borrower(&self, input: Fields<'_>) -> Option<&'static dyn Agent> {
        let has = |key| input.value(key).is_some();
        if has("cursor_version") {
            return Some(super::CURSOR);
        }
        (has("timestamp") && !has("permission_mode")).then_some(super::COPILOT_CLI)
    }

    fn call<'a>(&self, input: Fields<'a>) -> Result<Call<'a>, Verdict> {
        super::expect_event(input, PRE_TOOL_USE)?;
        let cwd = input.optional_text("cwd")?.unwrap_or_default();
        let (tool, origin) = (input.text("tool_name")?, Origin::read(input)?);
        let workspaces = variable("CLAUDE_PROJECT_DIR").map(|project| with_worktree(project, cwd.as_ref()));
        Ok(Call { input, tool, cwd: cwd.into(), workspaces: workspaces.unwrap_or_default(), origin })
    }

    fn tools(&self, _: &Call<'_>) -> Tools {
        TOOLS
    }

    fn actions<'a>(&self, call: &Call<'a>) -> Actions<'a> {
        match call.tool.strip_prefix("mcp__") {
            Some(names) => mcp_tool(names, call.input),
            None => tools::actions(TOOLS, call, "tool_input"),
        }
    }

    fn answer(&self, verdict: &Verdict) -> Answer {
        Answer::objection_or_notice(verdict, || json!({"hookSpecificOutput": permission(verdict)}))
    }

    fn shell_input(&self, command: &str, project: &Path, session: &str) -> Value {
        super::event_input(PRE_TOOL_USE, "Bash", command, project, session)
    }
}

/// The project, and the copy of it that `EnterWorktree` made, if the session is in one.
pub fn with_worktree(project: PathBuf, cwd: &Path) -> Vec<PathBuf> {
    let below_project = cwd.strip_prefix(&project).ok();
    let name = below_project.and_then(|path| path.strip_prefix(".claude/worktrees").ok()?.iter().next());
    let worktree = name.map(|name| project.join(".claude/worktrees").join(name));
    [project].into_iter().chain(worktree).collect()
}

/// Claude Code trims paths, for some tools only after the hook has seen them.
fn spellings(path: &str) -> Paths<'_> {
    let trimmed = trim(path);
    [path].into_iter().chain((trimmed != path).then_some(trimmed)).map(Cow::Borrowed).collect()
}

fn file(input: Fields<'_>) -> Result<Paths<'_>, Verdict> {
    Ok(spellings(input.text("file_path")?))
}

fn multi_edit(input: Fields<'_>) -> Actions<'_> {
    let edits = input.objects("edits")?.into_iter().map(|edit| acts::edit(edit, EDIT));
    writes(file(input)?, Change::Edits(edits.collect::<Result<_, _>>()?))
}

fn notebook_edit(input: Fields<'_>) -> Actions<'_> {
    let source = input.optional_text("new_source")?.unwrap_or_default();
    writes(needed_paths(input, &["notebook_path"], spellings)?, Change::Content(source.into()))
}

fn artifact(input: Fields<'_>) -> Actions<'_> {
    let mut actions = acts::reads(tools::paths(input, &["file_path", "file_paths"], spellings)?)?;
    actions.extend(writes(tools::paths(input, &["out_dir"], spellings)?, Change::Unknown)?);
    Ok(actions)
}

fn monitor(input: Fields<'_>) -> Actions<'_> {
    let socket = input.optional_object("ws")?.map(|socket| socket.text("url")).transpose()?;
    let command = input.optional_text("command")?.map(Action::shell);
    let actions: Vec<_> = command.into_iter().chain(socket.map(|url| Action::Fetch(url.into()))).collect();
    if actions.is_empty() { Err(input.missing("command")) } else { Ok(actions) }
}

/// Where `Grep` and `Glob` start.
fn search_root(input: Fields<'_>) -> Result<Paths<'_>, Verdict> {
    Ok(vec![input.optional_text("path")?.map(trim).filter(|path| !path.is_empty()).unwrap_or(".").into()])
}

fn grep(input: Fields<'_>) -> Actions<'_> {
    // White space separates globs; so do commas, unless the word has braces.
    let words = input.optional_text("glob")?.unwrap_or_default().split(is_space);
    let globs = words.flat_map(|word| {
        let whole = word.contains('{') && word.contains('}');
        word.split(move |character| character == ',' && !whole)
    });
    acts::searches(search_root(input)?, &globs.take(MAX_ITEMS + 1).collect::<Vec<_>>())
}

/// Unless the input says which server is meant, every reading of `SERVER__TOOL` is judged.
fn mcp_tool<'a>(names: &'a str, input: Fields<'a>) -> Actions<'a> {
    let mut readings = mcp::splits(names, "__")?;
    if let Some(server) = input.optional_object("mcp_server")?
        && let Some(name) = server.optional_text("name")?.map(|name| mcp::fill(name, "_"))
        && let Some(&meant) = readings.iter().find(|(server, _)| *server == name)
    {
        readings = vec![meant];
    }
    let call =
        |(server, tool)| Action::Mcp(mcp::call(server, tool, mcp::UNDERSCORED, input.value("tool_input")));
    Ok(readings.into_iter().map(call).collect())
}

/// The server is named as in its tools, so that one allow rule covers both.
fn resource<'a>(server: Option<&'a str>, input: Fields<'a>) -> Actions<'a> {
    acts::resource(server.map(|server| mcp::fill(server, "_").into()), mcp::UNDERSCORED, input)
}
