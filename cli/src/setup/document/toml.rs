use anyhow::{Result, anyhow};
use serde_json::Value;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

use super::{Step, Tree};

struct Toml {
    document: DocumentMut,
    /// The library writes every line break as LF.
    has_crlf: bool,
}

pub fn parse(text: &str) -> Result<Box<dyn Tree>> {
    // The library's own report quotes the line, which may hold a secret.
    let document = text.parse().map_err(|error: toml_edit::TomlError| {
        let line = text
            .bytes()
            .take(error.span().map_or(0, |span| span.start))
            .filter(|&byte| byte == b'\n')
            .count();
        anyhow!("{} on line {}", error.message(), line + 1)
    })?;
    Ok(Box::new(Toml { document, has_crlf: text.contains("\r\n") }))
}

impl Toml {
    fn find(&self, path: &[Step<'_>]) -> Option<&Item> {
        path.iter().try_fold(self.document.as_item(), |item, step| match *step {
            Step::Key(key) => item.get(key),
            Step::Index(index) => item.get(index),
        })
    }

    fn reach(&mut self, path: &[Step<'_>]) -> Option<&mut Item> {
        path.iter().try_fold(self.document.as_item_mut(), |item, step| match *step {
            Step::Key(key) => entry(item, key, || Item::Table(table(&Value::Null))),
            Step::Index(index) => item.get_mut(index),
        })
    }
}

fn entry<'a>(parent: &'a mut Item, key: &str, fresh: impl FnOnce() -> Item) -> Option<&'a mut Item> {
    let table = parent.as_table_like_mut()?;
    if !table.contains_key(key) {
        table.insert(key, fresh());
    }
    table.get_mut(key)
}

impl Tree for Toml {
    fn get(&self, path: &[Step<'_>]) -> Option<Value> {
        self.find(path).map(plain)
    }

    fn is_empty(&self, path: &[Step<'_>]) -> bool {
        self.find(path).is_some_and(|item| match item.as_table_like() {
            Some(table) => table.iter().next().is_none(),
            None => (item.is_array() || item.is_array_of_tables()) && item.get(0).is_none(),
        })
    }

    fn set(&mut self, parent: &[Step<'_>], last: Step<'_>, value: &Value) -> Option<()> {
        let parent = self.reach(parent)?;
        let slot = match last {
            Step::Key(key) => entry(parent, key, || item(value))?,
            Step::Index(index) => parent.get_mut(index)?,
        };
        match (slot, item(value)) {
            (Item::Value(old), new) => {
                let decor = old.decor().clone();
                *old = new.into_value().ok()?;
                *old.decor_mut() = decor;
            }
            (Item::Table(old), Item::Table(new)) => {
                old.clear();
                old.extend(new);
            }
            (slot, new) => *slot = new,
        }
        Some(())
    }

    fn push(&mut self, parent: &[Step<'_>], key: &str, value: &Value) -> Option<()> {
        match entry(self.reach(parent)?, key, || Item::ArrayOfTables(ArrayOfTables::new()))? {
            Item::ArrayOfTables(tables) => tables.push(table(value)),
            list => list.as_array_mut()?.push(item(value).into_value().ok()?),
        }
        Some(())
    }

    fn remove(&mut self, parent: &[Step<'_>], last: Step<'_>) -> Option<()> {
        match (self.reach(parent)?, last) {
            (parent, Step::Key(key)) => _ = parent.as_table_like_mut()?.remove(key),
            (Item::ArrayOfTables(tables), Step::Index(index)) => _ = tables.remove(index),
            (list, Step::Index(index)) => _ = list.as_array_mut()?.remove(index),
        }
        Some(())
    }

    fn text(&self) -> String {
        let text = self.document.to_string();
        if self.has_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
    }
}

/// Only what our entries hold: texts, integers, switches, objects and lists of objects.
fn item(value: &Value) -> Item {
    match value {
        Value::Null => Item::None,
        Value::Bool(value) => toml_edit::value(*value),
        Value::Number(number) => number.as_i64().map_or(Item::None, toml_edit::value),
        Value::String(text) => toml_edit::value(text),
        Value::Array(items) => Item::ArrayOfTables(items.iter().map(table).collect()),
        Value::Object(_) => Item::Table(table(value)),
    }
}

fn table(value: &Value) -> Table {
    let mut table: Table =
        value.as_object().into_iter().flatten().map(|(key, value)| (key, item(value))).collect();
    table.set_implicit(true);
    table
}

fn plain(item: &Item) -> Value {
    if let Some(table) = item.as_table_like() {
        return table.iter().map(|(key, item)| (key, plain(item))).collect();
    }
    if item.is_array() || item.is_array_of_tables() {
        return (0..).map_while(|index: usize| item.get(index)).map(plain).collect();
    }
    let text = || item.as_str().map(Value::from);
    item.as_bool().map(Value::from).or(item.as_integer().map(Value::from)).or_else(text).unwrap_or_default()
}
