//! The proxy's latency and memory, the verification of what it logged, and a confinement's start-up.
//!
//! `CYBERBOAR=target/release/cyberboar cargo bench -p cyberboar-bench --bench layers`

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::json;

const BASELINE: &str = include_str!("../../testdata/policies/baseline.yaml");
const ROUNDS: usize = 20;
const CALLS_A_ROUND: usize = 1000;
const CALLS: usize = 1_000_000;
const FILES: usize = 10_000;

struct Stage {
    program: PathBuf,
    home: PathBuf,
    project: PathBuf,
}

struct Peer {
    process: Child,
    answers: BufReader<ChildStdout>,
}

fn main() -> Result<()> {
    let program = std::env::var_os("CYBERBOAR").context("CYBERBOAR must name a release build")?;
    let root = tempfile::tempdir()?;
    let home = root.path().canonicalize()?;
    let workspace = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("..");
    let stage =
        Stage { program: workspace.join(program).canonicalize()?, project: home.join("project"), home };
    for index in 0..FILES {
        let directory = stage.project.join(format!("src/part-{}/unit-{}", index / 200, index / 10));
        fs::create_dir_all(&directory)?;
        fs::write(
            directory.join(if index % 1000 == 0 { ".env".into() } else { format!("file-{index}.rs") }),
            "",
        )?;
    }
    fs::write(stage.home.join("policy.yaml"), BASELINE)?;
    stage.confine()?;
    stage.proxy()?;
    stage.evidence()
}

impl Stage {
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.args(line.split(' ')).current_dir(&self.project).env_clear().env("HOME", &self.home);
        command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command
    }

    fn time(&self, line: &str) -> Result<Duration> {
        let start = Instant::now();
        let output = self.command(line).output()?;
        ensure!(output.status.success(), "{line}: {output:?}");
        Ok(start.elapsed())
    }

    fn confine(&self) -> Result<()> {
        for flags in ["", " --confine"] {
            let (mut to_start, mut to_end) = (Vec::new(), Vec::new());
            for _ in 0..ROUNDS {
                let start = Instant::now();
                let mut run = Peer::new(
                    self.command(&format!("run --policy ../policy.yaml --audit ../run.jsonl{flags} -- cat")),
                )?;
                run.exchange("ready\n", 1)?;
                to_start.push(start.elapsed());
                ensure!(run.process.wait()?.success());
                to_end.push(start.elapsed());
            }
            let [to_start, to_end] = [to_start, to_end].map(median);
            println!("run{flags} among {FILES} files: median {to_start:.1?} to start, {to_end:.1?} to end");
        }
        Ok(())
    }

    fn proxy(&self) -> Result<()> {
        let arguments = json!({"path": self.project.join("src/part-0/unit-0/file-1.rs")});
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "read_file", "arguments": arguments}});
        let call = format!("{call}\n");
        let proxied = |flags| {
            Peer::new(self.command(&format!("proxy --policy ../policy.yaml --name github{flags} -- cat")))
        };
        let mut peers = [Peer::new(Command::new("cat"))?, proxied("")?, proxied(" --audit ../audit.jsonl")?];
        let mut times = [const { Vec::new() }; 3];
        for _ in 0..ROUNDS {
            for (peer, times) in peers.iter_mut().zip(&mut times) {
                for _ in 0..CALLS_A_ROUND {
                    times.push(peer.exchange(&call, 1)?);
                }
            }
        }
        let [direct, unaudited, audited] = times.map(median);
        let added = [unaudited, audited].map(|time| time.saturating_sub(direct));
        println!(
            "round trip to cat: median {direct:.1?}; the proxy adds {:.1?}, or {:.1?} with --audit",
            added[0], added[1]
        );

        let [.., proxy] = &mut peers;
        let early = peak_memory(&proxy.process).unwrap_or_default();
        for _ in 0..(CALLS - ROUNDS * CALLS_A_ROUND) / 100 {
            proxy.exchange(&call, 100)?;
        }
        let late = peak_memory(&proxy.process).unwrap_or_default();
        println!("proxy's peak memory: {early} after {} calls, {late} after {CALLS}", ROUNDS * CALLS_A_ROUND);
        peers.iter_mut().try_for_each(|peer| Ok(peer.process.wait().map(drop)?))
    }

    fn evidence(&self) -> Result<()> {
        let exporting = self.time("evidence export --audit ../audit.jsonl --out ../bundle")?;
        let (start, mut memory) = (Instant::now(), String::new());
        let mut verify = self.command("evidence verify ../bundle").stdout(Stdio::piped()).spawn()?;
        while verify.try_wait()?.is_none() {
            memory = peak_memory(&verify).unwrap_or(memory);
            std::thread::sleep(Duration::from_millis(10));
        }
        let verifying = start.elapsed();
        let report = String::from_utf8(verify.wait_with_output()?.stdout)?;
        ensure!(report.starts_with(&format!("PASS: {CALLS} events")), "{report}");
        let megabytes = self.home.join("bundle").metadata()?.len() / 1_000_000;
        println!(
            "{CALLS} events, {megabytes} MB: export {exporting:.2?}, verify {verifying:.2?} in {memory}"
        );
        Ok(())
    }
}

impl Peer {
    fn new(mut command: Command) -> Result<Self> {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        Ok(Self { answers: BufReader::new(process.stdout.take().context("no pipe")?), process })
    }

    fn exchange(&mut self, call: &str, count: usize) -> Result<Duration> {
        let (calls, mut answer, start) = (call.repeat(count), String::new(), Instant::now());
        self.process.stdin.as_ref().context("no pipe")?.write_all(calls.as_bytes())?;
        for _ in 0..count {
            answer.clear();
            self.answers.read_line(&mut answer)?;
            ensure!(answer == call, "the call did not pass: {answer}");
        }
        Ok(start.elapsed())
    }
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn peak_memory(process: &Child) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().into())
}
