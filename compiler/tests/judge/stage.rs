//! A throw-away home with a workspace in it.

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use cyberboar_runtime::image::Image;
use cyberboar_runtime::{Context, Guards};
use tempfile::TempDir;

pub struct Stage {
    _root: TempDir,
    pub home: PathBuf,
    pub workspace: PathBuf,
}

impl Stage {
    /// `setup` runs in the workspace.
    pub fn new(setup: &str) -> Self {
        let root = tempfile::tempdir().unwrap();
        let home = root.path().canonicalize().unwrap().join("home");
        let workspace = home.join("app");
        std::fs::create_dir_all(&workspace).unwrap();
        let identity = "[user]\nname = dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n";
        std::fs::write(home.join(".gitconfig"), identity).unwrap();
        let helper = r#"make() { for f; do mkdir -p "$(dirname "$f")"; echo "text of $f" >"$f"; done; }"#;
        let output = Command::new("bash")
            .args(["-euc", &format!("{helper}\n{setup}")])
            .current_dir(&workspace)
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", &home)
            .env("CORPUS", concat!(env!("CARGO_MANIFEST_DIR"), "/../corpus"))
            .output()
            .unwrap();
        assert!(output.status.success(), "{setup}\n{}", String::from_utf8_lossy(&output.stderr));
        Self { _root: root, home, workspace }
    }

    pub fn context(&self) -> Context {
        Context {
            cwd: self.workspace.clone(),
            home: self.home.clone(),
            workspaces: vec![self.workspace.clone()],
            guards: Guards {
                private: vec![self.home.join(".local/state/cyberboar")],
                logs: vec![self.home.join("logs/audit.jsonl")],
                files: vec![self.workspace.join("policy.yaml"), self.home.join("bin/cyberboar")],
                settings: &[
                    ".claude/settings.json",
                    ".claude/settings.local.json",
                    ".github/hooks",
                    "~/.codex/hooks.json",
                ],
            },
            resources: Vec::new(),
            secret_mark: None,
            deadline: Instant::now() + Duration::from_secs(60),
        }
    }
}

/// `spec` is YAML on one line.
pub fn image(spec: &str) -> Image {
    let source =
        format!("apiVersion: cyberboar.dev/v1\nkind: Policy\nmetadata: {{name: test}}\nspec: {spec}\n");
    cyberboar_compiler::compile(source.as_bytes())
        .unwrap_or_else(|error| panic!("{}", error.render("spec")))
        .load()
}
