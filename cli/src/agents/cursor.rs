//! Cursor's hooks: `preToolUse`, and the events for shell commands, MCP calls and reads.

use std::path::{Path, PathBuf};

use cyberboar_runtime::{Action, Change, Decision, McpNaming, ShellCall, ShellState, Verdict};
use serde_json::{Value, json};

use super::acts::{self, Paths, writes};
use super::answer::message;
use super::paths::{directory, literal_or_uri, variable};
use super::tools::{self, Actions, Tool, Tools, needed_paths};
use super::{Agent, Answer, Call, Fields, Origin, input, mcp, settings};

pub struct Cursor;

#[derive(Clone, Copy, PartialEq)]
enum Event {
    Tool,
    Shell,
    Mcp,
    Read,
}

const EVENTS: [(&str, Event); 6] = [
    ("preToolUse", Event::Tool),
    ("beforeShellExecution", Event::Shell),
    ("beforeMCPExecution", Event::Mcp),
    ("beforeReadFile", Event::Read),
    ("beforeTabFileRead", Event::Read),
    // Under the name that Claude Code's hooks have for it.
    ("PreToolUse", Event::Tool),
];

const SHELL: &str = "Shell";
/// Cursor does not document the fields of its file tools.
const FILE: &[&str] = &["file_path", "path", "target_file"];
const DIRECTORY: &[&str] = &["file_path", "path", "target_file", "target_directory"];

const TOOLS: Tools = &[
    (SHELL, Tool::ActsIn(shell)),
    ("Read", Tool::Acts(|input| acts::reads(file(input)?))),
    ("Write", Tool::Acts(write)),
    ("Delete", Tool::Acts(|input| Ok(file(input)?.into_iter().map(Action::Delete).collect()))),
    ("Grep", Tool::ActsIn(grep)),
    ("List", Tool::Acts(|input| acts::lists(needed_paths(input, DIRECTORY, literal_or_uri)?))),
    ("ReadLints", Tool::Acts(read_lints)),
    ("Fetch", Tool::Acts(acts::fetch)),
    ("FetchMcpResource", Tool::Acts(fetch_resource)),
    ("ListMcpResources", Tool::Acts(acts::named_resource)),
    ("ComputerUse", Tool::Uncheckable),
    ("RecordScreen", Tool::Uncheckable),
    ("WriteShellStdin", Tool::Uncheckable),
    ("generateImage", Tool::Uncheckable),
    ("Task", Tool::Harmless),
    ("askQuestion", Tool::Harmless),
    ("createPlan", Tool::Harmless),
    ("task", Tool::Harmless),
    ("updateTodos", Tool::Harmless),
];

impl Agent for Cursor {
    fn name(&self) -> &'static str {
        "cursor"
    }

    /// `preToolUse` accepts an ask, and runs the tool.
    fn can_ask(&self) -> bool {
        false
    }

    fn settings(&self) -> &'static [&'static str] {
        settings::WITH_START_UP_FILES
    }

    fn unwrap(&self, input: &mut Value) -> Result<(), Verdict> {
        input::unquote(input, "tool_input")
    }

    fn call<'a>(&self, input: Fields<'a>) -> Result<Call<'a>, Verdict> {
        let tool = match event(input)? {
            Event::Tool | Event::Mcp => input.text("tool_name")?,
            Event::Shell | Event::Read => input.text("hook_event_name")?,
        };
        let roots = input.texts("workspace_roots")?;
        let mut workspaces: Vec<PathBuf> = roots.iter().map(Into::into).collect();
        workspaces.extend(variable("CURSOR_PROJECT_DIR").filter(|_| roots.is_empty()));
        let project = workspaces.first().map(|root| root.to_string_lossy()).unwrap_or_default();
        let base = directory(&project, input.optional_text("cwd")?)?;
        let cwd = directory(&base, shell_directory(input)?)?.into_owned().into();
        let origin = Origin::read(input)?;
        let origin = Origin { session: input.optional_text("conversation_id")?.or(origin.session), ..origin };
        Ok(Call { input, tool, cwd, workspaces, origin })
    }

    fn tools(&self, _: &Call<'_>) -> Tools {
        TOOLS
    }

    fn actions<'a>(&self, call: &Call<'a>) -> Actions<'a> {
        let input = call.input;
        match event(input)? {
            // This event names no server. `beforeMCPExecution` follows, and does.
            Event::Tool if call.tool.starts_with("MCP:") => Ok(Vec::new()),
            Event::Tool => tools::actions(TOOLS, call, "tool_input"),
            Event::Shell => shell(input, call),
            Event::Mcp => {
                let tool = call.tool.strip_prefix("MCP:").unwrap_or(call.tool);
                let mut named = mcp::call("", tool, McpNaming::default(), input.value("tool_input"));
                named.server =
                    input.optional_text("mcp_server_name")?.filter(|name| !name.is_empty()).map(Into::into);
                Ok(vec![Action::Mcp(named)])
            }
            Event::Read => {
                let mut paths = file(input)?;
                if input.value("attachments").is_some() {
                    for attachment in input.objects("attachments")? {
                        paths.extend(tools::paths(attachment, FILE, literal_or_uri)?);
                    }
                }
                acts::reads(paths)
            }
        }
    }

    /// With `failClosed`, silence blocks. A denial has status 0, or Cursor would not show its reason.
    fn answer(&self, verdict: &Verdict) -> Answer {
        Answer::plain(&match (verdict.decision, message(verdict)) {
            (Decision::Allow, _) => json!({}),
            (_, reason) => {
                let for_user =
                    verdict.notice.as_ref().map_or(reason.clone(), |notice| format!("{reason}\n{notice}"));
                json!({"permission": "deny", "user_message": for_user, "agent_message": reason})
            }
        })
    }

    fn briefing(&self, text: &str) -> String {
        json!({"additional_context": text}).to_string()
    }

    fn shell_input(&self, command: &str, project: &Path, session: &str) -> Value {
        let mut input = super::event_input(EVENTS[0].0, SHELL, command, project, session);
        input["workspace_roots"] = json!([project.to_string_lossy()]);
        input
    }
}

fn event(input: Fields<'_>) -> Result<Event, Verdict> {
    let name = input.text("hook_event_name")?;
    let known = EVENTS.iter().find(|(known, _)| *known == name);
    known.map(|&(_, event)| event).ok_or_else(|| super::wrong_event(name, "Cursor's pre-tool"))
}

/// The directory that a `Shell` call asks for. Empty means unknown.
fn shell_directory(input: Fields<'_>) -> Result<Option<&str>, Verdict> {
    if event(input)? != Event::Tool || input.text("tool_name")? != SHELL {
        return Ok(None);
    }
    let arguments = input.object("tool_input")?;
    let named = [arguments.optional_text("working_directory")?, arguments.optional_text("cwd")?];
    Ok(named.into_iter().flatten().find(|directory| !directory.is_empty()))
}

fn shell<'a>(input: Fields<'a>, call: &Call<'a>) -> Actions<'a> {
    super::refuse_powershell(call.tool, variable("SHELL").as_deref())?;
    let reported = shell_directory(call.input)?.or(call.input.optional_text("cwd")?);
    let is_known = reported.is_some_and(|directory| !directory.is_empty());
    let state = if is_known { ShellState::Persistent } else { ShellState::PersistentElsewhere };
    Ok(vec![Action::Shell(ShellCall { command: input.text("command")?.into(), state })])
}

fn file(input: Fields<'_>) -> Result<Paths<'_>, Verdict> {
    needed_paths(input, FILE, literal_or_uri)
}

fn write(input: Fields<'_>) -> Actions<'_> {
    let mut actions = Vec::new();
    for key in ["content", "contents", "new_string"] {
        if let Some(text) = input.optional_text(key)? {
            actions.extend(writes(file(input)?, Change::Content(text.into()))?);
        }
    }
    if actions.is_empty() { writes(file(input)?, Change::Unknown) } else { Ok(actions) }
}

/// The paths named, or else every root of the window.
fn scope<'a>(input: Fields<'a>, keys: &[&str], call: &Call<'a>) -> Result<Paths<'a>, Verdict> {
    let mut paths = tools::paths(input, keys, literal_or_uri)?;
    if paths.is_empty() {
        paths.extend(call.workspaces.iter().map(|root| root.to_string_lossy().into_owned().into()));
    }
    if paths.is_empty() { Err(call.input.missing("workspace_roots")) } else { Ok(paths) }
}

/// A search for file names arrives as a `Grep` with no pattern.
fn grep<'a>(input: Fields<'a>, call: &Call<'a>) -> Actions<'a> {
    let paths = scope(input, DIRECTORY, call)?;
    let only_names = input.optional_text("output_mode")? == Some("files_with_matches");
    if only_names && input.optional_text("pattern")?.is_none_or(str::is_empty) {
        return acts::lists(paths);
    }
    acts::searches(paths, &input.text_or_texts("glob")?)
}

fn read_lints(input: Fields<'_>) -> Actions<'_> {
    acts::reads(needed_paths(input, &["paths", "file_path", "path", "target_file"], literal_or_uri)?)
}

fn fetch_resource(input: Fields<'_>) -> Actions<'_> {
    let saved = tools::paths(input, &["download_path", "downloadPath"], literal_or_uri)?;
    Ok([acts::named_resource(input)?, writes(saved, Change::Unknown)?].concat())
}
