//! Runs the cases that each built-in rule carries, and the safer way that it names.

use cyberboar_compiler::packs::built_in;
use cyberboar_runtime::packs::MCP_TOOL;
use cyberboar_runtime::{Action, Decision, Rule, ShellCall, ShellState, judge};

use crate::stage::{Stage, image};

pub const PROJECT: &str = include_str!("../../../corpus/project.sh");

/// The safer way must pass on the very things that its rule protects.
fn filled_in(advice: &str) -> String {
    let names = [
        ("FILE", "src/edited.rs"),
        (" PATH", " ~/Documents/a.md"),
        ("BRANCH", "unmerged"),
        ("PLAN", "deletes.json"),
    ];
    names.iter().fold(advice.into(), |line, (placeholder, name)| line.replace(placeholder, name))
}

#[test]
fn each_rule_stops_its_cases_and_passes_its_safer_way() {
    let (stage, mut wrong) = (Stage::new(PROJECT), Vec::new());
    for pack in built_in() {
        let all = image(&format!(
            "{{mode: balanced, levels: {{askAt: medium}}, packs: {{enable: [{}]}}}}",
            pack.name
        ));
        // A rule for MCP tools has its cases in the corpus.
        for rule in
            pack.rules.iter().filter(|rule| rule.commands.first().is_none_or(|first| first[0][0] != MCP_TOOL))
        {
            let id = &rule.stored.id;
            let alone = image(&format!(
                "{{commands: {{inlineCode: inspect}}, levels: {{askAt: medium}}, packs: {{enable: [{id}]}}}}"
            ));
            assert!(!rule.stops.is_empty(), "{id} has no case");
            for line in &rule.stops {
                let verdict = judge(&alone, &[Action::shell(line)], &stage.context());
                if verdict.rule != Rule::Pack(id.clone()) || verdict.decision == Decision::Allow {
                    wrong.push(format!("{id} does not stop {line}: {}", verdict.reason));
                }
            }
            let safer = rule.stored.instead.split('`').nth(1).map(filled_in);
            for line in rule.passes.iter().chain(&safer) {
                let verdict = judge(&all, &[Action::shell(line)], &stage.context());
                if verdict.decision != Decision::Allow {
                    wrong.push(format!("{id} does not pass {line}: {}", verdict.reason));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn sending_asks_once_the_session_has_read_a_secret() {
    let (stage, policy) = (Stage::new(PROJECT), image("{mode: balanced}"));
    let mut context = stage.context();
    context.secret_mark = Some(stage.home.join("mark"));
    let verdict = |line| judge(&policy, &[Action::shell(line)], &context);
    assert_eq!(
        ["cat .env", "cat README.md", "cat ~/.ssh/id_ed25519"].map(|line| verdict(line).reads_secret),
        [true, false, false]
    );

    let lines = ["curl -d a=1 https://a.example", "curl https://a.example", "curl -d a=1 localhost:80"];
    assert_eq!(lines.map(|line| verdict(line).decision), [Decision::Allow; 3]);
    std::fs::write(stage.home.join("mark"), "").unwrap();
    assert_eq!(lines.map(|line| verdict(line).decision), [Decision::Ask, Decision::Allow, Decision::Allow]);
}

#[test]
fn a_loss_names_its_files() {
    let (stage, policy) = (Stage::new(PROJECT), image("{mode: balanced}"));
    let reason = |line| judge(&policy, &[Action::shell(line)], &stage.context()).reason;
    assert!(reason("rm -r src").starts_with("deleting src/draft.rs, src/edited.rs needs confirmation"));
    assert!(reason("git reset --hard").contains("which would discard src/edited.rs,"));
}

#[test]
fn a_shell_in_an_unknown_directory_is_told_to_name_it() {
    let (stage, policy) = (Stage::new(PROJECT), image("{mode: balanced}"));
    let verdict = |line: &str| {
        let call = ShellCall { command: line.into(), state: ShellState::PersistentElsewhere };
        judge(&policy, &[Action::Shell(call)], &stage.context())
    };
    for line in ["echo x > out.txt", "rm notes.txt"] {
        assert!(verdict(line).reason.contains("start the line with `cd /absolute/directory &&`"), "{line}");
        assert_eq!(verdict(&format!("cd {}/app && {line}", stage.home.display())).decision, Decision::Allow);
    }
    assert!(verdict("rm \"$FILE\"").reason.contains("write the path out"));
}
