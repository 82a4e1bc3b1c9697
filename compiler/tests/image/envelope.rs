//! What every release can learn from an image.

use cyberboar_compiler::{BUILD_ID, compile};
use cyberboar_runtime::List;
use cyberboar_runtime::image::format::BODY_VERSION;
use cyberboar_runtime::image::{Anchor, Envelope, ImageError};
use ed25519_dalek::SigningKey;
use sha2::{Digest, Sha256};

use crate::tampering::reseal;
use crate::{BASELINE, key, signed, source};

#[test]
fn a_signed_image_states_its_origin() {
    let bytes = signed(BASELINE, Some(1000));
    let verified = Envelope::from_bytes(bytes.clone()).unwrap().verify(&key().verifying_key(), 999).unwrap();
    assert_eq!((verified.name(), verified.serial(), verified.expires()), ("baseline", Some(42), Some(1000)));
    assert_eq!(verified.signature_file(), Some(&b"the .sig file\n"[..]));
    assert_eq!(verified.source().unwrap(), BASELINE);
    assert_eq!(verified.source_sha256()[..], Sha256::digest(BASELINE)[..]);
    assert_eq!(verified.compiler_build(), &BUILD_ID);
    let sections = verified.sections();
    assert_eq!(sections.iter().map(|section| section.bytes).sum::<u64>(), bytes.len() as u64);
    assert_eq!(
        verified.load().unwrap().sections().iter().map(|section| section.bytes).sum::<u64>(),
        sections[2].bytes
    );
}

#[test]
fn verification_needs_the_key_and_an_unexpired_signature() {
    let verify = |bytes, key: SigningKey, now| {
        Envelope::from_bytes(bytes).unwrap().verify(&key.verifying_key(), now).err()
    };
    assert_eq!(verify(signed(BASELINE, None), key(), i64::MAX), None);
    assert_eq!(
        verify(signed(BASELINE, Some(1000)), key(), 1000),
        Some(ImageError::Expired { expires: 1000 })
    );
    assert_eq!(
        verify(signed(BASELINE, None), SigningKey::from_bytes(&[8; 32]), 0),
        Some(ImageError::Signature)
    );
    assert_eq!(verify(compile(BASELINE).unwrap().unsigned_image(), key(), 0), Some(ImageError::Unsigned));
}

#[test]
fn other_files_are_not_images() {
    for bytes in [BASELINE, b""] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        assert_eq!(Envelope::from_file(file.as_file()).err(), Some(ImageError::NotAnImage));
    }
}

#[test]
fn a_cached_image_knows_its_binding() {
    let compiled = compile(BASELINE).unwrap();
    let bound = Envelope::from_bytes(compiled.bound_image(b"here")).unwrap();
    assert!(bound.is_bound_to(b"here") && !bound.is_bound_to(b"there"));
    assert!(!Envelope::from_bytes(compiled.unsigned_image()).unwrap().is_bound_to(b""));
}

#[test]
fn the_same_source_gives_the_same_bytes() {
    let rules: Vec<_> = (0..500).map(|n| (List::FilesDeny, format!("**/{n}*.{{a,B}}"))).collect();
    let source = source(&[rules, vec![(List::FilesAsk, "{a,b,c}".repeat(20))]].concat());
    assert!(signed(&source, None) == signed(&source, None));
}

#[test]
fn an_unknown_body_still_yields_its_source() {
    let bytes = reseal(BODY_VERSION + 1, &[0xaa; 5000], BASELINE);
    let verified = Envelope::from_bytes(bytes).unwrap().verify(&key().verifying_key(), 0).unwrap();
    assert!(!verified.has_known_body());
    assert_eq!(verified.check_all(), Ok(()));
    assert_eq!(compile(&verified.source().unwrap()).unwrap().name(), "baseline");
    assert_eq!(
        verified.load().err(),
        Some(ImageError::Version { found: BODY_VERSION + 1, supported: BODY_VERSION })
    );
}

/// Fails if the body changes its meaning without a new version.
#[test]
fn the_stored_image_of_format_1_opens() {
    let bytes = include_bytes!("../../../testdata/images/format-1.img").to_vec();
    let verified = Envelope::from_bytes(bytes).unwrap().verify(&key().verifying_key(), 0).unwrap();
    assert_eq!((verified.name(), verified.serial(), verified.body_version()), ("format-1", Some(42), 1));
    assert_eq!(verified.check_all(), Ok(()));
    let fresh = compile(&verified.source().unwrap()).unwrap().load();
    assert_eq!(fresh.match_file(Anchor::Home, ".ssh/id").unwrap().deny, Some(1));
    if verified.has_known_body() {
        let stored = verified.load().unwrap();
        assert_eq!(crate::tampering::answers(&stored), crate::tampering::answers(&fresh));
    }
}
