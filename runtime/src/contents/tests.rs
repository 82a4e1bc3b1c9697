use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use super::*;

/// Runs a script in a throw-away folder. False if a program that it needs is not installed.
fn sh(directory: &Path, script: &str) -> bool {
    let mut command = Command::new("sh");
    command.args(["-ec", script]).current_dir(directory).env("CHECKPOINT_DISABLE", "1");
    let output = command.env("GIT_CONFIG_GLOBAL", "/dev/null").output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 127)), "{}", String::from_utf8_lossy(&output.stderr));
    output.status.success()
}

fn members(path: &Path) -> Result<Vec<String>, Unlistable> {
    let members = archive_members(path, Instant::now() + Duration::from_secs(60))?;
    let mut lines: Vec<_> = members.iter().map(|m| format!("{} {:?}", m.path.display(), m.kind)).collect();
    lines.sort();
    Ok(lines)
}

#[test]
fn archives_are_listed_whatever_their_name() {
    let folder = tempfile::tempdir().unwrap();
    let (root, long) = (folder.path(), "n".repeat(150));
    sh(root, &format!("mkdir d; seq 90000 > d/{long}; echo > 'd/é x'; ln -s ../../out d/link; tar cf t d"));
    let expected = ["d/ Directory", "d/link Symlink(\"../../out\")", &format!("d/{long} File"), "d/é x File"];
    for pack in [
        "cp t a",
        "tar --format=pax -cf a d",
        "gzip < t > a",
        "bzip2 < t > a",
        "xz < t > a",
        "zstd < t > a",
        "(head -c 700 t | gzip; tail -c +701 t | gzip) > a",
        "(head -c 700 t | bzip2; tail -c +701 t | bzip2) > a",
        "(head -c 700 t | xz; tail -c +701 t | xz) > a",
        "(head -c 700 t | zstd; tail -c +701 t | zstd) > a",
        "zip -qry a.zip d; mv a.zip a",
    ] {
        if sh(root, pack) {
            assert_eq!(members(&root.join("a")).unwrap(), expected, "{pack}");
        }
    }
    sh(root, "echo > BZh; ln BZh same; tar cf a BZh same");
    assert_eq!(members(&root.join("a")).unwrap(), ["BZh File", "same HardLink(\"BZh\")"]);
}

#[test]
fn what_cannot_be_listed_is_never_an_empty_archive() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    sh(root, "seq 90000 > text; tar czf whole text; head -c 9000 whole > cut; gzip < text > gz; mkfifo pipe");
    for name in ["text", "cut", "gz", "pipe", "."] {
        assert!(matches!(members(&root.join(name)), Err(Unlistable::Unreadable(_))), "{name}");
    }
    assert!(matches!(members(&root.join("absent")), Err(Unlistable::Missing)));
    assert!(matches!(archive_members(&root.join("whole"), Instant::now()), Err(Unlistable::Deadline)));
}

fn patched(text: &str) -> Vec<String> {
    let mut paths: Vec<_> = patched_paths(text)
        .into_iter()
        .map(|p| if p.unprefixed { format!("={}", p.path) } else { p.path })
        .collect();
    paths.sort();
    paths
}

#[test]
fn real_diffs_name_their_files() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    sh(
        root,
        "git init -q; printf -- '-- old\\nx\\n' > q.sql; seq 50 > 'from here'; echo 1 > gone; echo 2 > 'm ode'
         git add .; git -c user.name=t -c user.email=t@example.com commit -qm one
         cp q.sql q.old; printf '++ new\\nx\\n' > q.sql; git mv 'from here' 'tö'; rm gone; chmod +x 'm ode'
         git diff HEAD -M > git.diff; diff -c q.old q.sql > context.diff || diff -u q.old q.sql > unified.diff || :",
    );
    let read = |name| fs::read_to_string(root.join(name)).unwrap();
    let expected = "=from here,=tö,a/from here,a/gone,a/m ode,a/q.sql,b/gone,b/m ode,b/q.sql,b/tö";
    assert_eq!(patched(&read("git.diff")).join(","), expected);
    assert_eq!(patched(&format!("\u{feff}{}", read("git.diff").replace('\n', "\r\n"))).join(","), expected);
    assert_eq!(patched(&read("context.diff")), ["q.old", "q.sql"]);
    assert_eq!(patched(&read("unified.diff")), ["q.old", "q.sql"]);
}

#[test]
fn loosely_written_diffs_are_read_too() {
    assert_eq!(patched("  --- a 2024-01-01 10:00\n  +++ b 2024-01-01 10:00\n  @@ -1 +1 @@\n"), ["a", "b"]);
    assert_eq!(patched("--- /dev/null\n+++ x y\n@@ -0,0 +1,9 @@\n+1\nIndex: z\n"), ["x", "x y", "z"]);
}

#[test]
fn json_plans_yield_deletes_and_replacements() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plan");
    let read = |text: &str| fs::write(&path, text).map(|()| plan_losses(&path)).unwrap();
    let plan = r#"{"resource_changes": [{"address": "a.b", "change": {"actions": ["create", "delete"]}},
        {"address": "a.delete", "change": {"actions": ["update"]}}]}"#;
    assert_eq!(read(plan).unwrap(), [PlannedLoss { address: "a.b".into(), loss: Loss::Replaced }]);
    assert_eq!(read(r#"{"planned_values": {}}"#).unwrap(), []);
    assert!(read("{}").is_err() && read("PK").is_err() && read(&plan[..40]).is_err());
}

#[test]
fn saved_plans_agree_with_terraform() {
    let folder = tempfile::tempdir().unwrap();
    let script = r#"r() { printf 'resource "terraform_data" "%s" {\n%s\n}\n' "$@"; }
        (r gone ''; r kept 'input = 1'; r swapped 'triggers_replace = 1') > main.tf
        terraform init; terraform apply -auto-approve
        (r new ''; r kept 'input = 2'; r swapped 'triggers_replace = 2') > main.tf
        terraform plan -out saved; terraform show -json saved > json"#;
    if sh(folder.path(), script) {
        let expected = [("gone", Loss::Deleted), ("swapped", Loss::Replaced)]
            .map(|(name, loss)| PlannedLoss { address: format!("terraform_data.{name}"), loss });
        for name in ["saved", "json"] {
            assert_eq!(plan_losses(&folder.path().join(name)).unwrap(), expected, "{name}");
        }
    }
}
