//! Times `ship` and `bundle` as whole processes: `cargo bench -p cyberboar-bench --bench fleet -- CYBERBOAR`.

#[allow(dead_code, reason = "shared with the end-to-end tests")]
#[path = "../../cli/tests/fleet/console.rs"]
mod console;
#[allow(dead_code, reason = "shared with the end-to-end tests")]
#[path = "../../cli/tests/fleet/server.rs"]
mod server;

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;
use std::{env, mem};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use console::Console;
use server::{Reply, Server};

const EVENT: &str = concat!(
    r#"{"time":"2027-01-04T09:30:12.40318Z","id":"01a3f2c4-7b1e-7c55-9d0a-3f6e8b2c1d47","agent":"claude-code","#,
    r#""version":"v1.0.0","session":"b252c1de-4f0a-4c1b-8e57-90d3a6f1b2c8","toolUseId":"toolu_01HxK2mPq7Rt9VwZ3bN5cD8e","#,
    r#""permissionMode":"default","cwd":"/home/dev/project","project":"/home/dev/project","tool":"Bash","#,
    r#""actions":[{"tool":"shell","command":"git log --oneline | grep \"fix\" | head -n 5"}],"decision":"allow","#,
    r#""rule":"default","reason":"no rule objects","policyName":"baseline","#,
    r#""policySha256":"e2b177ad8e6ace0822a25caccee23fbd3b8a06e4220bce40560a134daae6a477","durationMs":0.182,"#,
    r#""stream":"0b6c41d89f2c7a35e1f04b6d8c2a9e57","seq":17,"#,
    r#""prev":"9f2c7a35e1f04b6d8c2a9e570b6c41d89f2c7a35e1f04b6d8c2a9e570b6c41d8","#,
    r#""hash":"41d89f2c7a35e1f04b6d8c2a9e570b6c41d89f2c7a35e1f04b6d8c2a9e570b6c"}"#,
    "\n"
);
const BASELINE: &str = include_str!("../../testdata/policies/baseline.yaml");

struct Stage {
    program: PathBuf,
    directory: TempDir,
}

fn main() -> Result<()> {
    let Some(program) = env::args().skip(1).find(|word| !word.starts_with('-')) else {
        eprintln!("name a build of cyberboar, by its absolute path");
        return Ok(());
    };
    let stage = Stage { program: fs::canonicalize(&program).context(program)?, directory: TempDir::new()? };
    ship(&stage)?;
    bundle(&stage)
}

fn ship(stage: &Stage) -> Result<()> {
    let (console, collector) =
        (Console::start(stage.path("site")), Server::tls(None, |_| Reply::new(200, "")));
    // The envelope is shorter than an event.
    console.books().counter = Some(|body| body.len() / EVENT.len());
    fs::write(stage.path("ca.pem"), console.root + &collector.root)?;
    fs::write(stage.path("token"), console::token())?;
    let endpoint = "--state state --ca ca.pem";
    stage
        .run(&format!("enroll --server {} --token-file token --key-storage file {endpoint}", console.url))?;

    println!("ship, {} bytes an event; target: 50,000 events/s in 64 MiB", EVENT.len());
    for events in [100_000, 1_000_000] {
        let (mut log, thousand) = (File::create(stage.path(&format!("log{events}")))?, EVENT.repeat(1000));
        (0..events / 1000).try_for_each(|_| log.write_all(thousand.as_bytes()))?;
        log.sync_all()?;
        for (name, flags) in [("console", String::new()), ("OTLP", format!("--otlp {}", collector.url))] {
            let (printed, seconds) = stage.run(&format!("ship --audit log{events} {endpoint} {flags}"))?;
            ensure!(printed.starts_with(&format!("shipped {events} events")), "{printed}");
            let rate = f64::from(events) / seconds;
            println!(
                "  {name:8}{events:>8} events {rate:>8.0} events/s, peak so far {} MiB",
                children_peak_mib()
            );
        }
    }
    Ok(())
}

fn bundle(stage: &Stage) -> Result<()> {
    fs::create_dir(stage.path("policies"))?;
    let names: Vec<_> = (0..1000).map(|number| format!("team-{number}")).collect();
    for name in &names {
        let policy = BASELINE.replacen("name: baseline", &format!("name: {name}"), 1);
        fs::write(stage.path(&format!("policies/{name}.yaml")), policy)?;
    }
    let (signing, files) = ("--key key --serial 1 --expires 1h", names.join(".yaml policies/"));
    stage.run("keygen --private key --public pub")?;
    stage.run(&format!("sign {signing} policies/{files}.yaml"))?;

    println!("bundle, 1,000 baseline policies; target: 10 s");
    for (index, flags) in ["--pubkey pub", signing].into_iter().enumerate() {
        let (printed, seconds) = stage.run(&format!("bundle {flags} --out site{index} policies"))?;
        ensure!(printed.lines().count() == names.len(), "{printed}");
        println!("  {flags:36}{seconds:.2} s");
    }
    Ok(())
}

impl Stage {
    fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    /// Gives the output and the seconds taken.
    fn run(&self, arguments: &str) -> Result<(String, f64)> {
        let mut command = Command::new(&self.program);
        command.args(arguments.split_whitespace()).current_dir(&self.directory).env_clear();
        let start = Instant::now();
        let output = command.output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok((String::from_utf8(output.stdout)?, start.elapsed().as_secs_f64()))
    }
}

/// An upper bound: a child reports this process's peak if that is higher.
#[expect(unsafe_code)]
fn children_peak_mib() -> libc::c_long {
    // SAFETY: zero is a valid `rusage`, and the pointer outlives the call.
    let usage = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    usage.ru_maxrss >> if cfg!(target_os = "macos") { 20 } else { 10 }
}
