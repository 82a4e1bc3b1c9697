//! A map of what an agent here could reach. It changes nothing, and shows names but never values.

mod catalog;
mod credentials;
mod report;
mod servers;
mod settings;
mod skills;

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cyberboar_runtime::image::Image;
use cyberboar_runtime::secrets::redact;
use cyberboar_runtime::{Action, Context, Verdict, judge};
use walkdir::{DirEntry, WalkDir};

use crate::text::printable;
pub use report::Report;

/// For each walk.
const MAX_ENTRIES: usize = 1_000_000;
const TIME_TO_JUDGE: Duration = Duration::from_secs(5);

struct Scan<'a> {
    policy: Option<&'a Image>,
    /// Its directory is the workspace.
    context: &'a Context,
    report: Report,
}

pub fn scan(policy: Option<&Image>, context: &Context) -> Report {
    let mut scan = Scan { policy, context, report: Report::default() };
    scan.credentials();
    scan.settings();
    scan.skills();
    scan.report
}

impl Scan<'_> {
    fn judge(&self, action: Action<'_>) -> Option<Verdict> {
        let context = Context { deadline: Instant::now() + TIME_TO_JUDGE, ..self.context.clone() };
        self.policy.map(|policy| judge(policy, &[action], &context))
    }

    /// Where a path of the catalogue is.
    fn locate(&self, place: &str) -> PathBuf {
        place
            .strip_prefix("~/")
            .map_or_else(|| self.context.cwd.join(place), |rest| self.context.home.join(rest))
    }

    /// As a policy would write it.
    fn show(&self, path: &Path) -> String {
        let below_home = || path.strip_prefix(&self.context.home).map(|rest| Path::new("~").join(rest));
        let short = path.strip_prefix(&self.context.cwd).map(Path::to_owned).or_else(|_| below_home());
        safe(&short.as_deref().unwrap_or(path).to_string_lossy())
    }

    fn problem(&mut self, path: &Path, cause: impl Display) {
        self.report.problems.push(format!("{}: {cause}", self.show(path)));
    }

    /// The files of a walk, links to files included.
    fn files(&mut self, walk: WalkDir) -> Vec<PathBuf> {
        let is_wanted = |entry: &DirEntry| {
            entry.depth() == 0 || catalog::SKIPPED_DIRECTORIES.iter().all(|name| entry.file_name() != *name)
        };
        let mut files = Vec::new();
        for (seen, entry) in walk.sort_by_file_name().into_iter().filter_entry(is_wanted).enumerate() {
            match entry {
                Ok(entry) if seen >= MAX_ENTRIES => {
                    self.problem(entry.path(), format_args!("stopped here, after {MAX_ENTRIES} entries"));
                    break;
                }
                Ok(entry)
                    if entry.file_type().is_file() || entry.path_is_symlink() && entry.path().is_file() =>
                {
                    files.push(entry.into_path());
                }
                Ok(_) => {}
                Err(error) => match (error.path(), error.io_error()) {
                    (Some(path), Some(cause)) if !is_absent(cause) => self.problem(path, cause),
                    _ => {}
                },
            }
        }
        files
    }

    /// The text of a file that may not exist.
    fn read(&mut self, path: &Path, limit: usize) -> Option<String> {
        let text = crate::files::read(path, limit)
            .and_then(|bytes| String::from_utf8(bytes).map_err(io::Error::other));
        match text {
            Ok(text) => return Some(text.strip_prefix('\u{feff}').map(String::from).unwrap_or(text)),
            Err(error) if is_absent(&error) => {}
            Err(error) => self.problem(path, error),
        }
        None
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// Even a name could be a secret.
fn safe(name: &str) -> String {
    printable(redact(name))
}
