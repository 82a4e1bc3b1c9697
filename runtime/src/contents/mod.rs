//! Looks inside files that a command acts on: archives, patches and Terraform plans.

mod archive;
pub mod envelope;
mod file;
mod patch;
mod plan;
#[cfg(test)]
mod tests;
mod zip;

pub use archive::{Member, MemberKind, Unlistable, archive_members};
pub use file::{open_regular, read_lines, read_regular, read_start};
pub use patch::{PatchedPath, patched_paths};
pub use plan::{Loss, PlanError, PlannedLoss, plan_losses};
