//! `log` on a million events, made from lines that the hook really wrote.
//!
//! `CYBERBOAR=target/release/cyberboar cargo bench -p cyberboar-bench --bench log`

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::json;

const EVENTS: usize = 1_000_000;
const ROUNDS: usize = 5;
const COMMANDS: [&str; 10] = [
    "git status",
    "cargo test --workspace",
    "ls -la src",
    "git diff --stat",
    "cat README.md",
    "rg \"fn main\" src",
    "npm run build",
    "git log --oneline | head",
    "git push",
    "cat .env",
];
const QUERIES: [&str; 7] = [
    "",
    "--json",
    "--decision deny",
    "--agent claude-code --decision allow",
    "--grep absent",
    "--since 2100-01-01",
    "--last 50",
];

fn main() -> Result<()> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let program =
        workspace.join(std::env::var_os("CYBERBOAR").context("CYBERBOAR must name a release build")?);
    let home = tempfile::tempdir()?;
    let [project, sample, log] =
        ["project", "sample.jsonl", "audit.jsonl"].map(|name| home.path().join(name));
    fs::create_dir(&project)?;
    for command in COMMANDS {
        let mut hook = Command::new(&program);
        hook.args(["hook", "--policy"])
            .arg(workspace.join("testdata/policies/baseline.yaml"))
            .arg("--audit")
            .arg(&sample);
        hook.env_clear().env("HOME", home.path()).env("CLAUDE_PROJECT_DIR", &project);
        let mut hook = hook.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let call = json!({
            "hook_event_name": "PreToolUse", "session_id": "e1e4c472-37af-4934-9748-1fe83e8eae37", "cwd": project,
            "tool_use_id": "toolu_01A09q90qw90lq917835lq9", "tool_name": "Bash", "tool_input": {"command": command},
        });
        serde_json::to_writer(hook.stdin.take().context("no input")?, &call)?;
        hook.wait()?;
    }
    let (lines, mut file) = (fs::read(&sample)?, BufWriter::new(File::create(&log)?));
    (0..EVENTS / COMMANDS.len()).try_for_each(|_| file.write_all(&lines))?;
    file.into_inner()?.sync_all()?;

    println!(
        "{EVENTS} events, {} MB; the median of {ROUNDS} runs, printing to /dev/null",
        log.metadata()?.len() / 1_000_000
    );
    for query in QUERIES {
        let mut times = Vec::new();
        for _ in 0..ROUNDS {
            let (mut reader, start) = (Command::new(&program), Instant::now());
            reader.args(["log", "--audit"]).arg(&log).args(query.split_whitespace()).stdout(Stdio::null());
            ensure!(reader.status()?.success(), "log {query} failed");
            times.push(start.elapsed());
        }
        times.sort();
        println!("{:>6} ms  log {query}", times[ROUNDS / 2].as_millis());
    }
    Ok(())
}
