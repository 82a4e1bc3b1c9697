//! opencode has no command hooks, so a plugin starts ours.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::line::Verb;
use super::{HookLine, Invocation, Scope, Site};

const TEMPLATE: &str = include_str!("opencode.js");
const START: &str = "const SETTINGS = ";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    hook: Invocation,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    brief: Option<Invocation>,
    in_project: bool,
    timeout_ms: u128,
}

pub fn source(site: &Site, line: &HookLine, briefs: bool) -> Result<String> {
    let settings = Settings {
        hook: line.invocation(site, Verb::Hook),
        brief: briefs.then(|| line.invocation(site, Verb::Brief)),
        in_project: site.scope == Scope::Project,
        timeout_ms: site.layout.timeout.as_millis(),
    };
    Ok(TEMPLATE.replacen(
        &format!("{START}{{}}"),
        &format!("{START}{}", serde_json::to_string(&settings)?),
        1,
    ))
}

/// The hook that `source` starts, and whether all the rest is as this release writes it.
pub fn read(source: &str) -> Option<(Invocation, bool)> {
    let settings = source.lines().find_map(|line| line.strip_prefix(START)?.strip_suffix(';'))?;
    let hook = serde_json::from_str::<Settings>(settings).ok()?.hook;
    Some((hook, source.replacen(settings, "{}", 1).lines().eq(TEMPLATE.lines())))
}

/// Also true of a plugin written by hand for the same job.
pub fn is_ours(source: &str) -> bool {
    source.trim().is_empty() || source.to_lowercase().contains("cyberboar")
}
