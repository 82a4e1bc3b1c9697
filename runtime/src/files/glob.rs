//! Expands a shell wildcard against the disk.

use std::fs;
use std::time::Instant;

use super::path;
use crate::fold::fold;
use crate::wildcard;

/// The most paths that one wildcard, or one search for names, may give.
pub const MOST_MATCHES: usize = 100_000;

#[derive(Clone, Copy)]
pub struct Options {
    pub dot_files: bool,
    pub case_blind: bool,
    pub deadline: Instant,
}

/// The paths that `pattern` matches from `directory`, spelled as the shell would and sorted.
/// `None` if there are too many, or time ran out.
pub fn expand(pattern: &str, directory: &str, options: Options) -> Option<Vec<String>> {
    let mut found = vec![String::new()];
    let components: Vec<&str> = pattern.split('/').collect();
    for (index, &component) in components.iter().enumerate() {
        let is_last = index + 1 == components.len();
        let separator = if is_last { "" } else { "/" };
        let mut next = Vec::new();
        if let Some(name) = wildcard::literal(component) {
            next.extend(found.iter().map(|prefix| [prefix, &*name, separator].concat()));
            next.retain(|spelled| !is_last || fs::symlink_metadata(path::join(directory, spelled)).is_ok());
        } else {
            // zsh always lets `**/` cross directories, and bash does under `globstar`.
            let crosses = matches!(component, "**" | "***");
            if crosses && !is_last {
                next.clone_from(&found);
            }
            while let Some(prefix) = found.pop() {
                for (name, is_directory) in names(&path::join(directory, &prefix), component, options) {
                    if crosses && is_directory {
                        found.push([&prefix, &*name, "/"].concat());
                    }
                    next.push([&prefix, &*name, separator].concat());
                }
                if next.len() > MOST_MATCHES || Instant::now() > options.deadline {
                    return None;
                }
            }
        }
        found = next;
    }
    found.sort();
    Some(found)
}

fn names(directory: &str, pattern: &str, options: Options) -> impl Iterator<Item = (String, bool)> {
    let shows_dot_files = options.dot_files || pattern.starts_with('.') || pattern.starts_with("\\.");
    fs::read_dir(directory).into_iter().flatten().flatten().filter_map(move |entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        let fits = wildcard::matches(pattern, &name)
            || options.case_blind && wildcard::matches(&fold(pattern), &fold(&name));
        (fits && (shows_dot_files || !name.starts_with('.')))
            .then(|| (name, entry.file_type().is_ok_and(|kind| kind.is_dir())))
    })
}
