//! A sandbox with a signing key, a published site or a console, and a log.

use std::collections::{BTreeMap, VecDeque};
use std::fs::{self, File};
use std::io::Write;
use std::ops::{Deref, Range};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::console::{Console, hex_digest, token};
use crate::sandbox::{Ran, Sandbox, finish, policy};
use crate::server::{Reply, Server};

pub const BUNDLE: &str = "site/api/v1/bundles/starter";
pub const IMAGE: &str = "site/api/v1/images/starter";
pub const INSTALLED: &str = "etc/policy.yaml";
pub const ENDPOINT: &str = "--state state --ca ca.pem";

/// The policy that is published with this serial.
pub fn edition(serial: u64) -> String {
    policy(&format!("{{files: {{deny: ['**/secret-{serial}']}}}}"))
}

pub fn event(number: usize) -> String {
    format!(
        r#"{{"time":"2027-01-04T09:30:12.4Z","id":"event-{number}","decision":"allow","rule":"default"}}"#
    )
}

pub fn events(numbers: Range<usize>) -> Vec<String> {
    numbers.map(event).collect()
}

pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        thread::sleep(Duration::from_millis(10));
    }
}

pub fn stop(service: Child, signal: &str) -> Ran {
    assert!(
        Command::new("bash")
            .args(["-c", &format!("kill -{signal} {}", service.id())])
            .status()
            .unwrap()
            .success()
    );
    finish(service, "")
}

/// For tests that need a program which `.ci/run` installs.
pub fn is_installed(program: &str) -> bool {
    let found = Command::new(program).arg("--help").output().is_ok();
    if !found {
        eprintln!("skipped: {program} is not installed");
    }
    found
}

impl Sandbox {
    pub fn with_keys() -> Self {
        let sandbox = Self::new("{}");
        sandbox.run("keygen --private key --public pub").ok();
        sandbox
    }

    /// Replaces the site, whatever it held.
    pub fn publish_text(&self, serial: u64, text: &str) {
        _ = fs::remove_file(self.path(BUNDLE));
        self.write("policies/starter.yaml", text);
        self.run(&format!("bundle --key key --serial {serial} --expires 2h --out site policies")).ok();
    }

    pub fn publish(&self, serial: u64) {
        self.publish_text(serial, &edition(serial));
    }

    pub fn append(&self, name: &str, lines: &[String]) {
        let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
        File::options()
            .append(true)
            .create(true)
            .open(self.path(name))
            .unwrap()
            .write_all(text.as_bytes())
            .unwrap();
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub fn mode(&self, name: &str) -> u32 {
        fs::metadata(self.path(name)).unwrap().mode() & 0o777
    }

    pub fn names(&self, directory: &str) -> Vec<String> {
        self.snapshot(directory)
            .into_keys()
            .map(|path| path.file_name().unwrap().to_str().unwrap().into())
            .collect()
    }

    /// The digest of every file below a directory.
    pub fn snapshot(&self, directory: impl AsRef<Path>) -> BTreeMap<PathBuf, String> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(self.project.join(directory)).into_iter().flatten() {
            match entry.unwrap().path() {
                path if path.is_dir() => files.extend(self.snapshot(path)),
                path => _ = files.insert(path.clone(), hex_digest(fs::read(path).unwrap_or_default())),
            }
        }
        files
    }

    /// The one file in the state directory whose name starts so.
    pub fn state_file(&self, prefix: &str) -> String {
        let mut names = self
            .names("state")
            .into_iter()
            .filter(|name| name.starts_with(prefix) && name.ends_with(".json"));
        format!("state/{}", names.next().filter(|_| names.next().is_none()).expect(prefix))
    }

    /// The digest of the policy by which a hook lets a harmless call pass, or the rule that denies it.
    pub fn policy_in_force(&self) -> String {
        let call = self.payload("WebSearch", json!({"query": "weather"}));
        match &*self.hook(&format!("--policy {INSTALLED} --pubkey pub"), call) {
            "allow builtin.harmlessTool" => self.last_event()["policySha256"].as_str().unwrap().into(),
            denial => denial.into(),
        }
    }

    #[track_caller]
    pub fn has_in_force(&self, serial: u64) {
        assert_eq!(self.policy_in_force(), hex_digest(edition(serial)));
    }
}

/// A sandbox whose `site` is served as static files.
pub struct Site {
    sandbox: Sandbox,
    pub url: String,
    /// Changes to the next replies.
    pub faults: Arc<Mutex<VecDeque<Tamper>>>,
}

pub type Tamper = fn(&mut Reply);

impl Site {
    pub fn new() -> Self {
        let sandbox = Sandbox::with_keys();
        let faults = Arc::new(Mutex::new(VecDeque::<Tamper>::new()));
        let (root, pending) = (sandbox.path("site"), faults.clone());
        let server = Server::tls(None, move |request| {
            assert_eq!(request.header("signature"), None);
            let mut reply = Reply::file(&root, request);
            pending.lock().unwrap().pop_front().inspect(|change| change(&mut reply));
            reply
        });
        sandbox.write("ca.pem", server.root);
        Self { sandbox, url: server.url, faults }
    }

    pub fn installed(serial: u64) -> Self {
        let site = Self::new();
        site.publish(serial);
        site.pull("").ok();
        site
    }

    pub fn next(&self, change: Tamper) {
        self.faults.lock().unwrap().push_back(change);
    }

    pub fn pull_line(&self, flags: &str) -> String {
        format!("pull --server {} --name starter --out {INSTALLED} --pubkey pub {ENDPOINT} {flags}", self.url)
    }

    pub fn pull(&self, flags: &str) -> Ran {
        self.run(&self.pull_line(flags))
    }
}

/// A sandbox and its console.
pub struct Fleet {
    sandbox: Sandbox,
    pub console: Console,
}

impl Fleet {
    pub fn new() -> Self {
        let sandbox = Sandbox::with_keys();
        let console = Console::start(sandbox.path("site"));
        sandbox.write("ca.pem", &console.root);
        sandbox.write("token", token() + "\n");
        Self { sandbox, console }
    }

    pub fn enrolled() -> Self {
        let fleet = Self::new();
        fleet.enroll("").ok();
        fleet
    }

    pub fn enroll_line(&self, flags: &str) -> String {
        format!(
            "enroll --server {} --token-file token --key-storage file {ENDPOINT} {flags}",
            self.console.url
        )
    }

    pub fn enroll(&self, flags: &str) -> Ran {
        self.run(&self.enroll_line(flags))
    }

    pub fn ship_line(flags: &str) -> String {
        format!("ship --audit log {ENDPOINT} {flags}")
    }

    pub fn ship(&self, flags: &str) -> Ran {
        self.run(&Self::ship_line(flags))
    }

    pub fn pull(&self, flags: &str) -> Ran {
        self.run(&format!("pull --out {INSTALLED} --pubkey pub {ENDPOINT} {flags}"))
    }
}

impl Deref for Site {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl Deref for Fleet {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl Ran {
    /// Succeeds without a warning.
    #[track_caller]
    pub fn quiet(self) -> String {
        assert_eq!(self.stderr, "");
        self.ok()
    }
}
