//! The ignore rules in force at each point of a directory walk.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use gix_ignore::glob::pattern::Case;

use super::config::Config;
use super::patterns::{DockerPatterns, Match, Patterns, is_anchored};
use super::repository::Location;
use super::{Error, MAX_SETTINGS, Result, below, bytes_of, read_optional};

/// Whose rules a walk follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IgnoreKind {
    /// `.gitignore` up to the repository's root, `info/exclude` and `core.excludesFile`. Whatever lies
    /// in an ignored directory is ignored. Whether a file is tracked is not considered.
    Git,
    /// `.rgignore`, `.ignore`, then git's rules inside a repository. The start is never ignored.
    Ripgrep,
    /// The `.dockerignore` of the start. A directory is ignored only if all below it is.
    Docker,
}

/// Kinds of rule file, strongest first. Within a kind the nearest file wins.
#[derive(Clone, Copy)]
enum Source {
    Ripgrep,
    Plain,
    Git,
    Exclude,
    Global,
}

struct RuleFile {
    depth: usize,
    directory: Vec<u8>,
    patterns: Patterns,
}

#[derive(Clone, Copy, Default)]
struct Level {
    /// The depth of the nearest repository's root. Git's rules from above it do not apply.
    repository: Option<usize>,
    case: Case,
    ignored: bool,
}

/// A stack of rules: [`enter`](Self::enter) each directory below the start before asking about its entries.
pub struct Ignores {
    kind: IgnoreKind,
    home: PathBuf,
    start: PathBuf,
    files: [Vec<RuleFile>; 5],
    levels: Vec<Level>,
    docker: Option<DockerPatterns>,
}

impl Ignores {
    /// The rules for the entries of `start`, which is already entered.
    pub fn new(kind: IgnoreKind, start: &Path, home: &Path) -> Result<Self> {
        let (files, levels) = Default::default();
        let mut ignores = Self { kind, home: home.into(), start: start.into(), files, levels, docker: None };
        let mut directories: Vec<&Path> = start.ancestors().collect();
        match kind {
            IgnoreKind::Docker => {
                ignores.docker = Some(DockerPatterns::parse(&read_rules(&start.join(".dockerignore"))?));
                directories.clear();
            }
            IgnoreKind::Git => {
                let root = directories.iter().position(|directory| Location::at(directory).is_some());
                directories.truncate(root.unwrap_or(0) + 1);
            }
            IgnoreKind::Ripgrep => {}
        }
        directories.iter().rev().try_for_each(|directory| ignores.enter(directory))?;
        Ok(ignores)
    }

    /// Steps into a directory of the one entered last. After an error the walk must be given up.
    pub fn enter(&mut self, directory: &Path) -> Result<()> {
        self.enter_listed(directory, |_| true)
    }

    /// As [`enter`](Self::enter), with no system call for names that the directory is known not to hold.
    pub fn enter_listed(&mut self, directory: &Path, holds: impl Fn(&str) -> bool) -> Result<()> {
        let mut level = self.levels.last().copied().unwrap_or_default();
        if self.kind == IgnoreKind::Docker {
            return Ok(());
        }
        level.ignored = self.kind == IgnoreKind::Git && self.is_ignored(directory, true);
        if holds(".git") {
            self.enter_repository(directory, &mut level)?;
        }
        if level.repository.is_some() && !level.ignored && holds(".gitignore") {
            let file = directory.join(".gitignore");
            if self.kind == IgnoreKind::Ripgrep || !file.is_symlink() {
                self.load(Source::Git, &file, directory, level.case)?;
            }
        }
        for (source, name) in [(Source::Ripgrep, ".rgignore"), (Source::Plain, ".ignore")] {
            if self.kind == IgnoreKind::Ripgrep && holds(name) {
                self.load(source, &directory.join(name), directory, level.case)?;
            }
        }
        self.levels.push(level);
        Ok(())
    }

    /// Steps out of the directory entered last.
    pub fn leave(&mut self) {
        self.levels.pop();
        for files in &mut self.files {
            files.pop_if(|file| file.depth >= self.levels.len());
        }
    }

    pub fn is_ignored(&self, path: &Path, is_dir: bool) -> bool {
        self.matched(path, is_dir) == Match::Ignored
    }

    /// What the rules say of an entry of the directory entered last.
    pub fn matched(&self, path: &Path, is_dir: bool) -> Match {
        let path = bytes_of(path);
        if let Some(docker) = &self.docker {
            return below(bytes_of(&self.start), path)
                .map_or(Match::None, |path| docker.matched(path, is_dir));
        }
        let level = self.levels.last().copied().unwrap_or_default();
        if level.ignored {
            return Match::Ignored;
        }
        let (plain, git) = self.files.split_at(Source::Git as usize);
        let in_repository = |file: &&RuleFile| level.repository.is_some_and(|root| file.depth >= root);
        let plain = plain.iter().flat_map(|files| files.iter().rev());
        plain
            .chain(git.iter().flat_map(|files| files.iter().rev().take_while(in_repository)))
            .filter_map(|file| Some(file.patterns.matched(below(&file.directory, path)?, is_dir)))
            .find(|&found| found != Match::None)
            .unwrap_or(Match::None)
    }

    fn enter_repository(&mut self, directory: &Path, level: &mut Level) -> Result<()> {
        let location = Location::at(directory);
        let config = match (self.kind, &location) {
            (IgnoreKind::Git, Some(location)) => Config::load(location, &self.home)?,
            // ripgrep takes any `.git` for a repository, and reads only the user's own settings.
            (IgnoreKind::Ripgrep, _) if directory.join(".git").exists() => Config::of_user(&self.home)?,
            _ => return Ok(()),
        };
        let folds = self.kind == IgnoreKind::Git && config.flag("core.ignorecase") == Some(true);
        let case = if folds { Case::Fold } else { Case::Sensitive };
        *level = Level { repository: Some(self.levels.len()), case, ignored: false };
        if let Some(location) = location {
            self.load(Source::Exclude, &location.common.join("info/exclude"), directory, case)?;
        }
        let global = match config.get("core.excludesfile") {
            Some(file) => super::config::expand(file, directory, &self.home),
            None => self.home.join(".config/git/ignore"),
        };
        self.load(Source::Global, &global, directory, case)
    }

    fn load(&mut self, source: Source, file: &Path, directory: &Path, case: Case) -> Result<()> {
        let text = read_rules(file)?;
        let mut patterns = Patterns::default();
        if self.kind == IgnoreKind::Ripgrep {
            // Whether ripgrep honours a rule with a slash from above the start depends on its version and
            // on how the start was spelled. Such a rule must not be trusted to hide anything.
            let above = matches!(source, Source::Global) || !directory.starts_with(&self.start);
            patterns.add_braced(lines_ripgrep_reads(&text), case, |pattern| {
                let floats = pattern.text.strip_prefix(b"**/").is_some_and(|name| !name.contains(&b'/'));
                !above || floats || pattern.is_negative() || !is_anchored(pattern)
            })?;
        } else {
            patterns = Patterns::parse(&text, case);
        }
        if !patterns.is_empty() {
            let (depth, directory) = (self.levels.len(), bytes_of(directory).to_vec());
            self.files[source as usize].push(RuleFile { depth, directory, patterns });
        }
        Ok(())
    }
}

/// The programs themselves carry on without a rule file that they cannot open.
fn read_rules(file: &Path) -> Result<Vec<u8>> {
    match read_optional(file, MAX_SETTINGS) {
        Err(Error::Read { source, .. }) if source.kind() != ErrorKind::FileTooLarge => Ok(Vec::new()),
        outcome => outcome.map(Option::unwrap_or_default),
    }
}

/// ripgrep gives up at a line that is not UTF-8, and most versions take a BOM for part of the first rule.
fn lines_ripgrep_reads(text: &[u8]) -> &[u8] {
    let valid = match text.utf8_chunks().next() {
        Some(chunk) if chunk.invalid().is_empty() => chunk.valid(),
        Some(chunk) => chunk.valid().rsplit_once('\n').unwrap_or_default().0,
        None => "",
    };
    match valid.strip_prefix('\u{feff}') {
        Some(rest) if !rest.starts_with('!') => rest.split_once('\n').unwrap_or_default().1.as_bytes(),
        _ => valid.as_bytes(),
    }
}
