//! Keys and signatures, checked against OpenSSL.

use std::os::unix::fs::{PermissionsExt, symlink};

use crate::sandbox::{DENY_ENV, Sandbox, policy, testdata};

/// Prints the message that the format defines, for serial 7 and the expiry in `$expiry`.
const MESSAGE: &str = r#"printf 'cyberboar.dev/policy-signature/v2\nstarter\n%s\n7\n%s\n' \
    "$(openssl dgst -sha256 -r policy.yaml | cut -c1-64)" "$expiry" > message"#;

fn sign_with_openssl(sandbox: &Sandbox, expiry: &str) {
    let sign = r#"printf 'cyberboar.dev/policy-signature/v2\nserial 7\nexpires %s\nsignature %s\n' "$expiry" \
        "$(openssl pkeyutl -sign -rawin -inkey key -in message | openssl base64 -A)" > policy.yaml.sig"#;
    sandbox.shell(&format!("expiry={expiry}; {MESSAGE} && {sign}"), "").ok();
}

fn with_openssl_keys() -> Sandbox {
    let sandbox = Sandbox::new(DENY_ENV);
    sandbox
        .shell("openssl genpkey -algorithm ed25519 -out key && openssl pkey -in key -pubout -out pub", "")
        .ok();
    sandbox
}

#[test]
fn openssl_and_sign_write_the_same_signature() {
    let sandbox = with_openssl_keys();
    sign_with_openssl(&sandbox, "never");
    let theirs = sandbox.text("policy.yaml.sig");
    assert_eq!(
        sandbox.run("verify --pubkey pub policy.yaml").ok(),
        "ok      policy.yaml (serial 7, expires never)\n"
    );
    assert_eq!(sandbox.hook("--pubkey pub", sandbox.bash("cat .env")), "deny files.deny[0]");

    sandbox.remove("policy.yaml.sig");
    sandbox.run("sign --key key --serial 7 --expires 0 policy.yaml").fails(0, "never expires");
    assert_eq!(sandbox.text("policy.yaml.sig"), theirs);
}

#[test]
fn keygen_writes_what_openssl_would_and_never_overwrites() {
    let sandbox = Sandbox::new("{}");
    sandbox.run("keygen").ok();
    for (file, option, mode) in [("policy-signing.key", "", 0o600), ("policy-signing.pub", "-pubout", 0o644)]
    {
        assert_eq!(
            sandbox.shell(&format!("openssl pkey -in policy-signing.key {option}"), "").ok(),
            sandbox.text(file)
        );
        assert_eq!(sandbox.path(file).metadata().unwrap().permissions().mode() & 0o777, mode);
    }
    symlink("nowhere", sandbox.path("dangling")).unwrap();
    for public in ["policy-signing.pub", "dangling", "absent/pub", "new"] {
        sandbox.run(&format!("keygen --private new --public {public}")).fails(1, public);
        assert!(!sandbox.path("new").exists() && !sandbox.path("nowhere").exists());
    }
}

#[test]
fn keys_load_as_editors_save_them_and_other_keys_are_named() {
    let sandbox = Sandbox::signed("{}");
    let key = sandbox.text("pub");
    for saved in [key.replace('\n', "\r\n"), format!("\u{feff}{key}\n \n"), key.trim().replace('\n', "  \n")]
    {
        sandbox.write("saved", saved);
        sandbox.run("verify --pubkey saved policy.yaml").ok();
    }
    for (make, message) in [
        ("cat pub pub", "found 2"),
        ("cat key", "found PRIVATE KEY"),
        ("cat pub; echo more", "not one intact Ed25519 key"),
        ("cat pub; printf '%5000s'", "larger than 4096"),
        ("openssl genpkey -algorithm x25519 | openssl pkey -pubout", "not one intact Ed25519 key"),
    ] {
        sandbox
            .shell(&format!("({make}) > other; cyberboar verify --pubkey other policy.yaml"), "")
            .fails(1, message);
    }
    let encrypt = "openssl pkey -in key -aes256 -passout pass:test -out other";
    let ran = sandbox
        .shell(&format!("{encrypt}; cyberboar sign --key other --serial 2 --expires 1h policy.yaml"), "");
    ran.fails(1, "ENCRYPTED PRIVATE KEY");
}

#[test]
fn sign_refuses_bad_terms_and_lower_serials() {
    let sandbox = Sandbox::signed("{}");
    let sign = |serial, expires| {
        sandbox.run(&format!("sign --key key --serial {serial} --expires {expires} policy.yaml"))
    };
    for serial in ["0", "02", "+2", "-2", "2.0", "9223372036854775808"] {
        sign(serial, "1h").fails(1, "--serial");
    }
    for expires in ["-1h", "0s", "30d", "8785h", "2020-01-01T00:00:00Z", "2999-01-01T00:00:00Z", "2030-01-01"]
    {
        sign("2", expires).fails(1, "--expires");
    }
    sign("5", "never").ok();
    let files = || [sandbox.read("policy.yaml.sig"), sandbox.read("policy.yaml.img")];
    let before = files();
    sign("5", "never").ok();
    sign("5", "1h").fails(1, "serial 5");
    sign("4", "never").fails(1, "serial 5");
    assert_eq!(files(), before);

    sandbox.write("policy.yaml.sig", "damaged");
    let tomorrow = jiff::Timestamp::from_second(jiff::Timestamp::now().as_second() + 86_400).unwrap();
    let with_offset = tomorrow.display_with_offset(jiff::tz::offset(2)).to_string();
    assert!(sign("1", &with_offset).ok().ends_with(&format!("expires {tomorrow})\n")));
}

#[test]
fn a_signature_has_one_spelling() {
    let sandbox = with_openssl_keys();
    sign_with_openssl(&sandbox, "2999-01-01T00:00:00Z");
    let good = sandbox.text("policy.yaml.sig");
    sandbox.run("verify --pubkey pub policy.yaml").ok();
    for (from, to) in [
        ("\n", "\r\n"),
        ("==\n", "=="),
        ("==\n", "\n"),
        ("==\n", "==\n\n"),
        ("/v2", "/v1"),
        ("serial 7", "serial 07"),
        ("serial 7", "serial  7"),
        ("serial 7", "serial 8"),
        ("00Z", "00+00:00"),
        ("00Z", "00.0Z"),
        ("2999-01-01T00:00:00Z", "never"),
    ] {
        sandbox.write("policy.yaml.sig", good.replace(from, to));
        sandbox.run("verify --pubkey pub policy.yaml").fails(1, "invalid policy.yaml: ");
        assert_eq!(sandbox.hook("--pubkey pub", sandbox.bash("ls")), "deny error.policySignature", "{to:?}");
    }
}

#[test]
fn an_expired_signature_denies_everything() {
    let sandbox = with_openssl_keys();
    sign_with_openssl(&sandbox, "2020-01-01T00:00:00Z");
    let ran = sandbox.run("verify --pubkey pub policy.yaml");
    assert_eq!(
        (ran.status, &*ran.stdout),
        (1, "expired policy.yaml (serial 7, expired 2020-01-01T00:00:00Z)\n")
    );
    assert_eq!(sandbox.hook("--pubkey pub", sandbox.bash("ls")), "deny error.policyExpired");
}

#[test]
fn a_signature_that_expires_during_the_call_denies_it() {
    let sandbox = Sandbox::signed("{}");
    sandbox.run("sign --key key --serial 2 --expires 2s policy.yaml").ok();
    let hook = sandbox.start(&Sandbox::hook_line("--pubkey pub --policy policy.yaml.img"));
    std::thread::sleep(std::time::Duration::from_secs(2));
    assert_eq!(
        sandbox.outcome(&crate::sandbox::finish(hook, sandbox.bash("ls"))),
        "deny error.policyExpired"
    );
    sandbox.run("verify --pubkey pub policy.yaml.img").fails(1, "expired policy.yaml.img");
}

#[test]
fn verify_checks_images_too() {
    let sandbox = Sandbox::signed(DENY_ENV);
    let image = sandbox.read("policy.yaml.img");
    assert!(
        sandbox
            .run("verify --pubkey pub policy.yaml.img")
            .ok()
            .starts_with("ok      policy.yaml.img (serial 1, ")
    );
    for at in [0, 20, image.len() / 2, image.len() - 1] {
        let mut damaged = image.clone();
        damaged[at] ^= 1;
        sandbox.write("policy.yaml.img", damaged);
        sandbox.run("verify --pubkey pub policy.yaml").fails(1, "invalid policy.yaml: ");
        sandbox.run("verify --pubkey pub policy.yaml.img").fails(1, "invalid policy.yaml.img: ");
    }
    sandbox.write("policy.yaml", policy("{}"));
    sandbox.run("sign --key key --serial 2 --expires 1h policy.yaml").ok();
    sandbox.write("policy.yaml.img", image);
    sandbox.run("verify --pubkey pub policy.yaml").fails(1, "policy.yaml.img");
}

#[test]
fn check_writes_the_image_that_sign_does_and_inspect_reads_it() {
    let sandbox = Sandbox::signed(DENY_ENV);
    sandbox.run("sign --key key --serial 9 --expires never policy.yaml").ok();
    sandbox.run("check --out out.img --key key --serial 9 --expires never policy.yaml").ok();
    assert_eq!(sandbox.read("out.img"), sandbox.read("policy.yaml.img"));
    assert_eq!(sandbox.run("inspect --source out.img").ok(), sandbox.text("policy.yaml"));
    let digest = sandbox.shell("openssl dgst -sha256 -r policy.yaml | cut -c1-64", "").ok();
    let summary = sandbox.run("inspect out.img").ok().split_whitespace().collect::<Vec<_>>().join(" ");
    for fact in ["name starter", "serial 9", "expires never", digest.trim(), "files.deny 1", "commands.ask 1"]
    {
        assert!(summary.contains(fact), "{fact} in {summary}");
    }
    let source = sandbox.text("policy.yaml");
    sandbox.run("check --out policy.yaml policy.yaml").fails(1, ".yaml");
    assert_eq!(sandbox.text("policy.yaml"), source);
}

#[test]
fn check_replaces_only_an_image_or_an_empty_file() {
    let sandbox = Sandbox::signed(DENY_ENV);
    sandbox.shell("echo {} > settings.json; ln -s policy.yaml link; touch empty", "").ok();
    for name in ["settings.json", "key", "link"] {
        let before = sandbox.read(name);
        sandbox.run(&format!("check --out {name} policy.yaml")).fails(1, "not an image");
        assert_eq!(sandbox.read(name), before);
    }
    for name in ["empty", "policy.yaml.img"] {
        sandbox.run(&format!("check --out {name} policy.yaml")).ok();
    }
    assert_eq!(sandbox.read("empty"), sandbox.read("policy.yaml.img"));
}

#[test]
fn files_signed_by_release_1_0_still_open() {
    let sandbox = Sandbox::new("{}");
    let signed = testdata("signed/v1");
    for policy in ["starter.yaml", "starter.yaml.img"] {
        let key = format!("--pubkey {signed:?}/signing.pub");
        assert!(
            sandbox
                .run(&format!("verify {key} {signed:?}/{policy}"))
                .ok()
                .ends_with("(serial 42, expires never)\n")
        );
        assert_eq!(
            sandbox.hook(&format!("{key} --policy {signed:?}/{policy}"), sandbox.bash("cat .env")),
            "deny files.deny[0]"
        );
    }
}
