//! What agents do to a path between the hook and the file system.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

use cyberboar_runtime::Verdict;
use percent_encoding::percent_decode_str;

use super::tools::invalid;
use crate::text::excerpt;

/// For an agent that expands no `~`. It is also read as home, which is what the model meant.
pub fn literal(path: &str) -> Vec<Cow<'_, str>> {
    match path.strip_prefix('~') {
        None => vec![path.into()],
        Some(rest) if rest.is_empty() || rest.starts_with('/') => {
            vec![path.into(), format!("./{path}").into()]
        }
        Some(_) => vec![format!("./{path}").into()],
    }
}

/// As [`literal`], for an agent that takes `file:` URIs too.
pub fn literal_or_uri(path: &str) -> Vec<Cow<'_, str>> {
    let mut readings = literal(path);
    // An editor reaches its own files under other schemes as well, such as `vscode-remote://host/path`.
    let after_scheme = path.split_once(':').filter(|(scheme, rest)| {
        rest.starts_with('/')
            && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
    });
    if let Some((_, rest)) = after_scheme {
        let rest = rest.strip_prefix("//").map_or(rest, |host| &host[host.find('/').unwrap_or(host.len())..]);
        let named = rest.split(['?', '#']).next().filter(|named| !named.is_empty());
        readings = vec![percent_decode_str(named.unwrap_or("/")).decode_utf8_lossy()];
    }
    readings
}

pub fn is_file_url(text: &str) -> bool {
    text.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("file:"))
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// White space, to JavaScript.
pub fn is_space(character: char) -> bool {
    character == '\u{feff}' || (character.is_whitespace() && character != '\u{85}')
}

/// The directory in which a command starts, when the model may name one.
pub fn directory<'a>(base: &'a str, named: Option<&'a str>) -> Result<Cow<'a, str>, Verdict> {
    let Some(named) = named.filter(|named| !named.is_empty()) else { return Ok(base.into()) };
    let joined = Path::new(base).join(named);
    let collapsed = collapse(&joined);
    if named.contains("..")
        && joined.canonicalize().is_ok_and(|real| collapsed.canonicalize().ok() != Some(real))
    {
        let named = excerpt(named);
        return Err(invalid(format!("the directory {named} has `..` after a link; name it without `..`")));
    }
    Ok(collapsed.to_string_lossy().into_owned().into())
}

/// Takes `.` and `..` out as text.
pub fn collapse(path: &Path) -> PathBuf {
    let mut collapsed = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir if path.is_absolute() => _ = collapsed.pop(),
            _ => collapsed.push(component),
        }
    }
    collapsed
}

/// A directory that the agent names in the hook's environment.
pub fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
