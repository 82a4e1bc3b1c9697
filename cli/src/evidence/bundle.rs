//! A bundle is lines of text: a header, the logs as they were, a manifest and its signature.

use std::io::{self, BufRead, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};

use crate::audit::MAX_LINE;

pub const FORMAT: &str = "cyberboar-evidence";
pub const VERSION: u32 = 1;
/// Keeps this signature from passing for one over a policy, and the other way round.
const DOMAIN: &[u8] = b"cyberboar-evidence-v1\n";
/// The most that the manifest and signature may take.
pub const MAX_TRAILER: u64 = 1 << 20;
pub const BUFFER: usize = 256 << 10;

#[derive(Serialize, Deserialize)]
pub struct Header {
    pub format: String,
    pub version: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub exported: String,
    pub exported_by: String,
    /// BLAKE3 of everything before the manifest.
    pub digest: String,
    pub ends: Vec<End>,
}

/// Where the state directory said that a stream ends.
#[derive(Serialize, Deserialize)]
pub struct End {
    pub last: String,
    pub certainty: Certainty,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Certainty {
    /// The stream ends exactly there.
    Exact,
    /// A writer died, so one more event may follow.
    Interrupted,
    /// The machine restarted, so the log may have lost events or the state may have.
    Restarted,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Seal {
    key: String,
    signature: String,
}

impl Seal {
    pub fn new(key: &SigningKey, manifest: &[u8]) -> Self {
        let signature = key.sign(&[DOMAIN, manifest].concat());
        Self { key: key_text(&key.verifying_key()), signature: BASE64.encode(signature.to_bytes()) }
    }

    /// The key, if it did sign `manifest`.
    pub fn signer(&self, manifest: &[u8]) -> Option<VerifyingKey> {
        let key = VerifyingKey::try_from(&*BASE64.decode(&self.key).ok()?).ok()?;
        let signature = Signature::from_slice(&BASE64.decode(&self.signature).ok()?).ok()?;
        key.verify_strict(&[DOMAIN, manifest].concat(), &signature).ok().map(|()| key)
    }
}

pub fn key_text(key: &VerifyingKey) -> String {
    BASE64.encode(key.as_bytes())
}

/// Hashes what passes through it.
pub struct Digesting<'a, R>(pub R, pub &'a mut blake3::Hasher);

impl<R: Read> Read for Digesting<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1.update(&buffer[..length]);
        Ok(length)
    }
}

/// Visits each line without its ending. One that is too long for an event comes in pieces.
pub fn for_each_line(mut source: impl BufRead, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
    let mut line = Vec::new();
    // Twice the limit, for an event that was joined to the remains of another.
    while source.by_ref().take(2 * MAX_LINE as u64).read_until(b'\n', &mut line)? > 0 {
        visit(line.trim_ascii_end());
        line.clear();
    }
    Ok(())
}
