//! A small HTTP/1.1 server on loopback, which can misbehave on request.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, thread};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::PrivateKeyDer;
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig, ServerConnection, StreamOwned};

pub type Authority = CertifiedIssuer<'static, KeyPair>;

pub struct Request {
    pub method: String,
    pub target: String,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    /// The client's certificate, which chains to the authority for clients.
    pub certificate: Option<Vec<u8>>,
}

#[derive(Clone, Default)]
pub struct Reply {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: Vec<u8>,
    /// Hang up this many bytes before the end.
    pub cut: usize,
}

pub struct Server {
    pub url: String,
    /// The PEM certificate of the authority that vouches for it.
    pub root: String,
}

impl Request {
    /// `None` unless there is exactly one.
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut values = self.headers.iter().filter(|(key, _)| key.eq_ignore_ascii_case(name));
        values.next().filter(|_| values.next().is_none()).map(|(_, value)| value.as_str())
    }
}

impl Reply {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status, body: body.into(), ..Self::default() }
    }

    pub fn file(root: &Path, request: &Request) -> Self {
        fs::read(root.join(&request.target[1..])).map_or(Self::new(404, ""), |body| Self::new(200, body))
    }

    pub fn with(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }
}

pub fn authority(name: &str) -> Authority {
    let mut params = CertificateParams::default();
    params.distinguished_name.push(DnType::CommonName, name);
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
}

impl Server {
    /// With `clients`, it asks for a certificate in every handshake.
    pub fn tls(
        clients: Option<&Authority>,
        handler: impl Fn(&Request) -> Reply + Send + Sync + 'static,
    ) -> Self {
        let (root, key) = (authority("servers"), KeyPair::generate().unwrap());
        let leaf = CertificateParams::new(["127.0.0.1".into()]).unwrap().signed_by(&key, &root).unwrap();
        #[allow(deprecated, reason = "the provider that the endpoint uses")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let builder = ServerConfig::builder_with_provider(provider.clone())
            .with_safe_default_protocol_versions()
            .unwrap();
        let builder = match clients {
            None => builder.with_no_client_auth(),
            Some(clients) => {
                let mut roots = RootCertStore::empty();
                roots.add(clients.der().clone()).unwrap();
                let verifier = WebPkiClientVerifier::builder_with_provider(roots.into(), provider)
                    .allow_unauthenticated();
                builder.with_client_cert_verifier(verifier.build().unwrap())
            }
        };
        let key = PrivateKeyDer::try_from(key.serialize_der()).unwrap();
        let config = Arc::new(builder.with_single_cert(vec![leaf.der().clone()], key).unwrap());
        let port = listen(move |mut socket| {
            let mut connection = ServerConnection::new(config.clone()).unwrap();
            connection.complete_io(&mut socket)?;
            let certificate = connection.peer_certificates().map(|chain| chain[0].to_vec());
            converse(StreamOwned::new(connection, socket), certificate, &handler)
        });
        Self { url: format!("https://127.0.0.1:{port}"), root: root.pem() }
    }

    /// A static site.
    pub fn files(root: PathBuf) -> Self {
        Self::tls(None, move |request| Reply::file(&root, request))
    }

    pub fn plain(handler: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> String {
        format!("http://127.0.0.1:{}", listen(move |socket| converse(socket, None, &handler)))
    }
}

/// Serves each connection on a thread of its own, until the process ends. Gives the port.
pub fn listen(serve: impl Fn(std::net::TcpStream) -> io::Result<()> + Send + Sync + 'static) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, serve) = (listener.local_addr().unwrap().port(), Arc::new(serve));
    thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let serve = serve.clone();
            thread::spawn(move || socket.set_nodelay(true).and_then(|()| serve(socket)));
        }
    });
    port
}

pub fn read_request(stream: &mut impl BufRead) -> io::Result<Request> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        if stream.read_until(b'\n', &mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let mut headers = [httparse::EMPTY_HEADER; 32];
    let mut parsed = httparse::Request::new(&mut headers);
    parsed.parse(&head).map_err(io::Error::other)?;
    let pair = |header: &httparse::Header| (header.name.into(), String::from_utf8_lossy(header.value).into());
    let mut request = Request {
        method: parsed.method.unwrap().into(),
        target: parsed.path.unwrap().into(),
        headers: parsed.headers.iter().map(pair).collect(),
        body: Vec::new(),
        certificate: None,
    };
    request.body = vec![0; request.header("content-length").map_or(0, |length| length.parse().unwrap())];
    stream.read_exact(&mut request.body)?;
    Ok(request)
}

fn converse(
    stream: impl Read + Write,
    certificate: Option<Vec<u8>>,
    handler: &impl Fn(&Request) -> Reply,
) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    loop {
        let reply = handler(&Request { certificate: certificate.clone(), ..read_request(&mut stream)? });
        let headers: String =
            reply.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head =
            format!("HTTP/1.1 {} X\r\nContent-Length: {}\r\n{headers}\r\n", reply.status, reply.body.len());
        let bytes = [head.as_bytes(), &reply.body].concat();
        stream.get_mut().write_all(&bytes[..bytes.len().saturating_sub(reply.cut)])?;
        stream.get_mut().flush()?;
        if reply.cut > 0 {
            return Ok(());
        }
    }
}
