//! Matches MCP calls, whose names the agent may have rewritten or cut short.

use super::{Image, ImageError, Matches};
use crate::fold::fold;
use crate::wildcard::{self, Token};
use crate::{List, McpCall, McpNaming};

impl Image {
    pub fn match_mcp(&self, call: &McpCall<'_>) -> Result<Matches, ImageError> {
        let mut matches = Matches::default();
        let whole_server = call.server.as_deref().filter(|_| !call.server_naming.cut);
        self.candidates(&self.manifest.mcp, whole_server, |mut entry| {
            let (server, tool) = (entry.pattern.text()?, entry.pattern.text()?);
            let applies = if entry.rule.list == List::McpAllow { allows } else { restricts };
            matches.consider(entry.rule, || Ok(applies(server, (!tool.is_empty()).then_some(tool), call)))
        })?;
        Ok(matches)
    }
}

fn allows(server: &str, tool: Option<&str>, call: &McpCall<'_>) -> bool {
    // What was cut off could be anything, so only a final star vouches for it.
    let covers = |pattern, name, naming: McpNaming| {
        wildcard::matches(pattern, name)
            && (!naming.cut || wildcard::tokens(pattern).last() == Some(Token::Star))
    };
    call.server.as_deref().map_or(server == "*", |name| covers(server, name, call.server_naming))
        && tool
            .is_none_or(|tool| call.tool.as_deref().is_some_and(|name| covers(tool, name, call.tool_naming)))
}

fn restricts(server: &str, tool: Option<&str>, call: &McpCall<'_>) -> bool {
    call.server.as_deref().is_none_or(|name| may_name(server, name, call.server_naming))
        && tool.is_none_or(|tool| {
            call.tool.as_deref().map_or(tool == "*", |name| may_name(tool, name, call.tool_naming))
        })
}

/// Whether `pattern` matches a name that the agent could have reported as `name`.
fn may_name(pattern: &str, name: &str, naming: McpNaming) -> bool {
    let test = if naming.cut { matches_a_longer_text } else { wildcard::matches };
    let folded_name = fold(name);
    let either_form = |pattern: &str| test(pattern, name) || test(&fold(pattern), &folded_name);
    // Agents written in JavaScript replace each UTF-16 unit, and the others each character.
    let widths: [fn(char) -> usize; 2] = [|_| 1, char::len_utf16];
    either_form(pattern)
        || naming.filler.is_some_and(|filler| {
            widths
                .into_iter()
                .any(|width| either_form(&rewrite(pattern, filler, naming.fills_hyphens, width)))
        })
}

fn matches_a_longer_text(pattern: &str, start: &str) -> bool {
    let mut tokens = wildcard::tokens(pattern);
    for c in start.chars() {
        match tokens.next() {
            Some(Token::Star) => break,
            Some(token) if token.accepts(c) => {}
            _ => return false,
        }
    }
    true
}

/// A pattern for the rewritten spellings of the names that `pattern` matches.
pub fn rewrite(pattern: &str, filler: char, fills_hyphens: bool, width: fn(char) -> usize) -> String {
    let spell = |c: char| {
        let kept = c.is_ascii_alphanumeric() || c == '_' || c == '-' && !fills_hyphens;
        ['\\', if kept { c } else { filler }]
    };
    let mut rewritten = String::new();
    for token in wildcard::tokens(pattern) {
        match token {
            Token::Star => rewritten.push('*'),
            Token::Any => rewritten.push('?'),
            Token::Char(c) => (0..width(c)).for_each(|_| rewritten.extend(spell(c))),
            Token::Set(set) => {
                rewritten.push('[');
                let samples = ('\0'..='\u{80}').chain(set.chars());
                rewritten.extend(samples.filter(|&c| token.accepts(c)).flat_map(spell));
                rewritten.push(']');
            }
        }
    }
    rewritten
}
