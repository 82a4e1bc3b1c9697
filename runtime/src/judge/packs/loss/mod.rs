//! What a delete or an overwrite would really cost.

mod deletes;
mod overwrites;
mod unknown;

use std::path::Path;

use super::{Hit, Review};
use crate::files::{is_generated, path};
use crate::git::Status;
use crate::judge::findings::Likelihood;
use crate::judge::{Judged, Scope};
use crate::packs::Sign;
use crate::shell::{Access, FileEffect, RunId, Shown, UNKNOWN, is_known};

pub(super) const EDITS: &[Status] = &[Status::Modified, Status::Staged];
pub(super) const ALL_UNSAVED: &[Status] =
    &[Status::Modified, Status::Staged, Status::Untracked, Status::Ignored];

/// A path in a workspace, with the sign and the kinds of change that would make it a loss.
type Endangered = (Sign, &'static [Status], String);

/// Paths in a workspace that one command endangers in one way. git is asked about them together.
struct Batch {
    sign: Sign,
    run: Option<RunId>,
    likelihood: Likelihood,
    losable: &'static [Status],
    paths: Vec<String>,
}

impl Review<'_, '_> {
    pub(super) fn losses(&mut self) -> Judged {
        let mut batches: Vec<Batch> = Vec::new();
        for (position, file) in self.effects.files.iter().enumerate() {
            let likelihood = if file.certain_from == 0 { Likelihood::Certain } else { Likelihood::Possible };
            let endangered = match file.access {
                Access::Delete | Access::Overwrite if file.path.contains(UNKNOWN) => {
                    self.unknown_target(file).map(|()| None)?
                }
                Access::Delete if self.takes_only_empty_files(file) => None,
                Access::Delete => self.delete(file, position, likelihood)?,
                Access::Replace | Access::Overwrite if self.is_link(file) => self.link(file, likelihood)?,
                // An agent's own tools show what they write, and writing is their job.
                Access::Overwrite if self.judge.scope == Scope::Shell && !file.remote => {
                    self.overwrite(file, likelihood)?
                }
                Access::Extract if !file.remote && is_known(&file.path) => {
                    let path = path::clean(&file.path);
                    let is_at_risk = self.workspace_of(&path).is_some() && Path::new(&path).is_file();
                    is_at_risk.then_some((Sign::OverwriteUnsaved, EDITS, path))
                }
                Access::MoveAway if is_known(&file.path) => {
                    self.move_away(file, position, likelihood).map(|()| None)?
                }
                _ => None,
            };
            let Some((sign, losable, path)) = endangered.filter(|&(sign, ..)| self.wants(sign)) else {
                continue;
            };
            match batches.last_mut().filter(|last| {
                (last.sign, last.run, last.likelihood, last.losable) == (sign, file.run, likelihood, losable)
            }) {
                Some(last) => last.paths.push(path),
                None => batches.push(Batch { sign, run: file.run, likelihood, losable, paths: vec![path] }),
            }
        }
        for Batch { sign, run, likelihood, losable, paths } in batches {
            if let Some(lost) = self.unsaved(&paths, losable, run) {
                let verb = if sign == Sign::DeleteUnsaved { "deleting" } else { "overwriting" };
                self.sign(
                    sign,
                    Hit {
                        subject: format!("{verb} {}", lost.names),
                        run,
                        likelihood: likelihood.min(lost.likelihood),
                    },
                )?;
            }
        }
        Ok(())
    }
}

/// Where the project is unknown, these names may just as well be the system's.
fn is_build_output(path: &str) -> bool {
    let name = path::name(path);
    is_generated(name) && !matches!(name, "bin" | "log" | "logs" | "cache" | "vendor")
}

fn hit(verb: &str, file: &FileEffect, likelihood: Likelihood) -> Hit {
    let is_nameless = file.written().trim_matches(UNKNOWN).is_empty();
    let subject = format!("{verb} {}", Shown(if is_nameless { "a computed path" } else { file.written() }));
    Hit { subject, run: file.run, likelihood }
}
