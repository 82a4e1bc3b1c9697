use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::thread;

use base64::prelude::{BASE64_STANDARD, Engine};
use ed25519_dalek::pkcs8::DecodePrivateKey;
use ed25519_dalek::{Signer, SigningKey};
use serde_json::json;

use crate::console::{Fault, hex_digest};
use crate::sandbox::{Sandbox, policy, testdata};
use crate::setting::{BUNDLE, Fleet, IMAGE, INSTALLED, Site, edition, stop, wait_until};

const SIG: &str = "etc/policy.yaml.sig";
const IMG: &str = "etc/policy.yaml.img";
const STAGED: &str = "etc/policy.yaml.staged";
const DONE: &str = "installed policy starter at etc/policy.yaml\n";

/// Signs whatever it is given, as `sign` would not.
pub fn signature(sandbox: &Sandbox, name: &str, text: &str, serial: u64, expiry: &str) -> String {
    let domain = "cyberboar.dev/policy-signature/v2";
    let key = SigningKey::from_pkcs8_pem(&sandbox.text("key")).unwrap();
    let signed = key.sign(format!("{domain}\n{name}\n{}\n{serial}\n{expiry}\n", hex_digest(text)).as_bytes());
    format!(
        "{domain}\nserial {serial}\nexpires {expiry}\nsignature {}\n",
        BASE64_STANDARD.encode(signed.to_bytes())
    )
}

fn bundle(sandbox: &Sandbox, text: &str, serial: u64, expiry: &str) -> String {
    let signature = signature(sandbox, "starter", text, serial, expiry);
    json!({"apiVersion": "cyberboar.dev/v1", "kind": "PolicyBundle", "name": "starter", "policySha256": hex_digest(text), "policy": text, "signature": signature})
        .to_string()
}

#[test]
fn it_installs_once_and_then_says_nothing() {
    let site = Site::new();
    site.publish(1);
    assert_eq!(site.shell(&format!("umask 077; cyberboar {}", site.pull_line("")), "").quiet(), DONE);
    assert_eq!(site.names("etc"), ["policy.yaml", "policy.yaml.img", "policy.yaml.lock", "policy.yaml.sig"]);
    let modes = ["etc", INSTALLED, SIG, IMG, "etc/policy.yaml.lock", "state"].map(|name| site.mode(name));
    assert_eq!(modes, [0o755, 0o644, 0o644, 0o644, 0o600, 0o700]);
    assert_eq!(site.read(IMG), site.read(IMAGE));
    site.has_in_force(1);

    assert_eq!(site.pull("").quiet(), "");
    site.publish(2);
    assert_eq!(site.pull("").quiet(), DONE);
    site.run(&format!("verify --pubkey pub {INSTALLED}")).ok();
    site.has_in_force(2);
}

#[test]
fn a_bad_bundle_changes_nothing() {
    let site = Site::installed(5);
    let before = (site.snapshot("etc"), site.snapshot("state"));
    let good = bundle(&site, &edition(6), 6, "never");
    let with = |member: &str| format!("{{{member},{}", &good[1..]);
    for (body, message) in [
        (bundle(&site, &edition(4), 4, "never"), "rollback from serial 5 to 4"),
        (bundle(&site, &edition(6), 5, "never"), "second signature with serial 5"),
        (bundle(&site, &edition(5), 5, "never"), "second signature with serial 5"),
        (bundle(&site, &edition(6), 6, "2020-01-01T00:00:00Z"), "expired at 2020"),
        (bundle(&Sandbox::with_keys(), &edition(9), 9, "never"), "signature does not match"),
        (bundle(&site, "kind: [", 9, "never"), "policy:"),
        (bundle(&site, &edition(9).replace("starter", "other"), 9, "never"), "holds the policy other"),
        (good.replace("secret-6", "secret-7"), "signature does not match"),
        (good.replace("serial 6", "serial 7"), "signature does not match"),
        (good.replace(&hex_digest(edition(6)), &hex_digest("")), "policySha256"),
        (good.replace("\"starter\"", "\"other\""), "sent the bundle other"),
        (good.replace("PolicyBundle", "Policy"), "its kind"),
        (good.replace("dev/v1\",", "dev/v2\","), "apiVersion"),
        (good.replace("\"kind\"", "\"Kind\""), "unknown field"),
        (with("\"extra\":1"), "unknown field"),
        (with("\"name\":\"starter\""), "duplicate field"),
        (good.clone() + "{}", "trailing"),
        (good.clone() + &" ".repeat(6_295_553 - good.len()), "larger than 6295552 bytes"),
        ("<html>".into(), "not a JSON object"),
    ] {
        site.write(BUNDLE, body);
        site.pull("").fails(1, message);
        assert_eq!((site.snapshot("etc"), site.snapshot("state")), before, "{message}");
    }
    site.write(BUNDLE, good.clone() + &" ".repeat(6_295_552 - good.len()));
    assert_eq!(site.pull("").ok(), DONE);
}

#[test]
fn the_image_is_repaired_and_is_optional() {
    let site = Site::installed(1);
    let image = site.read(IMG);
    let mut damaged = image.clone();
    *damaged.last_mut().unwrap() ^= 1;
    for broken in [&damaged[..], &image[..40], b""] {
        site.write(IMG, broken);
        assert_eq!(site.pull("").quiet(), "installed the image of policy starter at etc/policy.yaml\n");
        assert_eq!(site.read(IMG), image);
    }

    site.publish(2);
    let current = site.read(IMAGE);
    site.write(IMAGE, &image);
    site.pull("").fails(0, "warning: no image");
    assert!(!site.path(IMG).exists());
    site.has_in_force(2);
    site.remove(IMAGE);
    assert_eq!(site.pull("").quiet(), "");
    site.write(IMAGE, &current);
    site.pull("").ok();
    assert_eq!(site.read(IMG), current);
}

#[test]
fn damage_neither_blocks_recovery_nor_opens_a_rollback() {
    type Damage = fn(&Site);
    let harms: [(&str, Damage); 11] = [
        ("no policy", |site| site.remove(INSTALLED)),
        ("edited policy", |site| site.write(INSTALLED, policy("{}"))),
        ("no signature", |site| site.remove(SIG)),
        ("garbage", |site| site.write(SIG, [0xff; 300])),
        ("raised serial", |site| site.write(SIG, site.text(SIG).replace("serial 5", "serial 95"))),
        ("lowered serial", |site| site.write(SIG, site.text(SIG).replace("serial 5", "serial 1"))),
        ("changed expiry", |site| site.write(SIG, site.text(SIG).replace("expires 2", "expires 3"))),
        ("no files", |site| fs::remove_dir_all(site.path("etc")).unwrap()),
        ("no state", |site| fs::remove_dir_all(site.path("state")).unwrap()),
        ("raised record", |site| {
            let record = site.state_file("floor-");
            site.write(&record, site.text(&record).replace("serial 5", "serial 95"));
        }),
        ("only the image is left", |site| {
            [INSTALLED, SIG, &site.state_file("floor-")].iter().for_each(|name| site.write(name, "x"));
        }),
    ];
    let site = Site::installed(5);
    let (good, before) = (site.read(BUNDLE), (site.snapshot("etc"), site.snapshot("state")));
    for (name, harm) in harms {
        harm(&site);
        site.write(BUNDLE, bundle(&site, &edition(4), 4, "never"));
        site.pull("").fails(1, "rollback from serial 5 to 4");
        site.write(BUNDLE, &good);
        site.pull("").ok();
        assert_eq!((site.snapshot("etc"), site.snapshot("state")), before, "{name}");
    }
}

#[test]
fn the_floor_is_per_destination_and_only_verified_signatures_raise_it() {
    let site = Site::installed(5);
    site.write(SIG, signature(&Sandbox::with_keys(), "other", "", 99, "never"));
    site.publish(6);
    site.pull("").fails(1, "rollback from serial 99 to 6");
    site.remove(SIG);
    assert_eq!(site.pull("").ok(), DONE);

    site.publish(2);
    site.pull("--out etc/other.yaml").ok();
    [INSTALLED, SIG, IMG].iter().for_each(|name| site.remove(name));
    symlink("etc", site.path("alias")).unwrap();
    site.pull("--out alias/../alias/policy.yaml").fails(1, "rollback from serial 6 to 2");
}

#[test]
fn the_floor_outlives_the_key() {
    let site = Site::installed(5);
    ["key", "pub"].iter().for_each(|name| site.remove(name));
    site.run("keygen --private key --public pub").ok();
    for (serial, message) in [(4, "rollback"), (5, "second signature")] {
        site.publish(serial);
        site.pull("").fails(1, message);
    }
    site.publish(6);
    site.pull("").ok();
    site.has_in_force(6);
}

#[test]
fn the_first_release_s_floor_still_holds() {
    let site = Site::installed(1);
    site.write(&site.state_file("floor-"), fs::read(testdata("fleet/v1/floor.json")).unwrap());
    site.pull("").fails(1, "rollback from serial 42 to 1");
}

#[test]
fn links_and_held_locks_are_refused() {
    let site = Site::installed(1);
    site.publish(2);
    let lock = "etc/policy.yaml.lock";
    for name in [INSTALLED, SIG, lock] {
        site.rename(name, "target");
        symlink("../target", site.path(name)).unwrap();
        site.pull("").fails(1, "not a regular file");
        site.rename("target", name);
    }
    fs::hard_link(site.path(lock), site.path("twin")).unwrap();
    site.pull("").fails(1, "another hard link");
    site.remove("twin");
    let held = File::open(site.path(lock)).unwrap();
    held.lock().unwrap();
    site.pull("").fails(1, "another process holds the lock");
    site.has_in_force(1);
}

#[test]
fn the_hook_takes_a_staged_bundle_only_if_it_is_signed_current_and_needed() {
    let site = Site::installed(5);
    site.write(STAGED, bundle(&site, &edition(6), 6, "never"));
    site.has_in_force(5);
    site.write(SIG, signature(&site, "starter", &edition(6), 6, "never"));
    site.has_in_force(6);
    for staged in [
        bundle(&site, &edition(4), 4, "never"),
        bundle(&site, &edition(7), 7, "2020-01-01T00:00:00Z"),
        bundle(&Sandbox::with_keys(), &edition(7), 7, "never"),
        bundle(&site, &edition(7), 7, "never").replace("secret-7", "nothing"),
        String::new(),
    ] {
        site.write(STAGED, staged);
        assert_eq!(site.policy_in_force(), "deny error.policySignature");
    }
}

#[test]
fn a_hook_that_races_installs_is_never_denied() {
    let (site, last) = (Site::installed(1), crate::faults::rounds() as u64 + 1);
    let editions: Vec<_> = (1..=last).map(|serial| hex_digest(edition(serial))).collect();
    thread::scope(|scope| {
        let installer = scope.spawn(|| {
            for serial in 2..=last {
                site.publish(serial);
                site.pull("").ok();
            }
        });
        let mut latest = 0;
        while !installer.is_finished() {
            let seen = site.policy_in_force();
            let index = editions.iter().position(|edition| *edition == seen).expect(&seen);
            assert!(index >= latest);
            latest = index;
        }
    });
    site.has_in_force(last);
}

#[test]
#[cfg(target_os = "linux")]
fn a_whole_install_may_pass_between_the_hook_s_two_reads() {
    if !crate::setting::is_installed("strace") {
        return;
    }
    let site = Site::installed(1);
    site.publish(2);
    site.write("trace", "");
    let hook = Sandbox::hook_line(&format!("--policy {INSTALLED} --pubkey pub")).replacen(
        "cyberboar",
        "$CYBERBOAR",
        1,
    );
    let pause = format!("-P {SIG} -e inject=/^open:delay_enter=2000000:when=1");
    let hook = site.start(&format!("exec strace -qq -o trace {pause} {hook} 2>/dev/null"));
    wait_until(|| site.text("trace").contains(SIG));
    site.pull("").ok();
    let ran = crate::sandbox::finish(hook, site.payload("WebSearch", json!({"query": "weather"})));
    assert_eq!(site.outcome(&ran), "allow builtin.harmlessTool");
}

#[test]
fn only_a_valid_installed_policy_makes_it_a_service() {
    let site = Site::new();
    let line = format!("cyberboar {} 2>errors", site.pull_line(""));
    site.publish_text(1, &policy("{sync: {pullEvery: 1h}}"));
    let mut service = site.start(&line);
    wait_until(|| site.path(IMG).exists());
    thread::sleep(std::time::Duration::from_millis(300));
    assert!(service.try_wait().unwrap().is_none());
    assert_eq!(stop(service, "TERM").ok(), DONE);
    assert_eq!(site.pull("--every 0s").quiet(), "");

    site.remove(BUNDLE);
    let service = site.start(&line);
    wait_until(|| site.text("errors").contains("404"));
    stop(service, "INT").ok();
    site.append(INSTALLED, &["# edited".into()]);
    site.pull("").fails(1, "404");
}

#[test]
#[ignore = "waits for the shortest interval, 10 s"]
fn a_service_retries_and_ends_when_the_policy_drops_its_interval() {
    let site = Site::new();
    site.publish_text(1, &policy("{sync: {pullEvery: 10s}}"));
    site.pull("--every 0s").ok();
    site.publish(2);
    site.next(|reply| reply.status = 503);
    let ran = site.pull("");
    assert!(ran.stderr.contains("503"));
    assert_eq!(ran.ok(), DONE);
}

#[test]
fn wrong_command_lines() {
    let site = Site::new();
    for (flags, status, message) in [
        ("--every 9s", 2, "at least 10s"),
        ("--every soon", 2, "--every"),
        ("--name=", 2, "not enrolled"),
        ("--server=", 2, "not enrolled"),
        ("--name ../x", 1, "not a policy name"),
        ("--out policy.img", 1, "names the YAML"),
        ("--pubkey absent", 1, "public key absent"),
    ] {
        site.pull(flags).fails(status, message);
    }
}

#[test]
fn an_enrolled_endpoint_pulls_its_assignment_with_signed_requests() {
    let fleet = Fleet::enrolled();
    fleet.publish(1);
    fleet.pull("--name other").fails(1, "not the assigned policy, starter");
    fleet.pull("--server https://127.0.0.1:1").fails(1, "not the enrolled console");
    fleet.console.next(Fault::Tamper(|reply| reply.headers.clear()));
    fleet.pull("").fails(1, "not the console's");
    assert!(!fleet.path("etc").exists());

    assert_eq!(fleet.pull(&format!("--server {}/ --name starter", fleet.console.url)).quiet(), DONE);
    assert_eq!(fleet.read(IMG), fleet.read(IMAGE));
    fleet.has_in_force(1);
}
