//! What copying from a page, or a habit from the shell, does to a pattern. A rule that restricts would
//! stay valid, and quietly stop nothing.

use cyberboar_runtime::List::{self, *};

pub fn check(list: List, pattern: &str) -> Result<(), &'static str> {
    let (is_file, is_command) =
        (matches!(list, FilesAsk | FilesDeny | FilesReadOnly), matches!(list, CommandsAsk | CommandsDeny));
    let is_restricting = is_file || is_command || matches!(list, McpAsk | McpDeny);
    let is_mangled_option =
        |word: &str| word.starts_with(['‐', '‑', '–', '—', '−']) && word.chars().count() > 1;
    let slips = [
        (
            is_restricting && pattern.starts_with(['“', '”', '„', '‘', '’']),
            "it starts with a curly quote; use straight ones",
        ),
        (
            is_file && pattern.trim() != pattern,
            "it starts or ends with white space; remove that, or write `[ ]` for a space that is meant",
        ),
        (
            is_file && ["$HOME/", "${HOME}/"].iter().any(|home| pattern.starts_with(home)),
            "variables are not expanded; write `~/` for the home directory",
        ),
        (
            is_file && [", **/", ", ~/"].iter().any(|start| pattern.contains(start)),
            "it holds several patterns; give each a rule of its own",
        ),
        (
            is_command && pattern.contains(|c: char| c.is_whitespace() && !c.is_ascii()),
            "it holds a no-break or other special space; write a plain one, or `?` if it is meant",
        ),
        (
            is_command && pattern.split(' ').any(is_mangled_option),
            "an option starts with a typographic dash; write `-` or `--`",
        ),
    ];
    slips.into_iter().find(|&(is_made, _)| is_made).map_or(Ok(()), |(_, message)| Err(message))
}
