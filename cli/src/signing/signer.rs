//! Signing a compiled policy.

use std::path::Path;

use anyhow::Result;
use cyberboar_compiler::{Compiled, Signing};
use ed25519_dalek::{SigningKey, VerifyingKey};
use jiff::Timestamp;

use super::{PolicySignature, Terms, keys};

pub struct Signer {
    key: SigningKey,
    pub terms: Terms,
}

pub struct Signed {
    pub signature: PolicySignature,
    pub image: Vec<u8>,
}

impl Signer {
    /// From the values of `--key`, `--serial` and `--expires`.
    pub fn new(key: &Path, serial: &str, expires: &str) -> Result<Self> {
        Ok(Self {
            terms: Terms::requested(serial, expires, Timestamp::now())?,
            key: keys::read_private(key)?,
        })
    }

    pub fn public_key(&self) -> VerifyingKey {
        self.key.verifying_key()
    }

    pub fn sign(&self, policy: &Compiled) -> Result<Signed> {
        let signature = PolicySignature::sign(&self.key, policy.name(), policy.source_sha256(), self.terms);
        let image = policy.signed_image(Signing {
            key: &self.key,
            serial: self.terms.serial.0,
            expires: self.terms.expiry.seconds(),
            signature_file: signature.to_string().as_bytes(),
        })?;
        Ok(Signed { signature, image })
    }
}
