//! Help text, made from the flag definitions.

use std::fmt::Write;

use super::{Flag, Operands, Syntax};

pub fn usage(name: &str, syntax: &Syntax) -> String {
    let flags = if syntax.flags.is_empty() { "" } else { " [flags]" };
    let operands = match syntax.operands {
        Operands::None => String::new(),
        Operands::Optional(operand) => format!(" [{operand}]"),
        Operands::One(operand) => format!(" {operand}"),
        Operands::Any(operand) => format!(" [{operand}...]"),
        Operands::Two(first, second) => format!(" {first} {second}"),
        Operands::Many(operand) => format!(" {operand}..."),
    };
    format!("cyberboar {name}{flags}{operands}")
}

pub fn command(name: &str, summary: &str, syntax: &Syntax) -> String {
    let mut text = format!("usage: {}\n\n{summary}\n", usage(name, syntax));
    if !syntax.flags.is_empty() {
        text += "\n";
        text += &columns(syntax.flags.iter().map(|flag| (spelling(flag), meaning(flag))).collect());
    }
    text
}

/// Indented rows whose second cells line up.
pub fn columns(rows: Vec<(String, String)>) -> String {
    let width = rows.iter().map(|(left, _)| left.len()).max().unwrap_or(0);
    let mut text = String::new();
    for (left, right) in rows {
        _ = writeln!(text, "  {left:width$}  {right}");
    }
    text
}

pub fn spelling(flag: &Flag) -> String {
    let alias = flag.alias.map(|alias| format!("-{alias}, ")).unwrap_or_default();
    let value = flag.value.map(|value| format!(" {value}")).unwrap_or_default();
    format!("{alias}--{}{value}", flag.name)
}

pub fn meaning(flag: &Flag) -> String {
    let notes = [
        flag.required.then(|| "required".to_owned()),
        flag.variable.map(|variable| format!("env {variable}")),
        flag.default.map(|default| format!("default {default}")),
    ];
    let notes = notes.into_iter().flatten().collect::<Vec<_>>().join("; ");
    if notes.is_empty() { flag.help.to_owned() } else { format!("{} ({notes})", flag.help) }
}
