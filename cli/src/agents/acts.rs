//! Actions that the tools of several agents share.

use std::borrow::Cow;
use std::path::Path;

use cyberboar_runtime::{Action, Change, Edit, McpCall, McpNaming, Search, Verdict};

use super::Fields;
use super::bounds::MAX_ITEMS;
use super::paths::{collapse, is_file_url, trim};
use super::tools::{Actions, invalid};

pub type Paths<'a> = Vec<Cow<'a, str>>;

pub fn shell(input: Fields<'_>) -> Actions<'_> {
    Ok(vec![Action::shell(input.text("command")?)])
}

pub fn fetch(input: Fields<'_>) -> Actions<'_> {
    Ok(vec![Action::Fetch(input.text("url")?.into())])
}

/// Every text among the arguments, whatever the agent calls it.
pub fn query(input: Fields<'_>) -> Actions<'_> {
    Ok(input.keys().filter_map(|key| Some(Action::Query(input.value(key)?.as_str()?.into()))).collect())
}

pub fn reads(paths: Paths<'_>) -> Actions<'_> {
    Ok(paths.into_iter().map(Action::Read).collect())
}

pub fn lists(paths: Paths<'_>) -> Actions<'_> {
    Ok(paths.into_iter().map(Action::List).collect())
}

/// For a tool that shows a file's contents, but only the names in a directory.
pub fn views<'a>(paths: Paths<'a>, cwd: &str) -> Actions<'a> {
    let view = |path: Cow<'a, str>| {
        let place = locate(cwd, &path);
        // After `..` the agent and the kernel may mean different things.
        let is_directory = place.is_dir() && (!path.contains("..") || collapse(&place).is_dir());
        if is_directory { Action::List(path) } else { Action::Read(path) }
    };
    Ok(paths.into_iter().map(view).collect())
}

fn locate(cwd: &str, path: &str) -> std::path::PathBuf {
    match path.strip_prefix("~/") {
        Some(below) => std::env::home_dir().unwrap_or_default().join(below),
        None => Path::new(cwd).join(path),
    }
}

pub fn writes<'a>(paths: Paths<'a>, change: Change<'a>) -> Actions<'a> {
    Ok(paths.into_iter().map(|path| Action::Write { path, change: change.clone() }).collect())
}

pub fn content<'a>(input: Fields<'a>, key: &str) -> Result<Change<'a>, Verdict> {
    Ok(Change::Content(input.text(key)?.into()))
}

/// The keys are those of the old text, the new text, and the switch that replaces every occurrence.
pub fn edit<'a>(input: Fields<'a>, [old, new, all]: [&str; 3]) -> Result<Edit<'a>, Verdict> {
    Ok(Edit { old: input.text(old)?.into(), new: input.text(new)?.into(), replace_all: input.switch(all)? })
}

pub fn searches<'a>(roots: Paths<'a>, globs: &[&'a str]) -> Actions<'a> {
    if globs.len() > MAX_ITEMS {
        return Err(invalid(format!("the search has over {MAX_ITEMS} globs")));
    }
    let globs: Vec<_> = globs.iter().filter(|glob| !glob.is_empty()).map(|&glob| glob.into()).collect();
    let search = |path| Action::Search(Search { path, globs: globs.clone(), honours_ignore_files: true });
    Ok(roots.into_iter().map(search).collect())
}

/// The directory to which a glob's literal start leads; all of it, if it has no wildcard.
pub fn literal_start(pattern: &str) -> &str {
    match pattern.find(['*', '?', '[', '{']) {
        Some(wildcard) => pattern[..wildcard].rfind('/').map_or("", |slash| &pattern[..slash.max(1)]),
        None => pattern,
    }
}

/// Lists each root, and the directory to which the pattern leads from there.
pub fn glob<'a>(mut roots: Paths<'a>, pattern: &'a str) -> Actions<'a> {
    let literal = literal_start(pattern);
    if literal.starts_with('/') || literal == "~" || literal.starts_with("~/") {
        roots.push(literal.into());
    } else if !literal.is_empty() {
        let below: Vec<_> = roots.iter().map(|root| format!("{root}/{literal}").into()).collect();
        roots.extend(below);
    }
    lists(roots)
}

/// Lists or reads MCP resources. Without a server, the call reaches all of them.
pub fn resource<'a>(server: Option<Cow<'a, str>>, naming: McpNaming, input: Fields<'a>) -> Actions<'a> {
    let call = McpCall {
        server: server.filter(|server| !server.is_empty()),
        tool: None,
        server_naming: naming,
        tool_naming: McpNaming::default(),
        arguments: input.value("uri"),
    };
    let file = input.optional_text("uri")?.map(trim).filter(|uri| is_file_url(uri));
    Ok([Action::Mcp(call)].into_iter().chain(file.map(|uri| Action::Fetch(uri.into()))).collect())
}

/// As [`resource`], for an agent that names the server as it is configured.
pub fn named_resource(input: Fields<'_>) -> Actions<'_> {
    resource(input.optional_text("server")?.map(Cow::Borrowed), McpNaming::default(), input)
}
