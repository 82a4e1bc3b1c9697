//! Checked reading of little-endian fields.

use super::ImageError;

/// The bytes not yet read.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn take(&mut self, len: usize) -> Result<&'a [u8], ImageError> {
        self.0.split_off(..len).ok_or(ImageError::Damaged)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], ImageError> {
        self.take(N)?.try_into().map_err(|_| ImageError::Damaged)
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub fn u8(&mut self) -> Result<u8, ImageError> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, ImageError> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Result<u64, ImageError> {
        self.array().map(u64::from_le_bytes)
    }

    pub fn record(&mut self) -> Result<Self, ImageError> {
        let len = self.u32()?;
        self.take(len as usize).map(Self)
    }

    /// A record that holds UTF-8.
    pub fn text(&mut self) -> Result<&'a str, ImageError> {
        let len = self.u32()?;
        self.text_of(len as usize)
    }

    /// Reads items until no byte is left.
    pub fn items<T>(
        mut self,
        read: impl Fn(&mut Self) -> Result<T, ImageError>,
    ) -> Result<Vec<T>, ImageError> {
        std::iter::from_fn(|| (!self.is_empty()).then(|| read(&mut self))).collect()
    }

    pub fn text_of(&mut self, len: usize) -> Result<&'a str, ImageError> {
        str::from_utf8(self.take(len)?).map_err(|_| ImageError::Damaged)
    }
}
