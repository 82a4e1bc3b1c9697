//! The texts that a rule's `text` is compared with.

use std::borrow::Cow;

use super::exposure::feeders;
use super::{Review, Via};
use crate::fold::fold;
use crate::packs::PackRule;
use crate::programs::Language;
use crate::shell::Run;
use crate::wildcard;

impl Review<'_, '_> {
    pub(super) fn has_text(&self, rule: &PackRule, run: Option<&Run>, via: Via<'_>) -> bool {
        let mut texts = Vec::new();
        if let Some(run) = run {
            let is_code = run.invocation.program.language == Language::Javascript;
            let plain = |text| if is_code { without_strings(text).into() } else { Cow::Borrowed(text) };
            texts.push(run.words[1..].iter().map(|word| plain(&word.text)).collect::<Vec<_>>().join(" "));
            texts.extend(run.input.as_ref().map(|input| plain(input.text.trim()).into()));
            // This is how `kill` itself spells that.
            texts.extend((run.name() == "kill" && self.is_given_every_process(run)).then(|| "-- -1".into()));
        }
        if let Via::Address(address) = via {
            texts.push(address.into());
        }
        let mut forms =
            texts.iter().flat_map(|text| [fold(text).into_owned(), fold(text).split_whitespace().collect()]);
        forms.any(|text| rule.text.iter().any(|pattern| wildcard::matches(pattern, &text)))
    }

    /// Whether its words come from a list of all processes, or all of a user's, that nothing narrows down.
    fn is_given_every_process(&self, run: &Run) -> bool {
        let runs = &self.effects.runs;
        let launcher = run.parent.map(|id| &runs[id]);
        let mut sources = crate::shell::Sources::default();
        [run].into_iter().chain(launcher).flat_map(feeders).for_each(|id| sources.add(id..id + 1));
        let upstream: Vec<&Run> = self.effects.upstream(&sources).into_iter().map(|id| &runs[id]).collect();
        upstream.iter().any(|run| lists_every_process(run))
            && upstream.iter().all(|run| lists_every_process(run) || keeps_most_lines(run))
    }
}

fn lists_every_process(run: &Run) -> bool {
    let words: Vec<&str> = run.words[1..].iter().map(|word| word.text.as_str()).collect();
    let selects = |word: &&str| {
        ["-p", "-C", "-g", "-s", "-t", "-q", "--p", "--sid"].iter().any(|start| word.starts_with(start))
    };
    match run.name() {
        "ps" => !words.iter().any(selects),
        "pgrep" => matches!(words[..], ["-u" | "-U", _] | [.., "." | ".*" | ""]),
        _ => false,
    }
}

/// `awk '{print $2}'`, `grep -v PID`, `tail -n +2`, and `whoami` for the user's name.
fn keeps_most_lines(run: &Run) -> bool {
    let has = |wanted: fn(&str) -> bool| run.words[1..].iter().any(|word| wanted(&word.text));
    match run.name() {
        "awk" => has(|word| {
            let action = word.trim_start_matches(|c: char| "NR>!=1 ".contains(c));
            action.starts_with('{') && !action.contains("if")
        }),
        "grep" => run.invocation.has_option("-v"),
        "tail" => has(|word| word.contains('+')),
        "sed" => has(|word| word == "1d"),
        name => matches!(name, "cut" | "tr" | "sort" | "uniq" | "xargs" | "whoami" | "id"),
    }
}

/// JavaScript with its quoted strings emptied. A quote that is not closed on its line is none.
fn without_strings(code: &str) -> String {
    let mut plain = String::new();
    for mut rest in code.split_inclusive('\n') {
        while let Some(open) = rest.find(['"', '\'']) {
            let (quote, mut is_escaped) = (rest.as_bytes()[open], false);
            let closes = |byte: u8| {
                let was_escaped = is_escaped;
                is_escaped = byte == b'\\' && !was_escaped;
                byte == quote && !was_escaped
            };
            let Some(length) = rest.bytes().skip(open + 1).position(closes) else { break };
            plain.extend([&rest[..open], "''"]);
            rest = &rest[open + length + 2..];
        }
        plain += rest;
    }
    plain
}
