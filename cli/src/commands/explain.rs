use std::io::Write;
use std::path::{PathBuf, absolute};
use std::time::Duration;

use anyhow::Result;
use cyberboar_runtime::{Verdict, describe_command};
use serde::Serialize;

use super::{Command, Run, Status, say, warn};
use crate::flags::{Args, Flag, Operands, Syntax, Usage};
use crate::policy::usual;
use crate::process::Stream;
use crate::review::probe::{self, Kind, Probe};
use crate::text::printable;

const POLICY: Flag = Flag::value("policy", "FILE", "policy or image, instead of the one that init wrote")
    .variable("CYBERBOAR_POLICY");
const LINE: Flag = Flag::value("command", "LINE", "judge a Bash command line");
const READ: Flag = Flag::value("read", "PATH", "judge reading a path");
const WRITE: Flag = Flag::value("write", "PATH", "judge writing a path");
const LIST: Flag = Flag::value("list", "PATH", "judge listing the names at a path");
const MCP: Flag = Flag::value("mcp", "SERVER/TOOL", "judge an MCP call");
const CWD: Flag = Flag::value("cwd", "DIR", "the action's working directory, instead of the current one");
const WORKSPACE: Flag = Flag::value("workspace", "DIR", "the project's root, instead of --cwd");
const HOME: Flag = Flag::value("home", "DIR", "what ~ means, instead of $HOME");
const PLATFORM: Flag =
    Flag::value("platform", "NAME", "path rules: empty for POSIX; windows is not supported");
const SHELL: Flag =
    Flag::value("shell", "NAME", "language of --command: empty for Bash; powershell is not supported");
const JSON: Flag = Flag::switch("json", "print one JSON object");
const VERBOSE: Flag = Flag::switch("verbose", "also show what was found in --command").alias("v");

pub const COMMAND: Command = Command {
    name: "explain",
    summary: "show the decision for one action",
    syntax: Syntax {
        flags: &[
            &POLICY, &LINE, &READ, &WRITE, &LIST, &MCP, &CWD, &WORKSPACE, &HOME, &PLATFORM, &SHELL, &JSON,
            &VERBOSE,
        ],
        operands: Operands::None,
    },
    run: Run::Parsed(run),
};

const ACTIONS: [(&Flag, Kind); 5] = [
    (&LINE, Kind::Command),
    (&READ, Kind::Read),
    (&WRITE, Kind::Write),
    (&LIST, Kind::List),
    (&MCP, Kind::Mcp),
];
const TIME_LIMIT: Duration = Duration::from_secs(30);

fn run(args: &Args<'_>) -> Result<Status> {
    let probe = question(args)?;
    let path = &policy_path(args, &probe)?;
    let mut policy = probe::load(path)?;
    let context = probe.context(path, TIME_LIMIT)?;
    let verdict = policy.judge_or_fail(&[probe.action()], &context)?;
    if args.is_on(&JSON) {
        Stream::Output.file().write_all(json(&verdict)?.as_bytes())?;
    } else {
        say(format_args!(
            "{}  ({})\n{}",
            verdict.decision.as_str().to_uppercase(),
            verdict.rule,
            verdict.reason
        ))?;
        verdict.notice.iter().try_for_each(say)?;
    }
    if args.is_on(&VERBOSE) && probe.kind == Kind::Command {
        for line in describe_command(policy.image(), &probe.text, &context) {
            if args.is_on(&JSON) { warn(line) } else { say(line)? }
        }
    }
    Ok(Status::Success)
}

fn policy_path(args: &Args<'_>, probe: &Probe) -> Result<PathBuf, Usage> {
    if let Some(path) = args.path(&POLICY) {
        return Ok(path.into());
    }
    let usual = usual::near(&probe.cwd, std::env::home_dir().as_deref());
    let usual = usual.filter(|path| !args.has(&POLICY) && path.exists());
    usual
        .inspect(|path| warn(format_args!("Policy: {}", printable(path.display()))))
        .ok_or_else(|| Usage::wrong("--policy is required, unless init has written one"))
}

fn question(args: &Args<'_>) -> Result<Probe> {
    for (flag, only) in [(&PLATFORM, "POSIX paths"), (&SHELL, "Bash")] {
        if let Some(name) = args.text(flag)? {
            let problem = format!("--{} {name} is not supported: this version judges only {only}", flag.name);
            return Err(Usage::Wrong(problem).into());
        }
    }
    let mut given = Vec::new();
    for (flag, kind) in ACTIONS {
        given.extend(args.text(flag)?.map(|text| (kind, text)));
    }
    let [(kind, text)] = given[..] else {
        return Err(
            Usage::Wrong("give exactly one of --command, --read, --write, --list and --mcp".into()).into()
        );
    };
    let directory = |flag| args.path(flag).map(absolute).transpose();
    let cwd = directory(&CWD)?.map_or_else(std::env::current_dir, Ok)?;
    let workspace = directory(&WORKSPACE)?.unwrap_or_else(|| cwd.clone());
    let home = directory(&HOME)?.or_else(std::env::home_dir).unwrap_or_default();
    Ok(Probe { kind, text: text.into(), cwd, workspace, home })
}

fn json(verdict: &Verdict) -> Result<String> {
    #[derive(Serialize)]
    struct Explanation<'a> {
        decision: &'a str,
        reason: &'a str,
        rule: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        notice: Option<&'a str>,
    }
    let Verdict { decision, rule, reason, notice, .. } = verdict;
    let explanation = Explanation {
        decision: decision.as_str(),
        reason,
        rule: rule.to_string(),
        notice: notice.as_deref(),
    };
    Ok(serde_json::to_string_pretty(&explanation)? + "\n")
}
