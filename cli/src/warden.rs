//! Judging and recording for `proxy` and `run`, which outlive a call: what the hook does once, over
//! and over, with the policy kept loaded until it changes.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use cyberboar_runtime::image::Image;
use cyberboar_runtime::{Action, Context, Fault, Verdict};
use jiff::Timestamp;

use crate::agents::Origin;
use crate::approvals::{self, Judged};
use crate::audit::{self, Details, Event, Outcome};
use crate::files::Stamp;
use crate::policy::guards::Installation;
use crate::policy::{self, Cache, Identity, Loaded, Trust};
use crate::signing::keys;
use crate::state::secret_mark;
use crate::text::printable;

const DEADLINE: Duration = Duration::from_secs(5);
/// A new key, signature or acceptance leaves the policy's own file as it was.
const RELOAD_EVERY: Duration = Duration::from_secs(1);

/// The files that a warden works with. All paths are absolute.
#[derive(Clone)]
pub struct Post {
    pub policy: PathBuf,
    pub key: Option<PathBuf>,
    pub log: Option<PathBuf>,
    pub state: PathBuf,
    pub cwd: PathBuf,
    pub workspaces: Vec<PathBuf>,
    pub resources: Vec<String>,
}

impl Post {
    pub fn context(&self) -> Result<Context> {
        let installation = Installation {
            policy: Some(&self.policy),
            key: self.key.as_deref(),
            state: Some(&self.state),
            log: self.log.as_deref(),
        };
        Ok(Context {
            resources: self.resources.clone(),
            secret_mark: None,
            cwd: self.cwd.clone(),
            home: std::env::home_dir().context("there is no home directory")?,
            workspaces: self.workspaces.clone(),
            guards: installation.guards()?,
            deadline: Instant::now(),
        })
    }
}

/// One call, as the audit log names it.
pub struct Case<'a> {
    pub tool: &'a str,
    pub id: &'a str,
    pub actions: &'a [Action<'a>],
    pub start: (Timestamp, Instant),
}

impl<'a> Case<'a> {
    pub fn new(tool: &'a str, id: &'a str, actions: &'a [Action<'a>]) -> Self {
        Self { tool, id, actions, start: (Timestamp::now(), Instant::now()) }
    }
}

pub struct Warden<'a> {
    post: &'a Post,
    /// The audit log's `agent`.
    name: &'static str,
    session: String,
    pub context: Context,
    policy: Result<Loaded<'a>, Verdict>,
    identity: Identity,
    loaded: (Option<Stamp>, Instant),
}

impl<'a> Warden<'a> {
    pub fn new(name: &'static str, post: &'a Post) -> Result<Self> {
        let loaded = (Stamp::of(&post.policy), Instant::now());
        let (policy, identity) = load(post);
        let session = audit::random_id()?.to_string();
        let context =
            Context { secret_mark: Some(secret_mark::path(&post.state, name, &session)), ..post.context()? };
        Ok(Self { post, name, session, context, policy, identity, loaded })
    }

    pub fn policy(&self) -> Result<&Image, &Verdict> {
        self.policy.as_ref().map(Loaded::image)
    }

    pub fn refresh(&mut self) {
        let stamp = Stamp::of(&self.post.policy);
        if self.policy.is_err() || stamp != self.loaded.0 || self.loaded.1.elapsed() > RELOAD_EVERY {
            (self.policy, self.identity) = load(self.post);
            self.loaded = (stamp, Instant::now());
        }
    }

    /// The strictest verdict from the working directory and from each of the `others`.
    pub fn judge(&mut self, actions: &[Action<'_>], others: &[PathBuf]) -> Verdict {
        let policy = match &mut self.policy {
            Ok(policy) => policy,
            Err(denial) => return denial.clone(),
        };
        if let Err(denial) = policy.require_version().and_then(|()| policy.require_unexpired()) {
            return denial;
        }
        self.context.deadline = Instant::now() + DEADLINE;
        let mut strictest = policy.judge(actions, &self.context);
        for directory in others.iter().filter(|&directory| *directory != self.post.cwd) {
            self.context.cwd.clone_from(directory);
            let verdict = policy.judge(actions, &self.context);
            if verdict.decision > strictest.decision {
                strictest = verdict;
            }
        }
        self.context.cwd.clone_from(&self.post.cwd);
        strictest
    }

    /// Applies the grants of `approve`. An ask is left only if the caller can put it to a person.
    pub fn settle(&self, actions: &[Action<'_>], verdict: Verdict, can_ask: bool) -> Verdict {
        let Ok(policy) = self.policy() else { return verdict };
        let Post { state, key, cwd, .. } = self.post;
        let call = Judged { state: Some(state), policy, signed: key.is_some(), actions, cwd, can_ask };
        let verdict = approvals::settle(&call, verdict);
        secret_mark::note(self.context.secret_mark.as_deref(), verdict)
    }

    /// Gives the verdict back, or a denial if it could not be logged.
    pub fn record(&self, case: &Case<'_>, verdict: Verdict) -> Verdict {
        let Some(log) = &self.post.log else { return verdict };
        let (time, start) = case.start;
        let event = Event::new(self.name, time, start.elapsed(), &verdict, self.details(case));
        match event.and_then(|event| audit::record(log, Some(&self.post.state), event)) {
            Ok(()) => verdict,
            Err(error) => Verdict::fault(Fault::Audit, printable(audit::unwritable(log, &error))),
        }
    }

    pub fn record_outcome(&self, case: &Case<'_>, outcome: Outcome) -> Result<()> {
        let Some(log) = &self.post.log else { return Ok(()) };
        Event::outcome(self.name, outcome, self.details(case))
            .and_then(|event| audit::record(log, Some(&self.post.state), event))
            .with_context(|| format!("cannot write {}", log.display()))
    }

    fn details<'b>(&'b self, case: &'b Case<'_>) -> Details<'b> {
        let project = self.post.workspaces.first().and_then(|project| project.to_str());
        let origin = Origin { session: Some(&self.session), tool_use_id: Some(case.id), ..Origin::default() };
        Details::of(origin, case.tool, self.post.cwd.to_str().unwrap_or_default(), project)
            .judged(&self.identity, case.actions)
    }
}

fn load(post: &Post) -> (Result<Loaded<'_>, Verdict>, Identity) {
    let mut identity = Identity::default();
    let mut load = |path: Option<&Path>| {
        let key = path.map(keys::read_public).transpose().map_err(|error| {
            Verdict::fault(Fault::HookSetup, printable(format_args!("every call is blocked: {error:#}")))
        })?;
        let trust = key.as_ref().map_or(Trust::Unsigned(Some(Cache::writable(&post.state))), Trust::Key);
        policy::load(&post.policy, trust, &mut identity).map_err(|error| error.verdict(&post.policy))
    };
    (load(post.key.as_deref()), identity)
}
