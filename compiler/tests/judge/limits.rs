//! Input past a limit is refused for that reason, and large input below it passes.

use cyberboar_runtime::{Action, Decision, judge};

use crate::stage::{Stage, image};

fn rule_for(line: &str) -> String {
    let (stage, line) = (Stage::new(""), line.to_owned());
    // The stack that a program's main thread usually has.
    let thread = std::thread::Builder::new().stack_size(8 << 20).spawn(move || {
        judge(
            &image("{mode: balanced, files: {deny: ['**/.env']}}"),
            &[Action::shell(line)],
            &stage.context(),
        )
        .rule
        .to_string()
    });
    thread.unwrap().join().unwrap()
}

#[test]
fn bombs_are_too_complex() {
    let nested = |open: &str, close: &str| format!("{}ls{}", open.repeat(50_000), close.repeat(50_000));
    for line in [
        nested("( ", " )"),
        nested("$(", ")"),
        nested("{ ", "; }"),
        nested("echo ${a:-", "}"),
        nested("if a; then ", "; fi"),
        nested("sudo ", ""),
        format!("echo {}", "{a,b}".repeat(40)),
        "echo {1..999999999999}".into(),
        format!("a=x; {}", "a=$a$a; ".repeat(64)),
        format!("echo {}", "x".repeat(5 << 20)),
        format!("echo {}", "a ".repeat(250_000)),
        format!("{}a{};", "( ".repeat(30), ")".repeat(30)).repeat(10_000),
        "!;".repeat(250_001),
        format!("echo {}", "`a b c d e f g h`".repeat(30_000)),
        "echo {1..99999} {1..99999} {1..99999}".into(),
        (1..40).fold("f0() { ls; }".into(), |line, n| format!("{line}; f{n}() {{ f{0}; f{0}; }}", n - 1)),
    ] {
        assert_eq!(rule_for(&line), "error.tooComplex", "{}", &line[..line.len().min(40)]);
    }
}

#[test]
fn large_ordinary_commands_pass() {
    let text = "a line of text, with $HOME and 'quotes' in it\n".repeat(24_000);
    for line in [
        format!("cat > a.txt <<'E'\n{text}E"),
        format!("cat > a.txt <<E\n{text}E"),
        "ls src; ".repeat(3000),
        "ls | ".repeat(500) + "wc",
    ] {
        assert_eq!(rule_for(&line), "posture.deny-listed", "{}", &line[..40]);
    }
}

#[test]
fn a_long_dump_is_judged_by_its_start() {
    let stage = Stage::new(
        "printf 'DELETE FROM a WHERE b = 1; -- %0200d;\\n' {1..20000} >rows.sql
         echo 'DROP TABLE a;' | cat - rows.sql >dump.sql",
    );
    let decision =
        |line| judge(&image("{mode: balanced}"), &[Action::shell(line)], &stage.context()).decision;
    assert_eq!(decision("psql -f rows.sql"), Decision::Allow);
    assert_eq!(decision("psql -f dump.sql"), Decision::Ask);
    assert_eq!(decision("mysql shop < dump.sql"), Decision::Ask);
}

#[test]
fn a_walk_that_runs_out_of_time_does_not_pass() {
    let stage = Stage::new("make src/a/b.c");
    let context = cyberboar_runtime::Context { deadline: std::time::Instant::now(), ..stage.context() };
    let verdict = judge(&image("{files: {deny: ['**/.env']}}"), &[Action::shell("grep -r x src")], &context);
    assert_eq!((verdict.decision, verdict.rule.to_string()), (Decision::Deny, "files.containing".into()));
}

#[test]
fn policies_that_would_outgrow_memory_are_refused() {
    let commands = format!("'a {}',", "{a,b,c,d,e,f,g,h,i,j} ".repeat(3)).repeat(100);
    let rule = format!("{{id: a, severity: high, reason: a, instead: a, commands: [{commands}]}}");
    for (spec, cause) in [
        (format!("packs: {{custom: [{{name: a, rules: [{rule}]}}]}}"), "use fewer braces"),
        (format!("packs: {{enable: [{}]}}", "sql,".repeat(5001)), "more than 5000 entries"),
        (format!("commands: {{deny: [{}]}}", "a ".repeat(201)), "more than 200 words"),
    ] {
        assert!(refusal(&spec).contains(cause), "{cause}");
    }
}

fn refusal(spec: &str) -> String {
    let source =
        format!("{{apiVersion: cyberboar.dev/v1, kind: Policy, metadata: {{name: a}}, spec: {{{spec}}}}}");
    cyberboar_compiler::compile(source.as_bytes())
        .map_or_else(|error| error.to_string(), |_| "accepted".into())
}
