//! Claude Code's `PreToolUse` hook.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use cyberboar_runtime::{Action, Change, Decision, Edit, Fault, McpCall, McpNaming, Search, Verdict};
use serde_json::json;

use super::{Agent, Answer, Call, Fields, Origin};
use crate::text::excerpt;

pub struct ClaudeCode;

type Actions<'a> = Result<Vec<Action<'a>>, Verdict>;

enum Tool {
    /// Touches no file, shell or server of the user's; what it starts is hooked in turn.
    Harmless,
    /// Reads the files that these optional fields name.
    Reads(&'static [&'static str]),
    Acts(for<'a> fn(Fields<'a>) -> Actions<'a>),
    Unsupported,
}

const EVENT: &str = "PreToolUse";

/// Any other tool, except those of MCP servers, is denied.
const TOOLS: &[(&str, Tool)] = &[
    ("Bash", Tool::Acts(|input| Ok(vec![Action::shell(input.text("command")?)]))),
    ("Read", Tool::Acts(|input| Ok(spellings(input.text("file_path")?).map(Action::Read).collect()))),
    ("Edit", Tool::Acts(|input| writes(input, "file_path", Change::Edits(vec![edit(input)?])))),
    ("Write", Tool::Acts(|input| writes(input, "file_path", Change::Content(input.text("content")?.into())))),
    ("Grep", Tool::Acts(grep)),
    ("Glob", Tool::Acts(glob)),
    ("LS", Tool::Acts(|input| Ok(spellings(input.text("path")?).map(Action::List).collect()))),
    ("MultiEdit", Tool::Acts(multi_edit)),
    ("NotebookEdit", Tool::Acts(notebook_edit)),
    ("Monitor", Tool::Acts(monitor)),
    ("PowerShell", Tool::Unsupported),
    ("WebFetch", Tool::Acts(|input| Ok(vec![Action::Fetch(input.text("url")?.into())]))),
    ("ListMcpResourcesTool", Tool::Acts(|input| resource(input.optional_text("server")?, input))),
    ("ReadMcpResourceDirTool", Tool::Acts(|input| resource(Some(input.text("server")?), input))),
    ("ReadMcpResourceTool", Tool::Acts(|input| resource(Some(input.text("server")?), input))),
    ("Artifact", Tool::Acts(artifact)),
    ("ArtifactData", Tool::Reads(&["file_path"])),
    ("DesignSync", Tool::Reads(&["localDir"])),
    ("Projects", Tool::Reads(&["local_path"])),
    ("SendUserFile", Tool::Reads(&["files"])),
    ("Workflow", Tool::Reads(&["scriptPath"])),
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
    ("WebSearch", Tool::Harmless),
];

impl Agent for ClaudeCode {
    fn name(&self) -> &'static str {
        "claude-code"
    }

    fn can_ask(&self) -> bool {
        true
    }

    fn call<'a>(&self, input: Fields<'a>) -> Result<Call<'a>, Verdict> {
        let event = input.text("hook_event_name")?;
        if event != EVENT {
            let reason = format!("the hook answers {EVENT} events, not {}", excerpt(event));
            return Err(Verdict::fault(Fault::InvalidInput, reason));
        }
        let cwd = input.optional_text("cwd")?.unwrap_or_default();
        let origin = Origin {
            session: input.optional_text("session_id")?,
            tool_use_id: input.optional_text("tool_use_id")?,
            agent_id: input.optional_text("agent_id")?,
            agent_type: input.optional_text("agent_type")?,
            permission_mode: input.optional_text("permission_mode")?,
        };
        Ok(Call {
            input,
            tool: input.text("tool_name")?,
            cwd: cwd.into(),
            workspaces: workspaces(cwd.as_ref()),
            origin,
        })
    }

    fn actions<'a>(&self, call: &Call<'a>) -> Actions<'a> {
        if let Some(names) = call.tool.strip_prefix("mcp__") {
            return mcp(names, call.input);
        }
        let refuse = |why: &str| {
            Err(Verdict::fault(Fault::UnknownTool, format!("the tool {} {why}", excerpt(call.tool))))
        };
        match TOOLS.iter().find(|(name, _)| *name == call.tool).map(|(_, tool)| tool) {
            Some(Tool::Harmless) => Ok(Vec::new()),
            Some(Tool::Reads(keys)) => reads(call.input.object("tool_input")?, keys),
            Some(Tool::Acts(actions)) => actions(call.input.object("tool_input")?),
            Some(Tool::Unsupported) => refuse("is blocked because this version cannot analyse its commands"),
            None => refuse("is blocked because this version does not know what it does"),
        }
    }

    fn answer(&self, verdict: &Verdict) -> Answer {
        // An explicit "allow" would skip Claude Code's own approval.
        if verdict.decision == Decision::Allow {
            return Answer::default();
        }
        let message = super::message(verdict);
        let mut answer = json!({"hookSpecificOutput": {
            "hookEventName": EVENT,
            "permissionDecision": verdict.decision.as_str(),
            "permissionDecisionReason": message,
        }});
        if let Some(notice) = &verdict.notice {
            answer["systemMessage"] = notice.as_str().into();
        }
        let blocks = verdict.decision == Decision::Deny;
        Answer {
            stdout: format!("{answer}\n"),
            stderr: if blocks { message + "\n" } else { String::new() },
            blocks,
        }
    }
}

/// The project, and the copy of it that `EnterWorktree` made, if the session is in one.
fn workspaces(cwd: &Path) -> Vec<PathBuf> {
    let Some(project) = std::env::var_os("CLAUDE_PROJECT_DIR").filter(|project| !project.is_empty()) else {
        return Vec::new();
    };
    let below_project = cwd.strip_prefix(&project).ok();
    let name = below_project.and_then(|path| path.strip_prefix(".claude/worktrees").ok()?.iter().next());
    let worktree = name.map(|name| Path::new(&project).join(".claude/worktrees").join(name));
    [project.into()].into_iter().chain(worktree).collect()
}

/// Claude Code trims paths, for some tools only after the hook has seen them.
fn spellings(path: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let trimmed = trim(path);
    [path].into_iter().chain((trimmed != path).then_some(trimmed)).map(Cow::Borrowed)
}

fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// White space, to JavaScript.
fn is_space(character: char) -> bool {
    character == '\u{feff}' || (character.is_whitespace() && character != '\u{85}')
}

fn reads<'a>(input: Fields<'a>, keys: &[&str]) -> Actions<'a> {
    let mut paths = Vec::new();
    for key in keys {
        match input.value(key) {
            Some(serde_json::Value::Array(_)) => paths.extend(input.texts(key)?),
            _ => paths.extend(input.optional_text(key)?),
        }
    }
    Ok(paths.into_iter().filter(|path| !path.is_empty()).flat_map(spellings).map(Action::Read).collect())
}

fn writes<'a>(input: Fields<'a>, key: &str, change: Change<'a>) -> Actions<'a> {
    Ok(spellings(input.text(key)?).map(|path| Action::Write { path, change: change.clone() }).collect())
}

fn edit(input: Fields<'_>) -> Result<Edit<'_>, Verdict> {
    let (old, new) = (input.text("old_string")?.into(), input.text("new_string")?.into());
    Ok(Edit { old, new, replace_all: input.switch("replace_all")? })
}

fn multi_edit(input: Fields<'_>) -> Actions<'_> {
    let edits = input.objects("edits")?.into_iter().map(edit).collect::<Result<_, _>>()?;
    writes(input, "file_path", Change::Edits(edits))
}

fn notebook_edit(input: Fields<'_>) -> Actions<'_> {
    let source = input.optional_text("new_source")?.unwrap_or_default();
    writes(input, "notebook_path", Change::Content(source.into()))
}

fn artifact(input: Fields<'_>) -> Actions<'_> {
    let mut actions = reads(input, &["file_path", "file_paths"])?;
    if input.optional_text("out_dir")?.is_some_and(|path| !path.is_empty()) {
        actions.extend(writes(input, "out_dir", Change::Unknown)?);
    }
    Ok(actions)
}

fn monitor(input: Fields<'_>) -> Actions<'_> {
    let socket = input.optional_object("ws")?.map(|socket| socket.text("url")).transpose()?;
    let command = input.optional_text("command")?.map(Action::shell);
    let actions: Vec<_> = command.into_iter().chain(socket.map(|url| Action::Fetch(url.into()))).collect();
    if actions.is_empty() { Err(input.missing("command")) } else { Ok(actions) }
}

/// Where `Grep` and `Glob` start.
fn search_root(input: Fields<'_>) -> Result<&str, Verdict> {
    Ok(input.optional_text("path")?.map(trim).filter(|path| !path.is_empty()).unwrap_or("."))
}

fn grep(input: Fields<'_>) -> Actions<'_> {
    // White space separates globs; so do commas, unless the word has braces.
    let words = input.optional_text("glob")?.unwrap_or_default().split(is_space);
    let globs = words.flat_map(|word| {
        let whole = word.contains('{') && word.contains('}');
        word.split(move |character| character == ',' && !whole)
    });
    let globs = globs.filter(|glob| !glob.is_empty()).map(Cow::Borrowed).collect();
    Ok(vec![Action::Search(Search { path: search_root(input)?.into(), globs, honours_ignore_files: true })])
}

/// Lists the root, and the directory to which the literal start of the pattern leads.
fn glob(input: Fields<'_>) -> Actions<'_> {
    let (root, pattern) = (search_root(input)?, input.text("pattern")?);
    let literal = match pattern.find(['*', '?', '[', '{']) {
        Some(wildcard) => pattern[..wildcard].rfind('/').map_or("", |slash| &pattern[..slash.max(1)]),
        None => pattern,
    };
    let mut paths = vec![Cow::Borrowed(root)];
    if literal.starts_with('/') || literal == "~" || literal.starts_with("~/") {
        paths.push(literal.into());
    } else if !literal.is_empty() {
        paths.push(format!("{root}/{literal}").into());
    }
    Ok(paths.into_iter().map(Action::List).collect())
}

const REWRITTEN: McpNaming = McpNaming { filler: Some('_'), fills_hyphens: false, cut: false };

/// A server's name as it appears in the names of its tools.
fn rewrite(name: &str) -> String {
    name.replace(|character: char| !character.is_ascii_alphanumeric() && character != '-', "_")
}

/// `names` is `SERVER__TOOL`, and either part may hold `__` itself. Unless the input says which
/// server is meant, every reading is judged.
fn mcp<'a>(names: &'a str, input: Fields<'a>) -> Actions<'a> {
    const MAX_READINGS: usize = 32;
    let splits = (1..names.len().saturating_sub(2)).filter(|&at| names.as_bytes()[at..].starts_with(b"__"));
    let mut readings: Vec<_> =
        splits.map(|at| (&names[..at], &names[at + 2..])).take(MAX_READINGS + 1).collect();
    if !(1..=MAX_READINGS).contains(&readings.len()) {
        let reason = format!("the tool mcp__{} does not name one MCP server and tool", excerpt(names));
        return Err(Verdict::fault(Fault::InvalidAction, reason));
    }
    if let Some(server) = input.optional_object("mcp_server")?
        && let Some(name) = server.optional_text("name")?.map(rewrite)
        && let Some(&meant) = readings.iter().find(|(server, _)| *server == name)
    {
        readings = vec![meant];
    }
    let call = |(server, tool): (&'a str, &'a str)| McpCall {
        server: Some(server.into()),
        tool: Some(tool.into()),
        server_naming: REWRITTEN,
        tool_naming: REWRITTEN,
        arguments: input.value("tool_input"),
    };
    Ok(readings.into_iter().map(call).map(Action::Mcp).collect())
}

/// Without a server, the call reaches all of them.
fn resource<'a>(server: Option<&'a str>, input: Fields<'a>) -> Actions<'a> {
    let call = McpCall {
        server: server.filter(|server| !server.is_empty()).map(|server| rewrite(server).into()),
        tool: None,
        server_naming: REWRITTEN,
        tool_naming: McpNaming::default(),
        arguments: input.value("uri"),
    };
    let is_file = |uri: &&str| uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("file:"));
    let file = input.optional_text("uri")?.map(trim).filter(is_file);
    Ok([Action::Mcp(call)].into_iter().chain(file.map(|uri| Action::Fetch(uri.into()))).collect())
}
