//! Images of unsigned policies, kept in the state directory.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf, absolute};

use cyberboar_compiler::{BUILD_ID, Compiled};
use cyberboar_runtime::image::{Envelope, Image};

use super::Source;
use crate::files::{self, Regular, Staged};
use crate::process;
use crate::text::hex;

pub struct Cache {
    state: PathBuf,
    pub(super) writable: bool,
    is_gated: bool,
}

/// The place of one policy's image. Trouble with it costs time and nothing else.
pub struct Entry {
    path: PathBuf,
    /// Nobody can know it before the policy is on this disk, so an image cannot be shipped to match it.
    binding: Vec<u8>,
    writable: bool,
}

impl Cache {
    pub fn writable(state: &Path) -> Self {
        Self { state: state.into(), writable: true, is_gated: true }
    }

    pub fn read_only(state: &Path) -> Self {
        Self { writable: false, ..Self::writable(state) }
    }

    /// For a question about a file as it stands, whether or not it has been accepted.
    pub fn ungated(state: &Path) -> Self {
        Self { is_gated: false, ..Self::read_only(state) }
    }

    /// The state directory, if what was accepted there counts.
    pub(super) fn gate(&self) -> Option<&Path> {
        self.is_gated.then_some(&self.state)
    }

    pub(super) fn entry(&self, policy: &Path, source: &Source) -> Option<Entry> {
        let name = hex(&blake3::hash(absolute(policy).ok()?.as_os_str().as_encoded_bytes()).as_bytes()[..16])
            + super::IMAGE;
        let file = &source.metadata;
        let numbers =
            [file.dev(), file.ino(), file.ctime() as u64, file.ctime_nsec() as u64].map(u64::to_le_bytes);
        let binding = [blake3::hash(&source.bytes).as_bytes(), &BUILD_ID, numbers.as_flattened()].concat();
        Some(Entry { path: self.state.join("images").join(name), binding, writable: self.writable })
    }
}

impl Entry {
    pub fn load(&self) -> Option<Image> {
        // Another user of this machine could work out the binding.
        let opened =
            Regular::open(&self.path).ok().filter(|opened| opened.metadata.uid() == process::user())?;
        let envelope = Envelope::from_file(&opened.file).ok()?;
        envelope.is_bound_to(&self.binding).then(|| envelope.load_unverified().ok())?
    }

    pub fn store(&self, compiled: &Compiled) {
        if self.writable {
            _ = self.write(&compiled.bound_image(&self.binding));
        }
    }

    fn write(&self, image: &[u8]) -> io::Result<()> {
        self.path.parent().map_or(Ok(()), files::create_private_directory)?;
        Staged::unsynced(&self.path, image, files::PRIVATE)?.replace()
    }
}
