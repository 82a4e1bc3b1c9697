//! Compiles the data in `data/` into tables, so that nothing is built at run time.

use std::env;
use std::path::PathBuf;

#[path = "build/programs.rs"]
mod programs;
#[path = "build/secrets.rs"]
mod secrets;

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    programs::generate(&out);
    secrets::generate(&out);
}
