//! Compiles policies and asks the runtime about the images.

mod agreement;
mod envelope;
mod matching;
mod patterns;
mod plain;
mod tampering;

use cyberboar_compiler::{Signing, compile};
use cyberboar_runtime::List;
use cyberboar_runtime::image::Image;
use ed25519_dalek::SigningKey;
use serde_json::json;

const BASELINE: &[u8] = include_bytes!("../../../testdata/policies/baseline.yaml");

/// A policy of these rules. JSON is YAML too.
fn source(rules: &[(List, impl AsRef<str>)]) -> Vec<u8> {
    let mut spec = json!({});
    for list in List::ALL {
        let (category, name) = list.name().split_once('.').unwrap();
        spec[category][name] =
            rules.iter().filter(|rule| rule.0 == list).map(|rule| rule.1.as_ref()).collect();
    }
    let policy = json!({"apiVersion": "cyberboar.dev/v1", "kind": "Policy", "metadata": {"name": "test"}, "spec": spec});
    serde_json::to_vec_pretty(&policy).unwrap()
}

fn image(rules: &[(List, impl AsRef<str>)]) -> Image {
    compile(&source(rules)).unwrap().load()
}

fn key() -> SigningKey {
    SigningKey::from_bytes(&[7; 32])
}

fn signed(source: &[u8], expires: Option<i64>) -> Vec<u8> {
    let signing = Signing { key: &key(), serial: 42, expires, signature_file: b"the .sig file\n" };
    compile(source).unwrap().signed_image(signing).unwrap()
}
