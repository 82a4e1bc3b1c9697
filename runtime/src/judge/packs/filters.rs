//! Which filters let the values of `NAME=value` lines through.

use crate::fold::fold;
use crate::programs::Role;
use crate::shell::Run;

/// `git log -- FILE`, `git diff --stat FILE`
pub(super) fn shows_only_history(run: &Run) -> bool {
    let has = |options: &str| options.split(' ').any(|name| run.invocation.has_option(name));
    let is_plain = run.invocation.options.iter().all(|option| option.spec.is_some());
    match run.invocation.program.name() {
        _ if !is_plain || has("--patch --unified -L -c --word-diff --check") => false,
        "git log" => true,
        "git diff" => has("--stat --numstat --shortstat --name-only --name-status --quiet"),
        _ => false,
    }
}

/// `cut -d= -f1`, `sed 's/=.*/=…/'`, `awk -F= '{print $1}'`, `grep -o '^[A-Z_]*='`
pub(super) fn keeps_only_names(filter: &Run) -> bool {
    let invocation = &filter.invocation;
    let is = |option: &str, text: &str| {
        invocation.value(option).is_some_and(|value| value.text == text)
            || filter.words.iter().any(|word| word.text.strip_prefix(option) == Some(text))
    };
    let mut scripts =
        invocation.values(Role::Code).chain(invocation.values(Role::Pattern)).chain(&invocation.operands);
    let script = scripts.next().map_or("", |script| script.text.trim());
    match invocation.program.name() {
        "wc" => true,
        "jq" | "yq" => {
            let (path, last) = script.rsplit_once('|').unwrap_or((".", script));
            matches!(last.trim(), "keys" | "keys[]" | "length") && !path.contains([',', '('])
        }
        "cut" => {
            is("-d", "=")
                && is("--fields", "1")
                && invocation.options.iter().all(|option| option.spec.is_some())
        }
        "sed" => {
            let rest = ["s/=.*/", "s/=.*$/", "s/=.+/"].iter().find_map(|start| script.strip_prefix(start));
            rest.is_some_and(|rest| !rest.contains(['&', '\\', ';', '\n']))
        }
        "awk" => {
            is("-F", "=")
                && script.contains("print $1")
                && script.matches('$').count() == 1
                && script.matches("print").count() == 1
        }
        "grep" | "rg" if invocation.has_option("-o") => {
            let name = script.strip_prefix("^[").and_then(|rest| rest.split_once(']'));
            name.is_some_and(|(class, rest)| {
                (class.starts_with('^') == class.contains('=')) && rest.chars().all(|c| "*+\\=".contains(c))
            })
        }
        _ => false,
    }
}

pub(super) fn is_secret_filter(pattern: &str) -> bool {
    const VENDORS: [&str; 8] = ["aws", "api", "github", "openai", "anthropic", "stripe", "database", "azure"];
    pattern.split('|').any(|part| {
        let (part, letters) = (fold(part), part.chars().filter(char::is_ascii_alphabetic).count());
        letters < 2
            || ["key", "token", "secret", "pass", "cred", "auth"]
                .iter()
                .chain(&VENDORS)
                .any(|word| part.contains(word))
    })
}

/// A filter that keeps only names, or a search for harmless variables, as `grep PATH` is.
pub(super) fn keeps_values_back(filter: &Run) -> bool {
    let invocation = &filter.invocation;
    match filter.name() {
        _ if keeps_only_names(filter) => true,
        "grep" | "egrep" | "rg" if ["-c", "-q"].iter().any(|name| invocation.has_option(name)) => true,
        "grep" | "egrep" | "rg" => {
            let mut patterns = invocation.values(Role::Pattern).chain(invocation.operands.first());
            !invocation.has_option("-v") && !patterns.any(|pattern| is_secret_filter(&pattern.text))
        }
        _ => false,
    }
}
