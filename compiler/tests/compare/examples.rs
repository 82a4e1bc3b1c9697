//! Changes whose meaning is known.

use cyberboar_compiler::compare::Relation::{self, *};

use crate::{compared, policy};

/// Each row is the old and the new text for `{}` in `frame`. The reverse change must mirror it.
#[track_caller]
fn expect(frame: &str, rows: &[(&str, &str, Relation)]) {
    let mut wrong = Vec::new();
    for &(old, new, expected) in rows {
        let mirrored = match expected {
            Looser => Stricter,
            Stricter => Looser,
            other => other,
        };
        for (old, new, expected) in [(old, new, expected), (new, old, mirrored)] {
            let [before, after] = [old, new].map(|text| policy(&frame.replace("{}", text)));
            let found = compared(&before, &after);
            if found.relation() != expected {
                wrong.push(format!("{old} to {new} should be {expected:?}: {found:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn file_patterns() {
    expect(
        "{files: {deny: [{}]}}",
        &[
            ("'**/*.{pem,key}'", "'**/*.key', '**/*.pem'", Same),
            ("'**/.env*'", "'**/.env', '**/.env.*'", Looser),
            ("'**/*.pem'", "'**/*.PEM'", Same),
            ("'**/*.pem'", "'**/*.pem', '~/keys/a.pem', 'k/*.pem', '/etc/**/x.pem'", Same),
            ("'a/**'", "a, 'a/*/**'", Same),
            ("'a/[a-c]'", "'a/{a,b,c}'", Same),
            ("'**/x'", "'/**/x'", Same),
            ("'C:\\keys\\**'", "'/c/keys/**'", Same),
            ("'caf\u{e9}/**'", "'CAFE\u{301}/**'", Same),
            ("'**/stra\u{df}e'", "'**/strasse'", Same),
            ("'**/secrets/**'", "'secrets/**'", Looser),
            ("'~/.ssh/**'", "'**/.ssh/**'", Stricter),
            ("'~/.ssh/**'", "'/no-home/.ssh/**'", Mixed),
            ("'a/*'", "'a/**'", Stricter),
            ("a", "b", Mixed),
            ("'[z-a]'", "", Looser),
            ("'**/x'", "'/x', '/*/**/x'", Looser),
        ],
    );
}

#[test]
fn file_lists() {
    expect(
        "{files: {{}}}",
        &[
            ("deny: [a]", "ask: [a]", Looser),
            ("deny: [a]", "readOnly: [a]", Looser),
            ("deny: [a]", "deny: [a], ask: [a], readOnly: [a]", Same),
            ("ask: [a]", "readOnly: [a]", Mixed),
            ("deny: ['**/.env*']", "deny: ['**/.env*'], except: ['**/.env.example']", Looser),
            ("deny: ['keys/**']", "deny: ['keys/**'], except: ['docs/**']", Same),
            ("", "allow: ['src/**']", Stricter),
            ("allow: ['src/**']", "allow: ['src/**', 'src/a/*.rs']", Same),
            ("allow: ['src/**']", "allow: ['src/**', 'docs/**']", Looser),
            ("allow: ['src/**']", "allow: ['SRC/**']", Mixed),
            ("allow: ['src/**']", "allow: ['src/**'], deny: ['keys/**']", Stricter),
            ("deny: [a]", "deny: [{match: a, reason: why}]", Same),
        ],
    );
}

#[test]
fn commands() {
    expect(
        "{commands: {{}}}",
        &[
            ("deny: [git push]", "deny: [git push --force]", Looser),
            ("deny: [git push]", "deny: [git push, git push --force, git push origin]", Same),
            ("deny: [git push]", "deny: ['GIT  \"push\"']", Same),
            ("deny: [git push]", "ask: [git push]", Looser),
            ("deny: [rm -rf]", "deny: [rm -f -r]", Same),
            ("deny: [rm -rf]", "deny: [rm -r]", Stricter),
            ("deny: ['helm [au]']", "deny: [helm a, helm u]", Same),
            ("deny: ['helm un*']", "deny: [helm uninstall]", Looser),
            ("deny: ['x --mode=fast']", "deny: ['x --m*']", Stricter),
            ("deny: ['curl | sh']", "deny: [curl]", Stricter),
            ("deny: ['curl | sh']", "deny: ['curl | tee | sh']", Looser),
            ("deny: ['curl | sh']", "deny: ['wget | sh']", Mixed),
            ("allow: [git]", "allow: [git status]", Stricter),
            ("allow: [git]", "allow: [git, git status]", Same),
            ("allow: [git]", "", Looser),
            ("allow: [git], deny: [rm]", "allow: [git, rm -f], deny: [rm]", Same),
            ("allow: [git]", "allow: [git], ask: [rm]", Mixed),
            ("allow: [git status], deny: [git]", "allow: [git status]", Looser),
        ],
    );
}

#[test]
fn mcp_tools_and_hosts() {
    expect(
        "{{}}",
        &[
            ("mcp: {deny: [db]}", "mcp: {deny: ['DB/*']}", Same),
            ("mcp: {deny: [db]}", "mcp: {deny: ['db/drop*']}", Looser),
            ("mcp: {allow: [db]}", "mcp: {allow: [db, db/query]}", Same),
            ("mcp: {allow: [db]}", "mcp: {allow: ['db/*']}", Stricter),
            ("mcp: {allow: [db]}", "mcp: {allow: [db], deny: [mail]}", Same),
            ("mcp: {allow: [my_db]}", "mcp: {allow: [my_db], deny: [my.db]}", Stricter),
            ("network: {deny: ['*.a.example']}", "network: {deny: ['*.A.example.', b.a.example]}", Same),
            ("network: {deny: ['*.a.example']}", "network: {deny: [a.example]}", Mixed),
            ("network: {allow: ['*.example']}", "network: {allow: [a.example]}", Stricter),
            ("network: {deny: ['::1']}", "network: {ask: ['[::1]']}", Looser),
            ("defaults: {posture: allow-listed}", "", Looser),
        ],
    );
}

#[test]
fn settings() {
    expect(
        "{{}}",
        &[
            ("", "secrets: {action: deny}, commands: {denyInterpreters: true}", Same),
            ("", "secrets: {action: ask}", Looser),
            ("secrets: {ignore: [a, jwt]}", "secrets: {ignore: [jwt, a]}", Same),
            ("secrets: {ignore: [a]}", "secrets: {ignore: [jwt]}", Mixed),
            ("", "tools: {harmless: [New]}", Looser),
            ("", "files: {containing: ask}", Looser),
            ("", "commands: {denyInterpreters: false}", Looser),
            ("", "commands: {inlineCode: inspect}", Mixed),
            ("minimumVersion: 1.9.0", "minimumVersion: 1.10.0", Stricter),
            ("", "session: {tripwire: {}}", Stricter),
            ("session: {tripwire: {}}", "session: {tripwire: {window: 5m}}", Looser),
            ("session: {tripwire: {}}", "session: {tripwire: {maxDenials: 2, window: 5m}}", Mixed),
            ("", "session: {briefing: {message: Hello}}", Same),
            ("", "approvals: {enabled: true}", Looser),
            ("", "approvals: {enabled: false}", Stricter),
            ("audit: {sink: a}", "", Looser),
            ("sync: {pullEvery: 1m}", "sync: {pullEvery: 1h}", Looser),
            ("sync: {shipEvery: 1m}", "", Looser),
        ],
    );
}

#[test]
fn modes_and_packs() {
    expect(
        "{{}}",
        &[
            ("mode: light", "mode: balanced", Stricter),
            ("mode: balanced", "mode: strict", Stricter),
            ("mode: strict", "mode: paranoid", Stricter),
            ("", "mode: balanced", Mixed),
            ("mode: light", "mode: balanced, levels: {askAt: never}", Same),
            ("mode: balanced", "mode: balanced, levels: {denyAt: never}", Looser),
            ("mode: balanced", "mode: balanced, packs: {enable: [containers]}", Same),
            ("mode: balanced", "mode: balanced, packs: {enable: [privacy]}", Stricter),
            ("mode: balanced", "mode: balanced, packs: {disable: [containers]}", Looser),
            ("mode: balanced", "mode: balanced, packs: {severity: {git-local.hard-reset: medium}}", Looser),
            ("mode: balanced", "mode: balanced, commands: {inlineCode: deny}", Stricter),
            ("mode: balanced", "mode: balanced, production: ['live-*']", Stricter),
            ("mode: balanced, production: [a, b]", "mode: balanced, production: [b, a]", Same),
            ("mode: balanced", "mode: balanced, enforcement: monitor", Looser),
            ("files: {deny: [a]}, enforcement: monitor", "files: {deny: [b]}", Stricter),
            ("files: {deny: [a]}, enforcement: monitor", "enforcement: monitor", Looser),
            ("mode: paranoid", "mode: paranoid, network: {allow: [a.example]}", Mixed),
            (
                "mode: paranoid, network: {allow: ['*.a']}",
                "mode: paranoid, network: {allow: ['*.a', b.a]}",
                Same,
            ),
            ("mode: balanced, files: {deny: ['~/.ssh/id_rsa']}", "mode: balanced", Looser),
            ("mode: balanced, commands: {ask: [terraform destroy]}", "mode: balanced", Looser),
        ],
    );
}

#[test]
fn what_is_too_hard_to_prove_is_unknown() {
    let rule = |start: &str| format!("'**/*{start}{}'", "?".repeat(24));
    let [old, new] = [rule("[ab]"), [rule("a"), rule("b")].join(", ")];
    let [old, new] = [old, new].map(|rules| policy(&format!("{{files: {{deny: [{rules}]}}}}")));
    assert_eq!(compared(&old, &new).relation(), Unknown);
}

#[test]
fn many_changes_give_some_witnesses() {
    let rules: Vec<_> = (0..200).map(|n| format!("'**/*.x{n}'")).collect();
    let found = compared(&policy(&format!("{{files: {{deny: [{}]}}}}", rules.join(","))), &policy("{}"));
    assert_eq!((found.relation(), found.witnesses.len(), found.is_abridged), (Looser, 20, true));
}
