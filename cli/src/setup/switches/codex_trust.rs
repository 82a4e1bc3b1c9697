//! Codex runs a user's or project's hook only if `config.toml` holds its hash, and says nothing otherwise.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Kind, Search};
use crate::setup::document::Document;
use crate::setup::document::Step::{self, Key};
use crate::setup::handlers::{self, Handler};
use crate::setup::line::Verb;
use crate::setup::{Change, Scope, Site, change};
use crate::text::hex;

const CONFIG: &str = "config.toml";
const TOP_LEVEL_KEYS: [&str; 2] = ["hooks", "description"];

pub fn codex(site: &Site, search: &mut Search<'_>) {
    let (managed, own_config) = (search.files(&[Scope::Managed]), search.in_own_directory(CONFIG));
    let layers = [managed.clone(), search.upwards(&[".codex/config.toml"]), own_config.clone()].concat();
    search.forbid(&layers, "/features/hooks", false);
    search.forbid_bash_env(&search.in_own_directory(".env"));
    if site.scope == Scope::Managed {
        return;
    }
    search.forbid(&managed, "/allow_managed_hooks_only", true);
    let own = search.own.clone();
    for key in own
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, _)| key)
        .filter(|key| !TOP_LEVEL_KEYS.contains(&key.as_str()))
    {
        search.disabled_by(&format!("the unknown key {key:?}"), &site.file);
    }

    let Some(config_file) = own_config.first() else { return };
    let config = search.read(config_file);
    let level = |root: &Path| config["projects"][&*root.to_string_lossy()].get("trust_level").cloned();
    let trust_level = level(&site.places.project).or_else(|| level(site.places.repository()));
    if site.scope == Scope::Project && trust_level.is_none_or(|level| level != "trusted") {
        let root = site.places.project.display();
        search.add(
            Kind::Waiting,
            format_args!("Codex does not trust {root}, so it skips the project's hooks"),
            "start codex there, and trust the folder",
        );
    }
    let mut untrusted = None;
    for handler in handlers::ours(site.layout, &own) {
        let state = &config["hooks"]["state"][key(site, &handler.event, handler.index, handler.inner)];
        if state["enabled"] == false && handler.verb == Verb::Hook {
            search.disabled_by("enabled = false under hooks.state", config_file);
        }
        if state["trusted_hash"] != hash(&handler) && untrusted != Some(Verb::Hook) {
            untrusted = Some(handler.verb);
        }
    }
    let fix = "run cyberboar doctor --fix, or review it under /hooks in codex";
    match untrusted {
        Some(Verb::Hook) => search.add(
            Kind::Untrusted,
            "Codex has not been told to trust this hook, and skips it without a word",
            fix,
        ),
        Some(verb) => search.add(
            Kind::Partial,
            format_args!("Codex has not been told to trust `cyberboar {}`", verb.name()),
            fix,
        ),
        None => {}
    }
}

/// Records trust in our entries in `hooks`, the text of the site's file, and in nothing else.
pub fn trust(site: &Site, hooks: Option<&str>) -> Result<Change> {
    let ours = handlers::ours(site.layout, &Document::parse(&site.file, hooks, true)?.value());
    edit_config(site, |config| {
        ours.iter().try_for_each(|handler| {
            let key = key(site, &handler.event, handler.index, handler.inner);
            config.set(&[&state(&key)[..], &[Key("trusted_hash")]].concat(), &hash(handler).into())
        })
    })
}

/// Drops the trust in the entries that `removal` takes out, and moves that of the user's own hooks to their
/// new positions. Otherwise Codex would skip those from then on.
pub fn forget(site: &Site, removal: &Change) -> Result<Change> {
    let keys = |text: &Option<String>| {
        let settings = Document::parse(&site.file, text.as_deref(), true)?.value();
        let ours = handlers::ours(site.layout, &settings);
        let ours: Vec<_> =
            ours.iter().map(|handler| key(site, &handler.event, handler.index, handler.inner)).collect();
        let mut theirs = Vec::new();
        for (event, groups) in settings["hooks"].as_object().into_iter().flatten() {
            for (index, group) in groups.as_array().into_iter().flatten().enumerate() {
                let size = group["hooks"].as_array().map_or(0, Vec::len);
                theirs.extend(
                    (0..size)
                        .map(|inner| key(site, event, index, Some(inner)))
                        .filter(|key| !ours.contains(key)),
                );
            }
        }
        anyhow::Ok((ours, theirs))
    };
    let ((ours, before), (_, after)) = (keys(&removal.old)?, keys(&removal.new)?);
    edit_config(site, |config| {
        let moves = before.iter().zip(&after).filter(|(old, new)| old != new);
        let moved: Vec<_> = moves.map(|(old, new)| (old, new, config.get(&state(old)))).collect();
        ours.iter().chain(moved.iter().map(|(old, ..)| *old)).for_each(|key| config.remove(&state(key)));
        moved
            .iter()
            .try_for_each(|(_, new, value)| value.iter().try_for_each(|value| config.set(&state(new), value)))
    })
}

fn state(key: &str) -> [Step<'_>; 3] {
    [Key("hooks"), Key("state"), Key(key)]
}

fn edit_config(site: &Site, edit: impl FnOnce(&mut Document) -> Result<()>) -> Result<Change> {
    let path =
        site.layout.own_directory(&site.places).context("there is no home directory; set HOME")?.join(CONFIG);
    let old = change::read(&path)?;
    let mut config = Document::parse(&path, old.as_deref(), true)?;
    let before = config.value();
    edit(&mut config).with_context(|| format!("cannot change {}", path.display()))?;
    let new =
        if config.value() == before { old.clone() } else { (!config.is_blank()).then(|| config.text()) };
    Ok(Change { path, old, new, backs_up: true })
}

fn key(site: &Site, event: &str, index: usize, inner: Option<usize>) -> String {
    // Codex resolves a directory that a variable names, and takes the usual one as it is.
    let moved = site.scope == Scope::User && crate::agents::paths::variable("CODEX_HOME").is_some();
    let real = site.file.parent().and_then(|directory| directory.canonicalize().ok()).filter(|_| moved);
    let file = real.map_or(site.file.clone(), |directory| directory.join("hooks.json"));
    format!("{}:{}:{}:{}", file.display(), snake_case(event), index, inner.unwrap_or(0))
}

fn hash(handler: &Handler) -> String {
    let mut value = handler.value.clone();
    value["async"] = (value["async"] == true).into();
    let mut identity = json!({"event_name": snake_case(&handler.event), "hooks": [value]});
    if let Some(matcher) = &handler.matcher {
        identity["matcher"] = Value::from(matcher.as_str());
    }
    identity.sort_all_objects();
    format!("sha256:{}", hex(&Sha256::digest(identity.to_string())))
}

fn snake_case(event: &str) -> String {
    let letter = |c: char| c.is_uppercase().then_some('_').into_iter().chain(c.to_lowercase());
    event.chars().flat_map(letter).collect::<String>().trim_start_matches('_').into()
}
