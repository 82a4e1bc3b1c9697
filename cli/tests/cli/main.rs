//! The real binary, end to end.

mod agents;
mod apply;
mod approve;
mod audit;
mod claude_code;
mod commands;
#[cfg(target_os = "linux")]
mod confine;
mod diff;
mod doctor;
mod evidence;
mod failures;
mod gate;
mod history;
mod init;
mod loading;
mod outcome;
mod packs;
#[cfg(all(target_os = "linux", target_arch = "x86_64", debug_assertions))]
mod patched;
mod proxy;
mod reference;
mod replay;
mod run;
mod sandbox;
mod scan;
mod session;
mod shells;
mod signing;
mod terminal;
