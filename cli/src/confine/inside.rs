//! How a confined hook or proxy reaches the `run` outside: lines of JSON over a socket.

use std::io::{self, BufReader, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::agents::Answer;
use crate::flags::Args;
use crate::flags::hook::{self, AGENT, ANCHOR, DEADLINE, PUBKEY, STATE};
use crate::proxy::read_line;
use crate::proxy::referee::{Call, MAX_MESSAGE, Referee, Ruling, Screen, Stage};
use crate::warden::Post;

/// A fixed place that only root could create outside. A variable could be set by any project.
pub const SOCKET: &str = "/dev/.cyberboar/socket";

pub fn is_confined() -> bool {
    Path::new(SOCKET).exists()
}

/// The variables that adapters read. No other goes outside.
pub fn is_forwarded(variable: &str) -> bool {
    variable.ends_with("_PROJECT_DIR") || ["COPILOT_HOME", "SHELL"].contains(&variable)
}

/// The first line on a connection.
#[derive(Serialize, Deserialize)]
pub enum Greeting {
    /// The sender becomes the command once it is told that the covers are in place.
    Started,
    /// The hook's input follows.
    Hook(Hook),
    /// Queries follow, each with its answer.
    Proxy { given: Given, server: String, cwd: PathBuf, workspaces: Vec<PathBuf>, resources: Vec<String> },
}

#[derive(Serialize, Deserialize)]
pub struct Hook {
    pub moment: Moment,
    pub given: Given,
    pub agent: String,
    pub deadline: String,
    pub anchor: Option<PathBuf>,
    pub cwd: PathBuf,
    pub variables: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
pub enum Moment {
    BeforeTool,
    AfterTool,
}

/// The files that the sender was told to use. They are compared with those of `run`, never opened.
#[derive(Clone, Serialize, Deserialize)]
pub struct Given {
    pub policy: Option<PathBuf>,
    pub key: Option<PathBuf>,
    pub log: Option<PathBuf>,
    pub state: Option<PathBuf>,
}

impl Given {
    pub fn new(
        policy: Option<&Path>,
        key: Option<&Path>,
        log: Option<&Path>,
        state: Option<&Path>,
    ) -> io::Result<Self> {
        let [policy, key, log, state] = [policy, key, log, state].map(|path| path.map(absolute).transpose());
        Ok(Self { policy: policy?, key: key?, log: log?, state: state? })
    }
}

#[derive(Serialize, Deserialize)]
pub enum Query<'a> {
    Rule(Call<'a>, Stage),
    Unreadable(String),
    Directories(Vec<PathBuf>),
    Screen(Vec<String>),
}

pub struct Connection(pub BufReader<UnixStream>);

impl Connection {
    pub fn open(greeting: &Greeting) -> Result<Self> {
        let stream = UnixStream::connect(SOCKET).context("the `run` outside cannot be reached")?;
        let connection = Self(BufReader::new(stream));
        connection.send(greeting)?;
        Ok(connection)
    }

    pub fn send(&self, message: &impl Serialize) -> io::Result<()> {
        self.0.get_ref().write_all((serde_json::to_string(message)? + "\n").as_bytes())
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut line = Vec::new();
        read_line(&mut self.0, &mut line, 2 * MAX_MESSAGE)?.ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(serde_json::from_slice(&line)?)
    }

    /// The answer to a greeting.
    pub fn result<T: DeserializeOwned>(&mut self) -> Result<T> {
        let result: Result<T, String> = self.receive().context("the `run` outside did not answer")?;
        result.map_err(|problem| anyhow!(problem))
    }
}

/// Has the hook that was started with `args` run outside.
pub fn hook(moment: Moment, args: &Args<'_>, input: &[u8]) -> Result<Answer> {
    let project = hook::project(args);
    let policy = hook::policy(args, project.as_deref());
    let log = hook::log(args);
    let given = Given::new(policy.as_deref(), args.path(&PUBKEY), log.as_deref(), args.path(&STATE))?;
    let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
        name.into_string().ok().zip(value.into_string().ok())
    };
    let variables = std::env::vars_os().filter_map(text).filter(|(name, _)| is_forwarded(name)).collect();
    let (agent, deadline) = (args.needed_text(&AGENT)?.into(), args.needed_text(&DEADLINE)?.into());
    let (anchor, cwd) = (args.path(&ANCHOR).map(Path::to_owned), std::env::current_dir()?);
    let mut connection =
        Connection::open(&Greeting::Hook(Hook { moment, given, agent, deadline, anchor, cwd, variables }))?;
    // A refusal may come before the input is read.
    _ = connection
        .0
        .get_ref()
        .write_all(input)
        .and_then(|()| connection.0.get_ref().shutdown(Shutdown::Write));
    connection.result()
}

/// A proxy's referee and screen, in the `run` outside.
pub struct Remote(Connection);

impl Remote {
    pub fn connect(given: &Given, server: &str, post: &Post) -> Result<Self> {
        let Post { cwd, workspaces, resources, .. } = post.clone();
        let greeting =
            Greeting::Proxy { given: given.clone(), server: server.into(), cwd, workspaces, resources };
        let mut connection = Connection::open(&greeting)?;
        connection.result::<()>()?;
        Ok(Self(connection))
    }

    fn ask<T: DeserializeOwned>(&mut self, query: &Query<'_>) -> Result<T, String> {
        let answer = self.0.send(query).and_then(|()| self.0.receive());
        answer.map_err(|error| format!("blocked because the `run` outside did not answer: {error}"))
    }
}

impl Referee for Remote {
    fn rule(&mut self, call: &Call<'_>, stage: Stage) -> Ruling {
        self.ask(&Query::Rule(call.clone(), stage)).unwrap_or_else(Ruling::Refuse)
    }

    fn unreadable(&mut self, reason: String) {
        _ = self.ask::<()>(&Query::Unreadable(reason));
    }

    fn add_directories(&mut self, directories: Vec<PathBuf>) {
        _ = self.ask::<()>(&Query::Directories(directories));
    }
}

impl Screen for Remote {
    fn screen(&mut self, tools: &[&str]) -> Vec<Option<String>> {
        let query = Query::Screen(tools.iter().map(|&tool| tool.into()).collect());
        self.ask(&query).unwrap_or_else(|problem| vec![Some(problem); tools.len()])
    }
}
