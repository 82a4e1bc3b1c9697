//! The files that a hook needs: its policy, its log and its state directory.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use cyberboar_runtime::settings::Enforcement;
use jiff::{SignedDuration, Timestamp};
use rustix::fs::{Access, access};

use super::finding::{Level, Report};
use crate::files::{self, Regular};
use crate::policy::{self, Cache, Identity, Loaded, PolicyFile, Trust};
use crate::setup::{HookLine, Site};
use crate::signing::{Expiry, keys};
use crate::text::shell_word;

const EXPIRY_WARNING: SignedDuration = SignedDuration::from_hours(7 * 24);

/// The policy as the hook would load it, unless the hook would then deny every call. Writes nothing.
pub fn load_policy<'a>(path: &'a Path, line: &HookLine, site: &Site) -> Result<Loaded<'a>> {
    let key = line.pubkey.as_ref().map(|key| keys::read_public(key.as_ref())).transpose()?;
    let cache = line.state_directory(site).map(|state| Cache::read_only(&state));
    let trust = key.as_ref().map_or(Trust::Unsigned(cache), Trust::Key);
    let policy = policy::load(path, trust, &mut Identity::default())
        .map_err(|error| anyhow!(error.verdict(path).reason))?;
    policy.require_version().map_err(|denial| anyhow!(denial.reason))?;
    Ok(policy)
}

/// What to do about a policy that does not load, or whose signature or image is wanting.
pub fn remedy(path: &Path, line: &HookLine) -> String {
    let policy = shell_word(&path.to_string_lossy());
    match line.pubkey {
        None => format!("correct or restore the policy; cyberboar check {policy} says more"),
        // Only `pull` leaves a lock, and the signing key is not on such a machine.
        Some(_) if files::sibling(path, policy::LOCK).exists() => {
            "run cyberboar pull; if that is no help, have a new bundle signed for this hook's key".into()
        }
        Some(_) => format!(
            "if its text is right, sign it again: cyberboar sign --key KEY --serial N --expires 720h {policy}"
        ),
    }
}

pub fn check_policy(report: &mut Report<'_>, path: &Path, policy: &Loaded<'_>, line: &HookLine) {
    let sign = remedy(path, line);
    if let Expiry::At(time) = policy.expiry()
        && time.duration_since(Timestamp::now()) < EXPIRY_WARNING
    {
        report.add(
            Level::Warning,
            format_args!("the policy's signature expires at {time}, and then every call is blocked"),
            &sign,
        );
    }
    if policy.image().settings().enforcement == Enforcement::Monitor {
        report.add(
            Level::Warning,
            "the policy's rules are only logged",
            "when they are ready, remove `enforcement: monitor`",
        );
    }
    if let Some(notice) = policy.notice() {
        report.add(Level::Warning, notice, "accept the edit with cyberboar policy set, or undo it");
    }
    let state = line.state_directory(report.site);
    let can_write = |name| state.as_ref().is_some_and(|state| is_writable(&state.join(name), true));
    let state_fix = "make the state directory writable, or apply with another --state";
    let slow = |why| format!("the policy is compiled on every call, since {why}");
    match PolicyFile::open(path) {
        Ok(PolicyFile::Image(envelope)) if !envelope.has_known_body() => {
            report.add(
                Level::Warning,
                slow("another release made its image"),
                "make the image again with this release",
            );
        }
        Ok(PolicyFile::Yaml(_)) if policy.is_from_image() => {}
        Ok(PolicyFile::Yaml(_)) if line.pubkey.is_some() => {
            report.add(Level::Warning, slow("it has no matching signed image"), &sign)
        }
        Ok(PolicyFile::Yaml(_)) if !can_write("images") => {
            report.add(Level::Warning, slow("its image cannot be cached"), state_fix)
        }
        _ => {}
    }
    if policy.image().settings().tripwire.is_some() && !can_write("sessions") {
        report.add(Level::Problem, "the tripwire cannot keep its counts", state_fix);
    }
}

pub fn check_log(report: &mut Report<'_>, line: &HookLine) {
    let Some(log) = line.audit.as_ref().map(PathBuf::from) else { return };
    if !is_writable(&log, false) {
        let problem =
            format_args!("every call is blocked because the audit log {} cannot be written", log.display());
        report.add(
            Level::Problem,
            problem,
            "let this user append to that file, or apply with another --audit",
        );
    }
    // A project's settings could otherwise have a trial append to any file of the user's.
    let mut start = Vec::new();
    _ = Regular::open(&log).and_then(|opened| opened.file.take(2).read_to_end(&mut start));
    let is_named_log = log.extension().is_some_and(|ending| ending == "jsonl" || ending == "log");
    if report.site.scope.is_in_project() && !is_named_log && start != b"{\"" {
        report.add(
            Level::Problem,
            format_args!("{} does not look like an audit log", log.display()),
            "apply with an --audit that ends in .jsonl",
        );
    }
}

/// Whether the file or directory can be written, or else made.
fn is_writable(path: &Path, is_directory: bool) -> bool {
    let Some(nearest) = path.ancestors().find(|path| path.symlink_metadata().is_ok()) else { return false };
    path.is_absolute()
        && nearest.is_dir() == (is_directory || nearest != path)
        && access(nearest, Access::WRITE_OK).is_ok()
}
