//! Claude Code's own deny rules, which hold even where hooks are skipped. A rule is translated only if the
//! translation names the same files and commands, though Claude Code also closes a directory that matches.

use cyberboar_runtime::image::{Image, ImageError};
use cyberboar_runtime::{List, RuleRef, wildcard};

use super::{Scope, Site};

/// Claude Code tests each rule on every call.
const MOST_RULES: usize = 200;

pub struct Translation {
    pub rules: Vec<String>,
    /// How many of the policy's deny rules only the hook enforces.
    pub left_out: usize,
}

impl Translation {
    pub fn has_file_rules(&self) -> bool {
        self.rules.iter().any(|rule| rule.starts_with("Edit("))
    }
}

pub fn translate(policy: &Image, site: &Site) -> Result<Translation, ImageError> {
    let patterns = |list| -> Result<Vec<String>, ImageError> {
        (0..policy.rule_count(list))
            .map(|index| Ok(policy.rule_text(RuleRef { list, index })?.pattern))
            .collect()
    };
    let exceptions = patterns(List::FilesExcept)?;
    let mut translation = Translation { rules: Vec::new(), left_out: 0 };
    for list in [List::FilesDeny, List::FilesReadOnly, List::CommandsDeny, List::McpDeny] {
        for pattern in patterns(list)? {
            let rules = match list {
                List::FilesDeny if exceptions.iter().any(|exception| may_overlap(&pattern, exception)) => {
                    None
                }
                List::FilesDeny => {
                    file(&pattern, site).map(|path| vec![format!("Read({path})"), format!("Edit({path})")])
                }
                List::FilesReadOnly => file(&pattern, site).map(|path| vec![format!("Edit({path})")]),
                List::CommandsDeny => command(&pattern).map(|rule| vec![rule]),
                _ => mcp(&pattern).map(|rule| vec![rule]),
            };
            match rules.filter(|rules| translation.rules.len() + rules.len() <= MOST_RULES) {
                Some(mut rules) => {
                    rules.retain(|rule| !translation.rules.contains(rule));
                    translation.rules.extend(rules);
                }
                None => translation.left_out += 1,
            }
        }
    }
    Ok(translation)
}

fn only(text: &str, marks: &str) -> bool {
    text.chars().all(|character| character.is_ascii_alphanumeric() || marks.contains(character))
}

/// Claude Code starts a path with `//` at the root, and with `/` at the project that the settings belong to.
fn file(pattern: &str, site: &Site) -> Option<String> {
    let start = match pattern {
        _ if !only(pattern, "_-./*?~@+") || pattern == "~" => return None,
        _ if pattern.starts_with("~/") => "",
        _ if pattern.starts_with("**/") => "//",
        _ if pattern.starts_with('/') || site.scope == Scope::Project => "/",
        _ => return None,
    };
    Some(format!("{start}{pattern}"))
}

/// False only if no file's name can fit both.
fn may_overlap(pattern: &str, exception: &str) -> bool {
    let [name, excepted] =
        [pattern, exception].map(|path| path.rsplit('/').next().unwrap_or(path).to_lowercase());
    exception.contains('{') || !only(&excepted, "_-.") || wildcard::matches(&name, &excepted)
}

fn command(pattern: &str) -> Option<String> {
    only(pattern, "_-./=@ ")
        .then(|| format!("Bash({} *)", pattern.split_whitespace().collect::<Vec<_>>().join(" ")))
}

fn mcp(pattern: &str) -> Option<String> {
    let named = pattern.strip_suffix("/*").unwrap_or(pattern);
    (only(named, "_-./") && !named.contains("__"))
        .then(|| format!("mcp__{}", named.replace('.', "_").replace('/', "__")))
}
