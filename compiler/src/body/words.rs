//! Lays out command, MCP and network rules, each indexed by its first word.

use cyberboar_runtime::fold::fold;
use cyberboar_runtime::image::format::Forms;
use cyberboar_runtime::wildcard::{self, Token};
use cyberboar_runtime::{List, RuleRef};

use super::index::{IndexBuilder, Literals};
use super::writer::{entry, records};
use crate::pattern::word;

pub fn add_command(index: &mut IndexBuilder, rule: RuleRef, pattern: &str) -> Result<(), String> {
    let stages = word::command(pattern)?;
    if rule.list == List::CommandsAllow && stages.len() > 1 {
        return Err("a pipeline cannot be allowed as a whole; allow each of its commands".into());
    }
    add_stages(index, rule, &stages);
    Ok(())
}

pub fn add_stages(index: &mut IndexBuilder, rule: RuleRef, stages: &[Vec<String>]) {
    add(index, rule, &stages[0][0], |_| true, &records(stages.iter().map(records)));
}

pub fn add_mcp(index: &mut IndexBuilder, rule: RuleRef, pattern: &str) -> Result<(), String> {
    let (server, tool) = word::mcp(pattern)?;
    // Agents replace the other characters.
    add(index, rule, server, char::is_ascii_alphanumeric, &records([server, tool.unwrap_or_default()]));
    Ok(())
}

pub fn add_host(index: &mut IndexBuilder, rule: RuleRef, pattern: &str) -> Result<(), String> {
    let host = word::host(pattern)?;
    add(index, rule, &host, |_| true, &records([&host]));
    Ok(())
}

fn add(index: &mut IndexBuilder, rule: RuleRef, word: &str, is_stable: fn(&char) -> bool, pattern: &[u8]) {
    let mut add_spelling = |word: &str| {
        let text = wildcard::tokens(word).map(|token| match token {
            Token::Char(c) => Some(c).filter(is_stable),
            _ => None,
        });
        index.add(Literals::of(text), entry(rule, Forms::BOTH, pattern));
    };
    add_spelling(word);
    let folded = fold(word);
    // The index itself ignores ASCII case.
    if !word.is_ascii() && folded != word {
        add_spelling(&folded);
    }
}
