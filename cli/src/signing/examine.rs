//! The full check of a signed policy. The hook checks only the parts of an image that it uses.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use cyberboar_compiler::{BUILD_ID, Compiled, compile};
use cyberboar_runtime::image::Envelope;
use cyberboar_runtime::image::format::HEADER_LEN;
use ed25519_dalek::VerifyingKey;

use super::{PolicySignature, Terms};
use crate::files;
use crate::policy::{IMAGE, PolicyFile};

/// Far above the image of the largest policy.
pub const MAX_IMAGE: usize = 1 << 30;

/// Checks a policy with the image beside it, or an image alone. Does not look at the clock.
pub fn examine(path: &Path, key: &VerifyingKey) -> Result<Terms> {
    let (policy, signature_file, image) = match PolicyFile::open(path)? {
        PolicyFile::Yaml(source) => {
            (source.compile()?, PolicySignature::read_beside(path)?, files::sibling(path, IMAGE))
        }
        PolicyFile::Image(envelope) => {
            let verified = envelope.verify(key, i64::MIN)?;
            (
                compile(&verified.source()?)?,
                verified.signature_file().unwrap_or_default().to_vec(),
                path.to_owned(),
            )
        }
    };
    let terms =
        PolicySignature::parse(&signature_file)?.verify(key, policy.name(), policy.source_sha256())?;
    if !fs::symlink_metadata(&image).is_err_and(|error| error.kind() == io::ErrorKind::NotFound) {
        let check = || examine_image(&files::read(&image, MAX_IMAGE)?, key, &policy, &signature_file, terms);
        check().with_context(|| image.display().to_string())?;
    }
    Ok(terms)
}

/// Checks that the image is intact, and was signed for this policy and signature.
pub fn examine_image(
    bytes: &[u8],
    key: &VerifyingKey,
    policy: &Compiled,
    signature_file: &[u8],
    terms: Terms,
) -> Result<()> {
    let image = Envelope::from_bytes(bytes.to_vec())?.verify(key, i64::MIN)?;
    image.check_all()?;
    let stated =
        (image.name(), image.source_sha256(), image.signature_file(), image.serial(), image.expires());
    let signed = (
        policy.name(),
        policy.source_sha256(),
        Some(signature_file),
        Some(terms.serial.0),
        terms.expiry.seconds(),
    );
    ensure!(stated == signed, "the image was made for another text or signature; sign again");
    let reproducible = *image.compiler_build() == BUILD_ID;
    ensure!(
        !reproducible || bytes[HEADER_LEN..] == policy.unsigned_image()[HEADER_LEN..],
        "the image is not what its source compiles to"
    );
    Ok(())
}
