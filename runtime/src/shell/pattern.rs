//! Reads a policy's command pattern, which is written as a shell command.

use super::braces;
use super::syntax::{self, Command, CommandKind, Dialect, Part, Word};
use crate::wildcard;

/// The words of each pipeline stage in the syntax of [`wildcard`], or what is wrong with the pattern.
pub fn parse(pattern: &str) -> Result<Vec<Vec<String>>, String> {
    let only = |mut alternatives: Vec<String>| alternatives.pop().filter(|_| alternatives.is_empty());
    let stages = parse_alternatives(pattern)?.into_iter().map(|words| words.into_iter().map(only).collect());
    stages
        .collect::<Option<_>>()
        .ok_or("braces are not expanded; write one rule for each alternative, or quote them".into())
}

/// As [`parse`], with the alternatives that braces give for each word.
pub fn parse_alternatives(pattern: &str) -> Result<Vec<Vec<Vec<String>>>, String> {
    let list = syntax::parse(pattern, Dialect::Bash).map_err(|error| format!("not valid shell: {error}"))?;
    let statement = match list.as_slice() {
        [] => return Err("it holds no command".into()),
        [statement] if statement.rest.is_empty() => statement,
        _ => return Err("it holds several commands; write one rule for each".into()),
    };
    let pipeline = &statement.first;
    if statement.background || pipeline.negated || pipeline.timed {
        return Err("`&`, `!` and `time` are not part of a command; leave them out".into());
    }
    pipeline.stages.iter().map(|stage| words(stage).map_err(String::from)).collect()
}

fn words(stage: &Command) -> Result<Vec<Vec<String>>, &'static str> {
    let CommandKind::Simple { assignments, words } = &stage.kind else {
        return Err("only simple commands and pipelines can be matched");
    };
    if !stage.redirects.is_empty() {
        return Err("a redirection cannot be matched; protect its target with a file rule");
    }
    if !assignments.is_empty() {
        return Err("an assignment cannot be matched; leave it out");
    }
    let alternatives = |written: &Word| {
        let expanded = braces::expand(written, 256).map_err(|_| "its braces have too many alternatives")?;
        expanded.as_deref().unwrap_or(std::slice::from_ref(written)).iter().map(word).collect()
    };
    words.iter().map(alternatives).collect()
}

fn word(word: &Word) -> Result<String, &'static str> {
    let mut pattern = String::new();
    for part in &word.0 {
        match part {
            Part::Bare(text) => pattern.push_str(text),
            Part::Quoted(text) => wildcard::push_escaped(&mut pattern, text),
            Part::Escaped(_) => return Err("`$'…'` and `$\"…\"` are not supported; use plain quotes"),
            _ => {
                return Err("an expansion has no value here; use `*`, or single quotes for the literal text");
            }
        }
    }
    Ok(pattern)
}
