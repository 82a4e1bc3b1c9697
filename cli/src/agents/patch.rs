//! The `*** Begin Patch` format that OpenAI's models write, in whichever agent.

use std::borrow::Cow;

use cyberboar_runtime::contents::envelope::{Header, sections, trim};
use cyberboar_runtime::{Action, Change, Edit};

use super::tools::{Actions, Readings, invalid};

pub fn actions(patch: &str, readings: Readings) -> Actions<'_> {
    let sections = sections(patch).map_err(|error| invalid(error.to_string()))?;
    if sections.is_empty() {
        return Err(invalid("the patch names no file"));
    }
    let mut actions = Vec::new();
    for (index, section) in sections.iter().enumerate() {
        let change = match section.header {
            Header::Delete => None,
            Header::Add | Header::Move => Some(Change::Content(added(&section.lines).into())),
            // The hunks of a file that moves follow its new name, but apply to the old file.
            Header::Update => {
                let moved = sections.get(index + 1).filter(|next| next.header == Header::Move);
                let lines = [&section.lines[..], moved.map_or(&[], |moved| &moved.lines)].concat();
                Some(Change::Edits(hunks(&lines)))
            }
        };
        let mut spellings = vec![trim(section.path), section.path.strip_prefix(' ').unwrap_or(section.path)];
        spellings.dedup();
        actions.extend(spellings.into_iter().flat_map(readings).map(|path| match change.clone() {
            Some(change) => Action::Write { path, change },
            None => Action::Delete(path),
        }));
    }
    Ok(actions)
}

fn added(lines: &[&str]) -> String {
    lines.iter().filter_map(|line| line.strip_prefix('+')).flat_map(|line| [line, "\n"]).collect()
}

fn hunks(lines: &[&str]) -> Vec<Edit<'static>> {
    let side = |hunk: &[&str], mark| -> Cow<'static, str> {
        let kept =
            hunk.iter().filter_map(|line| line.strip_prefix([' ', mark]).or(line.is_empty().then_some("")));
        kept.flat_map(|line| [line, "\n"]).collect::<String>().into()
    };
    let hunks = lines.split(|line| line.starts_with("@@") || line.starts_with("***"));
    let edits = hunks.map(|hunk| Edit { old: side(hunk, '-'), new: side(hunk, '+'), replace_all: false });
    edits.filter(|edit| edit.old != edit.new).collect()
}
