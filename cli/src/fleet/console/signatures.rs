//! A fixed profile of HTTP message signatures (RFC 9421) and digests (RFC 9530). Headers must match their
//! templates byte for byte, so they are compared and never parsed.

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use jiff::Timestamp;
use sha2::{Digest, Sha256};
use ureq::http::HeaderMap;

use super::key::{EndpointKey, PublicKey};
use crate::audit::random;
use crate::fleet::net::Answer;

const DIGEST: &str = "content-digest";
const INPUT: &str = "signature-input";
const SIGNATURE: &str = "signature";
const ALGORITHM: &str = r#"alg="ecdsa-p256-sha256""#;
const OF_REQUEST: &str = r#""signature";req;key="cyberboar""#;
/// How far the console's clock may be from ours, in seconds.
pub const SKEW: i64 = 300;

/// What ties an answer to its request.
#[must_use]
pub struct RequestSignature(String);

/// Signs a POST of `body`, or a GET without one. No request has a query.
pub fn sign(
    id: &str,
    key: &EndpointKey,
    path: &str,
    body: Option<&[u8]>,
) -> Result<(HeaderMap, RequestSignature)> {
    let method = if body.is_some() { "POST" } else { "GET" };
    let digest = digest(body.unwrap_or_default());
    let (created, nonce) = (Timestamp::now().as_second(), BASE64_URL_SAFE_NO_PAD.encode(random::<16>()?));
    let parameters = format!(
        r#"("@method" "@path" "@query" "{DIGEST}");created={created};keyid="{id}";nonce="{nonce}";{ALGORITHM};tag="cyberboar.dev/endpoint/v1""#
    );
    let base = format!(
        "\"@method\": {method}\n\"@path\": {path}\n\"@query\": ?\n\"{DIGEST}\": {digest}\n\"@signature-params\": {parameters}"
    );
    let signature = BASE64_STANDARD.encode(key.sign(base.as_bytes())?);
    let mut headers = HeaderMap::new();
    headers.insert(DIGEST, digest.try_into()?);
    headers.insert(INPUT, format!("cyberboar={parameters}").try_into()?);
    headers.insert(SIGNATURE, format!("cyberboar=:{signature}:").try_into()?);
    Ok((headers, RequestSignature(signature)))
}

impl RequestSignature {
    pub fn check_answer(&self, answer: &Answer, key: &PublicKey) -> Result<()> {
        self.check(answer, key).context("the answer is not the console's")
    }

    fn check(&self, answer: &Answer, key: &PublicKey) -> Result<()> {
        let input = only(&answer.headers, INPUT)?;
        let field = |name: &str| input.split(';').find_map(|parameter| parameter.strip_prefix(name));
        let created = field("created=").and_then(|digits| digits.parse::<i64>().ok()).unwrap_or_default();
        let id = format!("\"{}\"", key.id());
        ensure!(field("keyid=") == Some(&id), "it does not name the pinned console key");
        let parameters = format!(
            r#"("@status" "{DIGEST}" {OF_REQUEST});created={created};keyid={id};{ALGORITHM};tag="cyberboar.dev/console/v1""#
        );
        ensure!(input.strip_prefix("cyberboar=") == Some(&parameters), "its {INPUT} header is malformed");
        let skew = created.abs_diff(Timestamp::now().as_second());
        ensure!(skew <= SKEW as u64, "its time is {skew} s from this machine's clock");
        let digest = digest(&answer.body);
        ensure!(only(&answer.headers, DIGEST)? == digest, "its body does not match its digest");

        let signature = only(&answer.headers, SIGNATURE)?.strip_prefix("cyberboar=:");
        let signature = signature.and_then(|text| BASE64_STANDARD.decode(text.strip_suffix(':')?).ok());
        let base = format!(
            "\"@status\": {}\n\"{DIGEST}\": {digest}\n{OF_REQUEST}: :{}:\n\"@signature-params\": {parameters}",
            answer.status, self.0
        );
        let valid = signature.is_some_and(|signature| key.verifies(base.as_bytes(), &signature));
        ensure!(valid, "its signature does not verify");
        Ok(())
    }
}

fn digest(body: &[u8]) -> String {
    format!("sha-256=:{}:", BASE64_STANDARD.encode(Sha256::digest(body)))
}

fn only<'a>(headers: &'a HeaderMap, name: &str) -> Result<&'a str> {
    let values: Vec<_> = headers.get_all(name).iter().collect();
    ensure!(values.len() == 1, "it has {} {name} headers", values.len());
    values[0].to_str().ok().with_context(|| format!("its {name} header is malformed"))
}
