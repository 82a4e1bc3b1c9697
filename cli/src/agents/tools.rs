//! The table in which each adapter says what its agent's tools do.

use std::borrow::Cow;

use cyberboar_runtime::{Action, Fault, Verdict};

use super::Fields;
use crate::text::excerpt;

pub type Actions<'a> = Result<Vec<Action<'a>>, Verdict>;
pub type Tools = &'static [(&'static str, Tool)];
/// Every path that an agent could make of the text it was given.
pub type Readings = for<'a> fn(&'a str) -> Vec<Cow<'a, str>>;

pub enum Tool {
    /// Touches no file, shell or server of the user's; what it starts is hooked in turn.
    Harmless,
    /// Reads the files that these optional fields name.
    Reads(Readings, &'static [&'static str]),
    /// Its arguments say what it does.
    Acts(for<'a> fn(Fields<'a>) -> Actions<'a>),
    /// That also depends on the rest of the call.
    ActsIn(for<'a> fn(Fields<'a>, &super::Call<'a>) -> Actions<'a>),
    /// Nothing in the call shows what it would do.
    Uncheckable,
}

pub fn find(tools: Tools, name: &str) -> Option<&'static Tool> {
    tools.iter().find(|(known, _)| *known == name).map(|(_, tool)| tool)
}

/// What a tool of the table does with the arguments under `key`. Any other tool is denied.
pub fn actions<'a>(tools: Tools, call: &super::Call<'a>, key: &str) -> Actions<'a> {
    match find(tools, call.tool) {
        Some(Tool::Harmless) => Ok(Vec::new()),
        Some(Tool::Reads(readings, keys)) => {
            Ok(paths(call.input.object(key)?, keys, *readings)?.into_iter().map(Action::Read).collect())
        }
        Some(Tool::Acts(actions)) => actions(call.input.object(key)?),
        Some(Tool::ActsIn(actions)) => actions(call.input.object(key)?, call),
        Some(Tool::Uncheckable) => Err(uncheckable(call.tool, "this version cannot check what it would do")),
        None => Err(uncheckable(
            call.tool,
            "this version does not know what it does; the user can upgrade CyberBoar, or list it under tools.harmless in the policy",
        )),
    }
}

pub fn uncheckable(tool: &str, why: &str) -> Verdict {
    Verdict::fault(Fault::UnknownTool, format!("the tool {} is blocked because {why}", excerpt(tool)))
}

pub fn invalid(reason: impl Into<String>) -> Verdict {
    Verdict::fault(Fault::InvalidAction, reason)
}

/// The paths in those of the fields that are present, each a text or a list of texts.
pub fn paths<'a>(input: Fields<'a>, keys: &[&str], readings: Readings) -> Result<Vec<Cow<'a, str>>, Verdict> {
    let mut paths = Vec::new();
    for key in keys {
        let texts = input.text_or_texts(key)?;
        paths.extend(texts.into_iter().filter(|path| !path.is_empty()).flat_map(readings));
    }
    Ok(paths)
}

/// As [`paths`], for a tool that needs one.
pub fn needed_paths<'a>(
    input: Fields<'a>,
    keys: &[&str],
    readings: Readings,
) -> Result<Vec<Cow<'a, str>>, Verdict> {
    Some(paths(input, keys, readings)?)
        .filter(|paths| !paths.is_empty())
        .ok_or_else(|| input.missing(keys[0]))
}

/// As [`paths`], for a tool that starts in the working directory unless told otherwise.
pub fn roots<'a>(input: Fields<'a>, keys: &[&str], readings: Readings) -> Result<Vec<Cow<'a, str>>, Verdict> {
    Ok(Some(paths(input, keys, readings)?)
        .filter(|paths| !paths.is_empty())
        .unwrap_or_else(|| vec![".".into()]))
}
