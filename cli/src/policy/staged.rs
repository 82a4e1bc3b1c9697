//! A policy and its signature cannot be replaced in one step, so `pull` keeps the whole bundle beside
//! them from before the first rename until after the last.

use std::path::Path;

use ed25519_dalek::VerifyingKey;

use super::load::installed;
use super::{Identity, LoadError, Loaded, PolicyFile, STAGED, Trust};
use crate::files;
use crate::fleet::Bundle;
use crate::signing::PolicySignature;

/// Looks for an install, under way or interrupted, that explains why the policy did not load.
#[cold]
pub fn recover<'a>(
    path: &'a Path,
    key: &VerifyingKey,
    identity: &mut Identity,
    mut error: LoadError,
) -> Result<Loaded<'a>, LoadError> {
    loop {
        if let Some(loaded) = from_bundle(path, key, identity) {
            return Ok(loaded);
        }
        // The install may have ended since the policy was read.
        match PolicyFile::open(path) {
            Ok(PolicyFile::Yaml(source)) if identity.sha256 != Some(source.sha256()) => {}
            _ => return Err(error),
        }
        *identity = Identity::default();
        error = match installed(path, Trust::Key(key), identity) {
            Err(error) => error,
            loaded => return loaded,
        };
    }
}

fn from_bundle<'a>(path: &'a Path, key: &VerifyingKey, identity: &mut Identity) -> Option<Loaded<'a>> {
    let installed = PolicySignature::of(path);
    let signed = Bundle::read(&files::sibling(path, STAGED)).ok()?.verify(key).ok()?;
    let terms = signed.signature.terms;
    // A bundle left over from long ago must not take the place of a later policy.
    if terms.expiry.has_passed() || installed.is_some_and(|installed| installed.terms.serial > terms.serial) {
        return None;
    }
    *identity =
        Identity { name: Some(signed.policy.name().into()), sha256: Some(*signed.policy.source_sha256()) };
    Some(Loaded::new(path, signed.policy.load(), terms.expiry))
}
