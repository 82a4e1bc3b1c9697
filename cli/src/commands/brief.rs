//! A briefing is advice, and must never stop a session from starting: every path here ends with status 0.

use std::ffi::OsStr;
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::{Command, Run};
use crate::agents::briefing;
use crate::agents::{self, Agent};
use crate::flags::hook::{self, AGENT, ANCHOR, STATE};
use crate::flags::{Args, Flag, Operands, Syntax, Usage};
use crate::policy::{self, Cache, Identity, Trust};
use crate::process::{self, Stream, signals};
use crate::signing::keys;
use crate::state;
use crate::text::printable;

const POLICY: Flag = Flag { help: "policy or image to describe", ..hook::POLICY };
const PUBKEY: Flag = Flag { help: "describe the policy only if this key signed it", ..hook::PUBKEY };

pub const COMMAND: Command = Command {
    name: "brief",
    summary: "answer a session-start hook with the policy's briefing for the agent",
    syntax: Syntax { flags: &[&AGENT, &POLICY, &PUBKEY, &STATE, &ANCHOR], operands: Operands::None },
    run: Run::Raw(run),
};

const TIME_TO_ANSWER: Duration = Duration::from_secs(5);
const TIME_TO_DRAIN: Duration = Duration::from_secs(1);

static CALLER: OnceLock<&dyn Agent> = OnceLock::new();
static ANSWERED: AtomicBool = AtomicBool::new(false);

fn run(words: &[&OsStr]) -> ! {
    _ = signals::intercept(|_| {
        answer(&unavailable("it could not be made in time"));
        process::exit(0)
    });
    signals::set_timer(TIME_TO_ANSWER);
    let text = match COMMAND.syntax.parse(words) {
        Err(Usage::Help) => {
            super::warn(COMMAND.help());
            process::exit(0)
        }
        args => args.map_err(Into::into).and_then(|args| describe(&args)),
    };
    answer(&text.unwrap_or_else(|error| unavailable(&printable(format_args!("{error:#}")))));
    // An agent whose input is left unread may report a broken pipe.
    signals::set_timer(TIME_TO_DRAIN);
    let mut input = Stream::Input.file();
    if !input.is_terminal() {
        _ = io::copy(&mut *input, &mut io::sink());
    }
    process::exit(0)
}

fn describe(args: &Args<'_>) -> Result<String> {
    let agent = agents::named(args.needed_text(&AGENT)?)?;
    _ = CALLER.set(agent);
    let path = hook::policy(args, hook::project(args).as_deref()).context("there is no --policy")?;
    let key = args.has(&PUBKEY).then(|| keys::read_public(args.needed_path(&PUBKEY)?)).transpose()?;
    // The state may hold the hook to an earlier text of the policy.
    let state = args
        .path(&STATE)
        .map(Into::into)
        .or_else(|| state::default_directory(std::env::home_dir().as_deref()));
    let trust = key.as_ref().map_or(Trust::Unsigned(state.as_deref().map(Cache::read_only)), Trust::Key);
    let policy = policy::load(&path, trust, &mut Identity::default())
        .map_err(|error| anyhow!("the policy {} cannot be used: {error}", path.display()))?;
    if let Err(denial) = policy.require_version() {
        return Ok(format!(
            "Every tool call is blocked until CyberBoar is upgraded: {}.\n",
            denial.reason.trim_start_matches("every call is blocked because ")
        ));
    }
    Ok(briefing::describe(policy.image(), agent.can_ask())?)
}

fn unavailable(cause: &str) -> String {
    format!(
        "CyberBoar guards this session, but the briefing is unavailable: {cause}. If a tool call is denied, stop and tell the user.\n"
    )
}

fn answer(text: &str) {
    if !ANSWERED.swap(true, SeqCst) {
        let agent = CALLER.get().copied().unwrap_or(agents::CLAUDE_CODE);
        _ = Stream::Output.file().write_all((agent.briefing(text) + "\n").as_bytes());
    }
}
