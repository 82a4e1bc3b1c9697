//! Turns the usual spellings of a revision into a commit.

use gix_hash::ObjectId;

use super::objects::Commit;
use super::{Error, Repository, Result};

impl Repository {
    /// Whether `text` names a commit: a branch, tag, remote branch or hash prefix, with `@{n}`, `@{u}`,
    /// `~n` and `^n`; or `@{-n}`. Dates and searches are [`Error::Unsupported`].
    pub fn is_revision(&self, text: &str) -> Result<bool> {
        match self.commit_of(text) {
            Err(Error::Revision) => Ok(false),
            outcome => outcome.map(|_| true),
        }
    }

    pub(super) fn commit_of(&self, text: &str) -> Result<Commit> {
        let (base, mut steps) = text.split_at(text.find(['~', '^']).unwrap_or(text.len()));
        let read = |id: ObjectId| {
            self.check_deadline()?;
            self.objects()?.commit(id)?.map(|found| found.1).ok_or(Error::Revision)
        };
        let mut commit = read(self.base(base)?)?;
        while !steps.is_empty() {
            if let Some(rest) =
                ["^{}", "^{commit}", "^{tree}"].iter().find_map(|peel| steps.strip_prefix(peel))
            {
                steps = rest;
                continue;
            }
            let after = steps.strip_prefix(['~', '^']).ok_or(Error::Unsupported("this kind of revision"))?;
            let (digits, rest) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
            let number: usize =
                if digits.is_empty() { 1 } else { digits.parse().map_err(|_| Error::Revision)? };
            let (times, parent) = if steps.starts_with('~') { (number, 1) } else { (number.min(1), number) };
            for _ in 0..times {
                commit = read(*commit.parents.get(parent - 1).ok_or(Error::Revision)?)?;
            }
            steps = rest;
        }
        Ok(commit)
    }

    fn base(&self, text: &str) -> Result<ObjectId> {
        let Some((name, selector)) = text.strip_suffix('}').and_then(|text| text.split_once("@{")) else {
            return self.named(text);
        };
        let branch = match name {
            "" | "@" | "HEAD" => self.current_branch()?,
            name => Some(name.to_owned()),
        };
        if ["u", "upstream"].iter().any(|word| selector.eq_ignore_ascii_case(word)) {
            let upstream = self.upstream(&branch.ok_or(Error::Revision)?)?.ok_or(Error::Revision)?;
            let name = match upstream.remote.as_str() {
                "." => format!("refs/heads/{}", upstream.branch),
                remote => format!("refs/remotes/{remote}/{}", upstream.branch),
            };
            return self.follow(&name)?.ok_or(Error::Revision);
        }
        let number: isize = selector.parse().map_err(|_| Error::Unsupported("this kind of revision"))?;
        if number < 0 {
            let log = self.log("HEAD")?;
            let mut left = log.iter().filter_map(|(_, why)| why.strip_prefix("checkout: moving from "));
            let earlier = left.nth(number.unsigned_abs() - 1).and_then(|rest| rest.split(' ').next());
            return self.named(earlier.ok_or(Error::Revision)?);
        }
        let name = match branch {
            Some(branch) if name.is_empty() => format!("refs/heads/{branch}"),
            _ => self.full_name(name)?.ok_or(Error::Revision)?.0,
        };
        self.log(&name)?.get(number.unsigned_abs()).map(|entry| entry.0).ok_or(Error::Revision)
    }

    fn named(&self, name: &str) -> Result<ObjectId> {
        if name.starts_with(":/") {
            return Err(Error::Unsupported("this kind of revision"));
        }
        match self.full_name(name)? {
            _ if name.is_empty() => Err(Error::Revision),
            Some((_, id)) if ObjectId::from_hex(name.as_bytes()).is_err() => Ok(id),
            _ => self.objects()?.complete(name),
        }
    }

    /// Tries git's prefixes in git's order.
    fn full_name(&self, name: &str) -> Result<Option<(String, ObjectId)>> {
        let name = if matches!(name, "" | "@") { "HEAD" } else { name };
        let prefixed =
            ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"].map(|to| format!("{to}{name}"));
        for candidate in prefixed.into_iter().chain([format!("refs/remotes/{name}/HEAD")]) {
            if let Some(id) = self.follow(&candidate)? {
                return Ok(Some((candidate, id)));
            }
        }
        Ok(None)
    }
}
