//! Generated policies of any size.

use cyberboar_compiler::{Signing, compile};
use ed25519_dalek::SigningKey;
use serde_json::json;

pub const BASELINE: &[u8] = include_bytes!("../../../testdata/policies/baseline.yaml");

/// Equal shares of five shapes of file rule and of command rules, around random names.
pub fn mixed(rules: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut files, mut commands) = (vec!["**/.env*".to_owned()], vec!["git push".to_owned()]);
    for n in 2..rules {
        let name: String = (0..rng.usize(5..12)).map(|_| rng.lowercase()).collect();
        match n % 6 {
            0 => files.push(format!("**/{name}/**")),
            1 => files.push(format!("**/*.{name}")),
            2 => files.push(format!("/a/{name}/*.key")),
            3 => files.push(format!("**/{name}*")),
            4 => files.push(format!("**/*{name}*")),
            _ => commands.push(format!("{name} delete")),
        }
    }
    let policy = json!({
        "apiVersion": "cyberboar.dev/v1",
        "kind": "Policy",
        "metadata": {"name": "mixed"},
        "spec": {"files": {"deny": files}, "commands": {"deny": commands}},
    });
    policy.to_string().into_bytes()
}

pub fn key() -> SigningKey {
    SigningKey::from_bytes(&[7; 32])
}

pub fn signed_image(source: &[u8]) -> Vec<u8> {
    let signing = Signing { key: &key(), serial: 1, expires: None, signature_file: b"" };
    compile(source).unwrap().signed_image(signing).unwrap()
}
