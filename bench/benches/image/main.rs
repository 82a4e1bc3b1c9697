//! Compiling, loading and judging, on the baseline policy and on 10 and 10,000 mixed rules.

mod policies;

use std::fs::File;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion};
use cyberboar_compiler::compile;
use cyberboar_runtime::image::{Anchor, Envelope, Image};
use cyberboar_runtime::{Action, Context, Guards, List, judge};

/// Names an image, on which this program then times one first use.
const COLD_IMAGE: &str = "CYBERBOAR_BENCH_COLD_IMAGE";
const PATHS: [&str; 3] =
    ["home/dev/shop/src/checkout/Basket.tsx", "home/dev/shop/package.json", "home/dev/shop/.env"];

fn main() {
    if let Some(image) = std::env::var_os(COLD_IMAGE) {
        return println!("{}", first_use(Path::new(&image)).as_nanos());
    }
    let mut criterion = Criterion::default().configure_from_args();
    let home = tempfile::tempdir().unwrap();
    let sources = [
        ("baseline", policies::BASELINE.to_vec()),
        (
            "balanced",
            String::from_utf8_lossy(policies::BASELINE)
                .replace("\nspec:\n", "\nspec:\n  mode: balanced\n")
                .into(),
        ),
        ("10", policies::mixed(10)),
        ("10000", policies::mixed(10_000)),
    ];
    for (name, source) in sources {
        let path = home.path().join(name);
        std::fs::write(&path, policies::signed_image(&source)).unwrap();
        criterion.bench_function(&format!("compile/{name}"), |b| {
            b.iter(|| compile(&source).unwrap().unsigned_image())
        });
        loading(&mut criterion, name, &path);
        let image = open(&path).load_unverified().unwrap();
        look_ups(&mut criterion, name, &image);
        judging(&mut criterion, name, &image, home.path());
    }
    criterion.final_summary();
}

fn open(path: &Path) -> Envelope {
    Envelope::from_file(&File::open(path).unwrap()).unwrap()
}

fn loading(criterion: &mut Criterion, name: &str, path: &Path) {
    let key = policies::key().verifying_key();
    let mut group = criterion.benchmark_group("load");
    group.bench_function(BenchmarkId::new("unsigned", name), |b| {
        b.iter(|| open(path).load_unverified().unwrap())
    });
    group.bench_function(BenchmarkId::new("signed", name), |b| {
        b.iter(|| open(path).verify(&key, 0).unwrap().load().unwrap())
    });
    let in_new_process = || {
        let output = Command::new(std::env::current_exe().unwrap()).env(COLD_IMAGE, path).output().unwrap();
        Duration::from_nanos(String::from_utf8(output.stdout).unwrap().trim().parse().unwrap())
    };
    group.bench_function(BenchmarkId::new("first use", name), |b| {
        b.iter_custom(|rounds| (0..rounds).map(|_| in_new_process()).sum())
    });
}

/// Loads an image and makes the look-ups of a short command line, page faults included.
fn first_use(path: &Path) -> Duration {
    let start = Instant::now();
    let image = open(path).load_unverified().unwrap();
    for (path, program) in PATHS.into_iter().zip(["git", "grep", "head"]) {
        black_box((
            image.match_file(Anchor::Root, path).unwrap(),
            image.command_rules(Some(program)).unwrap(),
        ));
    }
    drop(image);
    start.elapsed()
}

fn look_ups(criterion: &mut Criterion, name: &str, image: &Image) {
    let mut group = criterion.benchmark_group("look up");
    for (case, anchor, path) in [
        ("free file", Anchor::Root, PATHS[0]),
        ("denied file", Anchor::Root, PATHS[2]),
        ("unused anchor", Anchor::Workspace, PATHS[0]),
    ] {
        group.bench_function(BenchmarkId::new(case, name), |b| {
            b.iter(|| image.match_file(anchor, black_box(path)))
        });
    }
    group.bench_function(BenchmarkId::new("directory", name), |b| {
        b.iter(|| image.may_match_below(List::FilesDeny, Anchor::Root, black_box("home/dev/shop/src")))
    });
    group.bench_function(BenchmarkId::new("program", name), |b| {
        b.iter(|| image.command_rules(black_box(Some("git"))))
    });
}

/// These include the file-system calls that resolve paths.
fn judging(criterion: &mut Criterion, name: &str, image: &Image, home: &Path) {
    let workspace = home.join("shop");
    std::fs::create_dir_all(&workspace).unwrap();
    std::fs::write(workspace.join("README.md"), "").unwrap();
    let context = Context {
        resources: Vec::new(),
        secret_mark: None,
        cwd: workspace.clone(),
        home: home.into(),
        workspaces: vec![workspace],
        guards: Guards::default(),
        deadline: Instant::now() + Duration::from_secs(3600),
    };
    let mut group = criterion.benchmark_group("judge");
    for (case, action) in [
        ("git status", Action::shell("git status")),
        ("pipeline", Action::shell("git log --oneline | grep -i fix | head -5")),
        ("read", Action::Read("README.md".into())),
    ] {
        let actions = [action];
        group.bench_function(BenchmarkId::new(case, name), |b| {
            b.iter(|| judge(image, black_box(&actions), &context))
        });
    }
}
