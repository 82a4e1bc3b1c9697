//! Has the linker put the code and constants of an ordinary hook call side by side.
//!
//! Scattered over the binary they cost a page fault each, which takes longer than running them.
//! `bench/profile-hook` writes the list. A stale one costs time and nothing else.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

const LIST: &str = "hot-sections.txt";

fn main() {
    println!("cargo::rerun-if-changed={LIST}");
    println!("cargo::rustc-check-cfg=cfg(wraps_musl)");
    // GNU ld and lld can add to their default layout. Other linkers reject the script.
    let linker = ["CARGO_ENCODED_RUSTFLAGS", "RUSTC_LINKER", "MOLD_PATH"].map(setting).concat();
    let is_other_linker = ["mold", "gold", "wild", "zig"].iter().any(|name| linker.contains(name));
    if setting("CARGO_CFG_TARGET_OS") != "linux" || setting("OPT_LEVEL") != "3" || is_other_linker {
        return;
    }
    let is_musl = setting("CARGO_CFG_TARGET_ENV") == "musl";
    if is_musl && setting("CARGO_CFG_TARGET_ARCH") == "x86_64" {
        println!("cargo::rustc-cfg=wraps_musl");
        link_with("-Wl,--wrap=memcpy,--wrap=memcmp");
    }
    if is_musl {
        // Each segment is a mapping to make and unmake.
        link_with("-Wl,-z,noseparate-code");
    } else if !setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static") {
        // Relocating the tables of every other command would cost a hook call dozens of page faults.
        link_with("-no-pie");
        if has_static_unwinder() {
            // Loading the shared one takes a tenth of a call.
            println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
        }
    }
    let [script, map] = ["hook.ld", "hook.map"].map(|name| Path::new(&setting("OUT_DIR")).join(name));
    fs::write(&script, layout(is_musl)).expect("cannot write the linker script");
    link_with(&format!("-T{}", script.display()));
    link_with("-Xlinker");
    link_with(&format!("-Map={}", map.display()));
}

fn layout(is_musl: bool) -> String {
    let list = fs::read_to_string(LIST).expect(LIST);
    let own = if is_musl { "[musl]\n" } else { "[gnu]\n" };
    let part = list.split(own).nth(1).unwrap_or_default().lines().take_while(|line| !line.starts_with('['));
    let (code, constants): (Vec<_>, Vec<_>) = part.partition(|line| line.contains("(.text"));
    let (code, constants) = (code.join("\n"), constants.join("\n"));
    // In one segment, the constants can share the code's page table.
    let next = if is_musl { ".text" } else { ".rodata" };
    format!(
        "SECTIONS {{ .text.hook : {{\n{code}\n}} }} INSERT BEFORE .text;\n\
         SECTIONS {{ .rodata.hook : {{\n{constants}\n}} }} INSERT BEFORE {next};\n\
         SECTIONS {{ .bss.large (NOLOAD) : {{ *(.bss.*9ALLOCATOR*) *(.bss.*7signals5STACK*) }} }} INSERT AFTER .bss;\n"
    )
}

/// The compiler gives the bare name back if it has no such file.
fn has_static_unwinder() -> bool {
    let is_usual_linker = setting("HOST") == setting("TARGET") && setting("RUSTC_LINKER").is_empty();
    let found = Command::new("cc").arg("-print-file-name=libgcc_eh.a").output();
    is_usual_linker && found.is_ok_and(|found| found.stdout.starts_with(b"/"))
}

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn link_with(argument: &str) {
    println!("cargo::rustc-link-arg-bins={argument}");
}
