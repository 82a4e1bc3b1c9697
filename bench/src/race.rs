//! Starts programs as an agent starts its hook, and times them.

use std::ffi::OsString;
use std::io::{self, Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};

use crate::call::{Agent, Call};

const WARM_UP: usize = 10;

#[derive(Clone)]
pub struct Contestant {
    pub name: String,
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    pub agent: Agent,
    pub project: PathBuf,
    pub home: PathBuf,
}

#[derive(PartialEq, Eq)]
pub enum Answer {
    NoObjection,
    Blocked,
}

pub struct Figures {
    /// In microseconds.
    pub median: f64,
    pub p99: f64,
    pub faults: i64,
    pub peak_kib: i64,
}

struct Sample {
    answer: Answer,
    output: String,
    micros: f64,
    usage: libc::rusage,
}

/// Each round runs everyone once, in a new order, so that the machine's noise falls on all alike.
pub fn run(contestants: &[Contestant], call: Call, rounds: usize) -> Result<Vec<Figures>> {
    let payloads: Vec<_> = contestants.iter().map(|contestant| contestant.payload(call)).collect();
    let mut times = vec![Vec::with_capacity(rounds); contestants.len()];
    let mut faults = vec![0; contestants.len()];
    let mut order: Vec<_> = (0..contestants.len()).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..WARM_UP + rounds {
        random.shuffle(&mut order);
        for &index in &order {
            let contestant = &contestants[index];
            let sample = contestant.sample(contestant.command(), &payloads[index])?;
            ensure!(sample.answer == Answer::NoObjection, "{} objects: {}", contestant.name, sample.output);
            if round >= WARM_UP {
                times[index].push(sample.micros);
                faults[index] = sample.usage.ru_minflt + sample.usage.ru_majflt;
            }
        }
    }
    let figures = |((contestant, mut times), faults): ((&Contestant, Vec<f64>), i64)| {
        times.sort_by(f64::total_cmp);
        let peak_kib = contestant.peak_kib(&contestant.payload(call))?;
        Ok(Figures { median: times[rounds / 2], p99: times[rounds * 99 / 100], faults, peak_kib })
    };
    contestants.iter().zip(times).zip(faults).map(figures).collect()
}

impl Contestant {
    /// The same hook, for another agent.
    pub fn serving(&self, agent: Agent) -> Self {
        let arguments = [&self.arguments[..], &["--agent".into(), agent.name().into()]].concat();
        Self {
            name: format!("{}, {}", self.name.replace(", signed image", ""), agent.name()),
            arguments,
            agent,
            ..self.clone()
        }
    }

    pub fn answer(&self, call: Call) -> Result<Answer> {
        Ok(self.sample(self.command(), &self.payload(call))?.answer)
    }

    fn payload(&self, call: Call) -> String {
        self.agent.payload(call, &self.project)
    }

    pub fn instructions(&self, call: Call) -> Result<u64> {
        // The first call fills the cache.
        self.answer(call)?;
        let report = tempfile::NamedTempFile::new()?;
        let mut valgrind = Command::new("valgrind");
        valgrind
            .args(["-q", "--tool=callgrind", &format!("--callgrind-out-file={}", report.path().display())])
            .arg(&self.program);
        self.sample(self.completed(valgrind), &self.payload(call))
            .context("counting instructions needs valgrind")?;
        let report = std::fs::read_to_string(report.path())?;
        Ok(report
            .lines()
            .find_map(|line| line.strip_prefix("summary: "))
            .context("valgrind gave no count")?
            .parse()?)
    }

    fn command(&self) -> Command {
        self.completed(Command::new(&self.program))
    }

    fn completed(&self, mut command: Command) -> Command {
        command.args(&self.arguments).current_dir(&self.project).env_clear();
        command.env("HOME", &self.home).env("CLAUDE_PROJECT_DIR", &self.project).env("PATH", "/usr/bin:/bin");
        command
    }

    /// A child that is spawned the quick way reports our peak if that is higher, so this one is forked.
    #[expect(unsafe_code)]
    fn peak_kib(&self, payload: &str) -> Result<i64> {
        let mut command = self.command();
        // SAFETY: the closure does nothing; having one makes the standard library fork.
        unsafe { command.pre_exec(|| Ok(())) };
        let unit = if cfg!(target_os = "macos") { 1024 } else { 1 };
        Ok(self.sample(command, payload)?.usage.ru_maxrss / unit)
    }

    fn sample(&self, mut command: Command, payload: &str) -> Result<Sample> {
        let (mut printed, output) = io::pipe()?;
        command.stdin(input(payload)?).stdout(output.try_clone()?).stderr(Stdio::from(output));

        let start = Instant::now();
        let child = command.spawn().with_context(|| format!("cannot start {}", self.program.display()))?;
        let (status, usage) = wait(child.id())?;
        let micros = start.elapsed().as_secs_f64() * 1e6;

        drop(command);
        let mut output = String::new();
        printed.read_to_string(&mut output)?;
        let answer = match libc::WIFEXITED(status).then(|| libc::WEXITSTATUS(status)) {
            Some(0) if matches!(output.trim(), "" | "{}" | r#"{"decision":"none"}"#) => Answer::NoObjection,
            Some(2) => Answer::Blocked,
            _ => bail!("{} ended with wait status {status}: {output}", self.name),
        };
        Ok(Sample { answer, output, micros, usage })
    }
}

/// A pipe, unless the payload would not fit in one.
fn input(payload: &str) -> io::Result<Stdio> {
    if payload.len() > 16 << 10 {
        let mut file = tempfile::tempfile()?;
        file.write_all(payload.as_bytes())?;
        return file.rewind().map(|()| file.into());
    }
    let (input, mut feed) = io::pipe()?;
    feed.write_all(payload.as_bytes()).map(|()| input.into())
}

#[expect(unsafe_code)]
fn wait(child: u32) -> io::Result<(i32, libc::rusage)> {
    let mut status = 0;
    // SAFETY: zero is a valid `rusage`, and both pointers outlive the call.
    unsafe {
        let mut usage = std::mem::zeroed();
        match libc::wait4(child as libc::pid_t, &mut status, 0, &mut usage) {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok((status, usage)),
        }
    }
}
