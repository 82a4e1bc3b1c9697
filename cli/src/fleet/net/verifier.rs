//! Which server certificates are trusted.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use der::Decode;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{DigitallySignedStruct, Error, PeerIncompatible, RootCertStore, SignatureScheme};

use crate::files;

const MAX_FILE: usize = 1 << 20;

/// Files are read for each round, so that a service picks up new roots.
pub enum Roots {
    System,
    File(PathBuf),
    /// Any certificate is accepted.
    Unchecked,
}

#[derive(Debug)]
pub struct Verifier {
    trusted: Option<(RootCertStore, Vec<CertificateDer<'static>>)>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Roots {
    pub fn file(path: &Path) -> Result<Self> {
        read(path)?;
        Ok(Self::File(path.into()))
    }
}

impl Verifier {
    pub fn new(roots: &Roots, provider: &Arc<CryptoProvider>) -> Result<Self> {
        let certificates = match roots {
            Roots::System => system()?,
            Roots::File(path) => read(path)?,
            Roots::Unchecked => return Ok(Self { trusted: None, ..Self::nobody(provider) }),
        };
        let mut store = RootCertStore::empty();
        store.add_parsable_certificates(certificates.iter().cloned());
        ensure!(!store.is_empty(), "no usable root certificate was found; name some with --ca");
        Ok(Self { trusted: Some((store, certificates)), ..Self::nobody(provider) })
    }

    pub fn nobody(provider: &Arc<CryptoProvider>) -> Self {
        let trusted = Some((RootCertStore::empty(), Vec::new()));
        Self { trusted, algorithms: provider.signature_verification_algorithms }
    }
}

fn read(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let read = || {
        let bytes = files::read(path, MAX_FILE)?;
        let pem = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let certificates = CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>();
        let certificates = certificates.map_err(|_| anyhow!("a PEM block in it is damaged"))?;
        ensure!(!certificates.is_empty(), "expected PEM blocks labelled CERTIFICATE, in UTF-8");
        Ok(certificates)
    };
    read().with_context(|| format!("root certificates {}", path.display()))
}

#[cfg(not(target_os = "macos"))]
fn system() -> Result<Vec<CertificateDer<'static>>> {
    Ok(rustls_native_certs::load_native_certs().certs)
}

/// The keychain would need the Security framework, which every hook call would then have to load.
#[cfg(target_os = "macos")]
fn system() -> Result<Vec<CertificateDer<'static>>> {
    read(Path::new("/etc/ssl/cert.pem"))
}

fn is_current(certificate: &CertificateDer<'_>, now: UnixTime) -> bool {
    x509_cert::Certificate::from_der(certificate).is_ok_and(|certificate| {
        let validity = certificate.tbs_certificate().validity();
        let [start, end] =
            [validity.not_before, validity.not_after].map(|time| time.to_unix_duration().as_secs());
        (start..=end).contains(&now.as_secs())
    })
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if let Some((store, certificates)) = &self.trusted {
            let parsed = ParsedCertificate::try_from(leaf)?;
            // A certificate that is itself trusted needs no chain. `openssl req -x509` marks it as an
            // authority, which a chain's leaf may not be.
            if !(certificates.contains(leaf) && is_current(leaf, now)) {
                verify_server_cert_signed_by_trust_anchor(
                    &parsed,
                    store,
                    intermediates,
                    now,
                    self.algorithms.all,
                )?;
            }
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Err(PeerIncompatible::Tls12NotOffered.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
