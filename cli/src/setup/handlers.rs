//! Our entries among the hooks of a settings file.

use anyhow::Result;
use serde_json::{Value, json};

use super::document::Step::{Index, Key};
use super::document::{Document, Step};
use super::layout::Format;
use super::line::Verb;
use super::{HookLine, Invocation, Layout, Site};

const HOOKS: &str = "hooks";
const VERSION: &str = "version";

pub struct Handler {
    pub event: String,
    /// Its place in the event's list, and within the group there.
    pub index: usize,
    pub inner: Option<usize>,
    pub matcher: Option<String>,
    pub value: Value,
    pub invocation: Invocation,
    pub verb: Verb,
}

impl Handler {
    /// Whether the agent runs it, and waits for it, before every tool.
    pub fn covers(&self, event: &str) -> bool {
        self.event == event
            && matches!(self.matcher.as_deref(), None | Some("" | "*" | ".*"))
            && self.value.get("if").is_none()
            && self.value["async"] != true
    }

    fn path(&self) -> Vec<Step<'_>> {
        let mut path = vec![Key(HOOKS), Key(&self.event), Index(self.index)];
        path.extend(self.inner.into_iter().flat_map(|inner| [Key(HOOKS), Index(inner)]));
        path
    }
}

/// In the order of the file, for each event.
pub fn ours(layout: &Layout, settings: &Value) -> Vec<Handler> {
    let items = |list: &Value| list.as_array().cloned().unwrap_or_default().into_iter().enumerate();
    let mut found = Vec::new();
    for (event, list) in settings[HOOKS].as_object().into_iter().flatten() {
        for (index, entry) in items(list) {
            let matcher = entry.get("matcher").map(|matcher| matcher.as_str().unwrap_or("?").to_owned());
            let handlers: Vec<_> = match layout.format {
                Format::Grouped(_) => {
                    items(&entry[HOOKS]).map(|(inner, value)| (Some(inner), value)).collect()
                }
                _ => vec![(None, entry)],
            };
            found.extend(handlers.into_iter().filter_map(|(inner, value)| {
                let invocation = invocation(layout, &value)?;
                let (event, matcher, verb) = (event.clone(), matcher.clone(), invocation.verb()?);
                Some(Handler { event, index, inner, matcher, value, invocation, verb })
            }));
        }
    }
    found
}

fn invocation(layout: &Layout, handler: &Value) -> Option<Invocation> {
    let program = handler[layout.command_key].as_str().or(handler["exec"].as_str())?.to_owned();
    let Some(arguments) = handler["args"].as_array() else { return Some(Invocation::Shell(program)) };
    let arguments = arguments.iter().map(|word| word.as_str().map(str::to_owned));
    Some(Invocation::Words([Some(program)].into_iter().chain(arguments).collect::<Option<_>>()?))
}

/// Leaves one entry for each event that is wanted. One that is there keeps its place, since Codex
/// trusts a hook by its position.
pub fn put(document: &mut Document, site: &Site, line: &HookLine, wanted: &[(&str, Verb)]) -> Result<()> {
    let layout = site.layout;
    let mut kept: Vec<String> = Vec::new();
    let mut surplus = ours(layout, &document.value());
    surplus.retain(|handler| {
        let fits = wanted.iter().any(|(event, _)| handler.covers(event)) && !kept.contains(&handler.event);
        kept.extend(fits.then(|| handler.event.clone()));
        !fits
    });
    remove(document, &surplus);

    if layout.format == Format::Flat && document.get(&[Key(VERSION)]).is_none() {
        document.set(&[Key(VERSION)], &json!(1))?;
    }
    for &(event, verb) in wanted {
        let mut value = (layout.handler)(verb);
        match line.invocation(site, verb) {
            Invocation::Shell(text) => value[layout.command_key] = text.into(),
            Invocation::Words(words) => {
                (value[layout.command_key], value["args"]) = (json!(words[0]), json!(words[1..]))
            }
        }
        let present = ours(layout, &document.value()).into_iter().find(|handler| handler.event == event);
        let entry = match layout.format {
            Format::Grouped(Some(matcher)) if verb != Verb::Brief => {
                json!({"matcher": matcher, HOOKS: [value]})
            }
            Format::Grouped(_) => json!({HOOKS: [value]}),
            _ => value.clone(),
        };
        match present {
            Some(handler) => document.set(&handler.path(), &value)?,
            None => document.push(&[Key(HOOKS), Key(event)], &entry)?,
        }
    }
    Ok(())
}

pub fn take_out(document: &mut Document, layout: &Layout) {
    let handlers = ours(layout, &document.value());
    remove(document, &handlers);
    if layout.format == Format::Flat && !handlers.is_empty() && document.value() == json!({VERSION: 1}) {
        document.remove(&[Key(VERSION)]);
    }
}

fn remove(document: &mut Document, handlers: &[Handler]) {
    for handler in handlers.iter().rev() {
        let path = handler.path();
        let (entry, group) = path.split_at(3);
        let siblings = document.get(entry).and_then(|entry| Some(entry[HOOKS].as_array()?.len()));
        document.remove(if group.is_empty() || siblings == Some(1) { entry } else { &path });
    }
}
