//! The command line that an agent's settings hold: `hook` and `brief` read it, and `apply` writes it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::{Args, Flag, Operands, Syntax};
use crate::state;

pub const AGENT: Flag = Flag::value("agent", "AGENT", "the agent that is calling").default("claude-code");
pub const POLICY: Flag = Flag::value("policy", "FILE", "policy or image; without one, every call is denied");
pub const PUBKEY: Flag = Flag::value("pubkey", "FILE", "deny every call unless this key signed the policy");
pub const AUDIT: Flag = Flag::value("audit", "FILE", "absolute path of the log to append each decision to");
pub const LOG: Flag = Flag::switch("log", "without --audit, log to audit.jsonl in the state directory");
pub const DEADLINE: Flag =
    Flag::value("deadline", "DURATION", "deny a call that takes longer to judge").default("5s");
pub const STATE: Flag =
    Flag::value("state", "DIR", "absolute path of the state directory, instead of the user's");
pub const ANCHOR: Flag = Flag::value(
    "anchor",
    "FILE",
    "find --policy from the nearest directory, here or above, that has this file",
);

pub const SYNTAX: Syntax = Syntax {
    flags: &[&AGENT, &POLICY, &PUBKEY, &AUDIT, &LOG, &DEADLINE, &STATE, &ANCHOR],
    operands: Operands::None,
};

/// The project that `--anchor` marks. Agents may start a project's hook below its root.
pub fn project(args: &Args<'_>) -> Option<PathBuf> {
    let (anchor, policy) = (args.path(&ANCHOR)?, args.path(&POLICY)?);
    let is_root = |directory: &&Path| directory.join(policy).exists() && directory.join(anchor).exists();
    std::env::current_dir().ok()?.ancestors().find(is_root).map(Path::to_owned)
}

pub fn policy<'a>(args: &'a Args<'_>, project: Option<&Path>) -> Option<Cow<'a, Path>> {
    args.path(&POLICY).map(|policy| project.map_or(policy.into(), |root| root.join(policy).into()))
}

pub fn state_directory(args: &Args<'_>) -> Option<PathBuf> {
    let usual = || state::default_directory(std::env::home_dir().as_deref());
    args.path(&STATE).map(Path::to_owned).or_else(usual)
}

pub fn log(args: &Args<'_>) -> Option<PathBuf> {
    let in_state = || Some(args.is_on(&LOG).then(|| state_directory(args))??.join(state::AUDIT_LOG));
    args.path(&AUDIT).map(Path::to_owned).or_else(in_state)
}
