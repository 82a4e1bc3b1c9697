//! Reads the rule lists.

use cyberboar_runtime::image::RuleText;
use cyberboar_runtime::{List, RuleRef};

use super::keys;
use crate::yaml::{Error, Field, MAX_SIZE, Mapping};

/// The most characters in a `reason` or an `instead`, which the agent reads with each objection.
const MAX_ADVICE: usize = 2000;

pub fn read(spec: &Mapping<'_>) -> Result<[Vec<RuleText>; List::ALL.len()], Error> {
    let mut lists: [Vec<RuleText>; List::ALL.len()] = std::array::from_fn(|_| Vec::new());
    for list in List::ALL {
        let (section, key) = place(list);
        if let Some(items) = spec.section(section, keys::of_section(section))?.get(key) {
            lists[list as usize] = items.list()?.map(|item| rule(&item, list)).collect::<Result<_, _>>()?;
        }
    }
    Ok(lists)
}

/// The pattern of `rule` in the document.
pub fn locate<'a>(root: &Field<'a>, rule: RuleRef) -> Option<Field<'a>> {
    let child = |field: &Field<'a>, key: &str| field.open_mapping().ok()?.get(key);
    let (section, key) = place(rule.list);
    let items = child(&child(&child(root, "spec")?, section)?, key)?;
    let item = items.list().ok()?.nth(rule.index as usize)?;
    Some(child(&item, "match").unwrap_or(item))
}

fn place(list: List) -> (&'static str, &'static str) {
    list.name().split_once('.').unwrap_or_default()
}

fn rule(item: &Field<'_>, list: List) -> Result<RuleText, Error> {
    if !item.is_mapping() {
        return Ok(RuleText { pattern: pattern(item, list)?, reason: None, instead: None });
    }
    if !item.open_mapping()?.entries().any(|(key, _)| keys::RULE.contains(&key)) {
        return Err(item.error(
            "found a mapping without `match`; put a pattern that starts with `{` or holds `: ` in quotes",
        ));
    }
    let rule = item.mapping(keys::RULE)?;
    if let (Some(instead), (_, key @ ("allow" | "except"))) = (rule.get("instead"), place(list)) {
        return Err(instead.key_error(format!("a rule in `{key}` refuses nothing, so it has no alternative")));
    }
    let advice = |key| rule.optional(key, |field| field.text(MAX_ADVICE).map(str::to_owned));
    Ok(RuleText {
        pattern: pattern(&rule.required("match")?, list)?,
        reason: advice("reason")?,
        instead: advice("instead")?,
    })
}

fn pattern(field: &Field<'_>, list: List) -> Result<String, Error> {
    let pattern = field.text(MAX_SIZE)?;
    if matches!(list, List::McpAllow | List::McpAsk | List::McpDeny) && !is_mcp_name(pattern) {
        return Err(field.error("must be `server` or `server/tool`, without whitespace"));
    }
    Ok(pattern.to_owned())
}

fn is_mcp_name(pattern: &str) -> bool {
    pattern
        .splitn(2, '/')
        .all(|part| !part.is_empty() && !part.contains(|c: char| c == '/' || c.is_whitespace()))
}
