//! ECDSA P-256 keys: the endpoint's own, and the console's public one.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use der::Encode;
use der::asn1::UintRef;
use der::pem::{self, LineEnding};
use ring::rand::SystemRandom;
use ring::signature::{
    ECDSA_P256_SHA256_FIXED, ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair, KeyPair, UnparsedPublicKey,
};
use rustls::sign::{Signer, SigningKey};
use rustls::{SignatureAlgorithm, SignatureScheme};
use sha2::{Digest, Sha256};

use super::tpm::TpmKey;
use crate::signing::keys;
use crate::text::{excerpt, hex};

/// The canonical SubjectPublicKeyInfo of a P-256 key, up to its uncompressed point.
const SPKI_PREFIX: &[u8] =
    b"\x30\x59\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07\x03\x42\x00";
const FILE_LABEL: &str = "PRIVATE KEY";
const TPM_LABEL: &str = "TSS2 PRIVATE KEY";

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PublicKey {
    point: [u8; 65],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Store {
    Tpm,
    /// The key store of Windows.
    Os,
    File,
}

#[derive(Clone)]
pub struct EndpointKey {
    secret: Arc<Secret>,
    pub public: PublicKey,
}

enum Secret {
    File(Box<EcdsaKeyPair>),
    Tpm(TpmKey),
}

impl PublicKey {
    pub fn read(path: &Path) -> Result<Self> {
        let decode = |text: &str| match pem::decode_vec(text.as_bytes()) {
            Ok(("PUBLIC KEY", der)) => Self::from_der(&der),
            _ => None,
        };
        keys::read(path, "PUBLIC KEY", "P-256", decode)
            .with_context(|| format!("console key {}", path.display()))
    }

    pub(super) fn from_base64(text: &str) -> Result<Self> {
        BASE64_STANDARD
            .decode(text)
            .ok()
            .and_then(|der| Self::from_der(&der))
            .context("not a P-256 public key")
    }

    fn from_der(der: &[u8]) -> Option<Self> {
        Self::from_point(der.strip_prefix(SPKI_PREFIX)?)
    }

    fn from_point(point: &[u8]) -> Option<Self> {
        point.try_into().ok().filter(|_| point[0] == 4).map(|point| Self { point })
    }

    pub(super) fn der(&self) -> Vec<u8> {
        [SPKI_PREFIX, &self.point].concat()
    }

    pub(super) fn base64(&self) -> String {
        BASE64_STANDARD.encode(self.der())
    }

    pub(super) fn id(&self) -> String {
        hex(&Sha256::digest(self.der()))
    }

    pub(super) fn verifies(&self, message: &[u8], signature: &[u8]) -> bool {
        UnparsedPublicKey::new(&ECDSA_P256_SHA256_FIXED, &self.point).verify(message, signature).is_ok()
    }
}

impl Store {
    /// Makes a key, and gives the text of its file.
    pub(super) fn generate(self) -> Result<String> {
        let (label, der) = match self {
            Self::Tpm => (TPM_LABEL, TpmKey::generate()?),
            Self::Os => bail!("the OS key store exists only on Windows"),
            Self::File => {
                let der =
                    EcdsaKeyPair::generate_pkcs8(&ECDSA_P256_SHA256_FIXED_SIGNING, &SystemRandom::new());
                (FILE_LABEL, der.map_err(|_| anyhow!("no randomness"))?.as_ref().to_vec())
            }
        };
        pem::encode_string(label, LineEnding::LF, &der).map_err(|error| anyhow!("{error}"))
    }
}

impl fmt::Display for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tpm => "the TPM",
            Self::Os => "the OS key store",
            Self::File => "a file",
        })
    }
}

impl EndpointKey {
    pub fn decode(file: &[u8]) -> Result<Self> {
        let (label, der) = pem::decode_vec(file.trim_ascii()).map_err(|_| anyhow!("not one PEM block"))?;
        let secret = match label {
            FILE_LABEL => {
                let pair =
                    EcdsaKeyPair::from_pkcs8(&ECDSA_P256_SHA256_FIXED_SIGNING, &der, &SystemRandom::new());
                Secret::File(Box::new(pair.map_err(|_| anyhow!("not an intact P-256 key"))?))
            }
            TPM_LABEL => Secret::Tpm(TpmKey::decode(&der)?),
            other => bail!("this system has no store for a key labelled {}", excerpt(other)),
        };
        let point = match &secret {
            Secret::File(pair) => pair.public_key().as_ref(),
            Secret::Tpm(key) => &key.point,
        };
        Ok(Self {
            public: PublicKey::from_point(point).context("not a P-256 key")?,
            secret: Arc::new(secret),
        })
    }

    pub fn store(&self) -> Store {
        match *self.secret {
            Secret::File(_) => Store::File,
            Secret::Tpm(_) => Store::Tpm,
        }
    }

    /// Fails if the key cannot be used, as when its TPM is gone or has been cleared.
    pub fn check_store(&self) -> Result<()> {
        ensure!(self.public.verifies(b"", &self.sign(b"")?), "the endpoint key makes bad signatures");
        Ok(())
    }

    /// r and s, 32 bytes each.
    pub fn sign(&self, message: &[u8]) -> Result<Vec<u8>> {
        match &*self.secret {
            Secret::File(pair) => Ok(pair
                .sign(&SystemRandom::new(), message)
                .map_err(|_| anyhow!("no randomness"))?
                .as_ref()
                .into()),
            Secret::Tpm(key) => key.sign(&Sha256::digest(message)),
        }
    }

    fn sign_der(&self, message: &[u8]) -> Result<Vec<u8>> {
        let signature = self.sign(message)?;
        Ok([UintRef::new(&signature[..32])?, UintRef::new(&signature[32..])?].to_der()?)
    }
}

impl SigningKey for EndpointKey {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        offered.contains(&self.scheme()).then(|| Box::new(self.clone()) as _)
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        SignatureAlgorithm::ECDSA
    }
}

impl Signer for EndpointKey {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, rustls::Error> {
        self.sign_der(message).map_err(|error| rustls::Error::General(format!("{error:#}")))
    }

    fn scheme(&self) -> SignatureScheme {
        SignatureScheme::ECDSA_NISTP256_SHA256
    }
}

impl fmt::Debug for EndpointKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a key in {}", self.store())
    }
}
