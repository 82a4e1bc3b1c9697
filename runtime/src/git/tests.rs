//! Every answer is compared with that of the real git or ripgrep.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use super::*;

const ALL: [Status; 6] =
    [Status::Modified, Status::Missing, Status::Staged, Status::Removed, Status::Untracked, Status::Ignored];

/// A throw-away home with a repository at `w`.
struct Sandbox {
    _folder: tempfile::TempDir,
    home: PathBuf,
    root: PathBuf,
}

impl Sandbox {
    fn new(script: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap();
        fs::create_dir(home.join("w")).unwrap();
        fs::write(home.join(".gitconfig"), "[user]\nname = t\nemail = t@example.com\n").unwrap();
        let sandbox = Self { _folder: folder, root: home.join("w"), home };
        sandbox.sh(&format!("git init -qb main\n{script}"));
        sandbox
    }

    /// In the script, `put` writes files and `save` commits everything.
    fn sh(&self, script: &str) -> String {
        let prelude = r#"put() { for f; do mkdir -p "$(dirname "$f")"; echo "$f" >> "$f"; done; }
            save() { git add -A; git commit -qm saved; }"#;
        let mut command = Command::new("sh");
        command.args(["-ec", &format!("{prelude}\n{script}")]).current_dir(&self.root).env_clear();
        let output =
            command.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", &self.home).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn open(&self, path: &str) -> Repository {
        Repository::discover(&self.root.join(path), &self.home, Instant::now() + Duration::from_secs(60))
            .unwrap()
    }

    fn changes(&self, paths: &[&str], wanted: &[Status], next: Next) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        let paths: Vec<_> = paths.iter().map(|path| self.root.join(path)).collect();
        self.open("").changes(&paths, wanted, |change| {
            if next != Next::Descend || change.shape == Shape::File {
                lines.push(format!(
                    "{:?} {}",
                    change.status,
                    change.path.strip_prefix(&self.root).unwrap().display()
                ));
            }
            next
        })?;
        lines.sort();
        Ok(lines)
    }

    fn assert_status(&self, paths: &[&str]) {
        let ours = self.changes(paths, &ALL, Next::Descend).unwrap();
        let status = self.sh("git --no-optional-locks status --porcelain -z -uall --ignored --no-renames");
        let mut expected = Vec::new();
        for line in status.split_terminator('\0') {
            let statuses: &[&str] = match &line.as_bytes()[..2] {
                b"??" => &["Untracked"],
                b"!!" => &["Ignored"],
                b"UU" | b"AA" | [b' ', b'M' | b'T' | b'A'] => &["Modified"],
                b" D" => &["Missing"],
                b"D " => &["Removed"],
                [_, b' '] => &["Staged"],
                [_, b'D'] => &["Staged", "Missing"],
                _ => &["Staged", "Modified"],
            };
            if paths.iter().any(|path| Path::new(&line[3..]).starts_with(path)) {
                expected.extend(statuses.iter().map(|status| format!("{status} {}", &line[3..])));
            }
        }
        expected.sort();
        assert_eq!(ours, expected, "{paths:?}");
    }

    /// The files that a search from `start` reaches.
    fn walk(&self, kind: IgnoreKind, start: &str, globs: &[&str]) -> BTreeSet<String> {
        fn visit(
            directory: &Path,
            ignores: &mut Ignores,
            globs: &Globs,
            hides: bool,
            files: &mut Vec<PathBuf>,
        ) {
            for entry in fs::read_dir(directory).unwrap().map(|entry| entry.unwrap()) {
                let (path, is_dir) = (entry.path(), entry.file_type().unwrap().is_dir());
                let found = match globs.matched(&path, is_dir) {
                    Match::None => ignores.matched(&path, is_dir),
                    found => found,
                };
                let hidden = hides && entry.file_name().as_bytes()[0] == b'.' && found == Match::None;
                if found == Match::Ignored || hidden || entry.file_name() == ".git" {
                } else if is_dir {
                    ignores.enter(&path).unwrap();
                    visit(&path, ignores, globs, hides, files);
                    ignores.leave();
                } else {
                    files.push(path);
                }
            }
        }
        let start: PathBuf = self.root.join(start).components().collect();
        let (mut overrides, mut files) = (Globs::new(&self.root), Vec::new());
        globs.iter().for_each(|glob| overrides.add(glob, false).unwrap());
        let mut ignores = Ignores::new(kind, &start, &self.home).unwrap();
        visit(&start, &mut ignores, &overrides, kind == IgnoreKind::Ripgrep, &mut files);
        files.iter().map(|file| file.strip_prefix(&self.root).unwrap().display().to_string()).collect()
    }
}

#[test]
fn changes_agree_with_git_status() {
    for setup in ["", "git config index.version 4", "rm -rf .git; git init -qb main --object-format=sha256"] {
        let sandbox = Sandbox::new(&format!(
            "{setup}
            put clean edit same-size staged both gone unstaged mode touched a/b/c a/b.x a-b/d 'é x' swap dir/f out/kept
            ln -s clean link; ln -s clean moved; : > empty; save
            printf '*.log\\nout/\\n!keep.log\\n' > .gitignore; echo secret > .git/info/exclude
            put edit staged both new intent a/b/new a/b/n.log keep.log out/o/p fresh/x/y fresh/z.log logs/l.log secret
            echo SAME-SIZE > same-size; git add staged both new; put both; git add -N intent; mkdir -p void/void
            rm gone swap; put swap/in; rm -r dir; ln -s a dir; git rm -q --cached unstaged; chmod +x mode
            touch touched; ln -sf edit moved"
        ));
        for paths in
            [&[""][..], &["a"], &["a/b", "a/b/new", "a/b.x", "edit"], &["out/o", "fresh/x", "no/such"]]
        {
            sandbox.assert_status(paths);
        }
        sandbox.sh("save; git gc -q; put a/b/c; git add a");
        sandbox.assert_status(&[""]);
    }
}

#[test]
fn random_histories_agree_with_git_status() {
    let mut random = fastrand::Rng::with_seed(7);
    let sandbox = Sandbox::new("");
    for _ in 0..25 {
        let mut script = String::new();
        let mut path = || {
            (0..random.usize(1..4))
                .map(|_| ["a", "a.b", "a0", "c"][random.usize(..4)])
                .collect::<Vec<_>>()
                .join("/")
        };
        let [a, b, c, d, e, f] = std::array::from_fn(|_| path());
        let steps = [
            format!("put {a}"),
            format!("put {b}"),
            format!("git add -f {c}"),
            format!("rm -r ./{d}"),
            format!("echo '{e}' > .gitignore"),
            "save".into(),
        ];
        for step in steps.iter().filter(|_| random.u8(..3) > 0) {
            script += &format!("({step}) || :\n");
        }
        sandbox.sh(&script);
        // Git passes over a directory that stands where a tracked file was.
        if sandbox.sh("git ls-files | while read f; do [ ! -d $f ] || echo $f; done").is_empty() {
            sandbox.assert_status(&[""]);
            sandbox.assert_status(&[&f]);
        }
    }
}

#[test]
fn line_endings_conflicts_and_hidden_edits() {
    let sandbox = Sandbox::new(
        "put text clash assumed; save; git config core.autocrlf true; rm text; git checkout -q text; touch text
         git checkout -qb side; echo 1 > clash; save; git checkout -q main; echo 2 > clash; save; git merge side || :",
    );
    sandbox.assert_status(&[""]);
    sandbox.sh("git update-index --assume-unchanged assumed; put assumed");
    assert_eq!(sandbox.changes(&[""], &ALL, Next::Descend).unwrap(), ["Modified assumed", "Modified clash"]);
}

#[test]
fn directories_are_reported_once() {
    let sandbox = Sandbox::new(
        "echo '*.o\nbuild' > .gitignore; git init -q sub; (cd sub; put s; save); save 2>&1
         put new/a new/b.o build/x/y only/c.o sub/s; git init -q other; put other/o",
    );
    let once = ["Ignored build", "Ignored only/c.o", "Untracked new", "Untracked other"];
    assert_eq!(sandbox.changes(&[""], &ALL, Next::Continue).unwrap(), once);
    assert_eq!(sandbox.changes(&[""], &ALL, Next::Stop).unwrap().len(), 1);
    assert_eq!(sandbox.changes(&["new"], &[Status::Ignored], Next::Continue).unwrap(), ["Ignored new/b.o"]);
    assert_eq!(sandbox.changes(&["sub/s"], &ALL, Next::Continue).unwrap(), ["Modified sub/s"]);
    let wanted = [Status::Submodule, Status::Modified];
    assert_eq!(sandbox.changes(&[""], &wanted, Next::Descend).unwrap(), ["Modified sub/s"]);
    let repository = sandbox.open("new/a");
    assert!(repository.is_tracked(&sandbox.root.join("sub")).unwrap());
    assert!(repository.holds_tracked(&sandbox.root).unwrap());
    assert!(!repository.holds_tracked(&sandbox.root.join("new")).unwrap());
    assert_eq!(sandbox.open("sub/s").root(), sandbox.root.join("sub"));
}

#[test]
fn what_cannot_be_read_is_an_error() {
    for damage in [
        "git update-index --split-index",
        "git sparse-checkout set --sparse-index a",
        "head -c 100 .git/index > cut; mv cut .git/index",
        "rm .git/index; mkfifo .git/index",
        "mkfifo .git/objects/info/alternates",
        "o=.git/objects/$(git rev-parse HEAD | sed 's|..|&/|'); rm -f $o; mkfifo $o",
        "git config include.path config",
    ] {
        let sandbox = Sandbox::new(&format!("put a/f b/f; save; {damage}"));
        assert!(sandbox.changes(&[""], &ALL, Next::Descend).is_err(), "{damage}");
    }
    let sandbox = Sandbox::new("put a; save; mkfifo .gitignore");
    assert_eq!(sandbox.changes(&["a"], &ALL, Next::Descend).unwrap(), [""; 0]);
    let late = Repository::discover(&sandbox.root, &sandbox.home, Instant::now()).unwrap();
    assert!(matches!(late.changes(&[&sandbox.root], &ALL, |_| Next::Continue), Err(Error::Deadline)));
}

#[test]
fn revisions_and_references_agree_with_git() {
    let sandbox = Sandbox::new(
        "put a d/b; save; git tag -am v v1; git branch old; put d/c; save; git checkout -qb side; put s; save
         git checkout -q main; put a; save; git merge -q --no-edit side; git checkout -qb lone; put l; save
         git branch twin; git checkout -q main; git clone -q . ../origin; git remote add origin ../origin
         git fetch -q origin main; git remote set-head origin main; git branch -qu origin/main
         put d/b; git stash -q; put a; git stash -q; git worktree add -q ../linked old",
    );
    for step in [":", "git gc -q; put a"] {
        sandbox.sh(step);
        let repository = sandbox.open("");
        let hash = sandbox.sh("git rev-parse --short side");
        let names = "HEAD @ v1 v1^{} old HEAD~2 HEAD^ HEAD^2 main^^ HEAD^0 origin/main origin @{u} stash stash@{1} @{-1} HEAD@{2} FETCH_HEAD";
        for revision in names.split(' ').chain([hash.trim()]) {
            let files = sandbox.sh(&format!("git ls-tree -r --name-only '{revision}'"));
            let files: Vec<_> = files.lines().map(|file| sandbox.root.join(file)).collect();
            assert_eq!(repository.paths_at(revision, &sandbox.root).unwrap(), files, "{revision}");
            for path in ["a", "d", "d/c", "l", "."] {
                let differs = !sandbox.sh(&format!("git diff --name-only '{revision}' -- {path}")).is_empty();
                assert_eq!(
                    repository.differs_at(revision, &sandbox.root.join(path)).unwrap(),
                    differs,
                    "{revision} {path}"
                );
            }
        }
        for text in ["nothing", "HEAD~99", "../config", "", "stash@{2}", "d/b", "abcd"] {
            assert!(!repository.is_revision(text).unwrap(), "{text}");
        }
        assert_eq!(repository.current_branch().unwrap().as_deref(), Some("main"));
        assert_eq!(repository.default_branch("origin").unwrap().as_deref(), Some("main"));
        assert_eq!(repository.stash_count().unwrap(), 2);
        assert!(repository.is_tag("v1").unwrap() && !repository.is_tag("old").unwrap());
        assert!(repository.is_merged("side", &[]).unwrap() && repository.is_merged("lone", &[]).unwrap());
        assert!(!repository.is_merged("lone", &["twin"]).unwrap());
    }
    let linked = Repository::discover(
        &sandbox.home.join("linked/d"),
        &sandbox.home,
        Instant::now() + Duration::from_secs(60),
    )
    .unwrap();
    assert_eq!(linked.current_branch().unwrap().as_deref(), Some("old"));
    assert!(!linked.differs_at("v1", linked.root()).unwrap());
}

#[test]
fn settings_agree_with_git() {
    let sandbox = Sandbox::new(
        r#"printf '[includeIf "gitdir:~/w/"]\npath = more\n[includeIf "gitdir:other/"]\npath = less\n' >> ~/.gitconfig
        printf '[Alias]\r\n\tNuke = "!rm -rf \\"x\\"" \\\r\n y ; note\r\n' > ~/more; printf '[alias]\nnuke = no\n' > ~/less
        git remote add one gh:a/b; git remote add two gh:c; git remote set-url --push two gh:d
        git config url.https://example.com/.insteadOf gh:; git config url.ssh://example.org/.pushInsteadOf gh:"#,
    );
    let repository = sandbox.open("");
    assert_eq!(repository.alias("nuke").unwrap(), Some(sandbox.sh("git config alias.nuke").trim()));
    for remote in ["one", "two"] {
        assert_eq!(
            repository.fetch_url(remote).unwrap(),
            sandbox.sh(&format!("git remote get-url {remote}")).trim()
        );
        assert_eq!(
            repository.push_urls(remote).unwrap(),
            [sandbox.sh(&format!("git remote get-url --push {remote}")).trim()]
        );
    }
}

const IGNORED_TREE: &str = r"mkdir -p ~/.config/git; echo '*.global' > ~/.config/git/ignore; echo excluded > .git/info/exclude
    printf '\357\273\277*.log\r\n/top\r\nbuild/\r\n!.env\r\ndoc/**/*.tmp\r\n*.{x,y}\r\n*.py[cod]\r\n' > .gitignore
    put a.log top s/top s/b.log s/keep.log build/o s/build .env .hidden doc/a/b.tmp a.x a.pyc a.global excluded
    put a.rs s/a.rs s/t/b.md plain both; echo '!keep.log' > s/.gitignore; printf 'plain\nboth\n!a.log\n' > .ignore
    echo '!both' > .rgignore; mkdir l; echo '*.rs' > ~/rules; ln -s ~/rules l/.gitignore; put l/a.rs";

#[test]
fn ignore_rules_agree_with_git() {
    let sandbox = Sandbox::new(IGNORED_TREE);
    for start in [".", "s", "build"] {
        let expected = sandbox.sh(&format!("git ls-files -o --exclude-standard {start}"));
        assert_eq!(sandbox.walk(IgnoreKind::Git, start, &[]), expected.lines().map(String::from).collect());
    }
}

#[test]
fn ignore_rules_and_globs_agree_with_ripgrep() {
    let sandbox = Sandbox::new(&format!(
        "{IGNORED_TREE}\nsed -i.old '1s/.*/*.log/' .gitignore; git init -q nested; put nested/n.log nested/plain nested/n.global"
    ));
    if sandbox.sh("command -v rg || :").is_empty() {
        return;
    }
    let globs: [&[&str]; 6] = [&[], &["*.{rs,log}"], &["!s"], &["s/**", "!*.md"], &[".h*"], &["{s/t/*,top}"]];
    for step in [":", "rm -rf .git"] {
        sandbox.sh(step);
        for (start, globs) in globs
            .map(|globs| ("", globs))
            .into_iter()
            .chain(["s", "build", "nested"].map(|start| (start, &[][..])))
        {
            let options: String = globs.iter().map(|glob| format!(" -g '{glob}'")).collect();
            let expected = sandbox.sh(&format!("rg --files{options} {start} || :"));
            let expected = expected.lines().filter(|line| !line.contains(".git/")).map(String::from);
            let ours = sandbox.walk(IgnoreKind::Ripgrep, start, globs);
            assert_eq!(ours, expected.collect(), "{step} {start} {globs:?}");
        }
    }
}

#[test]
fn ripgrep_is_not_trusted_with_rules_that_some_versions_miss() {
    let sandbox = Sandbox::new("echo s/key > .gitignore; put s/key");
    assert!(sandbox.walk(IgnoreKind::Ripgrep, "", &[]).is_empty());
    assert!(sandbox.walk(IgnoreKind::Ripgrep, "s", &[]).contains("s/key"));
    for rules in [r"\357\273\277key\n", r"# caf\351\nkey\n"] {
        sandbox.sh(&format!("printf '{rules}' > .gitignore"));
        assert!(sandbox.walk(IgnoreKind::Ripgrep, "", &[]).contains("s/key"), "{rules}");
    }
}

#[test]
fn docker_rules_are_anchored_and_exceptions_reach_inside() {
    let sandbox = Sandbox::new(
        "printf '# note\\n.*\\n*.md\\n**/*.key\\n./vendor/\\n!vendor/keep\\n' > .dockerignore
         put .env s/.env a.md s/a.md a.key s/a.key vendor/x vendor/keep/y",
    );
    let sent = sandbox.walk(IgnoreKind::Docker, "", &[]);
    assert_eq!(Vec::from_iter(sent), ["s/.env", "s/a.md", "vendor/keep/y"]);
}
