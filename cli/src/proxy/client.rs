//! From the client to the server.

use std::io::{self, BufReader, Write};
use std::path::PathBuf;
use std::process::ChildStdin;

use serde_json::Value;

use super::answers::{self, INVALID_REQUEST, PARSE_ERROR, REFUSED};
use super::message::{self, Call, Message};
use super::questions::{self, Question, Questions};
use super::referee::{Referee, Reply, Ruling, Stage};
use super::{BUFFER, Line, members, note, read_line, tell_client};
use crate::process::Stream;

pub const MAX_MESSAGE: usize = 64 << 20;

pub struct Relay<R> {
    referee: R,
    server: ChildStdin,
    questions: Questions,
    /// As `initialize` said.
    can_ask: bool,
}

impl<R: Referee> Relay<R> {
    pub fn new(referee: R, server: ChildStdin) -> io::Result<Self> {
        Ok(Self { referee, server, questions: Questions::new()?, can_ask: false })
    }

    /// Closes the server's input when the client has closed ours.
    pub fn run(mut self) -> io::Result<()> {
        let input = Stream::Input.file();
        let (mut input, mut line) = (BufReader::with_capacity(BUFFER, &*input), Vec::new());
        while let Some(read) = read_line(&mut input, &mut line, MAX_MESSAGE)? {
            match read {
                Line::TooLong => self.reject(&line, INVALID_REQUEST, "it is larger than 64 MiB")?,
                Line::Whole if line.trim_ascii().is_empty() => self.server.write_all(&line)?,
                Line::Whole => match message::parse(&line) {
                    Ok(Value::Array(batch)) => self.batch(&line, &batch)?,
                    Ok(message) => self.single(&line, &message)?,
                    Err(problem) => self.reject(&line, PARSE_ERROR, &problem)?,
                },
            }
        }
        Ok(())
    }

    fn single(&mut self, line: &[u8], message: &Value) -> io::Result<()> {
        match message::classify(message) {
            Err(problem) => return self.reject(line, INVALID_REQUEST, &problem),
            Ok(Message::Call(call)) => return self.call(line, message, &call),
            Ok(Message::Response) => match message["id"].as_str().filter(|id| self.questions.is_ours(id)) {
                Some(key) => {
                    let Some(question) = self.questions.take(|question| question.key == key) else {
                        return Ok(());
                    };
                    return self.resume(&question.line, &question, questions::reply(&message["result"]));
                }
                None => self.learn_roots(&message["result"]),
            },
            Ok(Message::Other { method: "initialize" }) => {
                self.can_ask = questions::can_ask(&message["params"]["capabilities"]);
            }
            Ok(Message::Other { method: "notifications/cancelled" }) => {
                let id = &message["params"]["requestId"];
                if let Some(question) = self.questions.take(|question| question.request_id == *id) {
                    return tell_client(&answers::withdrawal(&question.key));
                }
            }
            Ok(Message::Other { .. }) => {}
        }
        self.server.write_all(line)
    }

    fn call(&mut self, line: &[u8], message: &Value, call: &Call<'_>) -> io::Result<()> {
        for (key, result) in message["params"]["inputResponses"].as_object().into_iter().flatten() {
            match self.questions.take(|question| question.key == *key) {
                Some(question) => {
                    return self.resume(&renumber(&question.line, line), &question, questions::reply(result));
                }
                None => self.learn_roots(result),
            }
        }
        let can_ask =
            call.id.is_some() && answers::own_capabilities(message).map_or(self.can_ask, questions::can_ask);
        match self.referee.rule(call, Stage::First { can_ask }) {
            Ruling::Pass => self.server.write_all(line),
            Ruling::Refuse(reason) => refuse(message, &reason),
            Ruling::Ask { reason, question } => {
                let key = self.questions.hold(message["id"].clone(), line, reason);
                tell_client(&answers::question(message, &key, &question))?;
                while let Some(oldest) = self.questions.overflow() {
                    // Where a question is the call's result, nothing more is owed.
                    if answers::own_capabilities(message).is_none() {
                        tell_client(&answers::withdrawal(&oldest.key))?;
                        self.resume(&oldest.line, &oldest, Reply::None)?;
                    }
                }
                Ok(())
            }
        }
    }

    /// What goes on is the call that the person saw, judged again in case the policy has changed.
    fn resume(&mut self, line: &[u8], question: &Question, reply: Reply) -> io::Result<()> {
        let message = message::parse(line).map_err(io::Error::other)?;
        let Ok(Message::Call(call)) = message::classify(&message) else {
            return self.reject(line, INVALID_REQUEST, "it does not repeat the call that was asked about");
        };
        match self.referee.rule(&call, Stage::Answered { asked: question.reason.clone(), reply }) {
            Ruling::Pass => self.server.write_all(line),
            Ruling::Refuse(reason) | Ruling::Ask { reason, .. } => refuse(&message, &reason),
        }
    }

    /// A batch passes whole or not at all, and nobody is asked about one.
    fn batch(&mut self, line: &[u8], batch: &[Value]) -> io::Result<()> {
        let kinds = match batch.iter().map(message::classify).collect::<Result<Vec<_>, _>>() {
            Ok(kinds) => kinds,
            Err(problem) => return self.reject(line, INVALID_REQUEST, &problem),
        };
        let mut reasons = Vec::with_capacity(batch.len());
        for (message, kind) in batch.iter().zip(&kinds) {
            self.learn_roots(&message["result"]);
            reasons.push(match kind {
                Message::Call(call) => match self.referee.rule(call, Stage::First { can_ask: false }) {
                    Ruling::Pass => None,
                    Ruling::Refuse(reason) | Ruling::Ask { reason, .. } => Some(reason),
                },
                _ => None,
            });
        }
        if reasons.iter().all(Option::is_none) {
            return self.server.write_all(line);
        }
        let requests = batch.iter().zip(reasons).filter(|(message, _)| message.get("method").is_some());
        let answers = requests.filter_map(|(request, reason)| match reason {
            Some(reason) => answers::refusal(request, &reason),
            None => {
                Some(answers::error(request.get("id")?, REFUSED, "another call in this batch was refused"))
            }
        });
        let answers: Vec<_> = answers.collect();
        if answers.is_empty() { Ok(()) } else { tell_client(&answers.into()) }
    }

    /// Servers resolve relative paths against the roots that a client gives them.
    fn learn_roots(&mut self, result: &Value) {
        let Some(roots) = result["roots"].as_array() else { return };
        let path = |root: &Value| {
            let uri = root["uri"].as_str()?;
            let path = uri.strip_prefix("file://").map_or(uri, |rest| rest.trim_start_matches("localhost"));
            let path = percent_encoding::percent_decode_str(path).decode_utf8().ok()?;
            Some(PathBuf::from(&*path)).filter(|path| path.is_absolute())
        };
        self.referee.add_directories(roots.iter().filter_map(path).collect());
    }

    fn reject(&mut self, line: &[u8], code: i32, problem: &str) -> io::Result<()> {
        let reason = format!("the message is blocked because {problem}");
        note(&reason);
        self.referee.unreadable(reason.clone());
        tell_client(&answers::error(&request_id(line).unwrap_or_default(), code, &reason))
    }
}

fn refuse(request: &Value, reason: &str) -> io::Result<()> {
    note(reason);
    answers::refusal(request, reason).map_or(Ok(()), |answer| tell_client(&answer))
}

/// So that the sender of a refused request need not wait for its timeout.
fn request_id(line: &[u8]) -> Option<Value> {
    let text = String::from_utf8_lossy(line);
    members::like(&text, "method")?.first()?;
    let id: Value = serde_json::from_str(members::find(&text, &["id"])?).ok()?;
    (id.is_string() || id.is_number()).then_some(id)
}

/// The held call, under the id and metadata of the request that brought the answer.
fn renumber(held: &[u8], retry: &[u8]) -> Vec<u8> {
    let (held, retry) = (String::from_utf8_lossy(held), String::from_utf8_lossy(retry));
    let places: [&[&str]; 2] = [&["id"], &["params", "_meta"]];
    let changes =
        places.into_iter().filter_map(|keys| members::find(&held, keys).zip(members::find(&retry, keys)));
    members::splice(&held, changes.collect()).into_bytes()
}
