use std::fs::{self, File};
use std::os::unix::fs::symlink;

use crate::console::hex_digest;
use crate::sandbox::{Sandbox, policy, testdata};
use crate::setting::{BUNDLE, IMAGE, edition};

const LINE: &str = "bundle --pubkey pub --out site policies";

fn add(sandbox: &Sandbox, file: &str, name: &str) {
    sandbox.write(file, policy("{}").replace("starter", name));
    sandbox.run(&format!("sign --key key --serial 1 --expires 2h {file}")).ok();
}

#[test]
fn the_bundle_has_exactly_the_frozen_bytes() {
    let sandbox = Sandbox::with_keys();
    let text =
        format!("\u{feff}{}# <a href=\"/é\\\">&\t\u{2028}\u{2029}\n", policy("{}").replace('\n', "\r\n"));
    sandbox.write("policies/a.yml", &text);
    sandbox.run("sign --key key --serial 7 --expires never policies/a.yml").ok();
    let printed = sandbox.shell(&format!("umask 077; cyberboar {LINE}"), "").quiet();

    let escaped = concat!(
        "\u{feff}",
        r"apiVersion: cyberboar.dev/v1\r\nkind: Policy\r\nmetadata: {name: starter}\r\nspec: {}\r\n",
        r#"# \u003ca href=\"/é\\\"\u003e\u0026\t\u2028\u2029\n"#
    );
    let (digest, signature) = (hex_digest(&text), sandbox.text("policies/a.yml.sig").replace('\n', "\\n"));
    let expected = format!(
        r#"{{"apiVersion":"cyberboar.dev/v1","kind":"PolicyBundle","name":"starter","policySha256":"{digest}","policy":"{escaped}","signature":"{signature}"}}"#
    ) + "\n";
    assert_eq!(sandbox.text(BUNDLE), expected);
    assert_eq!(
        printed,
        format!("wrote   {BUNDLE} (policy {digest}, ETag \"sha256-{}\")\n", hex_digest(expected))
    );
    assert_eq!(sandbox.read(IMAGE), sandbox.read("policies/a.yml.img"));
    assert_eq!(["site", "site/api/v1/images", BUNDLE].map(|name| sandbox.mode(name)), [0o755, 0o755, 0o644]);
}

#[test]
fn the_first_release_s_signed_policy_still_publishes() {
    let (sandbox, signed) = (Sandbox::new("{}"), testdata("signed/v1"));
    sandbox.run(&format!("bundle --pubkey {signed:?}/signing.pub --out site {signed:?}")).ok();
    assert_eq!(sandbox.read(BUNDLE), fs::read(testdata("fleet/v1/bundle.json")).unwrap());
}

#[test]
fn every_failure_is_reported_and_nothing_is_written() {
    let sandbox = Sandbox::with_keys();
    for name in ["good", "edited", "unsigned", "stale-image"] {
        add(&sandbox, &format!("policies/{name}.yaml"), name);
    }
    add(&sandbox, "policies/twin.yaml", "good");
    add(&sandbox, "outside.yaml", "outside");
    symlink("../outside.yaml", sandbox.path("policies/link.yaml")).unwrap();
    sandbox.append("policies/edited.yaml", &["# later".into()]);
    sandbox.remove("policies/unsigned.yaml.sig");
    sandbox.write("policies/stale-image.yaml.img", sandbox.read("policies/good.yaml.img"));
    sandbox.write("policies/broken.yaml", "kind: [");
    sandbox.write("policies/expired.yaml", edition(1));
    sandbox.write(
        "policies/expired.yaml.sig",
        crate::pull::signature(&sandbox, "starter", &edition(1), 1, "2020-01-01T00:00:00Z"),
    );

    let ran = sandbox.run(LINE);
    for problem in [
        "broken.yaml: policy:",
        "edited.yaml: its signature does not match",
        "expired.yaml: its signature expired at 2020",
        "link.yaml: it is a link to a file outside",
        "stale-image.yaml: its .img file: the image was made for another",
        "twin.yaml: policies/good.yaml is also named good",
        "unsigned.yaml: it has no .sig file",
        "7 of 8 policies",
    ] {
        ran.fails(1, problem);
    }
    assert!(!sandbox.path("site").exists());
}

#[test]
fn only_files_named_like_a_policy_are_removed() {
    let sandbox = Sandbox::with_keys();
    for name in ["gone", "starter"] {
        add(&sandbox, &format!("policies/{name}.yaml"), name);
    }
    sandbox.run(LINE).ok();
    sandbox.remove("policies/gone.yaml");
    sandbox.remove("policies/starter.yaml.img");
    // As a mounted ConfigMap has them.
    add(&sandbox, "policies/..data/linked.yaml", "linked");
    symlink("..data/linked.yaml", sandbox.path("policies/linked.yaml")).unwrap();
    for ignored in ["policies/.hidden.yaml", "policies/sub.yaml/x.yaml", "policies/notes.txt"] {
        sandbox.write(ignored, "not a policy");
    }
    for kept in ["index.html", "README", "folder/file"] {
        sandbox.write(&format!("site/api/v1/bundles/{kept}"), "mine");
    }
    assert!(sandbox.run(LINE).ok().contains("\nremoved site/api/v1/bundles/gone "));
    assert_eq!(sandbox.names("site/api/v1/bundles"), ["README", "file", "index.html", "linked", "starter"]);
    assert_eq!(sandbox.names("site/api/v1/images"), ["linked"]);
}

#[test]
fn a_key_signs_on_the_way_and_never_reuses_a_serial() {
    let sandbox = Sandbox::with_keys();
    sandbox.publish(5);
    assert_eq!(sandbox.names("policies"), ["starter.yaml"]);
    assert!(sandbox.run(&format!("verify --pubkey pub {IMAGE}")).ok().contains("serial 5"));

    let before = sandbox.snapshot("site");
    sandbox.run("keygen --private other --public other.pub").ok();
    sandbox.write("policies/starter.yaml", edition(6));
    for (flags, status, message) in [
        ("--key key --serial 5 --expires 1h", 1, "already has another signature with serial 5"),
        ("--key key --serial 6 --expires 1h --pubkey other.pub", 1, "not the private key of other.pub"),
        ("--key key --serial 6", 2, "--expires"),
        ("--pubkey pub --serial 6", 2, "--key"),
        ("", 2, "--pubkey is required"),
    ] {
        sandbox.run(&format!("bundle {flags} --out site policies")).fails(status, message);
    }
    assert_eq!(sandbox.snapshot("site"), before);
}

#[test]
fn an_obstacle_stops_it_before_any_rename() {
    let sandbox = Sandbox::with_keys();
    add(&sandbox, "policies/a.yaml", "a");
    add(&sandbox, "policies/z.yaml", "z");
    sandbox.write("site/api/v1/bundles/z/file", "");
    sandbox.run(LINE).fails(1, "bundles/z is a directory");
    assert_eq!(sandbox.names("site"), ["file"]);

    let other_run = File::open(sandbox.path("site/api/v1/bundles")).unwrap();
    other_run.lock().unwrap();
    sandbox.run(LINE).fails(1, "another process holds the lock");
}

#[test]
fn there_must_be_1_to_1000_policies_and_few_descriptors_suffice() {
    let sandbox = Sandbox::with_keys();
    let write = |number: usize| {
        sandbox
            .write(&format!("policies/{number}.yaml"), policy("{}").replace("starter", &format!("p{number}")))
    };
    let line = "ulimit -n 20; cyberboar bundle --key key --serial 1 --expires 1h --out site policies";
    sandbox.write("policies/README", "");
    sandbox.shell(line, "").fails(1, "no .yaml or .yml file");
    (0..30).for_each(write);
    assert_eq!(sandbox.shell(line, "").quiet().lines().count(), 30);
    (30..1001).for_each(write);
    sandbox.shell(line, "").fails(1, "1001 policies, and the limit is 1000");
}
