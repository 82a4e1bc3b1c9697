//! Adapters: each turns one agent's hook input into actions, and a verdict into its answer.

mod claude_code;
mod input;
mod settings;

use std::borrow::Cow;
use std::path::PathBuf;

use cyberboar_runtime::{Action, Verdict};

pub use input::{Fields, parse};
pub use settings::SETTINGS;

pub const ALL: &[&dyn Agent] = &[DEFAULT];

/// Also answers when the command line does not say which agent is calling.
pub const DEFAULT: &dyn Agent = &claude_code::ClaudeCode;

pub fn named(name: &str) -> Option<&'static dyn Agent> {
    ALL.iter().copied().find(|agent| agent.name() == name)
}

/// Errors are denials, ready to be answered.
pub trait Agent: Sync {
    /// The value of `--agent`.
    fn name(&self) -> &'static str;

    /// Whether it can have the user confirm a call. If not, an ask is answered as a denial.
    fn can_ask(&self) -> bool;

    /// Who is calling which tool, and where.
    fn call<'a>(&self, input: Fields<'a>) -> Result<Call<'a>, Verdict>;

    /// What the tool would do; nothing, if it is harmless.
    fn actions<'a>(&self, call: &Call<'a>) -> Result<Vec<Action<'a>>, Verdict>;

    /// Runs in a signal handler too, so it must not take a lock or read the environment.
    fn answer(&self, verdict: &Verdict) -> Answer;
}

pub struct Call<'a> {
    pub input: Fields<'a>,
    pub tool: &'a str,
    pub cwd: Cow<'a, str>,
    /// The project's root comes first.
    pub workspaces: Vec<PathBuf>,
    pub origin: Origin<'a>,
}

/// The agent's own names for the call and its maker, for the audit log.
#[derive(Clone, Copy, Default)]
pub struct Origin<'a> {
    pub session: Option<&'a str>,
    pub tool_use_id: Option<&'a str>,
    pub agent_id: Option<&'a str>,
    pub agent_type: Option<&'a str>,
    pub permission_mode: Option<&'a str>,
}

/// What the hook prints, and how it exits.
#[derive(Default)]
pub struct Answer {
    pub stdout: String,
    pub stderr: String,
    /// Exit with status 2 rather than 0.
    pub blocks: bool,
}

/// The reason as agents and users see it.
pub fn message(verdict: &Verdict) -> String {
    ["cyberboar: ", &verdict.reason].concat()
}
