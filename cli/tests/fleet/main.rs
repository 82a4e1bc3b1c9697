//! `bundle`, `pull`, `enroll` and `ship`, against real TLS servers on loopback, and the manual's examples,
//! which need those too.

mod bundle;
mod console;
mod enroll;
mod faults;
mod manual;
mod otlp;
mod pull;
mod rotation;
#[allow(dead_code, reason = "shared with the other end-to-end tests")]
#[path = "../cli/sandbox.rs"]
mod sandbox;
mod server;
mod setting;
mod ship;
mod transport;
