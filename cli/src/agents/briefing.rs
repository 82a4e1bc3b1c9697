//! What an agent is told of the policy when a session starts.

use std::fmt::Write;

use cyberboar_compiler::packs::built_in;
use cyberboar_runtime::image::{Image, ImageError, RuleText};
use cyberboar_runtime::packs::Severity;
use cyberboar_runtime::secrets::redact;
use cyberboar_runtime::settings::{Containing, Enforcement, InlineCode, Posture, SecretsAction, Settings};
use cyberboar_runtime::{Decision, List, RuleRef};

use crate::text::{count, printable, truncate};

/// Agents keep only about 10,000 characters of what a hook adds.
const MAX_LIST: usize = 500;
const MAX_RULE: usize = 300;

const STOP: &str = "If a tool call is denied, do not try another way to do the same thing: no other tool, \
command, spelling, encoding, path, script or subagent. Stop, tell the user what you needed and why, and let \
them decide; only they can change the policy.";
const MONITOR: &str =
    "For now the rules below are only logged, but keep to them. CyberBoar's own files stay closed.\n";
const CREDENTIALS: &str = "credentials in a command, a written file or an MCP call";
const INLINE_CODE: &str = "inline code: sh -c, bash -c, eval, python -c, node -e and other interpreters given \
code on the command line or stdin";
const CONTAINING: &str = "directories that contain a denied file, for commands that read or change what's inside (grep -r, tar, cp -r)";

const DENY: &[(&str, List)] = &[
    ("files", List::FilesDeny),
    ("changes to these files", List::FilesReadOnly),
    ("commands", List::CommandsDeny),
    ("MCP tools", List::McpDeny),
    ("hosts", List::NetworkDeny),
];
const ASK: &[(&str, List)] = &[
    ("files", List::FilesAsk),
    ("commands", List::CommandsAsk),
    ("MCP tools", List::McpAsk),
    ("hosts", List::NetworkAsk),
];
const ALLOW: &[(&str, List)] = &[
    ("files", List::FilesAllow),
    ("commands", List::CommandsAllow),
    ("MCP tools", List::McpAllow),
    ("hosts", List::NetworkAllow),
];

pub fn describe(policy: &Image, can_ask: bool) -> Result<String, ImageError> {
    let settings = policy.settings();
    let (mut denied, mut asked) = (lines(policy, DENY)?, lines(policy, ASK)?);
    if settings.inline_code == InlineCode::Deny {
        denied.push(INLINE_CODE.into());
    }
    match settings.containing {
        _ if policy.rule_count(List::FilesDeny) == 0 => {}
        Containing::Deny => denied.push(CONTAINING.into()),
        Containing::Ask => asked.push(CONTAINING.into()),
        Containing::Ignore => {}
    }
    match settings.secrets.action {
        SecretsAction::Ask => asked.push(CREDENTIALS.into()),
        // Without packs, the briefing keeps its documented wording.
        SecretsAction::Deny if !settings.packs.is_empty() => denied.push(CREDENTIALS.into()),
        _ => {}
    }
    let mut allowed = lines(policy, ALLOW)?;
    if settings.posture == Posture::AllowListed {
        allowed.push("no other file, command or MCP tool".into());
    }
    let asking = match can_ask {
        true => "Needs the user's confirmation:",
        false => "Needs the user's confirmation, which this agent cannot ask for, so it is blocked:",
    };

    let name = policy.envelope().name();
    let mut text = format!(
        "CyberBoar enforces the policy \"{name}\" on every tool call in this session, including subagents.\n"
    );
    if settings.enforcement == Enforcement::Monitor {
        text += MONITOR;
    }
    for (heading, lines) in [
        ("Denied:", denied),
        (asking, asked),
        ("Exceptions to those:", lines(policy, &[("files", List::FilesExcept)])?),
        ("Of these kinds, only the following are allowed:", allowed),
    ] {
        if !lines.is_empty() {
            _ = write!(text, "\n{heading}\n- {}\n", lines.join("\n- "));
        }
    }
    if !settings.packs.is_empty() {
        text += &packs(settings, can_ask);
    }
    _ = write!(text, "\n{STOP}\n");
    if !settings.packs.is_empty() {
        text += "The one exception is a safer way that the refusal itself names.\n";
    }
    if let Some(tripwire) = settings.tripwire {
        let calls = count(tripwire.max_denials.into(), "denied call");
        let within = tripwire
            .window
            .map(|window| format!(" within {}", count(window.as_secs().div_ceil(60) as usize, "minute")));
        _ = write!(
            text,
            "\nAfter {calls}{} the session is locked, and only the user can unlock it.\n",
            within.unwrap_or_default()
        );
    }
    if let Some(message) = &settings.briefing.message {
        _ = write!(text, "\n{}\n", message.trim_end());
    }
    Ok(redact(&text).into_owned())
}

fn packs(settings: &Settings, can_ask: bool) -> String {
    let outcome = |severity: Severity| {
        let outcome = match settings.levels.decision(severity) {
            Decision::Deny => "denied",
            Decision::Ask if can_ask => "put to the user",
            Decision::Ask => "blocked, since this agent cannot ask",
            Decision::Allow => "logged",
        };
        format!("{} ones are {outcome}", severity.name())
    };
    let start =
        settings.mode.map_or("Rule packs".into(), |mode| format!("In {} mode, rule packs", mode.name()));
    let outcomes = [Severity::Critical, Severity::High, Severity::Medium].map(outcome).join("; ");
    let mut text = format!(
        "\n{start} rate each call by what it would do. Of the risks they find, {outcomes}. They cover:\n"
    );
    let (known, own): (Vec<_>, Vec<_>) = settings
        .packs
        .iter()
        .map(|name| (name, built_in().iter().find(|pack| pack.name == *name)))
        .partition(|(_, pack)| pack.is_some());
    for pack in known.into_iter().filter_map(|(_, pack)| pack) {
        _ = writeln!(text, "- {}", pack.description);
    }
    if !own.is_empty() {
        let names = own.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ");
        _ = writeln!(text, "- This policy's own packs: {}", truncate(names.into(), MAX_LIST));
    }
    if !settings.production.is_empty() {
        let names = printable(truncate(settings.production.join(", ").into(), MAX_LIST));
        _ = writeln!(text, "In production ({names}), a high risk is critical.");
    }
    text
}

/// One for each list that has rules.
fn lines(policy: &Image, lists: &[(&str, List)]) -> Result<Vec<String>, ImageError> {
    let mut lines = Vec::new();
    for &(label, list) in lists {
        let (total, mut line) = (policy.rule_count(list), String::new());
        for index in 0..total {
            if line.len() > MAX_LIST {
                _ = write!(line, ", and {} more", total - index);
                break;
            }
            line += if index == 0 { "" } else { ", " };
            line += &rule(policy.rule_text(RuleRef { list, index })?);
        }
        lines.extend((total > 0).then(|| format!("{label}: {line}")));
    }
    Ok(lines)
}

fn rule(RuleText { pattern, reason, instead }: RuleText) -> String {
    let notes: Vec<_> =
        reason.into_iter().chain(instead.map(|instead| format!("instead: {instead}"))).collect();
    let text = if notes.is_empty() { pattern } else { format!("{pattern} ({})", notes.join("; ")) };
    printable(truncate(redact(&text), MAX_RULE))
}
