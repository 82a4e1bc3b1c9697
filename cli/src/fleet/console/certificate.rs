//! The endpoint's client certificate. Its issuers are the console's business and are not validated.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use der::asn1::ObjectIdentifier;
use der::{Decode, Encode, pem};
use jiff::Timestamp;
use rustls::pki_types::CertificateDer;
use rustls::sign::CertifiedKey;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{BasicConstraints, ExtendedKeyUsage, SubjectAltName};

use super::key::EndpointKey;
use super::signatures::SKEW;

pub const MAX_CHAIN: usize = 16 << 10;
const MAX_BLOCKS: usize = 4;
const CLIENT_AUTH: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.6.1.5.5.7.3.2");

pub struct Certificate {
    chain: Vec<CertificateDer<'static>>,
    not_before: Timestamp,
    pub not_after: Timestamp,
}

impl Certificate {
    /// Checks a chain that the console has just issued.
    pub fn received(pem: &str, id: &str, key: &EndpointKey) -> Result<Self> {
        let check = || {
            let certificate = Self::decode(pem.as_bytes(), id, key)?;
            let Self { not_before, not_after, .. } = certificate;
            let begun = not_before.as_second() - SKEW <= Timestamp::now().as_second();
            ensure!(
                begun && !certificate.has_expired(),
                "it is valid from {not_before} to {not_after}, and not now"
            );
            Ok(certificate)
        };
        check().context("the certificate from the console")
    }

    /// Does not look at the clock.
    pub fn decode(pem: &[u8], id: &str, key: &EndpointKey) -> Result<Self> {
        ensure!(pem.len() <= MAX_CHAIN, "it is larger than {MAX_CHAIN} bytes");
        let blocks = str::from_utf8(pem)?.trim().split_inclusive("-----END CERTIFICATE-----");
        let chain = blocks.map(|block| match pem::decode_vec(block.trim().as_bytes()) {
            Ok(("CERTIFICATE", der)) => Ok(CertificateDer::from(der)),
            _ => Err(anyhow!("expected only PEM blocks labelled CERTIFICATE")),
        });
        let chain = chain.collect::<Result<Vec<_>>>()?;
        ensure!((1..=MAX_BLOCKS).contains(&chain.len()), "expected 1 to {MAX_BLOCKS} certificates");

        let leaf = x509_cert::Certificate::from_der(&chain[0]).context("it is malformed")?;
        let leaf = leaf.tbs_certificate();
        ensure!(leaf.subject_public_key_info().to_der()? == key.public.der(), "it is for another key");
        let names = leaf.get_extension::<SubjectAltName>()?.map(|(_, names)| names.0).unwrap_or_default();
        let uris = names.iter().filter_map(|name| match name {
            GeneralName::UniformResourceIdentifier(uri) => Some(uri.as_str()),
            _ => None,
        });
        ensure!(uris.eq([format!("urn:uuid:{id}")]), "its one URI must be urn:uuid:{id}");
        let uses = leaf.get_extension::<ExtendedKeyUsage>()?;
        ensure!(
            uses.is_some_and(|(_, uses)| uses.0.contains(&CLIENT_AUTH)),
            "it is not for client authentication"
        );
        let constraints = leaf.get_extension::<BasicConstraints>()?;
        ensure!(constraints.is_none_or(|(_, constraints)| !constraints.ca), "it is that of an authority");

        // "No expiry" is the last second of the year 9999, which is past jiff's range.
        let [not_before, not_after] = [leaf.validity().not_before, leaf.validity().not_after]
            .map(|time| Timestamp::try_from(time.to_system_time()).unwrap_or(Timestamp::MAX));
        Ok(Self { chain, not_before, not_after })
    }

    pub fn has_expired(&self) -> bool {
        Timestamp::now() >= self.not_after
    }

    pub fn is_due(&self) -> bool {
        Timestamp::now().as_second() >= self.not_before.as_second().midpoint(self.not_after.as_second())
    }

    pub fn with_key(&self, key: &EndpointKey) -> CertifiedKey {
        CertifiedKey::new(self.chain.clone(), Arc::new(key.clone()))
    }
}
