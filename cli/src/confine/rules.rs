//! What the file rules say of a path, asked for many thousands of paths.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cyberboar_compiler::pattern::glob::{Glob, Segment, Token};
use cyberboar_runtime::image::{Anchor, Image};
use cyberboar_runtime::{List, RuleRef};

use super::packs::Packs;
use super::plan::Protection;

const PROTECTING: [List; 2] = [List::FilesDeny, List::FilesReadOnly];

pub struct Rules<'a> {
    policy: &'a Image,
    packs: Packs<'a>,
    /// Home and the workspaces.
    anchors: Vec<(Anchor, String)>,
    /// How many of a path's last names the other rules can see, if not all.
    horizon: Option<usize>,
    /// Where the rules point, with how deep each reaches.
    pub starts: BTreeMap<PathBuf, usize>,
}

impl<'a> Rules<'a> {
    pub fn new(policy: &'a Image, packs: Packs<'a>, home: &Path, workspaces: &[PathBuf]) -> Result<Self> {
        let mut anchors = vec![(Anchor::Home, text(home))];
        anchors.extend(workspaces.iter().map(|workspace| (Anchor::Workspace, text(workspace))));
        let (mut protecting, mut horizon) = (packs.patterns()?, Some(1));
        for list in PROTECTING.into_iter().chain([List::FilesExcept]) {
            for index in 0..policy.rule_count(list) {
                let pattern = policy.rule_text(RuleRef { list, index })?.pattern;
                match pattern.strip_prefix("**/") {
                    Some(rest) if !rest.contains("**") => {
                        horizon = horizon.map(|names| rest.split('/').count().max(names))
                    }
                    _ if pattern.starts_with(['*', '/', '{', '\\']) => horizon = None,
                    _ => {}
                }
                protecting.extend((list != List::FilesExcept).then_some(pattern));
            }
        }
        let mut starts = BTreeMap::new();
        for (start, depth) in protecting.iter().flat_map(|pattern| starts_of(pattern, home)) {
            let deepest = starts.entry(start).or_default();
            *deepest = depth.max(*deepest);
        }
        Ok(Self { policy, packs, anchors, horizon, starts })
    }

    fn anchored<'b>(&'b self, name: &'b str) -> impl Iterator<Item = (Anchor, &'b str)> {
        self.anchors.iter().filter_map(|(anchor, start)| Some((*anchor, below(name, start)?)))
    }

    /// `is_near` may be false if [`Self::are_near`] is for a directory above.
    pub fn protection(&self, name: &str, is_near: bool) -> Result<Option<Protection>> {
        Ok(self.listed(name, is_near)?.max(self.packs.protection(name)?))
    }

    pub fn only_packs_close(&self, name: &str) -> bool {
        matches!(
            (self.listed(name, true), self.packs.protection(name)),
            (Ok(None | Some(Protection::ReadOnly)), Ok(Some(Protection::Closed)))
        )
    }

    /// By the policy's own lists alone.
    pub fn listed(&self, name: &str, is_near: bool) -> Result<Option<Protection>> {
        let slash =
            self.horizon.and_then(|names| name.rmatch_indices('/').nth(names - 1)).map_or(0, |(at, _)| at);
        let from_root = (Anchor::Root, name.get(slash + 1..).unwrap_or_default());
        let (mut denied, mut excepted, mut read_only) = (false, false, false);
        for (anchor, below) in
            [from_root].into_iter().chain(is_near.then(|| self.anchored(name)).into_iter().flatten())
        {
            let matches = self.policy.match_file(anchor, below)?;
            denied |= matches.deny.is_some();
            excepted |= matches.except.is_some();
            read_only |= matches.read_only.is_some();
        }
        Ok((denied && !excepted).then_some(Protection::Closed).or(read_only.then_some(Protection::ReadOnly)))
    }

    /// Whether any rule for home or a workspace could match below the directory.
    pub fn are_near(&self, directory: &str) -> Result<bool> {
        let holds = |(_, start): &(Anchor, String)| {
            start.strip_prefix(directory).is_some_and(|rest| rest.starts_with('/'))
        };
        Ok(self.anchors.iter().any(holds)
            || self.protect_below(directory)?
            || self.match_below(&[List::FilesExcept], directory)?)
    }

    /// Whether a rule for home or a workspace could protect something below the directory.
    pub fn protect_below(&self, directory: &str) -> Result<bool> {
        self.match_below(&PROTECTING, directory)
    }

    fn match_below(&self, lists: &[List], directory: &str) -> Result<bool> {
        for (anchor, below) in self.anchored(directory) {
            for &list in lists {
                if self.policy.may_match_below(list, anchor, below)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// Without a final slash, so that the root is empty.
pub fn text(path: &Path) -> String {
    path.to_string_lossy().trim_end_matches('/').into()
}

/// What is left of `name` after the directory `start`, if it lies there.
pub fn below<'a>(name: &'a str, start: &str) -> Option<&'a str> {
    let rest = name.strip_prefix(start)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// Where each alternative of a pattern stops being literal, and how much further it can reach. One that
/// matches anywhere starts at home; workspaces are searched in any case.
fn starts_of(pattern: &str, home: &Path) -> Vec<(PathBuf, usize)> {
    let Ok(glob) = pattern.parse::<Glob>() else { return Vec::new() };
    let literal = |segment: &Segment| match segment {
        Segment::Name(tokens) => tokens.iter().map(Token::as_char).collect::<Option<String>>(),
        Segment::Recursive => None,
    };
    let start = |segments: Vec<Segment>| {
        let base = match (glob.anchor, segments.first()) {
            (Anchor::Workspace, _) => return None,
            (Anchor::Home, _) | (_, Some(Segment::Recursive)) => home,
            (Anchor::Root, _) => Path::new("/"),
        };
        let names: Vec<_> = segments.iter().map_while(literal).collect();
        let depth =
            if segments.contains(&Segment::Recursive) { usize::MAX } else { segments.len() - names.len() };
        Some((names.iter().fold(base.to_owned(), |path, name| path.join(name)), depth))
    };
    glob.alternatives().into_iter().flatten().filter_map(start).collect()
}
