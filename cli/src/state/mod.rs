//! The state directory, and what a hook remembers in it.

pub mod record;
pub mod secret_mark;
pub mod tripwire;

use std::env;
use std::path::{Path, PathBuf};

use crate::process;
use crate::text::shell_word;

/// Where `init` has the hook log, in the state directory.
pub const AUDIT_LOG: &str = "audit.jsonl";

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

/// The start of a command line for a person. It works from any directory, and whether or not the binary
/// is on the `PATH`.
pub fn command(verb: &str, state: &Path) -> String {
    let program = process::executable().unwrap_or_else(|_| "cyberboar".into());
    let is_usual = env::home_dir().and_then(|home| below(&home)).is_some_and(|usual| usual == state);
    let flag =
        if is_usual { String::new() } else { format!(" --state {}", shell_word(&state.to_string_lossy())) };
    format!("{} {verb}{flag}", shell_word(&program.to_string_lossy()))
}
