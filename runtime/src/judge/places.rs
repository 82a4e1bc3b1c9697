//! Home and the workspaces under every name that they have, and where a path lies among them.

use std::borrow::Cow;
use std::path::Path;

use super::{Failure, Judged};
use crate::files::{Links, path};
use crate::fold::fold;
use crate::image::Anchor;
use crate::{Context, Fault};

pub struct Places<'a> {
    pub cwd: &'a str,
    pub home: &'a str,
    /// As given and after each link.
    pub homes: Vec<String>,
    pub workspaces: Vec<String>,
    /// Why files and commands cannot be judged here.
    problem: Option<&'static str>,
}

/// A path as the rules of one anchor see it.
pub struct Anchored<'p> {
    pub anchor: Anchor,
    pub path: Cow<'p, str>,
    /// It is below the anchor as written, not only once folded.
    pub is_exact: bool,
}

impl<'a> Places<'a> {
    pub fn new(context: &'a Context, links: &mut Links) -> Self {
        let usable =
            |path: &'a Path| path.to_str().filter(|text| text.starts_with('/') && !text.contains('\0'));
        let (cwd, home) = (usable(&context.cwd), usable(&context.home));
        let mut problem = match (cwd, home) {
            (None, _) => Some("the working directory is not an absolute path in UTF-8"),
            (_, None) => Some("the home directory is not an absolute path in UTF-8"),
            _ => context.workspaces.is_empty().then_some("there is no workspace"),
        };
        let homes = home.and_then(|home| links.resolve(home).ok()).map_or(Vec::new(), |home| home.forms);
        let holds_home = |root: &String| root == "/" || homes.iter().any(|home| below(root, home).is_some());
        let mut workspaces = Vec::new();
        for root in &context.workspaces {
            match usable(root).and_then(|root| links.resolve(root).ok()) {
                None => problem = problem.or(Some("a workspace is not an absolute path in UTF-8")),
                Some(root) if root.forms.iter().any(holds_home) => {
                    // MCP calls need no workspace and go on, so the paths in their arguments still meet its rules.
                    workspaces.extend(root.forms);
                    problem = problem.or(Some("the workspace is the home directory or lies above it; start the agent in a project's own directory"));
                }
                Some(root) => workspaces.extend(root.forms),
            }
        }
        Self { cwd: cwd.unwrap_or("/"), home: home.unwrap_or("/"), homes, workspaces, problem }
    }

    pub fn require_sound(&self) -> Judged {
        self.problem.map_or(Ok(()), |problem| Err(invalid(problem)))
    }

    /// A clean absolute path below each anchor that it lies under.
    pub fn anchored<'p>(&self, path: &'p str) -> impl Iterator<Item = Anchored<'p>> {
        let homes = self.homes.iter().map(|home| (Anchor::Home, home.as_str()));
        let workspaces = self.workspaces.iter().map(|root| (Anchor::Workspace, root.as_str()));
        [(Anchor::Root, "/")].into_iter().chain(homes).chain(workspaces).filter_map(move |(anchor, base)| {
            below(base, path).map(|(path, is_exact)| Anchored { anchor, path, is_exact })
        })
    }

    /// Whether an anchor other than the root lies below `directory`.
    pub fn lie_below(&self, directory: &str) -> bool {
        self.homes
            .iter()
            .chain(&self.workspaces)
            .any(|base| below(directory, base).is_some_and(|(rest, _)| !rest.is_empty()))
    }
}

pub fn invalid(problem: &str) -> Failure {
    Failure::new(Fault::InvalidAction, format!("the call is blocked because {problem}"))
}

/// What follows `directory` in `path`, and whether it does without folding.
pub fn below<'p>(directory: &str, path: &'p str) -> Option<(Cow<'p, str>, bool)> {
    if let Some(rest) = path::below(directory, path) {
        return Some((rest.into(), true));
    }
    // Folding cannot mend a difference between two ASCII characters that only ASCII comes before.
    let mut pairs = directory.bytes().zip(path.bytes());
    if pairs
        .find(|(a, b)| !a.is_ascii() || !a.eq_ignore_ascii_case(b))
        .is_some_and(|(a, b)| (a | b).is_ascii())
    {
        return None;
    }
    if directory.is_ascii() && path.is_ascii() {
        let head = path.get(..directory.len()).filter(|head| head.eq_ignore_ascii_case(directory))?;
        return path::below(head, path).map(|rest| (rest.into(), false));
    }
    path::below(&fold(directory), &fold(path)).map(|rest| (rest.to_owned().into(), false))
}
