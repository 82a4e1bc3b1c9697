//! Which patterns compile, and what is said about the others.

use cyberboar_compiler::compile;
use cyberboar_runtime::List;
use cyberboar_runtime::image::Anchor;

use crate::{image, source};

fn assert_refused(list: List, cases: &[(&str, &str)]) {
    for (pattern, cause) in cases {
        let Err(error) = compile(&source(&[(list, "fine"), (list, pattern)])) else {
            panic!("{pattern} compiled")
        };
        let error = error.to_string();
        assert!(error.contains(&format!("pattern at spec.{}[1]", list.name())), "{pattern}: {error}");
        assert!(error.contains(cause), "{pattern}: {error}");
    }
}

#[test]
fn bad_file_patterns() {
    let cases = [
        ("~root/.bashrc", "only `~/`"),
        ("C:x", "drive"),
        (r"\\host\share", "UNC"),
        (r"secrets\**", "separator"),
        ("{~/.ssh/**,x}", "leading braces"),
        ("{a,{**/*.pem,b}}", "leading braces"),
        ("{a,/b}", "leading braces"),
        ("{C:/a,b}", "leading braces"),
        ("~/.ssh/", "ends in `/`"),
        ("/", "ends in `/`"),
        (r"C:\", "ends in `/`"),
        ("src//**", "empty segment"),
        ("//a", "empty segment"),
        ("./a", "`.` segments"),
        ("a/../b", "`..` segments"),
        ("{../a,b}", "`..` segments"),
        ("**/[.env", "not closed"),
        ("a[]", "empty"),
        ("a[!]", "empty"),
        ("{a,b", "not closed"),
        ("a}", "closes nothing"),
    ];
    assert_refused(List::FilesDeny, &cases);
}

#[test]
fn bad_command_patterns() {
    let cases = [
        ("echo 'x", "not valid shell"),
        ("a && b", "several commands"),
        ("/usr/bin/terraform apply", "leave out the path"),
        ("curl | ./run", "leave out the path"),
        ("terraform [apply", "not closed"),
        ("'' x", "no program"),
    ];
    assert_refused(List::CommandsDeny, &cases);
    assert_refused(List::CommandsAllow, &[("curl | jq", "pipeline")]);
}

#[test]
fn bad_mcp_patterns() {
    assert_refused(List::McpAsk, &[("a[", "not closed"), ("a/[]", "empty"), (r"a\", "escapes nothing")]);
}

#[test]
fn bad_host_patterns() {
    let cases = [
        ("https://a.example", "scheme"),
        ("a.example:8080", "port"),
        ("a.example/path", "whole host"),
        ("git@a.example", "user"),
        (".a.example", "subdomains"),
        ("bücher.example", "xn--"),
        ("{a,b}.example", "one rule for each"),
        ("[a.example", "not closed"),
    ];
    assert_refused(List::NetworkDeny, &cases);
}

#[test]
fn unusual_patterns_compile() {
    let rules = [
        (List::FilesDeny, "~/{.ssh,.aws}/**"),
        (List::FilesDeny, "{a,b}/**"),
        (List::FilesDeny, "a/~b/c:d"),
        (List::FilesDeny, "**/*a????????????????????????????????"),
        (List::CommandsDeny, r"rm -rf /* '[' \["),
        (List::CommandsAllow, "["),
        (List::McpDeny, r"{a/\[b"),
    ];
    let image = image(&rules);
    assert_eq!(List::ALL.map(|list| image.rule_count(list)).iter().sum::<u32>(), 7);
}

#[test]
fn many_combinations_compile_while_they_stay_small() {
    let extensions: Vec<_> = (0..3000).map(|n| format!("e{n}")).collect();
    let patterns = [
        "{a,b,c}".repeat(30),
        ["{a,b,c}"; 30].join("/"),
        format!("some/deep/folder/of/files/*.{{{}}}", extensions.join(",")),
    ];
    let image = image(&patterns.map(|pattern| (List::FilesDeny, pattern)));
    let denied = |path: &str| image.match_file(Anchor::Workspace, path).unwrap().deny;
    assert_eq!(denied(&"abC".repeat(10)), Some(0));
    assert_eq!(denied(&["b"; 30].join("/")), Some(1));
    assert_eq!(denied("some/deep/folder/of/files/x.e2999"), Some(2));
    assert_eq!(denied("some/deep/folder/of/files/x.e3000"), None);
}

#[test]
fn patterns_that_would_blow_up_are_refused_by_name() {
    let cases = [
        (&*format!("**/*a{}", "{a,b}".repeat(40)), "too many combinations"),
        (&"{a/b,c}".repeat(40), "too many combinations"),
        (&format!("{}a{}", "{".repeat(100_000), "}".repeat(100_000)), "nest too deeply"),
    ];
    assert_refused(List::FilesAsk, &cases);
}

#[test]
fn a_policy_that_would_blow_up_is_refused() {
    let rules: Vec<_> =
        (0..2000).map(|n| (List::FilesDeny, format!("{n}{}", "{a/b,c}".repeat(10)))).collect();
    let error = compile(&source(&rules)).unwrap_err().to_string();
    assert!(error.contains("spec.files.deny[") && error.contains("too large"), "{error}");
}

#[test]
fn repeated_patterns_are_pointed_out() {
    let rules = [
        (List::FilesAsk, r"C:\a"),
        (List::FilesDeny, "x"),
        (List::FilesDeny, "/c/a"),
        (List::FilesDeny, "x"),
        (List::CommandsDeny, "x"),
    ];
    let advisories: Vec<_> =
        compile(&source(&rules)).unwrap().advisories().iter().map(ToString::to_string).collect();
    let expected = [
        r#"spec.files.deny[1]: "/c/a" conflicts with spec.files.ask[0]"#,
        r#"spec.files.deny[2]: "x" is a duplicate of spec.files.deny[0]"#,
    ];
    assert_eq!(advisories, expected);
}
