//! From the server to the client. Only a list of tools is ever changed.

use std::io::{self, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::members;
use super::referee::Screen;
use super::{BUFFER, Line, note, read_line, to_client};

const MAX_MESSAGE: usize = 256 << 20;
/// Twice what can be pinned, and nothing more needs to be parsed.
const MAX_LISTED: usize = 14 << 20;
const QUIET: Duration = Duration::from_millis(200);
const LONGEST_DRAIN: Duration = Duration::from_secs(30);

pub fn relay(server: impl Read, mut screen: impl Screen) -> io::Result<()> {
    let (mut server, mut line) = (BufReader::with_capacity(BUFFER, server), Vec::new());
    while let Some(read) = read_line(&mut server, &mut line, MAX_MESSAGE)? {
        if matches!(read, Line::TooLong) {
            note("a message from the server was dropped because it is larger than 256 MiB");
            continue;
        }
        let text = str::from_utf8(&line).map_or_else(|_| String::from_utf8_lossy(&line), Into::into);
        match tool_lists(&text) {
            Some(lists) if lists.is_empty() => to_client(&line)?,
            Some(lists) => match screened(&text, &lists, &mut screen) {
                Some(changed) => to_client(changed.as_bytes())?,
                None => to_client(&line)?,
            },
            None if text.contains("\"tools\"")
                || text.contains("\\u") && text.trim_start().starts_with(['{', '[']) =>
            {
                note("a line from the server was dropped because it may list tools and cannot be read");
            }
            None => to_client(&line)?,
        }
    }
    Ok(())
}

/// Whatever the message's id, since clients are lenient in matching those.
fn tool_lists(text: &str) -> Option<Vec<&str>> {
    if text.trim_end().contains('\r') {
        return None;
    }
    let messages = if text.trim_start().starts_with('[') { members::items(text)? } else { vec![text] };
    let mut lists = Vec::new();
    for message in messages {
        for result in members::like(message, "result")?.into_iter().filter(|result| result.starts_with('{')) {
            lists.extend(members::like(result, "tools")?.into_iter().filter(|tools| tools.starts_with('[')));
        }
    }
    (lists.iter().map(|list| list.len()).sum::<usize>() <= MAX_LISTED).then_some(lists)
}

/// The message without its changed tools, if it has any.
fn screened(text: &str, lists: &[&str], screen: &mut impl Screen) -> Option<String> {
    let mut changes = Vec::new();
    for list in lists {
        let Some(tools) = members::items(list) else {
            note("all tools are withheld because their list is too large to read");
            changes.push((*list, "[]".into()));
            continue;
        };
        let mut objections = screen.screen(&tools).into_iter();
        let mut passes = |_: &&str| objections.next().is_some_and(|objection| objection.map(note).is_none());
        let kept: Vec<_> = tools.iter().copied().filter(&mut passes).collect();
        if kept.len() < tools.len() {
            changes.push((*list, format!("[{}]", kept.join(","))));
        }
    }
    (!changes.is_empty())
        .then(|| members::splice(text, changes.iter().map(|(old, new)| (*old, &**new)).collect()))
}

/// Counts the starts and ends of reads, so it is odd while one is waiting.
#[derive(Default)]
pub struct Progress(AtomicU64);

struct Watched<R>(R, Arc<Progress>);

impl Progress {
    pub fn watch<R: Read>(self: &Arc<Self>, source: R) -> impl Read + use<R> {
        Watched(source, self.clone())
    }

    /// A process that the server left behind may keep the pipe open for ever.
    pub fn wait_until_drained<T>(&self, reader: &JoinHandle<T>) {
        let start = Instant::now();
        let mut last = (self.0.load(SeqCst), start);
        while !reader.is_finished() && start.elapsed() < LONGEST_DRAIN {
            match self.0.load(SeqCst) {
                count if count != last.0 => last = (count, Instant::now()),
                count if count % 2 == 1 && last.1.elapsed() > QUIET => break,
                _ => thread::sleep(Duration::from_millis(1)),
            }
        }
    }
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.0.fetch_add(1, SeqCst);
        let read = self.0.read(buffer);
        self.1.0.fetch_add(1, SeqCst);
        read
    }
}
