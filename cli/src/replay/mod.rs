//! Puts recorded calls to a policy, and executes none of them.

mod audit;
mod call;
mod claude_code;
mod codex;
mod judges;
mod reader;
pub mod report;
mod suggest;
mod tally;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use cyberboar_compiler::Compiled;
use cyberboar_runtime::Context;

use crate::terminal::progress::Progress;
use judges::Judges;
use reader::Reader;
use report::Report;
use tally::Tally;

/// Above the largest input of a hook, with room for escapes.
const MAX_LINE: u64 = 64 << 20;

/// `surroundings` gives the home directory and the guards.
pub fn replay<'a>(
    policy: &Compiled,
    paths: impl Iterator<Item = &'a Path>,
    surroundings: &Context,
) -> Result<Report> {
    let mut files = Vec::new();
    for path in paths {
        collect(path, &mut files).with_context(|| format!("cannot read {}", path.display()))?;
    }
    let mut progress = Progress::new("replaying", files.iter().map(|(_, size)| size).sum());
    let (mut judges, mut tally, mut reader) =
        (Judges::new(policy, surroundings), Tally::default(), Reader::default());
    for (path, _) in &files {
        reader.start_file();
        let mut take = |line: &[u8]| {
            progress.advance(line.len() as u64);
            match reader.read(line) {
                Ok(calls) => judges.submit(calls, line.len(), &mut tally),
                Err(why) => tally.skip(why),
            }
        };
        each_line(path, &mut take).with_context(|| format!("cannot read {}", path.display()))?;
    }
    ensure!(
        !files.is_empty() && reader.has_recognised(),
        "found no audit log, and no transcript of Claude Code or Codex"
    );
    judges.flush(&mut tally);
    Ok(tally.report(policy, surroundings))
}

/// A file, or the `.jsonl` files below a directory, with their sizes. Links inside it are not followed.
fn collect(path: &Path, files: &mut Vec<(PathBuf, u64)>) -> io::Result<()> {
    let metadata = path.metadata()?;
    if !metadata.is_dir() {
        files.push((path.into(), metadata.len()));
        return Ok(());
    }
    let mut entries = path.read_dir()?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(|entry| entry.file_name());
    for entry in entries {
        let (kind, path) = (entry.file_type()?, entry.path());
        if kind.is_dir() || kind.is_file() && path.extension().is_some_and(|extension| extension == "jsonl") {
            collect(&path, files)?;
        }
    }
    Ok(())
}

/// An overlong line is cut short, and so counts as unreadable.
fn each_line(path: &Path, take: &mut impl FnMut(&[u8])) -> io::Result<()> {
    let (mut file, mut line) = (BufReader::with_capacity(1 << 16, File::open(path)?), Vec::new());
    while file.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)? > 0 {
        if !line.ends_with(b"\n") {
            file.skip_until(b'\n')?;
        }
        take(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line));
        line.clear();
    }
    Ok(())
}
