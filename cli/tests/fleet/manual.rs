//! The examples of the README and the manual, run in order, each page in a throw-away home.
//!
//! | A block marked | Is |
//! |---|---|
//! | `sh` | Run, and must succeed |
//! | `console` | Run, and must print what it shows; `…` stands for any text |
//! | `yaml`, or `yaml FILE` to save it too | Checked if it is a policy or a `spec`, and run if it holds `tests` |
//! | `sh skip`, `console skip` | Left out: it builds something, needs a terminal or has a test of its own |

use std::fs;
use std::path::Path;

use crate::console::{Console, token};
use crate::sandbox::{DENY_ENV, Ran, Sandbox, can_confine, policy};
use crate::server::{Reply, Server};

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
/// An example's system directories are below `~/root`.
const SYSTEM: [&str; 4] = ["/etc/", "/var/", "/usr/local", "/Library/"];

/// A reader's machine, on which the programs that would reach beyond it do nothing.
const MACHINE: &str = r#"
mkdir -p ~/bin ~/root/{etc/systemd/system,usr/local,Library/LaunchDaemons}
for program in cargo claude launchctl rsync systemctl terraform; do printf '#!/bin/sh\n' >~/bin/$program; done
printf '#!/bin/sh\nexec "$@"\n' >~/bin/sudo
cat >~/bin/cyberboar <<'END'
#!/usr/bin/env bash
case $1 in apply | doctor | init | log | status) set -- "$1" --managed-dir ~/root/etc/agents "${@:2}" ;; esac
exec "$CYBERBOAR" "$@"
END
chmod +x ~/bin/*
ln -s "$REPOSITORY/deploy" .
"#;

struct Reader {
    sandbox: Sandbox,
    /// What an example says, and what takes its place.
    stand_ins: Vec<(String, String)>,
}

impl Reader {
    fn of(page: &str) -> Self {
        let mut reader = Self { sandbox: Sandbox::new(DENY_ENV), stand_ins: Vec::new() };
        reader.run(MACHINE).ok();
        let home = reader.sandbox.home.display().to_string();
        reader.stand_in("/home/dev", &home);
        for directory in SYSTEM {
            reader.stand_in(&format!(" {directory}"), &format!(" {home}/root{directory}"));
        }
        match page {
            "install.md" => _ = reader.run(r#""$REPOSITORY/release/archive" ~/bin/cyberboar any ."#).ok(),
            "fleet.md" => reader.start_servers(),
            "evidence.md" => reader.make_log(),
            _ => {}
        }
        reader
    }

    fn stand_in(&mut self, text: &str, actual: &str) {
        self.stand_ins.push((text.into(), actual.into()));
    }

    fn start_servers(&mut self) {
        let (site, console) =
            (Server::files(self.sandbox.path("site")), Console::start(self.sandbox.path("site")));
        self.sandbox.write("ca.pem", site.root + &console.root);
        self.sandbox.write("token", token());
        self.stand_in("https://policies.example.com", &site.url);
        self.stand_in("https://console.example.com", &console.url);
        self.stand_in("https://collector.example.com:4318", &Server::plain(|_| Reply::new(200, "")));
        self.stand_in("$SIGNING_KEY_FILE", "policy-signing.key");
    }

    fn make_log(&mut self) {
        for command in ["ls", "cat .env"] {
            self.sandbox.hook("", self.sandbox.bash(command));
        }
        self.stand_in("4821", "2");
        self.stand_in("~/audit.jsonl", "audit.jsonl");
        self.stand_in(
            "0b6c1f0e-8a52-4d7b-9c3e-51d2a7e4f960",
            self.sandbox.last_event()["stream"].as_str().unwrap(),
        );
        self.run("ln -s ~/.local/state/cyberboar/evidence.pub .").ok();
    }

    fn localise(&self, text: &str) -> String {
        self.stand_ins.iter().fold(text.into(), |text: String, (from, to)| text.replace(from, to))
    }

    fn run(&self, script: &str) -> Ran {
        let start = "unset -f cyberboar; unset CLAUDE_PROJECT_DIR; set -eo pipefail; PATH=~/bin:$PATH";
        let mut command = self.sandbox.command(&format!("{start}\n{script}"));
        command
            .env("REPOSITORY", REPOSITORY)
            .env("CYBERBOAR_CA", "ca.pem")
            .env("CYBERBOAR_KEY_STORAGE", "file");
        crate::sandbox::finish(command.spawn().unwrap(), "")
    }

    fn follow(&self, mark: &str, text: &str) -> Result<(), String> {
        let (text, mark): (_, Vec<_>) = (self.localise(text), mark.split(' ').collect());
        let succeed = |script: &str| match self.run(script) {
            Ran { status: 0, .. } => Ok(()),
            ran => Err(format!("{ran:?}")),
        };
        match mark[..] {
            ["sh"] if text.contains("--confine") && !can_confine() => Ok(()),
            ["sh"] => succeed(&text),
            ["console"] => format!("\n{text}").split("\n$ ").skip(1).try_for_each(|step| self.compare(step)),
            ["yaml", ref file @ ..] => {
                let text =
                    if text.starts_with("spec:") { policy("").replace("spec: \n", &text) } else { text };
                let file = file.first().unwrap_or(&"example.yaml");
                self.sandbox.write(file, &text);
                match text.split_once(':').unwrap_or_default().0 {
                    "apiVersion" => succeed(&format!("cyberboar check {file}")),
                    "tests" => succeed(&format!("cyberboar test --policy policy.yaml --cases {file}")),
                    _ => Ok(()),
                }
            }
            ["sh" | "console", "skip"] | ["text" | "json"] => Ok(()),
            _ => Err("this test does not know the block's mark".into()),
        }
    }

    /// A step is a command, whose lines may go on after `\` or `|`, and what it prints.
    fn compare(&self, step: &str) -> Result<(), String> {
        let mut ends = step.match_indices('\n').map(|(at, _)| at);
        let end = ends.find(|&at| !step[..at].ends_with(['\\', '|'])).unwrap_or(step.len());
        let (command, shown) = step.split_at(end);
        let printed = self.run(&format!("exec 2>&1\n{command}")).stdout;
        if fits(printed.trim(), shown.trim()) {
            Ok(())
        } else {
            Err(format!("{command} printed:\n{printed}"))
        }
    }
}

fn fits(printed: &str, shown: &str) -> bool {
    let Some((start, rest)) = shown.split_once('…') else { return printed == shown };
    let Some(printed) = printed.strip_prefix(start) else { return false };
    (0..=printed.len()).any(|at| printed.get(at..).is_some_and(|printed| fits(printed, rest)))
}

/// The line, mark and text of each fenced block.
fn blocks(page: &str) -> Vec<(usize, &str, String)> {
    let (mut lines, mut blocks) = ((1..).zip(page.lines()), Vec::new());
    while let Some((number, line)) = lines.next() {
        let Some((indent, mark)) = line.split_once("```") else { continue };
        let inside = lines.by_ref().map(|(_, line)| line).take_while(|line| line.trim() != "```");
        blocks.push((
            number,
            mark,
            inside.map(|line| format!("{}\n", line.get(indent.len()..).unwrap_or(""))).collect(),
        ));
    }
    blocks
}

#[test]
fn every_example_works_as_shown() {
    let root = Path::new(REPOSITORY);
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let (mut failures, mut followed) = (Vec::new(), 0);
    for path in pages.chain([root.join("README.md")]).filter(|path| path.extension() == Some("md".as_ref())) {
        let (name, page) = (path.file_name().unwrap().to_str().unwrap(), fs::read_to_string(&path).unwrap());
        let reader = Reader::of(name);
        for (line, mark, text) in blocks(&page) {
            failures
                .extend(reader.follow(mark, &text).err().map(|failure| format!("{name}:{line}: {failure}")));
            followed += 1;
        }
    }
    assert!(failures.is_empty() && followed > 0, "{}", failures.join("\n\n"));
}

#[test]
fn a_wrong_example_is_caught() {
    let reader = Reader::of("");
    for (mark, text) in [
        ("sh", "cyberboar check --strict policy.yaml\ntrue\n"),
        ("console", "$ cyberboar check policy.yaml\nok … (shop)\n"),
        ("yaml", "spec:\n  mode: gentle\n"),
        ("yaml", "tests: [{name: a, expect: allow, action: {read: .env}}]\n"),
        ("bash", "true\n"),
    ] {
        assert!(reader.follow(mark, text).is_err(), "{text}");
    }
}
