//! Files that come from elsewhere.

use std::fs;

use cyberboar_runtime::contents;

use crate::evidence::{self, Expectations};
use crate::stage;

pub fn evidence(bundle: &[u8]) {
    if let Ok(report) = evidence::verify(&stage::file_with(bundle), &Expectations::default()) {
        _ = report.to_string();
    }
}

pub fn archive(bytes: &[u8]) {
    _ = contents::archive_members(&stage::file_with(bytes), stage::deadline());
}

/// The first byte chooses which file of a repository the rest is.
pub fn git_file(input: &[u8]) {
    const FILES: [&str; 5] = [".git/index", ".git/packed-refs", ".git/config", ".gitignore", ".git/HEAD"];
    let Some((&choice, bytes)) = input.split_first() else { return };
    let root = stage::context().cwd;
    [".git/objects", "src"].iter().for_each(|folder| fs::create_dir_all(root.join(folder)).unwrap());
    FILES.iter().for_each(|file| _ = fs::remove_file(root.join(file)));
    fs::write(root.join(".git/HEAD"), "ref: refs/heads/main\n").unwrap();
    fs::write(root.join("src/a.c"), "text").unwrap();
    fs::write(root.join(FILES[usize::from(choice) % FILES.len()]), bytes).unwrap();
    crate::calls::shell("git reset --hard; git clean -fd; git branch -D a; git push -f; rg a; rm -r src");
}
