use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::Result;

use super::wrapper::{self, AUDIT, POLICY, PUBKEY, RESOURCE, STATE, WORKSPACE};
use super::{Command, Run, Status};
use crate::confine::inside::{self, Given};
use crate::flags::{Args, Flag, Operands, Syntax};
use crate::process::child;
use crate::proxy::pins::Pins;
use crate::proxy::referee::{Local, Referee, Screen};
use crate::proxy::serve;

const NAME: Flag =
    Flag::value("name", "SERVER", "the server's name in MCP rules, the log and pins").required();

pub const COMMAND: Command = Command {
    name: "proxy",
    summary: "guard an MCP server, for any client",
    syntax: Syntax {
        flags: &[&POLICY, &NAME, &PUBKEY, &AUDIT, &STATE, &WORKSPACE, &RESOURCE],
        operands: Operands::Many("COMMAND"),
    },
    run: Run::Parsed(run),
};

fn run(args: &Args<'_>) -> Result<Status> {
    // The thread that reads from the client is never joined.
    let (name, post) =
        (args.needed_text(&NAME)?.to_owned().leak(), Box::leak(Box::new(wrapper::post(args)?)));
    if inside::is_confined() {
        let given =
            Given::new(Some(&post.policy), post.key.as_deref(), post.log.as_deref(), args.path(&STATE))?;
        let connect = || inside::Remote::connect(&given, name, post);
        return guard(args.operands, connect()?, connect()?);
    }
    guard(args.operands, Local::new(name, post)?, Pins::new(&post.state, name))
}

fn guard(
    words: &[&OsStr],
    mut referee: impl Referee + Send + 'static,
    screen: impl Screen + Send + 'static,
) -> Result<Status> {
    referee.add_directories(words[1..].iter().filter_map(|word| directory(word.to_str()?)).collect());
    let server = wrapper::start(wrapper::command(words).stdin(Stdio::piped()).stdout(Stdio::piped()))
        .unwrap_or_else(|error| wrapper::abandon(words[0], &error));
    child::end_like(serve(server, referee, screen)?)
}

/// File servers are given their directories as arguments, and expand `~` themselves.
fn directory(word: &str) -> Option<PathBuf> {
    let word =
        word.strip_prefix('-').and_then(|option| option.split_once('=')).map_or(word, |(_, value)| value);
    let path = match Path::new(word).strip_prefix("~") {
        Ok(below) => std::env::home_dir()?.join(below),
        Err(_) => word.into(),
    };
    path.canonicalize().ok().filter(|path| path.is_dir())
}
