//! Where an image's bytes lie. They are only ever copied out, and trusted once the copy is hashed.

use std::fs::File;

use memmap2::MmapRaw;

use super::ImageError;

pub(super) enum Storage {
    Owned(Vec<u8>),
    Mapped(MmapRaw),
}

impl Storage {
    pub fn map(file: &File) -> Result<Self, ImageError> {
        Ok(Self::Mapped(memmap2::MmapOptions::new().map_raw_read_only(file)?))
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Owned(bytes) => bytes.len() as u64,
            Self::Mapped(map) => map.len() as u64,
        }
    }

    #[allow(unsafe_code)]
    pub fn copy(&self, offset: u64, into: &mut [u8]) -> Result<(), ImageError> {
        if offset + into.len() as u64 > self.len() {
            return Err(ImageError::Damaged);
        }
        let offset = offset as usize;
        match self {
            Self::Owned(bytes) => into.copy_from_slice(&bytes[offset..][..into.len()]),
            // SAFETY: the range lies inside the mapping, and no reference to it is made.
            Self::Mapped(map) => unsafe { map.as_ptr().add(offset).copy_to(into.as_mut_ptr(), into.len()) },
        }
        Ok(())
    }
}
