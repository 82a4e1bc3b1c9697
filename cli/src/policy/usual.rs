//! Where `init` puts a policy.

use std::path::{Path, PathBuf};

use crate::agents::paths::variable;

pub const IN_PROJECT: &str = ".cyberboar/policy.yaml";

pub fn of_user(home: Option<&Path>) -> Option<PathBuf> {
    let moved = variable("XDG_CONFIG_HOME").filter(|directory| directory.is_absolute());
    Some(moved.or_else(|| Some(home?.join(".config")))?.join("cyberboar/policy.yaml"))
}

/// That of the project around `directory` if it has one, and otherwise the user's, which may not exist.
pub fn near(directory: &Path, home: Option<&Path>) -> Option<PathBuf> {
    directory
        .ancestors()
        .map(|root| root.join(IN_PROJECT))
        .find(|path| path.exists())
        .or_else(|| of_user(home))
}
