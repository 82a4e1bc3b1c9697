//! What `proxy` and `run` share: both stand in for a command.

use std::ffi::OsStr;
use std::io;
use std::path::{PathBuf, absolute};
use std::process::{Child, Command};

use anyhow::{Context, Result, ensure};

use super::approve::state_directory;
use super::warn;
use crate::flags::{Args, Flag};
use crate::process::{self, child};
use crate::warden::Post;

pub use super::approve::STATE;
pub const POLICY: Flag = Flag::value("policy", "FILE", "policy or image").required();
pub const PUBKEY: Flag = Flag::value("pubkey", "FILE", "refuse everything unless this key signed the policy");
pub const AUDIT: Flag = Flag::value("audit", "FILE", "log to append each decision to");
pub const WORKSPACE: Flag =
    Flag::value("workspace", "DIR", "where relative file rules start, instead of here; repeatable");
pub const RESOURCE: Flag =
    Flag::value("resource", "NAME", "what the command reaches, for the policy's production list; repeatable");

pub fn post(args: &Args<'_>) -> Result<Post> {
    // An unset shell variable must not switch verification or logging off.
    let optional = |flag| args.has(flag).then(|| anyhow::Ok(absolute(args.needed_path(flag)?)?)).transpose();
    let cwd = std::env::current_dir().context("there is no working directory")?;
    let mut workspaces = directories(args, &WORKSPACE)?;
    if workspaces.is_empty() {
        workspaces.push(cwd.clone());
    }
    Ok(Post {
        policy: absolute(args.needed_path(&POLICY)?)?,
        key: optional(&PUBKEY)?,
        log: optional(&AUDIT)?,
        state: state_directory(args)?,
        resources: args.all(&RESOURCE).map(|name| name.to_string_lossy().into()).collect(),
        workspaces,
        cwd,
    })
}

pub fn directories(args: &Args<'_>, flag: &Flag) -> Result<Vec<PathBuf>> {
    let directory = |path: &OsStr| {
        ensure!(std::path::Path::new(path).is_dir(), "--{} {path:?} is not a directory", flag.name);
        Ok(std::fs::canonicalize(path)?)
    };
    args.all(flag).map(directory).collect()
}

pub fn command(words: &[&OsStr]) -> Command {
    let mut command = Command::new(words[0]);
    command.args(&words[1..]);
    command
}

/// Starts the command, which gets our signals from now on.
pub fn start(command: &mut Command) -> io::Result<Child> {
    child::collect_signals();
    child::tie_to_us(command).spawn().inspect(|started| child::pass_signals_to(started.id()))
}

/// Says why, and gives the status that a shell would.
pub fn cannot_start(program: &OsStr, error: &io::Error) -> u8 {
    warn(format_args!("cyberboar: cannot start {}: {error}", program.display()));
    if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 }
}

pub fn abandon(program: &OsStr, error: &io::Error) -> ! {
    process::exit(cannot_start(program, error))
}
