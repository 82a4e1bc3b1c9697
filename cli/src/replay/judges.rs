//! Judges calls in batches, on several threads, and each distinct call once.

use std::collections::HashMap;
use std::thread;

use cyberboar_compiler::Compiled;
use cyberboar_runtime::image::Image;
use cyberboar_runtime::{Context, Snapshot, Verdict};

use super::call::Call;
use super::tally::Tally;

const MOST_THREADS: usize = 8;
/// As much as the main thread of a hook has.
const STACK: usize = 8 << 20;
/// A batch ends with this much input.
const BATCH_BYTES: usize = 1 << 20;
/// Agents repeat themselves, and a search may walk a whole project.
const REMEMBERED: usize = 50_000;

pub struct Judges<'a> {
    /// One for each thread.
    images: Vec<Image>,
    surroundings: &'a Context,
    verdicts: HashMap<blake3::Hash, Verdict>,
    waiting: Vec<(blake3::Hash, Call)>,
    waiting_bytes: usize,
}

impl<'a> Judges<'a> {
    pub fn new(policy: &Compiled, surroundings: &'a Context) -> Self {
        let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        let images = (0..threads).map(|_| policy.load()).collect();
        Self { images, surroundings, verdicts: HashMap::new(), waiting: Vec::new(), waiting_bytes: 0 }
    }

    /// Takes the calls of a line of so many `bytes`.
    pub fn submit(&mut self, calls: Vec<Call>, bytes: usize, tally: &mut Tally) {
        self.waiting_bytes += if calls.is_empty() { 0 } else { bytes };
        self.waiting.extend(calls.into_iter().map(|call| (call.digest(), call)));
        if self.waiting_bytes >= BATCH_BYTES {
            self.flush(tally);
        }
    }

    pub fn flush(&mut self, tally: &mut Tally) {
        if self.verdicts.len() > REMEMBERED {
            self.verdicts.clear();
        }
        let unjudged = self.waiting.iter().filter(|(digest, _)| !self.verdicts.contains_key(digest));
        let unjudged =
            Vec::from_iter(unjudged.map(|(digest, call)| (*digest, call)).collect::<HashMap<_, _>>());
        let (share, surroundings) = (unjudged.len().div_ceil(self.images.len()).max(1), self.surroundings);
        thread::scope(|scope| {
            let workers = self.images.iter_mut().zip(unjudged.chunks(share)).map(|(image, calls)| {
                let work = move || {
                    let mut disk = Snapshot::default();
                    Vec::from_iter(
                        calls
                            .iter()
                            .map(|&(digest, call)| (digest, call.judge(image, surroundings, &mut disk))),
                    )
                };
                thread::Builder::new()
                    .stack_size(STACK)
                    .spawn_scoped(scope, work)
                    .expect("a thread can be started")
            });
            for worker in workers.collect::<Vec<_>>() {
                self.verdicts.extend(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
        });
        self.waiting.drain(..).for_each(|(digest, call)| tally.count(digest, call, &self.verdicts[&digest]));
        self.waiting_bytes = 0;
    }
}
