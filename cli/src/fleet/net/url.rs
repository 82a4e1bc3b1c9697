//! A server's address. Errors never repeat it, since it may hold a password.

use std::fmt;
use std::net::IpAddr;

use anyhow::{Context, Result, ensure};
use ureq::http::Uri;

/// Without credentials, query or fragment.
#[derive(Clone, PartialEq, Eq)]
pub struct Url {
    text: String,
    uri: Uri,
}

impl Url {
    /// An `https` URL to which paths are added. One final slash is dropped.
    pub fn base(text: &str) -> Result<Self> {
        let url = Self::parse(text.strip_suffix('/').unwrap_or(text))?;
        ensure!(url.is_https(), "the URL must start with https://");
        Ok(url)
    }

    /// Also takes `http`, for traffic that stays on this machine.
    pub fn https_or_local(text: &str) -> Result<Self> {
        let url = Self::parse(text)?;
        let local = url.host() == "localhost" || url.host().parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        ensure!(
            url.is_https() || (local && url.uri.scheme_str() == Some("http")),
            "the URL must start with https://, unless its host is localhost or a loopback address"
        );
        Ok(url)
    }

    fn parse(text: &str) -> Result<Self> {
        ensure!(!text.contains(['?', '#']), "the URL must have no query or fragment");
        let malformed = "expected a URL such as https://example.com";
        let uri: Uri = text.parse().ok().context(malformed)?;
        let authority =
            uri.authority().filter(|authority| !authority.host().is_empty()).context(malformed)?;
        ensure!(!authority.as_str().contains('@'), "the URL must have no user or password");
        ensure!(authority.as_str() == authority.host() || uri.port().is_some(), "the URL's port is invalid");
        Ok(Self { text: text.into(), uri })
    }

    pub fn is_https(&self) -> bool {
        self.uri.scheme_str() == Some("https")
    }

    pub fn host(&self) -> &str {
        bare_host(&self.uri)
    }

    pub fn port(&self) -> u16 {
        self.uri.port_u16().unwrap_or(443)
    }

    /// As it is sent, and empty if the URL has none.
    pub fn path(&self) -> &str {
        if self.uri.path() == "/" && !self.text.ends_with('/') { "" } else { self.uri.path() }
    }

    pub(super) fn has_authority_of(&self, uri: &Uri) -> bool {
        self.uri.authority() == uri.authority()
    }
}

/// Without the brackets of an IPv6 address.
pub(super) fn bare_host(uri: &Uri) -> &str {
    uri.host().unwrap_or_default().trim_matches(['[', ']'])
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
