//! The two ways in which a hook ends: with its verdict, or interrupted. Agents run the tool after any
//! status but 2, so each interruption becomes a denial, and each later step has its own second.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use cyberboar_runtime::{Fault, Rule, Verdict};
use jiff::Timestamp;

use crate::agents::{Agent, Answer};
use crate::audit::{self, Details, Event};
use crate::process::signals::{self, Interruption};
use crate::process::{self, Stream};
use crate::text::printable;

const GRACE: Duration = Duration::from_secs(1);
const BLOCKED: u8 = 2;

// The phases of a run, in order.
const DECIDING: u8 = 0;
const RECORDING: u8 = 1;
const ANSWERING: u8 = 2;
const LEAVING: u8 = 3;

static PHASE: AtomicU8 = AtomicU8::new(DECIDING);
static RUN: OnceLock<Watched> = OnceLock::new();

/// What it takes to log and answer, known once the command line is accepted.
pub struct Watched {
    pub agent: &'static dyn Agent,
    /// Another agent, once the input has shown it to be running this one's hook.
    pub borrower: OnceLock<&'static dyn Agent>,
    pub log: Option<PathBuf>,
    pub state: Option<PathBuf>,
    pub allowed: Duration,
    pub start: Instant,
    pub start_time: Timestamp,
}

/// The first thing a hook does.
pub fn install() -> io::Result<()> {
    signals::intercept(interrupted)
}

/// Denies a call before there is a log to write or an agent to answer.
pub fn reject(verdict: &Verdict) -> ! {
    signals::set_timer(GRACE);
    deliver(|| Answer::universal(verdict))
}

impl Watched {
    /// Starts the clock.
    pub fn watch(self) -> &'static Self {
        let run = RUN.get_or_init(|| self);
        signals::set_timer(run.allowed);
        run
    }

    pub fn caller(&self) -> &'static dyn Agent {
        self.borrower.get().copied().unwrap_or(self.agent)
    }

    /// Logs the verdict and answers.
    pub fn conclude(&self, verdict: &Verdict, details: Details<'_>) -> ! {
        signals::set_timer(GRACE);
        PHASE.store(RECORDING, SeqCst);
        if let Some(log) = &self.log
            && let Err(error) = self.record(log, verdict, details)
        {
            let reason = audit::unwritable(log, &error);
            answer(self.caller(), &Verdict::fault(Fault::Audit, printable(reason)));
        }
        answer(self.caller(), verdict)
    }

    fn record(&self, log: &Path, verdict: &Verdict, details: Details<'_>) -> io::Result<()> {
        let event = Event::new(self.agent.name(), self.start_time, self.start.elapsed(), verdict, details)?;
        audit::record(log, self.state.as_deref(), event)
    }
}

fn answer(agent: &dyn Agent, verdict: &Verdict) -> ! {
    // With a wrong command line, `--agent` may be wrong too.
    let is_setup = verdict.rule == Rule::Error(Fault::HookSetup);
    deliver(|| if is_setup { Answer::universal(verdict) } else { agent.answer(verdict) })
}

pub fn deliver(answer: impl FnOnce() -> Answer) -> ! {
    PHASE.store(ANSWERING, SeqCst);
    let answer = answer();
    // The reason comes first, since it is all that is left if the other stream fails.
    _ = Stream::Error.file().write_all(answer.stderr.as_bytes());
    if let Err(error) = Stream::Output.file().write_all(answer.stdout.as_bytes()) {
        leave(&format!("the answer cannot be written: {error}"));
    }
    process::exit(if answer.blocks { BLOCKED } else { 0 })
}

fn leave(problem: &str) -> ! {
    PHASE.store(LEAVING, SeqCst);
    _ = Stream::Error
        .file()
        .write_all(format!("cyberboar: the call is blocked because {problem}\n").as_bytes());
    process::exit(BLOCKED)
}

/// Each step here moves on to a later phase, so a second interruption cannot loop.
fn interrupted(cause: Interruption<'_>) -> ! {
    let phase = PHASE.fetch_add(1, SeqCst);
    if phase >= LEAVING {
        process::exit(BLOCKED);
    }
    // A panic's message could quote the input, and with it a secret.
    let what = match cause {
        Interruption::Timer => "a timeout".to_owned(),
        Interruption::Panic(Some(place)) => format!("an internal error at {place}"),
        Interruption::Panic(None) => "an internal error".to_owned(),
        Interruption::Signal(signal) => signal.to_owned(),
    };
    let stopped = || {
        Verdict::fault(Fault::Internal, format!("the call is blocked because the hook was stopped by {what}"))
    };
    match (phase, RUN.get(), cause) {
        (DECIDING, Some(run), Interruption::Timer) => {
            let reason =
                format!("the call is blocked because no decision was reached within {:?}", run.allowed);
            run.conclude(&Verdict::fault(Fault::Deadline, reason), Details::default())
        }
        (DECIDING, Some(run), _) => run.conclude(&stopped(), Details::default()),
        (DECIDING, None, _) => reject(&stopped()),
        (RECORDING, Some(run), _) => {
            let reason = format!("the call is blocked because writing the audit log was stopped by {what}");
            answer(run.caller(), &Verdict::fault(Fault::Audit, reason))
        }
        _ => leave(&format!("answering was stopped by {what}")),
    }
}
