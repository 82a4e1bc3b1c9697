//! Which image may serve for which `--policy`.

use std::path::Path;

use cyberboar_compiler::compile;
use cyberboar_runtime::image::{Envelope, Image};
use ed25519_dalek::VerifyingKey;
use jiff::Timestamp;

use super::{Cache, IMAGE, LoadError, Loaded, PolicyFile, Source, held, staged};
use crate::files::{self, Regular};
use crate::signing::{Expiry, PolicySignature};

pub enum Trust<'a> {
    /// Only what this key signed, until it expires.
    Key(&'a VerifyingKey),
    Unsigned(Option<Cache>),
}

/// What became known of a policy, whether or not it then loaded.
#[derive(Default)]
pub struct Identity {
    pub name: Option<String>,
    pub sha256: Option<[u8; 32]>,
}

impl Identity {
    fn of(envelope: &Envelope) -> Self {
        Self { name: Some(envelope.name().into()), sha256: Some(*envelope.source_sha256()) }
    }
}

pub fn load<'a>(path: &'a Path, trust: Trust<'_>, identity: &mut Identity) -> Result<Loaded<'a>, LoadError> {
    let Trust::Key(key) = trust else { return installed(path, trust, identity) };
    installed(path, trust, identity).or_else(|error| staged::recover(path, key, identity, error))
}

pub(super) fn installed<'a>(
    path: &'a Path,
    trust: Trust<'_>,
    identity: &mut Identity,
) -> Result<Loaded<'a>, LoadError> {
    let opened = PolicyFile::open(path);
    if let Trust::Unsigned(Some(cache)) = &trust
        && let Some(loaded) = held::instead_of(path, &opened, cache)?
    {
        *identity = Identity::of(loaded.image.envelope());
        return Ok(loaded);
    }
    let loaded = match opened? {
        PolicyFile::Image(envelope) => {
            *identity = Identity::of(&envelope);
            image(path, envelope, trust)?
        }
        PolicyFile::Yaml(source) => match trust {
            Trust::Key(key) => signed_yaml(path, source, key, identity)?,
            Trust::Unsigned(cache) => unsigned_yaml(path, source, cache, identity)?,
        },
    };
    *identity = Identity::of(loaded.image.envelope());
    Ok(loaded)
}

// Apart, these three take a third of the stack, each page of which is a fault.
#[inline(never)]
fn image<'a>(path: &'a Path, envelope: Envelope, trust: Trust<'_>) -> Result<Loaded<'a>, LoadError> {
    // Another release wrote the body, so the embedded source has to do.
    let recompile = |envelope: &Envelope| Ok::<_, LoadError>(compile(&envelope.source()?)?.load());
    let (expiry, image) = match trust {
        Trust::Key(key) => {
            let verified = envelope.verify(key, Timestamp::now().as_second())?;
            (
                Expiry::of(&verified),
                if verified.has_known_body() { verified.load()? } else { recompile(&verified)? },
            )
        }
        Trust::Unsigned(_) if envelope.has_known_body() => (Expiry::Never, envelope.load_unverified()?),
        Trust::Unsigned(_) => (Expiry::Never, recompile(&envelope)?),
    };
    Ok(Loaded::new(path, image, expiry))
}

#[inline(never)]
fn signed_yaml<'a>(
    path: &'a Path,
    source: Source,
    key: &VerifyingKey,
    identity: &mut Identity,
) -> Result<Loaded<'a>, LoadError> {
    let signature_file = PolicySignature::read_beside(path);
    if let Ok(signature_file) = &signature_file
        && let Some(image) = sibling_image(path, &source, signature_file, key)
    {
        let expiry = Expiry::of(image.envelope());
        return Ok(Loaded { original: Some((source, None)), ..Loaded::new(path, image, expiry) });
    }
    let sha256 = identity.sha256.insert(source.sha256());
    // The signature covers the policy's name, which only parsing reveals.
    let compiled = source.compile()?;
    identity.name = Some(compiled.name().into());
    let terms = PolicySignature::parse(&signature_file?)?.verify(key, compiled.name(), sha256)?;
    LoadError::unless_expired(terms.expiry)?;
    Ok(Loaded::new(path, compiled.load(), terms.expiry))
}

fn sibling_image(policy: &Path, source: &Source, signature_file: &[u8], key: &VerifyingKey) -> Option<Image> {
    let envelope = Envelope::from_file(&Regular::open(&files::sibling(policy, IMAGE)).ok()?.file).ok()?;
    let fits = envelope.signature_file() == Some(signature_file) && envelope.has_source(&source.bytes);
    fits.then(|| envelope.verify(key, Timestamp::now().as_second()).ok()?.load().ok())?
}

#[inline(never)]
fn unsigned_yaml<'a>(
    path: &'a Path,
    source: Source,
    cache: Option<Cache>,
    identity: &mut Identity,
) -> Result<Loaded<'a>, LoadError> {
    let entry = cache.as_ref().and_then(|cache| cache.entry(path, &source));
    if let Some(image) = entry.as_ref().and_then(|entry| entry.load()) {
        return Ok(Loaded { original: Some((source, entry)), ..Loaded::new(path, image, Expiry::Never) });
    }
    identity.sha256 = Some(source.sha256());
    if let Some(cache) = &cache
        && let Some(loaded) = held::instead_of_edit(path, &source.bytes, cache)?
    {
        return Ok(loaded);
    }
    let compiled = source.compile()?;
    if cache.is_some_and(|cache| held::note(path, &source.bytes, &cache)) {
        entry.inspect(|entry| entry.store(&compiled));
    }
    Ok(Loaded::new(path, compiled.load(), Expiry::Never))
}
