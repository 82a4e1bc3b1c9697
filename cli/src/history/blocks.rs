//! A log as blocks of whole lines, so that memory stays flat and blocks can be read in parallel.

use std::fs::File;
use std::io;
use std::ops::{ControlFlow, Range};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

use memchr::{memchr, memchr_iter, memrchr};

use crate::audit::MAX_LINE;
use crate::files::Regular;

const BLOCK: u64 = 512 << 10;
const MOST_THREADS: usize = 8;

pub struct Log(File);

impl Log {
    pub fn open(path: &Path) -> io::Result<Self> {
        Regular::open(path).map(|opened| Self(opened.file))
    }

    /// Whether `path` still names this file.
    pub fn is_at(&self, path: &Path) -> bool {
        let identity = |file: std::fs::Metadata| (file.dev(), file.ino());
        path.metadata().map(identity).ok() == self.0.metadata().map(identity).ok()
    }

    pub fn length(&self) -> io::Result<u64> {
        Ok(self.0.metadata()?.len())
    }

    /// Where the last whole line ends. What follows may still be being written.
    pub fn end(&self) -> io::Result<u64> {
        let length = self.length()?;
        let start = length.saturating_sub(MAX_LINE as u64);
        let mut buffer = Vec::new();
        Ok(start + memrchr(b'\n', self.read(start..length, &mut buffer)?).map_or(0, |at| at as u64 + 1))
    }

    /// Passes each block's lines to `work`, on several threads, and the results to `take`, in order.
    /// A result is used again, so `take` must empty it.
    pub fn forwards<T: Default>(
        &self,
        range: Range<u64>,
        work: impl Fn(&[u8], &mut T) + Sync,
        take: impl FnMut(&mut T) -> io::Result<()> + Send,
    ) -> io::Result<()> {
        let blocks = range.end.saturating_sub(range.start).div_ceil(BLOCK) as usize;
        let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS).min(blocks);
        // The block whose turn it is, unless one has failed.
        let (turn, passed) = (Mutex::new((Ok(0), take)), Condvar::new());
        let share = |first: usize| {
            let (mut buffer, mut result) = (Vec::new(), T::default());
            for number in (first..blocks).step_by(threads) {
                let start = range.start + number as u64 * BLOCK;
                let block = start..range.end.min(start + BLOCK);
                let read = self.lines(block, &mut buffer, |_, line| work(line, &mut result));
                let is_early =
                    |(next, _): &mut (io::Result<usize>, _)| matches!(next, Ok(next) if *next < number);
                let mut held = passed.wait_while(turn.lock().ok()?, is_early).ok()?;
                let (next @ Ok(_), take) = &mut *held else { break };
                *next = read.and_then(|()| take(&mut result)).map(|()| number + 1);
                passed.notify_all();
            }
            Some(())
        };
        let share = &share;
        thread::scope(|scope| (0..threads).for_each(|first| _ = scope.spawn(move || share(first))));
        turn.into_inner().unwrap_or_else(PoisonError::into_inner).0.map(drop)
    }

    /// Visits the lines before `end`, last first. Gives the start of the one at which `visit` stops, or 0.
    pub fn backwards(
        &self,
        mut end: u64,
        mut visit: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> io::Result<u64> {
        let mut buffer = Vec::new();
        while end > 0 {
            let (start, mut places) = (end.saturating_sub(BLOCK), Vec::new());
            self.lines(start..end, &mut buffer, |at, line| places.push(at..at + line.len()))?;
            if let Some(place) =
                places.into_iter().rev().find(|place| visit(&buffer[place.clone()]).is_break())
            {
                return Ok(start.saturating_sub(1) + place.start as u64);
            }
            end = start;
        }
        Ok(0)
    }

    /// Visits the lines that start in `range`, each with its place in `buffer`. An overlong one is cut short.
    fn lines(
        &self,
        range: Range<u64>,
        buffer: &mut Vec<u8>,
        mut visit: impl FnMut(usize, &[u8]),
    ) -> io::Result<()> {
        // The byte before shows whether a line starts right at the beginning.
        let from = range.start.saturating_sub(1);
        let bytes = self.read(from..range.end + MAX_LINE as u64, buffer)?;
        let first = if range.start == 0 { Some(0) } else { memchr(b'\n', bytes).map(|at| at + 1) };
        let Some(mut start) = first else { return Ok(()) };
        let (first, limit) = (start, bytes.len().min((range.end - from) as usize));
        for end in memchr_iter(b'\n', &bytes[first..]).map(|at| first + at).chain([bytes.len()]) {
            if start >= limit {
                break;
            }
            visit(start, &bytes[start..end]);
            start = end + 1;
        }
        Ok(())
    }

    /// Less, if the file ends sooner.
    fn read<'a>(&self, range: Range<u64>, buffer: &'a mut Vec<u8>) -> io::Result<&'a [u8]> {
        buffer.resize((range.end - range.start) as usize, 0);
        let mut filled = 0;
        while let count @ 1.. = self.0.read_at(&mut buffer[filled..], range.start + filled as u64)? {
            filled += count;
        }
        Ok(&buffer[..filled])
    }
}
