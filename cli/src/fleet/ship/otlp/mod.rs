//! Events as OpenTelemetry log records, in protobuf over HTTP.

mod encoding;

use std::env;

use anyhow::{Context, Result, bail};
use percent_encoding::percent_decode_str;
use prost::Message;
use ureq::http::{HeaderMap, HeaderName, HeaderValue, header};

use super::{Event, Sink};
use crate::fleet::Warn;
use crate::fleet::net::{Answer, Client, Roots, Url};
use crate::text::excerpt;
use encoding::Response;

const PROTOBUF: &str = "application/x-protobuf";
const HEADER_VARIABLES: [&str; 2] = ["OTEL_EXPORTER_OTLP_LOGS_HEADERS", "OTEL_EXPORTER_OTLP_HEADERS"];
const MAX_ANSWER: usize = 64 << 10;

pub struct Collector {
    client: Client,
    headers: HeaderMap,
    warn: Warn,
}

/// A URL without a path gets the standard one for logs.
pub fn url(text: &str) -> Result<Url> {
    let url = Url::https_or_local(text)?;
    match url.path() {
        "" | "/" => Url::https_or_local(&format!("{}/v1/logs", text.trim_end_matches('/'))),
        _ => Ok(url),
    }
}

impl Collector {
    pub fn new(url: &Url, roots: &Roots, warn: Warn) -> Result<Self> {
        let mut headers = configured_headers()?;
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(PROTOBUF));
        Ok(Self { client: Client::new(url, roots, None)?, headers, warn })
    }

    /// Whatever answers 200 with a web page has not stored the events.
    fn check(&self, answer: &Answer) -> Result<()> {
        let media_type = answer.headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let partial = match media_type.and_then(|value| value.split(';').next()) {
            _ if answer.body.is_empty() => None,
            Some(PROTOBUF) => {
                Response::decode(&answer.body[..])?.partial_success.map(|part| (part.rejected, part.message))
            }
            Some("application/json") => {
                let part = &serde_json::from_slice::<serde_json::Value>(&answer.body)?["partialSuccess"];
                let count = &part["rejectedLogRecords"];
                let rejected = count.as_i64().or_else(|| count.as_str()?.parse().ok()).unwrap_or(0);
                Some((rejected, part["errorMessage"].as_str().unwrap_or_default().to_owned()))
            }
            other => bail!("its type is {}", excerpt(other.unwrap_or("not stated"))),
        };
        // OTLP forbids sending rejected records again.
        if let Some((rejected, message)) =
            partial.filter(|(rejected, message)| *rejected > 0 || !message.is_empty())
        {
            (self.warn)(format!("the collector rejected {rejected} events for good: {}", excerpt(&message)));
        }
        Ok(())
    }
}

impl Sink for Collector {
    /// Requests stay under the megabyte at which proxies commonly stop.
    const BATCH_BYTES: usize = 512 << 10;
    const HEARTBEAT: bool = false;

    fn add(event: &Event<'_>, batch: &mut Vec<u8>) {
        encoding::add_record(event, batch);
    }

    fn send(&self, batch: &[u8], _: usize) -> Result<()> {
        let answer =
            self.client.send("", self.headers.clone(), Some(&encoding::request(batch)), MAX_ANSWER)?;
        self.check(&answer)
            .with_context(|| format!("the answer of {} is not a collector's", self.client.base))
    }
}

/// They usually hold a credential, so an error does not quote them.
fn configured_headers() -> Result<HeaderMap> {
    let set = |name: &'static str| Some((name, env::var(name).ok().filter(|list| !list.is_empty())?));
    let Some((variable, list)) = HEADER_VARIABLES.into_iter().find_map(set) else {
        return Ok(HeaderMap::new());
    };
    let header = |pair: &str| {
        let (name, value) = pair.split_once('=')?;
        let value: Vec<_> = percent_decode_str(value.trim()).collect();
        Some((HeaderName::try_from(name.trim()).ok()?, HeaderValue::try_from(value).ok()?))
    };
    let headers: Option<_> = list.split(',').filter(|pair| !pair.trim().is_empty()).map(header).collect();
    headers.with_context(|| format!("{variable} is not a list such as name=value,name=value"))
}
