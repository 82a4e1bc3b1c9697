//! Calls that wait while the client asks a person.

use std::collections::VecDeque;
use std::io;

use serde_json::Value;

use super::referee::Reply;
use crate::audit;

const MAX_WAITING: usize = 256;
const MAX_BYTES: usize = 128 << 20;

pub struct Questions {
    /// The server never sees it, so it can neither reuse one of our ids nor answer for the person.
    prefix: String,
    asked: u64,
    waiting: VecDeque<Question>,
}

pub struct Question {
    pub key: String,
    pub request_id: Value,
    pub line: Vec<u8>,
    /// What the person was told.
    pub reason: String,
}

impl Questions {
    pub fn new() -> io::Result<Self> {
        Ok(Self { prefix: format!("cyberboar-{}-", audit::random_id()?), asked: 0, waiting: VecDeque::new() })
    }

    pub fn is_ours(&self, key: &str) -> bool {
        key.starts_with(&self.prefix)
    }

    pub fn hold(&mut self, request_id: Value, line: &[u8], reason: String) -> String {
        self.asked += 1;
        let key = format!("{}{}", self.prefix, self.asked);
        self.waiting.push_back(Question { key: key.clone(), request_id, line: line.to_vec(), reason });
        key
    }

    pub fn take(&mut self, is_meant: impl Fn(&Question) -> bool) -> Option<Question> {
        self.waiting.remove(self.waiting.iter().position(is_meant)?)
    }

    /// The oldest, while too much is waiting.
    pub fn overflow(&mut self) -> Option<Question> {
        let bytes: usize = self.waiting.iter().map(|question| question.line.len()).sum();
        (self.waiting.len() > MAX_WAITING || bytes > MAX_BYTES).then(|| self.waiting.pop_front())?
    }
}

/// Whether the client can show a form. One that names no mode can.
pub fn can_ask(capabilities: &Value) -> bool {
    let modes = capabilities["elicitation"].as_object();
    modes.is_some_and(|modes| modes.contains_key("form") || !modes.contains_key("url"))
}

pub fn reply(result: &Value) -> Reply {
    match result["action"].as_str() {
        Some("accept") if result["content"].get("approve").is_none_or(|approve| approve == true) => {
            Reply::Yes
        }
        Some("accept" | "decline") => Reply::No,
        _ => Reply::None,
    }
}
