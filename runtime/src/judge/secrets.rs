//! Looks for credentials in what a call would run, write or send.

use std::borrow::Cow;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::findings::{Finding, Likelihood, Topic};
use super::{Judge, Judged, hide_passwords, pieces};
use crate::programs::Role;
use crate::secrets::{self, Objection};
use crate::settings::SecretsAction;
use crate::shell::{self, Effects, NUMBER, Origin, Run, Surroundings, UNKNOWN};
use crate::{Builtin, Change, Decision, Rule, ShellState};

impl Judge<'_> {
    pub(super) fn command_secrets(&mut self, line: &str, effects: &Effects) {
        self.scan("the command", |ignore| {
            secrets::scan(line, ignore)
                .or_else(|| scan_expanded(effects, ignore, |run| !is_search(run)))
                .or_else(|| pieces::in_line(line, ignore))
        });
        // A search is not stopped for what its operands spell together, but the log must not keep it.
        let has_operands_to_join = effects.runs.iter().any(|run| run.words.len() > 2 && is_search(run));
        self.findings.holds_secret |=
            has_operands_to_join && scan_expanded(effects, &[], is_search).is_some();
    }

    pub(super) fn text_secrets(&mut self, text: &str, place: &str) {
        self.scan(place, |ignore| secrets::scan(text, ignore));
    }

    pub(super) fn query(&mut self, text: &str) -> Judged {
        let rule = Rule::Builtin(Builtin::HarmlessTool);
        let finding = Finding::new(Decision::Allow, Topic::Secret, rule, Likelihood::Certain);
        self.findings.offer(finding, || "the query holds nothing that the policy objects to".into());
        self.text_secrets(text, "the query");
        self.personal_numbers(text)
    }

    pub(super) fn written_secrets(&mut self, path: &Path, change: &Change<'_>) {
        self.scan("the new content", |ignore| secrets::scan_change(path, change, ignore));
    }

    pub(super) fn argument_secrets(&mut self, arguments: &Value) {
        self.scan("an argument", |ignore| {
            secrets::scan_json(arguments, ignore).or_else(|| pieces::in_arguments(arguments, ignore))
        });
    }

    fn scan(&mut self, place: &str, scan: impl FnOnce(&[String]) -> Option<Objection>) {
        let settings = &self.image.settings().secrets;
        let decision = match settings.action {
            SecretsAction::Off => return,
            SecretsAction::Ask => Decision::Ask,
            SecretsAction::Deny => Decision::Deny,
        };
        let (decision, id, problem) = match scan(&settings.ignore) {
            None => return,
            Some(Objection::Found(id)) => (decision, id, "holds a credential"),
            Some(Objection::Unchecked) => (decision, "unchecked", "cannot be checked for credentials"),
            Some(Objection::TooLong) => {
                (Decision::Deny, "unchecked", "is over 4 MiB, too long to check for credentials,")
            }
        };
        self.findings.holds_secret = true;
        let finding = Finding::new(decision, Topic::Secret, Rule::Secret(id), Likelihood::Certain);
        self.findings.offer(finding, || format!("{place} {problem} and so the call"));
    }
}

/// A token's prefix is a fair thing to search for, and the name of the file to search is not its rest.
fn is_search(run: &Run) -> bool {
    run.invocation.program.operand_role(0) == Role::Pattern
}

/// Scans what the shell makes of a line: its texts, and each command's words apart and, if it `joins` them, run together.
fn scan_expanded(effects: &Effects, ignore: &[String], joins: fn(&Run) -> bool) -> Option<Objection> {
    let scan = |text: &str| match shell::is_known(text) {
        true => secrets::scan(text, ignore),
        false => secrets::scan(&text.replace([UNKNOWN, NUMBER], ""), ignore),
    };
    let in_runs = effects.runs.iter().filter(|run| !run.in_script).find_map(|run| {
        let written = run.words.iter().filter(|word| !matches!(word.origin, Origin::Glob(_)));
        let words: Vec<_> = written.map(|word| word.text.as_str()).collect();
        scan(&words.join(" ")).or_else(|| {
            words.get(1..).filter(|rest| rest.len() > 1 && joins(run)).and_then(|rest| scan(&rest.concat()))
        })
    });
    in_runs.or_else(|| effects.texts.iter().find_map(|text| scan(text)))
}

/// Redacts a command line, whole if a secret shows only once its quoting is undone or its pieces are joined.
pub fn redact_command(command: &str) -> Cow<'_, str> {
    let redacted = secrets::redact(command);
    let surroundings = Surroundings {
        cwd: "/",
        home: "/",
        workspaces: &[],
        shell: ShellState::Fresh,
        inspects: false,
        wants_hosts: false,
        trusts_downloads: false,
        uses_disk: false,
        deadline: Instant::now() + Duration::from_millis(500),
    };
    let hidden = match shell::analyse(&redacted, surroundings) {
        Ok(effects) => scan_expanded(&effects, &[], |_| true),
        Err(_) => secrets::scan(&redacted.replace(['\'', '"', '\\'], ""), &[]),
    };
    match hidden.or_else(|| pieces::in_line(&redacted, &[])) {
        None => hide_passwords(redacted),
        Some(Objection::Found(id)) => format!("[REDACTED:{id}]").into(),
        Some(_) => "[REDACTED:unchecked]".into(),
    }
}
