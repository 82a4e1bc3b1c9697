//! Keeps to the accepted source of an unsigned policy while a factor is enrolled.
//!
//! An image is cached only for a source that is in force, so a call that finds one never comes here.

use std::path::Path;

use super::{Accepted, Cache, LoadError, Loaded, PolicyFile, Source};
use crate::gate::factors;
use crate::signing::Expiry;

/// Overrules a file that is missing or is an image, whose body need not follow from its source.
pub fn instead_of<'a>(
    path: &'a Path,
    opened: &Result<PolicyFile, LoadError>,
    cache: &Cache,
) -> Result<Option<Loaded<'a>>, LoadError> {
    if matches!(opened, Ok(PolicyFile::Yaml(_))) {
        return Ok(None);
    }
    let Some(accepted) = binding(path, cache)? else { return Ok(None) };
    let carried = match opened {
        Ok(PolicyFile::Image(envelope)) => envelope.source().ok(),
        _ => None,
    };
    if cache.writable
        && let (Some(carried), None) = (&carried, read(&accepted, carried.as_deref())?)
    {
        accepted.write(carried)?;
    }
    let source = read(&accepted, carried.as_deref())?;
    source.map(|source| load(path, &accepted, source, carried.as_deref(), cache)).transpose()
}

/// Overrules a text other than the accepted one.
pub fn instead_of_edit<'a>(
    path: &'a Path,
    text: &[u8],
    cache: &Cache,
) -> Result<Option<Loaded<'a>>, LoadError> {
    let Some(accepted) = binding(path, cache)? else { return Ok(None) };
    let source = read(&accepted, Some(text))?.filter(|source| source.bytes != text);
    source.map(|source| load(path, &accepted, source, Some(text), cache)).transpose()
}

/// Records a text that nothing overruled as the one in force, and says whether that worked.
pub fn note(path: &Path, text: &[u8], cache: &Cache) -> bool {
    let write = |state| Accepted::of(state, path)?.write(text);
    cache.writable && cache.gate().is_some_and(|state| write(state).is_ok())
}

fn binding(path: &Path, cache: &Cache) -> Result<Option<Accepted>, LoadError> {
    let state = cache.gate().filter(|state| factors::is_any_enrolled(state));
    Ok(state.map(|state| Accepted::of(state, path)).transpose()?)
}

fn read(accepted: &Accepted, installed: Option<&[u8]>) -> Result<Option<Source>, LoadError> {
    accepted.read(installed).map_err(|cause| LoadError::Unaccepted { cause, remedy: accepted.remedy() })
}

fn load<'a>(
    path: &'a Path,
    accepted: &Accepted,
    source: Source,
    installed: Option<&[u8]>,
    cache: &Cache,
) -> Result<Loaded<'a>, LoadError> {
    let entry = cache.entry(&accepted.file, &source);
    let image = match entry.as_ref().and_then(|entry| entry.load()) {
        Some(image) => image,
        None => {
            let compiled = source.compile()?;
            entry.iter().for_each(|entry| entry.store(&compiled));
            compiled.load()
        }
    };
    let notice = (installed != Some(&source.bytes)).then(|| accepted.notice());
    Ok(Loaded { path, image, expiry: Expiry::Never, original: Some((source, entry)), notice })
}
