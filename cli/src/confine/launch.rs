//! From a judged command to a confined one, and back.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileTypeExt;
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use anyhow::{Context as _, Result, ensure};
use cyberboar_runtime::Context;
use cyberboar_runtime::image::Image;

use super::bubblewrap::{self, Launch};
use super::inside::{self, Connection, Greeting};
use super::outside::Outside;
use super::placeholders::Placeholders;
use super::plan::{Plan, Protection, resolve};
use super::sockets;
use super::survey::Survey;
use crate::process::{child, isolation};
use crate::warden::Post;
use crate::{agents, audit, files};

/// Tells the first process inside that it is the one to become the command.
const STARTING: &str = "CYBERBOAR_STARTING_CONFINED";
/// bubblewrap's own is the first.
const FIRST_PROCESS: u32 = 2;

pub struct Confinement {
    post: Post,
    searched: Vec<PathBuf>,
    bubblewrap: PathBuf,
}

/// bubblewrap passes on no signals and would die of a terminal's. So it starts with them held, and this
/// program runs once more inside, to say which process should get them and to let them in again.
/// Returns `None` in any other process.
pub fn become_command(command: &mut Command) -> Option<io::Error> {
    if std::env::var_os(STARTING).is_none() || std::process::id() != FIRST_PROCESS || !inside::is_confined() {
        return None;
    }
    if let Err(error) = Connection::open(&Greeting::Started).and_then(|mut outside| outside.result::<()>()) {
        return Some(io::Error::other(error.to_string()));
    }
    child::hold_signals(false);
    Some(command.env_remove(STARTING).exec())
}

impl Confinement {
    pub fn new(post: &Post, searched: Vec<PathBuf>) -> Result<Self> {
        ensure!(!inside::is_confined(), "this process is confined already, and confinements do not nest");
        Ok(Self { post: post.clone(), searched, bubblewrap: bubblewrap::find(&post.workspaces)? })
    }

    pub fn run(self, policy: &Image, context: &Context, words: &[&OsStr]) -> Result<ExitStatus> {
        let store = resolve(&self.post.state.join("confine"))?.real;
        files::create_private_directory(&store)
            .with_context(|| format!("cannot create {}", store.display()))?;
        let (home, projects) = (resolve(&context.home)?.real, projects(context));
        // From here on there is something to clean up.
        child::collect_signals();
        let placeholders = Placeholders::hold(&store, &home, &projects)?;
        let plan = self.plan(policy, context, &home, &projects, &placeholders)?;
        let program = std::env::current_exe()?;
        for needed in [&context.cwd, &program] {
            ensure!(
                plan.protection(needed) != Some(Protection::Closed),
                "the rules close {}; nothing was run",
                needed.display()
            );
        }

        let name = format!("{}.socket", audit::random_id()?);
        let socket = store.join(&name);
        placeholders.note([socket.as_path()].into_iter())?;
        // The state directory's own path may be too long for a socket's address.
        let directory = File::open(&store)?;
        let listener = UnixListener::bind(format!("/proc/self/fd/{}/{name}", directory.as_raw_fd()))?;

        let first = [program.as_os_str()].into_iter().chain(["run", "--policy", "-", "--"].map(OsStr::new));
        let words = &first.chain(words.iter().copied()).collect::<Vec<_>>();
        let launch = Launch { program: &self.bubblewrap, plan: &plan, store: &store, socket: &socket, words };
        let mut started = launch.start((STARTING, "1"))?;
        let outside = Outside::serve(listener, self.post)?;
        let status = started.wait()?;
        child::stop_passing_signals();
        _ = fs::remove_file(socket);
        ensure!(
            outside.wait_until_empty(),
            "bubblewrap could not confine the command, so nothing was run; it must be 0.8 or later, and be \
             allowed to create user namespaces"
        );
        Ok(status)
    }

    fn plan(
        &self,
        policy: &Image,
        context: &Context,
        home: &Path,
        projects: &[PathBuf],
        placeholders: &Placeholders,
    ) -> Result<Plan> {
        let mut survey = Survey::new(policy, home, &context.workspaces, &self.searched)?;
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
