use std::time::Duration;

use anyhow::{Context, Result};

use super::{Command, Run, Status, say};
use crate::flags::{Args, Flag, Operands, Syntax};
use crate::review::cases::{self, Case};
use crate::review::probe;

const POLICY: Flag = Flag::value("policy", "FILE", "policy or image under test").required();
const CASES: Flag =
    Flag::value("cases", "FILE", "YAML file of actions and their expected decisions").required();

pub const COMMAND: Command = Command {
    name: "test",
    summary: "run YAML policy regression cases",
    syntax: Syntax { flags: &[&POLICY, &CASES], operands: Operands::None },
    run: Run::Parsed(run),
};

const TIME_LIMIT: Duration = Duration::from_secs(5);

fn run(args: &Args<'_>) -> Result<Status> {
    let (policy_path, cases_path) = (args.needed_path(&POLICY)?, args.needed_path(&CASES)?);
    let mut policy = probe::load(policy_path)?;
    let cases = cases::read(cases_path).with_context(|| cases_path.display().to_string())?;
    let mut failed = 0;
    for Case { name, expect, probe } in &cases {
        let verdict = policy.judge_or_fail(&[probe.action()], &probe.context(policy_path, TIME_LIMIT)?)?;
        if verdict.decision == *expect {
            say(format_args!("PASS {name}: {expect}"))?;
        } else {
            failed += 1;
            say(format_args!("FAIL {name}: expected {expect}, got {} ({})", verdict.decision, verdict.rule))?;
        }
    }
    say(format_args!("{} passed, {failed} failed", cases.len() - failed))?;
    Ok(if failed == 0 { Status::Success } else { Status::Failure })
}
