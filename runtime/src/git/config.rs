//! Git's settings: the system's, the user's and the repository's, with their includes.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use gix_config::parse::{EventRef, Events};
use gix_ignore::glob::wildmatch;

use super::repository::Location;
use super::{Error, MAX_SETTINGS, Result, bytes_of, read_optional};

/// The most files read for one set of settings, which also ends circular includes.
const MAX_FILES: usize = 64;

/// Keys and values in the order read. A key is in lower case, but for its subsection.
pub(super) struct Config(Vec<(String, String)>);

struct Loader<'a> {
    location: Option<&'a Location>,
    home: &'a Path,
    files: usize,
    config: Config,
}

impl Config {
    pub fn load(location: &Location, home: &Path) -> Result<Self> {
        let mut loader = Loader { location: Some(location), home, files: 0, config: Self(Vec::new()) };
        loader.read(Path::new("/etc/gitconfig"))?;
        loader.read_user()?;
        loader.read(&location.common.join("config"))?;
        if loader.config.flag("extensions.worktreeconfig") == Some(true) {
            loader.read(&location.git.join("config.worktree"))?;
        }
        Ok(loader.config)
    }

    /// The user's two files alone, without includes.
    pub fn of_user(home: &Path) -> Result<Self> {
        let mut loader = Loader { location: None, home, files: 0, config: Self(Vec::new()) };
        loader.read_user()?;
        Ok(loader.config)
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    pub fn all(&self, key: &str) -> Vec<&str> {
        self.entries().filter(|entry| entry.0 == key).map(|entry| entry.1).collect()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.entries().rfind(|entry| entry.0 == key).map(|entry| entry.1)
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        let value = self.get(key)?;
        Some(!["false", "no", "off", "0", ""].iter().any(|no| value.eq_ignore_ascii_case(no)))
    }
}

/// A path from a setting, which may start with `~/` or be relative to `base`.
pub(super) fn expand(value: &str, base: &Path, home: &Path) -> PathBuf {
    value.strip_prefix("~/").map_or_else(|| base.join(value), |rest| home.join(rest))
}

impl Loader<'_> {
    fn read_user(&mut self) -> Result<()> {
        self.read(&self.home.join(".config/git/config"))?;
        self.read(&self.home.join(".gitconfig"))
    }

    fn read(&mut self, file: &Path) -> Result<()> {
        self.files += 1;
        if self.files > MAX_FILES {
            return Err(Error::Unsupported("git settings with this many includes"));
        }
        let text = match read_optional(file, MAX_SETTINGS) {
            Err(Error::Read { source, .. }) if source.kind() == ErrorKind::PermissionDenied => None,
            outcome => outcome?,
        };
        let Some(text) = text else { return Ok(()) };
        let directory = file.parent().unwrap_or(file);
        for (key, value) in parse(&text)? {
            if self.includes(&key, directory) {
                self.read(&expand(&value, directory, self.home))?;
            }
            self.config.0.push((key, value));
        }
        Ok(())
    }

    fn includes(&self, key: &str, directory: &Path) -> bool {
        let (Some(location), Some(section)) = (self.location, key.strip_suffix(".path")) else {
            return false;
        };
        let Some((test, pattern)) = section.strip_prefix("includeif.").and_then(|rest| rest.split_once(':'))
        else {
            return section == "include";
        };
        let mut mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
        mode.set(wildmatch::Mode::IGNORE_CASE, test == "gitdir/i");
        let pattern = if pattern.ends_with('/') { format!("{pattern}**") } else { pattern.to_owned() };
        let matches = |pattern: &[u8], text: &[u8]| wildmatch(pattern.into(), text.into(), mode);
        match test {
            "gitdir" | "gitdir/i" => {
                let pattern = match pattern.strip_prefix("./") {
                    Some(rest) => directory.join(rest),
                    None => expand(&pattern, Path::new("**"), self.home),
                };
                matches(bytes_of(&pattern), bytes_of(&location.git))
            }
            "onbranch" => location
                .branch()
                .ok()
                .flatten()
                .is_some_and(|name| matches(pattern.as_bytes(), name.as_bytes())),
            _ => false,
        }
    }
}

fn parse(text: &[u8]) -> Result<Vec<(String, String)>> {
    let events = Events::from_bytes(text, None).map_err(|_| Error::Damaged("configuration"))?;
    let mut entries = Vec::new();
    let (mut section, mut key, mut raw, mut assigned) = (String::new(), String::new(), Vec::new(), false);
    for event in events.iter() {
        match event {
            EventRef::SectionHeader { name, subsection_name, .. } => {
                section = name.to_string().to_ascii_lowercase();
                section.extend(subsection_name.map(|name| format!(".{name}")));
            }
            EventRef::SectionValueName(name) => {
                (key, assigned) = (format!("{section}.{}", name.to_string().to_ascii_lowercase()), false);
            }
            EventRef::KeyValueSeparator => assigned = true,
            EventRef::ValueNotDone(part) => raw.extend_from_slice(part),
            EventRef::Value(part) | EventRef::ValueDone(part) => {
                raw.extend_from_slice(part);
                let value =
                    if assigned { gix_config::value::normalize(&raw[..]).to_string() } else { "true".into() };
                entries.push((std::mem::take(&mut key), value));
                raw.clear();
            }
            _ => {}
        }
    }
    Ok(entries)
}
