//! Puts a body in its envelope: the header, the hash tree and the source.

use cyberboar_runtime::image::format::{
    BODY_VERSION, CHUNK, Digest, Header, MAX_SIGNATURE_FILE, tree_levels,
};
use ed25519_dalek::{Signer, SigningKey};

use crate::{BUILD_ID, Compiled};

/// What a signed image states beyond its policy.
#[derive(Clone, Copy)]
pub struct Signing<'a> {
    pub key: &'a SigningKey,
    pub serial: u64,
    /// In seconds since 1970; `None` is never.
    pub expires: Option<i64>,
    /// The policy's `.sig` file, which is stored as it is.
    pub signature_file: &'a [u8],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SigningError {
    #[error("the serial must be at least 1")]
    ZeroSerial,
    #[error("the signature file is longer than {MAX_SIGNATURE_FILE} bytes")]
    SignatureFileTooLong,
}

impl Compiled {
    pub fn unsigned_image(&self) -> Vec<u8> {
        self.seal(None, Digest::default())
    }

    /// An unsigned image for a cache, which recognises it by
    /// [`Envelope::is_bound_to`](cyberboar_runtime::image::Envelope::is_bound_to).
    pub fn bound_image(&self, binding: &[u8]) -> Vec<u8> {
        self.seal(None, blake3::hash(binding).into())
    }

    pub fn signed_image(&self, signing: Signing<'_>) -> Result<Vec<u8>, SigningError> {
        if signing.serial == 0 {
            return Err(SigningError::ZeroSerial);
        }
        if signing.signature_file.len() > MAX_SIGNATURE_FILE {
            return Err(SigningError::SignatureFileTooLong);
        }
        Ok(self.seal(Some(signing), Digest::default()))
    }

    fn seal(&self, signing: Option<Signing<'_>>, binding: Digest) -> Vec<u8> {
        let mut parts = Vec::new();
        let mut level = [&self.body[..], &self.source].concat();
        for _ in tree_levels(level.len() as u64) {
            let hashes = level.chunks(CHUNK).flat_map(|chunk| *blake3::hash(chunk).as_bytes()).collect();
            parts.push(std::mem::replace(&mut level, hashes));
        }
        let header = Header {
            body_version: BODY_VERSION,
            body_len: self.body.len() as u32,
            source_len: self.source.len() as u32,
            serial: signing.map_or(0, |signing| signing.serial),
            expires: signing.and_then(|signing| signing.expires),
            root: level.try_into().expect("the top level is one chunk"),
            source_sha256: self.source_sha256,
            compiler_build: BUILD_ID,
            binding,
            name: self.policy.name.clone(),
            signature_file: signing.map_or_else(Vec::new, |signing| signing.signature_file.to_vec()),
        };
        parts.push(header.encode(|message| signing.map(|signing| signing.key.sign(message))));
        parts.reverse();
        parts.concat()
    }
}
