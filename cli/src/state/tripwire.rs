//! Counts each session's denied calls, and locks a session that has had too many.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use cyberboar_runtime::settings::Tripwire;
use cyberboar_runtime::{Decision, Fault, Rule, Verdict};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::text::{excerpt, hex, printable, shell_word, truncate};
use crate::{files, state};

const VERSION: u32 = 1;
const MAX_RECORD: usize = 64 << 10;
/// What the denials may take of that.
const ROOM_FOR_DENIALS: usize = 61_000;
/// A time, and the quotes and commas of a time and a rule.
const DENIAL_OVERHEAD: usize = 26;
const MAX_SESSION_ID: usize = 512;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    #[serde(default)]
    version: u32,
    pub agent: String,
    pub session: String,
    /// Oldest first.
    pub denials: Vec<Timestamp>,
    pub rules: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub locked: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub locked_at: Option<Timestamp>,
}

pub struct Session<'a> {
    pub state: &'a Path,
    pub agent: &'a str,
    pub id: &'a str,
}

impl Session<'_> {
    /// Denies every call of a locked session.
    pub fn admit(&self) -> Result<(), Verdict> {
        match read(&self.path()).and_then(|record| self.own(record)).map_err(|error| self.fault(&error))? {
            record if record.locked => {
                let reason = format!("every call is blocked because {}", self.lock_notice(&record));
                Err(Verdict::new(Decision::Deny, Rule::Tripwire, reason))
            }
            _ => Ok(()),
        }
    }

    /// Counts a denial by a rule. A call that could not be judged says nothing of the agent's intent.
    pub fn count(&self, limits: Tripwire, mut verdict: Verdict) -> Verdict {
        if verdict.decision != Decision::Deny || matches!(verdict.rule, Rule::Error(_) | Rule::Tripwire) {
            return verdict;
        }
        match self.add(limits, &verdict.rule.to_string()) {
            Ok(record) if record.locked => {
                let notice = self.lock_notice(&record);
                verdict.reason += &format!("; {notice}");
                verdict.notice = Some(format!("CyberBoar: {notice}"));
                verdict
            }
            Ok(_) => verdict,
            Err(error) => self.fault(&error),
        }
    }

    /// Whether there was anything to forget.
    pub fn forget(&self) -> io::Result<bool> {
        remove(&self.path())
    }

    fn add(&self, limits: Tripwire, rule: &str) -> io::Result<Record> {
        files::create_private_directory(&directory(self.state))?;
        let file = loop {
            let file = open(&self.path(), true)?;
            file.lock()?;
            // `unlock` may have removed it while this waited.
            if file.metadata()?.nlink() > 0 {
                break file;
            }
        };
        let old = files::read_limited(&file, MAX_RECORD, 0)?;
        let mut record = self.own(decode(&old)?)?;
        if !record.locked {
            record.add(
                limits,
                rule,
                Timestamp::from_second(Timestamp::now().as_second()).map_err(io::Error::other)?,
            );
            let mut bytes = serde_json::to_vec(&record)?;
            // Padding rather than truncating leaves no moment at which the file is not JSON.
            bytes.resize(bytes.len().max(old.len()), b' ');
            file.write_all_at(&bytes, 0)?;
            file.sync_data()?;
        }
        Ok(record)
    }

    fn path(&self) -> PathBuf {
        let digest = Sha256::digest([self.agent, "\0", self.id].concat());
        directory(self.state).join(hex(&digest[..16]) + ".json")
    }

    fn own(&self, record: Option<Record>) -> io::Result<Record> {
        let (agent, session) = (self.agent.to_owned(), truncate(self.id.into(), MAX_SESSION_ID).into_owned());
        match record {
            None => Ok(Record { version: VERSION, agent, session, ..Record::default() }),
            Some(record) if record.agent == agent && record.session == session => Ok(record),
            Some(_) => Err(io::Error::other("it belongs to another session")),
        }
    }

    fn lock_notice(&self, record: &Record) -> String {
        let calls = crate::text::count(record.denials.len(), "denied call");
        format!(
            "this session is locked after {calls}; stop, and tell the user, who can run: {}",
            self.unlock_command()
        )
    }

    fn unlock_command(&self) -> String {
        let (agent, id) = (self.agent, shell_word(&excerpt(self.id)));
        printable(format_args!("{} --agent {agent} --session {id}", state::command("unlock", self.state)))
    }

    fn fault(&self, error: &io::Error) -> Verdict {
        let (path, command) = (self.path(), self.unlock_command());
        let problem =
            printable(format_args!("the tripwire's record {} cannot be used: {error}", path.display()));
        Verdict::fault(
            Fault::TripwireState,
            format!("the call is blocked because {problem}; the user can run: {command}"),
        )
    }
}

impl Record {
    fn add(&mut self, limits: Tripwire, rule: &str, now: Timestamp) {
        let most = usize::from(limits.max_denials);
        let is_stale = |time: &&Timestamp| {
            limits.window.is_some_and(|window| now.as_second() - time.as_second() > window.as_secs() as i64)
        };
        let stale = self.denials.iter().take_while(is_stale).count();
        // The policy's limit may have been lowered since the last denial.
        let dropped = stale.max((self.denials.len() + 1).saturating_sub(most));
        self.denials.drain(..dropped);
        self.rules.drain(..dropped);
        self.denials.push(now);
        self.rules.push(rule.into());
        for rule in &mut self.rules {
            rule.truncate(rule.floor_char_boundary(ROOM_FOR_DENIALS / most - DENIAL_OVERHEAD));
        }
        self.locked = self.denials.len() >= most;
        self.locked_at = self.locked.then_some(now);
    }
}

/// The files of the sessions that are tracked.
pub fn tracked(state: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = match directory(state).read_dir() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    Ok(paths)
}

/// `None` for a session with no denials.
pub fn read(path: &Path) -> io::Result<Option<Record>> {
    let file = match open(path, false) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        file => file?,
    };
    file.lock_shared()?;
    decode(&files::read_limited(&file, MAX_RECORD, 256)?)
}

pub fn remove(path: &Path) -> io::Result<bool> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        removed => removed.map(|()| true),
    }
}

pub fn directory(state: &Path) -> PathBuf {
    state.join("sessions")
}

fn open(path: &Path, to_write: bool) -> io::Result<File> {
    let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK | libc::O_NOCTTY;
    let file = File::options()
        .read(true)
        .write(to_write)
        .create(to_write)
        .mode(files::PRIVATE)
        .custom_flags(flags)
        .open(path)?;
    if file.metadata()?.is_file() { Ok(file) } else { Err(io::Error::other("not a regular file")) }
}

fn decode(bytes: &[u8]) -> io::Result<Option<Record>> {
    if bytes.is_empty() {
        return Ok(None);
    }
    match serde_json::from_slice::<Record>(bytes) {
        Ok(record) if record.version > VERSION => Err(io::Error::other("a later release wrote it")),
        Ok(record) if record.denials.len() == record.rules.len() => Ok(Some(record)),
        _ => Err(io::Error::other("it is damaged")),
    }
}
