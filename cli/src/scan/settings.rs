//! Agents' settings files.

use std::path::Path;

use serde_json::Value;

use super::catalog::{RISKY_SETTINGS, SETTINGS};
use super::report::Item;
use super::{Scan, servers};

/// Claude Code keeps its history of projects in the same file as its servers.
const MAX_JSON: usize = 64 << 20;
const MAX_TOML: usize = 2 << 20;

impl Scan<'_> {
    pub(super) fn settings(&mut self) {
        for &(place, key) in SETTINGS {
            let path = self.locate(place);
            let Some(document) = self.document(&path) else { continue };
            let for_this_project = &document["projects"][&*self.context.cwd.to_string_lossy()];
            for holder in [&document, for_this_project] {
                let servers = holder.pointer(&format!("/{key}")).and_then(Value::as_object);
                servers.into_iter().flatten().for_each(|(name, server)| self.server(name, server, &path));
            }
            let mut risks = risks(&document);
            risks.extend(servers::inline_credentials(&document["env"]).map(|risk| format!("env: {risk}")));
            for risk in risks {
                self.report.settings.push(Item::new(risk, self.show(&path), Vec::new(), None));
            }
        }
    }

    /// A parser's own message could quote a secret, so only the line is given.
    fn document(&mut self, path: &Path) -> Option<Value> {
        let is_toml = path.extension().is_some_and(|extension| extension == "toml");
        let text = self.read(path, if is_toml { MAX_TOML } else { MAX_JSON })?;
        crate::agents::check_values(text.as_bytes()).map_err(|error| self.problem(path, error)).ok()?;
        let parsed = if is_toml {
            toml_edit::de::from_str(&text).map_err(|error| ("TOML", error.span().unwrap_or_default().start))
        } else {
            jsonc_parser::parse_to_serde_value(&text, &Default::default())
                .map_err(|error| ("JSON", error.range().start))
        };
        let fail = |(format, at): (&str, usize)| {
            let line = 1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count();
            self.problem(path, format_args!("not valid {format} at line {line}"));
        };
        parsed.map_err(fail).ok()
    }
}

fn risks(document: &Value) -> Vec<String> {
    let risky = RISKY_SETTINGS.iter().filter(|(pointer, values, _)| {
        let Some(found) = document.pointer(pointer) else { return false };
        let is_risky = |value: &Value| values.contains(&value.as_str().unwrap_or(&value.to_string()));
        found.as_array().map_or(std::slice::from_ref(found), Vec::as_slice).iter().any(is_risky)
    });
    risky.map(|(pointer, _, why)| format!("{} {why}", pointer[1..].replace('/', "."))).collect()
}
