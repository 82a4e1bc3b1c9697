//! Starts an installed hook the way its agent would, and reads the answer the way its agent would.

use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use cyberboar_runtime::{Decision, Rule, Verdict};
use serde_json::Value;

use crate::agents::{self, Answer};
use crate::setup::{Installed, Invocation, Scope};
use crate::state::tripwire::Session;
use crate::text::excerpt;

/// Marks the events of these calls in the audit log.
pub const SESSION: &str = "cyberboar-doctor";

pub enum Reply {
    NoObjection,
    /// With the reason.
    Objection(Decision, String),
}

/// The command is judged, and never run.
pub fn ask(installed: &Installed, invocation: &Invocation, command: &str) -> Result<Reply> {
    let (site, agent) = (&installed.site, installed.site.layout.agent);
    // No call is judged in a workspace that holds the home directory.
    let scratch = tempfile::tempdir()?;
    let holds_home = site.places.home.as_ref().is_some_and(|home| home.starts_with(&site.places.project));
    let project =
        if holds_home && site.scope != Scope::Project { scratch.path() } else { &site.places.project };

    let mut process = match invocation {
        Invocation::Shell(line) => {
            let mut shell = Command::new(site.layout.shell);
            shell.args(["-c", line]);
            shell
        }
        Invocation::Words(words) => {
            let mut program = Command::new(&words[0]);
            program.args(
                words[1..]
                    .iter()
                    .map(|word| word.replace("${CLAUDE_PROJECT_DIR}", &project.to_string_lossy())),
            );
            program
        }
    };
    let starts_beside_settings = site.layout.is(agents::CURSOR) && site.scope != Scope::Project;
    process.current_dir(site.file.parent().filter(|_| starts_beside_settings).unwrap_or(project));
    process.envs(site.layout.project_variables.iter().map(|name| (name, project)));
    // Whoever reads the log should not take this for an agent's doing.
    let command = format!("{command} # a test by cyberboar, not run");
    let answer =
        run(process, &agent.shell_input(command.trim_start(), project, SESSION), site.layout.timeout);

    if let Some(state) = installed.line.as_ref().and_then(|line| line.state_directory(site)) {
        _ = Session { state: &state, agent: agent.name(), id: SESSION }.forget();
    }
    let (status, stdout, stderr) = answer?;
    let json: Value = serde_json::from_str(&stdout).unwrap_or_default();
    let fits = |model: Answer| {
        let said = if model.stdout.is_empty() {
            stdout.is_empty()
        } else {
            serde_json::from_str(&model.stdout).is_ok_and(|model| extends(&json, &model))
        };
        said && status == Some(if model.blocks { 2 } else { 0 })
    };
    let decisions =
        [Decision::Deny].into_iter().chain(agent.can_ask().then_some(Decision::Ask)).chain([Decision::Allow]);
    let model =
        |decision, notice| agent.answer(&Verdict { notice, ..Verdict::new(decision, Rule::Tripwire, "") });
    let notices = || [None, Some("cyberboar: ".into())].into_iter();
    match decisions.into_iter().find(|&decision| notices().any(|notice| fits(model(decision, notice)))) {
        Some(Decision::Allow) => Ok(Reply::NoObjection),
        Some(decision) => Ok(Reply::Objection(decision, reason(&json).unwrap_or_default().into())),
        None => {
            let ending = status.map_or("was killed".into(), |status| format!("exited with status {status}"));
            let said =
                [stderr.trim(), stdout.trim()].into_iter().find(|text| !text.is_empty()).unwrap_or("nothing");
            bail!("it {ending} and said: {}", excerpt(said))
        }
    }
}

/// Through files, so that neither side can block on the other.
fn run(mut process: Command, input: &Value, timeout: Duration) -> Result<(Option<i32>, String, String)> {
    let [mut stdin, stdout, stderr] = [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
    stdin.write_all(input.to_string().as_bytes())?;
    stdin.rewind()?;
    process.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut child = process
        .spawn()
        .with_context(|| format!("cannot start {}", Path::new(process.get_program()).display()))?;
    let start = Instant::now();
    let status = loop {
        match child.try_wait()? {
            Some(status) => break status,
            None if start.elapsed() < timeout => std::thread::sleep(Duration::from_millis(2)),
            None => {
                _ = child.kill().and_then(|()| child.wait());
                bail!("it gave no answer within {timeout:?}");
            }
        }
    };
    let text = |mut file: std::fs::File| {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.take(1 << 20).read_to_end(&mut bytes)?;
        anyhow::Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    Ok((status.code(), text(stdout)?, text(stderr)?))
}

/// Whether `answer` has all that `model` has, where a text may go on.
fn extends(answer: &Value, model: &Value) -> bool {
    match (answer, model) {
        (Value::String(answer), Value::String(model)) => answer.starts_with(model),
        (Value::Object(answer), Value::Object(model)) if model.is_empty() => answer.is_empty(),
        (_, Value::Object(model)) => model.iter().all(|(key, model)| extends(&answer[key], model)),
        _ => answer == model,
    }
}

fn reason(answer: &Value) -> Option<&str> {
    answer
        .as_str()
        .and_then(|text| text.strip_prefix("cyberboar: "))
        .or_else(|| answer.as_object()?.values().find_map(reason))
}
