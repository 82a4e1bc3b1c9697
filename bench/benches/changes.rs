//! Whole runs of `diff` on one changed rule among 1,000, of `check`, and of `replay` on 100,000 events.
//!
//! `CYBERBOAR=target/release/cyberboar cargo bench -p cyberboar-bench --bench changes`

#[expect(dead_code, reason = "only the generator is needed here")]
#[path = "image/policies.rs"]
mod policies;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

const ROUNDS: usize = 3;
const EVENTS: usize = 100_000;
/// `#` becomes the event's number, so that no verdict can be remembered.
const COMMANDS: [&str; 8] = [
    "git diff HEAD~1 -- src/unit#.rs",
    "cargo test -p part# 2>&1 | tail -20",
    "cat src/unit#.rs",
    "ls -la docs/# && git status",
    "grep -n 'fn case#' src/main.rs",
    "mkdir -p build/# && cp src/main.rs build/#/",
    "git push origin topic-#",
    "cat .env.#",
];

struct Stage {
    program: PathBuf,
    home: PathBuf,
    project: PathBuf,
}

fn main() -> Result<()> {
    let program = std::env::var_os("CYBERBOAR").context("CYBERBOAR must name a release build")?;
    let program = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("..").join(program).canonicalize()?;
    let root = tempfile::tempdir()?;
    let home = root.path().canonicalize()?;
    let stage = Stage { program, project: home.join("project"), home };
    fs::create_dir_all(stage.project.join("src"))?;
    stage.write("src/main.rs", "")?;
    stage.diff()?;
    for rules in [1_000, 10_000] {
        stage.write("many.yaml", policies::mixed(rules))?;
        stage.time(&format!("check, {rules} rules"), "check many.yaml")?;
    }
    stage.replay()
}

impl Stage {
    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        Ok(fs::write(self.project.join(name), bytes)?)
    }

    /// Prints the median, and the start of the output.
    fn time(&self, label: &str, line: &str) -> Result<()> {
        let (mut times, mut shown) = (Vec::new(), String::new());
        for _ in 0..ROUNDS {
            let mut command = Command::new(&self.program);
            command.args(line.split(' ')).current_dir(&self.project).env_clear().env("HOME", &self.home);
            let start = Instant::now();
            let output = command.output()?;
            times.push(start.elapsed());
            ensure!(output.stderr.is_empty(), "{line}: {output:?}");
            shown = String::from_utf8(output.stdout)?;
        }
        times.sort();
        println!(
            "{label:58} {:>8.0?}  {}",
            times[ROUNDS / 2],
            shown.split([':', '\n']).next().unwrap_or_default()
        );
        Ok(())
    }

    fn diff(&self) -> Result<()> {
        let old: Value = serde_json::from_slice(&policies::mixed(1_000))?;
        self.write("old.yaml", old.to_string())?;
        for (category, list, at, pattern) in [
            ("files", "deny", Some(0), "**/.env"),
            ("files", "deny", Some(0), "**/.e*"),
            ("files", "deny", Some(0), "**/{.env,.env?*}"),
            ("files", "deny", None, "keys/.env.local"),
            ("files", "ask", None, "**/*.tfstate"),
            ("files", "except", None, "**/.env.example"),
            ("files", "except", None, "/srv/motd"),
            ("files", "allow", None, "src/**"),
            ("files", "readOnly", None, "migrations/**"),
            ("commands", "deny", Some(0), "git push --force"),
            ("commands", "allow", None, "git"),
        ] {
            let mut new = old.clone();
            let mut rules = new["spec"][category][list].as_array().cloned().unwrap_or_default();
            at.map(|at| rules.remove(at));
            rules.push(pattern.into());
            new["spec"][category][list] = rules.into();
            self.write("new.yaml", new.to_string())?;
            let verb = if at.is_some() { "becomes" } else { "gains" };
            self.time(&format!("diff, {category}.{list} {verb} {pattern}"), "diff old.yaml new.yaml")?;
        }
        Ok(())
    }

    fn replay(&self) -> Result<()> {
        let event = |number: usize| {
            let action = match COMMANDS.get(number % (COMMANDS.len() + 2)) {
                Some(command) => {
                    json!({"tool": "shell", "command": command.replace('#', &number.to_string())})
                }
                None => json!({"tool": "read", "path": self.project.join(format!("src/unit{number}.rs"))}),
            };
            let event = json!({
                "time": "2027-01-04T09:30:12Z", "agent": "claude-code", "version": "v1.0.0", "session": "s",
                "cwd": self.project, "project": self.project, "tool": "Bash", "actions": [action],
                "decision": "allow", "rule": "posture.deny-listed", "reason": "no rule matches this call",
            });
            format!("{event}\n")
        };
        self.write("../audit.jsonl", (0..EVENTS).map(event).collect::<String>())?;
        let baseline = str::from_utf8(policies::BASELINE)?;
        for (name, policy) in
            [("baseline", baseline.into()), ("balanced", format!("{baseline}  mode: balanced\n"))]
        {
            self.write("policy.yaml", policy)?;
            self.time(
                &format!("replay, no two events alike, {name}"),
                "replay --policy policy.yaml ../audit.jsonl",
            )?;
        }
        Ok(())
    }
}
