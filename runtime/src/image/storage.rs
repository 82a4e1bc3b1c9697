//! Where an image's bytes lie. They are only ever copied out, and trusted once the copy is hashed.

use std::fs::File;
use std::os::unix::fs::FileExt;

use memmap2::{MmapOptions, MmapRaw};

use super::ImageError;

/// Up to this size, one read costs less than a mapping and its page faults.
const SMALL: u64 = 8 << 10;

pub(super) enum Storage {
    Owned(Vec<u8>),
    Mapped(MmapRaw),
}

impl Storage {
    pub fn of_file(file: &File) -> Result<Self, ImageError> {
        let len = file.metadata()?.len();
        if len <= SMALL {
            let mut bytes = vec![0; len as usize];
            file.read_exact_at(&mut bytes, 0)?;
            return Ok(Self::Owned(bytes));
        }
        let len = len.try_into().map_err(|_| ImageError::NotAnImage)?;
        Ok(Self::Mapped(MmapOptions::new().len(len).map_raw_read_only(file)?))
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
            // SAFETY: the range lies inside the mapping, and no reference to it is made, so a
            // concurrent write can only spoil the copy, which then fails its hash.
            Self::Mapped(map) => unsafe { map.as_ptr().add(offset).copy_to(into.as_mut_ptr(), into.len()) },
        }
        Ok(())
    }
}
