//! The policies and the empty folder that calls are judged in.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use cyberboar_compiler::{Compiled, compile};
use cyberboar_runtime::image::Image;
use cyberboar_runtime::{Action, Context, Guards, judge};
use tempfile::TempDir;

const RULES: &[u8] = include_bytes!("../../testdata/images/format-1.yaml");
const PACKS: &[u8] =
    b"{apiVersion: cyberboar.dev/v1, kind: Policy, metadata: {name: packs}, spec: {mode: paranoid}}";

pub static POLICIES: LazyLock<[Compiled; 2]> =
    LazyLock::new(|| [RULES, PACKS].map(|it| compile(it).unwrap()));
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

thread_local! {
    pub static IMAGES: [Image; 2] = POLICIES.each_ref().map(Compiled::load);
}

pub fn deadline() -> Instant {
    Instant::now() + Duration::from_secs(2)
}

pub fn context() -> Context {
    let folder = FOLDER.path();
    Context {
        cwd: folder.into(),
        home: folder.join("home"),
        workspaces: vec![folder.into()],
        guards: Guards {
            private: vec![folder.join("state")],
            logs: vec![folder.join("audit.jsonl")],
            files: vec![folder.join("policy.yaml")],
            settings: crate::agents::SETTINGS,
        },
        deadline: deadline(),
        resources: Vec::new(),
        secret_mark: None,
    }
}

pub fn judge_all(actions: &[Action<'_>]) {
    IMAGES.with(|images| images.iter().for_each(|image| _ = judge(image, actions, &context())));
}

/// For the readers that take a path.
pub fn file_with(bytes: &[u8]) -> PathBuf {
    let path = FOLDER.path().join("input");
    std::fs::write(&path, bytes).unwrap();
    path
}
