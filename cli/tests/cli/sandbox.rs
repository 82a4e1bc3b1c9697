//! A throw-away home with a project in it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const DENY_ENV: &str = "{files: {deny: ['**/.env*']}, commands: {ask: [git push]}}";

pub fn testdata(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../testdata").join(path)
}

pub fn policy(spec: &str) -> String {
    format!("apiVersion: cyberboar.dev/v1\nkind: Policy\nmetadata: {{name: starter}}\nspec: {spec}\n")
}

/// Has the shape of a GitHub token, without looking like one in this file.
pub fn token() -> String {
    ["ghp", "x7Kq2LmN9pR4sT6vW8yZ1aB3cD5eF0gH2jK4"].join("_")
}

/// Whether a program that some tests need works here. In CI it has to.
pub fn has(command: &str) -> bool {
    let works = Command::new("sh").args(["-c", command]).output().unwrap().status.success();
    assert!(works || std::env::var_os("CYBERBOAR_TEST_ALL").is_none(), "`{command}` fails");
    works
}

pub fn can_confine() -> bool {
    cfg!(target_os = "linux")
        && has("bwrap --unshare-user --disable-userns --unshare-pid --bind / / --proc /proc python3 -V")
}

pub struct Sandbox {
    _root: TempDir,
    pub program: PathBuf,
    pub home: PathBuf,
    pub project: PathBuf,
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// With `policy.yaml` in the project.
    pub fn new(spec: &str) -> Self {
        let root = TempDir::new().unwrap();
        let home = root.path().canonicalize().unwrap().join("home");
        let project = home.join("project");
        let sandbox = Self { _root: root, program: env!("CARGO_BIN_EXE_cyberboar").into(), home, project };
        sandbox.write("policy.yaml", policy(spec));
        sandbox
    }

    /// Also with `key`, `pub`, and the policy's signature and image.
    pub fn signed(spec: &str) -> Self {
        let sandbox = Self::new(spec);
        sandbox.run("keygen --private key --public pub").ok();
        sandbox.run("sign --key key --serial 1 --expires 24h policy.yaml").ok();
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.project.join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    /// Starts a line of Bash in which `cyberboar` is the binary, and takes the shell's place.
    pub fn start(&self, line: &str) -> Child {
        self.command(line).spawn().unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new("bash");
        command
            .args(["--norc", "-c", &format!("cyberboar() {{ exec \"$CYBERBOAR\" \"$@\"; }}; {line}")])
            .current_dir(&self.project)
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("CYBERBOAR", &self.program)
            .env("HOME", &self.home)
            .env("CLAUDE_PROJECT_DIR", &self.project)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn shell(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        finish(self.start(line), input)
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.shell(&format!("cyberboar {arguments}"), "")
    }

    /// Runs a command at a terminal, and says yes.
    pub fn agree(&self, arguments: &str) -> Ran {
        let at_terminal = "import os, sys; keys, terminal = os.openpty(); os.write(keys, b'y\\n'); \
            os.set_inheritable(keys, True); os.dup2(terminal, 0); os.execv(sys.argv[1], sys.argv[1:])";
        self.shell(&format!("python3 -c \"{at_terminal}\" \"$CYBERBOAR\" {arguments}"), "")
    }

    pub fn payload(&self, tool: &str, input: Value) -> String {
        json!({"hook_event_name": "PreToolUse", "session_id": "s1", "cwd": self.project, "tool_name": tool, "tool_input": input})
            .to_string()
    }

    pub fn bash(&self, command: &str) -> String {
        self.payload("Bash", json!({"command": command}))
    }

    /// The command line of a hook on `policy.yaml` that logs to `audit.jsonl`, unless `flags` say otherwise.
    pub fn hook_line(flags: &str) -> String {
        format!("cyberboar hook --policy policy.yaml --audit \"$PWD/audit.jsonl\" --deadline 60s {flags}")
    }

    /// The decision and rule of one call, once answer and log are seen to agree.
    pub fn hook(&self, flags: &str, input: impl AsRef<[u8]>) -> String {
        self.outcome(&self.shell(&Self::hook_line(flags), input))
    }

    pub fn outcome(&self, ran: &Ran) -> String {
        let event = self.last_event();
        let [decision, rule, reason] = ["decision", "rule", "reason"].map(|key| event[key].as_str().unwrap());
        if decision == "allow" {
            assert_eq!((ran.status, &*ran.stdout, &*ran.stderr), (0, "", ""));
        } else {
            assert_eq!(ran.answer(), (decision.to_owned(), format!("cyberboar: {reason}")));
        }
        format!("{decision} {rule}")
    }

    pub fn events(&self) -> Vec<Value> {
        self.text("audit.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn last_event(&self) -> Value {
        self.events().pop().unwrap()
    }
}

pub fn finish(mut child: Child, input: impl AsRef<[u8]>) -> Ran {
    // A hook may answer without reading everything.
    _ = child.stdin.take().unwrap().write_all(input.as_ref());
    child.wait_with_output().unwrap().into()
}

/// Waits for the end while standard input stays open and silent.
pub fn starve(mut child: Child) -> Ran {
    let _input = child.stdin.take();
    child.wait_with_output().unwrap().into()
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let status = output.status.code().unwrap_or_else(|| panic!("ended by {}: {stderr}", output.status));
        Self { status, stdout, stderr }
    }
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub fn fails(&self, status: i32, message: &str) {
        assert!(
            self.status == status && (self.stdout.contains(message) || self.stderr.contains(message)),
            "{self:?}"
        );
    }

    /// The decision and reason of an objection in Claude Code's form.
    #[track_caller]
    pub fn answer(&self) -> (String, String) {
        let answer: Value = serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:?}"));
        let text = |key: &str| answer["hookSpecificOutput"][key].as_str().unwrap().to_owned();
        let (decision, reason) = (text("permissionDecision"), text("permissionDecisionReason"));
        assert_eq!(text("hookEventName"), "PreToolUse");
        match &*decision {
            "ask" => assert_eq!(self.status, 0),
            "deny" => assert!(self.status == 2 && self.stderr.ends_with(&format!("{reason}\n")), "{self:?}"),
            other => panic!("the hook answered {other}"),
        }
        (decision, reason)
    }

    #[track_caller]
    pub fn denies(&self, cause: &str) {
        let (decision, reason) = self.answer();
        assert!(decision == "deny" && reason.contains(cause), "{self:?}");
    }
}
