//! `POLICY.sig`. The format is frozen, and each signature has exactly one spelling.

use std::path::Path;
use std::{fmt, io};

use base64::prelude::{BASE64_STANDARD, Engine};
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};

use super::{Expiry, Serial, Terms};
use crate::files;
use crate::text::hex;

const DOMAIN: &str = "cyberboar.dev/policy-signature/v2";
const MAX_FILE: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PolicySignature {
    pub terms: Terms,
    pub signature: Signature,
}

#[derive(Debug, thiserror::Error)]
pub enum SignatureError {
    #[error("its .sig file cannot be read: {0}")]
    Unreadable(io::Error),
    #[error("its .sig file is malformed: {0}")]
    Malformed(&'static str),
    #[error("its signature does not match: the policy has changed, or another key signed it")]
    Mismatch,
}

impl PolicySignature {
    pub fn sign(key: &SigningKey, name: &str, sha256: &[u8; 32], terms: Terms) -> Self {
        Self { terms, signature: key.sign(message(name, sha256, terms).as_bytes()) }
    }

    /// Does not look at the clock.
    pub fn verify(&self, key: &VerifyingKey, name: &str, sha256: &[u8; 32]) -> Result<Terms, SignatureError> {
        let checked = key.verify_strict(message(name, sha256, self.terms).as_bytes(), &self.signature);
        checked.map(|()| self.terms).map_err(|_| SignatureError::Mismatch)
    }

    /// The bytes of the signature file beside a policy.
    pub fn read_beside(policy: &Path) -> Result<Vec<u8>, SignatureError> {
        files::read(&files::sibling(policy, crate::policy::SIGNATURE), MAX_FILE).map_err(|error| match error
            .kind()
        {
            io::ErrorKind::FileTooLarge => SignatureError::Malformed("it is longer than 256 bytes"),
            _ => SignatureError::Unreadable(error),
        })
    }

    /// The signature beside a policy, if it is well formed.
    pub fn of(policy: &Path) -> Option<Self> {
        Self::parse(&Self::read_beside(policy).ok()?).ok()
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, SignatureError> {
        use SignatureError::Malformed;
        let text = str::from_utf8(bytes).map_err(|_| Malformed("it is not text"))?;
        if text.contains('\r') {
            return Err(Malformed("its line endings were changed to CRLF"));
        }
        let [domain, serial, expiry, signature, ""] = text.split('\n').collect::<Vec<_>>()[..] else {
            return Err(Malformed("expected four lines, each with its newline"));
        };
        if domain != DOMAIN {
            return Err(Malformed("the first line is not cyberboar.dev/policy-signature/v2"));
        }
        let serial =
            serial.strip_prefix("serial ").and_then(Serial::parse).ok_or(Malformed("bad serial line"))?;
        let expiry =
            expiry.strip_prefix("expires ").and_then(Expiry::parse).ok_or(Malformed("bad expires line"))?;
        let decode = |text| Signature::from_slice(&BASE64_STANDARD.decode(text).ok()?).ok();
        let signature =
            signature.strip_prefix("signature ").and_then(decode).ok_or(Malformed("bad signature line"))?;
        Ok(Self { terms: Terms { serial, expiry }, signature })
    }
}

/// The file's text.
impl fmt::Display for PolicySignature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Terms { serial, expiry } = self.terms;
        let signature = BASE64_STANDARD.encode(self.signature.to_bytes());
        write!(f, "{DOMAIN}\nserial {serial}\nexpires {expiry}\nsignature {signature}\n")
    }
}

fn message(name: &str, sha256: &[u8; 32], Terms { serial, expiry }: Terms) -> String {
    format!("{DOMAIN}\n{name}\n{}\n{serial}\n{expiry}\n", hex(sha256))
}
