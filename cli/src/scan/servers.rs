//! The MCP servers that settings name.

use std::net::IpAddr;
use std::path::Path;

use cyberboar_runtime::image::Image;
use cyberboar_runtime::shell::host_of;
use cyberboar_runtime::{Action, List, McpCall, McpNaming, RuleRef};
use serde_json::Value;

use super::report::Item;
use super::{Scan, safe};
use crate::agents::credential::{holds_credential, is_credential};

/// Keys whose objects become a server's environment or headers.
const PASSED_ON: [&str; 4] = ["env", "environment", "headers", "http_headers"];
/// Programs that fetch a package and run it.
const RUNNERS: [&str; 6] = ["npx", "bunx", "pnpx", "pnpm", "uvx", "pipx"];
const SHELLS: [&str; 6] = ["sh", "bash", "zsh", "cmd", "powershell", "pwsh"];
const HOST_ACCESS: [&str; 4] = ["--privileged", "docker.sock", "--pid=host", "--network=host"];
/// Stands for the tools that no rule names.
const ANY_TOOL: &str = "unnamed0tool";

impl Scan<'_> {
    pub(super) fn server(&mut self, name: &str, server: &Value, file: &Path) {
        if !server.is_object() || server["enabled"] == false || server["disabled"] == true {
            return;
        }
        let call = |tool: String| {
            let plain = McpNaming::default();
            let (server, tool) = (Some(name.replace('/', "_").into()), Some(tool.into()));
            self.judge(Action::Mcp(McpCall {
                server,
                tool,
                server_naming: plain,
                tool_naming: plain,
                arguments: None,
            }))
        };
        let tools = self.policy.into_iter().flat_map(named_tools).chain([ANY_TOOL.into()]);
        let item =
            Item::new(safe(name), self.show(file), risks(server, &self.context.home), tools.filter_map(call));
        self.report.servers.push(item);
    }
}

/// A tool for each rule that names some.
fn named_tools(policy: &Image) -> Vec<String> {
    let rules = [List::McpAllow, List::McpAsk, List::McpDeny]
        .into_iter()
        .flat_map(|list| (0..policy.rule_count(list)).map(move |index| RuleRef { list, index }));
    let tool = |rule| Some(policy.rule_text(rule).ok()?.pattern.split_once('/')?.1.replace(['*', '?'], "x"));
    rules.filter_map(tool).collect()
}

fn risks(server: &Value, home: &Path) -> Vec<String> {
    let parts = ["command", "args"].into_iter().map(|key| &server[key]);
    let words = parts.flat_map(|part| part.as_array().map_or(std::slice::from_ref(part), Vec::as_slice));
    let words: Vec<_> = words.filter_map(Value::as_str).collect();
    let program = words.first().and_then(|word| Path::new(word).file_stem()?.to_str()).unwrap_or_default();
    let urls: Vec<_> =
        ["url", "httpUrl", "serverUrl"].iter().filter_map(|&key| server[key].as_str()).collect();
    let texts = || urls.iter().chain(&words);

    let is_broad =
        |word: &&str| ["/", "~", "~/", "$HOME", "${HOME}"].contains(word) || Path::new(word) == home;
    let is_listed = |key: &str| server[key].as_array().is_some_and(|tools| !tools.is_empty());
    let findings = [
        (holds_credential(&urls, &words), "its address or arguments hold a credential"),
        (texts().any(|text| is_cleartext(text)), "it is reached over plain HTTP"),
        (
            RUNNERS.contains(&program) && !is_pinned(&words),
            "it runs whichever version of its package is the latest",
        ),
        (SHELLS.contains(&program), "it is started by a shell"),
        (
            words.iter().any(|word| is_broad(word) || word.starts_with("/:")),
            "it is given the whole home or disk",
        ),
        (
            words.iter().any(|word| HOST_ACCESS.iter().any(|access| word.contains(access))),
            "its container reaches the host",
        ),
        (
            server["trust"] == true || is_listed("autoApprove") || is_listed("alwaysAllow"),
            "its tools run without asking",
        ),
    ];
    let inline = PASSED_ON.iter().flat_map(|&key| inline_credentials(&server[key]));
    inline.chain(findings.into_iter().filter(|&(holds, _)| holds).map(|(_, risk)| risk.into())).collect()
}

/// One remark for each variable or header that is set to a credential, rather than referring to one.
pub fn inline_credentials(settings: &Value) -> impl Iterator<Item = String> {
    let is_inline =
        |(name, value): &(&String, &Value)| value.as_str().is_some_and(|value| is_credential(name, value));
    settings
        .as_object()
        .into_iter()
        .flatten()
        .filter(is_inline)
        .map(|(name, _)| format!("{} holds a credential", safe(name)))
}

fn is_cleartext(text: &str) -> bool {
    let is_local = |host: &str| {
        host == "localhost"
            || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
    };
    text.starts_with("http://") && host_of(text).is_some_and(|host| !is_local(&host))
}

/// Whether the first operand names one exact version.
fn is_pinned(words: &[&str]) -> bool {
    let package = words[1..].iter().find(|word| !word.starts_with('-') && !["dlx", "run"].contains(word));
    let version = package.and_then(|package| package.rsplit_once("==").or(package.rsplit_once('@')));
    version.is_some_and(|(_, version)| {
        version.starts_with(|c: char| c.is_ascii_digit()) && version.contains('.')
    })
}
