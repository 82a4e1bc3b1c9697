//! From a judged command to a confined one, and back.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileTypeExt;
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use cyberboar_runtime::Context;
use cyberboar_runtime::image::Image;

use super::inside::{self, Connection, Greeting};
use super::keys::{self, SshAgent};
use super::outside;
use super::packs::Packs;
use super::placeholders::Placeholders;
use super::plan::{Plan, Protection, resolve};
use super::rules::Rules;
use super::survey::Survey;
use super::{bubblewrap, covers, sockets};
use crate::process::{child, isolation, mounts};
use crate::warden::Post;
use crate::{agents, audit, files};

/// Tells the first process inside that it is the one to become the command, and in which directory.
const STARTING: &str = "CYBERBOAR_STARTING_CONFINED";
/// bubblewrap's own is the first.
const FIRST_PROCESS: u32 = 2;
/// A process that is stuck in the kernel for longer will run no more of its own code.
const LONGEST_END: Duration = Duration::from_secs(10);

pub struct Confinement {
    post: Post,
    searched: Vec<PathBuf>,
    shared: Vec<PathBuf>,
    bubblewrap: PathBuf,
}

/// This program runs once more inside, to wait for the covers and then become the command. It also lets
/// signals in again: bubblewrap passes on none and would die of a terminal's, so it starts with them held.
/// Returns `None` in any other process.
pub fn become_command(command: &mut Command) -> Option<io::Error> {
    let cwd = std::env::var_os(STARTING)
        .filter(|_| std::process::id() == FIRST_PROCESS && inside::is_confined())?;
    if let Err(error) = Connection::open(&Greeting::Started).and_then(|mut outside| outside.result::<()>()) {
        return Some(io::Error::other(error.to_string()));
    }
    child::hold_signals(false);
    Some(command.env_remove(STARTING).env("PWD", &cwd).current_dir(cwd).exec())
}

impl Confinement {
    pub fn new(post: &Post, searched: Vec<PathBuf>, shared: Vec<PathBuf>) -> Result<Self> {
        ensure!(!inside::is_confined(), "this process is confined already, and confinements do not nest");
        Ok(Self { post: post.clone(), searched, shared, bubblewrap: bubblewrap::find(&post.workspaces)? })
    }

    pub fn run(self, policy: &Image, context: &Context, words: &[&OsStr]) -> Result<ExitStatus> {
        let store = resolve(&self.post.state.join("confine"))?.real;
        files::create_private_directory(&store)
            .with_context(|| format!("cannot create {}", store.display()))?;
        let (home, projects) = (resolve(&context.home)?.real, projects(context));
        let packs = Packs::new(policy, &home, &context.workspaces, &self.shared, words);
        let rules = Rules::new(policy, packs, &home, &context.workspaces)?;
        // From here on there is something to clean up.
        child::collect_signals();
        let placeholders = Placeholders::hold(&store, &home, &projects)?;
        let name = format!("{}.socket", audit::random_id()?);
        let socket = store.join(&name);
        placeholders.note([socket.as_path()].into_iter())?;
        // The state directory's own path may be too long for a socket's address.
        let directory = File::open(&store)?;
        let listener = UnixListener::bind(format!("/proc/self/fd/{}/{name}", directory.as_raw_fd()))?;

        let mut command = bubblewrap::command(&self.bubblewrap, &socket)?;
        command.arg(std::env::current_exe()?).args(["run", "--policy", "-", "--"]).args(words);
        keys::wake_gpg_agent(&rules, &home, &context.workspaces);
        let ssh = SshAgent::start(&rules, &home, &context.workspaces);
        command.envs(ssh.as_ref().map(|agent| (keys::SSH_SOCKET, agent.socket())));
        let mut started = child::tie_to_us(command.env(STARTING, &context.cwd))
            .spawn()
            .with_context(|| format!("cannot start {}; nothing was run", self.bubblewrap.display()))?;
        let arrivals = outside::serve(listener, self.post.clone())?;

        let release = || {
            let plan = self.plan(rules, context, &home, &projects, &placeholders)?;
            ensure!(
                plan.protection(&context.cwd) != Some(Protection::Closed),
                "the rules close {}",
                context.cwd.display()
            );
            let binds = covers::binds(&plan, &store)?;
            let waiting = first_arrival(&arrivals, &mut started)?;
            let process = isolation::peer(waiting.0.get_ref())?;
            let (_, init) = state_and_parent(process).context("the command is gone")?;
            mounts::make_for(process, &binds)
                .context("cannot mount over the files, which needs Linux 5.12 or later")?;
            child::pass_signals_to(process);
            waiting.send(&Ok::<(), ()>(()))?;
            anyhow::Ok(init)
        };
        let init = release().inspect_err(|_| _ = started.kill());
        let status = started.wait()?;
        child::stop_passing_signals();
        _ = fs::remove_file(socket);
        wait_for(init.context("nothing was run")?);
        Ok(status)
    }

    fn plan(
        &self,
        rules: Rules<'_>,
        context: &Context,
        home: &Path,
        projects: &[PathBuf],
        placeholders: &Placeholders,
    ) -> Result<Plan> {
        let mut survey = Survey::new(rules, home, &context.workspaces, &self.searched);
        let guards = &context.guards;
        for path in guards.private.iter().cloned().chain(guards.logs.iter().flat_map(|log| with_copies(log)))
        {
            let resolved = resolve(&path)?;
            survey.plan.keep_links(resolved.links);
            survey.guard(&resolved.real, Protection::Closed)?;
        }
        for path in sockets::paths(home) {
            let Ok(real) = path.canonicalize() else { continue };
            survey.plan.cover(real, Protection::Closed);
        }

        let mut guarded = guards.files.clone();
        guarded.push(self.bubblewrap.clone());
        // Those in `Library` are read on macOS only.
        for setting in guards.settings.iter().filter(|setting| !setting.contains("/Library/")) {
            match setting.strip_prefix("~/") {
                Some(below) => guarded.push(context.home.join(below)),
                None => guarded.extend(projects.iter().map(|project| project.join(setting))),
            }
        }
        // A shell outside would run them. An empty one would hide another, so none is made.
        let start_up_files =
            agents::WITH_START_UP_FILES.iter().filter(|file| !guards.settings.contains(file));
        let start_up_files =
            start_up_files.filter_map(|file| Some(context.home.join(file.strip_prefix("~/")?)));
        guarded.extend(start_up_files.filter(|file| file.exists()));
        guarded.sort();
        guarded.dedup();
        for path in guarded {
            guard(&mut survey, &path, placeholders)
                .with_context(|| format!("cannot guard {}", path.display()))?;
        }
        survey.finish()
    }
}

fn first_arrival(arrivals: &Receiver<Connection>, bubblewrap: &mut Child) -> Result<Connection> {
    loop {
        if let Ok(waiting) = arrivals.recv_timeout(Duration::from_millis(10)) {
            return Ok(waiting);
        }
        ensure!(
            bubblewrap.try_wait()?.is_none(),
            "bubblewrap could not confine the command; it must be 0.8 or later, and be allowed to create user namespaces"
        );
    }
}

/// bubblewrap ends before what the command left running is killed, and the first process inside only after.
fn wait_for(init: u32) {
    let start = Instant::now();
    while state_and_parent(init).is_some_and(|(state, _)| state != "Z") && start.elapsed() < LONGEST_END {
        std::thread::sleep(Duration::from_micros(200));
    }
}

fn state_and_parent(process: u32) -> Option<(String, u32)> {
    let status = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    let mut fields = status.rsplit_once(") ")?.1.split(' ');
    Some((fields.next()?.into(), fields.next()?.parse().ok()?))
}

fn guard(survey: &mut Survey<'_>, path: &Path, placeholders: &Placeholders) -> Result<()> {
    let resolved = resolve(path)?;
    survey.plan.keep_links(resolved.links);
    let real = resolved.real;
    let (nearest, file) =
        real.ancestors().find_map(|path| Some((path, path.symlink_metadata().ok()?))).context("no root")?;
    if nearest != real {
        if file.is_dir() && !isolation::could_write(nearest) {
            return Ok(());
        }
        // Nothing is ever created in `/etc`. A file in the way must stay in the way.
        if !file.is_dir() || nearest.starts_with("/etc") {
            survey.plan.cover(nearest.into(), Protection::ReadOnly);
            return Ok(());
        }
        match placeholders.create(&real) {
            Err(error)
                if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) =>
            {
                survey.plan.cover(nearest.into(), Protection::ReadOnly);
                return Ok(());
            }
            created => created?,
        }
    }
    if real.symlink_metadata()?.file_type().is_socket() {
        survey.plan.cover(real, Protection::StandIn);
        return Ok(());
    }
    survey.guard(&real, Protection::ReadOnly)
}

/// Where an agent started here looks for a project's settings.
fn projects(context: &Context) -> Vec<PathBuf> {
    let root = context.cwd.ancestors().position(|directory| directory.join(".git").exists()).unwrap_or(0);
    let mut projects = context.workspaces.clone();
    projects.extend(context.cwd.ancestors().take(root + 1).map(Path::to_owned));
    projects
}

/// A log and its rotated copies.
fn with_copies(log: &Path) -> Vec<PathBuf> {
    let is_copy = |path: &PathBuf| {
        let rest = path.as_os_str().as_encoded_bytes().strip_prefix(log.as_os_str().as_encoded_bytes());
        matches!(rest, Some([b'.' | b'-', ..]))
    };
    let siblings =
        log.parent().and_then(|directory| fs::read_dir(directory).ok()).into_iter().flatten().flatten();
    siblings.map(|sibling| sibling.path()).filter(is_copy).chain([log.to_owned()]).collect()
}
