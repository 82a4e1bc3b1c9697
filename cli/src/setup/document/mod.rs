//! A settings file, edited so that everything else in it stays as it was written.

mod json;
mod toml;

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::change;

#[derive(Clone, Copy)]
pub enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

pub trait Tree {
    fn get(&self, path: &[Step<'_>]) -> Option<Value>;
    /// Whether there is an object or list there with nothing in it.
    fn is_empty(&self, path: &[Step<'_>]) -> bool;
    /// Makes the objects on the way. `None` if something else is there.
    fn set(&mut self, parent: &[Step<'_>], last: Step<'_>, value: &Value) -> Option<()>;
    /// Likewise, and makes the list.
    fn push(&mut self, parent: &[Step<'_>], key: &str, value: &Value) -> Option<()>;
    fn remove(&mut self, parent: &[Step<'_>], last: Step<'_>) -> Option<()>;
    fn text(&self) -> String;
}

pub struct Document(Box<dyn Tree>);

impl Document {
    /// An absent or blank file is an empty object. A byte order mark is dropped, since most agents trip on it.
    pub fn parse(path: &Path, text: Option<&str>, takes_comments: bool) -> Result<Self> {
        let text = text.unwrap_or_default().trim_start_matches('\u{feff}');
        let is_toml = path.extension().is_some_and(|extension| extension == "toml");
        let tree = if is_toml { toml::parse(text) } else { json::parse(text, takes_comments) };
        Ok(Self(tree.with_context(|| format!("cannot read {}", path.display()))?))
    }

    /// What a file holds; nothing, if it cannot be read.
    pub fn peek(path: &Path) -> Value {
        let text = change::read(path).ok().flatten();
        let parsed = Self::parse(path, text.as_deref(), true).map(|document| document.value());
        parsed.ok().or_else(|| json::read_loosely(text.as_deref()?)).unwrap_or_default()
    }

    pub fn value(&self) -> Value {
        self.get(&[]).unwrap_or_default()
    }

    pub fn get(&self, path: &[Step<'_>]) -> Option<Value> {
        self.0.get(path)
    }

    pub fn set(&mut self, path: &[Step<'_>], value: &Value) -> Result<()> {
        let (&last, parent) = path.split_last().context("no key")?;
        if self.get(path).as_ref() != Some(value) && self.0.set(parent, last, value).is_none() {
            bail!("{} is not an object", name(parent));
        }
        Ok(())
    }

    pub fn push(&mut self, path: &[Step<'_>], value: &Value) -> Result<()> {
        let [parent @ .., Step::Key(key)] = path else { bail!("no key") };
        self.0
            .push(parent, key, value)
            .with_context(|| format!("{} is not a list within an object", name(path)))
    }

    /// Also removes the objects and lists that this leaves empty.
    pub fn remove(&mut self, path: &[Step<'_>]) {
        let Some((&last, parent)) = path.split_last() else { return };
        if self.get(path).is_some() && self.0.remove(parent, last).is_some() && self.0.is_empty(parent) {
            self.remove(parent);
        }
    }

    pub fn text(&self) -> String {
        self.0.text()
    }

    /// Whether it has neither a key nor a comment.
    pub fn is_blank(&self) -> bool {
        self.text().chars().all(|character| character.is_whitespace() || "{}".contains(character))
    }
}

pub fn dotted(path: &str) -> Vec<Step<'_>> {
    path.split('.').map(Step::Key).collect()
}

fn name(path: &[Step<'_>]) -> String {
    let step = |step: &Step<'_>| match step {
        Step::Key(key) => format!(".{key}"),
        Step::Index(index) => format!("[{index}]"),
    };
    path.iter().map(step).collect::<String>().trim_start_matches('.').into()
}
