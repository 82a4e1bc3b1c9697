//! Finds a repository, and opens each of its parts when first asked about it.

use std::cell::{OnceCell, RefCell};
use std::path::{Component, Path, PathBuf};
use std::time::Instant;

use super::config::Config;
use super::index::Index;
use super::objects::Objects;
use super::{Error, Result, bytes_of, path_of, read_optional};

/// Where a working tree keeps its state.
pub(super) struct Location {
    pub git: PathBuf,
    /// What linked worktrees share; otherwise the same as `git`.
    pub common: PathBuf,
}

impl Location {
    /// The repository whose working tree starts exactly at `root`.
    pub fn at(root: &Path) -> Option<Self> {
        let pointer = |file: PathBuf, prefix: &[u8], base: &Path| {
            let text = read_optional(&file, 8192).ok()??;
            base.join(path_of(text.strip_prefix(prefix)?.trim_ascii())).canonicalize().ok()
        };
        let mut git = root.join(".git");
        if !git.metadata().ok()?.is_dir() {
            git = pointer(git, b"gitdir:", root)?;
        }
        let common = pointer(git.join("commondir"), b"", &git).unwrap_or_else(|| git.clone());
        (git.join("HEAD").is_file() && common.join("objects").is_dir()).then_some(Self { git, common })
    }

    pub fn branch(&self) -> Result<Option<String>> {
        let head = read_optional(&self.git.join("HEAD"), 8192)?.ok_or(Error::Damaged("HEAD"))?;
        match head.trim_ascii().strip_prefix(b"ref: refs/heads/") {
            Some(b".invalid") => Err(Error::Unsupported("references in a reftable")),
            name => Ok(name.map(|name| String::from_utf8_lossy(name).into_owned())),
        }
    }
}

/// A working tree and its repository, as they were when each part was first read.
pub struct Repository {
    root: PathBuf,
    pub(super) location: Location,
    pub(super) home: PathBuf,
    deadline: Instant,
    config: OnceCell<Config>,
    index: OnceCell<Index>,
    objects: OnceCell<Objects>,
    pub(super) packed_refs: OnceCell<Vec<u8>>,
    /// For each entry of the index, whether its file has been compared with it and found the same.
    pub(super) unmodified: RefCell<Vec<bool>>,
}

impl Repository {
    /// The innermost working tree that holds `path`, which need not exist. Queries fail past `deadline`.
    pub fn discover(path: &Path, home: &Path, deadline: Instant) -> Option<Self> {
        path.ancestors().find_map(|root| Self::open(root, home, deadline))
    }

    fn open(root: &Path, home: &Path, deadline: Instant) -> Option<Self> {
        Some(Self {
            location: Location::at(root)?,
            root: root.components().collect(),
            home: home.into(),
            deadline,
            config: OnceCell::new(),
            index: OnceCell::new(),
            objects: OnceCell::new(),
            packed_refs: OnceCell::new(),
            unmodified: RefCell::default(),
        })
    }

    pub(super) fn nested(&self, root: &Path) -> Option<Self> {
        Self::open(root, &self.home, self.deadline)
    }

    /// The top of the working tree.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether the index has a file, link or submodule at exactly `path`.
    pub fn is_tracked(&self, path: &Path) -> Result<bool> {
        let index = self.index()?;
        Ok(!index.exactly(&self.relative(path)?, index.all()).is_empty())
    }

    /// Whether the index has anything below `directory`.
    pub fn holds_tracked(&self, directory: &Path) -> Result<bool> {
        let index = self.index()?;
        Ok(!index.inside(&self.relative(directory)?, index.all()).is_empty())
    }

    /// What `git NAME` expands to. A leading `!` marks a shell command.
    pub fn alias(&self, name: &str) -> Result<Option<&str>> {
        Ok(self.config()?.get(&format!("alias.{}", name.to_ascii_lowercase())))
    }

    /// The last value of a setting, with section and name in lower case: `branch.Topic.pushremote`.
    pub fn setting(&self, key: &str) -> Result<Option<&str>> {
        Ok(self.config()?.get(key))
    }

    /// Where a fetch from `remote` goes. A name that is no remote is taken for a URL, as git does.
    pub fn fetch_url(&self, remote: &str) -> Result<String> {
        let config = self.config()?;
        let url = config.all(&format!("remote.{remote}.url")).first().copied().unwrap_or(remote);
        Ok(rewrite(config, url, ".insteadof").unwrap_or_else(|| url.into()))
    }

    /// Everywhere a push to `remote` goes. A name that is no remote is taken for a URL, as git does.
    pub fn push_urls(&self, remote: &str) -> Result<Vec<String>> {
        let config = self.config()?;
        let plain = |url: &str| rewrite(config, url, ".insteadof").unwrap_or_else(|| url.into());
        let explicit = config.all(&format!("remote.{remote}.pushurl"));
        if !explicit.is_empty() {
            return Ok(explicit.into_iter().map(plain).collect());
        }
        let mut urls = config.all(&format!("remote.{remote}.url"));
        if urls.is_empty() {
            urls.push(remote);
        }
        Ok(urls
            .iter()
            .map(|url| rewrite(config, url, ".pushinsteadof").unwrap_or_else(|| plain(url)))
            .collect())
    }

    /// `path` as the index spells it. The root and the directories above it are the empty path.
    pub(super) fn relative(&self, path: &Path) -> Result<Vec<u8>> {
        match path.strip_prefix(&self.root) {
            Ok(rest) if rest.components().all(|part| matches!(part, Component::Normal(_))) => {
                Ok(bytes_of(&rest.components().collect::<PathBuf>()).to_vec())
            }
            Err(_) if path.is_absolute() && self.root.starts_with(path) => Ok(Vec::new()),
            _ => Err(Error::Outside(path.into())),
        }
    }

    pub(super) fn absolute(&self, relative: &[u8]) -> PathBuf {
        if relative.is_empty() { self.root.clone() } else { self.root.join(path_of(relative)) }
    }

    pub(super) fn check_deadline(&self) -> Result<()> {
        if Instant::now() < self.deadline { Ok(()) } else { Err(Error::Deadline) }
    }

    pub(super) fn config(&self) -> Result<&Config> {
        once(&self.config, || Config::load(&self.location, &self.home))
    }

    pub(super) fn index(&self) -> Result<&Index> {
        once(&self.index, || Index::open(&self.location.git.join("index"), self.hash()?))
    }

    pub(super) fn objects(&self) -> Result<&Objects> {
        once(&self.objects, || Objects::open(self.location.common.join("objects"), self.hash()?))
    }

    fn hash(&self) -> Result<gix_hash::Kind> {
        match self.config()?.get("extensions.objectformat") {
            None | Some("sha1") => Ok(gix_hash::Kind::Sha1),
            Some("sha256") => Ok(gix_hash::Kind::Sha256),
            Some(_) => Err(Error::Unsupported("this repository's object format")),
        }
    }
}

pub(super) fn once<T>(cell: &OnceCell<T>, load: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => load().map(|value| cell.get_or_init(|| value)),
    }
}

/// Applies the longest `url.BASE.insteadOf`, or its twin for pushing.
fn rewrite(config: &Config, url: &str, suffix: &str) -> Option<String> {
    let candidates = config.entries().filter_map(|(key, prefix)| {
        Some((key.strip_prefix("url.")?.strip_suffix(suffix)?, url.strip_prefix(prefix)?))
    });
    candidates.min_by_key(|(_, rest)| rest.len()).map(|(base, rest)| format!("{base}{rest}"))
}
