//! File rules. A text is an absolute path, with a mark after the home directory and after the workspace.

use std::path::{Path, PathBuf};

use cyberboar_runtime::List;
use cyberboar_runtime::image::Anchor;
use cyberboar_runtime::settings::Containing;
use serde_json::json;

use super::commands::{quote, sample};
use super::formula::{self, Category};
use super::inquiry::Inquiry;
use super::rules::{Lists, Reading, Translator, is_closed};
use super::{Example, Kind, Layout};
use crate::language::{Class, Expr, Language, Mark, Text};
use crate::pattern::glob::{Glob, Segment, Token, rewrite_drive};
use crate::policy::Policy;

const NAME: &str = "files";
/// Stands in for a directory that a path has nothing to do with.
const ELSEWHERE: &str = "/elsewhere";

const LISTS: [List; 5] =
    [List::FilesAllow, List::FilesAsk, List::FilesDeny, List::FilesExcept, List::FilesReadOnly];

pub fn compare(inquiry: &mut Inquiry<'_>) {
    if inquiry.is_unchanged(&LISTS) {
        return;
    }
    let mut translator = Translator::new(translate);
    let writes = inquiry.policies.map(|policy| lists(&mut translator, policy));
    let mut views = with_reads(writes.clone());
    // Programs that are run, scripts and the arguments of MCP calls need no allow rule.
    if can_pass_allow_lists(inquiry) {
        views.extend(Lists::opened(&writes).into_iter().flat_map(with_reads));
    }
    // Below a directory that is changed as a whole, read-only rules may be the only ones that deny.
    if inquiry.policies.iter().all(|policy| policy.settings.containing != Containing::Deny) {
        views.push(writes.map(|lists| Lists { read_only: lists.read_only, ..Lists::default() }));
    }

    let here = Layout { home: inquiry.context.home.clone(), workspace: inquiry.context.cwd.clone() };
    let places = [&here.workspace, &here.home, Path::new("/")];
    let below = |place| Language::new(&marked(place, &here).then(names().at_least_once()).then(Mark::End));
    let category = Category {
        name: NAME,
        universe: universe(),
        preferred: places.map(below).into(),
        examples: &|text, inquiry| examples(text, &here, inquiry),
    };
    formula::compare(inquiry, &category, &views);
    compare_tails(inquiry);
}

fn with_reads(writes: [Lists<'_>; 2]) -> Vec<[Lists<'_>; 2]> {
    let reads = writes.clone().map(|lists| Lists { read_only: Vec::new(), ..lists });
    if writes.iter().all(|lists| lists.read_only.is_empty()) { vec![reads] } else { vec![reads, writes] }
}

fn can_pass_allow_lists(inquiry: &Inquiry<'_>) -> bool {
    let runs_commands = |policy: &&Policy| {
        !is_closed(policy, List::CommandsAllow)
            || [List::CommandsAllow, List::CommandsAsk].iter().any(|&list| !policy.rules(list).is_empty())
    };
    inquiry.policies.iter().any(runs_commands) || inquiry.carried(json!({})).is_some()
}

/// In an unknown directory only the rules that match anywhere are certain. Only rules from the root can
/// cover one of those, so without any there is nothing more to find.
fn compare_tails(inquiry: &mut Inquiry<'_>) {
    let rules = inquiry.policies.iter().flat_map(|policy| LISTS.map(|list| policy.rules(list))).flatten();
    let has_absolute = rules.into_iter().any(|rule| rewrite_drive(&rule.pattern).starts_with('/'));
    if !has_absolute || inquiry.policies.iter().any(|policy| is_closed(policy, List::FilesAllow)) {
        return;
    }
    let mut translator = Translator::new(|pattern, reading| translate_some(pattern, reading, true));
    let certain = inquiry.policies.map(|policy| Lists { ask: Vec::new(), ..lists(&mut translator, policy) });
    let examples = |text: &Text, _: &Inquiry<'_>| {
        let tail = quote(&text.parts().into_iter().map(|(part, _)| part).collect::<String>());
        ["cat", "touch"]
            .map(|program| Example::new(Kind::Command, format!("{program} \"$DIR\"{tail}")))
            .into()
    };
    let universe = Language::new(&names().at_least_once().then(Mark::End));
    formula::compare(
        inquiry,
        &Category { name: NAME, universe, preferred: Vec::new(), examples: &examples },
        &with_reads(certain),
    );
}

pub fn lists<'a>(translator: &mut Translator<'a>, policy: &'a Policy) -> Lists<'a> {
    Lists {
        except: translator.list(policy, List::FilesExcept),
        read_only: translator.list(policy, List::FilesReadOnly),
        ..translator.lists(policy, [List::FilesAllow, List::FilesAsk, List::FilesDeny])
    }
}

/// Clean paths. The workspace is neither the root, nor home, nor above home.
pub fn universe() -> Language {
    let from_workspace = names().at_least_once().then(Mark::Workspace).optional().then(names().repeated());
    Language::new(&names().repeated().then(Mark::Home).optional().then(from_workspace).then(Mark::End))
}

/// A slash and a name other than `.` and `..`.
fn names() -> Expr {
    let rest = Expr::none_of("/").repeated();
    let start =
        Expr::from('.').optional().then(Expr::none_of("/.")).or(Expr::literal("..").then(Expr::none_of("/")));
    Expr::All(vec!['/'.into(), start, rest])
}

fn marked(directory: &Path, layout: &Layout) -> Expr {
    let mut parts = Vec::new();
    for ancestor in directory.ancestors().collect::<Vec<_>>().into_iter().rev() {
        parts.extend(ancestor.file_name().map(|name| Expr::literal(&format!("/{}", name.display()))));
        parts.extend((ancestor == layout.home).then(|| Mark::Home.into()));
        parts.extend((ancestor == layout.workspace).then(|| Mark::Workspace.into()));
    }
    Expr::All(parts)
}

pub fn translate(pattern: &str, reading: Reading) -> Expr {
    translate_some(pattern, reading, false)
}

fn translate_some(pattern: &str, reading: Reading, only_anywhere: bool) -> Expr {
    let glob: Glob = pattern.parse().expect("the pattern has compiled");
    let alternatives = |glob: &Glob| {
        let mut all = glob.alternatives().expect("the pattern has compiled");
        all.retain(|segments| {
            !only_anywhere || glob.anchor == Anchor::Root && segments.first() == Some(&Segment::Recursive)
        });
        all
    };
    let written = alternatives(&glob);
    let folded = || paths(glob.anchor, &alternatives(&glob.folded())).folded();
    match reading {
        Reading::Exact => paths(glob.anchor, &written),
        // With one track fewer, two spellings of an accent need no guess to prove equal.
        Reading::Wide if !pattern.is_ascii() && written.iter().flatten().all(survives_folding) => folded(),
        Reading::Wide => paths(glob.anchor, &written).or(folded()),
    }
}

/// Whether the folded segment matches the folded form of every name that this one matches.
fn survives_folding(segment: &Segment) -> bool {
    let is_literal = |tokens: &[Token]| tokens.iter().all(|token| token.as_char().is_some());
    match segment {
        Segment::Recursive => true,
        Segment::Name(tokens) => match &tokens[..] {
            [Token::Star, Token::Char(first), rest @ ..] => first.is_ascii() && is_literal(rest),
            tokens => is_literal(tokens),
        },
    }
}

fn paths(anchor: Anchor, alternatives: &[Vec<Segment>]) -> Expr {
    // Marks of other anchors may follow any name.
    let (start, gap) = match anchor {
        Anchor::Root => {
            (Expr::from(Mark::Home).optional(), Expr::from(Mark::Home).or(Mark::Workspace).optional())
        }
        Anchor::Home => (directory().then(Mark::Home), Expr::from(Mark::Workspace).optional()),
        Anchor::Workspace => {
            let above = directory().then(Mark::Home).optional();
            (above.then(directory()).then(Mark::Workspace), Expr::EMPTY)
        }
    };
    let segment = |segment: &Segment| match segment {
        Segment::Recursive => {
            Expr::All(vec!['/'.into(), Expr::none_of("/").repeated(), gap.clone()]).repeated()
        }
        Segment::Name(tokens) => {
            Expr::All(['/'.into()].into_iter().chain(name(tokens)).chain([gap.clone()]).collect())
        }
    };
    let choices = alternatives.iter().map(|segments| Expr::All(segments.iter().map(segment).collect()));
    start.then(Expr::Either(choices.collect())).then(Mark::End)
}

fn directory() -> Expr {
    Expr::from('/').then(Expr::none_of("").repeated()).repeated()
}

fn name(tokens: &[Token]) -> Vec<Expr> {
    let convert = |token: &Token| match token {
        Token::Char(c) => Expr::from(*c),
        Token::Slash => '/'.into(),
        Token::Any => Expr::none_of("/"),
        Token::Star | Token::Stars => Expr::none_of("/").repeated(),
        Token::Set(set) => {
            let turns = set.ranges.iter().flat_map(|&(low, high)| [low, high]).chain(['/']);
            let holds = |c| set.ranges.iter().any(|&(low, high)| (low..=high).contains(&c));
            Expr::One(Class::new(turns, |c| c != '/' && holds(c) != set.negated))
        }
        Token::Group(group) => Expr::Either(group.iter().map(|tokens| Expr::All(name(tokens))).collect()),
    };
    tokens.iter().map(convert).collect()
}

fn examples(text: &Text, here: &Layout, inquiry: &Inquiry<'_>) -> Vec<Example> {
    let (mut path, mut home, mut workspace) = (String::new(), None, None);
    for (part, mark) in text.parts() {
        path += &part;
        let so_far = Some(PathBuf::from(if path.is_empty() { "/" } else { &path }));
        match mark {
            Mark::Home => home = so_far,
            Mark::Workspace => workspace = so_far,
            _ => {}
        }
    }
    let fits = |marked: &Option<PathBuf>, actual: &Path| match marked {
        Some(marked) => marked == actual,
        None => !Path::new(&path).starts_with(actual),
    };
    let layout = (!fits(&home, &here.home) || !fits(&workspace, &here.workspace)).then(|| Layout {
        home: home.clone().unwrap_or_else(|| Path::new(ELSEWHERE).join("home")),
        workspace: workspace.clone().unwrap_or_else(|| Path::new(ELSEWHERE).join("project")),
    });
    let below =
        |directory: &Option<PathBuf>| Path::new(&path).strip_prefix(directory.as_ref()?).ok()?.to_str();
    let input = match (below(&workspace), below(&home)) {
        (Some(relative), _) if relative.is_empty() || relative.starts_with('~') => format!("./{relative}"),
        (Some(relative), _) => relative.into(),
        (None, Some(relative)) => format!("~/{relative}"),
        (None, None) => format!("/{}", path.trim_start_matches('/')),
    };
    // The shortest text of `d/**` is `d`, but a file in it says more, and is judged without a walk.
    let inputs = [format!("{}/x", input.trim_end_matches('/')), input];
    let direct =
        inputs.iter().flat_map(|input| [Kind::Read, Kind::Write].map(|kind| Example::new(kind, input)));
    let carried = inputs.iter().filter_map(|input| inquiry.carried(json!({"path": input})));
    // Where a pack objects to reading and writing anyway, a listing may still show the rule.
    let listed = [Example::new(Kind::Command, format!("ls {}", quote(&path)))];
    let admitted = inquiry.policies.iter().flat_map(|policy| policy.rules(List::CommandsAllow).first());
    let programs = admitted.map(|rule| format!("/{}", sample(&rule.pattern))).chain([String::new()]);
    let run = programs.map(|program| Example::new(Kind::Command, quote(&path) + &program));
    direct
        .chain(listed)
        .chain(carried)
        .chain(run)
        .map(|example| Example { layout: layout.clone(), ..example })
        .collect()
}
