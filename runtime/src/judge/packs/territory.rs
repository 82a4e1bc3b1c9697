//! What a place is worth: the system, home, a workspace or scratch.

use super::Review;
use crate::files::path;
use crate::fold::fold;
use crate::judge::places::below;
use crate::wildcard;

const SCRATCH: &str = include_str!("../../../data/scratch.txt");

/// Directories that the machine does not work without.
const SYSTEM: &str = "/ /bin /boot /dev /etc /home /lib /lib32 /lib64 /media /mnt /opt /proc /root /run /sbin /srv /sys \
    /tmp /usr /usr/bin /usr/include /usr/lib /usr/lib64 /usr/local /usr/sbin /usr/share /var /var/lib /applications \
    /library /private /private/etc /private/var /system /users /volumes";

impl Review<'_, '_> {
    /// The workspace that holds `path`, and the rest of the path.
    pub(super) fn workspace_of<'p>(&self, path: &'p str) -> Option<(&str, &'p str)> {
        self.judge.places.workspaces.iter().find_map(|root| Some((root.as_str(), path::below(root, path)?)))
    }

    /// A system tree, home, or a directory above home.
    pub(super) fn is_system(&self, path: &str) -> bool {
        let folded = fold(path);
        SYSTEM.split_whitespace().any(|tree| tree == folded)
            || self.judge.places.homes.iter().any(|home| below(path, home).is_some())
    }

    /// Those, or anyone's home.
    pub(super) fn is_system_or_a_home(&self, path: &str) -> bool {
        self.is_system(path)
            || matches!(path::parent(path), "/home" | "/Users") && self.workspace_of(path).is_none()
    }

    /// Those, or a workspace, a directory above one, or its history.
    pub(super) fn is_vital(&self, path: &str) -> bool {
        let holds_history = |root: &String| {
            ["", "/objects", "/refs"].iter().any(|part| below(path, &format!("{root}/.git{part}")).is_some())
        };
        self.is_system_or_a_home(path) || self.judge.places.workspaces.iter().any(holds_history)
    }

    pub(super) fn is_scratch(&self, path: &str) -> bool {
        // A home may itself lie in a scratch directory, and is none the less a home.
        let in_home = self
            .judge
            .places
            .homes
            .iter()
            .filter(|home| *home != "/")
            .find_map(|home| path::below(home, path));
        let spelled = in_home.map_or(path.into(), |rest| format!("~/{rest}"));
        let mut patterns =
            SCRATCH.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
        patterns.any(|pattern| wildcard::matches(pattern, &spelled))
    }
}
