//! Answers confined hooks and proxies. Any confined process can connect, so nothing that one sends
//! chooses a file to read as policy or to write.

use std::io::{self, BufReader};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use anyhow::{Result, bail, ensure};

use super::inside::{self, Connection, Given, Greeting, Hook, Moment, Query};
use crate::agents::Answer;
use crate::process;
use crate::proxy::STACK;
use crate::proxy::pins::Pins;
use crate::proxy::referee::{Local, Referee, Ruling, Screen};
use crate::state;
use crate::text::shell_word;
use crate::warden::Post;

const MAX_CONNECTIONS: usize = 512;

struct Outside {
    post: Post,
    program: PathBuf,
    /// The inode that was made read-only, of the policy or, if that is signed, of the key.
    trusted: Option<u64>,
    arrivals: SyncSender<Connection>,
}

/// Gives the connection of the process that waits to become the command. Nothing else runs before it.
pub fn serve(listener: UnixListener, post: Post) -> Result<Receiver<Connection>> {
    let (arrivals, arrived) = mpsc::sync_channel(1);
    let (program, trusted) = (process::executable()?, inode(root_of_trust(&post)));
    let shared = Arc::new(Outside { post, program, trusted, arrivals });
    thread::Builder::new().spawn(move || {
        for stream in listener.incoming().flatten() {
            if Arc::strong_count(&shared) < MAX_CONNECTIONS {
                let outside = shared.clone();
                _ = thread::Builder::new().stack_size(STACK).spawn(move || outside.converse(stream));
            }
        }
    })?;
    Ok(arrived)
}

impl Outside {
    fn converse(&self, stream: UnixStream) -> io::Result<()> {
        let mut connection = Connection(BufReader::new(stream));
        let result = match connection.receive()? {
            Greeting::Started => {
                _ = self.arrivals.try_send(connection);
                return Ok(());
            }
            Greeting::Hook(hook) => self.hook(&mut connection, hook),
            Greeting::Proxy { given, server, cwd, mut workspaces, mut resources } => {
                resources.extend_from_slice(&self.post.resources);
                workspaces.retain(|workspace| workspace.is_absolute());
                self.post_for(&given).and_then(|post| {
                    self.proxy(&mut connection, &server, &Post { cwd, workspaces, resources, ..post })
                })
            }
        };
        result.or_else(|error| connection.send(&Err::<(), _>(format!("{error:#}"))))
    }

    /// Answering by another policy, or into another log, than the sender's would quietly weaken it.
    fn post_for(&self, given: &Given) -> Result<Post> {
        let mut post = self.post.clone();
        // The log that `init` sets up is out of reach with the rest of the state.
        if given.log.is_some() {
            post.log.get_or_insert(post.state.join(state::AUDIT_LOG));
        }
        let Post { policy, key, log, state, .. } = &post;
        ensure!(given.policy.is_some(), "there is no --policy");
        let pairs = [
            ("policy", &given.policy, Some(policy)),
            ("pubkey", &given.key, key.as_ref()),
            ("audit", &given.log, log.as_ref()),
            ("state", &given.state, Some(state)),
        ];
        let is_same = |theirs: &Path, ours: &PathBuf| {
            theirs == ours
                || theirs
                    .canonicalize()
                    .is_ok_and(|theirs| ours.canonicalize().is_ok_and(|ours| ours == theirs))
        };
        let differing = pairs.into_iter().filter_map(|(flag, theirs, ours)| {
            let theirs =
                theirs.as_deref().filter(|theirs| !ours.is_some_and(|ours| is_same(theirs, ours)))?;
            Some(format!("--{flag} {}", shell_word(&theirs.to_string_lossy())))
        });
        let differing: Vec<_> = differing.collect();
        ensure!(differing.is_empty(), "`run --confine` must be started with {} too", differing.join(" "));
        self.check_trust().map(|()| post)
    }

    /// Replacing a file from outside removes its mount, and the new one can be written from inside.
    fn check_trust(&self) -> Result<()> {
        let path = root_of_trust(&self.post);
        ensure!(
            inode(path) == self.trusted,
            "{} was replaced, so `run --confine` must be restarted",
            path.display()
        );
        Ok(())
    }

    fn hook(&self, connection: &mut Connection, asked: Hook) -> Result<()> {
        let Post { policy, key, log, state, .. } = &self.post_for(&asked.given)?;
        let mut hook = Command::new(&self.program);
        hook.arg(match asked.moment {
            Moment::BeforeTool => "hook",
            Moment::AfterTool => "outcome",
        });
        hook.args(["--agent", &asked.agent, "--deadline", &asked.deadline]);
        hook.envs(asked.variables.into_iter().filter(|(name, _)| inside::is_forwarded(name)));
        hook.current_dir(asked.cwd);
        if let Some(anchor) = asked.anchor {
            hook.arg("--anchor").arg(anchor);
        }
        let files = [
            ("--policy", Some(policy)),
            ("--pubkey", key.as_ref()),
            ("--audit", log.as_ref()),
            ("--state", Some(state)),
        ];
        for (flag, path) in files {
            path.into_iter().for_each(|path| _ = hook.arg(flag).arg(path));
        }
        // In a group of its own, so that a key pressed for the agent does not stop it.
        let mut hook = hook
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        // The hook has its own limit, and may answer before it has read everything.
        hook.stdin.take().map(|mut input| io::copy(&mut connection.0, &mut input));
        let output = hook.wait_with_output()?;
        let blocks = match output.status.code() {
            Some(0) => false,
            Some(2) => true,
            _ => bail!(
                "the hook outside ended with {}: {}",
                output.status,
                String::from_utf8_lossy(&output.stderr).trim()
            ),
        };
        let (stdout, stderr) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
        Ok(connection.send(&Ok::<_, ()>(Answer { stdout, stderr, blocks }))?)
    }

    fn proxy(&self, connection: &mut Connection, server: &str, post: &Post) -> Result<()> {
        let (mut referee, mut pins) = (Local::new(server, post)?, Pins::new(&post.state, server));
        connection.send(&Ok::<(), ()>(()))?;
        while let Ok(query) = connection.receive() {
            match query {
                Query::Rule(call, stage) => connection.send(&match self.check_trust() {
                    Ok(()) => referee.rule(&call, stage),
                    Err(error) => Ruling::Refuse(format!("the call is blocked because {error}")),
                })?,
                Query::Unreadable(reason) => {
                    referee.unreadable(reason);
                    connection.send(&())?;
                }
                Query::Directories(directories) => {
                    referee.add_directories(directories);
                    connection.send(&())?;
                }
                Query::Screen(tools) => {
                    connection.send(&pins.screen(&Vec::from_iter(tools.iter().map(String::as_str))))?
                }
            }
        }
        Ok(())
    }
}

fn root_of_trust(post: &Post) -> &Path {
    post.key.as_ref().unwrap_or(&post.policy)
}

fn inode(path: &Path) -> Option<u64> {
    path.metadata().ok().map(|file| file.ino())
}
