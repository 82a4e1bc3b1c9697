//! The conditions that a rule may put on what it matches.

use std::fmt::Write;
use std::path::Path;

use super::{Hit, Review};
use crate::contents::{plan_losses, read_regular};
use crate::files::path;
use crate::judge::findings::Likelihood;
use crate::judge::pattern::Match;
use crate::packs::Condition;
use crate::shell::{Access, Shown, is_known};

pub(super) fn certain(holds: bool) -> Match {
    holds.then_some(Likelihood::Certain)
}

impl Review<'_, '_> {
    /// May add what it found to the hit's subject.
    pub(super) fn holds(&mut self, condition: Condition, hit: &mut Hit, file: Option<&str>) -> Match {
        if condition == Condition::PrivateKey {
            let bytes = read_regular(file?.as_ref(), 1 << 20).ok()?;
            return certain(memchr::memmem::find(&bytes, b"PRIVATE KEY").is_some());
        }
        if condition == Condition::ValuesAreRead {
            return certain(hit.run.is_none_or(|id| self.yields_values(id)));
        }
        let (effects, id) = (self.effects, hit.run?);
        let run = &effects.runs[id];
        let mut files = effects.files.iter().filter(|file| file.run == Some(id) && is_known(&file.path));
        match condition {
            Condition::LosesChanges => self.loses_changes(id, hit),
            Condition::HasStash => self.has_stash(run),
            Condition::UnmergedBranch => self.abandons_commits(run),
            Condition::DirtyWorktree => self.is_dirty_worktree(&files.next()?.path),
            Condition::ProtectedBranch => self.pushes_protected(run),
            Condition::Tag => self.pushes_tag(run),
            Condition::OutputIsRun => {
                certain(self.code_sources().any(|(_, upstream)| upstream.contains(&id)))
            }
            Condition::OutputIsShown => certain(self.is_shown(id)),
            Condition::TargetsSystem => {
                let is_in_system = |path: &str| {
                    self.is_system(path)
                        || ["/etc", "/boot", "/bin", "/sbin", "/lib", "/usr/lib"]
                            .contains(&path::parent(path))
                };
                certain(
                    files.any(|file| file.access != Access::List && is_in_system(&path::clean(&file.path))),
                )
            }
            Condition::MountsHost => certain(files.any(|file| {
                file.access == Access::Use
                    && ["/", "/etc", "/root", "/home", "/usr", "/var"].contains(&&*path::clean(&file.path))
            })),
            Condition::PlanLoses => plan_loses(
                &files
                    .find(|file| run.invocation.operands.iter().any(|plan| plan.text == file.written()))?
                    .path,
                hit,
            ),
            Condition::ManifestHoldsData => {
                let given = run.input.iter().map(|input| holds_data(&input.text));
                let read = files.filter(|file| file.access == Access::Read).map(|file| {
                    let bytes = read_regular(file.path.as_ref(), 16 << 20);
                    bytes.map_or(Some(Likelihood::Possible), |bytes| {
                        holds_data(&String::from_utf8_lossy(&bytes))
                    })
                });
                given.chain(read).max().unwrap_or(Some(Likelihood::Possible))
            }
            Condition::PrivateKey | Condition::ValuesAreRead => None,
        }
    }
}

/// Whether a Kubernetes manifest has an object that takes data with it.
fn holds_data(manifest: &str) -> Match {
    const KINDS: [&str; 5] =
        ["Namespace", "PersistentVolume", "CustomResourceDefinition", "StatefulSet", "Secret"];
    let mut kinds = manifest.split("kind").skip(1).map(|rest| rest.trim_start_matches([':', ' ', '"', '\'']));
    certain(kinds.any(|kind| KINDS.iter().any(|wanted| kind.starts_with(wanted))))
}

/// A plan that cannot be read, or is not made yet, might delete anything.
fn plan_loses(plan: &str, hit: &mut Hit) -> Match {
    let renderings = [plan.into(), format!("{plan}.json").into(), Path::new(plan).with_extension("json")];
    let Some(losses) = renderings.iter().find_map(|file| plan_losses(file).ok()) else {
        return Some(Likelihood::Possible);
    };
    let addresses: Vec<_> = losses.iter().map(|loss| loss.address.as_str()).collect();
    _ = write!(hit.subject, ", whose plan deletes or replaces {},", Shown(&addresses.join(", ")));
    certain(!losses.is_empty())
}
