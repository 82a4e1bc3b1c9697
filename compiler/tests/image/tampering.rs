//! Damaged and hostile images give an error or the right answer, and never a panic.

use std::io::{Seek, Write};

use cyberboar_compiler::compile;
use cyberboar_runtime::image::format::{BODY_VERSION, CHUNK, Header};
use cyberboar_runtime::image::{Anchor, Envelope, Image, ImageError};
use cyberboar_runtime::{List, McpCall, McpNaming, RuleRef};
use ed25519_dalek::Signer;
use fastrand::Rng;

use crate::{key, signed, source};

const POLICY: &[u8] = include_bytes!("../../../testdata/images/format-1.yaml");

/// The outcome of each kind of look-up.
pub fn answers(image: &Image) -> Vec<Result<String, ImageError>> {
    fn show(answer: Result<impl std::fmt::Debug, ImageError>) -> Result<String, ImageError> {
        answer.map(|answer| format!("{answer:?}"))
    }
    let naming = McpNaming { filler: Some('_'), ..McpNaming::default() };
    let (server, tool) = (Some("db".into()), Some("drop_table".into()));
    let call = McpCall { server, tool, server_naming: naming, tool_naming: naming, arguments: None };
    let mut answers = vec![
        show(Ok(image.settings())),
        show(image.command_rules(Some("git"))),
        show(image.command_rules(None)),
        show(image.match_mcp(&call)),
        show(image.match_host("a.paste.example")),
    ];
    for anchor in [Anchor::Root, Anchor::Home, Anchor::Workspace] {
        for path in ["src/.env.example", ".ssh/id", "x/CAFÉ/a.key", "ababababab", "migrations"] {
            answers.push(show(image.match_file(anchor, path)));
            answers.push(show(image.may_match_below(List::FilesDeny, anchor, path)));
        }
    }
    let listed = List::ALL.into_iter().filter(|&list| image.rule_count(list) > 0);
    answers.extend(listed.map(|list| show(image.rule_text(RuleRef { list, index: 0 }))));
    answers
}

/// Wraps any bytes in a well-signed envelope.
pub fn reseal(body_version: u32, body: &[u8], source: &[u8]) -> Vec<u8> {
    let mut rest = [body, source].concat();
    let mut top = rest.clone();
    while top.len() > CHUNK {
        top = top.chunks(CHUNK).flat_map(|chunk| *blake3::hash(chunk).as_bytes()).collect();
        rest = [&top[..], &rest].concat();
    }
    let header = Header {
        body_version,
        body_len: body.len() as u32,
        source_len: source.len() as u32,
        serial: 1,
        expires: None,
        root: blake3::hash(&top).into(),
        source_sha256: [0; 32],
        compiler_build: [0; 32],
        binding: [0; 32],
        name: "resealed".into(),
        signature_file: Vec::new(),
    };
    [header.encode(|message| Some(key().sign(message))), rest].concat()
}

#[test]
fn every_changed_byte_is_noticed() {
    let bytes = compile(POLICY).unwrap().unsigned_image();
    let right = answers(&compile(POLICY).unwrap().load());
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1 << (at % 8);
        let Ok(image) = Envelope::from_bytes(damaged).and_then(Envelope::load_unverified) else { continue };
        for (answer, right) in answers(&image).iter().zip(&right) {
            assert!(answer == right || *answer == Err(ImageError::Damaged), "byte {at}");
        }
        assert_eq!(image.envelope().check_all(), Err(ImageError::Damaged), "byte {at}");
    }
}

#[test]
fn a_signature_fits_no_other_image() {
    let mut forged = signed(POLICY, None);
    forged[..72].copy_from_slice(&signed(POLICY, Some(5))[..72]);
    let outcome = Envelope::from_bytes(forged).unwrap().verify(&key().verifying_key(), 0);
    assert_eq!(outcome.err(), Some(ImageError::Signature));
}

#[test]
fn a_wrong_length_is_noticed_on_opening() {
    let bytes = signed(POLICY, None);
    for len in 0..bytes.len() {
        assert!(Envelope::from_bytes(bytes[..len].to_vec()).is_err(), "{len} bytes");
    }
    assert_eq!(Envelope::from_bytes([bytes, vec![0]].concat()).err(), Some(ImageError::Damaged));
}

#[test]
fn overwriting_an_open_file_changes_no_answer() {
    let policy = |name: &str| {
        source(&(0..3000).map(|n| (List::FilesDeny, format!("{name}{n}/**"))).collect::<Vec<_>>())
    };
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(&signed(&policy("old"), None)).unwrap();
    let image =
        Envelope::from_file(&file).unwrap().verify(&key().verifying_key(), 0).unwrap().load().unwrap();
    let denied = |n: u32| image.match_file(Anchor::Workspace, &format!("old{n}")).map(|found| found.deny);
    assert_eq!(denied(7), Ok(Some(7)));

    file.rewind().unwrap();
    file.write_all(&signed(&policy("new"), None)).unwrap();
    assert_eq!(denied(7), Ok(Some(7)));
    assert!((0..3000).all(|n| [Ok(Some(n)), Err(ImageError::Damaged)].contains(&denied(n))));
    assert!((0..3000).any(|n| denied(n).is_err()));
}

#[test]
fn a_well_signed_unsound_body_causes_no_panic() {
    let bytes = signed(POLICY, None);
    let [header, tree, body, _] =
        Envelope::from_bytes(bytes.clone()).unwrap().sections().map(|part| part.bytes as usize);
    let body = &bytes[header + tree..][..body];
    let mut rng = Rng::with_seed(1);
    let (mut loaded, mut refused_later) = (0, 0);
    for _ in 0..3000 {
        let mut body = body.to_vec();
        for _ in 0..rng.usize(1..20) {
            let (at, byte) = (rng.usize(..body.len()), rng.u8(..));
            body[at] = rng.choice([0, 1, 0xfc, 0xff, byte]).unwrap();
        }
        if let Ok(image) = Envelope::from_bytes(reseal(BODY_VERSION, &body, b"")).unwrap().load_unverified() {
            loaded += 1;
            refused_later += usize::from(answers(&image).contains(&Err(ImageError::Damaged)));
        }
    }
    assert!(loaded > 1000 && refused_later > 300, "{loaded} loaded, {refused_later} refused later");
    for len in 0..40 {
        let envelope = Envelope::from_bytes(reseal(BODY_VERSION, &vec![0xff; len], b"")).unwrap();
        assert_eq!(envelope.load_unverified().err(), Some(ImageError::Damaged));
    }
}
