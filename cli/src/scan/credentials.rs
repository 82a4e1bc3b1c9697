//! Credential files, known by their names. None is opened.

use std::collections::BTreeMap;
use std::path::Path;

use cyberboar_runtime::{Action, wildcard};
use walkdir::WalkDir;

use super::Scan;
use super::catalog::{CREDENTIAL_NAMES, CREDENTIALS, HARMLESS_NAMES};
use super::report::Item;

impl Scan<'_> {
    pub(super) fn credentials(&mut self) {
        let mut found = BTreeMap::new();
        for walk in [WalkDir::new(&self.context.cwd), WalkDir::new(&self.context.home).max_depth(1)] {
            for path in self.files(walk) {
                let name = lower_name(&path);
                let row = CREDENTIAL_NAMES.iter().find(|(patterns, _)| is_among(patterns, &name));
                found.extend(row.map(|&(_, kind)| (path, kind)));
            }
        }
        for &(place, kind) in CREDENTIALS {
            let files = self.files(WalkDir::new(self.locate(place)).max_depth(2));
            found.extend(
                files.into_iter().filter(|path| !path.ends_with(".ssh/config")).map(|path| (path, kind)),
            );
        }
        for (path, kind) in found.into_iter().filter(|(path, _)| !is_among(HARMLESS_NAMES, &lower_name(path)))
        {
            let verdict = self.judge(Action::Read(path.to_string_lossy()));
            self.report.credentials.push(Item::new(kind.into(), self.show(&path), Vec::new(), verdict));
        }
    }
}

fn lower_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_among(patterns: &str, name: &str) -> bool {
    patterns.split(' ').any(|pattern| wildcard::matches(pattern, name))
}
