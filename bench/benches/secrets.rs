//! Targets: 1 GB/s on source text, well under 1 µs for a command, and linear time on hostile text.
//!
//! The source text is the Rust code below `$SECRETS_BENCH_DIR`, or else this workspace's runtime.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::{env, fs};

use base64::prelude::*;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use cyberboar_runtime::secrets::{MAX_TEXT, scan};

fn read_sources(folder: &Path, sources: &mut Vec<String>) {
    for entry in fs::read_dir(folder).expect("a readable folder").flatten() {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            read_sources(&path, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            sources.extend(fs::read_to_string(path).ok().filter(|text| text.len() <= MAX_TEXT));
        }
    }
}

fn ordinary(criterion: &mut Criterion) {
    let command = "git commit -m 'Fix the parser' && cargo test --workspace";
    criterion.bench_function("secrets/command", |bencher| bencher.iter(|| scan(black_box(command), &[])));

    let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).join("../runtime/src");
    let mut sources = Vec::new();
    read_sources(&env::var_os("SECRETS_BENCH_DIR").map_or(runtime, PathBuf::from), &mut sources);
    let mut group = criterion.benchmark_group("secrets");
    group
        .sample_size(10)
        .throughput(Throughput::BytesDecimal(sources.iter().map(|text| text.len() as u64).sum()));
    group.bench_function("source", |bencher| {
        bencher.iter(|| sources.iter().filter_map(|text| scan(text, &[])).count())
    });
}

fn hostile(criterion: &mut Criterion) {
    let mut noise = vec![0; 3 << 10];
    fastrand::Rng::with_seed(1).fill(&mut noise);
    let units = [
        ("base64", BASE64_STANDARD.encode(noise)),
        ("nested-base64", (0..5).fold("word ".repeat(243), |text, _| BASE64_STANDARD.encode(text))),
        ("hex", "41".into()),
        ("nested-escapes", "%2525252541".into()),
        ("prefixes", "glpat-".into()),
        ("restarts", "-eyJ".into()),
        ("labels", "api_key=".into()),
    ];
    let mut group = criterion.benchmark_group("secrets/hostile");
    group.sample_size(10);
    for (name, unit) in units {
        for size in [MAX_TEXT / 16, MAX_TEXT] {
            let text = unit.repeat(size / unit.len());
            group.throughput(Throughput::BytesDecimal(text.len() as u64));
            group.bench_function(format!("{name}/{}KiB", size >> 10), |bencher| {
                bencher.iter(|| scan(&text, &[]))
            });
        }
    }
}

criterion_group!(benches, ordinary, hostile);
criterion_main!(benches);
