//! Runs made-up lines in real bash, on stubs, and demands that the analysis foresaw all that happened.
//!
//! `BASH_LINES` sets how many, and `BASH_FIRST` the number of the first.

mod lines;

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use cyberboar_runtime::shell::{
    self, Access, AnalysisError, Arg, CodeKind, Effects, Origin, Surroundings, UNKNOWN, as_wildcard,
};
use cyberboar_runtime::{ShellState, wildcard};
use lines::Lines;

const STUBS: [&str; 3] = ["aa", "bb", "ff"];
/// Each call appends one record: whether it reads `input`, and its words.
const STUB: &str = r#"#!/bin/sh
record=no
[ /dev/stdin -ef "$HOME/input" ] && record=yes
for word in "${0##*/}" "$@"; do record="$record@@word@@$word"; done
printf '%s@@end@@' "$record" >>"$HOME/../log"
echo one two
[ "${0##*/}" != ff ]
"#;

struct Folder {
    _root: tempfile::TempDir,
    work: PathBuf,
    programs: PathBuf,
}

#[derive(Default)]
struct Observed {
    runs: BTreeSet<Vec<String>>,
    created: BTreeSet<String>,
    reads_input: bool,
}

impl Folder {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let [work, programs] =
            ["work", "programs"].map(|name| root.path().canonicalize().unwrap().join(name));
        fs::create_dir_all(work.join("sub")).unwrap();
        fs::create_dir(&programs).unwrap();
        for file in ["input", "f1.txt", "f2.txt", "sub/f3.txt"] {
            fs::write(work.join(file), "").unwrap();
        }
        for stub in STUBS {
            fs::write(programs.join(stub), STUB).unwrap();
            fs::set_permissions(programs.join(stub), fs::Permissions::from_mode(0o755)).unwrap();
        }
        for real in ["bash", "env", "nice", "timeout", "xargs", "find", "basename", "ls"] {
            let path = std::env::var_os("PATH").unwrap();
            let found =
                std::env::split_paths(&path).map(|directory| directory.join(real)).find(|file| file.exists());
            found.iter().for_each(|file| std::os::unix::fs::symlink(file, programs.join(real)).unwrap());
        }
        Self { _root: root, work, programs }
    }

    fn analyse(&self, line: &str) -> Result<Effects, AnalysisError> {
        let work = self.work.to_str().unwrap();
        let surroundings = Surroundings {
            cwd: work,
            home: work,
            workspaces: &[],
            shell: ShellState::Fresh,
            inspects: false,
            wants_hosts: false,
            trusts_downloads: false,
            uses_disk: true,
            deadline: Instant::now() + Duration::from_secs(60),
        };
        shell::analyse(line, surroundings)
    }

    fn bash(&self, arguments: &[&str]) -> bool {
        let mut bash = Command::new(self.programs.join("bash"));
        bash.args(arguments).current_dir(&self.work).env_clear().stdin(Stdio::null());
        bash.env("PATH", &self.programs)
            .env("HOME", &self.work)
            .env("LC_ALL", "C.UTF-8")
            .output()
            .unwrap()
            .status
            .success()
    }

    fn run(&self, line: &str) -> Observed {
        let (log, mut observed) = (self.work.join("../log"), Observed::default());
        fs::write(&log, "").unwrap();
        self.bash(&["-c", line]);
        for record in String::from_utf8_lossy(&fs::read(log).unwrap()).split_terminator("@@end@@") {
            let mut words = record.split("@@word@@").map(String::from);
            observed.reads_input |= words.next().unwrap() == "yes";
            observed.runs.insert(words.collect());
        }
        for entry in [self.work.clone(), self.work.join("sub")]
            .iter()
            .flat_map(|directory| fs::read_dir(directory).unwrap())
        {
            let path = entry.unwrap().path();
            if path.to_str().unwrap().ends_with(".out") {
                fs::remove_file(&path).unwrap();
                observed.created.insert(path.to_str().unwrap().into());
            }
        }
        observed
    }
}

fn covers(words: &[Arg], real: &[String]) -> bool {
    let Some((word, rest)) = words.split_first() else { return real.is_empty() };
    let fits = |text: &String| word.values().iter().any(|value| wildcard::matches(&as_wildcard(value), text));
    let is_open = word.splits && word.text.contains(UNKNOWN);

    if is_open {
        return (0..=real.len()).any(|taken| covers(rest, &real[taken..]));
    }
    // Rules take a word from a wildcard for anything that the wildcard could give.
    if let Origin::Glob(glob) = &word.origin {
        let is_match = |text: &&String| wildcard::matches(glob, text) || ***text == **glob || fits(text);
        return (0..=real.iter().take_while(is_match).count()).any(|taken| covers(rest, &real[taken..]));
    }
    if matches!(word.origin, Origin::Each(_)) {
        return (0..=real.iter().take_while(|text| fits(text)).count())
            .any(|taken| covers(rest, &real[taken..]));
    }
    real.first().is_some_and(fits) && covers(rest, &real[1..])
}

fn missed(effects: &Effects, observed: &Observed) -> Option<String> {
    if effects.code.iter().any(|code| code.kind == CodeKind::Unknown) {
        return None;
    }
    let has_file = |real: &str| {
        let pattern = |file: &shell::FileEffect| {
            as_wildcard(&file.path.replace('0', if file.has_number { "\u{1}" } else { "0" }))
        };
        effects
            .files
            .iter()
            .any(|file| file.access != Access::List && wildcard::matches(&pattern(file), real))
    };
    let run = observed.runs.iter().find(|real| !effects.runs.iter().any(|run| covers(&run.words, real)));
    let has_input =
        effects.files.iter().any(|file| file.path.ends_with("input") && file.access == Access::Read);
    run.map(|run| format!("the run {run:?}"))
        .or(observed.created.iter().find(|file| !has_file(file)).map(|file| format!("the file {file}")))
        .or((observed.reads_input && !has_input).then(|| "the input".into()))
}

fn inexact(effects: &Effects, observed: &Observed) -> Option<String> {
    let runs: BTreeSet<Vec<_>> =
        effects.runs.iter().map(|run| run.words.iter().map(|word| word.text.clone()).collect()).collect();
    let written = effects.files.iter().filter(|file| file.access.changes());
    let is_certain = effects.runs.iter().flat_map(|run| &run.words).all(|word| !word.possible)
        && effects.files.iter().all(|file| file.certain_from == 0);
    let differences: Vec<_> = runs.symmetric_difference(&observed.runs).collect();
    (!differences.is_empty()
        || !is_certain
        || written.map(|file| file.path.clone()).collect::<BTreeSet<_>>() != observed.created)
        .then(|| format!("exact effects; the runs differ in {differences:?}"))
}

fn compare(is_literal: bool) {
    let setting = |name, usual: u64| std::env::var(name).map_or(usual, |value| value.parse().unwrap());
    let (first, count) =
        (setting("BASH_FIRST", 0), setting("BASH_LINES", 1000) / if is_literal { 4 } else { 1 });
    let (folder, mut wrong, mut runs, mut refused) = (Folder::new(), Vec::new(), 0, 0);
    for number in first..first + count {
        let line = Lines { random: fastrand::Rng::with_seed(number), is_literal, outputs: 0 }.list(0);
        let problem = match folder.analyse(&line) {
            Ok(effects) => {
                let observed = folder.run(&line);
                runs += observed.runs.len() as u64;
                if is_literal { inexact(&effects, &observed) } else { missed(&effects, &observed) }
            }
            Err(AnalysisError::Syntax(error)) if is_literal && folder.bash(&["-nc", &line]) => {
                Some(format!("valid syntax: {error}"))
            }
            Err(_) => {
                refused += 1;
                None
            }
        };
        wrong.extend(problem.map(|problem| format!("line {number} lacks {problem}\n{line}\n")));
    }
    wrong.sort_by_key(String::len);
    println!("{count} lines, {runs} runs, {refused} refused");
    assert!(
        wrong.is_empty(),
        "{} lines are misread:\n{}",
        wrong.len(),
        wrong[..wrong.len().min(14)].join("\n")
    );
    assert!(runs > count && refused * 50 <= count, "{runs} runs and {refused} refusals prove little");
}

#[test]
fn whatever_bash_does_is_among_the_effects() {
    compare(false);
}

#[test]
fn a_line_of_literals_has_exactly_the_effects_that_bash_gives_it() {
    compare(true);
}
