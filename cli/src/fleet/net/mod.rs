//! HTTP for the fleet commands: TLS 1.3, no redirects, and a limit on every answer's size and time.

mod proxy;
mod refusal;
mod tls;
mod url;
mod verifier;

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use rustls::sign::CertifiedKey;
use ureq::Agent;
use ureq::http::{HeaderMap, Method, Request};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{ConnectProxyConnector, Connector, TcpConnector};

pub use refusal::Refusal;
pub use url::Url;
pub use verifier::Roots;

use crate::VERSION;

const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_ERROR_BODY: u64 = 4096;

/// Where bundles and images come from: a static site, or the console.
pub trait Server {
    /// The body of a 200 answer. Any other status is a [`Refusal`].
    fn get(&self, path: &str, limit: usize) -> Result<Vec<u8>>;
}

/// Talks to one server.
pub struct Client {
    pub base: Url,
    agent: Agent,
}

/// An answer with a 2xx status.
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Client {
    pub fn new(base: &Url, roots: &Roots, identity: Option<Arc<CertifiedKey>>) -> Result<Self> {
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(TIMEOUT))
            .user_agent(format!("cyberboar/{VERSION}"))
            .proxy(proxy::for_url(base)?)
            .build();
        let connector = ConnectProxyConnector::default()
            .chain(TcpConnector::default())
            .chain(tls::TlsConnector::new(base, roots, identity)?);
        Ok(Self {
            base: base.clone(),
            agent: Agent::with_parts(config, connector, DefaultResolver::default()),
        })
    }

    /// Posts `body`, or without one gets. `path` is added to the base URL.
    pub fn send(&self, path: &str, headers: HeaderMap, body: Option<&[u8]>, limit: usize) -> Result<Answer> {
        let url = format!("{}{path}", self.base);
        let method = if body.is_some() { Method::POST } else { Method::GET };
        let exchange = || {
            let mut request = Request::builder().method(&method).uri(&url).body(())?;
            *request.headers_mut() = headers;
            let response = match body {
                Some(body) => self.agent.run(request.map(|()| body)),
                None => self.agent.run(request),
            };
            let (head, content) = response.map_err(describe)?.into_parts();
            let (status, mut body) = (head.status.as_u16(), Vec::new());
            if !head.status.is_success() {
                // The status says enough if the explanation is cut off.
                _ = content.into_reader().take(MAX_ERROR_BODY).read_to_end(&mut body);
                return Err(Refusal::new(status, &head.headers, &body).into());
            }
            let read = content.into_reader().take(limit as u64 + 1).read_to_end(&mut body);
            read.map_err(|error| describe(error.into()))?;
            ensure!(body.len() <= limit, "the answer is larger than {limit} bytes");
            Ok(Answer { status, headers: head.headers, body })
        };
        exchange().with_context(|| format!("{method} {url}"))
    }
}

impl Server for Client {
    fn get(&self, path: &str, limit: usize) -> Result<Vec<u8>> {
        self.send(path, HeaderMap::new(), None, limit)?.expect(200)
    }
}

impl Answer {
    pub fn expect(self, status: u16) -> Result<Vec<u8>> {
        ensure!(self.status == status, "the server answered {}, not {status}", self.status);
        Ok(self.body)
    }
}

fn describe(error: ureq::Error) -> anyhow::Error {
    match error {
        ureq::Error::Timeout(_) => anyhow!("no complete answer within {} s", TIMEOUT.as_secs()),
        ureq::Error::Io(error) => match error.get_ref().and_then(|cause| cause.downcast_ref()) {
            Some(rustls::Error::InvalidCertificate(rustls::CertificateError::UnknownIssuer)) => {
                anyhow!("the server's certificate is from an unknown authority; name a private one with --ca")
            }
            Some(
                rustls::Error::PeerIncompatible(_)
                | rustls::Error::AlertReceived(rustls::AlertDescription::ProtocolVersion),
            ) => anyhow!("the server does not speak TLS 1.3: {error}"),
            _ => error.into(),
        },
        error => error.into(),
    }
}
