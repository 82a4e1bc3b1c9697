//! `run --confine`: the file rules as mounts, which bind every descendant process.
//!
//! A [`survey`] finds what the rules and guards name, [`covers`] hide it in the namespaces of [`bubblewrap`], and
//! [`outside`] answers the hooks and proxies [`inside`], which can reach neither log nor state.

pub mod inside;
#[cfg(not(target_os = "linux"))]
mod unsupported;
#[cfg(not(target_os = "linux"))]
pub use unsupported::{Confinement, become_command};

#[cfg(target_os = "linux")]
mod bubblewrap;
#[cfg(target_os = "linux")]
mod covers;
#[cfg(target_os = "linux")]
mod keys;
#[cfg(target_os = "linux")]
mod launch;
#[cfg(target_os = "linux")]
mod outside;
#[cfg(target_os = "linux")]
mod packs;
#[cfg(target_os = "linux")]
mod placeholders;
#[cfg(target_os = "linux")]
mod plan;
#[cfg(target_os = "linux")]
mod programs;
#[cfg(target_os = "linux")]
mod rules;
#[cfg(target_os = "linux")]
mod sockets;
#[cfg(target_os = "linux")]
mod survey;
#[cfg(target_os = "linux")]
pub use launch::{Confinement, become_command};
