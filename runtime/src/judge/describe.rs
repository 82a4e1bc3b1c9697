//! Shows people how a command line was understood.

use super::Judge;
use crate::image::Image;
use crate::shell::{self, Access, CodeKind, Effects, RunId, Shown};
use crate::{Context, ShellState};

/// Lines for people: each unwrapping step of a command line, and the effects found.
pub fn describe_command(image: &Image, command: &str, context: &Context) -> Vec<String> {
    let effects = match shell::analyse(
        command,
        Judge::new(image, context, Default::default()).surroundings(ShellState::Fresh),
    ) {
        Ok(effects) => effects,
        Err(error) => return vec![format!("not understood: {}", Shown(&error.to_string()))],
    };
    let mut own = vec![Vec::new(); effects.runs.len() + 1];
    for (run, line) in effect_lines(&effects) {
        own[run.map_or(0, |id| id + 1)].push(line);
    }
    let mut lines = std::mem::take(&mut own[0]);
    let mut depths: Vec<usize> = Vec::new();
    for (id, run) in effects.runs.iter().enumerate() {
        depths.push(run.parent.map_or(0, |parent| depths[parent] + 1));
        let indent = "  ".repeat(depths[id]);
        lines.push(format!("{indent}runs {run}{}", if run.remote { " (elsewhere)" } else { "" }));
        let feeders = run.inputs.runs().filter_map(|id| effects.runs.get(id)).take(8);
        let fed = feeders.map(|feeder| format!("takes the output of {}", Shown(feeder.name())));
        lines.extend(fed.chain(own[id + 1].drain(..)).map(|line| format!("{indent}  {line}")));
    }
    lines
}

fn effect_lines(effects: &Effects) -> impl Iterator<Item = (Option<RunId>, String)> {
    let files = effects.files.iter().map(|file| {
        let verb = match file.access {
            Access::List => "lists",
            Access::Execute => "executes",
            Access::Read => "reads",
            Access::Use => "may read or change",
            Access::Modify => "changes",
            Access::Bar => "shuts its owner out of",
            Access::Overwrite => "overwrites",
            Access::Replace => "replaces",
            Access::Extract => "unpacks",
            Access::MoveAway => "moves",
            Access::Delete => "deletes",
        };
        (
            file.run,
            format!(
                "{verb} {}{}",
                Shown(&file.path),
                if file.has_number {
                    " (0 is any number)"
                } else if file.certain_from > 0 {
                    " (possibly)"
                } else {
                    ""
                }
            ),
        )
    });
    let code = effects.code.iter().map(|code| {
        let kind = match code.kind {
            CodeKind::Shell => "inline shell code",
            CodeKind::Inspected => "inline code, inspected",
            CodeKind::Opaque => "code that is not understood",
            CodeKind::Unknown => "code that is known only at run time",
            CodeKind::Unread => "a script that could not be read to its end",
            CodeKind::Waiting => "whatever code comes on standard input",
        };
        (code.run, format!("gives {} {kind}", Shown(&code.runner)))
    });
    let connections = effects.connections.iter().map(|connection| {
        (
            connection.run,
            format!(
                "{} {}",
                if connection.sends { "sends to" } else { "connects to" },
                Shown(&connection.host)
            ),
        )
    });
    let sql = effects.sql.iter().map(|sql| (sql.run, format!("runs the SQL {}", Shown(&sql.hazard.head))));
    let rewrites = effects.rewrites.iter().map(|rewrite| {
        let paths = rewrite.paths.as_ref().map_or("the working tree".into(), |paths| paths.join(" "));
        (Some(rewrite.run), format!("puts back {}", Shown(&paths)))
    });
    files.chain(code).chain(connections).chain(sql).chain(rewrites)
}
