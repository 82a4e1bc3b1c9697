//! Copilot CLI's tools. The hook runs before their arguments are validated.

use cyberboar_runtime::{Action, Change, Edit, Verdict};
use serde_json::{Value, json};

use super::{names, query};
use crate::agents::acts::{self, Paths, content, writes};
use crate::agents::answer::PRE_TOOL_USE;
use crate::agents::paths::literal;
use crate::agents::tools::{self, Actions, Tool, Tools, needed_paths, roots};
use crate::agents::{Call, Fields, expect_event, input, patch};

const ARGUMENTS: &str = "toolArgs";
const PATCH: &str = "apply_patch";

pub const TOOLS: Tools = &[
    ("bash", Tool::Acts(acts::shell)),
    ("view", Tool::ActsIn(view)),
    ("create", Tool::Acts(create)),
    ("edit", Tool::Acts(edit)),
    (PATCH, Tool::Acts(apply_patch)),
    ("grep", Tool::Acts(grep)),
    ("rg", Tool::Acts(grep)),
    ("glob", Tool::Acts(|input| acts::glob(search_roots(input)?, input.text("pattern")?))),
    ("web_fetch", Tool::Acts(acts::fetch)),
    ("str_replace_editor", Tool::ActsIn(editor)),
    ("sql", Tool::ActsIn(query::actions)),
    ("session_store_sql", Tool::ActsIn(query::actions)),
    ("powershell", Tool::Uncheckable),
    ("write_bash", Tool::Uncheckable),
    ("write_powershell", Tool::Uncheckable),
    ("web_search", Tool::Acts(acts::query)),
    ("ask_user", Tool::Harmless),
    ("exit_plan_mode", Tool::Harmless),
    ("fetch_copilot_cli_documentation", Tool::Harmless),
    ("list_agents", Tool::Harmless),
    ("list_bash", Tool::Harmless),
    ("read_agent", Tool::Harmless),
    ("read_bash", Tool::Harmless),
    ("semantic_code_search", Tool::Harmless),
    ("skill", Tool::Harmless),
    ("stop_bash", Tool::Harmless),
    ("store_memory", Tool::Harmless),
    ("task", Tool::Harmless),
    ("task_complete", Tool::Harmless),
    ("update_todo", Tool::Harmless),
    ("write_agent", Tool::Harmless),
];

/// What Copilot calls its tools when it runs a hook that was written for Claude Code.
const BORROWED_NAMES: [(&str, &str); 11] = [
    ("Agent", "task"),
    ("AskUserQuestion", "ask_user"),
    ("Bash", "bash"),
    ("Edit", "edit"),
    ("Glob", "glob"),
    ("Grep", "grep"),
    ("Read", "view"),
    ("TodoWrite", "update_todo"),
    ("WebFetch", "web_fetch"),
    ("WebSearch", "web_search"),
    ("Write", "create"),
];
const BORROWED_KEYS: [(&str, &str); 5] = [
    ("agent_id", "agentId"),
    ("agent_type", "agentType"),
    ("session_id", "sessionId"),
    ("tool_input", ARGUMENTS),
    ("tool_name", "toolName"),
];

pub fn unwrap(input: &mut Value) -> Result<(), Verdict> {
    let fields = Fields::root(input)?;
    if fields.value("toolName").is_none() && fields.value("tool_name").is_some() {
        expect_event(fields, PRE_TOOL_USE)?;
        for (borrowed, own) in BORROWED_KEYS {
            input[own] = input[borrowed].take();
        }
        if let Some(&(_, own)) = BORROWED_NAMES.iter().find(|(borrowed, _)| input["toolName"] == *borrowed) {
            // Three tools share the name `Edit`.
            let arguments = &input[ARGUMENTS];
            input["toolName"] = match own {
                "edit" if arguments.get("path").is_none() => PATCH,
                "edit" if arguments.get("command").is_some() => "str_replace_editor",
                _ => own,
            }
            .into();
        }
    }
    input::unquote(input, ARGUMENTS)?;
    if input["toolName"] == PATCH && input[ARGUMENTS].is_string() {
        input[ARGUMENTS] = json!({"input": input[ARGUMENTS].take()});
    }
    Ok(())
}

/// No built-in tool has a hyphen in its name, and every tool of an MCP server has.
pub fn actions<'a>(call: &Call<'a>) -> Actions<'a> {
    if call.tool.contains('-') || call.tool.len() == crate::agents::mcp::LONGEST_NAME {
        return Ok(names::calls(call, call.input.value(ARGUMENTS))?.into_iter().map(Action::Mcp).collect());
    }
    tools::actions(TOOLS, call, ARGUMENTS)
}

fn file(input: Fields<'_>) -> Result<Paths<'_>, Verdict> {
    needed_paths(input, &["path"], literal)
}

fn view<'a>(input: Fields<'a>, call: &Call<'a>) -> Actions<'a> {
    acts::views(file(input)?, &call.cwd)
}

fn create(input: Fields<'_>) -> Actions<'_> {
    writes(file(input)?, content(input, "file_text")?)
}

/// Either text may be left out.
fn edit(input: Fields<'_>) -> Actions<'_> {
    let text = |key| Ok(input.optional_text(key)?.unwrap_or_default().into());
    let edit =
        Edit { old: text("old_str")?, new: text("new_str")?, replace_all: input.switch("replace_all")? };
    let mut actions = writes(file(input)?, Change::Edits(vec![edit]))?;
    if input.value("file_text").is_some() {
        actions.extend(create(input)?);
    }
    Ok(actions)
}

fn editor<'a>(input: Fields<'a>, call: &Call<'a>) -> Actions<'a> {
    // Under a borrowed name, `edit` with a stray `command` looks the same.
    let changes = ["old_str", "new_str", "file_text"].iter().any(|key| input.value(key).is_some());
    if input.text("command")? == "view" && !changes { view(input, call) } else { edit(input) }
}

fn apply_patch(input: Fields<'_>) -> Actions<'_> {
    let texts = [input.optional_text("input")?, input.optional_text("patch")?];
    let patches: Vec<_> =
        texts.into_iter().flatten().map(|text| patch::actions(text, literal)).collect::<Result<_, _>>()?;
    if patches.is_empty() { Err(input.missing("patch")) } else { Ok(patches.concat()) }
}

/// `path` is not in the tools' schema, yet it is honoured.
fn search_roots(input: Fields<'_>) -> Result<Paths<'_>, Verdict> {
    let mut roots = roots(input, &["paths", "path"], literal)?;
    // An empty entry may stand for the working directory.
    if input.text_or_texts("paths")?.contains(&"") {
        roots.push(".".into());
    }
    Ok(roots)
}

fn grep(input: Fields<'_>) -> Actions<'_> {
    acts::searches(search_roots(input)?, &input.text_or_texts("glob")?)
}
