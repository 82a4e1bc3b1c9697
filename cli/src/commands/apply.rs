use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use cyberboar_compiler::policy::parse_duration;
use cyberboar_runtime::image::Image;

use super::{Command, Run, Status, say};
use crate::flags::{Args, Flag, Operands, Syntax, Usage, hook};
use crate::policy::{self, Cache, Identity, Loaded, Trust};
use crate::review::probe;
use crate::setup::switches::{self, Kind};
use crate::setup::{self, HookLine, Layout, Places, Plan, Scope, Site, find_program, full_path};
use crate::signing::keys;
use crate::{checkup, process, state};

const AGENT: Flag =
    Flag::value("agent", "AGENT", "the agent whose settings to change").default("claude-code");
const POLICY: Flag = Flag::value("policy", "FILE", "the hook's policy or image").variable("CYBERBOAR_POLICY");
pub const SCOPE: Flag = Flag::value("scope", "SCOPE", "user, project, local or managed").default("user");
pub const DIR: Flag = Flag::value("dir", "DIR", "the project, instead of the current directory");
pub const MANAGED_DIR: Flag =
    Flag::value("managed-dir", "DIR", "where managed settings are, instead of the agent's own place");
pub const PROGRAM: Flag = Flag::value(
    "command",
    "FILE",
    "the program for the agent to start, instead of this one (in a project: cyberboar)",
);
const AUDIT: Flag = Flag::value("audit", "FILE", "the log for the hook to append to");
const OUTCOMES: Flag = Flag::switch("outcomes", "with --audit, also log how each call ended");
pub const STATE: Flag = Flag::value("state", "DIR", "the hook's state directory, instead of the user's");
const PUBKEY: Flag =
    Flag::value("pubkey", "FILE", "have the hook deny every call unless this key signed the policy");
const ALLOW_UNSIGNED: Flag =
    Flag::switch("allow-unsigned", "do without --pubkey in a managed hook, or one that had a key");
const LOCK: Flag =
    Flag::switch("lock", "let users neither add nor disable hooks (managed Claude Code and Codex)");
const PLATFORM: Flag = Flag::value("platform", "NAME", "empty for Linux and macOS; windows is not supported");
const REMOVE: Flag = Flag::switch("remove", "take out what apply has added");
const WRITE: Flag = Flag::switch("write", "change the settings, instead of printing them");

pub const COMMAND: Command = Command {
    name: "apply",
    summary: "install the hook into an agent's settings (dry run unless --write)",
    syntax: Syntax {
        flags: &[
            &AGENT,
            &POLICY,
            &SCOPE,
            &DIR,
            &MANAGED_DIR,
            &PROGRAM,
            &AUDIT,
            &OUTCOMES,
            &STATE,
            &PUBKEY,
            &ALLOW_UNSIGNED,
            &hook::DEADLINE,
            &LOCK,
            &PLATFORM,
            &REMOVE,
            &WRITE,
        ],
        operands: Operands::None,
    },
    run: Run::Parsed(run),
};

/// What the hook may take, after its deadline, to write the log.
const GRACE: Duration = Duration::from_secs(1);

fn run(args: &Args<'_>) -> Result<Status> {
    let site = site(args)?;
    if args.is_on(&REMOVE) {
        let plan = setup::uninstall(&site)?;
        match plan.is_needed() {
            true => carry_out(&plan, args.is_on(&WRITE))?,
            false => say(format_args!("{} has nothing of CyberBoar's", site.file.display()))?,
        }
        return Ok(Status::Success);
    }
    if site.scope == Scope::Managed && args.path(&PUBKEY).is_none() && !args.is_on(&ALLOW_UNSIGNED) {
        return Err(Usage::wrong("--scope managed needs --pubkey, or else --allow-unsigned").into());
    }
    let deadline = args.needed_text(&hook::DEADLINE)?;
    check_deadline(deadline, site.layout)?;
    let mut choices = Choices::new(args, &site);
    let path = choices.path(&POLICY, |old| Some(old.policy));
    let path = path.context("give --policy: without one the hook denies every call")?;
    let policy = probe::load(&path)?;
    // An unset shell variable must not switch verification off.
    args.has(&PUBKEY).then(|| args.needed_path(&PUBKEY)).transpose()?;
    let pubkey = choices.path(&PUBKEY, |old| old.pubkey.filter(|_| !args.is_on(&ALLOW_UNSIGNED)));
    pubkey.as_deref().map(keys::read_public).transpose()?;
    let (audit, state) = (choices.path(&AUDIT, |old| old.audit), choices.path(&STATE, |old| old.state));
    if args.is_on(&OUTCOMES) && (audit.is_none() || !site.layout.reports_outcomes()) {
        return Err(
            Usage::wrong("--outcomes needs --audit, and an agent other than cursor and opencode").into()
        );
    }
    let line = HookLine {
        pubkey: pubkey.as_deref().map(written).transpose()?,
        state: state.as_deref().map(written).transpose()?,
        deadline: deadline.into(),
        outcomes: args.is_on(&OUTCOMES),
        ..line(args, &site, &path, audit.as_deref())?
    };

    let (mut plan, mut refusals) = prepare(&site, &line, policy.image(), args.is_on(&LOCK))?;
    if let Err(error) = checkup::load_policy(&line.policy_path(&site), &line, &site) {
        refusals.push(format!("{error:#}"));
        if line.pubkey.is_some() && !args.has(&PUBKEY) {
            refusals.push("the hook's key is kept unless you give --pubkey or --allow-unsigned".into());
        }
    }
    plan.notes.splice(..0, choices.notes);
    if args.is_on(&WRITE) && !refusals.is_empty() {
        bail!("nothing was written: {}", refusals.join("; "));
    }
    plan.notes.splice(..0, refusals.iter().map(|refusal| format!("--write will be refused: {refusal}")));
    carry_out(&plan, args.is_on(&WRITE))?;
    if args.is_on(&WRITE) {
        cache(&site, &line)?;
    }
    say(format_args!("\nNotes:\n  - {}", plan.notes.join("\n  - ")))?;
    Ok(Status::Success)
}

/// The files that the flags name, or else those of the hook that is there. Otherwise a change of policy
/// would also end logging and verification.
struct Choices<'a> {
    args: &'a Args<'a>,
    installed: Option<HookLine>,
    notes: Vec<String>,
}

impl<'a> Choices<'a> {
    fn new(args: &'a Args<'a>, site: &Site) -> Self {
        let mut installed = setup::inspect(site).ok().flatten().and_then(|hook| hook.line);
        // A project's settings may have come with a clone, which must not choose where the hook writes.
        if let Some(line) = installed.as_mut().filter(|_| site.scope.is_in_project()) {
            line.state = None;
            let usual = line.state_directory(site).map(|state| state.join(state::AUDIT_LOG));
            line.audit.take_if(|audit| usual != Some(audit.as_str().into()));
            line.policy = line.policy_path(site).to_string_lossy().into();
        }
        Self { args, installed, notes: Vec::new() }
    }

    fn path(&mut self, flag: &Flag, before: impl FnOnce(HookLine) -> Option<String>) -> Option<PathBuf> {
        if self.args.has(flag) {
            return self.args.path(flag).map(Into::into);
        }
        let kept = self.installed.clone().and_then(before)?;
        self.notes.push(format!("kept from the installed hook: --{} {kept}", flag.name));
        Some(kept.into())
    }
}

fn site(args: &Args<'_>) -> Result<Site> {
    if let Some(name) = args.text(&PLATFORM)? {
        return Err(Usage::Wrong(format!(
            "--platform {name} is not supported: this version runs on Linux and macOS, and in WSL"
        ))
        .into());
    }
    let layout = Layout::named(args.needed_text(&AGENT)?).map_err(Usage::wrong)?;
    let scope = scope(args)?;
    if !layout.takes(scope) {
        return Err(Usage::Wrong(format!("{} has no {} scope", layout.name(), scope.name())).into());
    }
    if args.is_on(&LOCK) && (scope != Scope::Managed || layout.lock_switches.is_empty()) {
        return Err(Usage::wrong("--lock is for the managed scope of claude-code and codex").into());
    }
    Site::new(layout, scope, &places(args)?)
}

pub fn scope(args: &Args<'_>) -> Result<Scope, Usage> {
    let name = args.needed_text(&SCOPE)?;
    let scope = Scope::ALL.into_iter().find(|scope| scope.name() == name);
    scope.ok_or_else(|| Usage::Wrong(format!("unknown scope {name:?}; give user, project, local or managed")))
}

pub fn places(args: &Args<'_>) -> Result<Places> {
    Places::new(args.path(&DIR), args.path(&MANAGED_DIR))
}

fn check_deadline(text: &str, layout: &Layout) -> Result<()> {
    let deadline = parse_duration(text).map_err(|error| Usage::Wrong(format!("--deadline {error}")))?;
    let (name, timeout) = (layout.name(), layout.timeout);
    ensure!(
        deadline + GRACE < timeout,
        "--deadline must be under {:?}, since {name} stops a hook after {timeout:?}",
        timeout - GRACE
    );
    Ok(())
}

/// With no key, and the usual deadline.
pub fn line(args: &Args<'_>, site: &Site, policy: &Path, audit: Option<&Path>) -> Result<HookLine> {
    let program = match args.text(&PROGRAM)? {
        Some(name) if !name.contains('/') => name.into(),
        Some(path) => written(path.as_ref())?,
        None if site.scope == Scope::Project => "cyberboar".into(),
        None => written(&process::executable()?)?,
    };
    Ok(HookLine {
        program,
        policy: if site.scope == Scope::Project {
            within(&site.places.project, policy)?
        } else {
            written(policy)?
        },
        pubkey: None,
        audit: audit.map(written).transpose()?,
        state: args.path(&STATE).map(written).transpose()?,
        deadline: hook::DEADLINE.default.unwrap_or_default().into(),
        outcomes: false,
    })
}

/// A path as settings hold it.
fn written(path: &Path) -> Result<String> {
    full_path(path)?.into_os_string().into_string().map_err(|_| anyhow!("{} is not UTF-8", path.display()))
}

fn within(project: &Path, policy: &Path) -> Result<String> {
    let full = written(policy)?;
    // The policy may be named through a link to the project.
    let root = Path::new(&full)
        .ancestors()
        .find(|directory| directory.canonicalize().is_ok_and(|real| real == project));
    let relative = root.and_then(|root| Path::new(&full).strip_prefix(root).ok()?.to_str());
    relative.map(str::to_owned).with_context(|| {
        format!("with --scope project the policy must be inside {}, where everyone has it", project.display())
    })
}

/// The plan with all its notes, and the reasons not to write it. `policy` is the file as it stands.
pub fn prepare(site: &Site, line: &HookLine, policy: &Image, lock: bool) -> Result<(Plan, Vec<String>)> {
    // An edit that nobody has accepted must not reach the agent's own rules either.
    let path = line.policy_path(site);
    let in_force = checkup::load_policy(&path, line, site).ok();
    let mut plan = setup::install(site, line, in_force.as_ref().map_or(policy, Loaded::image), lock)?;
    let mut notes = Vec::from_iter(in_force.as_ref().and_then(Loaded::notice).map(str::to_owned));
    let mut refusals = Vec::new();
    let start = site.scope.is_in_project().then_some(&*site.places.project);
    // The user's own switch is not for a lock to overwrite.
    let now = switches::find(site, start, None)
        .into_iter()
        .filter(|trouble| lock && trouble.kind == Kind::Disabled);
    for trouble in now.chain(switches::find(site, start, plan.settings.new.as_deref())) {
        let text = format!("{}; {}", trouble.problem, trouble.fix);
        if trouble.kind == Kind::Disabled { &mut refusals } else { &mut notes }.push(text);
    }
    refusals.dedup();
    if find_program(line.program.as_ref()).is_none() {
        notes.push(format!(
            "{} cannot be run from here; while the agent cannot run it either, every call is blocked",
            line.program
        ));
    }
    for path in line
        .audit
        .iter()
        .chain(&line.state)
        .filter(|path| start.is_some_and(|root| Path::new(path).starts_with(root)))
    {
        notes.push(format!("agents may not search a directory that holds {path}; have git ignore it, or keep it outside the project"));
    }
    if line.audit.is_none() {
        notes.push("no decision is logged without --audit".into());
    }
    plan.notes.splice(..0, notes);
    Ok((plan, refusals))
}

fn carry_out(plan: &Plan, writes: bool) -> Result<()> {
    if !writes {
        return Ok(say(plan.settings.preview())?);
    }
    plan.changes().into_iter().try_for_each(|change| change.commit())?;
    Ok(plan.changes().into_iter().try_for_each(|change| say(change.outcome()))?)
}

/// So that not even the first call has to compile the policy. A managed hook runs as other users.
fn cache(site: &Site, line: &HookLine) -> Result<()> {
    if line.pubkey.is_none() && site.scope != Scope::Managed {
        let cache = line.state_directory(site).map(|state| Cache::writable(&state));
        policy::load(&line.policy_path(site), Trust::Unsigned(cache), &mut Identity::default())?;
    }
    Ok(())
}
