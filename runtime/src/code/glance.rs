//! For languages that are not parsed: well-known calls whose first argument is a plain string.

use super::{Command, Effect, Text, Wildcards};

/// Of R, Lua, Julia, Elixir and AppleScript.
const RUNS: [&str; 6] =
    ["system(", "os.execute(", "io.popen(", "System.shell(", ":os.cmd(", "do shell script"];
const DELETES: [&str; 7] =
    ["unlink(", "file.remove(", "dir_delete(", "os.remove(", "rm(", "File.rm_rf(", "File.rm_rf!("];

pub fn glance(source: &str) -> Vec<Effect> {
    let run = |line: &str| Effect::Run { command: Command::Line(line.into()), directory: None, input: None };
    let delete = |path: &str| Effect::Delete {
        path: Text { text: path.into(), wildcards: Wildcards::None },
        recursive: true,
    };
    let runs = RUNS.iter().flat_map(|call| arguments(source, call)).map(run);
    runs.chain(DELETES.iter().flat_map(|call| arguments(source, call)).map(delete)).collect()
}

fn arguments<'a>(source: &'a str, call: &'a str) -> impl Iterator<Item = &'a str> {
    source.match_indices(call).filter_map(|(at, _)| {
        let rest = source[at + call.len()..].trim_start();
        let quote = rest.chars().next().filter(|c| matches!(c, '"' | '\''))?;
        let (text, after) = rest[1..].split_once(quote)?;
        let is_whole = !text.contains('\\') && !after.trim_start().starts_with(['.', '*', '&', '<']);
        let starts_name = !source[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
        (is_whole && starts_name).then_some(text)
    })
}
