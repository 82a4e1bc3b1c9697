//! The part of an image that every release can read.

use std::fs::File;
use std::ops::Deref;

use ed25519_dalek::{Signature, VerifyingKey};

use super::format::{BODY_VERSION, Digest, HEADER_LEN, Header, MAGIC};
use super::storage::Storage;
use super::tree::Tree;
use super::{Image, ImageError};

/// An opened image whose header is undamaged. Nothing says yet who wrote it.
pub struct Envelope {
    pub(super) header: Box<Header>,
    digest: Digest,
    signature: Signature,
    pub(super) tree: Tree,
}

/// Proof that an image bears a key's signature and had not expired.
pub struct Verified(Envelope);

/// The size of one part of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SectionSize {
    pub name: &'static str,
    pub bytes: u64,
}

impl Envelope {
    /// Checks only the header; the rest is checked as it is used. A large file is mapped, so a look-up
    /// raises `SIGBUS` if someone has truncated it since.
    /// A file that is no image gives [`ImageError::NotAnImage`], and its position is unchanged.
    pub fn from_file(file: &File) -> Result<Self, ImageError> {
        Self::open(Storage::of_file(file)?)
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, ImageError> {
        Self::open(Storage::Owned(bytes))
    }

    fn open(storage: Storage) -> Result<Self, ImageError> {
        let mut bytes = [0; HEADER_LEN];
        storage.copy(0, &mut bytes[..storage.len().min(HEADER_LEN as u64) as usize])?;
        if !bytes.starts_with(&MAGIC) {
            return Err(ImageError::NotAnImage);
        }
        let (header, digest, signature) = Header::decode(&bytes)?;
        let payload_len = u64::from(header.body_len) + u64::from(header.source_len);
        let tree = Tree::new(storage, payload_len, header.root)?;
        Ok(Self { header: header.into(), digest, signature, tree })
    }

    /// Checks the image's signature, then its expiry against `now`, in seconds since 1970.
    pub fn verify(self, key: &VerifyingKey, now: i64) -> Result<Verified, ImageError> {
        if self.serial().is_none() {
            return Err(ImageError::Unsigned);
        }
        key.verify_strict(&Header::signed_message(&self.digest), &self.signature)
            .map_err(|_| ImageError::Signature)?;
        match self.header.expires {
            Some(expires) if now >= expires => Err(ImageError::Expired { expires }),
            _ => Ok(Verified(self)),
        }
    }

    /// Trusts the image whoever wrote it. Damage is still detected.
    pub fn load_unverified(self) -> Result<Image, ImageError> {
        Image::load(self)
    }

    /// Whether this release can load the body. If not, compile [`source`](Self::source) instead.
    pub fn has_known_body(&self) -> bool {
        self.header.body_version == BODY_VERSION
    }

    pub fn body_version(&self) -> u32 {
        self.header.body_version
    }

    /// The policy's `metadata.name`.
    pub fn name(&self) -> &str {
        &self.header.name
    }

    /// The policy file's exact bytes.
    pub fn source(&self) -> Result<Vec<u8>, ImageError> {
        Ok(self.tree.read(self.header.body_len.into(), self.header.source_len as usize)?.into_owned())
    }

    /// Whether the policy file had exactly these bytes.
    pub fn has_source(&self, bytes: &[u8]) -> bool {
        bytes.len() == self.header.source_len as usize && self.source().is_ok_and(|source| source == bytes)
    }

    /// As the compiler recorded it; the source is not read.
    pub fn source_sha256(&self) -> &Digest {
        &self.header.source_sha256
    }

    /// The policy's `.sig` file, if the image is signed.
    pub fn signature_file(&self) -> Option<&[u8]> {
        self.serial().map(|_| &self.header.signature_file[..])
    }

    /// `None` if the image is unsigned.
    pub fn serial(&self) -> Option<u64> {
        Some(self.header.serial).filter(|&serial| serial != 0)
    }

    /// In seconds since 1970; `None` is never.
    pub fn expires(&self) -> Option<i64> {
        self.header.expires
    }

    /// The BLAKE3 hash that is signed. It stands for every byte but the signature's.
    pub fn digest(&self) -> &Digest {
        &self.digest
    }

    /// The build of the compiler that wrote the image.
    pub fn compiler_build(&self) -> &Digest {
        &self.header.compiler_build
    }

    /// Whether the image was written for a cache with exactly this binding.
    pub fn is_bound_to(&self, binding: &[u8]) -> bool {
        blake3::hash(binding) == self.header.binding
    }

    /// The parts of the file, in order. [`Image::sections`] divides the body further.
    pub fn sections(&self) -> [SectionSize; 4] {
        [
            ("header", HEADER_LEN as u64),
            ("hash tree", self.tree.hashes_len()),
            ("body", self.header.body_len.into()),
            ("source", self.header.source_len.into()),
        ]
        .map(|(name, bytes)| SectionSize { name, bytes })
    }

    /// Checks every byte against the tree now, rather than on first use. The file is not read afterwards.
    pub fn check_all(&self) -> Result<(), ImageError> {
        self.tree.check_all()
    }
}

impl Verified {
    pub fn load(self) -> Result<Image, ImageError> {
        Image::load(self.0)
    }
}

impl Deref for Verified {
    type Target = Envelope;

    fn deref(&self) -> &Envelope {
        &self.0
    }
}
