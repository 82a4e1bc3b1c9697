use super::*;

fn path(text: &Text) -> String {
    let mark = match text.wildcards {
        Wildcards::None => "",
        Wildcards::Visible => "glob:",
        Wildcards::All => "all:",
    };
    format!("{mark}{}", text.text)
}

/// The notation of the cases, in which `?` is an unknown part.
fn describe(inspection: &Inspection) -> String {
    let deep = |recursive: &bool| if *recursive { " -r" } else { "" };
    let effects = inspection.effects.iter().map(|effect| match effect {
        Effect::Read { path: at, recursive } => format!("read{} {}", deep(recursive), path(at)),
        Effect::Write { path: at, replaces } => {
            format!("{} {}", if *replaces { "write" } else { "alter" }, path(at))
        }
        Effect::Delete { path: at, recursive } => format!("delete{} {}", deep(recursive), path(at)),
        Effect::List { path: at, recursive } => format!("list{} {}", deep(recursive), path(at)),
        Effect::Move { from, to } => format!("move {} {}", path(from), path(to)),
        Effect::Copy { from, to, recursive } => {
            format!("copy{} {} {}", deep(recursive), path(from), path(to))
        }
        Effect::ChangeDirectory(to) => format!("cd {}", path(to)),
        Effect::Run { command, directory, input } => {
            let mut line = match command {
                Command::Words(words) => {
                    format!("run {}", words.iter().map(path).collect::<Vec<_>>().join(","))
                }
                Command::Line(line) => format!("sh {line}"),
            };
            line.extend(directory.iter().map(|directory| format!(" in {}", path(directory))));
            line.extend(input.iter().map(|input| format!(" fed {input}")));
            line
        }
        Effect::Connect { target, sends } => format!("{} {target}", if *sends { "send" } else { "connect" }),
        Effect::EmptyStore => "empty store".into(),
        Effect::Sql(text) => format!("sql {}", text.trim()),
        Effect::DumpEnvironment { filters } => format!("environment {}", filters.join(",")).trim().into(),
        Effect::Evaluate(origin) => format!("evaluate {origin:?}"),
        Effect::SocketShell => "socket-shell".into(),
    });
    let flags = [(inspection.unsure, "unsure"), (inspection.unfinished, "unfinished")];
    let flags = flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned());
    effects.chain(flags).collect::<Vec<_>>().join(" | ").replace(UNKNOWN, "?")
}

/// Each case is some code, then a line starting with `==>` that says what it does.
const CASES: [(Language, &str); 5] = [
    (Language::Python, include_str!("cases/python.txt")),
    (Language::JavaScript, include_str!("cases/javascript.txt")),
    (Language::Ruby, include_str!("cases/ruby.txt")),
    (Language::Perl, include_str!("cases/perl.txt")),
    (Language::Php, include_str!("cases/php.txt")),
];

fn cases(text: &str) -> Vec<(String, &str)> {
    let (mut cases, mut source) = (Vec::new(), String::new());
    for line in text.lines() {
        match line.strip_prefix("==>") {
            Some(expected) => cases.push((std::mem::take(&mut source), expected.trim())),
            None => source += &format!("{line}\n"),
        }
    }
    cases
}

#[test]
fn cases_do_what_they_say() {
    let mut failures = Vec::new();
    for (language, text) in CASES {
        for (source, expected) in cases(text) {
            for source in [source.clone(), format!("\u{feff}{}", source.replace('\n', "\r\n"))] {
                let found = describe(&inspect(language, &source, &["one", "two"]));
                if found != expected {
                    failures.push(format!("{source}  expected {expected}\n  found    {found}"));
                    break;
                }
            }
        }
    }
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn unknown_text_from_the_shell_stays_unknown() {
    let found = |source| describe(&inspect(Language::Python, source, &["\0"]));
    assert_eq!(found("import os, sys; os.remove('a/\0'); os.remove(sys.argv[1])"), "delete a/? | delete ?");
    assert_eq!(found("\0"), "unsure");
}

#[test]
fn mangled_code_never_panics() {
    let mut random = fastrand::Rng::with_seed(3);
    let sources: Vec<Vec<char>> =
        CASES.iter().flat_map(|(_, text)| cases(text)).map(|case| case.0.chars().collect()).collect();
    let junk: Vec<char> = "\"'`\\{}[]()<>$@%#/|:;,.=é\0\n s".chars().collect();
    for round in 0..20_000 {
        let mut source = sources[random.usize(..sources.len())].clone();
        for _ in 0..random.usize(1..5) {
            let at = random.usize(..=source.len());
            match random.u8(..4) {
                0 => source.truncate(at),
                1 => drop(source.drain(at..source.len().min(at + 3))),
                _ => source.insert(at, junk[random.usize(..junk.len())]),
            }
        }
        let inspection = inspect(CASES[round % 4].0, &String::from_iter(&source), &["one"]);
        assert!(!inspection.unfinished, "{}", String::from_iter(source));
    }
}

#[test]
fn past_the_limits_nothing_passes_for_read() {
    for (language, _) in CASES {
        for opener in ["(", "[", "f(", "x = ", "!"] {
            assert!(inspect(language, &opener.repeat(5000), &[""; 0]).unfinished, "{language:?} {opener}");
        }
    }
    let calls: String = (0..40).map(|n| format!("def f{n}(): f{m}(); f{m}()\n", m = n + 1)).collect();
    let source = format!("{calls}def f40(): open('x')\nf0(); open('y')");
    assert_eq!(describe(&inspect(Language::Python, &source, &[""; 0])), "read y | read x | unsure");
    assert!(inspect(Language::Python, "s = 'exec(s)'; exec(s)", &[""; 0]).unfinished);
}

#[test]
fn a_long_script_is_read_to_its_end() {
    let source =
        "x = {'a': [1, 2]}\nif x:\n    print(f'{x}' + 'b')\n".repeat(5000) + "import os; os.remove('last')";
    assert_eq!(describe(&inspect(Language::Python, &source, &[""; 0])), "delete last");
}
