//! A proxy between an MCP client on our standard streams and a server on a child's. Messages are
//! lines. One thread carries each direction, and neither keeps anything of a message that it passed on.

mod answers;
mod client;
mod members;
mod message;
pub mod pins;
mod questions;
pub mod referee;
mod server;

use std::io::{self, BufRead, Read, Write};
use std::process::{Child, ExitStatus};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::process::{Stream, child};
use crate::text::printable;
use referee::{Referee, Screen};

/// That of a main thread, which the judge's limits on nesting assume.
pub const STACK: usize = 8 << 20;
const BUFFER: usize = 64 << 10;

/// Serves until the server has ended and its last message is passed on. Its streams must be pipes.
pub fn serve(
    mut server: Child,
    referee: impl Referee + Send + 'static,
    screen: impl Screen + Send + 'static,
) -> Result<ExitStatus> {
    let (input, output) = server.stdin.take().zip(server.stdout.take()).context("the server has no pipes")?;
    let from_client = client::Relay::new(referee, input)?;
    thread::Builder::new().stack_size(STACK).spawn(move || from_client.run())?;
    let progress = Arc::new(server::Progress::default());
    let watched = progress.watch(output);
    let from_server =
        thread::Builder::new().stack_size(STACK).spawn(move || server::relay(watched, screen))?;
    let status = server.wait()?;
    child::stop_passing_signals();
    progress.wait_until_drained(&from_server);
    // Kept to the end, so that no message is cut in half.
    std::mem::forget(OUTPUT.lock());
    Ok(status)
}

static OUTPUT: Mutex<()> = Mutex::new(());

fn to_client(line: &[u8]) -> io::Result<()> {
    let _turn = OUTPUT.lock().unwrap_or_else(PoisonError::into_inner);
    Stream::Output.file().write_all(line)
}

fn tell_client(message: &Value) -> io::Result<()> {
    to_client(format!("{message}\n").as_bytes())
}

/// Clients keep a server's standard error as its log.
fn note(text: impl std::fmt::Display) {
    _ = Stream::Error.file().write_all(format!("cyberboar: {}\n", printable(text)).as_bytes());
}

pub enum Line {
    Whole,
    /// Only its start was kept.
    TooLong,
}

/// Replaces `line` with the next one, newline included. Gives `None` at the end.
pub fn read_line(source: &mut impl BufRead, line: &mut Vec<u8>, limit: usize) -> io::Result<Option<Line>> {
    line.clear();
    line.shrink_to(BUFFER);
    if source.take(limit as u64 + 1).read_until(b'\n', line)? == 0 {
        return Ok(None);
    }
    if line.len() <= limit || line.ends_with(b"\n") {
        return Ok(Some(Line::Whole));
    }
    source.skip_until(b'\n')?;
    Ok(Some(Line::TooLong))
}
