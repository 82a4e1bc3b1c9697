use std::path::PathBuf;

use serde_json::Value;

use super::{Kind, Search};
use crate::setup::{Scope, Site};

type Test = fn(&Value) -> bool;

/// One key of the wrong type makes Claude Code drop the whole file. These are the commonest keys.
const TYPES: [(&str, &str, Test); 9] = [
    ("/permissions", "an object", Value::is_object),
    ("/permissions/allow", "a list", Value::is_array),
    ("/permissions/ask", "a list", Value::is_array),
    ("/permissions/deny", "a list", Value::is_array),
    ("/env", "an object", Value::is_object),
    ("/model", "text", Value::is_string),
    ("/disableAllHooks", "true or false", Value::is_boolean),
    ("/enabledPlugins", "an object", Value::is_object),
    ("/statusLine", "an object", Value::is_object),
];

pub fn claude_code(site: &Site, search: &mut Search<'_>) {
    let managed = managed_files(search);
    let mut layers = managed.clone();
    if site.scope != Scope::Managed {
        layers.extend(search.upwards(&[".claude/settings.local.json"]));
        layers.extend(search.files(&[Scope::Project, Scope::User]));
        search.forbid(&managed, "/allowManagedHooksOnly", true);
    }
    search.forbid(&layers, "/disableAllHooks", true);
    search.require_start_at_root();
    for (pointer, kind, fits) in TYPES {
        if search.own.pointer(pointer).is_some_and(|value| !fits(value)) {
            let (key, file) = (pointer[1..].replace('/', "."), site.file.display());
            search.add(
                Kind::Disabled,
                format_args!("Claude Code drops {file}, since {key} is not {kind}"),
                format_args!("correct {key} in {file}"),
            );
        }
    }
}

/// The one that wins comes first.
fn managed_files(search: &Search<'_>) -> Vec<PathBuf> {
    let main = search.files(&[Scope::Managed]);
    let entries = main.iter().filter_map(|file| file.with_extension("d").read_dir().ok()).flatten().flatten();
    let mut files: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "json"))
        .collect();
    files.sort_by(|a, b| b.cmp(a));
    [files, main].concat()
}
