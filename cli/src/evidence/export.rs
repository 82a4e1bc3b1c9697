//! Writes a bundle. The logs go in as they are: a damaged one is evidence too.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ed25519_dalek::SigningKey;
use jiff::Timestamp;
use tempfile::NamedTempFile;
use uuid::Uuid;

use super::bundle::{self, Certainty, End, Header, Manifest, Seal};
use crate::audit::Chain;
use crate::audit::link::{Cause, Link};
use crate::files::{self, Regular, Staged};
use crate::signing::keys;

/// This account's key, made on first use, and the path of its public half.
pub fn device_key(state: &Path) -> Result<(SigningKey, PathBuf)> {
    let (private, public) = (state.join("evidence.key"), state.join("evidence.pub"));
    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    if !private.exists() {
        match Staged::new(&private, keys::generate()?.private.as_bytes(), files::PRIVATE)
            .and_then(Staged::create)
        {
            // A parallel export was first.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => created.with_context(|| cannot_write(&private))?,
        }
    }
    let key = keys::read_private(&private)?;
    if keys::read_public(&public).ok() != Some(key.verifying_key()) {
        Staged::new(&public, keys::public_pem(&key.verifying_key())?.as_bytes(), files::PUBLIC)
            .and_then(Staged::replace)
            .with_context(|| cannot_write(&public))?;
    }
    Ok((key, public))
}

/// `logs` are absolute, oldest first.
pub fn export(logs: &[PathBuf], states: &[PathBuf], key: &SigningKey, out: &Path) -> Result<()> {
    // No hook appends while its chain is held, so each log's size agrees with its stream's end.
    let mut chains = Vec::new();
    for state in states {
        chains.extend(
            Chain::lock_all(state, logs).with_context(|| format!("cannot read {}", state.display()))?,
        );
    }
    let open = |log: &PathBuf| Regular::open(log).with_context(|| format!("cannot read {}", log.display()));
    let opened = logs.iter().map(open).collect::<Result<Vec<_>>>()?;
    let ends: Vec<_> = chains.into_iter().filter_map(|(chain, named)| Some((chain.last()?, named))).collect();
    ensure!(
        opened.iter().any(|log| log.metadata.len() > 0) || ends.iter().any(|(_, named)| *named),
        "the log has no events"
    );

    let write = || {
        let signature = format!(r#"{{"format":"{}""#, bundle::FORMAT);
        let out = &files::destination(out, signature.as_bytes(), "an evidence bundle")?;
        let temporary = NamedTempFile::with_prefix_in(files::TEMPORARY, out.parent().unwrap_or(out))?;
        let mut body = Body { file: temporary.as_file(), digest: blake3::Hasher::new() };
        body.line(&serde_json::to_vec(&Header { format: bundle::FORMAT.into(), version: bundle::VERSION })?)?;
        let mut unseen: HashSet<_> =
            ends.iter().filter(|(_, named)| !named).map(|((last, _), _)| last.stream).collect();
        for log in &opened {
            body.copy(log, &mut unseen)?;
        }
        let ends = ends.iter().filter(|((last, _), named)| *named || !unseen.contains(&last.stream));
        let manifest = serde_json::to_vec(&Manifest {
            exported: format!("{:.0}", Timestamp::now()),
            exported_by: crate::VERSION.into(),
            digest: body.digest.finalize().to_string(),
            ends: ends
                .map(|((last, doubt), _)| End { last: last.to_string(), certainty: certainty(*doubt) })
                .collect(),
        })?;
        body.line(&manifest)?;
        body.line(&serde_json::to_vec(&Seal::new(key, &manifest))?)?;
        temporary.as_file().sync_all()?;
        temporary.persist(out).map(drop).map_err(|failure| failure.error)
    };
    write().with_context(|| format!("cannot write {}", out.display()))
}

fn certainty(doubt: Option<Cause>) -> Certainty {
    match doubt {
        None => Certainty::Exact,
        Some(Cause::Restarted) => Certainty::Restarted,
        Some(_) => Certainty::Interrupted,
    }
}

struct Body<'a> {
    file: &'a File,
    digest: blake3::Hasher,
}

impl Body<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.digest.update(bytes);
        self.file.write_all(bytes)
    }

    fn line(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.write(&[bytes, b"\n"].concat())
    }

    /// Strikes the streams that it meets off `unseen`.
    fn copy(&mut self, log: &Regular, unseen: &mut HashSet<Uuid>) -> io::Result<()> {
        let size = log.metadata.len();
        let source = BufReader::with_capacity(bundle::BUFFER, Copying((&log.file).take(size), self));
        bundle::for_each_line(source, |line| {
            if let Some(sealed) = (!unseen.is_empty()).then(|| Link::read(line)).flatten() {
                unseen.remove(&sealed.link.stream);
            }
        })?;
        let mut last = *b"\n";
        if size > 0 {
            log.file.read_exact_at(&mut last, size - 1)?;
        }
        if last == *b"\n" { Ok(()) } else { self.line(b"") }
    }
}

/// Puts what is read into the bundle.
struct Copying<'a, 'b, R>(R, &'a mut Body<'b>);

impl<R: Read> Read for Copying<'_, '_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1.write(&buffer[..length])?;
        Ok(length)
    }
}
