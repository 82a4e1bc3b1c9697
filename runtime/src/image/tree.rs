//! Reads the payload through its hash tree, so that a call hashes only the chunks it uses.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::ImageError;
use super::format::{CHUNK, Digest, HEADER_LEN, Span, tree_levels};
use super::storage::Storage;

const FAN_OUT: usize = CHUNK / size_of::<Digest>();

pub(super) struct Tree {
    storage: Storage,
    /// The payload first.
    levels: Vec<Level>,
    root: Digest,
    top: OnceLock<Box<Chunk>>,
}

struct Level {
    offset: u64,
    len: u64,
}

/// A private copy whose hash was right. Later changes to the file cannot reach it.
struct Chunk {
    bytes: Box<[u8]>,
    /// One for each hash in `bytes`; none in the payload.
    children: Box<[OnceLock<Box<Chunk>>]>,
}

impl Tree {
    pub fn new(storage: Storage, payload_len: u64, root: Digest) -> Result<Self, ImageError> {
        let mut levels: Vec<_> = tree_levels(payload_len).map(|len| Level { offset: 0, len }).collect();
        let mut end = HEADER_LEN as u64;
        for level in levels.iter_mut().rev() {
            level.offset = end;
            end += level.len;
        }
        if end != storage.len() {
            return Err(ImageError::Damaged);
        }
        Ok(Self { storage, levels, root, top: OnceLock::new() })
    }

    pub fn hashes_len(&self) -> u64 {
        self.levels[1..].iter().map(|level| level.len).sum()
    }

    /// Borrows the bytes unless they span chunks.
    pub fn read(&self, offset: u64, len: usize) -> Result<Cow<'_, [u8]>, ImageError> {
        if len == 0 {
            return Ok(Cow::Borrowed(&[]));
        }
        if let Some(bytes) = self.rest_of_chunk(offset)?.get(..len) {
            return Ok(bytes.into());
        }
        // `len` may be a lie, so memory is taken only as bytes arrive.
        let mut bytes = Vec::new();
        while bytes.len() < len {
            let part = self.rest_of_chunk(offset + bytes.len() as u64)?;
            bytes.extend_from_slice(&part[..part.len().min(len - bytes.len())]);
        }
        Ok(bytes.into())
    }

    /// A field that the writer aligned, so that it lies in one chunk.
    #[inline]
    pub fn field<const N: usize>(&self, offset: u64) -> Result<[u8; N], ImageError> {
        self.rest_of_chunk(offset)?.first_chunk().copied().ok_or(ImageError::Damaged)
    }

    #[inline]
    pub fn item<const N: usize>(&self, span: Span, index: u32) -> Result<[u8; N], ImageError> {
        self.field(u64::from(span.offset) + u64::from(index) * N as u64)
    }

    pub fn record(&self, offset: u32) -> Result<Cow<'_, [u8]>, ImageError> {
        let len = u32::from_le_bytes(self.field(offset.into())?);
        self.read(u64::from(offset) + 4, len as usize)
    }

    /// At least one byte.
    #[inline]
    pub fn rest_of_chunk(&self, offset: u64) -> Result<&[u8], ImageError> {
        if offset >= self.levels[0].len {
            return Err(ImageError::Damaged);
        }
        let index = offset / CHUNK as u64;
        let (mut slot, mut hashes, mut child) = (&self.top, &self.root[..], 0);
        let mut level = self.levels.len() - 1;
        let index_at = |level: usize| index >> (level as u32 * FAN_OUT.ilog2());
        loop {
            let chunk = match slot.get() {
                Some(chunk) => chunk,
                None => self.fetch(slot, level, index_at(level), &hashes.as_chunks().0[child])?,
            };
            if level == 0 {
                return Ok(&chunk.bytes[(offset % CHUNK as u64) as usize..]);
            }
            level -= 1;
            child = index_at(level) as usize % FAN_OUT;
            (slot, hashes) = (&chunk.children[child], &chunk.bytes);
        }
    }

    #[cold]
    fn fetch<'a>(
        &self,
        slot: &'a OnceLock<Box<Chunk>>,
        level: usize,
        index: u64,
        expected: &Digest,
    ) -> Result<&'a Chunk, ImageError> {
        let Level { offset, len } = self.levels[level];
        let start = index * CHUNK as u64;
        let mut bytes = vec![0; (len - start).min(CHUNK as u64) as usize].into_boxed_slice();
        self.storage.copy(offset + start, &mut bytes)?;
        if blake3::hash(&bytes).as_bytes() != expected {
            return Err(ImageError::Damaged);
        }
        let children = if level == 0 { 0 } else { bytes.len() / size_of::<Digest>() };
        let children = (0..children).map(|_| OnceLock::new()).collect();
        Ok(slot.get_or_init(|| Box::new(Chunk { bytes, children })))
    }

    pub fn check_all(&self) -> Result<(), ImageError> {
        (0..self.levels[0].len).step_by(CHUNK).try_for_each(|offset| self.rest_of_chunk(offset).map(drop))
    }
}
