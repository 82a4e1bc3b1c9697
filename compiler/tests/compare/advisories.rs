//! The warnings of `check`.

use crate::policy;

#[test]
fn rules_that_decide_nothing_are_named() {
    for (spec, expected) in [
        ("files: {deny: ['**/*.pem', 'keys/a.pem']}", "files.deny[1] is shadowed by files.deny[0]"),
        ("files: {deny: ['keys/a.pem', '**/*.pem']}", "files.deny[0] is shadowed by files.deny[1]"),
        ("files: {deny: ['a/{b,c}', 'a/[bc]']}", "files.deny[1] is shadowed by files.deny[0]"),
        (
            "files: {ask: ['{a,b}'], deny: [a, b]}",
            "files.ask[0] is shadowed by files.deny[0] and files.deny[1]",
        ),
        ("files: {allow: [a/b], deny: ['a/**']}", "files.allow[0] is shadowed by files.deny[0]"),
        ("files: {readOnly: [a/b], deny: ['a/**']}", "files.readOnly[0] is shadowed by files.deny[0]"),
        ("files: {deny: [$HOME/a]}", r#"files.deny[0] looks mistyped, and is also read as ["~/a"]"#),
        ("files: {deny: ['a/[z-a]']}", "files.deny[0] can never match"),
        ("files: {allow: ['a/[.]']}", "files.allow[0] can never match"),
        ("files: {deny: [a/b], except: ['a/*']}", "files.deny[0] is wholly lifted by files.except[0]"),
        (
            "files: {deny: ['a/*'], except: [b]}",
            "files.except[0] lifts nothing: no deny or ask rule matches these files",
        ),
        (
            "commands: {deny: [git push --force, git push]}",
            "commands.deny[0] is shadowed by commands.deny[1]",
        ),
        ("commands: {ask: ['curl | sh'], deny: [curl]}", "commands.ask[0] is shadowed by commands.deny[0]"),
        (
            "commands: {allow: [git push -f], ask: [git push]}",
            "commands.allow[0] is shadowed by commands.ask[0]",
        ),
        ("commands: {allow: [git, git log]}", "commands.allow[1] is shadowed by commands.allow[0]"),
        ("commands: {deny: ['a [z-a]']}", "commands.deny[0] can never match"),
        ("mcp: {allow: [db/query], deny: ['d*']}", "mcp.allow[0] is shadowed by mcp.deny[0]"),
        ("network: {ask: [a.example], deny: ['*.example']}", "network.ask[0] is shadowed by network.deny[0]"),
        ("files: {allow: ['a/**'], ask: ['a/*.b'], deny: ['**/*.c', '~/a/**', 'a/b']}", ""),
        ("files: {readOnly: [a/b], deny: ['a/*'], except: ['a/b*']}", ""),
        ("commands: {ask: [git push], deny: [git push --force, 'curl | sh', 'wget | sh'], allow: [git]}", ""),
        ("commands: {allow: [ls], ask: ['git | tee', git]}", ""),
        ("mcp: {allow: [db], deny: [db/drop, mail/drop]}", ""),
        ("network: {deny: ['*.example', example]}", ""),
    ] {
        let shown = policy(&format!("{{{spec}}}")).advisories().into_iter().map(|advisory| {
            advisory.to_string().replace("spec.", "").replace(&format!(": {:?}", advisory.pattern), "")
        });
        assert_eq!(shown.collect::<Vec<_>>().join("; "), expected, "{spec}");
    }
}
