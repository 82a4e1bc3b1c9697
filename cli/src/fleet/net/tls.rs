//! Joins rustls to ureq. ureq's own connector allows TLS 1.2 and cannot use a key that stays in a TPM.

use std::fmt;
use std::io::{self, Read, Write};
use std::sync::Arc;

use anyhow::Result;
use rustls::pki_types::ServerName;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ClientConfig, ClientConnection, StreamOwned};
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, Either, LazyBuffers, NextTimeout, Transport, TransportAdapter,
};

use super::url::bare_host;
use super::verifier::Verifier;
use super::{Roots, Url};

pub struct TlsConnector {
    server: Url,
    to_server: Arc<ClientConfig>,
    /// A proxy is not shown the endpoint's certificate.
    to_proxy: Arc<ClientConfig>,
}

pub struct TlsTransport {
    buffers: LazyBuffers,
    stream: StreamOwned<ClientConnection, TransportAdapter>,
}

impl TlsConnector {
    pub fn new(server: &Url, roots: &Roots, identity: Option<Arc<CertifiedKey>>) -> Result<Self> {
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but builds anywhere and runs nothing at start-up"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        // Plain HTTP must work on a machine without any roots.
        let verifier =
            if server.is_https() { Verifier::new(roots, &provider)? } else { Verifier::nobody(&provider) };
        let builder = ClientConfig::builder_with_provider(provider)
            .with_protocol_versions(&[&rustls::version::TLS13])?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier));
        let to_proxy = Arc::new(builder.clone().with_no_client_auth());
        let to_server = match identity {
            Some(key) => Arc::new(builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(key)))),
            None => to_proxy.clone(),
        };
        Ok(Self { server: server.clone(), to_server, to_proxy })
    }
}

impl<In: Transport> Connector<In> for TlsConnector {
    type Out = Either<In, TlsTransport>;

    fn connect(
        &self,
        details: &ConnectionDetails,
        chained: Option<In>,
    ) -> Result<Option<Self::Out>, ureq::Error> {
        let Some(transport) = chained else { return Ok(None) };
        if !details.needs_tls() {
            return Ok(Some(Either::A(transport)));
        }
        let config = if self.server.has_authority_of(details.uri) { &self.to_server } else { &self.to_proxy };
        let name = ServerName::try_from(bare_host(details.uri).to_owned()).map_err(io::Error::other)?;
        let mut connection = ClientConnection::new(config.clone(), name).map_err(io::Error::other)?;
        let mut socket = TransportAdapter::new(transport.boxed(), details.current_time.clone());
        socket.set_timeout(details.timeout);
        connection.complete_io(&mut socket)?;
        let buffers =
            LazyBuffers::new(details.config.input_buffer_size(), details.config.output_buffer_size());
        Ok(Some(Either::B(TlsTransport { buffers, stream: StreamOwned::new(connection, socket) })))
    }
}

impl Transport for TlsTransport {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), ureq::Error> {
        self.stream.sock.set_timeout(timeout);
        self.stream.write_all(&self.buffers.output()[..amount])?;
        Ok(self.stream.flush()?)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, ureq::Error> {
        self.stream.sock.set_timeout(timeout);
        let amount = self.stream.read(self.buffers.input_append_buf())?;
        self.buffers.input_appended(amount);
        Ok(amount > 0)
    }

    fn is_open(&mut self) -> bool {
        self.stream.sock.get_mut().is_open()
    }

    fn is_tls(&self) -> bool {
        true
    }
}

impl fmt::Debug for TlsConnector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("TlsConnector")
    }
}

impl fmt::Debug for TlsTransport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("TlsTransport")
    }
}
