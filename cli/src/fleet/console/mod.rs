//! The console protocol: mutual TLS, with a signature on every request and answer.

mod certificate;
mod enroll;
mod identity;
mod key;
mod signatures;
mod tpm;

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use ureq::http::{HeaderValue, header};

pub use enroll::{Enrolled, Enrollment, Token};
pub use identity::Identity;
pub use key::{PublicKey, Store};

use super::net::{Answer, Client, Roots, Server};
use super::ship::{Event, Sink};
use super::{State, Warn, disk, strict_json};
use crate::{VERSION, process};
use certificate::Certificate;
use key::EndpointKey;
use signatures::RequestSignature;

pub const EVENTS: &str = "/api/v1/events";
const RENEWAL: &str = "/api/v1/endpoint/certificate";
const MAX_ANSWER: usize = 64 << 10;
const MAX_RECEIPT: usize = 512;

/// An enrolled endpoint's connection to its console.
pub struct Console {
    pub identity: Identity,
    client: Client,
}

/// How an endpoint describes itself.
#[derive(Serialize)]
struct Endpoint<'a> {
    id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    hostname: Option<String>,
    version: &'static str,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Renewal {
    certificate: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Receipt {
    accepted: usize,
}

impl<'a> Endpoint<'a> {
    fn new(id: &'a str) -> Self {
        let hostname =
            process::hostname().filter(|name| !name.is_empty() && !name.contains(char::is_control));
        Self { id, hostname, version: VERSION }
    }
}

impl Console {
    /// For one round of `ship` or `pull`. A certificate that cannot be renewed serves until it expires.
    pub fn for_round(identity: Identity, state: &State, roots: &Roots, warn: Warn) -> Result<Self> {
        let mut console = Self::new(identity, roots)?;
        if let Err(error) = console.renew_if_due(state, roots) {
            warn(format!(
                "{error:#}; the current one is valid until {}",
                console.identity.certificate.not_after
            ));
        }
        Ok(console)
    }

    fn new(identity: Identity, roots: &Roots) -> Result<Self> {
        ensure!(
            !identity.certificate.has_expired(),
            "the endpoint's certificate expired at {}; run enroll again with a token",
            identity.certificate.not_after
        );
        identity.key.check_store()?;
        Ok(Self { client: client(&identity, roots)?, identity })
    }

    fn renew_if_due(&mut self, state: &State, roots: &Roots) -> Result<bool> {
        if !self.identity.certificate.is_due() {
            return Ok(false);
        }
        let mut renew = || {
            let answer: Renewal = strict_json(&self.call(RENEWAL, Some(b"{}"), MAX_ANSWER)?.expect(200)?)?;
            let certificate =
                Certificate::received(&answer.certificate, &self.identity.id, &self.identity.key)?;
            disk::replace_private(&state.path(identity::CERTIFICATE), answer.certificate.as_bytes())?;
            self.identity.certificate = certificate;
            self.client = client(&self.identity, roots)?;
            anyhow::Ok(true)
        };
        renew().context("the certificate was not renewed")
    }

    fn call(&self, path: &str, body: Option<&[u8]>, limit: usize) -> Result<Answer> {
        let Identity { id, key, console_key, .. } = &self.identity;
        let (answer, request) = exchange(&self.client, id, key, path, body, limit)?;
        request.check_answer(&answer, console_key)?;
        Ok(answer)
    }
}

fn client(identity: &Identity, roots: &Roots) -> Result<Client> {
    Client::new(&identity.console, roots, Some(Arc::new(identity.certificate.with_key(&identity.key))))
}

/// Sends a signed request. The answer is still to be checked.
fn exchange(
    client: &Client,
    id: &str,
    key: &EndpointKey,
    path: &str,
    body: Option<&[u8]>,
    limit: usize,
) -> Result<(Answer, RequestSignature)> {
    let (mut headers, signature) = signatures::sign(id, key, &format!("{}{path}", client.base.path()), body)?;
    if body.is_some() {
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    }
    Ok((client.send(path, headers, body, limit)?, signature))
}

impl Server for Console {
    fn get(&self, path: &str, limit: usize) -> Result<Vec<u8>> {
        self.call(path, None, limit)?.expect(200)
    }
}

impl Sink for Console {
    const BATCH_BYTES: usize = 3 << 20;
    const HEARTBEAT: bool = true;

    fn add(event: &Event<'_>, batch: &mut Vec<u8>) {
        if !batch.is_empty() {
            batch.push(b',');
        }
        batch.extend(event.line.as_bytes());
    }

    fn send(&self, batch: &[u8], events: usize) -> Result<()> {
        let endpoint = serde_json::to_vec(&Endpoint::new(&self.identity.id))?;
        let body = [br#"{"endpoint":"#, &endpoint[..], br#","events":["#, batch, b"]}"].concat();
        let receipt = self.call(EVENTS, Some(&body), MAX_RECEIPT)?.expect(202)?;
        let Receipt { accepted } = strict_json(&receipt).context("the console's receipt")?;
        ensure!(accepted == events, "the console accepted {accepted} of {events} events");
        Ok(())
    }
}
