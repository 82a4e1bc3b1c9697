//! The real binary, end to end.

mod agents;
mod audit;
mod claude_code;
mod commands;
mod evidence;
mod failures;
mod loading;
#[cfg(all(target_os = "linux", target_arch = "x86_64", debug_assertions))]
mod patched;
mod reference;
mod sandbox;
mod session;
mod signing;
