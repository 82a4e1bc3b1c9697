//! The image against the plain matcher, on generated policies and inputs.

use cyberboar_runtime::image::{Anchor, Matches};
use cyberboar_runtime::{List, McpCall, McpNaming, RuleRef};
use fastrand::Rng;

use crate::{image, plain};

const FILE_LISTS: [List; 5] =
    [List::FilesAllow, List::FilesAsk, List::FilesDeny, List::FilesExcept, List::FilesReadOnly];
const TEXTS: &[&str] =
    &["a", "a", "b", "b", "A", "c", ".e", "ss", "long-name_x", "é", "É", "e\u{301}", "ß", "日", "a\u{200d}"];
const WILDCARDS: &[&str] = &["a*", "*b", "*.*", "?", "[ab]", "[!a]", "[a-c]", "[AB]", "[é日]", "[!é]"];
const GROUPS: &[&str] = &["{a,b}", "{a,A,é}", "{b,{c,ss}}", "{a*,?}", "a{,b}"];

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

fn name(rng: &mut Rng, pools: &[&[&'static str]]) -> String {
    let parts = (0..pick(rng, &[1, 1, 1, 2, 2, 3])).map(|_| {
        let pool = pick(rng, pools);
        pick(rng, pool)
    });
    parts.collect::<String>().replace("**", "*")
}

fn file_pattern(rng: &mut Rng) -> String {
    let start = pick(rng, &["", "/", "~/", "**/"]);
    let segment = |rng: &mut Rng| match rng.u8(..12) {
        0 | 1 => "**".to_owned(),
        2 => "*".to_owned(),
        3 => "{a/b,c}".to_owned(),
        _ => name(rng, &[TEXTS, TEXTS, WILDCARDS, GROUPS]),
    };
    format!("{start}{}", (0..rng.usize(1..4)).map(|_| segment(rng)).collect::<Vec<_>>().join("/"))
}

#[test]
fn file_rules_agree() {
    let mut hits = 0;
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let patterns: Vec<_> =
            (0..rng.usize(1..60)).map(|_| (pick(rng, &FILE_LISTS), file_pattern(rng))).collect();
        let (image, rules) = (image(&patterns), plain::rules(&patterns));
        for _ in 0..120 {
            let names: Vec<_> = (0..rng.usize(..5)).map(|_| name(rng, &[TEXTS])).collect();
            let path = names.join("/");
            for anchor in [Anchor::Root, Anchor::Home, Anchor::Workspace] {
                let anchored = || rules.iter().filter(|rule| rule.anchor == anchor);
                let expected = plain::first_matches(anchored(), &path);
                assert_eq!(
                    image.match_file(anchor, &path),
                    Ok(expected),
                    "{anchor:?} {path:?} in {patterns:?}"
                );
                hits += usize::from(expected != Matches::default());
                for rule in anchored().filter(|rule| rule.matches(&path)) {
                    for above in (0..names.len()).map(|depth| names[..depth].join("/")) {
                        let below = image.may_match_below(rule.list, anchor, &above);
                        assert_eq!(below, Ok(true), "{above:?} above {path:?} in {patterns:?}");
                    }
                }
            }
            let expected = plain::first_matches(rules.iter().filter(|rule| rule.anywhere), &path);
            assert_eq!(image.match_file_anywhere(&path), Ok(expected), "{path:?} in {patterns:?}");
        }
    }
    assert!(hits > 5000, "only {hits} paths matched anything");
}

#[test]
fn names_that_need_an_automaton_agree() {
    let mut hits = 0;
    for seed in 0..20 {
        let rng = &mut Rng::with_seed(seed);
        let optional = ["{a,b,}", "{,é,A}", "{[!a],}", "{?,ss,}", "{,c*c}"];
        let tail: String = (0..10).map(|_| pick(rng, &optional)).collect();
        let patterns = [(pick(rng, &FILE_LISTS), format!("**/{{a,c/b}}/[!c]{tail}"))];
        let (image, rules) = (image(&patterns), plain::rules(&patterns));
        for _ in 0..300 {
            let path = format!(
                "{}/{}{}",
                pick(rng, &["a", "x/A", "c/b", "b"]),
                name(rng, &[TEXTS]),
                name(rng, &[TEXTS])
            );
            let expected = plain::first_matches(rules.iter(), &path);
            assert_eq!(image.match_file(Anchor::Root, &path), Ok(expected), "{path:?} in {patterns:?}");
            hits += usize::from(expected != Matches::default());
        }
    }
    assert!((1000..4000).contains(&hits), "{hits} paths matched");
}

fn word_patterns(rng: &mut Rng, lists: [List; 3], pools: &[&[&'static str]]) -> Vec<(List, String)> {
    (0..rng.usize(1..40)).map(|_| (pick(rng, &lists), name(rng, pools))).collect()
}

#[test]
fn every_command_rule_that_matches_is_a_candidate() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let lists = [List::CommandsAllow, List::CommandsAsk, List::CommandsDeny];
        let patterns = word_patterns(rng, lists, &[TEXTS, TEXTS, WILDCARDS]);
        let (image, rules) = (image(&patterns), plain::rules(&patterns));
        assert_eq!(image.command_rules(None).unwrap().len(), patterns.len());
        for program in (0..100).map(|_| name(rng, &[TEXTS])) {
            let found: Vec<_> =
                image.command_rules(Some(&program)).unwrap().iter().map(|found| found.rule).collect();
            assert!(found.is_sorted_by(|a, b| a < b));
            for rule in rules.iter().filter(|rule| rule.matches(&program)) {
                assert!(
                    found.contains(&RuleRef { list: rule.list, index: rule.index }),
                    "{program:?} in {patterns:?}"
                );
            }
        }
    }
}

#[test]
fn mcp_rules_agree() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let patterns =
            word_patterns(rng, [List::McpAllow, List::McpAsk, List::McpDeny], &[TEXTS, TEXTS, WILDCARDS]);
        let (image, rules) = (image(&patterns), plain::rules(&patterns));
        for server in (0..100).map(|_| name(rng, &[TEXTS])) {
            let call = McpCall {
                server: Some((&server).into()),
                tool: Some("tool".into()),
                server_naming: McpNaming::default(),
                tool_naming: McpNaming::default(),
                arguments: None,
            };
            assert_eq!(
                image.match_mcp(&call),
                Ok(plain::first_matches(rules.iter(), &server)),
                "{server:?} in {patterns:?}"
            );
        }
    }
}

#[test]
fn network_rules_agree() {
    const LABELS: &[&str] = &["a", "b", "a.b", "c-d", "b.example.com"];
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let lists = [List::NetworkAllow, List::NetworkAsk, List::NetworkDeny];
        let patterns = word_patterns(rng, lists, &[LABELS, &["*.a", "b*", "?", "[a-c]"]]);
        let (image, rules) = (image(&patterns), plain::rules(&patterns));
        for host in (0..100).map(|_| name(rng, &[LABELS])) {
            assert_eq!(
                image.match_host(&host),
                Ok(plain::first_matches(rules.iter(), &host)),
                "{host:?} in {patterns:?}"
            );
        }
    }
}
