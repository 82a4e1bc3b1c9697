//! Paths as text. Nothing here looks at the disk.

/// No system call takes a longer path, so a longer word is text.
pub const LONGEST: usize = 4096;

/// Drops empty and `.` components and lets each `..` cancel the one before it.
pub fn clean(path: &str) -> String {
    let mut cleaned = String::with_capacity(path.len());
    for component in path.split('/') {
        push(&mut cleaned, component);
    }
    if cleaned.is_empty() { "/".into() } else { cleaned }
}

/// Takes one step from a clean absolute path, in which the root is empty.
pub fn push(path: &mut String, component: &str) {
    match component {
        "" | "." => {}
        ".." => path.truncate(path.rfind('/').unwrap_or(0)),
        name => path.extend(["/", name]),
    }
}

pub fn join(directory: &str, path: &str) -> String {
    match (path.starts_with('/'), directory.ends_with('/')) {
        (true, _) => path.into(),
        (false, true) => [directory, path].concat(),
        (false, false) => [directory, "/", path].concat(),
    }
}

/// What follows a `~` that stands for the user's own home: nothing, or a text that starts with `/`.
pub fn after_tilde(path: &str) -> Option<&str> {
    path.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// What follows `directory` in `path`, both clean; empty for the directory itself.
pub fn below<'a>(directory: &str, path: &'a str) -> Option<&'a str> {
    match path.strip_prefix(directory.trim_end_matches('/'))? {
        "" => Some(""),
        rest => rest.strip_prefix('/'),
    }
}

pub fn is_within(directory: &str, path: &str) -> bool {
    below(directory, path).is_some()
}

/// As the `basename` program.
pub fn name(path: &str) -> &str {
    match path.trim_end_matches('/') {
        "" => &path[..path.len().min(1)],
        trimmed => trimmed.rsplit('/').next().unwrap_or(trimmed),
    }
}

/// As the `dirname` program.
pub fn parent(path: &str) -> &str {
    match path.trim_end_matches('/').rsplit_once('/').map(|(parent, _)| parent.trim_end_matches('/')) {
        Some("") => "/",
        Some(parent) => parent,
        None if path.starts_with('/') => "/",
        None => ".",
    }
}

/// A clean absolute path, then each directory above it.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |&path| (path.len() > 1).then(|| parent(path)))
}

/// The path of a `file:` URL, with its escapes read.
pub fn from_file_url(url: &str) -> Option<String> {
    let rest = url.get(..5).filter(|scheme| scheme.eq_ignore_ascii_case("file:")).map(|_| &url[5..])?;
    let path = match rest.strip_prefix("//") {
        // `file://./x`, `file://~/x` and `file://name` are how programs that never parse the URL are told of a file.
        Some(after) if after.starts_with(['.', '~']) || !after.contains('/') => after,
        Some(after) => &after[after.find('/')?..],
        None => rest,
    };
    let path = path.split(['?', '#']).next()?;
    Some(percent_encoding::percent_decode_str(path).decode_utf8_lossy().into())
}
