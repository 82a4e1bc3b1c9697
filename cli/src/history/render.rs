//! An event as one line, in which nothing that an agent wrote can steer the terminal.

use std::fmt::Write;

use jiff::fmt::temporal::DateTimePrinter;

use super::Entry;
use crate::terminal::style::{Colour, Style};
use crate::text::{escape_json, is_plain, printable};

#[derive(Clone, Copy)]
pub enum Form {
    Text(Style),
    /// The line as it was logged.
    Json,
}

const TIME: DateTimePrinter = DateTimePrinter::new().precision(Some(0));

impl Form {
    pub fn render(self, entry: &Entry<'_>, line: &[u8], out: &mut String) {
        match self {
            Self::Text(style) => text(entry, style, out),
            Self::Json => {
                *out += &escape_json(
                    std::str::from_utf8(line).unwrap_or_default().trim_start_matches('\u{feff}').trim_ascii(),
                )
            }
        }
        out.push('\n');
    }
}

fn text(entry: &Entry<'_>, style: Style, out: &mut String) {
    _ = TIME.print_timestamp(&entry.time, &mut *out);
    *out += "  ";
    let (colour, word) = match &*entry.decision {
        _ if !entry.outcome.is_empty() => (Colour::Green, "ran"),
        "allow" => (Colour::Green, "allow"),
        "ask" => (Colour::Yellow, "ask"),
        "deny" => (Colour::Red, "deny"),
        _ => (Colour::Red, "?"),
    };
    style.paint(out, colour, word, "allow".len());
    let add = |out: &mut String, before: &str, text: &str| {
        if !text.is_empty() {
            *out += before;
            if is_plain(text) { *out += text } else { *out += &printable(text) }
        }
    };
    add(out, "  ", &entry.agent);
    add(out, "  ", &entry.tool);
    for (index, act) in entry.actions.iter().enumerate() {
        add(out, if index == 0 { "  " } else { ", " }, &act.command);
        add(out, if act.command.is_empty() { "  " } else { "/" }, &act.mcp_tool);
    }
    add(out, "  ", &entry.outcome);
    if let Some(decision) = entry.monitored() {
        add(out, "  (would ", decision);
        add(out, ": ", &entry.rule);
        out.push(')');
    } else if matches!(word, "ask" | "deny") || entry.rule.strip_prefix("builtin.") == Some("approved") {
        add(
            out,
            "  ",
            if entry.actions.first.is_none() || entry.rule.starts_with("error.") {
                &entry.reason
            } else {
                ""
            },
        );
        add(out, "  (", &entry.rule);
        _ = out.write_str(if entry.rule.is_empty() { "" } else { ")" });
    }
}
