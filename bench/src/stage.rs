//! A throw-away home and project, with signed policies for each build.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::call::Agent;
use crate::race::Contestant;

const BASELINE: &str = include_str!("../../testdata/policies/baseline.yaml");

pub struct Stage {
    root: TempDir,
    home: PathBuf,
    project: PathBuf,
}

/// One binary, with its own keys and files.
pub struct Build<'a> {
    stage: &'a Stage,
    number: usize,
    directory: PathBuf,
}

impl Stage {
    pub fn new() -> Result<Self> {
        let root = TempDir::new()?;
        let home = root.path().canonicalize()?.join("home");
        let project = home.join("project");
        fs::create_dir_all(project.join("src"))?;
        fs::write(project.join("src/main.rs"), "fn main() {}\n")?;
        fs::write(project.join(".env"), "MODE=test\n")?;
        succeed(Command::new("git").args(["init", "--quiet"]).current_dir(&project))?;
        Ok(Self { root, home, project })
    }

    /// Adds 100,000 committed files in `lib`, and 400,000 ignored ones in `node_modules`.
    pub fn grow(&self) -> Result<()> {
        for (top, directories) in [("lib", 2000), ("node_modules", 8000)] {
            for directory in
                (0..directories).map(|n| self.project.join(format!("{top}/part{}/module{n}", n % 40)))
            {
                fs::create_dir_all(&directory)?;
                (0..50).try_for_each(|n| fs::write(directory.join(format!("file{n}.js")), ""))?;
            }
        }
        fs::write(self.project.join(".gitignore"), "node_modules\n.env\n")?;
        for arguments in
            ["add .", "-c user.name=dev -c user.email=dev@example.com -c gc.auto=0 commit -qm all"]
        {
            succeed(Command::new("git").args(arguments.split(' ')).current_dir(&self.project))?;
        }
        Ok(())
    }

    fn contestant(&self, name: String, program: PathBuf, arguments: &[&dyn AsRef<Path>]) -> Contestant {
        let arguments = arguments.iter().map(|argument| argument.as_ref().into()).collect();
        Contestant {
            name,
            program,
            arguments,
            agent: Agent::ClaudeCode,
            project: self.project.clone(),
            home: self.home.clone(),
        }
    }

    /// Runs a copy, as of our own builds, so that all start from the same file system.
    pub fn ptuf(&self, program: &Path) -> Result<Contestant> {
        let copy = self.root.path().join("ptuf");
        fs::copy(program, &copy).with_context(|| format!("cannot read {}", program.display()))?;
        Ok(self.contestant("ptuf".into(), copy, &[&"hook", &"claude-code"]))
    }

    /// The floor: what it costs to start a process at all. Skips a kind that cannot be linked here.
    pub fn empty_programs(&self) -> Result<Vec<Contestant>> {
        let source = self.root.path().join("empty.c");
        fs::write(&source, "int main(void) { return 0; }\n")?;
        let kinds = [("dynamic", "cc", None), ("static musl", "musl-gcc", Some("-static"))];
        let link = |(kind, compiler, option)| {
            let program = self.root.path().join(format!("empty-{compiler}"));
            succeed(Command::new(compiler).args(option).arg(&source).arg("-o").arg(&program)).ok()?;
            Some(self.contestant(format!("empty program, {kind}"), program, &[]))
        };
        Ok(kinds.into_iter().filter_map(link).collect())
    }

    pub fn install(&self, number: usize, program: &Path) -> Result<Build<'_>> {
        let directory = self.root.path().join(format!("build-{number}"));
        fs::create_dir(&directory)?;
        fs::copy(program, directory.join("cyberboar"))
            .with_context(|| format!("cannot read {}", program.display()))?;
        let build = Build { stage: self, number, directory };
        build.run(&["keygen"])?;
        Ok(build)
    }
}

impl Build<'_> {
    /// The three ways to give the hook its policy, and the baseline with every default pack on.
    pub fn on_baseline(&self) -> Result<[Contestant; 5]> {
        self.sign("balanced.yaml", &BASELINE.replace("\nspec:\n", "\nspec:\n  mode: balanced\n"))?;
        self.sign("baseline.yaml", BASELINE)?;
        Ok([
            self.hook("signed image", "baseline.yaml.img", true),
            self.hook("signed YAML with its image", "baseline.yaml", true),
            self.hook("unsigned YAML, cached", "baseline.yaml", false),
            self.hook("balanced, signed image", "balanced.yaml.img", true),
            self.hook("balanced, unsigned", "balanced.yaml", false),
        ])
    }

    pub fn on_rules(&self, count: usize) -> Result<Contestant> {
        let file = format!("rules-{count}.yaml");
        self.sign(&file, &mixed_rules(count))?;
        Ok(self.hook(&format!("signed image of {count} rules"), &format!("{file}.img"), true))
    }

    fn sign(&self, file: &str, policy: &str) -> Result<()> {
        fs::write(self.directory.join(file), policy)?;
        self.run(&["sign", "--key", "policy-signing.key", "--serial", "1", "--expires", "24h", file])
    }

    fn run(&self, arguments: &[&str]) -> Result<()> {
        succeed(Command::new(self.directory.join("cyberboar")).args(arguments).current_dir(&self.directory))
    }

    fn hook(&self, setting: &str, policy: &str, signed: bool) -> Contestant {
        let [program, policy, log, state, key] =
            ["cyberboar", policy, "audit.jsonl", "state", "policy-signing.pub"]
                .map(|name| self.directory.join(name));
        let mut arguments: Vec<&dyn AsRef<Path>> =
            vec![&"hook", &"--policy", &policy, &"--audit", &log, &"--state", &state];
        if signed {
            arguments.extend([&"--pubkey" as &dyn AsRef<Path>, &key]);
        }
        self.stage.contestant(format!("build {}, {setting}", self.number), program, &arguments)
    }
}

/// One rule for `.env`, and the rest in six shapes by turns, on random words.
fn mixed_rules(count: usize) -> String {
    let mut random = fastrand::Rng::with_seed(2);
    let (mut files, mut commands) = (String::from("      - '**/.env*'\n"), String::new());
    for index in 1..count {
        let word: String = (0..random.usize(6..12)).map(|_| random.lowercase()).collect();
        let (list, pattern) = match index % 6 {
            0 => (&mut files, format!("**/{word}/**")),
            1 => (&mut files, format!("**/*.{word}")),
            2 => (&mut files, format!("/srv/{word}/*.key")),
            3 => (&mut files, format!("**/{word}*")),
            4 => (&mut files, format!("**/*{word}*")),
            _ => (&mut commands, format!("{word} delete")),
        };
        _ = writeln!(list, "      - '{pattern}'");
    }
    let head = "apiVersion: cyberboar.dev/v1\nkind: Policy\nmetadata: {name: mixed}";
    format!("{head}\nspec:\n  files:\n    deny:\n{files}  commands:\n    deny:\n{commands}")
}

fn succeed(command: &mut Command) -> Result<()> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}
