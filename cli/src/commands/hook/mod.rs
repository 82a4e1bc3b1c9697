mod watchdog;

use std::ffi::OsStr;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use cyberboar_compiler::policy::{DurationError, parse_duration};
use cyberboar_runtime::settings::Tripwire;
use cyberboar_runtime::{Action, Builtin, Context, Decision, Fault, Guards, Rule, Verdict};
use jiff::Timestamp;

use super::{Command, Run};
use crate::agents::{self, Call, Fields};
use crate::approvals::{self, Judged};
use crate::audit::Details;
use crate::confine::inside::{self, Moment};
use crate::flags::hook::{self, AGENT, AUDIT, DEADLINE, LOG, PUBKEY, STATE};
use crate::flags::{Args, Usage};
use crate::policy::guards::Installation;
use crate::policy::{Cache, Identity, Loaded, Trust};
use crate::process::{self, Stream};
use crate::signing::keys;
use crate::state::secret_mark;
use crate::state::tripwire::Session;
use crate::text::printable;
use crate::{files, policy};
use watchdog::Watched;

pub const COMMAND: Command = Command {
    name: "hook",
    summary: "answer one pre-tool hook call on stdin",
    syntax: hook::SYNTAX,
    run: Run::Raw(run),
};

const MAX_INPUT: usize = 32 << 20;
const USUAL_INPUT: usize = 2048;
const USUAL_DEADLINE: Duration = Duration::from_secs(5);
/// Some systems refuse to set a timer much further ahead.
const LONGEST_DEADLINE: Duration = Duration::from_secs(366 * 24 * 3600);

fn run(words: &[&OsStr]) -> ! {
    watchdog::install().unwrap_or_else(|error| watchdog::reject(&setup_error(error)));
    process::expect_short_run();
    let args = COMMAND.syntax.parse(words).unwrap_or_else(|usage| {
        if matches!(usage, Usage::Help) {
            super::warn(COMMAND.help());
        }
        watchdog::reject(&setup_error(usage))
    });
    let run = accept(&args).unwrap_or_else(|error| watchdog::reject(&setup_error(error)));
    if inside::is_confined() {
        ask_outside(&args, Watched { log: None, ..run }.watch());
    }
    let run = run.watch();
    let Err(verdict) = serve(&args, run);
    run.conclude(&verdict, Details::default())
}

/// Under `run --confine`, the log and the state are out of this process's reach.
#[cold]
fn ask_outside(args: &Args<'_>, run: &Watched) -> ! {
    match read_input().map_err(Into::into).and_then(|input| inside::hook(Moment::BeforeTool, args, &input)) {
        Ok(answer) => watchdog::deliver(|| answer),
        Err(error) => run.conclude(&setup_error(error), Details::default()),
    }
}

fn read_input() -> io::Result<Vec<u8>> {
    files::read_limited(&Stream::Input.file(), MAX_INPUT, USUAL_INPUT)
}

fn setup_error(problem: impl Display) -> Verdict {
    let reason = format!("every call is blocked because the hook is set up wrongly: {problem:#}");
    Verdict::fault(Fault::HookSetup, printable(reason))
}

/// Checks the command line, without touching a file.
fn accept(args: &Args<'_>) -> Result<Watched> {
    let (start, start_time) = (Instant::now(), Timestamp::now());
    let agent = agents::named(args.needed_text(&AGENT)?)?;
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
    let (state, log) = (hook::state_directory(args), hook::log(args));
    ensure!(log.is_some() || !args.is_on(&LOG), "--log needs a state directory; give --state");
    Ok(Watched { agent, borrower: OnceLock::new(), log, state, allowed, start, start_time })
}

/// Answers the call. Returns only if there is no call to speak of.
fn serve(args: &Args<'_>, run: &Watched) -> Result<std::convert::Infallible, Verdict> {
    let home = std::env::home_dir();
    let project = hook::project(args);
    let policy_path = hook::policy(args, project.as_deref());
    let installation = Installation {
        policy: policy_path.as_deref(),
        key: args.path(&PUBKEY),
        state: run.state.as_deref(),
        log: run.log.as_deref(),
    };
    let mut guards = installation.guards().map_err(setup_error)?;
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

    let input = read_input().map_err(|error| {
        Verdict::fault(Fault::InvalidInput, format!("the hook input cannot be read: {error}"))
    })?;
    let mut input = agents::parse(&input)?;
    if let Some(borrower) = run.agent.borrower(Fields::root(&input)?) {
        _ = run.borrower.set(borrower);
    }
    let agent = run.caller();
    agent.unwrap(&mut input)?;
    let mut call = agent.call(Fields::root(&input)?)?;
    call.workspaces.splice(..0, project.clone().filter(|root| !call.workspaces.contains(root)));
    guards.settings = agent.settings();

    let mut context = context(&call, home, guards, run.start + run.allowed);
    let session =
        call.origin.session.filter(|_| loaded.as_ref().is_ok_and(|policy| policy.image().has_packs()));
    context.secret_mark =
        installation.state.zip(session).map(|(state, id)| secret_mark::path(state, agent.name(), id));
    let (verdict, actions) = match &mut loaded {
        Ok(policy) => decide(policy, run, &call, &context).unwrap_or_else(|denial| (denial, Vec::new())),
        Err(denial) => (denial.clone(), Vec::new()),
    };
    let verdict = match &loaded {
        Ok(policy) => {
            let (state, signed, can_ask) = (installation.state, key.is_some(), agent.can_ask());
            let call = Judged {
                state,
                policy: policy.image(),
                signed,
                actions: &actions,
                cwd: &context.cwd,
                can_ask,
            };
            approvals::settle(&call, verdict)
        }
        Err(_) => verdict,
    };
    let verdict = secret_mark::note(context.secret_mark.as_deref(), verdict);
    let details = if run.log.is_some() {
        Details::new(&call, &identity, &actions, &verdict)
    } else {
        Details::default()
    };
    run.conclude(&verdict, details)
}

fn context(call: &Call<'_>, home: Option<PathBuf>, guards: Guards, deadline: Instant) -> Context {
    Context {
        cwd: PathBuf::from(&*call.cwd),
        home: home.unwrap_or_default(),
        workspaces: call.workspaces.clone(),
        guards,
        deadline,
        resources: Vec::new(),
        secret_mark: None,
    }
}

fn decide<'a>(
    policy: &mut Loaded<'_>,
    run: &Watched,
    call: &Call<'a>,
    context: &Context,
) -> Result<(Verdict, Vec<Action<'a>>), Verdict> {
    policy.require_version()?;
    let tripwire = tripwire(policy, run, call)?;
    tripwire.iter().try_for_each(|(session, _)| session.admit())?;
    let actions = agents::actions(run.caller(), call, policy.image())?;
    let mut verdict = if actions.is_empty() {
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
    // An agent that borrows this hook may have its own, which has counted the call already.
    if let Some((session, limits)) = tripwire.filter(|_| run.borrower.get().is_none()) {
        verdict = session.count(limits, verdict);
    }
    Ok((verdict, actions))
}

/// The session to watch, if the policy has a tripwire and the call belongs to a session.
fn tripwire<'a>(
    policy: &Loaded<'_>,
    run: &'a Watched,
    call: &Call<'a>,
) -> Result<Option<(Session<'a>, Tripwire)>, Verdict> {
    let Some(limits) = policy.image().settings().tripwire else { return Ok(None) };
    let state = run.state.as_deref().ok_or_else(|| {
        let reason =
            "every call is blocked because the tripwire has no state directory; give the hook --state";
        Verdict::fault(Fault::TripwireState, reason)
    })?;
    Ok(call.origin.session.map(|id| (Session { state, agent: run.caller().name(), id }, limits)))
}
