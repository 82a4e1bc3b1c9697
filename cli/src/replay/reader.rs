//! Tells the three kinds of record apart, line by line.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::call::Call;
use super::{audit, claude_code, codex};

/// Why a record was not judged.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    Unreadable,
    Unjudged,
    Incomplete,
}

impl From<serde_json::Error> for Skip {
    fn from(_: serde_json::Error) -> Self {
        Self::Unreadable
    }
}

impl Skip {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Unreadable => "not a record",
            Self::Unjudged => "decided by an error, a guard or the session",
            Self::Incomplete => "decided by what the log leaves out",
        }
    }
}

/// The keys by which a line shows its kind. All else is passed over without being copied.
#[derive(Deserialize)]
struct Head<'a> {
    #[serde(borrow, rename = "type")]
    kind: Option<Cow<'a, str>>,
    #[serde(borrow)]
    decision: Option<&'a RawValue>,
    #[serde(borrow)]
    payload: Option<&'a RawValue>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    cwd: Option<String>,
    uuid: Option<String>,
}

#[derive(Default)]
pub struct Reader {
    claude_code: claude_code::Transcript,
    codex: codex::Transcript,
    has_recognised: bool,
    has_read: bool,
}

impl Reader {
    pub fn start_file(&mut self) {
        self.claude_code.start_file();
        self.codex = codex::Transcript::default();
    }

    /// An empty log is fine, and a file of something else is not.
    pub fn has_recognised(&self) -> bool {
        self.has_recognised || !self.has_read
    }

    pub fn read(&mut self, line: &[u8]) -> Result<Vec<Call>, Skip> {
        if line.trim_ascii().is_empty() {
            return Ok(Vec::new());
        }
        self.has_read = true;
        crate::agents::check_values(line).map_err(|_| Skip::Unreadable)?;
        let calls = match serde_json::from_slice(line)? {
            Head { kind: None, decision: Some(_), .. } => audit::read(line).map(Vec::from_iter),
            Head { kind: Some(kind), payload: Some(payload), .. } => {
                Ok(self.codex.read(&kind, payload)?.into_iter().collect())
            }
            Head { kind: Some(kind), cwd: Some(cwd), message, uuid, .. } => {
                Ok(self.claude_code.read(&kind, cwd, uuid, message)?)
            }
            Head { kind: Some(_), .. } => return Ok(Vec::new()),
            _ => return Err(Skip::Unreadable),
        };
        self.has_recognised = true;
        calls
    }
}
