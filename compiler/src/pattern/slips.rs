//! What copying from a page, or a habit from the shell, does to a pattern. As written, such a rule is
//! valid and stops nothing, so one that restricts also holds as it was meant.

use cyberboar_runtime::List::{self, *};

const QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];
const DASHES: [char; 5] = ['‐', '‑', '–', '—', '−'];

/// The patterns that were probably meant; none if there is no sign of a slip.
pub fn meant(list: List, written: &str) -> Vec<String> {
    if written.is_ascii() && written.trim() == written && !written.contains(['$', ',']) {
        return Vec::new();
    }
    let bare = written.trim();
    let bare = if bare.starts_with(QUOTES) { bare.trim_matches(QUOTES) } else { bare };
    let mut meant = match list {
        FilesAsk | FilesDeny | FilesReadOnly => files(bare),
        // One dash may have been made of one hyphen or of two.
        CommandsAsk | CommandsDeny if !written.is_ascii() => {
            ["--", "-"].map(|dash| command(bare, dash)).into()
        }
        McpAsk | McpDeny => vec![bare.into()],
        _ => Vec::new(),
    };
    meant.dedup();
    meant.retain(|pattern| pattern != written && !pattern.is_empty());
    meant
}

fn files(text: &str) -> Vec<String> {
    let is_several = [", **/", ", ~/"].iter().any(|start| text.contains(start));
    let from_home = |pattern: &str| {
        let rest = ["$HOME/", "${HOME}/"].iter().find_map(|home| pattern.strip_prefix(home));
        rest.map_or_else(|| pattern.into(), |rest| format!("~/{rest}"))
    };
    text.splitn(if is_several { 16 } else { 1 }, ", ").map(from_home).collect()
}

fn command(text: &str, dash: &str) -> String {
    let word = |word: &str| match word.trim_start_matches(DASHES) {
        name if name.is_empty() || name == word => word.into(),
        name => [dash, name].concat(),
    };
    text.split(char::is_whitespace).map(word).collect::<Vec<String>>().join(" ")
}
