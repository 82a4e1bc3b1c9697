//! Edits one rule of a generated policy, and puts every action of a small world to the judge.

use cyberboar_compiler::Flaw;
use cyberboar_compiler::compare::{Example, Kind, Layout, Relation};
use cyberboar_runtime::{Decision, McpNaming};
use fastrand::Rng;
use serde_json::json;

use crate::{decide, policy};

struct World {
    category: &'static str,
    lists: &'static [&'static str],
    pattern: fn(&mut Rng, &str) -> String,
    actions: fn() -> Vec<Example>,
}

type Rules = Vec<(&'static str, String)>;

fn pick(rng: &mut Rng, choices: &str) -> String {
    rng.choice(choices.split(' ').collect::<Vec<_>>()).unwrap().into()
}

/// Every way to join one choice from each list.
fn combinations(lists: &[&str], separator: &str) -> Vec<String> {
    let start = lists[0].split(' ').map(String::from).collect();
    lists[1..].iter().fold(start, |starts: Vec<String>, list| {
        let extended = |start: String| list.split(' ').map(move |next| format!("{start}{separator}{next}"));
        starts.into_iter().flat_map(extended).collect()
    })
}

const FILES: World = World {
    category: "files",
    lists: &["deny", "deny", "deny", "ask", "ask", "allow", "except", "readOnly"],
    pattern: |rng, _| {
        let names = "a b ab a.b A \u{e9} * * ** a* *b *.b ? a? [ab] [!a] {a,b} {a,b}* *a*";
        let names: Vec<_> = (0..rng.usize(1..=2)).map(|_| pick(rng, names)).collect();
        pick(rng, "  **/ **/ ~/ /") + &names.join("/")
    },
    actions: || {
        let names = "a b c ab a.b A \u{c9} a\u{301} \u{200d}b";
        let paths =
            [combinations(&[". ~ /c", names], "/"), combinations(&[". ~ ", "a b c ab", names], "/")].concat();
        let mut actions: Vec<_> = paths
            .iter()
            .flat_map(|path| [Kind::Read, Kind::Write].map(|kind| Example::new(kind, path)))
            .collect();
        for (home, workspace) in [("/a", "/a/b"), ("/b/b", "/a")] {
            let layout = Some(Layout { home: home.into(), workspace: workspace.into() });
            let placed = |path| Example { layout: layout.clone(), ..Example::new(Kind::Write, path) };
            actions.extend(combinations(&[". ~", names], "/").into_iter().map(placed));
        }
        let lines = combinations(&["cat\t$D touch\t$D . cat\t.", "a b ab"], "/");
        actions.extend(lines.into_iter().map(|line| Example::new(Kind::Command, line)));
        actions
    },
};

const COMMANDS: World = World {
    category: "commands",
    lists: &["deny", "deny", "deny", "ask", "ask", "allow"],
    pattern: |rng, list| {
        let command = |rng: &mut Rng| {
            let words =
                (0..rng.usize(..=2)).map(|_| pick(rng, "a b ab a* ? [ab] -r -f -rf --all --a* --key=a"));
            let words = words.collect::<Vec<_>>().join(" ");
            format!("{} {words}", pick(rng, "p p p q git P [pq]"))
        };
        let stages = if list != "allow" && rng.u8(..6) == 0 { 2 } else { 1 };
        (0..stages).map(|_| command(rng)).collect::<Vec<_>>().join(" | ")
    },
    actions: || {
        let words = " a b ab c -r -f -rf -fr --all --key=a";
        let mut lines = combinations(&["p q git", words, words], " ");
        lines.extend(combinations(&["P z env\tp", words], " "));
        lines.extend(combinations(&["p", "a -rf --all", "a b", "a -r"], " "));
        lines.extend(combinations(&["p q git", " a -rf", "|", "p q git", " a\tb"], " "));
        lines.into_iter().map(|line| Example::new(Kind::Command, line)).collect()
    },
};

const MCP: World = World {
    category: "mcp",
    lists: &["deny", "deny", "ask", "allow"],
    pattern: |rng, _| {
        let names = "a b A a.b a_b a-b * a* *b ? [ab]";
        (0..rng.usize(1..=2)).map(|_| pick(rng, names)).collect::<Vec<_>>().join("/")
    },
    actions: || {
        let plain = McpNaming::default();
        let (filled, cut) = (
            McpNaming { filler: Some('_'), fills_hyphens: true, cut: false },
            McpNaming { cut: true, ..plain },
        );
        let names = combinations(&[" a b c A ab a.b a_b a-b"; 2], "/");
        let calls = |name| {
            [[plain; 2], [filled; 2], [plain, cut], [cut, plain]]
                .map(|naming| Example::new(Kind::Mcp(naming), name))
        };
        names.iter().flat_map(calls).collect()
    },
};

const NETWORK: World = World {
    category: "network",
    lists: &["deny", "deny", "ask", "allow"],
    pattern: |rng, _| {
        (0..rng.usize(1..=3)).map(|_| pick(rng, "a b ab * a* ? [ab]")).collect::<Vec<_>>().join(".")
    },
    actions: || {
        let hosts = (1..=3).flat_map(|labels| combinations(&vec!["a b c ab"; labels], "."));
        hosts.map(|host| Example::new(Kind::Fetch, format!("https://{host}/"))).collect()
    },
};

impl World {
    fn rule(&self, rng: &mut Rng) -> (&'static str, String) {
        let list = *rng.choice(self.lists).unwrap();
        (list, (self.pattern)(rng, list))
    }

    fn spec(&self, rules: &Rules, posture: &str) -> String {
        let mut spec = json!({"defaults": {"posture": posture}});
        for list in self.lists {
            spec[self.category][list] =
                rules.iter().filter(|rule| rule.0 == *list).map(|rule| &*rule.1).collect();
        }
        spec.to_string()
    }

    fn edited(&self, rng: &mut Rng, mut rules: Rules) -> Rules {
        let at = rng.usize(..rules.len());
        match rng.u8(..4) {
            0 => rules.push(self.rule(rng)),
            1 => _ = rules.remove(at),
            2 if !rules[at].1.contains('|') => rules[at].0 = self.rule(rng).0,
            _ => rules[at].1 = (self.pattern)(rng, rules[at].0),
        }
        rules
    }

    /// `CYBERBOAR_TEST_EDITS` sets how many.
    fn try_edits(&self) {
        let edits = std::env::var("CYBERBOAR_TEST_EDITS").map_or(50, |edits| edits.parse().unwrap());
        let actions = (self.actions)();
        let decisions = |spec: &str| {
            let image = policy(spec).load();
            actions.iter().map(|action| decide(&image, action)).collect::<Vec<Decision>>()
        };
        let mut unknown = 0;
        for seed in 0..edits {
            let rng = &mut Rng::with_seed(seed);
            let rules: Rules = (0..rng.usize(1..=6)).map(|_| self.rule(rng)).collect();
            let posture = if rng.u8(..8) == 0 { "allow-listed" } else { "deny-listed" };
            let (old, new) =
                (self.spec(&rules, posture), self.spec(&self.edited(rng, rules.clone()), posture));
            let comparison = crate::compared(&policy(&old), &policy(&new));
            let relation = comparison.relation();
            if relation == Relation::Unknown {
                println!("unknown: {old} to {new}: {:?}", comparison.doubts);
                unknown += 1;
            }
            let before = decisions(&old);
            if relation.is_safe() {
                for ((action, before), after) in actions.iter().zip(&before).zip(decisions(&new)) {
                    let holds = after == *before || after > *before && relation == Relation::Stricter;
                    assert!(
                        holds,
                        "{old} to {new} is {relation:?}, but {action:?} goes from {before} to {after}"
                    );
                }
            }
            if let Some(pruned) = self.without_shadowed(&old, rules) {
                assert!(
                    decisions(&self.spec(&pruned, posture)) == before,
                    "{old} needs more than {pruned:?}"
                );
            }
        }
        println!("{}: {unknown} of {edits} edits are unknown", self.category);
        assert!(unknown * 50 <= edits);
    }

    /// Without the rules that `check` calls shadowed, unless that would open the category.
    fn without_shadowed(&self, spec: &str, mut rules: Rules) -> Option<Rules> {
        let mut shadowed = policy(spec).advisories();
        shadowed.retain(|advisory| matches!(advisory.flaw, Flaw::Shadowed(_)));
        let allows = |rules: &Rules| rules.iter().any(|rule| rule.0 == "allow");
        let was_closed = allows(&rules);
        for advisory in &shadowed {
            let is_it = |rule: &(&str, String)| {
                advisory.rule.list.name().ends_with(rule.0) && rule.1 == advisory.pattern
            };
            rules.retain(|rule| !is_it(rule));
        }
        (!shadowed.is_empty() && allows(&rules) == was_closed).then_some(rules)
    }
}

#[test]
fn files() {
    FILES.try_edits();
}

#[test]
fn commands() {
    COMMANDS.try_edits();
}

#[test]
fn mcp() {
    MCP.try_edits();
}

#[test]
fn network() {
    NETWORK.try_edits();
}
