use std::io;
use std::path::Path;

use cyberboar_compiler::policy::PolicyError;
use cyberboar_runtime::image::ImageError;
use cyberboar_runtime::{Fault, Verdict};

use crate::signing::{Expiry, SignatureError};
use crate::text::printable;

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error(transparent)]
    Invalid(#[from] PolicyError),
    #[error(transparent)]
    Image(#[from] ImageError),
    #[error("this is an image, and the YAML is needed; `inspect --source` prints it")]
    NotYaml,
    #[error(transparent)]
    Signature(#[from] SignatureError),
    #[error("the record of its accepted text is unusable, as {cause}; the user must run: {remedy}")]
    Unaccepted { cause: io::Error, remedy: String },
    #[error("its signature expired at {0}")]
    Expired(Expiry),
}

impl LoadError {
    pub(super) fn unless_expired(expiry: Expiry) -> Result<(), Self> {
        if expiry.has_passed() { Err(Self::Expired(expiry)) } else { Ok(()) }
    }

    /// The hook's answer while the policy at `path` is in this state.
    pub fn verdict(&self, path: &Path) -> Verdict {
        let fault = match self {
            Self::Signature(_) | Self::Image(ImageError::Unsigned | ImageError::Signature) => {
                Fault::PolicySignature
            }
            Self::Expired(_) | Self::Image(ImageError::Expired { .. }) => Fault::PolicyExpired,
            Self::Unreadable(_)
            | Self::Invalid(_)
            | Self::Image(_)
            | Self::NotYaml
            | Self::Unaccepted { .. } => Fault::NoPolicy,
        };
        let reason =
            format!("every call is blocked because the policy {} cannot be used: {self}", path.display());
        Verdict::fault(fault, printable(reason))
    }

    /// For people: the path, the problem, and the offending text where there is some.
    pub fn report(&self, path: &Path) -> String {
        let path = printable(path.display());
        match self {
            Self::Invalid(error) => format!("{path}: {}", error.render(&path)),
            _ => format!("{path}: {self}"),
        }
    }
}
