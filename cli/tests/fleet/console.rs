//! A console that makes every check of the protocol. It shares no code with the endpoint.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use jiff::Timestamp;
use rcgen::{CertificateParams, ExtendedKeyUsagePurpose, PublicKeyData, SanType, SignatureAlgorithm};
use ring::rand::SystemRandom;
use ring::signature::{self, EcdsaKeyPair, KeyPair, UnparsedPublicKey};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::server::{Authority, Reply, Request, Server, authority};

/// The console lives below a path, which signatures must cover.
pub const PREFIX: &str = "/fleet%20one";
const SPKI_PREFIX: &str = "MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE";

pub fn token() -> String {
    format!("cyberboar_enroll_{}", "aZ0_-".repeat(9).split_off(2))
}

pub struct Console {
    pub url: String,
    pub root: String,
    books: Arc<Mutex<Books>>,
}

/// What happens to one request in place of the usual.
pub enum Fault {
    /// The request is not even looked at.
    Refuse(Reply),
    /// The request is served, and the answer changed before it is signed.
    Misstate(fn(&mut Value)),
    /// The request is served, and the answer changed afterwards.
    Tamper(fn(&mut Reply)),
    /// The request is dropped, and the answer to the one before sent again.
    Replay,
    Clock(i64),
    Certificate(fn(&mut CertificateParams)),
    None,
}

pub struct Books {
    pub key: EcdsaKeyPair,
    pub token_uses: u32,
    pub policy: String,
    /// Of new certificates, in seconds from now.
    pub validity: (i64, i64),
    pub revoked: bool,
    pub faults: VecDeque<Fault>,
    /// Paths requested, without the prefix.
    pub requests: Vec<String>,
    pub batches: Vec<Vec<String>>,
    /// For the benchmark: counts the events of a batch, which is then neither parsed nor kept.
    pub counter: Option<fn(&[u8]) -> usize>,
    /// Each endpoint's key, and the certificates issued to it.
    pub endpoints: HashMap<String, (Vec<u8>, Vec<Vec<u8>>)>,
    site: PathBuf,
    authority: Authority,
    nonces: HashSet<(String, String)>,
    last_reply: Reply,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Endpoint {
    id: String,
    hostname: Option<String>,
    version: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Application {
    token: String,
    endpoint: Endpoint,
    public_key: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Batch {
    endpoint: Endpoint,
    events: Vec<Event>,
}

#[derive(Deserialize)]
struct Event {
    time: String,
    decision: String,
}

struct Point<'a>(&'a [u8]);

impl PublicKeyData for Point<'_> {
    fn der_bytes(&self) -> &[u8] {
        self.0
    }

    fn algorithm(&self) -> &'static SignatureAlgorithm {
        &rcgen::PKCS_ECDSA_P256_SHA256
    }
}

type Checked<T> = Result<T, (u16, &'static str)>;
const UNAUTHENTICATED: (u16, &str) = (401, "unauthenticated");
const MALFORMED: (u16, &str) = (400, "malformed");

fn require(condition: bool, refusal: (u16, &'static str)) -> Checked<()> {
    if condition { Ok(()) } else { Err(refusal) }
}

fn digest(body: &[u8]) -> String {
    format!("sha-256=:{}:", BASE64_STANDARD.encode(Sha256::digest(body)))
}

pub fn hex_digest(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn new_key() -> EcdsaKeyPair {
    let (algorithm, random) = (&signature::ECDSA_P256_SHA256_FIXED_SIGNING, SystemRandom::new());
    EcdsaKeyPair::from_pkcs8(
        algorithm,
        EcdsaKeyPair::generate_pkcs8(algorithm, &random).unwrap().as_ref(),
        &random,
    )
    .unwrap()
}

pub fn spki(key: &EcdsaKeyPair) -> String {
    format!("{SPKI_PREFIX}{}", BASE64_STANDARD.encode(&key.public_key().as_ref()[1..]))
}

impl Console {
    /// Bundles and images come from the static `site`.
    pub fn start(site: PathBuf) -> Self {
        let books = Arc::new(Mutex::new(Books {
            key: new_key(),
            token_uses: 1,
            policy: "starter".into(),
            validity: (-60, 86_400),
            revoked: false,
            faults: VecDeque::new(),
            requests: Vec::new(),
            batches: Vec::new(),
            counter: None,
            endpoints: HashMap::new(),
            site,
            authority: authority("endpoints"),
            nonces: HashSet::new(),
            last_reply: Reply::default(),
        }));
        let shared = books.clone();
        let handler = move |request: &Request| shared.lock().unwrap().handle(request);
        let Server { url, root } = Server::tls(Some(&books.lock().unwrap().authority), handler);
        Self { url: url + PREFIX, root, books }
    }

    pub fn books(&self) -> MutexGuard<'_, Books> {
        self.books.lock().unwrap()
    }

    pub fn next(&self, fault: Fault) {
        self.books().faults.push_back(fault);
    }

    pub fn events(&self) -> Vec<String> {
        self.books().batches.concat()
    }
}

impl Books {
    fn handle(&mut self, request: &Request) -> Reply {
        let path = request.target.strip_prefix(PREFIX).expect("a request outside the console");
        self.requests.push(path.into());
        let fault = self.faults.pop_front().unwrap_or(Fault::None);
        let served = match fault {
            Fault::Refuse(reply) => return reply,
            Fault::Replay => return self.last_reply.clone(),
            _ => self.serve(request, path, &fault),
        };
        let mut reply = served.unwrap_or_else(|(status, code)| {
            Reply::new(status, json!({"error": code, "message": "refused by the test console"}).to_string())
        });
        if let Fault::Misstate(change) = fault {
            let mut body = serde_json::from_slice(&reply.body).unwrap();
            change(&mut body);
            reply.body = body.to_string().into();
        }
        if reply.status < 400 {
            reply = self.sign(request, reply, if let Fault::Clock(skew) = fault { skew } else { 0 });
        }
        self.last_reply = reply.clone();
        if let Fault::Tamper(change) = fault {
            change(&mut reply);
        }
        reply
    }

    fn serve(&mut self, request: &Request, path: &str, fault: &Fault) -> Checked<Reply> {
        let is_json = request.header("content-type") == Some("application/json");
        require(request.method == "GET" || is_json, (415, "type"))?;
        if path == "/api/v1/enroll" {
            return self.enroll(request, fault);
        }
        let id = self.authenticate(request, None)?;
        match (&*request.method, path) {
            ("POST", "/api/v1/endpoint/certificate") => {
                require(request.body == b"{}", MALFORMED)?;
                Ok(Reply::new(200, json!({"certificate": self.issue(&id, fault)}).to_string()))
            }
            ("POST", "/api/v1/events") => self.store(request, &id),
            ("GET", _) => {
                require(path.ends_with(&format!("/{}", self.policy)), (403, "forbidden"))?;
                Ok(Reply::new(200, fs::read(self.site.join(&path[1..])).or(Err((404, "absent")))?))
            }
            _ => Err((404, "absent")),
        }
    }

    /// Gives the endpoint's ID.
    fn authenticate(&mut self, request: &Request, applicant: Option<(&str, &[u8])>) -> Checked<String> {
        let header = |name| request.header(name).ok_or(UNAUTHENTICATED);
        let parameters = header("signature-input")?.strip_prefix("cyberboar=").ok_or(UNAUTHENTICATED)?;
        let between = |start, end| Some(parameters.split_once(start)?.1.split_once(end)?.0);
        let created: i64 =
            between(";created=", ';').and_then(|text| text.parse().ok()).ok_or(UNAUTHENTICATED)?;
        let (id, nonce) = between(";keyid=\"", '"').zip(between(";nonce=\"", '"')).ok_or(UNAUTHENTICATED)?;
        let template = format!(
            "(\"@method\" \"@path\" \"@query\" \"content-digest\");created={created};keyid=\"{id}\";\
             nonce=\"{nonce}\";alg=\"ecdsa-p256-sha256\";tag=\"cyberboar.dev/endpoint/v1\""
        );
        let is_nonce = BASE64_URL_SAFE_NO_PAD.decode(nonce).is_ok_and(|bytes| bytes.len() == 16);
        require(parameters == template && is_nonce, UNAUTHENTICATED)?;
        let signed = header("signature")?.strip_prefix("cyberboar=:").and_then(|text| text.strip_suffix(':'));
        let signed = signed.and_then(|text| BASE64_STANDARD.decode(text).ok()).ok_or(UNAUTHENTICATED)?;

        require(created.abs_diff(Timestamp::now().as_second()) <= 300, (401, "stale"))?;
        require(header("content-digest")? == digest(&request.body), UNAUTHENTICATED)?;
        let key = match applicant {
            Some((claimed, key)) => Some(key).filter(|_| claimed == id),
            None => self.endpoints.get(id).map(|(key, _)| &key[..]),
        };
        let (path, query) = request.target.split_once('?').unwrap_or((&request.target, ""));
        let base = [
            format!("\"@method\": {}", request.method),
            format!("\"@path\": {path}"),
            format!("\"@query\": ?{query}"),
            format!("\"content-digest\": {}", digest(&request.body)),
            format!("\"@signature-params\": {parameters}"),
        ];
        let key =
            UnparsedPublicKey::new(&signature::ECDSA_P256_SHA256_FIXED, &key.ok_or(UNAUTHENTICATED)?[26..]);
        key.verify(base.join("\n").as_bytes(), &signed).or(Err(UNAUTHENTICATED))?;
        if applicant.is_none() {
            let issued = &self.endpoints[id].1;
            require(
                request.certificate.as_ref().is_some_and(|shown| issued.contains(shown)),
                (401, "certificate"),
            )?;
            require(!self.revoked, (403, "revoked"))?;
        }
        require(self.nonces.insert((id.into(), nonce.into())), (401, "replayed"))?;
        Ok(id.into())
    }

    fn enroll(&mut self, request: &Request, fault: &Fault) -> Checked<Reply> {
        require(request.body.len() <= 4096, (413, "size"))?;
        require(request.certificate.is_none(), MALFORMED)?;
        let application: Application = serde_json::from_slice(&request.body).or(Err(MALFORMED))?;
        require(
            application.public_key.starts_with(SPKI_PREFIX) && application.endpoint.is_valid(),
            MALFORMED,
        )?;
        let key = BASE64_STANDARD.decode(&application.public_key).or(Err(MALFORMED))?;
        let id = self.authenticate(request, Some((&application.endpoint.id, &key)))?;
        require(application.token == token(), (403, "token"))?;
        let status = if let Some((known, _)) = self.endpoints.get(&id) {
            require(*known == key && !self.revoked, (409, "conflict"))?;
            200
        } else {
            self.token_uses = self.token_uses.checked_sub(1).ok_or((403, "token"))?;
            self.endpoints.insert(id.clone(), (key, Vec::new()));
            201
        };
        let certificate = self.issue(&id, fault);
        let answer = json!({"endpointId": id, "policy": self.policy, "certificate": certificate, "consoleKey": spki(&self.key)});
        Ok(Reply::new(status, answer.to_string()))
    }

    fn issue(&mut self, id: &str, fault: &Fault) -> String {
        let at = |offset: i64| {
            rcgen::date_time_ymd(1970, 1, 1)
                + Duration::from_secs((Timestamp::now().as_second() + offset) as u64)
        };
        let mut params = CertificateParams::default();
        (params.not_before, params.not_after) = (at(self.validity.0), at(self.validity.1));
        params.subject_alt_names = vec![SanType::URI(format!("urn:uuid:{id}").try_into().unwrap())];
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ClientAuth];
        if let Fault::Certificate(change) = fault {
            change(&mut params);
        }
        let (key, issued) = self.endpoints.get_mut(id).unwrap();
        let leaf = params.signed_by(&Point(&key[26..]), &self.authority).unwrap();
        issued.push(leaf.der().to_vec());
        leaf.pem() + &self.authority.pem()
    }

    fn store(&mut self, request: &Request, id: &str) -> Checked<Reply> {
        require(request.body.len() <= 4 << 20, (413, "size"))?;
        if let Some(count) = self.counter {
            return Ok(Reply::new(202, json!({"accepted": count(&request.body)}).to_string()));
        }
        let batch: Batch = serde_json::from_slice(&request.body).or(Err(MALFORMED))?;
        require(batch.endpoint.id == id, (403, "forbidden"))?;
        require(batch.endpoint.is_valid() && batch.events.len() <= 1000, MALFORMED)?;
        let mut rest = str::from_utf8(&request.body).unwrap().split_once(r#""events":["#).unwrap().1;
        let mut lines = Vec::new();
        for Event { time, decision } in &batch.events {
            let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
            values.next();
            let (line, after) = rest.split_at(values.byte_offset());
            let is_decision = ["allow", "ask", "deny"].contains(&&**decision);
            require(line.len() <= 65_536 && time.len() >= 20 && is_decision, MALFORMED)?;
            lines.push(line.to_owned());
            rest = &after[1..];
        }
        self.batches.push(lines);
        Ok(Reply::new(202, json!({"accepted": batch.events.len()}).to_string()))
    }

    fn sign(&self, request: &Request, reply: Reply, skew: i64) -> Reply {
        let parameters = format!(
            "(\"@status\" \"content-digest\" \"signature\";req;key=\"cyberboar\");created={};keyid=\"{}\";\
             alg=\"ecdsa-p256-sha256\";tag=\"cyberboar.dev/console/v1\"",
            Timestamp::now().as_second() + skew,
            hex_digest(BASE64_STANDARD.decode(spki(&self.key)).unwrap()),
        );
        let digest = digest(&reply.body);
        let base = [
            format!("\"@status\": {}", reply.status),
            format!("\"content-digest\": {digest}"),
            format!(
                "\"signature\";req;key=\"cyberboar\": {}",
                &request.header("signature").unwrap()["cyberboar=".len()..]
            ),
            format!("\"@signature-params\": {parameters}"),
        ];
        let signed = self.key.sign(&SystemRandom::new(), base.join("\n").as_bytes()).unwrap();
        reply
            .with("Content-Digest", digest)
            .with("Signature-Input", format!("cyberboar={parameters}"))
            .with("Signature", format!("cyberboar=:{}:", BASE64_STANDARD.encode(signed)))
    }
}

impl Endpoint {
    fn is_valid(&self) -> bool {
        let is_short = |text: &String| text.len() <= 255 && !text.contains(char::is_control);
        let is_uuid =
            self.id.len() == 36 && self.id.as_bytes()[14] == b'4' && self.id == self.id.to_lowercase();
        is_uuid && is_short(&self.version) && !self.version.is_empty() && self.hostname.iter().all(is_short)
    }
}
