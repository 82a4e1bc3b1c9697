//! The built-in rules for files, which no policy lifts.

use std::borrow::Cow;

use super::Judge;
use super::findings::{Finding, Likelihood, Topic};
use super::places::below;
use crate::files::{Kind, Resolved, path};
use crate::fold::fold;
use crate::settings::Mode;
use crate::shell::{Access, FileEffect, as_wildcard};
use crate::{Builtin, Decision, Rule, wildcard};

/// Where a path lies relative to a protected one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Position {
    Apart,
    Above,
    /// It is the protected path, or below it.
    Inside,
}

pub fn position(protected: &str, path: &str) -> Position {
    let first = |text: &str| text.bytes().next().filter(u8::is_ascii).map(|byte| byte.to_ascii_lowercase());
    if first(protected).zip(first(path)).is_some_and(|(a, b)| a != b) {
        return Position::Apart;
    }
    match (below(protected, path), below(path, protected)) {
        (Some(_), _) => Position::Inside,
        (None, Some(_)) => Position::Above,
        (None, None) => Position::Apart,
    }
}

pub fn finding(builtin: Builtin, likelihood: Likelihood) -> Finding {
    Finding::new(Decision::Deny, Topic::Guard, Rule::Builtin(builtin), likelihood)
}

/// The state directory and the logs, under every name that they have.
#[derive(Default)]
pub struct Private {
    directories: Vec<String>,
    logs: Vec<String>,
}

impl Private {
    pub fn position(&self, path: &str) -> Position {
        let is_copy = |log: &String| {
            fold(path)
                .strip_prefix(&*fold(log))
                .is_some_and(|rest| rest.starts_with(['.', '-']) && !rest.contains('/'))
        };
        match self.directories.iter().chain(&self.logs).map(|private| position(private, path)).max() {
            _ if self.logs.iter().any(is_copy) => Position::Inside,
            found => found.unwrap_or(Position::Apart),
        }
    }

    /// The built-in that closes a path to all access.
    pub fn closed(&self, path: &str) -> Option<Builtin> {
        let in_proc = below("/proc", path)
            .map(|(rest, _)| fold(rest.split('/').next().unwrap_or_default()).into_owned());
        let is_process = |name: &str| {
            matches!(name, "self" | "thread-self")
                || !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
        };
        if in_proc.as_deref().is_some_and(is_process) {
            Some(Builtin::Procfs)
        } else if below("/dev/fd", path).or(below("/dev/stdin", path)).is_some() {
            Some(Builtin::DevFd)
        } else {
            (self.position(path) == Position::Inside).then_some(Builtin::Private)
        }
    }
}

impl Judge<'_> {
    pub(super) fn private(&mut self) -> &Private {
        let (guards, links) = (&self.context.guards, &mut self.links);
        self.private.get_or_insert_with(|| {
            let mut forms = |paths: &[std::path::PathBuf]| {
                paths.iter().flat_map(|path| links.forms(&path.to_string_lossy())).collect()
            };
            Private { directories: forms(&guards.private), logs: forms(&guards.logs) }
        })
    }

    pub(super) fn guard_finding(
        &mut self,
        file: &FileEffect,
        resolved: &Resolved,
        likelihood: Likelihood,
    ) -> Option<Finding> {
        let forms = || resolved.forms.iter();
        let private = self.private();
        if let Some(builtin) = forms().find_map(|form| private.closed(form)) {
            return Some(finding(builtin, likelihood));
        }
        // Without a way into it, only an empty directory can be removed.
        let is_rmdir = file.below.is_none() && resolved.kind == Kind::Directory && !resolved.is_link;
        let displaces = file.access == Access::MoveAway
            || file.access == Access::Bar && !file.remote
            || file.access == Access::Replace && !file.remote
            || file.access == Access::Delete && !is_rmdir;
        let takes_all = file.below.as_ref().is_some_and(|filter| filter.is_whole());
        let is = |directory: &str| file.below.is_some() && forms().any(|form| fold(form) == directory);
        let builtin = if is("/") || is("/proc") {
            Builtin::Procfs
        } else if is("/dev") {
            Builtin::DevFd
        } else if (displaces || takes_all) && forms().any(|form| private.position(form) == Position::Above) {
            Builtin::Private
        } else if self.alters_guarded(file.access, resolved, displaces) {
            Builtin::Guarded
        } else {
            return None;
        };
        let is_collateral = file.access.changes() && resolved.kind == Kind::Directory && file.below.is_some();
        Some(Finding {
            topic: if is_collateral { Topic::Collateral } else { Topic::Guard },
            ..finding(builtin, likelihood)
        })
    }

    fn alters_guarded(&mut self, access: Access, resolved: &Resolved, displaces: bool) -> bool {
        if !access.changes() && access != Access::Use {
            return false;
        }
        let is_there = resolved.kind != Kind::Missing;
        // `chmod 0 .claude` hides what is in it; `chmod -R u+w .` is ordinary work.
        let is_hidden_directory = matches!(resolved.kind, Kind::Directory | Kind::Missing)
            && path::name(&resolved.real).starts_with('.');
        let least = if displaces || access == Access::Modify && is_hidden_directory {
            Position::Above
        } else {
            Position::Inside
        };
        if resolved.forms.iter().any(|form| self.guarded_position(form) >= least) {
            return true;
        }
        if !displaces
            && matches!(resolved.kind, Kind::File { .. })
            && self.is_hard_link_to_guarded(&resolved.real)
        {
            return true;
        }
        // Settings are often links into a repository of dot files.
        (access.changes() || is_there && resolved.kind != Kind::Directory)
            && self.linked_guards().iter().any(|target| position(target, &resolved.real) >= least)
    }

    fn is_hard_link_to_guarded(&mut self, real: &str) -> bool {
        let Some(identity) = self.links.shared_identity(real) else { return false };
        let (mut files, links) = (self.guarded_paths(), &mut self.links);
        let entries = files.iter().flat_map(std::fs::read_dir).flatten().flatten();
        files.extend(entries.map(|entry| entry.path().to_string_lossy().into_owned()).collect::<Vec<_>>());
        files.iter().any(|file| {
            let real = links.real(file);
            links.shared_identity(&real) == Some(identity)
        })
    }

    /// Each base directory with a guarded path below it.
    fn guarded(&self) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
        let (guards, places) = (&self.context.guards, &self.places);
        let files = guards
            .files
            .iter()
            .map(|file| ("/", path::clean(&file.to_string_lossy())[1..].to_owned().into()));
        let settings = |wanted: fn(&'static str) -> Option<&'static str>| {
            guards.settings.iter().copied().filter_map(wanted)
        };
        let absolute = settings(|entry| entry.strip_prefix('/')).map(|entry| ("/", entry.into()));
        let in_home = places.homes.iter().flat_map(move |home| {
            settings(|entry| entry.strip_prefix("~/")).map(move |entry| (home.as_str(), entry.into()))
        });
        // Agents look for settings from the working directory upwards.
        let upwards = path::ancestors(places.cwd).filter(|directory| {
            let is_other = |root: &String| root != directory;
            places.workspaces.iter().all(is_other)
                && !places.homes.iter().any(|home| path::is_within(directory, home))
        });
        let in_project = places.workspaces.iter().map(String::as_str).chain(upwards).flat_map(move |root| {
            settings(|entry| Some(entry).filter(|entry| !entry.starts_with(['/', '~'])))
                .map(move |entry| (root, entry.into()))
        });
        files.chain(absolute).chain(in_home).chain(in_project)
    }

    pub(super) fn guarded_paths(&self) -> Vec<String> {
        self.guarded().map(|(base, rest)| path::join(base, &rest)).collect()
    }

    pub(super) fn guarded_position(&self, path: &str) -> Position {
        let mut last: (&str, Option<Cow<'_, str>>, bool) = ("", None, false);
        let each = self.guarded().map(|(base, guarded)| {
            if base != last.0 {
                last = (base, below(base, path).map(|(rest, _)| rest), below(path, base).is_some());
            }
            match &last {
                (_, _, true) => Position::Above,
                (_, Some(rest), _) => position(&guarded, rest),
                (_, None, _) => Position::Apart,
            }
        });
        each.max().unwrap_or(Position::Apart)
    }

    /// Where the guarded paths that go through links really are.
    fn linked_guards(&mut self) -> &[String] {
        if self.linked_guards.is_none() {
            let (mut links, mut targets) = (std::mem::take(&mut self.links), Vec::new());
            let mut last = ("", false);
            for (base, rest) in self.guarded() {
                if base != last.0 {
                    last = (base, links.real(base) != base);
                }
                if last.1 || links.has_link_below(base, &rest) {
                    targets.extend(links.forms(&path::join(base, &rest)).into_iter().skip(1));
                }
            }
            (self.links, self.linked_guards) = (links, Some(targets));
        }
        self.linked_guards.as_deref().unwrap_or_default()
    }

    /// Whether the target of a delete, move or overwrite might turn out to be protected.
    pub(super) fn unknown_guard(&self, file: &FileEffect) -> Option<Finding> {
        if !file.access.changes() || matches!(file.access, Access::Modify | Access::Bar) || file.remote {
            return None;
        }
        let cleaned = if file.path.starts_with('/') {
            path::clean(&file.path)
        } else {
            file.path.trim_end_matches('/').into()
        };
        let pattern = fold(&as_wildcard(&cleaned)).into_owned();
        let fixed = cleaned.split(crate::shell::UNKNOWN).next().unwrap_or_default();
        // `light` lets a name pass that is simply unknown. Its packs ask where that could be critical.
        let needs_name = self.image.settings().mode == Some(Mode::Light)
            && path::name(&cleaned).contains(crate::shell::UNKNOWN);
        let guards = &self.context.guards;
        let mut paths = self.guarded_paths();
        paths.extend(
            guards.private.iter().chain(&guards.logs).map(|path| path.to_string_lossy().into_owned()),
        );
        let reaches = |protected: &String| {
            !needs_name && path::ancestors(protected).any(|path| wildcard::matches(&pattern, &fold(path)))
                || below(protected, fixed).is_some()
        };
        paths.iter().any(reaches).then(|| finding(Builtin::Guarded, Likelihood::Unknown))
    }
}
