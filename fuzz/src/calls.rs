//! What an agent can put in a call.

use cyberboar_runtime::code::{self, Language};
use cyberboar_runtime::sql::{self, Dialect};
use cyberboar_runtime::{Action, Verdict, contents, redact_command};
use serde_json::{Value, json};

use crate::agents::{self, Agent, Fields};
use crate::message::{self, Message};
use crate::{members, stage};

pub fn shell(command: &str) {
    stage::judge_all(&[Action::shell(command)]);
    redact_command(command);
}

pub fn inline_code(source: &str) {
    for language in [Language::Python, Language::JavaScript, Language::Ruby, Language::Perl] {
        code::inspect(language, source, &["argument"]);
    }
}

pub fn sql(script: &str) {
    use Dialect::*;
    for dialect in
        [Postgres, MySql, Sqlite, Snowflake, BigQuery, Databricks].map(Some).into_iter().chain([None])
    {
        sql::hazards(script, dialect, stage::deadline());
    }
}

pub fn hook_input(bytes: &[u8]) {
    let Ok(input) = agents::parse(bytes) else { return };
    agents::outcome::read(&input);
    for &agent in agents::ALL {
        if let Err(denial) = adapt(agent, input.clone()) {
            agent.answer(&denial);
        }
    }
}

/// As a diff, and as the input of `apply_patch`.
pub fn patch(text: &str) {
    contents::patched_paths(text);
    let mut input = agents::CODEX.shell_input(text, &stage::context().cwd, "session");
    input["tool_name"] = json!("apply_patch");
    _ = adapt(agents::CODEX, input);
}

fn adapt(agent: &dyn Agent, mut input: Value) -> Result<(), Verdict> {
    let agent = agent.borrower(Fields::root(&input)?).unwrap_or(agent);
    agent.unwrap(&mut input)?;
    let call = agent.call(Fields::root(&input)?)?;
    stage::judge_all(&stage::IMAGES.with(|[rules, _]| agents::actions(agent, &call, rules))?);
    Ok(())
}

/// One line between an MCP client and its server. The proxy's two ways of reading it must agree.
pub fn proxy_message(line: &[u8]) {
    let text = String::from_utf8_lossy(line);
    if let Some(tools) = members::find(&text, &["result", "tools"]).and_then(members::items) {
        members::splice(&text, tools.into_iter().map(|tool| (tool, "{}")).collect());
    }
    let Ok(value) = message::parse(line) else { return };
    if let Ok(Message::Call(call)) = message::classify(&value) {
        let found =
            |keys| members::find(&text, keys).map(|json| serde_json::from_str::<String>(json).unwrap());
        assert_eq!(found(&["method"]).as_deref(), Some(call.method()));
        assert!(call.tool.is_none() || found(&["params", "name"]).as_deref() == call.tool.as_deref());
    }
}
