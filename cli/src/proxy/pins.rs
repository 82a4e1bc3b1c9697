//! Tool definitions as they were first seen. A server that changes one has to be trusted anew.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::referee::Screen;
use crate::agents;
use crate::files::{self, Stamp};
use crate::state::{self, record};
use crate::text::{excerpt, printable, shell_word};

const DIRECTORY: &str = "pins";
/// Of all the definitions kept for one server; a record holds a little more.
const MAX_BYTES: usize = 7 << 20;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Pinned {
    pub server: String,
    pub tools: BTreeMap<String, Pin>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Pin {
    pub accepted: Value,
    /// What the server offers instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed: Option<Value>,
}

/// The pins of the server with one `--name`.
pub struct Pins {
    state: PathBuf,
    server: String,
    path: PathBuf,
    /// The names of the changed tools, as of that version of the file.
    withheld: (Option<Stamp>, Vec<String>),
}

impl Pins {
    pub fn new(state: &Path, server: &str) -> Self {
        let path =
            state.join(DIRECTORY).join(format!("{}.json", &blake3::hash(server.as_bytes()).to_hex()[..32]));
        Self { state: state.into(), server: server.into(), path, withheld: (None, Vec::new()) }
    }

    pub fn all(state: &Path) -> io::Result<Vec<Pinned>> {
        let entries = match fs::read_dir(state.join(DIRECTORY)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        let pins = paths.iter().filter(|path| path.extension().is_some_and(|extension| extension == "json"));
        let mut all = pins.map(|path| read(path)).collect::<io::Result<Vec<_>>>()?;
        all.sort_by(|a, b| a.server.cmp(&b.server));
        Ok(all)
    }

    pub fn read(&self) -> io::Result<Pinned> {
        read(&self.path)
    }

    /// Under a lock, since every client starts its own proxy.
    pub fn update<T>(&self, change: impl FnOnce(&mut Pinned) -> T) -> io::Result<T> {
        let directory = self.state.join(DIRECTORY);
        files::create_private_directory(&directory)?;
        let lock = File::open(&directory)?;
        lock.lock()?;
        let old = self.read()?;
        let mut new = old.clone();
        let result = change(&mut new);
        if new != old {
            new.server.clone_from(&self.server);
            if serde_json::to_vec(&new)?.len() > MAX_BYTES {
                return Err(io::Error::other("the server's definitions take more than 7 MiB"));
            }
            record::write(&self.path, &new)?;
        }
        Ok(result)
    }

    pub fn forget(&self) -> io::Result<()> {
        fs::remove_file(&self.path)
    }

    /// Why `tool` may not be called. A client may call what it listed in an earlier session.
    pub fn objection(&mut self, tool: &str) -> Option<String> {
        let stamp = Stamp::of(&self.path);
        if stamp != self.withheld.0 {
            let tools = match self.read() {
                Ok(pinned) => pinned.tools,
                Err(error) => return Some(self.trouble(&error)),
            };
            let changed = tools.into_iter().filter(|(_, pin)| pin.changed.is_some());
            self.withheld = (stamp, changed.map(|(name, _)| name).collect());
        }
        self.withheld.1.iter().any(|name| name == tool).then(|| self.changed(tool))
    }

    fn changed(&self, tool: &str) -> String {
        printable(format_args!(
            "the tool {} is withheld because its definition has changed; the user can review and accept that \
             by running this in a terminal: {} {}",
            excerpt(tool),
            state::command("pins --accept", &self.state),
            shell_word(&self.server)
        ))
    }

    fn trouble(&self, error: &io::Error) -> String {
        printable(format_args!("the tool is withheld because its pin cannot be used: {error}"))
    }
}

fn read(path: &Path) -> io::Result<Pinned> {
    let record =
        record::read(path).map_err(|error| io::Error::other(format!("{}: {error}", path.display())))?;
    Ok(record.map(|record| record.value).unwrap_or_default())
}

impl Screen for Pins {
    fn screen(&mut self, tools: &[&str]) -> Vec<Option<String>> {
        let named = |text: &&str| {
            let definition = agents::unambiguous(text.as_bytes()).ok()?;
            // A client could be led to file it under another name than we do.
            super::members::find(text, &["name"])?;
            Some((definition["name"].as_str()?.to_owned(), definition))
        };
        let offered: Vec<_> = tools.iter().map(named).collect();
        let screened = self.update(|pinned| {
            for (name, definition) in offered.iter().flatten() {
                let first = || Pin { accepted: definition.clone(), changed: None };
                pinned.tools.entry(name.clone()).or_insert_with(first).changed = None;
            }
            // Apart from the above, so that listing a tool both ways clears nothing.
            for (name, definition) in offered.iter().flatten() {
                if let Some(pin) = pinned.tools.get_mut(name).filter(|pin| pin.accepted != *definition) {
                    pin.changed = Some(definition.clone());
                }
            }
            let objection = |tool: &Option<(String, Value)>| match tool {
                Some((name, _)) => pinned.tools[name].changed.as_ref().map(|_| self.changed(name)),
                None => Some("a tool is withheld because its definition cannot be read unambiguously".into()),
            };
            offered.iter().map(objection).collect()
        });
        screened.unwrap_or_else(|error| vec![Some(self.trouble(&error)); tools.len()])
    }
}
