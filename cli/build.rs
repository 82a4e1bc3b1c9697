//! Has the linker put the functions of an ordinary hook call side by side.
//!
//! Scattered over the binary they cost a page fault each, which takes longer than running them.
//! `bench/profile-hook` writes the list. A stale one costs time and nothing else.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=hot-functions.txt");
    let setting = |name| env::var(name).unwrap_or_default();
    // GNU ld and lld can add to their default layout. Other linkers reject the script.
    let linker = ["CARGO_ENCODED_RUSTFLAGS", "RUSTC_LINKER", "MOLD_PATH"].map(setting).concat();
    let is_other_linker = ["mold", "gold", "wild", "zig"].iter().any(|name| linker.contains(name));
    if setting("CARGO_CFG_TARGET_OS") != "linux" || setting("PROFILE") != "release" || is_other_linker {
        return;
    }
    // Relocating the tables of every other command would cost a hook call dozens of page faults.
    if setting("CARGO_CFG_TARGET_ENV") == "gnu" && !setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static")
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    let list = fs::read_to_string("hot-functions.txt").expect("cannot read hot-functions.txt");
    let mut script = String::new();
    // A function's jump tables are in a section of its name too.
    for section in ["text", "rodata"] {
        writeln!(script, "SECTIONS {{ .{section}.hook : {{").unwrap();
        for line in list.lines().filter(|line| !line.starts_with('#')) {
            match line.strip_prefix("file ") {
                Some(file) => writeln!(script, "{file}(.{section} .{section}.*)").unwrap(),
                None => writeln!(script, "*(.{section}.{line} .{section}.unlikely.{line})").unwrap(),
            }
        }
        writeln!(script, "}} }} INSERT BEFORE .{section};").unwrap();
    }
    let path = Path::new(&setting("OUT_DIR")).join("hook.ld");
    fs::write(&path, script).expect("cannot write the linker script");
    println!("cargo::rustc-link-arg-bins=-T{}", path.display());
}
