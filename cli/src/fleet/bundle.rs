//! A policy and its signature as one JSON document. The format is frozen, down to its escapes.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use cyberboar_compiler::policy::API_VERSION;
use cyberboar_compiler::{Compiled, compile};
use ed25519_dalek::VerifyingKey;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::strict_json;
use crate::files;
use crate::signing::{PolicySignature, examine_image};
use crate::text::{excerpt, hex};

const KIND: &str = "PolicyBundle";

/// Nothing in it has been checked.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Bundle {
    api_version: String,
    kind: String,
    pub name: String,
    policy_sha256: String,
    policy: String,
    signature: String,
}

/// A policy that compiles, and a signature that fits it but may have expired.
pub struct SignedPolicy {
    pub text: String,
    pub policy: Compiled,
    pub signature: PolicySignature,
}

impl Bundle {
    pub const MAX_SIZE: usize = (6 << 20) + 4096;

    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(&files::read(path, Self::MAX_SIZE)?)
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let bundle: Self = strict_json(bytes).context("not a bundle")?;
        ensure!(bundle.api_version == API_VERSION, "unknown apiVersion {}", excerpt(&bundle.api_version));
        ensure!(bundle.kind == KIND, "its kind is {}, not {KIND}", excerpt(&bundle.kind));
        Ok(bundle)
    }

    pub fn signature(&self) -> Result<PolicySignature> {
        ensure!(!self.signature.is_empty(), "it is not signed");
        Ok(PolicySignature::parse(self.signature.as_bytes())?)
    }

    /// The policy is parsed only once its signature has been seen to be good.
    pub fn verify(self, key: &VerifyingKey) -> Result<SignedPolicy> {
        let signature = self.signature()?;
        let sha256 = Sha256::digest(&self.policy).into();
        signature.verify(key, &self.name, &sha256)?;
        ensure!(self.policy_sha256 == hex(&sha256), "policySha256 is not the digest of its policy");
        let policy = compile(self.policy.as_bytes())?;
        ensure!(policy.name() == self.name, "it holds the policy {}", policy.name());
        Ok(SignedPolicy { text: self.policy, policy, signature })
    }
}

impl SignedPolicy {
    pub fn require_unexpired(&self) -> Result<()> {
        let expiry = self.signature.terms.expiry;
        ensure!(!expiry.has_passed(), "its signature expired at {expiry}");
        Ok(())
    }

    pub fn examine_image(&self, image: &[u8], key: &VerifyingKey) -> Result<()> {
        examine_image(image, key, &self.policy, self.signature.to_string().as_bytes(), self.signature.terms)
    }

    pub fn bundle(&self) -> Result<String> {
        let json = serde_json::to_string(&Bundle {
            api_version: API_VERSION.into(),
            kind: KIND.into(),
            name: self.policy.name().into(),
            policy_sha256: hex(self.policy.source_sha256()),
            policy: self.text.clone(),
            signature: self.signature.to_string(),
        })?;
        let escape = |json: String, raw: char| json.replace(raw, &format!("\\u{:04x}", raw as u32));
        Ok(['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(json, escape) + "\n")
    }
}
