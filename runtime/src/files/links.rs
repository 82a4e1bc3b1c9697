//! Follows symbolic links, and keeps every name that a path goes by on the way.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;

use super::path;

/// Linux gives up after as many.
const MOST_HOPS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Missing,
    Directory,
    /// A regular file.
    File {
        empty: bool,
    },
    /// A device, pipe or socket, or something that could not be examined.
    Other,
}

#[derive(Debug)]
pub struct LinkLoop;

#[derive(Debug)]
pub struct Resolved {
    /// The cleaned path, the path after each link, and the final one. Without repeats.
    pub forms: Vec<String>,
    /// Where the kernel ends up.
    pub real: String,
    pub kind: Kind,
    /// The last component is itself a link.
    pub is_link: bool,
}

impl Resolved {
    /// A path that cannot be looked at from here.
    pub fn elsewhere(path: &str) -> Self {
        let real = path::clean(path);
        Self { forms: vec![real.clone()], real, kind: Kind::Other, is_link: false }
    }
}

#[derive(Clone)]
enum Node {
    Plain(Kind),
    /// A regular file with several hard links, and its device and inode.
    Shared(Kind, (u64, u64)),
    Link(String),
}

/// Remembers what it has seen, so that a call examines each directory once.
#[derive(Default)]
pub struct Links {
    seen: BTreeMap<String, Node>,
}

impl Links {
    /// Resolves an absolute path, which need not exist.
    pub fn resolve(&mut self, written: &str) -> Result<Resolved, LinkLoop> {
        let cleaned = path::clean(written);
        let mut resolved = self.follow(written, vec![cleaned.clone()])?;
        // Some programs cancel `link/..` as text before the kernel sees it.
        if written.contains("..") && resolved.real != cleaned {
            let textual = self.follow(&cleaned, std::mem::take(&mut resolved.forms))?;
            resolved.forms = textual.forms;
        }
        Ok(resolved)
    }

    /// The names of an absolute path, the cleaned one first. A loop of links has only that.
    pub fn forms(&mut self, path: &str) -> Vec<String> {
        self.resolve(path).map_or_else(|LinkLoop| vec![path::clean(path)], |resolved| resolved.forms)
    }

    pub fn real(&mut self, path: &str) -> String {
        self.resolve(path).map_or_else(|LinkLoop| path::clean(path), |resolved| resolved.real)
    }

    /// Whether a link lies on the way from `directory`, which is real, down the plain names of `rest`.
    pub fn has_link_below(&mut self, directory: &str, rest: &str) -> bool {
        let whole = path::join(directory, rest);
        let ends = whole.bytes().enumerate().skip(directory.len() + 1).filter(|&(_, byte)| byte == b'/');
        let mut nodes = ends.map(|(at, _)| at).chain([whole.len()]).map(|end| self.node(&whole[..end]));
        matches!(nodes.find(|node| !matches!(node, Node::Plain(Kind::Directory))), Some(Node::Link(_)))
    }

    /// Where the entry itself is, even if it is a link.
    pub fn real_unless_link(&mut self, path: &str) -> String {
        match path.rsplit_once('/') {
            Some((parent, name)) if !matches!(name, "" | "." | "..") => path::join(&self.real(parent), name),
            _ => self.real(path),
        }
    }

    /// What tells the file at a real path from others, if it has other hard links.
    pub fn shared_identity(&mut self, real: &str) -> Option<(u64, u64)> {
        if let Node::Shared(_, identity) = self.node(real) { Some(identity) } else { None }
    }

    fn follow(&mut self, written: &str, mut forms: Vec<String>) -> Result<Resolved, LinkLoop> {
        let mut note = |form: String| {
            if !forms.contains(&form) {
                forms.push(form);
            }
        };
        let (mut real, mut kind, mut is_link) = (String::new(), Kind::Directory, false);
        let (mut left, mut at, mut hops) = (written.to_owned(), 0, 0);
        while at < left.len() {
            let component = left[at..].split('/').next().unwrap_or_default();
            at += component.len() + 1;
            // These two are links into a process's own directory.
            if component == ".." && matches!(&*real, "/proc/net" | "/dev/fd") {
                real = "/proc/self/fd".into();
            }
            path::push(&mut real, component);
            // A directory that is missing now may be made before `missing/../link` is opened.
            let is_worth_a_look = kind == Kind::Directory || component == "..";
            if matches!(component, "" | ".") || !is_worth_a_look {
                kind = if matches!(component, "" | ".") { kind } else { Kind::Missing };
                continue;
            }
            match self.node(&real) {
                Node::Plain(found) | Node::Shared(found, _) => kind = found,
                Node::Link(_) if hops == MOST_HOPS => return Err(LinkLoop),
                Node::Link(target) => {
                    let rest = left.get(at - 1..).unwrap_or_default();
                    is_link |= rest.is_empty();
                    real.truncate(if target.starts_with('/') { 0 } else { real.rfind('/').unwrap_or(0) });
                    (left, at, hops) = ([&target, rest].concat(), 0, hops + 1);
                    note(path::clean(&[&real, "/", &left].concat()));
                }
            }
        }
        if real.is_empty() {
            real.push('/');
        }
        note(real.clone());
        Ok(Resolved { forms, real, kind, is_link })
    }

    fn node(&mut self, path: &str) -> Node {
        if let Some(node) = self.seen.get(path) {
            return node.clone();
        }
        let node = examine(path);
        self.seen.insert(path.into(), node.clone());
        node
    }
}

fn examine(path: &str) -> Node {
    if path.is_empty() {
        return Node::Plain(Kind::Directory);
    }
    // These links would be read for this process, not for the one that is being judged.
    if path.len() > path::LONGEST
        || path.starts_with("/proc/")
        || path.starts_with("/dev/std")
        || path == "/dev/fd"
    {
        return Node::Plain(Kind::Other);
    }
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => Node::Plain(Kind::Directory),
        Ok(found) if found.is_file() => {
            let kind = Kind::File { empty: found.size() == 0 };
            if found.nlink() > 1 { Node::Shared(kind, (found.dev(), found.ino())) } else { Node::Plain(kind) }
        }
        Ok(found) if found.is_symlink() => match fs::read_link(path) {
            Ok(target) => Node::Link(target.to_string_lossy().into()),
            Err(_) => Node::Plain(Kind::Other),
        },
        Ok(_) => Node::Plain(Kind::Other),
        Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => Node::Plain(Kind::Other),
        Err(_) => Node::Plain(Kind::Missing),
    }
}
