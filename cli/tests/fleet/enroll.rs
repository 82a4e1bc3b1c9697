use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Child;

use rcgen::{BasicConstraints, IsCa, SanType};
use serde_json::{Value, json};

use crate::console::{Fault, new_key, spki, token};
use crate::sandbox::testdata;
use crate::server::{Reply, authority};
use crate::setting::{ENDPOINT, Fleet, events, is_installed, wait_until};

const PAST_HALF_LIFE: (i64, i64) = (-7200, 3600);

fn pem(spki: &str) -> String {
    format!("-----BEGIN PUBLIC KEY-----\n{}\n{}\n-----END PUBLIC KEY-----\n", &spki[..64], &spki[64..])
}

#[test]
fn it_enrolls_once_and_then_sends_nothing() {
    let fleet = Fleet::new();
    let printed = fleet.enroll("").quiet();
    let (id, url) = (fleet.text("state/endpoint-id"), &fleet.console.url);
    assert!(printed.starts_with(&format!(
        "enrolled: endpoint {} with {url}, policy starter; certificate valid until 2",
        id.trim()
    )));
    assert!(printed.ends_with(&format!("Z; key in a file (state in {})\n", fleet.path("state").display())));
    assert_eq!(fleet.names("state"), ["endpoint-id", "endpoint.crt", "endpoint.key", "enrollment.json"]);
    assert!(fleet.names("state").iter().all(|name| fleet.mode(&format!("state/{name}")) == 0o600));
    assert_eq!(
        serde_json::from_str::<Value>(&fleet.text("state/enrollment.json")).unwrap(),
        json!({"console": url, "endpointId": id.trim(), "policy": "starter", "consoleKey": spki(&fleet.console.books().key)})
    );
    fleet.shell("openssl pkey -in state/endpoint.key -noout", "").ok();

    fleet.remove("token");
    assert!(fleet.enroll("").quiet().starts_with("already enrolled: "));
    assert_eq!(fleet.console.books().requests.len(), 1);
}

#[test]
fn the_token_comes_from_a_file_stdin_or_the_environment_and_is_never_shown() {
    let fleet = Fleet::new();
    fleet.enroll("--token-file=").fails(1, "a token is needed");
    fleet.write("short", &token()[..50]);
    fleet.console.next(Fault::Refuse(Reply::new(400, format!("bad token {}", token()))));
    for (flags, message) in [
        ("--token-file short".into(), "malformed"),
        (format!("--token-file {}", token()), "cannot be read"),
        (String::new(), "400"),
    ] {
        let ran = fleet.enroll(&flags);
        ran.fails(1, message);
        assert!(!ran.stderr.contains(&token()[20..40]), "{ran:?}");
    }
    let line = |flags| format!("cyberboar {}", fleet.enroll_line(flags));
    fleet.shell(&line("--token-file -"), format!("\u{feff} {}\r\n", token())).quiet();
    fleet.remove("state/endpoint.crt");
    fleet.console.books().policy = "other".into();
    let again =
        fleet.shell(&format!("CYBERBOAR_ENROLL_TOKEN={} {}", token(), line("--token-file=")), "").quiet();
    assert!(again.starts_with("enrolled again: ") && again.contains("policy other"));
    fleet.enroll("--state second").fails(1, "403 token: refused by the test console");
}

#[test]
fn a_wrong_answer_enrolls_nothing_and_costs_no_second_use_of_the_token() {
    let fleet = Fleet::new();
    for (fault, message) in [
        (Fault::Tamper(|reply| reply.cut = usize::MAX), "POST https://"),
        (Fault::Replay, "signature does not verify"),
        (Fault::Tamper(|reply| reply.headers.clear()), "0 signature-input headers"),
        (Fault::Tamper(|reply| reply.status = 201), "signature does not verify"),
        (Fault::Clock(-310), "from this machine's clock"),
        (Fault::Misstate(|body| body["extra"] = json!(1)), "unknown field"),
        (Fault::Misstate(|body| body["endpointId"] = json!("someone")), "another endpoint"),
        (Fault::Misstate(|body| body["policy"] = json!("../x")), "invalid name"),
        (Fault::Misstate(|body| body["consoleKey"] = json!("MFkw")), "not a P-256"),
        (Fault::Misstate(|body| body["consoleKey"] = json!(spki(&new_key()))), "pinned console key"),
        (Fault::Misstate(|body| body["certificate"] = json!(authority("x").pem())), "another key"),
        (Fault::Misstate(|body| body["certificate"] = json!("")), "1 to 4"),
        (
            Fault::Misstate(|body| {
                body["certificate"] = json!(body["certificate"].as_str().unwrap().repeat(3))
            }),
            "1 to 4",
        ),
        (Fault::Certificate(|leaf| leaf.subject_alt_names.clear()), "one URI"),
        (
            Fault::Certificate(|leaf| leaf.subject_alt_names.push(SanType::URI("urn:x".try_into().unwrap()))),
            "one URI",
        ),
        (Fault::Certificate(|leaf| leaf.extended_key_usages.clear()), "client authentication"),
        (Fault::Certificate(|leaf| leaf.is_ca = IsCa::Ca(BasicConstraints::Unconstrained)), "authority"),
        (Fault::Certificate(|leaf| leaf.not_before = leaf.not_after), "and not now"),
        (Fault::Certificate(|leaf| leaf.not_after = leaf.not_before), "and not now"),
    ] {
        fleet.console.next(fault);
        fleet.enroll("").fails(1, message);
        assert_eq!(fleet.names("state"), ["endpoint-id", "endpoint.key"], "{message}");
    }
    fleet.ship("").fails(1, "unfinished");
    fleet.pull("--server https://127.0.0.1:1 --name starter").fails(1, "unfinished");
    assert!(fleet.enroll("").quiet().starts_with("enrolled again: "));
}

#[test]
fn the_console_and_its_key_stay_pinned() {
    let fleet = Fleet::new();
    fleet.write("right.pem", pem(&spki(&fleet.console.books().key)));
    fleet.write("wrong.pem", pem(&spki(&new_key())));
    fleet.enroll("--console-key pub").fails(1, "not one intact P-256 key");
    fleet.enroll("--console-key wrong.pem").fails(1, "not the pinned one");
    fleet.enroll("--ca= --insecure-skip-verify").fails(1, "needs --console-key");
    fleet.enroll("--ca= --insecure-skip-verify --console-key right.pem").ok();

    fleet.enroll("--console-key wrong.pem").fails(1, "another console key is pinned");
    fleet.enroll("--server https://127.0.0.1:1").fails(1, "already enrolled with");
    fleet.enroll("--key-storage tpm").fails(1, "is in a file, not the TPM");
    fleet.console.books().key = new_key();
    fleet.ship("").fails(1, "pinned console key");
    fleet.remove("state/endpoint.crt");
    fleet.enroll("").fails(1, "not the pinned one");
}

#[test]
fn all_three_commands_renew_from_half_life() {
    let fleet = Fleet::new();
    fleet.publish(1);
    fleet.console.books().validity = PAST_HALF_LIFE;
    fleet.enroll("").ok();
    let busy = || Fault::Refuse(Reply::new(503, ""));
    for (command, status_if_refused) in
        [(Fleet::enroll as fn(&Fleet, &str) -> _, 1), (Fleet::ship, 0), (Fleet::pull, 0)]
    {
        let old = fleet.read("state/endpoint.crt");
        fleet.console.next(busy());
        command(&fleet, "").fails(status_if_refused, "not renewed");
        fleet.console.next(Fault::Certificate(|leaf| leaf.subject_alt_names.clear()));
        command(&fleet, "").fails(status_if_refused, "one URI");
        assert_eq!(fleet.read("state/endpoint.crt"), old);
        command(&fleet, "").quiet();
        assert_ne!(fleet.read("state/endpoint.crt"), old);
    }
    fleet.console.books().validity = (-3000, 3600);
    assert!(fleet.enroll("").ok().starts_with("already enrolled, certificate renewed: "));
    assert!(fleet.enroll("").ok().starts_with("already enrolled: "));
    fleet.console.books().revoked = true;
    fleet.ship("").fails(1, "403 revoked");
}

#[test]
fn an_expired_certificate_sends_nothing_until_a_token_restores_it() {
    let fleet = Fleet::new();
    fleet.console.books().validity = (-60, 3);
    // On a slow machine it may expire on its way.
    wait_until(|| fleet.enroll("").status == 0);
    std::thread::sleep(std::time::Duration::from_secs(3));
    let (key, requests) = (fleet.read("state/endpoint.key"), fleet.console.books().requests.len());
    fleet.ship("").fails(1, "expired");
    fleet.pull("").fails(1, "expired");
    fleet.enroll("--token-file=").fails(1, "a token is needed");
    assert_eq!(fleet.console.books().requests.len(), requests);
    fleet.console.books().validity = (0, 3600);
    assert!(fleet.enroll("").ok().starts_with("enrolled again: "));
    assert_eq!(fleet.read("state/endpoint.key"), key);
    fleet.ship("").quiet();
}

#[test]
fn exposed_or_damaged_state_is_an_error_and_is_left_alone() {
    let fleet = Fleet::enrolled();
    let all_fail = |flags: &str, message: &str| {
        let before = fleet.snapshot("state");
        [Fleet::enroll, Fleet::ship, Fleet::pull]
            .iter()
            .for_each(|command| command(&fleet, flags).fails(1, message));
        assert_eq!(fleet.snapshot("state"), before);
    };
    for (name, mode) in [("state", 0o770), ("state/endpoint.key", 0o640), ("state/enrollment.json", 0o604)] {
        let old = fleet.mode(name);
        fs::set_permissions(fleet.path(name), Permissions::from_mode(mode)).unwrap();
        all_fail("", "others");
        fs::set_permissions(fleet.path(name), Permissions::from_mode(old)).unwrap();
    }
    symlink("state", fleet.path("alias")).unwrap();
    all_fail("--state alias/", "not a link");
    for name in ["endpoint-id", "endpoint.key", "endpoint.crt", "enrollment.json"] {
        let (path, old) = (format!("state/{name}"), fleet.read(&format!("state/{name}")));
        fleet.write(&path, &old[..old.len() / 2]);
        all_fail("", name);
        fleet.write(&path, old);
    }
    fleet.write("state/endpoint-id", "1ae90403-e910-44d5-8be8-7b9ff15e0298\n");
    all_fail("", "endpointId");
    assert_eq!(fleet.console.books().requests.len(), 1);
}

#[test]
fn the_first_release_s_enrolment_still_opens() {
    let fleet = Fleet::new();
    fleet
        .shell(
            &format!(
                "umask 077; mkdir state; cd {:?}; for f in *; do cat $f >~/project/state/$f; done",
                testdata("fleet/v1/state")
            ),
            "",
        )
        .ok();
    let printed = fleet.enroll("--server https://localhost:1").quiet();
    assert!(
        printed.starts_with("already enrolled: endpoint 1ae90403-e910-44d5-8be8-7b9ff15e0298 "),
        "{printed}"
    );
}

#[test]
fn an_unavailable_store_is_an_error_unless_the_choice_is_automatic() {
    let fleet = Fleet::new();
    let enroll = |store: &str| {
        fleet.shell(
            &format!(
                "CYBERBOAR_TPM=absent cyberboar {}",
                fleet.enroll_line(&format!("--key-storage {store}"))
            ),
            "",
        )
    };
    enroll("vault").fails(2, "expected auto, tpm, os or file");
    enroll("os").fails(1, "only on Windows");
    enroll("tpm").fails(1, "the TPM is unavailable at absent");
    assert!(!fleet.path("state/endpoint.key").exists());
    let ran = enroll("auto");
    assert_eq!(
        ran.stderr.contains("keeping the key in a file: the TPM is unavailable"),
        cfg!(target_os = "linux")
    );
    assert!(ran.ok().contains("key in a file"));
}

struct SoftwareTpm(Child);

impl SoftwareTpm {
    fn start(fleet: &Fleet, name: &str) -> Self {
        _ = fs::remove_file(fleet.path("tpm.sock"));
        let flags = "--tpm2 --server type=unixio,path=tpm.sock --flags not-need-init,startup-clear";
        let tpm = Self(
            fleet.start(&format!("mkdir -p {name}; exec swtpm socket {flags} --tpmstate dir=$PWD/{name}")),
        );
        wait_until(|| fleet.path("tpm.sock").exists());
        tpm
    }
}

impl Drop for SoftwareTpm {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_tpm_key_works_with_its_own_tpm_alone() {
    if !is_installed("swtpm") {
        return;
    }
    let fleet = Fleet::new();
    let run = |line: &str| fleet.shell(&format!("CYBERBOAR_TPM=tpm.sock cyberboar {line}"), "");
    let tpm = SoftwareTpm::start(&fleet, "first");
    fleet.console.books().validity = PAST_HALF_LIFE;
    assert!(run(&fleet.enroll_line("--key-storage auto")).quiet().contains("key in the TPM"));
    assert!(fleet.text("state/endpoint.key").starts_with("-----BEGIN TSS2 PRIVATE KEY-----\n"));
    fleet.publish(1);
    run(&format!("pull --out etc/policy.yaml --pubkey pub {ENDPOINT}")).quiet();
    // More runs than the TPM has room for objects.
    for round in 0..4 {
        fleet.append("log", &events(round..round + 1));
        run(&Fleet::ship_line("")).quiet();
    }

    drop(tpm);
    run(&Fleet::ship_line("")).fails(1, "the TPM is unavailable");
    let tpm = SoftwareTpm::start(&fleet, "second");
    run(&Fleet::ship_line("")).fails(1, "another TPM made the key");
    drop(tpm);
    let _rebooted = SoftwareTpm::start(&fleet, "first");
    run(&Fleet::ship_line("")).quiet();
    assert_eq!(fleet.console.events(), events(0..4));
}
