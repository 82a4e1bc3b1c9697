//! The permanent part of the format: the header and the shape of the hash tree.

use ed25519_dalek::Signature;

use crate::image::ImageError;
use crate::image::cursor::Cursor;

pub type Digest = [u8; 32];

/// No YAML file starts like this, and a transfer that rewrites line ends spoils it.
pub const MAGIC: [u8; 8] = *b"\x89CBOAR\r\n";
pub const HEADER_LEN: usize = 640;
/// The number of bytes under one hash of the tree.
pub const CHUNK: usize = 2048;
pub const MAX_SIGNATURE_FILE: usize = 256;
const MAX_NAME: usize = 64;
const FIELDS_START: usize = MAGIC.len() + Signature::BYTE_SIZE + size_of::<Digest>();
const SIGNATURE_DOMAIN: &[u8] = b"cyberboar.dev/image-signature/v1\n";

/// The fields that an image's digest, and so its signature, covers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub body_version: u32,
    pub body_len: u32,
    pub source_len: u32,
    /// Zero in an unsigned image.
    pub serial: u64,
    /// Seconds since 1970.
    pub expires: Option<i64>,
    /// The hash of the tree's top level.
    pub root: Digest,
    pub source_sha256: Digest,
    pub compiler_build: Digest,
    /// The hash of what a cache bound the image to, or zeros.
    pub binding: Digest,
    pub name: String,
    pub signature_file: Vec<u8>,
}

impl Header {
    /// `sign` is given the message to sign.
    ///
    /// # Panics
    /// If the name or the signature file is longer than its field.
    pub fn encode(&self, sign: impl FnOnce(&[u8]) -> Option<Signature>) -> Vec<u8> {
        assert!(self.name.len() <= MAX_NAME && self.signature_file.len() <= MAX_SIGNATURE_FILE);
        let mut fields = [
            &self.body_version.to_le_bytes()[..],
            &self.body_len.to_le_bytes(),
            &self.source_len.to_le_bytes(),
            &(self.name.len() as u16).to_le_bytes(),
            &(self.signature_file.len() as u16).to_le_bytes(),
            &self.serial.to_le_bytes(),
            &self.expires.unwrap_or(i64::MAX).to_le_bytes(),
            &self.root,
            &self.source_sha256,
            &self.compiler_build,
            &self.binding,
            self.name.as_bytes(),
            &self.signature_file,
        ]
        .concat();
        fields.resize(HEADER_LEN - FIELDS_START, 0);
        let digest = blake3::hash(&fields).into();
        let signature = sign(&Self::signed_message(&digest)).map_or([0; _], |signature| signature.to_bytes());
        [&MAGIC[..], &signature, &digest, &fields].concat()
    }

    /// Returns the fields, their checked digest and the unchecked signature.
    pub(crate) fn decode(bytes: &[u8; HEADER_LEN]) -> Result<(Self, Digest, Signature), ImageError> {
        let mut cursor = Cursor(&bytes[MAGIC.len()..]);
        let signature = cursor.array()?;
        let digest: Digest = cursor.array()?;
        if blake3::hash(cursor.0) != digest {
            return Err(ImageError::Damaged);
        }
        let (body_version, body_len, source_len) = (cursor.u32()?, cursor.u32()?, cursor.u32()?);
        let name_len = u16::from_le_bytes(cursor.array()?).into();
        let signature_file_len = u16::from_le_bytes(cursor.array()?).into();
        let header = Self {
            body_version,
            body_len,
            source_len,
            serial: cursor.u64()?,
            expires: Some(cursor.u64()?.cast_signed()).filter(|&expires| expires != i64::MAX),
            root: cursor.array()?,
            source_sha256: cursor.array()?,
            compiler_build: cursor.array()?,
            binding: cursor.array()?,
            name: cursor.text_of(name_len)?.to_owned(),
            signature_file: cursor.take(signature_file_len)?.to_vec(),
        };
        if header.serial == 0 && signature != [0; _] {
            return Err(ImageError::Damaged);
        }
        Ok((header, digest, Signature::from_bytes(&signature)))
    }

    pub(crate) fn signed_message(digest: &Digest) -> Vec<u8> {
        [SIGNATURE_DOMAIN, digest].concat()
    }
}

/// The length of each level of the tree: the payload, then the hashes of its chunks, and so on up to a
/// level of one chunk.
pub fn tree_levels(payload_len: u64) -> impl Iterator<Item = u64> {
    let chunk = CHUNK as u64;
    std::iter::successors(Some(payload_len), move |&len| {
        (len > chunk).then(|| len.div_ceil(chunk) * size_of::<Digest>() as u64)
    })
}
