//! What particular patterns mean.

use cyberboar_compiler::compile;
use cyberboar_runtime::image::Anchor::{Home, Root, Workspace};
use cyberboar_runtime::{List, McpCall, McpNaming, RuleRef};

use crate::{BASELINE, image};

#[test]
fn file_patterns() {
    for (pattern, anchor, path, denied, allowed) in [
        ("~", Home, "", true, true),
        ("~", Home, "a", false, false),
        ("**", Workspace, "", true, true),
        ("**", Root, "a", false, false),
        ("*", Workspace, "", false, false),
        ("d/**", Workspace, "d", true, true),
        ("d/**", Workspace, "dd", false, false),
        ("a**b", Workspace, "a/b", false, false),
        ("x/{a,**}/b", Workspace, "x/y/z/b", true, true),
        ("a/{,b/}c", Workspace, "a/c", true, true),
        (r"C:\Users\x\**", Root, "c/Users/x/y", true, true),
        ("keys/**", Workspace, "KEYS/a", true, false),
        ("**/.env*", Root, "a/.e\u{200d}nv", true, false),
        ("caf?", Workspace, "café", true, true),
        ("café", Workspace, "cafe\u{301}", true, false),
        ("cafe*", Workspace, "cafe\u{301}", true, true),
        ("[!a]x", Workspace, "Ax", true, true),
        ("[!a]x", Workspace, "ax", false, false),
        ("[A-C]x", Workspace, "bX", true, false),
        ("[Z-a]x", Workspace, "zx", true, false),
        ("[ß]x", Workspace, "ßX", true, false),
        ("[Ā-\u{4ff}]x", Workspace, "ЖX", true, false),
        (r"[*\]]", Workspace, "]", true, true),
        ("[*]", Workspace, "a", false, false),
        ("[a-]", Workspace, "-", true, true),
        ("a[/]b", Workspace, "a/b", false, false),
        ("a,b]", Workspace, "a,b]", true, true),
    ] {
        let found = image(&[(List::FilesDeny, pattern), (List::FilesAllow, pattern)])
            .match_file(anchor, path)
            .unwrap();
        assert_eq!((found.deny.is_some(), found.allow.is_some()), (denied, allowed), "{pattern} on {path:?}");
    }
}

#[test]
fn directories_that_no_rule_leads_into_are_skipped() {
    let image =
        image(&["a/b/c", "keys/**", "*.key", "pkg/*/secret/*"].map(|pattern| (List::FilesDeny, pattern)));
    let below = |directory| image.may_match_below(List::FilesDeny, Workspace, directory).unwrap();
    for directory in ["", "a", "A/b", "keys", "keys/x/y", "pkg", "pkg/x", "pkg/x/secret"] {
        assert!(below(directory), "{directory}");
    }
    for directory in ["src", "a/x", "a/b/c", "x.key", "pkg/x/src", "pkg/x/secret/y"] {
        assert!(!below(directory), "{directory}");
    }
    assert_eq!(image.may_match_below(List::FilesAsk, Workspace, ""), Ok(false));
    assert_eq!(image.may_match_below(List::FilesDeny, Home, ""), Ok(false));
}

#[test]
fn a_program_selects_only_its_own_rules() {
    let image = compile(BASELINE).unwrap().load();
    let found = image.command_rules(Some("CURL")).unwrap();
    assert_eq!(found.len(), 1);
    assert_eq!(found[0].stages, [["curl"], ["sh"]]);
    assert_eq!(found[0].rule, RuleRef { list: List::CommandsDeny, index: 2 });
    assert_eq!(image.command_rules(Some("ls")), Ok(Vec::new()));
}

#[test]
fn rule_texts_and_settings_are_kept() {
    let source = "apiVersion: cyberboar.dev/v1\nkind: Policy\nmetadata: {name: a}\nspec:\n  minimumVersion: 1.0.0\n  \
                  commands: {deny: [a, {match: 'git push', reason: shared, instead: wait}]}";
    let compiled = compile(source.as_bytes()).unwrap();
    let image = compiled.load();
    assert_eq!(image.settings(), &compiled.policy().settings);
    let list = List::CommandsDeny;
    let texts: Vec<_> =
        (0..image.rule_count(list)).map(|index| image.rule_text(RuleRef { list, index }).unwrap()).collect();
    assert_eq!(texts, compiled.policy().rules(list));
}

#[test]
fn mcp_names_as_agents_report_them() {
    let plain = McpNaming::default();
    let underscores = McpNaming { filler: Some('_'), ..plain };
    let no_hyphens = McpNaming { fills_hyphens: true, ..underscores };
    let cut = McpNaming { cut: true, ..underscores };
    for (pattern, server, tool, naming, denied, allowed) in [
        ("github", Some("github"), Some("any"), plain, true, true),
        ("github", Some("GitHub"), None, plain, true, false),
        ("github/push", Some("github"), None, plain, false, false),
        ("github/*", Some("github"), None, plain, true, false),
        ("db/drop_*", Some("db"), Some("select"), plain, false, false),
        ("my.db/a:b", Some("my_db"), Some("a_b"), plain, false, false),
        ("my.db/a:b", Some("my_db"), Some("a_b"), underscores, true, false),
        ("my[.:]db", Some("my_db"), None, underscores, true, false),
        ("my[ab]db", Some("my_db"), None, underscores, false, false),
        ("db🐗", Some("db__"), None, underscores, true, false),
        ("my-db", Some("my_db"), None, underscores, false, false),
        ("my-db", Some("my_db"), None, no_hyphens, true, false),
        ("db/drop", None, Some("drop"), plain, true, false),
        ("*/drop", None, Some("drop"), plain, true, true),
        ("db/drop.table", Some("db"), Some("drop_t"), cut, true, false),
        ("db/drop", Some("db"), Some(""), cut, true, false),
        ("db/drop", Some("db"), Some("drop"), cut, true, false),
        ("db/drop", Some("db"), Some("dropp"), cut, false, false),
        ("d*/dr*", Some("db"), Some("drop"), cut, true, true),
    ] {
        let (server, tool) = (server.map(Into::into), tool.map(Into::into));
        let call = McpCall { server, tool, server_naming: naming, tool_naming: naming, arguments: None };
        let found = image(&[(List::McpDeny, pattern), (List::McpAllow, pattern)]).match_mcp(&call).unwrap();
        assert_eq!((found.deny.is_some(), found.allow.is_some()), (denied, allowed), "{pattern} on {call:?}");
    }
}

#[test]
fn host_patterns() {
    for (pattern, host, expected) in [
        ("*.Paste.example", "a.b.paste.example", true),
        ("*.paste.example", "paste.example", false),
        ("paste.example.", "paste.example", true),
        ("paste.example", "paste.example.org", false),
        ("10.0.*", "10.0.3.4", true),
        ("[0:0::1]", "::1", true),
        ("::1", "[::1]", true),
    ] {
        let found = image(&[(List::NetworkAllow, pattern)]).match_host(host).unwrap();
        assert_eq!(found.allow.is_some(), expected, "{pattern} on {host}");
    }
}
