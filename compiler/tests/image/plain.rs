//! A slow matcher that tries one rule after another with globset, for the image to agree with.

use cyberboar_runtime::List;
use cyberboar_runtime::fold::fold;
use cyberboar_runtime::image::{Anchor, Matches};
use globset::{GlobBuilder, GlobSet};

pub struct Rule {
    pub list: List,
    pub index: u32,
    pub anchor: Anchor,
    pub anywhere: bool,
    written: GlobSet,
    folded: Option<GlobSet>,
}

/// Sets in the patterns must be ones that folding their text folds rightly.
pub fn rules(patterns: &[(List, String)]) -> Vec<Rule> {
    let mut counts = [0; List::ALL.len()];
    let rule = |(list, pattern): &(List, String)| {
        counts[*list as usize] += 1;
        let (anchor, rest) = match (pattern.strip_prefix("~/"), pattern.strip_prefix('/')) {
            (Some(rest), _) => (Anchor::Home, rest),
            (_, Some(rest)) => (Anchor::Root, rest),
            _ if pattern.starts_with("**/") => (Anchor::Root, &pattern[..]),
            _ => (Anchor::Workspace, &pattern[..]),
        };
        let is_exact = matches!(list.name().split_once('.'), Some((_, "allow" | "except")));
        Rule {
            list: *list,
            index: counts[*list as usize] - 1,
            anchor,
            anywhere: anchor == Anchor::Root && rest.split('/').next() == Some("**"),
            written: globs(rest),
            folded: (!is_exact).then(|| globs(&fold(rest))),
        }
    };
    patterns.iter().map(rule).collect()
}

impl Rule {
    pub fn matches(&self, path: &str) -> bool {
        let rooted = |path: &str| narrow(format!("root/{path}").trim_end_matches('/'));
        self.written.is_match(rooted(path))
            || self.folded.as_ref().is_some_and(|folded| folded.is_match(rooted(&fold(path))))
    }
}

pub fn first_matches<'a>(rules: impl Iterator<Item = &'a Rule>, text: &str) -> Matches {
    let matching: Vec<_> = rules.filter(|rule| rule.matches(text)).collect();
    let first = |name| matching.iter().find(|rule| rule.list.name().ends_with(name)).map(|rule| rule.index);
    Matches {
        allow: first("allow"),
        ask: first("ask"),
        deny: first("deny"),
        except: first("except"),
        read_only: first("readOnly"),
    }
}

fn globs(pattern: &str) -> GlobSet {
    // In globset a negated set may match `/`, and `d/**` leaves out `d`.
    let mut pattern = format!("root/{}", narrow(pattern)).replace("[!", "[!/");
    let mut patterns = vec![pattern.clone()];
    while let Some(parent) = pattern.strip_suffix("/**") {
        pattern = parent.to_owned();
        patterns.push(pattern.clone());
    }
    let glob =
        |pattern| GlobBuilder::new(pattern).literal_separator(true).empty_alternates(true).build().unwrap();
    GlobSet::new(patterns.iter().map(|pattern| glob(pattern))).unwrap()
}

/// globset matches bytes, so each wide character of the tests becomes a byte they do not otherwise use.
fn narrow(text: &str) -> String {
    let narrow = |c| match c {
        'é' => '%',
        'É' => '&',
        '\u{301}' => '+',
        '\u{200d}' => '=',
        '日' => '@',
        'ß' => '#',
        _ if c.is_ascii() => c,
        _ => panic!("{c:?} has no stand-in"),
    };
    text.chars().map(narrow).collect()
}
