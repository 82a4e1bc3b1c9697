//! What the file rules say of a path, asked for many thousands of paths.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cyberboar_runtime::image::{Anchor, Image};
use cyberboar_runtime::{List, RuleRef};

use super::plan::Protection;

const PROTECTING: [List; 2] = [List::FilesDeny, List::FilesReadOnly];

pub struct Rules<'a> {
    policy: &'a Image,
    /// Home and the workspaces.
    anchors: Vec<(Anchor, String)>,
    /// How many of a path's last names the other rules can see, if not all.
    horizon: Option<usize>,
    /// Where the rules point, with how deep each reaches.
    pub starts: BTreeMap<PathBuf, usize>,
}

impl<'a> Rules<'a> {
    pub fn new(policy: &'a Image, home: &Path, workspaces: &[PathBuf]) -> Result<Self> {
        let mut anchors = vec![(Anchor::Home, text(home))];
        anchors.extend(workspaces.iter().map(|workspace| (Anchor::Workspace, text(workspace))));
        let (mut starts, mut horizon) = (BTreeMap::new(), Some(1));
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
                if list == List::FilesExcept {
                    continue;
                }
                let is_anywhere =
                    pattern.starts_with("**/") || pattern.starts_with("/**") || pattern.starts_with('{');
                for (start, depth) in
                    start_of(&pattern, home).into_iter().chain(is_anywhere.then(|| (home.into(), usize::MAX)))
                {
                    let deepest = starts.entry(start).or_default();
                    *deepest = depth.max(*deepest);
                }
            }
        }
        Ok(Self { policy, anchors, horizon, starts })
    }

    fn anchored<'b>(&'b self, name: &'b str) -> impl Iterator<Item = (Anchor, &'b str)> {
        self.anchors.iter().filter_map(|(anchor, start)| match name.strip_prefix(start.as_str())? {
            "" => Some((*anchor, "")),
            below => Some((*anchor, below.strip_prefix('/')?)),
        })
    }

    /// `is_near` may be false if [`Self::are_near`] is for a directory above.
    pub fn protection(&self, name: &str, is_near: bool) -> Result<Option<Protection>> {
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

/// Where a pattern below home or the root stops being literal, and how much further it can reach.
fn start_of(pattern: &str, home: &Path) -> Vec<(PathBuf, usize)> {
    // Each alternative may start elsewhere.
    if let Some((before, rest)) = pattern.split_once('{')
        && let Some((alternatives, after)) = rest.split_once('}')
        && !alternatives.contains('{')
        && !before.contains(['*', '?', '[', '\\'])
        && !after.contains('{')
    {
        return alternatives
            .split(',')
            .flat_map(|choice| start_of(&[before, choice, after].concat(), home))
            .collect();
    }
    let (base, rest) = match (pattern.strip_prefix("~/"), pattern.strip_prefix('/')) {
        (Some(rest), _) => (home, rest),
        (_, Some(rest)) if !rest.starts_with("**") => (Path::new("/"), rest),
        _ => return Vec::new(),
    };
    let names: Vec<_> = rest.split('/').filter(|name| !name.is_empty()).collect();
    let literal = names.iter().take_while(|name| !name.contains(['*', '?', '[', '{', '\\'])).count();
    let depth = if rest.contains("**") { usize::MAX } else { names.len() - literal };
    vec![(names[..literal].iter().fold(base.to_owned(), |path, name| path.join(name)), depth)]
}
