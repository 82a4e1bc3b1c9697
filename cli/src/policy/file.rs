//! A policy on disk, in either of its forms.

use std::fs::Metadata;
use std::path::Path;

use cyberboar_compiler::{Compiled, compile, yaml};
use cyberboar_runtime::image::{Envelope, ImageError};
use sha2::{Digest, Sha256};

use super::LoadError;
use crate::files::Regular;

pub enum PolicyFile {
    Yaml(Source),
    Image(Envelope),
}

pub struct Source {
    pub bytes: Vec<u8>,
    pub metadata: Metadata,
}

/// People review such a file as text, so it is never read as an image.
pub fn is_named_yaml(path: &Path) -> bool {
    let name = path.as_os_str().as_encoded_bytes();
    let ends_in = |suffix: &str| {
        name[name.len().saturating_sub(suffix.len())..].eq_ignore_ascii_case(suffix.as_bytes())
    };
    ends_in(".yaml") || ends_in(".yml")
}

impl PolicyFile {
    pub fn open(path: &Path) -> Result<Self, LoadError> {
        let opened = Regular::open(path)?;
        if !is_named_yaml(path) {
            match Envelope::from_file(&opened.file) {
                Err(ImageError::NotAnImage)
                    if path.extension().is_none_or(|extension| extension != "img") => {}
                envelope => return Ok(Self::Image(envelope?)),
            }
        }
        let bytes = opened.read(yaml::MAX_SIZE)?;
        Ok(Self::Yaml(Source { bytes, metadata: opened.metadata }))
    }

    /// For an image, compiles the source that it carries.
    pub fn compile_either(path: &Path) -> Result<Compiled, LoadError> {
        match Self::open(path)? {
            Self::Yaml(source) => source.compile(),
            Self::Image(envelope) => Ok(compile(&envelope.source()?)?),
        }
    }

    pub fn compile(path: &Path) -> Result<Compiled, LoadError> {
        match Self::open(path)? {
            Self::Yaml(source) => source.compile(),
            Self::Image(_) => Err(LoadError::NotYaml),
        }
    }
}

impl Source {
    /// Not for an ordinary call: asking which instructions SHA-256 may use is slow in a virtual machine.
    pub fn sha256(&self) -> [u8; 32] {
        Sha256::digest(&self.bytes).into()
    }
    pub fn compile(&self) -> Result<Compiled, LoadError> {
        Ok(compile(&self.bytes)?)
    }
}
