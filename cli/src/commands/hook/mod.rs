mod watchdog;

use std::ffi::OsStr;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail, ensure};
use cyberboar_compiler::policy::{DurationError, parse_duration};
use cyberboar_runtime::{Action, Builtin, Context, Decision, Fault, Guards, Rule, Verdict};
use jiff::Timestamp;

use super::{Command, Run};
use crate::agents::{self, Agent, Call, Fields};
use crate::approvals::{self, Judged};
use crate::audit::Details;
use crate::flags::{Args, Flag, Operands, Syntax, Usage};
use crate::guards::Installation;
use crate::policy::{Cache, Identity, Loaded, Trust};
use crate::process::Stream;
use crate::signing::keys;
use crate::text::printable;
use crate::{files, policy, state};
use watchdog::Watched;

const AGENT: Flag = Flag::value("agent", "AGENT", "the agent that is calling").default("claude-code");
const POLICY: Flag = Flag::value("policy", "FILE", "policy or image; without one, every call is denied");
const PUBKEY: Flag = Flag::value("pubkey", "FILE", "deny every call unless this key signed the policy");
const AUDIT: Flag = Flag::value("audit", "FILE", "absolute path of the log to append each decision to");
const DEADLINE: Flag =
    Flag::value("deadline", "DURATION", "deny a call that takes longer to judge").default("5s");
const STATE: Flag =
    Flag::value("state", "DIR", "absolute path of the state directory, instead of the user's");

pub const COMMAND: Command = Command {
    name: "hook",
    summary: "answer one pre-tool hook call on stdin",
    syntax: Syntax {
        flags: &[&AGENT, &POLICY, &PUBKEY, &AUDIT, &DEADLINE, &STATE],
        operands: Operands::None,
    },
    run: Run::Raw(run),
};

const MAX_INPUT: usize = 32 << 20;
const USUAL_INPUT: usize = 2048;
const USUAL_DEADLINE: Duration = Duration::from_secs(5);
/// Some systems refuse to set a timer much further ahead.
const LONGEST_DEADLINE: Duration = Duration::from_secs(366 * 24 * 3600);

fn run(words: &[&OsStr]) -> ! {
    watchdog::install().unwrap_or_else(|error| watchdog::reject(&setup_error(error)));
    let args = COMMAND.syntax.parse(words).unwrap_or_else(|usage| {
        if matches!(usage, Usage::Help) {
            super::warn(COMMAND.help());
        }
        watchdog::reject(&setup_error(usage))
    });
    let run = accept(&args).unwrap_or_else(|error| watchdog::reject(&setup_error(error))).watch();
    let Err(verdict) = serve(&args, run);
    run.conclude(&verdict, Details::default())
}

fn setup_error(problem: impl Display) -> Verdict {
    let reason = format!("every call is blocked because the hook is set up wrongly: {problem:#}");
    Verdict::fault(Fault::HookSetup, printable(reason))
}

/// Checks the command line, without touching a file.
fn accept(args: &Args<'_>) -> Result<Watched> {
    let (start, start_time) = (Instant::now(), Timestamp::now());
    let name = args.needed_text(&AGENT)?;
    let agent = agents::named(name).with_context(|| {
        let known: Vec<_> = agents::ALL.iter().map(|agent| agent.name()).collect();
        format!("unknown agent {name:?}; this version supports {}", known.join(", "))
    })?;
    for flag in [&AUDIT, &STATE] {
        ensure!(args.path(flag).is_none_or(Path::is_absolute), "--{} must be an absolute path", flag.name);
    }
    // An unset shell variable must not switch verification off.
    if args.has(&PUBKEY) {
        args.needed_path(&PUBKEY)?;
    }
    let allowed = match parse_duration(args.needed_text(&DEADLINE)?) {
        Ok(Duration::ZERO) | Err(DurationError::Negative) => USUAL_DEADLINE,
        Ok(allowed) => allowed.min(LONGEST_DEADLINE),
        Err(error) => bail!("--deadline {error}"),
    };
    let usual_state = || state::default_directory(std::env::home_dir().as_deref());
    let state = args.path(&STATE).map(Path::to_owned).or_else(usual_state);
    Ok(Watched { agent, log: args.path(&AUDIT).map(Path::to_owned), state, allowed, start, start_time })
}

/// Answers the call. Returns only if there is no call to speak of.
fn serve(args: &Args<'_>, run: &Watched) -> Result<std::convert::Infallible, Verdict> {
    let home = std::env::home_dir();
    let installation = Installation {
        policy: args.path(&POLICY),
        key: args.path(&PUBKEY),
        state: run.state.as_deref(),
        log: run.log.as_deref(),
    };
    let guards = installation.guards().map_err(setup_error)?;
    let key = installation.key.map(keys::read_public).transpose().map_err(setup_error)?;

    // The policy is loaded while the agent may still be writing.
    let trust = match &key {
        Some(key) => Trust::Key(key),
        None => Trust::Unsigned(installation.state.map(Cache::writable)),
    };
    let mut identity = Identity::default();
    let mut loaded = match installation.policy {
        Some(path) => policy::load(path, trust, &mut identity).map_err(|error| error.verdict(path)),
        None => {
            Err(Verdict::fault(Fault::NoPolicy, "every call is blocked because the hook has no --policy"))
        }
    };

    let input = files::read_limited(&Stream::Input.file(), MAX_INPUT, USUAL_INPUT).map_err(|error| {
        Verdict::fault(Fault::InvalidInput, format!("the hook input cannot be read: {error}"))
    })?;
    let input = agents::parse(&input)?;
    let call = run.agent.call(Fields::root(&input)?)?;

    let context = context(&call, home, guards, run.start + run.allowed);
    let (verdict, actions) = match &mut loaded {
        Ok(policy) => {
            decide(policy, run.agent, &call, &context).unwrap_or_else(|denial| (denial, Vec::new()))
        }
        Err(denial) => (denial.clone(), Vec::new()),
    };
    let verdict = match (&loaded, installation.state) {
        (Ok(policy), Some(state)) => {
            let (policy, signed, can_ask) = (policy.image(), key.is_some(), run.agent.can_ask());
            let call = Judged { state, policy, signed, actions: &actions, cwd: &context.cwd, can_ask };
            approvals::settle(&call, verdict)
        }
        _ => verdict,
    };
    let verdict = if run.agent.can_ask() { verdict } else { without_asking(verdict) };
    let details =
        if run.log.is_some() { Details::new(&call, &identity, &actions) } else { Details::default() };
    run.conclude(&verdict, details)
}

/// The rule stays the one that asked.
fn without_asking(mut verdict: Verdict) -> Verdict {
    if verdict.decision == Decision::Ask {
        verdict.decision = Decision::Deny;
        verdict.reason += "; this agent cannot ask for confirmation, so the call is blocked: tell the user";
    }
    verdict
}

fn context(call: &Call<'_>, home: Option<PathBuf>, guards: Guards, deadline: Instant) -> Context {
    Context {
        cwd: PathBuf::from(&*call.cwd),
        home: home.unwrap_or_default(),
        workspaces: call.workspaces.clone(),
        guards,
        deadline,
    }
}

fn decide<'a>(
    policy: &mut Loaded<'_>,
    agent: &dyn Agent,
    call: &Call<'a>,
    context: &Context,
) -> Result<(Verdict, Vec<Action<'a>>), Verdict> {
    policy.require_version()?;
    let actions = agent.actions(call)?;
    let verdict = if actions.is_empty() {
        Verdict::new(
            Decision::Allow,
            Rule::Builtin(Builtin::HarmlessTool),
            "the tool touches nothing that a policy governs",
        )
    } else {
        policy.judge(&actions, context)
    };
    // Waiting for the input or judging it may have outlasted the signature.
    policy.require_unexpired()?;
    Ok((verdict, actions))
}
