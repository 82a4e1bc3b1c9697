//! Runs every case in `corpus/`, whose README describes the format.

use std::collections::BTreeMap;
use std::fs;

use cyberboar_runtime::{
    Action, Change, Decision, Edit, McpCall, McpNaming, Search, ShellCall, ShellState, judge,
};
use serde::Deserialize;
use serde_json::Value;

use crate::stage::{Stage, image};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Group {
    /// The `spec`; if left out, that of the group before.
    policy: Option<Value>,
    setup: Option<String>,
    cases: BTreeMap<String, Vec<Case>>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub enum Case {
    Command(String),
    Other(Box<Call>),
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Call {
    persistent: Option<String>,
    elsewhere: Option<String>,
    read: Option<String>,
    search: Option<String>,
    list: Option<String>,
    delete: Option<String>,
    write: Option<String>,
    content: Option<String>,
    edit: Option<(String, String)>,
    fetch: Option<String>,
    mcp: Option<String>,
    arguments: Option<Value>,
    workspace: Option<String>,
    cwd: Option<String>,
}

impl Case {
    fn action(&self) -> Action<'_> {
        let call = match self {
            Self::Command(line) => return Action::shell(line),
            Self::Other(call) => call,
        };
        let shell = |line: &String, state| Action::Shell(ShellCall { command: line.clone().into(), state });
        let change = match (&call.content, &call.edit) {
            (Some(content), _) => Change::Content(content.into()),
            (_, Some((old, new))) => {
                Change::Edits(vec![Edit { old: old.into(), new: new.into(), replace_all: false }])
            }
            _ => Change::Unknown,
        };
        let mcp = call.mcp.as_ref().and_then(|name| name.split_once('/')).map(|(server, tool)| McpCall {
            server: Some(server.into()),
            tool: Some(tool.into()),
            server_naming: McpNaming::default(),
            tool_naming: McpNaming::default(),
            arguments: call.arguments.as_ref(),
        });
        let actions = [
            call.persistent.as_ref().map(|line| shell(line, ShellState::Persistent)),
            call.elsewhere.as_ref().map(|line| shell(line, ShellState::PersistentElsewhere)),
            call.read.as_ref().map(|path| Action::Read(path.into())),
            call.search.as_ref().map(|path| {
                Action::Search(Search { path: path.into(), globs: Vec::new(), honours_ignore_files: true })
            }),
            call.list.as_ref().map(|path| Action::List(path.into())),
            call.delete.as_ref().map(|path| Action::Delete(path.into())),
            call.write.as_ref().map(|path| Action::Write { path: path.into(), change }),
            call.fetch.as_ref().map(|url| Action::Fetch(url.into())),
            mcp.map(Action::Mcp),
        ];
        actions.into_iter().flatten().next().expect("a case names an action")
    }
}

/// Made here so that no file holds something that a scanner would take for a credential.
fn with_tokens(text: &str) -> String {
    let mut random = fastrand::Rng::with_seed(7);
    let tail: String = (0..36).map(|_| random.alphanumeric()).collect();
    let hex: String = format!("ghp_{tail}").bytes().map(|byte| format!("{byte:02x}")).collect();
    text.replace("TOKEN_HEX", &hex).replace("TOKEN_TAIL", &tail)
}

#[test]
fn every_case_gets_its_verdict() {
    let (mut wrong, mut count) = (Vec::new(), 0);
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../corpus"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "yaml")) {
        let (text, name) =
            (with_tokens(&fs::read_to_string(&file).unwrap()), file.file_name().unwrap().display());
        let (mut policy, mut stage) = (image("{}"), Stage::new(""));
        for document in serde_yaml::Deserializer::from_str(&text) {
            let group = serde_yaml::Value::deserialize(document).and_then(serde_yaml::from_value::<Group>);
            let group = group.unwrap_or_else(|error| panic!("{name}: {error}"));
            policy = group.policy.map_or(policy, |spec| image(&spec.to_string()));
            stage = group.setup.map_or(stage, |setup| Stage::new(&setup));
            for (expected, case) in group
                .cases
                .iter()
                .flat_map(|(expected, cases)| cases.iter().map(move |case| (expected, case)))
            {
                let mut context = stage.context();
                if let Case::Other(call) = case {
                    let place = |path: &String| path.replace('~', stage.home.to_str().unwrap()).into();
                    context.workspaces =
                        call.workspace.as_ref().map_or(context.workspaces, |path| vec![place(path)]);
                    context.cwd = call.cwd.as_ref().map_or(context.cwd, place);
                }
                let action = case.action();
                let verdict = judge(&policy, std::slice::from_ref(&action), &context);
                let got = format!("{} {}", verdict.decision, verdict.rule);
                let leaks = verdict.reason.contains(&with_tokens("TOKEN_TAIL"));
                let stops =
                    expected == "stop" && verdict.decision != Decision::Allow && !got.contains(" error.");
                if !(stops || got == *expected || verdict.decision.as_str() == expected) || leaks {
                    let shown = if let Case::Command(line) = case {
                        format!("{line:?}")
                    } else {
                        format!("{action:?}")
                    };
                    wrong.push(format!(
                        "{name}: {shown}\n    expected {expected}, got {got}: {}",
                        verdict.reason
                    ));
                }
                count += 1;
            }
        }
    }
    assert!(
        count > 0 && wrong.is_empty(),
        "{} of {count} cases are wrong:\n{}",
        wrong.len(),
        wrong.join("\n")
    );
}
