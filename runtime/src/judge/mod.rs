//! From actions to a verdict.
//!
//! Every action becomes [`Effects`](crate::shell::Effects). Each kind of rule then looks at those and
//! offers findings, and the strictest finding is the verdict.

mod actions;
mod arguments;
mod commands;
mod describe;
mod files;
mod findings;
mod guards;
mod inline;
mod network;
mod own_commands;
mod packs;
mod passwords;
mod pattern;
mod pieces;
mod places;
mod rewrites;
mod secrets;
mod trees;

pub use describe::describe_command;
pub use passwords::hide_passwords;
pub use secrets::redact_command;

use std::rc::Rc;

use crate::files::Links;
use crate::git::Repository;
use crate::image::{Image, ImageError};
use crate::settings::{InlineCode, Mode, Posture};
use crate::shell::{Effects, Surroundings};
use crate::{Action, Context, Fault, List, ShellState, Verdict};
use findings::Findings;
use places::Places;

/// Judges one tool call. The strictest finding among its actions wins.
pub fn judge(image: &Image, actions: &[Action<'_>], context: &Context) -> Verdict {
    Snapshot::default().judge(image, actions, context)
}

/// Examines each path once for many calls. It is for calls that are not run, and so change nothing.
#[derive(Default)]
pub struct Snapshot(Links);

impl Snapshot {
    pub fn judge(&mut self, image: &Image, actions: &[Action<'_>], context: &Context) -> Verdict {
        let mut judge = Judge::new(image, context, std::mem::take(&mut self.0));
        let outcome = actions.iter().try_for_each(|action| judge.action(action));
        self.0 = judge.links;
        outcome.and_then(|()| judge.findings.verdict(image)).unwrap_or_else(|Failure(verdict)| *verdict)
    }
}

/// The denial of a call that cannot be judged. It outranks every finding.
struct Failure(Box<Verdict>);

type Judged<T = ()> = Result<T, Failure>;

impl Failure {
    fn new(fault: Fault, reason: impl Into<String>) -> Self {
        Self(Box::new(Verdict::fault(fault, reason)))
    }
}

impl From<ImageError> for Failure {
    fn from(error: ImageError) -> Self {
        Self::new(Fault::NoPolicy, format!("the call is blocked because the policy cannot be used: {error}"))
    }
}

/// Where effects come from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Shell,
    /// One of the agent's own tools.
    Tool,
    /// The arguments of an MCP call. Their meaning is a guess, so no allow list has to cover them.
    Arguments,
}

struct Judge<'a> {
    image: &'a Image,
    context: &'a Context,
    places: Places<'a>,
    links: Links,
    findings: Findings,
    scope: Scope,
    /// These two cost system calls, and are worked out when first needed.
    private: Option<guards::Private>,
    linked_guards: Option<Vec<String>>,
    /// The latest that a git command would rewrite, with all that has been read of it.
    repository: Option<Rc<Repository>>,
}

impl<'a> Judge<'a> {
    fn new(image: &'a Image, context: &'a Context, mut links: Links) -> Self {
        let places = Places::new(context, &mut links);
        Self {
            image,
            context,
            places,
            links,
            findings: Findings::new(image.settings().enforcement),
            scope: Scope::Tool,
            private: None,
            linked_guards: None,
            repository: None,
        }
    }

    fn effects(&mut self, effects: &Effects) -> Judged {
        self.commands(effects)?;
        self.inline_code(effects)?;
        effects.files.iter().try_for_each(|file| self.file(file))?;
        effects.rewrites.iter().try_for_each(|rewrite| self.rewrite(effects, rewrite))?;
        effects.connections.iter().try_for_each(|connection| self.connection(connection))?;
        self.packs(effects)
    }

    fn surroundings(&self, shell: ShellState) -> Surroundings<'a> {
        Surroundings {
            cwd: self.places.cwd,
            home: self.places.home,
            workspaces: &self.context.workspaces,
            shell,
            inspects: self.image.settings().inline_code == InlineCode::Inspect || self.image.has_packs(),
            wants_hosts: self.has_rules(&[List::NetworkAllow, List::NetworkAsk, List::NetworkDeny])
                || self.image.settings().mode == Some(Mode::Paranoid),
            trusts_downloads: matches!(self.image.settings().mode, Some(Mode::Light | Mode::Balanced))
                && !self.is_closed(List::FilesAllow),
            uses_disk: true,
            deadline: self.context.deadline,
        }
    }

    fn has_rules(&self, lists: &[List]) -> bool {
        lists.iter().any(|&list| self.image.rule_count(list) > 0)
    }

    /// Whether everything in the category of `allow` needs a rule.
    fn is_closed(&self, allow: List) -> bool {
        self.scope != Scope::Arguments
            && (self.image.settings().posture == Posture::AllowListed || self.has_rules(&[allow]))
    }

    fn check_deadline(&self) -> Judged {
        if std::time::Instant::now() <= self.context.deadline {
            return Ok(());
        }
        Err(Failure::new(
            Fault::Deadline,
            "the call is blocked because there was not enough time to judge it",
        ))
    }
}
