//! Branches, tags, remote references and their logs.

use std::collections::{BTreeMap, BinaryHeap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use gix_hash::ObjectId;

use super::repository::once;
use super::{Error, MAX_FILE, Repository, Result, if_present, read_optional};

/// How much older than its ancestor a commit may claim to be, in seconds.
const CLOCK_SKEW: i64 = 24 * 60 * 60;

/// The branch that another one follows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Upstream {
    /// `.` for a local branch.
    pub remote: String,
    pub branch: String,
}

enum Target {
    Object(ObjectId),
    Reference(String),
}

impl Repository {
    /// The branch checked out, unless HEAD is detached.
    pub fn current_branch(&self) -> Result<Option<String>> {
        self.location.branch()
    }

    /// The branch that the remote's HEAD named when it was cloned.
    pub fn default_branch(&self, remote: &str) -> Result<Option<String>> {
        let prefix = format!("refs/remotes/{remote}/");
        Ok(match self.target(&format!("{prefix}HEAD"))? {
            Some(Target::Reference(name)) => name.strip_prefix(&prefix).map(String::from),
            _ => None,
        })
    }

    pub fn upstream(&self, branch: &str) -> Result<Option<Upstream>> {
        let setting = |name| self.setting(&format!("branch.{branch}.{name}"));
        Ok(setting("remote")?.zip(setting("merge")?).map(|(remote, merge)| Upstream {
            remote: remote.into(),
            branch: merge.strip_prefix("refs/heads/").unwrap_or(merge).into(),
        }))
    }

    pub fn is_tag(&self, name: &str) -> Result<bool> {
        Ok(self.target(&format!("refs/tags/{name}"))?.is_some())
    }

    pub fn is_branch(&self, name: &str) -> Result<bool> {
        Ok(self.target(&format!("refs/heads/{name}"))?.is_some())
    }

    pub fn stash_count(&self) -> Result<usize> {
        Ok(if self.target("refs/stash")?.is_some() { self.log("refs/stash")?.len().max(1) } else { 0 })
    }

    /// Whether another branch, remote branch or tag reaches the tip of `branch`. The branches in
    /// `also_deleted` do not count. A branch that does not exist is an [`Error::Revision`].
    pub fn is_merged(&self, branch: &str, also_deleted: &[&str]) -> Result<bool> {
        let tip = self.follow(&format!("refs/heads/{branch}"))?.ok_or(Error::Revision)?;
        let mut others = self.direct_references()?;
        for name in also_deleted.iter().chain([&branch]) {
            others.remove(&format!("refs/heads/{name}"));
        }
        let mut arrivals: Vec<ObjectId> = others.into_values().collect();
        let objects = self.objects()?;
        let oldest =
            objects.commit(tip)?.ok_or(Error::Damaged("branch"))?.1.seconds.saturating_sub(CLOCK_SKEW);
        let (mut seen, mut newest) = (HashSet::new(), BinaryHeap::new());
        while !arrivals.contains(&tip) {
            for id in arrivals.into_iter().filter(|&id| seen.insert(id)) {
                self.check_deadline()?;
                match objects.commit(id)? {
                    Some((tagged, _)) if tagged == tip => return Ok(true),
                    Some((_, commit)) if commit.seconds >= oldest => {
                        newest.push((commit.seconds, commit.parents))
                    }
                    _ => {}
                }
            }
            let Some((_, parents)) = newest.pop() else { return Ok(false) };
            arrivals = parents;
        }
        Ok(true)
    }

    /// The object that a full reference name leads to.
    pub(super) fn follow(&self, name: &str) -> Result<Option<ObjectId>> {
        let mut name = name.to_owned();
        for _ in 0..6 {
            match self.target(&name)? {
                Some(Target::Reference(next)) => name = next,
                Some(Target::Object(id)) => return Ok(Some(id)),
                None => return Ok(None),
            }
        }
        Err(Error::Damaged("reference"))
    }

    /// The values that a reference has had and why, newest first.
    pub(super) fn log(&self, name: &str) -> Result<Vec<(ObjectId, String)>> {
        let text = read_optional(&self.directory_of(name).join("logs").join(name), MAX_FILE)?;
        let text = text.unwrap_or_default();
        let entries = text.split(|&b| b == b'\n').rev().filter_map(|line| {
            let id = ObjectId::from_hex(line.split(|&b| b == b' ').nth(1)?).ok()?;
            Some((id, String::from_utf8_lossy(line.split(|&b| b == b'\t').nth(1).unwrap_or_default()).into()))
        });
        Ok(entries.collect())
    }

    fn directory_of(&self, name: &str) -> &Path {
        let own = ["refs/worktree/", "refs/bisect/"].iter().any(|prefix| name.starts_with(prefix));
        if own || !name.starts_with("refs/") { &self.location.git } else { &self.location.common }
    }

    fn target(&self, name: &str) -> Result<Option<Target>> {
        if self.setting("extensions.refstorage")?.is_some_and(|storage| storage != "files") {
            return Err(Error::Unsupported("references in a reftable"));
        }
        let is_special = name.ends_with("HEAD") && !name.contains('/');
        let is_sound =
            name.split('/').all(|part| !part.is_empty() && !part.starts_with('.') && part.len() < 256);
        if !is_sound || !(is_special || name.starts_with("refs/")) {
            return Ok(None);
        }
        let Some(text) = read_optional(&self.directory_of(name).join(name), MAX_FILE)? else {
            let packed = self.packed()?.find(|entry| entry.0 == name.as_bytes());
            return Ok(packed.and_then(|(_, hex)| ObjectId::from_hex(hex).ok()).map(Target::Object));
        };
        if let Some(next) = text.strip_prefix(b"ref:") {
            return Ok(Some(Target::Reference(String::from_utf8_lossy(next.trim_ascii()).into())));
        }
        let hex = text.split(u8::is_ascii_whitespace).next().unwrap_or_default();
        ObjectId::from_hex(hex).map(|id| Some(Target::Object(id))).map_err(|_| Error::Damaged("reference"))
    }

    /// Names and hexadecimal ids.
    fn packed(&self) -> Result<impl Iterator<Item = (&[u8], &[u8])>> {
        let text = once(&self.packed_refs, || {
            Ok(read_optional(&self.location.common.join("packed-refs"), MAX_FILE)?.unwrap_or_default())
        })?;
        let lines = gix_object::bstr::ByteSlice::lines(&text[..]).filter(|line| !line.starts_with(b"#"));
        Ok(lines
            .filter_map(|line| memchr::memchr(b' ', line).map(|space| (&line[space + 1..], &line[..space]))))
    }

    /// Every branch, remote branch and tag that is not merely another's alias.
    fn direct_references(&self) -> Result<BTreeMap<String, ObjectId>> {
        const KINDS: [&str; 3] = ["refs/heads/", "refs/remotes/", "refs/tags/"];
        let mut references: BTreeMap<String, ObjectId> = self
            .packed()?
            .filter(|(name, _)| KINDS.iter().any(|kind| name.starts_with(kind.as_bytes())))
            .filter_map(|(name, hex)| {
                Some((String::from_utf8_lossy(name).into(), ObjectId::from_hex(hex).ok()?))
            })
            .collect();
        let mut pending = KINDS.map(PathBuf::from).to_vec();
        while let Some(name) = pending.pop() {
            let directory = self.location.common.join(&name);
            for entry in if_present(&directory, fs::read_dir(&directory))?.into_iter().flatten().flatten() {
                self.check_deadline()?;
                let name = name.join(entry.file_name());
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    pending.push(name);
                } else if let Some(name) = name.to_str().filter(|name| !name.ends_with(".lock")) {
                    match self.target(name) {
                        Ok(Some(Target::Object(id))) => references.insert(name.into(), id),
                        _ => references.remove(name),
                    };
                }
            }
        }
        Ok(references)
    }
}
