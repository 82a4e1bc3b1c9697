//! Compiles a YAML policy into an image.
//!
//! [`compile`] does all the work; the [`Compiled`] policy then yields an image in any of its forms.

mod advisory;
mod body;
pub mod compare;
mod language;
pub mod packs;
pub mod pattern;
pub mod policy;
mod seal;
pub mod yaml;

use cyberboar_runtime::image::format::Digest;
use cyberboar_runtime::image::{Envelope, Image};
use sha2::{Digest as _, Sha256};

pub use advisory::{Advisory, Flaw};
use policy::{Policy, PolicyError};
pub use seal::{Signing, SigningError};

/// Changes whenever the source of the compiler or the runtime does.
pub const BUILD_ID: Digest = *include_bytes!(concat!(env!("OUT_DIR"), "/build-id"));

/// A valid policy with its tables built.
#[derive(Clone, Debug)]
pub struct Compiled {
    policy: Policy,
    source: Vec<u8>,
    source_sha256: Digest,
    body: Vec<u8>,
}

/// Compiles the exact bytes of a policy file. The same bytes and [`BUILD_ID`] give the same images.
pub fn compile(source: &[u8]) -> Result<Compiled, PolicyError> {
    let policy = Policy::parse(source)?;
    let body = body::build(&policy).map_err(|bad| match bad.rule {
        Some(rule) => PolicyError::pattern(source, rule, bad.message),
        None => {
            PolicyError(yaml::Error::new(yaml::Code::Pattern, &bad.message).with_path("spec.packs.custom"))
        }
    })?;
    Ok(Compiled { policy, source: source.to_vec(), source_sha256: Sha256::digest(source).into(), body })
}

impl Compiled {
    pub fn name(&self) -> &str {
        &self.policy.name
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    pub fn source_sha256(&self) -> &Digest {
        &self.source_sha256
    }

    pub fn source(&self) -> &[u8] {
        &self.source
    }

    /// Rules that decide nothing, in the order `check` prints them.
    pub fn advisories(&self) -> Vec<Advisory> {
        advisory::find(&self.policy)
    }

    /// The image of the policy as `amend` leaves it, if that compiles. It carries the unchanged source.
    pub fn load_amended(&self, amend: impl FnOnce(&mut Policy)) -> Option<Image> {
        let mut amended = self.clone();
        amend(&mut amended.policy);
        amended.body = body::build(&amended.policy).ok()?;
        Some(amended.load())
    }

    /// The image in memory, ready to judge with.
    pub fn load(&self) -> Image {
        Envelope::from_bytes(self.unsigned_image())
            .and_then(Envelope::load_unverified)
            .expect("the runtime reads what its compiler writes")
    }
}
