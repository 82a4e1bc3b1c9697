//! Lets git go on using the keys that packs close: an agent outside signs with them, and shows none.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use super::programs;
use super::rules::{Rules, text};
use crate::files::Regular;
use crate::process::child;

pub const SSH_SOCKET: &str = "SSH_AUTH_SOCK";
const KEY_START: &[u8] = b"-----BEGIN ";

/// gpg would start it on first use, but inside, where it could read no key.
pub fn wake_gpg_agent(rules: &Rules<'_>, home: &Path, workspaces: &[PathBuf]) {
    if !closed_in(&home.join(".gnupg/private-keys-v1.d"), rules).is_empty()
        && let Some(program) = programs::find("gpgconf", workspaces)
    {
        _ = quiet(program).args(["--launch", "gpg-agent"]).status();
    }
}

pub struct SshAgent {
    process: Child,
    directory: TempDir,
}

impl SshAgent {
    /// `None` if no key needs one, if the user's own agent holds keys, or if there is no OpenSSH.
    pub fn start(rules: &Rules<'_>, home: &Path, workspaces: &[PathBuf]) -> Option<Self> {
        let mut keys = closed_in(&home.join(".ssh"), rules);
        keys.retain(|path| is_key(path));
        let program = |name| programs::find(name, workspaces).map(quiet);
        if keys.is_empty() || program("ssh-add")?.arg("-l").status().ok()?.success() {
            return None;
        }
        let directory = TempDir::with_prefix("cyberboar-").ok()?;
        let mut command = program("ssh-agent")?;
        // It may load no library for a caller, and a key pressed for the command must not stop it.
        command
            .args(["-D", "-P", "!*", "-a"])
            .arg(socket(&directory))
            .stdout(Stdio::piped())
            .process_group(0);
        let mut agent = Self { process: child::tie_to_us(&mut command).spawn().ok()?, directory };
        // It prints once it listens.
        BufReader::new(agent.process.stdout.as_mut()?).read_line(&mut String::new()).ok()?;
        // A key with a passphrase is passed over rather than asked about.
        let unasked = [("SSH_ASKPASS", "false"), ("SSH_ASKPASS_REQUIRE", "force")];
        program("ssh-add")?.args(keys).env(SSH_SOCKET, agent.socket()).envs(unasked).status().ok()?;
        Some(agent)
    }

    pub fn socket(&self) -> PathBuf {
        socket(&self.directory)
    }
}

impl Drop for SshAgent {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn closed_in(directory: &Path, rules: &Rules<'_>) -> Vec<PathBuf> {
    let files = fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut closed: Vec<_> = files.filter(|path| rules.only_packs_close(&text(path))).collect();
    closed.sort();
    closed
}

fn socket(directory: &TempDir) -> PathBuf {
    directory.path().join("ssh")
}

fn quiet(program: PathBuf) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

fn is_key(path: &Path) -> bool {
    let mut start = [0; KEY_START.len()];
    Regular::open(path).and_then(|mut key| key.file.read_exact(&mut start)).is_ok() && start == KEY_START
}
