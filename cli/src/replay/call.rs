//! A recorded call, and its verdict today.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use cyberboar_runtime::image::Image;
use cyberboar_runtime::{Action, Builtin, Context, Decision, Rule, Snapshot, Verdict};
use serde_json::{Value, json};

use super::audit::Logged;
use crate::agents::{self, Agent, Fields};
use crate::approvals::describe;
use crate::text::excerpt;

/// As for a hook with the default deadline.
const TIME_LIMIT: Duration = Duration::from_secs(5);

pub struct Call {
    pub cwd: PathBuf,
    pub project: PathBuf,
    pub form: Form,
    /// A transcript does not say.
    pub before: Option<Before>,
}

pub enum Form {
    Logged(Logged),
    /// What the agent would have sent to its hook.
    Input(&'static dyn Agent, Value),
}

/// What the hook decided at the time.
pub struct Before {
    pub decision: Decision,
    pub rule: String,
    /// If not, an ask was logged as a denial.
    pub can_ask: bool,
}

impl Call {
    pub fn of_tool(agent: &'static dyn Agent, tool: &str, input: Value, cwd: &str, project: &str) -> Self {
        let mut sent = json!({"hook_event_name": "PreToolUse", "cwd": cwd, "tool_name": tool});
        sent["tool_input"] = input;
        Self { cwd: cwd.into(), project: project.into(), form: Form::Input(agent, sent), before: None }
    }

    /// Equal for calls that must get one verdict.
    pub fn digest(&self) -> blake3::Hash {
        let mut bytes = Vec::with_capacity(256);
        for directory in [&self.cwd, &self.project] {
            bytes.extend(directory.as_os_str().as_encoded_bytes().iter().chain(b"\0"));
        }
        _ = match &self.form {
            Form::Logged(logged) => write!(bytes, "{logged:?}"),
            Form::Input(agent, input) => write!(bytes, "{}{input}", agent.name()),
        };
        blake3::hash(&bytes)
    }

    pub fn actions(&self, policy: &Image) -> Result<Vec<Action<'_>>, Verdict> {
        match &self.form {
            Form::Logged(logged) => Ok(logged.actions()),
            Form::Input(agent, input) => agents::actions(*agent, &agent.call(Fields::root(input)?)?, policy),
        }
    }

    pub fn context(&self, surroundings: &Context) -> Context {
        Context {
            cwd: self.cwd.clone(),
            workspaces: agents::with_worktree(self.project.clone(), &self.cwd),
            deadline: Instant::now() + TIME_LIMIT,
            ..surroundings.clone()
        }
    }

    pub fn judge(&self, policy: &Image, surroundings: &Context, disk: &mut Snapshot) -> Verdict {
        match self.actions(policy) {
            Ok(actions) if actions.is_empty() => {
                Verdict::new(Decision::Allow, Rule::Builtin(Builtin::HarmlessTool), "")
            }
            Ok(actions) => disk.judge(policy, &actions, &self.context(surroundings)),
            Err(denial) => denial,
        }
    }

    /// One short line without secrets.
    pub fn describe(&self, policy: &Image) -> String {
        match (self.actions(policy), &self.form) {
            (Err(_), Form::Input(_, input)) => excerpt(&format!("use the tool {}", input["tool_name"])),
            (actions, _) => excerpt(&actions.iter().flatten().map(describe).collect::<Vec<_>>().join("; ")),
        }
    }
}
