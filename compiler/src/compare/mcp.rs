//! MCP rules. A text is a server and a tool, each with marks for how the agent reported it.

use cyberboar_runtime::fold::fold;
use cyberboar_runtime::image::rewrite_mcp_pattern;
use cyberboar_runtime::wildcard::{self, Token};
use cyberboar_runtime::{List, McpNaming};

use super::formula::{self, Category};
use super::inquiry::Inquiry;
use super::rules::{Reading, Translator};
use super::{Example, Kind};
use crate::language::{Expr, Language, Mark, Text};
use crate::pattern::word;

pub const LISTS: [List; 3] = [List::McpAllow, List::McpAsk, List::McpDeny];

/// With the filler, and whether it replaces hyphens too.
const RESPELLINGS: [(Mark, char, bool); 3] = [
    (Mark::Underscores, '_', false),
    (Mark::UnderscoresForHyphensToo, '_', true),
    (Mark::Hyphens, '-', false),
];

pub fn compare(inquiry: &mut Inquiry<'_>) {
    if inquiry.is_unchanged(&LISTS) {
        return;
    }
    let mut translator = Translator::new(translate);
    let lists = inquiry.policies.map(|policy| translator.lists(policy, LISTS));
    let preferred = [plain_name(), any_name()].map(|tool| Language::new(&plain_name().then(tool))).into();
    let category = Category {
        name: "MCP tools",
        universe: Language::new(&any_name().then(any_name())),
        preferred,
        examples: &examples,
    };
    formula::compare(inquiry, &category, &[lists]);
}

/// The calls that name their server as it is.
pub fn named() -> Language {
    Language::new(&plain_name().then(plain_name().or(Expr::from(Mark::Absent).then(Mark::End))))
}

/// As [`translate`], for the [`named`] calls alone. Without cut names, most rules are told apart at a glance.
pub fn translate_named(pattern: &str, reading: Reading) -> Expr {
    let (server, tool) = word::mcp(pattern).expect("the pattern has compiled");
    let whole = |pattern: &str| Expr::All(Expr::wildcards(pattern)).then(Mark::End);
    let name = |pattern: &str| match reading {
        Reading::Exact => whole(pattern),
        Reading::Wide => whole(pattern).or(whole(&fold(pattern)).folded()),
    };
    name(server).then(match tool {
        Some("*") if reading == Reading::Wide => any_name(),
        Some(tool) => name(tool),
        None => any_name(),
    })
}

fn plain_name() -> Expr {
    Expr::none_of("/").at_least_once().then(Mark::End)
}

fn any_name() -> Expr {
    let name = Expr::none_of("/").at_least_once().or(Expr::none_of("/").repeated().then(Mark::Cut));
    any_respelling().then(name).or(Mark::Absent).then(Mark::End)
}

fn any_respelling() -> Expr {
    Expr::Either(RESPELLINGS.map(|(mark, ..)| mark.into()).into()).optional()
}

/// Follows `Image::match_mcp`.
pub fn translate(pattern: &str, reading: Reading) -> Expr {
    let (server, tool) = word::mcp(pattern).expect("the pattern has compiled");
    let absent = Expr::from(Mark::Absent).then(Mark::End);
    let or_absent = |names: Expr, matches: bool| if matches { names.or(absent.clone()) } else { names };
    let (servers, tools) = match reading {
        Reading::Exact => (or_absent(allowed(server), server == "*"), tool.map(allowed)),
        Reading::Wide => {
            (or_absent(restricted(server), true), tool.map(|tool| or_absent(restricted(tool), tool == "*")))
        }
    };
    servers.then(tools.unwrap_or_else(any_name))
}

fn allowed(pattern: &str) -> Expr {
    let mut name = Expr::wildcards(pattern);
    name.extend(
        (wildcard::tokens(pattern).last() == Some(Token::Star)).then(|| Expr::from(Mark::Cut).optional()),
    );
    any_respelling().then(Expr::All(name)).then(Mark::End)
}

fn restricted(pattern: &str) -> Expr {
    let mut choices = vec![any_respelling().then(either_form(pattern))];
    for (mark, filler, fills_hyphens) in RESPELLINGS {
        let widths: [fn(char) -> usize; 2] = [|_| 1, char::len_utf16];
        let mut respelled =
            Vec::from(widths.map(|width| rewrite_mcp_pattern(pattern, filler, fills_hyphens, width)));
        respelled.dedup();
        let differs = |other: &&String| Expr::wildcards(other) != Expr::wildcards(pattern);
        choices
            .extend(respelled.iter().filter(differs).map(|other| Expr::from(mark).then(either_form(other))));
    }
    Expr::Either(choices)
}

fn either_form(pattern: &str) -> Expr {
    whole_or_cut(pattern).or(whole_or_cut(&fold(pattern)).folded())
}

fn whole_or_cut(pattern: &str) -> Expr {
    let parts = Expr::wildcards(pattern);
    let star = wildcard::tokens(pattern).position(|token| token == Token::Star);
    let start = Expr::Prefix(parts[..star.map_or(parts.len(), |star| star + 1)].to_vec());
    Expr::All(parts).or(start.then(Mark::Cut)).then(Mark::End)
}

fn examples(text: &Text, _: &Inquiry<'_>) -> Vec<Example> {
    let (mut names, mut namings, mut at) = ([String::new(), String::new()], [McpNaming::default(); 2], 0);
    for (part, mark) in text.parts() {
        names[at] += &part;
        namings[at].cut |= mark == Mark::Cut;
        if let Some(&(_, filler, fills_hyphens)) = RESPELLINGS.iter().find(|(known, ..)| *known == mark) {
            (namings[at].filler, namings[at].fills_hyphens) = (Some(filler), fills_hyphens);
        }
        at += usize::from(mark == Mark::End);
    }
    vec![Example::new(Kind::Mcp(namings), names.join("/").trim_end_matches('/'))]
}
