//! Which file a verdict comes from: the YAML, its signed image, or the cache.

use std::fs;
use std::path::PathBuf;

use crate::sandbox::{DENY_ENV, Sandbox, policy};

const DENIED: &str = "deny files.deny[0]";
const ALLOWED: &str = "allow posture.deny-listed";

fn read_env(sandbox: &Sandbox, flags: &str) -> String {
    sandbox.hook(flags, sandbox.bash("cat .env"))
}

fn cached(sandbox: &Sandbox) -> PathBuf {
    let entries = fs::read_dir(sandbox.home.join(".local/state/cyberboar/images")).unwrap();
    let [entry] = &entries.map(|entry| entry.unwrap().path()).collect::<Vec<_>>()[..] else {
        panic!("not one entry")
    };
    entry.clone()
}

/// An unsigned image that allows everything.
fn lax_image(sandbox: &Sandbox) -> Vec<u8> {
    sandbox.write("lax.yaml", policy("{}"));
    sandbox.run("check --out lax.img lax.yaml").ok();
    sandbox.read("lax.img")
}

/// Copies with one bit changed, all through the file, and shortened ones.
fn damaged(image: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let flipped = (0..image.len()).step_by(image.len() / 40).map(|at| {
        let mut copy = image.to_vec();
        copy[at] ^= 1;
        copy
    });
    flipped.chain([0, 5, image.len() / 2, image.len() - 1].map(|length| image[..length].to_vec()))
}

#[test]
fn an_edit_takes_effect_on_the_next_call_and_replaces_the_cached_image() {
    let sandbox = Sandbox::new(DENY_ENV);
    assert_eq!([read_env(&sandbox, ""), read_env(&sandbox, "")], [DENIED; 2]);
    let first = fs::read(cached(&sandbox)).unwrap();
    sandbox.write("policy.yaml", policy(&DENY_ENV.replace(".env", ".enw")));
    assert_eq!(read_env(&sandbox, ""), ALLOWED);
    assert_ne!(fs::read(cached(&sandbox)).unwrap(), first);
}

#[test]
fn a_damaged_or_unwritable_cache_changes_no_verdict() {
    let sandbox = Sandbox::new(DENY_ENV);
    read_env(&sandbox, "");
    let entry = cached(&sandbox);
    let image = fs::read(&entry).unwrap();
    for bytes in damaged(&image).chain([lax_image(&sandbox)]) {
        fs::write(&entry, bytes).unwrap();
        assert_eq!(read_env(&sandbox, ""), DENIED);
    }
    assert_eq!(fs::read(&entry).unwrap(), image);
    assert_eq!(read_env(&sandbox, "--state \"$PWD/lax.yaml/state\""), DENIED);
}

#[test]
fn a_cache_serves_only_the_file_it_was_made_for() {
    let sandbox = Sandbox::new(DENY_ENV);
    read_env(&sandbox, "");
    let first = fs::read(cached(&sandbox)).unwrap();
    sandbox.shell("cp -p policy.yaml copy && mv copy policy.yaml", "").ok();
    read_env(&sandbox, "");
    assert_ne!(fs::read(cached(&sandbox)).unwrap(), first);
}

#[test]
fn an_unsigned_image_never_stands_in_for_the_yaml() {
    let sandbox = Sandbox::signed(DENY_ENV);
    let lax = lax_image(&sandbox);
    sandbox.write("policy.yaml.img", &lax);
    assert_eq!([read_env(&sandbox, ""), read_env(&sandbox, "--pubkey pub")], [DENIED; 2]);
    assert_eq!(read_env(&sandbox, "--policy lax.img"), ALLOWED);
    assert_eq!(read_env(&sandbox, "--policy lax.img --pubkey pub"), "deny error.policySignature");
    for name in ["image.yaml", "image.yml", "image.YAML"] {
        sandbox.write(name, &lax);
        assert_eq!(read_env(&sandbox, &format!("--policy {name}")), "deny error.noPolicy");
    }
    sandbox.write("policy", policy(DENY_ENV));
    assert_eq!(read_env(&sandbox, "--policy policy"), DENIED);
}

#[test]
fn a_signed_image_serves_only_its_own_yaml_and_signature() {
    let sandbox = Sandbox::signed("{}");
    let older = sandbox.read("policy.yaml.img");
    sandbox.write("policy.yaml", policy(DENY_ENV));
    assert_eq!(read_env(&sandbox, "--pubkey pub"), "deny error.policySignature");
    assert_eq!(sandbox.last_event()["policyName"], "starter");

    sandbox.run("sign --key key --serial 2 --expires 1h policy.yaml").ok();
    let image = sandbox.read("policy.yaml.img");
    for bytes in damaged(&image).chain([older]) {
        sandbox.write("policy.yaml.img", bytes);
        assert_eq!(read_env(&sandbox, "--pubkey pub"), DENIED);
    }
    sandbox.write("policy.yaml.img", image);
    sandbox.run("keygen --private other.key --public other.pub").ok();
    for policy in ["policy.yaml", "policy.yaml.img"] {
        assert_eq!(
            read_env(&sandbox, &format!("--pubkey other.pub --policy {policy}")),
            "deny error.policySignature"
        );
    }
    sandbox.remove("policy.yaml.sig");
    assert_eq!(read_env(&sandbox, "--pubkey pub"), "deny error.policySignature");
    assert_eq!(read_env(&sandbox, "--pubkey pub --policy policy.yaml.img"), DENIED);
    assert!(!sandbox.home.join(".local/state/cyberboar/images").exists());
}

#[test]
fn a_damaged_image_given_as_the_policy_denies() {
    let sandbox = Sandbox::signed(DENY_ENV);
    for bytes in damaged(&sandbox.read("policy.yaml.img")) {
        sandbox.write("damaged.img", bytes);
        for flags in ["--policy damaged.img", "--policy damaged.img --pubkey pub"] {
            assert!(read_env(&sandbox, flags).starts_with("deny "));
        }
    }
}

#[test]
fn a_policy_that_does_not_load_denies_even_harmless_tools() {
    let sandbox = Sandbox::new("{files: {deny: ['[']}}");
    sandbox.write("large.yaml", policy("{}") + &"#".repeat(1 << 20));
    sandbox.shell("mkfifo pipe.yaml", "").ok();
    for policy in ["policy.yaml", "absent.yaml", "large.yaml", "pipe.yaml", ".", "''"] {
        let outcome =
            sandbox.hook(&format!("--policy {policy}"), sandbox.payload("TaskList", serde_json::json!({})));
        assert_eq!(outcome, "deny error.noPolicy", "{policy}");
    }
}

#[test]
fn the_version_floor_holds_for_every_form_of_a_policy() {
    for (floor, expected) in
        [("v1.0.0", ALLOWED), ("1.0.0-rc.1", ALLOWED), ("99.0.0", "deny error.versionTooOld")]
    {
        let sandbox = Sandbox::signed(&format!("{{minimumVersion: {floor}}}"));
        for flags in ["", "", "--pubkey pub", "--policy policy.yaml.img"] {
            assert_eq!(read_env(&sandbox, flags), expected);
        }
    }
}

#[test]
fn an_image_with_another_releases_body_is_served_from_its_source() {
    use cyberboar_runtime::image::format::{HEADER_LEN, MAGIC};
    use ed25519_dalek::pkcs8::DecodePrivateKey;
    use ed25519_dalek::{Signer, SigningKey};

    let sandbox = Sandbox::signed(DENY_ENV);
    let key = SigningKey::from_pkcs8_pem(&sandbox.text("key")).unwrap();
    let mut image = sandbox.read("policy.yaml.img");
    // The header's layout is permanent: magic, signature, digest, then the body's version and other fields.
    let (seal, fields) = image[MAGIC.len()..HEADER_LEN].split_at_mut(64 + 32);
    fields[0] += 1;
    let digest = *blake3::hash(fields).as_bytes();
    let signature = key.sign(&[&b"cyberboar.dev/image-signature/v1\n"[..], &digest].concat());
    seal.copy_from_slice(&[&signature.to_bytes()[..], &digest].concat());
    sandbox.write("policy.yaml.img", image);

    for flags in ["--policy policy.yaml.img", "--policy policy.yaml.img --pubkey pub", "--pubkey pub"] {
        assert_eq!(read_env(&sandbox, flags), DENIED);
    }
    sandbox.run("verify --pubkey pub policy.yaml policy.yaml.img").ok();
    assert!(sandbox.run("inspect policy.yaml.img").ok().contains("each call compiles the source"));
}
