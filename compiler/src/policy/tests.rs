use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cyberboar_runtime::settings::{
    Briefing, Containing, Enforcement, InlineCode, Mode, Posture, Secrets, SecretsAction, Tripwire,
};

use super::*;
use crate::yaml::{MAX_SIZE, Position};

const HEADER: &str = "apiVersion: cyberboar.dev/v1\nkind: Policy\nmetadata: {name: a}\n";

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn baseline() -> String {
    fs::read_to_string(repository("testdata/policies/baseline.yaml")).unwrap()
}

fn with_spec(spec: &str) -> Result<Policy, PolicyError> {
    Policy::parse(format!("{HEADER}spec: {spec}\n").as_bytes())
}

fn failure(source: impl AsRef<[u8]>) -> Error {
    Policy::parse(source.as_ref()).unwrap_err().0
}

/// `UPDATE_REPORTS=1` rewrites the reports.
#[test]
fn bad_policies_get_their_exact_reports() {
    let paths = fs::read_dir(repository("testdata/errors")).unwrap().map(|entry| entry.unwrap().path());
    let inputs: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "yaml")).collect();
    assert!(!inputs.is_empty());
    for input in inputs {
        let name = input.file_name().unwrap().to_str().unwrap();
        let report = Policy::parse(&fs::read(&input).unwrap()).expect_err(name).render(name) + "\n";
        if std::env::var_os("UPDATE_REPORTS").is_some() {
            fs::write(input.with_extension("txt"), &report).unwrap();
        }
        assert_eq!(report, fs::read_to_string(input.with_extension("txt")).unwrap());
    }
}

#[test]
fn an_empty_spec_has_the_safe_defaults() {
    let policy = with_spec("{}").unwrap();
    assert!(policy.lists.iter().all(Vec::is_empty));
    let expected = Settings {
        mode: None,
        enforcement: Enforcement::Enforce,
        levels: Mode::Balanced.levels(),
        packs: Vec::new(),
        production: Vec::new(),
        minimum_version: None,
        posture: Posture::DenyListed,
        containing: Containing::Deny,
        inline_code: InlineCode::Deny,
        secrets: Secrets { action: SecretsAction::Deny, ignore: vec![] },
        harmless_tools: vec![],
        tripwire: None,
        briefing: Briefing { enabled: true, message: None },
        approvals: None,
        audit_sink: None,
        ship_every: Duration::ZERO,
        pull_every: Duration::ZERO,
    };
    assert_eq!(policy.settings, expected);
}

#[test]
fn every_setting_is_read() {
    let spec = "
  minimumVersion: v1.2.3-rc.1
  defaults: {posture: allow-listed}
  files: {containing: ask}
  commands: {inlineCode: inspect}
  secrets: {action: off, ignore: [jwt, not-known-yet]}
  tools: {harmless: [NewTool, codex/new_tool]}
  session:
    tripwire: {maxDenials: 1000, window: 60s}
    briefing: {enabled: false, message: no}
  approvals: {enabled: true}
  audit: {sink: somewhere}
  sync: {shipEvery: 1.5s, pullEvery: 1h30m}";
    let expected = Settings {
        mode: None,
        enforcement: Enforcement::Enforce,
        levels: Mode::Balanced.levels(),
        packs: Vec::new(),
        production: Vec::new(),
        minimum_version: Some("1.2.3-rc.1".into()),
        posture: Posture::AllowListed,
        containing: Containing::Ask,
        inline_code: InlineCode::Inspect,
        secrets: Secrets { action: SecretsAction::Off, ignore: vec!["jwt".into(), "not-known-yet".into()] },
        harmless_tools: vec!["NewTool".into(), "codex/new_tool".into()],
        tripwire: Some(Tripwire { max_denials: 1000, window: Some(Duration::from_secs(60)) }),
        briefing: Briefing { enabled: false, message: Some("no".into()) },
        approvals: Some(true),
        audit_sink: Some("somewhere".into()),
        ship_every: Duration::from_millis(1500),
        pull_every: Duration::from_secs(5400),
    };
    assert_eq!(with_spec(spec).unwrap().settings, expected);

    let settings = |spec| with_spec(spec).unwrap().settings;
    assert_eq!(
        settings("{session: {tripwire: {}}}").tripwire,
        Some(Tripwire { max_denials: 3, window: None })
    );
    assert_eq!(settings("{session: {tripwire: {enabled: false}}}").tripwire, None);
    assert_eq!(settings("{commands: {denyInterpreters: false}}").inline_code, InlineCode::Permit);
    assert_eq!(settings("{commands: {denyInterpreters: true}}").inline_code, InlineCode::Deny);
}

#[test]
fn every_list_takes_both_forms_of_rule_and_locates_them() {
    for list in List::ALL {
        let (section, key) = list.name().split_once('.').unwrap();
        let source =
            format!("{HEADER}spec:\n  {section}:\n    {key}:\n    - a\n    - {{reason: why, match: b}}\n");
        let policy = Policy::parse(source.as_bytes()).unwrap();
        let rules: Vec<_> =
            policy.rules(list).iter().map(|rule| (&*rule.pattern, rule.reason.as_deref())).collect();
        assert_eq!(rules, [("a", None), ("b", Some("why"))]);
        assert_eq!(policy.lists.iter().flatten().count(), 2);

        for (index, place) in [(0, "line 7, column 7"), (1, "line 8, column 28")] {
            let error = PolicyError::pattern(source.as_bytes(), RuleRef { list, index }, "bad\n".into());
            let expected = format!("policy: pattern at spec.{section}.{key}[{index}]: bad\\n ({place})");
            assert_eq!(error.to_string(), expected);
        }
    }
    let policy = with_spec("{mcp: {ask: [{match: a/b, instead: c}]}}").unwrap();
    assert_eq!(policy.rules(List::McpAsk)[0].instead.as_deref(), Some("c"));
}

#[test]
fn each_constraint_has_a_value_on_either_side() {
    let quoted = |length| format!("'{}'", "é".repeat(length));
    let (longest, too_long) = (quoted(2000), quoted(2001));
    let cases: &[(&str, &[&str], Code, &[&str])] = &[
        ("files.deny", &["[]", "[a, a]", "[on, 1_0, 0b1, 1.2.3, !!str 1]"], Code::Schema, &["", "a", "{}"]),
        ("files.deny", &["['~', inf]"], Code::Schema, &["['']", "[1]", "[1e3]", "[null]", "[[a]]", "[.nan]"]),
        (
            "files.deny",
            &["!!seq []"],
            Code::YamlFeature,
            &["!x []", "[! rm]", "!!set {}", "[!!binary YQ==]", "&a [*a]"],
        ),
        ("mcp.deny", &["[a, a/b]"], Code::Schema, &["[a/]", "[/a]", "[a b]", "[{match: a/b/c}]"]),
        ("commands.denyInterpreters", &["TRUE", "False"], Code::Schema, &["'true'", "on", "1", "~"]),
        ("commands.inlineCode", &["deny"], Code::Schema, &["permit", "true"]),
        ("secrets.ignore", &["[a-, 0a]"], Code::Schema, &["[A]", "[-a]", "[a, a]", "['']"]),
        (
            "minimumVersion",
            &["0.0.0", "v1.0.0-a.0"],
            Code::Schema,
            &["'1.4'", "01.0.0", "1.0.0+a", "1.0.0-01"],
        ),
        (
            "session.tripwire.maxDenials",
            &["1", "+3", "0x10", "0o7"],
            Code::Schema,
            &["0", "1001", "2.0", "-1"],
        ),
        (
            "session.tripwire.maxDenials",
            &["!!int '3'"],
            Code::Schema,
            &["65537", "99999999999999999999", ".inf"],
        ),
        (
            "session.tripwire.window",
            &["1m", "9999h"],
            Code::Schema,
            &["m", "10000s", "1.5h", "1h1m", "60", "+1h"],
        ),
        ("session.tripwire.window", &["60s"], Code::Pattern, &["59s", "0h"]),
        ("session.briefing.message", &[&longest], Code::Schema, &[&too_long, "''"]),
        ("audit.sink", &["x"], Code::Schema, &["''"]),
        ("sync.shipEvery", &["'0'", "1s"], Code::Pattern, &["999ms", "-1s", "1d"]),
        ("sync.pullEvery", &["0s", "10s"], Code::Pattern, &["9s"]),
        ("sync.pullEvery", &[], Code::Schema, &["0", "''"]),
    ];
    for &(path, good, code, bad) in cases {
        let load = |value: &str| {
            let keys =
                path.split('.').enumerate().map(|(depth, key)| format!("\n{}{key}: ", " ".repeat(depth + 1)));
            with_spec(&(keys.collect::<String>() + value))
        };
        for value in good {
            assert_eq!(load(value).err().map(|error| error.to_string()), None, "{path}: {value}");
        }
        for value in bad {
            let PolicyError(error) = load(value).expect_err(value);
            assert_eq!(error.code(), code, "{path}: {value}");
            assert!(error.path().is_none_or(|at| at.starts_with(&format!("spec.{path}"))), "{error}");
        }
    }
}

#[test]
fn the_header_is_checked() {
    let with = |old, new: &str| HEADER.replace(old, new) + "spec: {}";
    for good in
        ["name: a-1", &format!("name: {}", "a".repeat(63)), "name: a, description: '', labels: {1: b}"]
    {
        Policy::parse(with("name: a", good).as_bytes()).unwrap();
    }
    for bad in
        ["name: a-", "name: -a", "name: 1", &format!("name: {}", "a".repeat(64)), "name: a, labels: {b: 1}"]
    {
        assert_eq!(failure(with("name: a", bad)).code(), Code::Schema, "{bad}");
    }
    assert_eq!(failure(with("apiVersion", "version")).code(), Code::ApiVersion);
    assert_eq!(failure(with("Policy", "[]")).code(), Code::Kind);
    assert_eq!(failure("[]").code(), Code::Schema);
}

#[test]
fn the_way_a_file_is_saved_does_not_matter() {
    let clean = baseline();
    for saved in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \t\n"),
        clean.replace(": ", ":\t"),
        clean.trim_end().into(),
        format!("%YAML 1.2\n---\n{clean}...\n"),
        format!("---\n---\n{clean}---\n# the end\n"),
    ] {
        assert_eq!(Policy::parse(saved.as_bytes()).unwrap(), Policy::parse(clean.as_bytes()).unwrap());
        let report = failure(saved.replace("mcp:", "mpc:")).render("p");
        assert!(report.contains(" |   mpc:"), "{report}");
    }
}

#[test]
fn other_encodings_and_stray_bytes_are_named() {
    for text in [baseline(), format!("\u{feff}{}", baseline())] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            assert!(
                failure(text.encode_utf16().flat_map(order).collect::<Vec<_>>()).message().contains("UTF-16")
            );
        }
    }
    let latin = failure(b"a: b\r\n# caf\xe9\n");
    assert!(latin.message().contains("UTF-8"));
    assert_eq!(latin.position(), Some(Position { line: 2, column: 6 }));
    assert!(failure(baseline().replace("  mcp:", "\0 mcp:")).message().contains("U+0000"));
}

#[test]
fn size_depth_and_aliases_have_limits() {
    let padded = |size| baseline() + &"#".repeat(size - baseline().len());
    Policy::parse(padded(MAX_SIZE).as_bytes()).unwrap();
    assert_eq!(failure(padded(MAX_SIZE + 1)).code(), Code::TooLarge);

    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert_eq!(failure(nested(64)).code(), Code::Schema);
    let through_alias = format!("- &a {}\n- [*a]", nested(63));
    for deep in [nested(65), nested(500_000), "- ".repeat(500_000), "{a: ".repeat(200_000), through_alias] {
        assert_eq!(failure(deep).code(), Code::TooDeep);
    }

    let shared = with_spec("{files: {deny: &keys [a, b]}, mcp: {ask: *keys}}").unwrap();
    assert_eq!(shared.rules(List::McpAsk), shared.rules(List::FilesDeny));
    let doubling: String = (0..40).map(|n| format!("- &a{} [*a{n}, *a{n}]\n", n + 1)).collect();
    assert_eq!(failure(format!("- &a0 []\n{doubling}")).code(), Code::YamlFeature);
    assert_eq!(failure(format!("[&a {}, *a, *a]", "x".repeat(400_000))).code(), Code::YamlFeature);
}

#[test]
fn a_long_line_is_cut_around_the_fault() {
    let report = with_spec(&format!("{{files: {{deny: [{0}7, {0}]}}}}", "é, ".repeat(10_000)))
        .unwrap_err()
        .render("p");
    let [headline, _, text, mark] = report.lines().collect::<Vec<_>>()[..] else { panic!("{report}") };
    assert!(headline.contains("spec.files.deny[10000]") && report.len() < 600, "{report}");
    assert_eq!(text.chars().nth(mark.len() - 1), Some('7'));
}

#[test]
fn damaged_files_load_or_get_a_printable_report() {
    let pieces: Vec<_> =
        "[ ] { } : , - ? # &a *a ! !! | > ' \" \\ \n \r \t é \u{9b} \u{feff} --- ... %".split(' ').collect();
    let (clean, mut random) = (baseline(), fastrand::Rng::with_seed(1));
    for _ in 0..3000 {
        let mut source = clean.clone().into_bytes();
        for _ in 0..random.usize(1..5) {
            let start = random.usize(..source.len() - 4);
            source.splice(start..start + random.usize(..4), random.choice(&pieces).unwrap().bytes());
        }
        if let Err(error) = Policy::parse(&source) {
            assert!(!error.to_string().contains(char::is_control));
            assert!(!error.render("p").contains(|c: char| c.is_control() && c != '\n'));
        }
    }
}

#[test]
fn the_reference_names_every_key_and_its_example_loads() {
    let page = fs::read_to_string(repository("docs/policy.md")).unwrap();
    let example = page.split("```").find_map(|block| block.strip_prefix("yaml policy.yaml")).unwrap();
    assert_eq!(Policy::parse(example.as_bytes()).unwrap().name, "shop");
    let words: Vec<_> = page.split('`').flat_map(|code| code.split('.')).collect();
    for key in keys::OUTLINE.iter().flat_map(|(_, keys)| *keys) {
        assert!(words.contains(key), "{key}");
    }
}
