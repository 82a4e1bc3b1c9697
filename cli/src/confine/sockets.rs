//! Sockets of services that would open a file, or start a process, outside on a caller's behalf.

use std::env;
use std::path::{Path, PathBuf};

use crate::process;

const SYSTEM: &[&str] = &[
    "/run/buildkit",
    "/run/containerd",
    "/run/crio",
    "/run/dbus/system_bus_socket",
    "/run/docker",
    "/run/docker.sock",
    "/run/k3s",
    "/run/libvirt",
    "/run/podman",
    "/run/snapd.socket",
    "/run/systemd/private",
    "/var/lib/incus/unix.socket",
    "/var/lib/lxd/unix.socket",
    "/var/run/docker.sock",
    "/var/snap/lxd/common/lxd/unix.socket",
];
const IN_RUNTIME_DIRECTORY: &[&str] = &[
    "buildkit",
    "bus",
    "containerd",
    "containerd-rootless",
    "docker",
    "docker.sock",
    "libvirt",
    "podman",
    "systemd",
];
const IN_HOME: &[&str] = &[".colima", ".docker/desktop", ".docker/run", ".lima", ".rd/docker.sock"];
/// Each holds a path, bare or as `unix://PATH`.
const VARIABLES: &[&str] =
    &["BUILDKIT_HOST", "CONTAINERD_ADDRESS", "CONTAINER_HOST", "CONTAINER_RUNTIME_ENDPOINT", "DOCKER_HOST"];
const BUS_VARIABLES: &[&str] = &["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"];

/// Sockets, and directories of them. Most will not exist.
pub fn paths(home: &Path) -> Vec<PathBuf> {
    let user = process::user();
    let mut paths: Vec<_> = SYSTEM.iter().map(PathBuf::from).collect();
    for runtime in [format!("/run/user/{user}").into()].into_iter().chain(env::var_os("XDG_RUNTIME_DIR")) {
        paths.extend(IN_RUNTIME_DIRECTORY.iter().map(|name| Path::new(&runtime).join(name)));
    }
    paths.extend(IN_HOME.iter().map(|name| home.join(name)));
    paths.extend(values(VARIABLES).map(|address| address.trim_start_matches("unix://").into()));
    paths.extend(bus_addresses("path=").map(PathBuf::from));
    // A terminal multiplexer runs commands for whoever reaches it.
    paths.push(Path::new(&env::var_os("TMUX_TMPDIR").unwrap_or("/tmp".into())).join(format!("tmux-{user}")));
    paths.extend(values(&["TMUX"]).filter_map(|value| value.split(',').next().map(PathBuf::from)));
    paths.retain(|path| path.is_absolute());
    paths
}

/// Such a socket has no file to cover.
pub fn has_abstract_bus() -> bool {
    bus_addresses("abstract=").next().is_some()
}

fn values(names: &[&str]) -> impl Iterator<Item = String> {
    names.iter().filter_map(|name| env::var(name).ok())
}

fn bus_addresses(key: &str) -> impl Iterator<Item = String> {
    values(BUS_VARIABLES).flat_map(move |addresses| {
        let values =
            addresses.split([';', ',']).filter_map(|pair| pair.trim_start_matches("unix:").strip_prefix(key));
        values
            .map(|value| percent_encoding::percent_decode_str(value).decode_utf8_lossy().into())
            .collect::<Vec<_>>()
    })
}
