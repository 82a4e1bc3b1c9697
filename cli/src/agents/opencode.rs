//! opencode, through the plugin that `apply` installs. The format is ours.

use std::borrow::Cow;
use std::path::Path;

use cyberboar_runtime::{Action, Change, Decision, McpCall, McpNaming, Verdict};
use serde_json::{Value, json};

use super::acts::{self, Paths, content, writes};
use super::answer::message;
use super::paths::{collapse, directory, is_space, literal};
use super::tools::{self, Actions, Tool, Tools, needed_paths, roots};
use super::{Agent, Answer, Call, Fields, Origin, mcp, patch, settings};

pub struct Opencode;

const SHELL: &str = "bash";
const EDIT: [&str; 3] = ["oldString", "newString", "replaceAll"];

const TOOLS: Tools = &[
    (SHELL, Tool::ActsIn(shell)),
    ("read", Tool::ActsIn(|input, call| acts::views(file(input)?, &call.cwd))),
    ("write", Tool::Acts(|input| writes(file(input)?, content(input, "content")?))),
    ("edit", Tool::Acts(|input| writes(file(input)?, Change::Edits(vec![acts::edit(input, EDIT)?])))),
    ("apply_patch", Tool::Acts(|input| patch::actions(input.text("patchText")?, literal))),
    ("grep", Tool::ActsIn(grep)),
    ("glob", Tool::Acts(|input| acts::glob(roots(input, &["path"], literal)?, input.text("pattern")?))),
    ("task", Tool::ActsIn(task)),
    ("webfetch", Tool::Acts(acts::fetch)),
    ("list_mcp_resource_templates", Tool::Acts(acts::named_resource)),
    ("list_mcp_resources", Tool::Acts(acts::named_resource)),
    ("read_mcp_resource", Tool::Acts(acts::named_resource)),
    ("execute", Tool::Uncheckable),
    ("lsp", Tool::Uncheckable),
    ("websearch", Tool::Acts(acts::query)),
    ("invalid", Tool::Harmless),
    ("plan_enter", Tool::Harmless),
    ("plan_exit", Tool::Harmless),
    ("question", Tool::Harmless),
    ("skill", Tool::Harmless),
    ("todowrite", Tool::Harmless),
];

impl Agent for Opencode {
    fn name(&self) -> &'static str {
        "opencode"
    }

    fn can_ask(&self) -> bool {
        false
    }

    fn settings(&self) -> &'static [&'static str] {
        settings::WITH_START_UP_FILES
    }

    fn call<'a>(&self, input: Fields<'a>) -> Result<Call<'a>, Verdict> {
        let (tool, start) = (input.text("tool")?, input.text("directory")?);
        let named = if tool == SHELL { input.object("args")?.optional_text("workdir")? } else { None };
        // Outside git the worktree is the root of the file system.
        let project =
            input.optional_text("worktree")?.filter(|root| !matches!(*root, "" | "/")).unwrap_or(start);
        let origin = Origin {
            session: input.optional_text("sessionID")?,
            tool_use_id: input.optional_text("callID")?,
            ..Origin::default()
        };
        Ok(Call { input, tool, cwd: directory(start, named)?, workspaces: vec![project.into()], origin })
    }

    fn tools(&self, _: &Call<'_>) -> Tools {
        TOOLS
    }

    /// A name can fit several servers, and a built-in tool too.
    fn actions<'a>(&self, call: &Call<'a>) -> Actions<'a> {
        let mut actions = Vec::new();
        for server in call.input.texts("mcpServers")? {
            // JavaScript replaces each UTF-16 unit.
            let units =
                server.chars().flat_map(|c| std::iter::repeat_n(c, c.len_utf16())).collect::<String>();
            let tool =
                call.tool.strip_prefix(&(mcp::fill(&units, "_") + "_")).filter(|tool| !tool.is_empty());
            actions.extend(tool.map(|tool| {
                let named = mcp::call(server, tool, mcp::UNDERSCORED, call.input.value("args"));
                Action::Mcp(McpCall { server_naming: McpNaming::default(), ..named })
            }));
        }
        if actions.is_empty() || tools::find(TOOLS, call.tool).is_some() {
            actions.extend(tools::actions(TOOLS, call, "args")?);
        }
        Ok(actions)
    }

    /// The plugin takes silence for a failure.
    fn answer(&self, verdict: &Verdict) -> Answer {
        match verdict.decision {
            Decision::Allow => Answer::plain(&json!({"decision": "none"})),
            _ => Answer::objection(verdict, || json!({"decision": "deny", "reason": message(verdict)})),
        }
    }

    fn briefing(&self, text: &str) -> String {
        text.trim_end().into()
    }

    fn shell_input(&self, command: &str, project: &Path, session: &str) -> Value {
        let project = project.to_string_lossy();
        json!({"tool": SHELL, "sessionID": session, "args": {"command": command}, "directory": project, "worktree": project})
    }
}

fn shell<'a>(input: Fields<'a>, call: &Call<'a>) -> Actions<'a> {
    let configured = call.input.optional_text("shell")?.filter(|shell| !shell.is_empty()).map(Into::into);
    let program = configured.or_else(|| super::paths::variable("SHELL"));
    super::refuse_powershell(call.tool, program.as_deref())?;
    acts::shell(input)
}

fn file(input: Fields<'_>) -> Result<Paths<'_>, Verdict> {
    needed_paths(input, &["filePath", "path"], literal)
}

/// Given anything but a directory, opencode searches the directory above it.
fn grep<'a>(input: Fields<'a>, call: &Call<'a>) -> Actions<'a> {
    let mut searched = Paths::new();
    for path in roots(input, &["path"], literal)? {
        let joined = Path::new(&*call.cwd).join(&*path);
        // What is under home is only what the model meant, and opencode will not go there.
        for place in [collapse(&joined), joined].iter().filter(|_| !path.starts_with('~')) {
            let parent = place.parent().filter(|_| !place.is_dir());
            searched.extend(parent.map(|parent| parent.to_string_lossy().into_owned().into()));
        }
        searched.push(path);
    }
    searched.dedup();
    acts::searches(searched, &input.text_or_texts("include")?)
}

/// opencode reads each `@path` in the prompt into the subagent's first message, with no hook call.
fn task<'a>(input: Fields<'a>, call: &Call<'a>) -> Actions<'a> {
    let worktree = call.input.optional_text("worktree")?.filter(|root| *root != call.cwd);
    let mut paths = Paths::new();
    for name in mentions(input.text("prompt")?) {
        paths.extend(literal(name));
        let below = worktree.filter(|_| !name.starts_with('/')).map(|root| Path::new(root).join(name));
        paths.extend(below.map(|path| Cow::Owned(path.to_string_lossy().into_owned())));
    }
    acts::views(paths, &call.cwd)
}

/// The matches of opencode's pattern: an `@` that follows no word character or backquote, then text up to
/// white space, a backquote or a comma, in which only a first dot may be followed by another.
fn mentions(prompt: &str) -> Vec<&str> {
    let ends = |c: char| is_space(c) || c == '`' || c == ',';
    let (mut names, mut from) = (Vec::new(), 0);
    while let Some(at) = prompt[from..].find('@').map(|offset| from + offset) {
        from = at + 1;
        if prompt[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '`') {
            continue;
        }
        let rest = &prompt[from..];
        let stops = |&(index, c): &(usize, char)| {
            ends(c)
                || (c == '.'
                    && index > 0
                    && rest[index + 1..].chars().next().is_none_or(|c| ends(c) || c == '.'))
        };
        let length = rest.char_indices().find(stops).map_or(rest.len(), |(index, _)| index);
        names.extend((length > 0).then(|| &rest[..length]));
        from += length;
    }
    names
}
