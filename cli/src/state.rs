//! The state directory.

use std::env;
use std::path::{Path, PathBuf};

/// Where state is kept without `--state`. A variable counts only if it is an absolute path.
pub fn default_directory(home: Option<&Path>) -> Option<PathBuf> {
    let state_home = env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    match state_home {
        Some(state_home) => Some(state_home.join("cyberboar")),
        None => below(home?),
    }
}

pub fn below(home: &Path) -> Option<PathBuf> {
    home.is_absolute().then(|| home.join(".local/state/cyberboar"))
}
