//! Ed25519 keys in the PEM files that OpenSSL reads and writes.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use ed25519_dalek::pkcs8::spki::der::pem::LineEnding;
use ed25519_dalek::pkcs8::{
    DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey, KeypairBytes,
};
use ed25519_dalek::{SigningKey, VerifyingKey};

use crate::files;

const MAX_FILE: usize = 4096;

pub fn read_public(path: &Path) -> Result<VerifyingKey> {
    read(path, "PUBLIC KEY", "Ed25519", |pem| VerifyingKey::from_public_key_pem(pem).ok())
        .with_context(|| format!("public key {}", path.display()))
}

pub fn read_private(path: &Path) -> Result<SigningKey> {
    read(path, "PRIVATE KEY", "Ed25519", |pem| SigningKey::from_pkcs8_pem(pem).ok())
        .with_context(|| format!("private key {}", path.display()))
}

pub fn read<Key>(
    path: &Path,
    label: &str,
    algorithm: &str,
    decode: impl Fn(&str) -> Option<Key>,
) -> Result<Key> {
    let text =
        String::from_utf8(files::read(path, MAX_FILE)?).map_err(|_| anyhow!("not a PEM file in UTF-8"))?;
    // OpenSSL also passes over a byte-order mark and spaces that an editor left.
    let lines: Vec<_> = text.trim_start_matches('\u{feff}').trim().lines().map(str::trim).collect();
    if let Some(key) = decode(&lines.join("\n")) {
        return Ok(key);
    }
    let labels: Vec<_> =
        lines.iter().filter_map(|line| line.strip_prefix("-----BEGIN ")?.split('-').next()).collect();
    match labels[..] {
        [found] if found == label => bail!("not one intact {algorithm} key"),
        [found] => bail!("expected a PEM block labelled {label}, found {found}"),
        _ => bail!("expected one PEM block labelled {label}, found {}", labels.len()),
    }
}

/// The text of a new pair's files.
pub struct Pair {
    pub private: String,
    pub public: String,
}

pub fn generate() -> Result<Pair> {
    // Without the public half inside, which OpenSSL cannot read.
    let mut pair = KeypairBytes { secret_key: [0; 32], public_key: None };
    getrandom::fill(&mut pair.secret_key).map_err(|error| anyhow!("no randomness: {error}"))?;
    let public = SigningKey::from_bytes(&pair.secret_key).verifying_key();
    Ok(Pair {
        private: pair.to_pkcs8_pem(LineEnding::LF).map_err(|error| anyhow!("{error}"))?.to_string(),
        public: public_pem(&public)?,
    })
}

pub fn public_pem(key: &VerifyingKey) -> Result<String> {
    key.to_public_key_pem(LineEnding::LF).map_err(|error| anyhow!("{error}"))
}
