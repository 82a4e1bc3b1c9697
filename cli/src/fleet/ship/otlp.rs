//! Events as OpenTelemetry log records, in protobuf over HTTP.

use std::env;

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use percent_encoding::percent_decode_str;
use prost::Message;
use prost::encoding::message;
use ureq::http::{HeaderMap, HeaderName, HeaderValue, header};

use super::json::Json;
use super::{Event, Sink};
use crate::fleet::Warn;
use crate::fleet::net::{Answer, Client, Roots, Url};
use crate::text::excerpt;
use crate::{VERSION, process};
use proto::{
    AnyValue, KeyValue, LogRecord, Request, Resource, ResourceLogs, Response, Scope, ScopeLogs, Value,
};

const PROTOBUF: &str = "application/x-protobuf";
const HEADER_VARIABLES: [&str; 2] = ["OTEL_EXPORTER_OTLP_LOGS_HEADERS", "OTEL_EXPORTER_OTLP_HEADERS"];
const MAX_ANSWER: usize = 64 << 10;
const INFO: (i32, &str) = (9, "INFO");
const WARN: (i32, &str) = (13, "WARN");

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
        message::encode(proto::LOG_RECORDS, &record(event), batch);
    }

    fn send(&self, batch: &[u8], _: usize) -> Result<()> {
        let described = [
            ("service.name", Some("cyberboar".into())),
            ("service.version", Some(VERSION.into())),
            ("host.name", process::hostname()),
        ];
        let attributes =
            described.into_iter().filter_map(|(key, text)| Some(attribute(key.into(), Value::Text(text?))));
        let scope = ScopeLogs { scope: Some(Scope { name: "cyberboar.audit".into() }) }.encode_to_vec();
        let resource_logs = ResourceLogs {
            resource: Some(Resource { attributes: attributes.collect() }),
            scope_logs: [&scope, batch].concat(),
        };
        let request = Request { resource_logs: Some(resource_logs) }.encode_to_vec();
        let answer = self.client.send("", self.headers.clone(), Some(&request), MAX_ANSWER)?;
        self.check(&answer)
            .with_context(|| format!("the answer of {} is not a collector's", self.client.base))
    }
}

/// The body is the line as written. Its top-level values are attributes too, for filtering.
fn record(event: &Event<'_>) -> LogRecord {
    let attributes = event.members.iter().filter_map(|(key, value)| {
        let value = match value {
            Json::Text(text) => Value::Text(text.to_string()),
            Json::Boolean(value) => Value::Boolean(*value),
            // A backend wants one type for each attribute.
            Json::Integer(value) if key == "durationMs" => Value::Number(*value as f64),
            Json::Integer(value) => Value::Integer(*value),
            Json::Number(value) => Value::Number(*value),
            Json::Null | Json::List(_) | Json::Object(_) => return None,
        };
        match &**key {
            "time" => None,
            "id" => Some(attribute("log.record.uid".into(), value)),
            key => Some(attribute(["cyberboar.", key].concat(), value)),
        }
    });
    let (severity_number, severity) = if event.text("decision") == Some("allow") { INFO } else { WARN };
    let nanoseconds = |time: Timestamp| time.as_nanosecond().try_into().unwrap_or(0);
    LogRecord {
        time: nanoseconds(event.time),
        observed_time: nanoseconds(Timestamp::now()),
        severity_number,
        severity_text: severity.into(),
        body: Some(AnyValue { value: Some(Value::Text(event.line.into())) }),
        attributes: attributes.collect(),
        event_name: "cyberboar.audit".into(),
    }
}

fn attribute(key: String, value: Value) -> KeyValue {
    KeyValue { key, value: Some(AnyValue { value: Some(value) }) }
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

/// The fields of `opentelemetry.proto.collector.logs.v1` that are used. A repeated field of which one is
/// sent, or a message that is already encoded, looks the same on the wire as the official type.
mod proto {
    use prost::{Message, Oneof};

    /// The field of `ScopeLogs` that a batch consists of.
    pub const LOG_RECORDS: u32 = 2;

    #[derive(Message)]
    pub struct Request {
        #[prost(message, optional, tag = 1)]
        pub resource_logs: Option<ResourceLogs>,
    }

    #[derive(Message)]
    pub struct ResourceLogs {
        #[prost(message, optional, tag = 1)]
        pub resource: Option<Resource>,
        #[prost(bytes, tag = 2)]
        pub scope_logs: Vec<u8>,
    }

    #[derive(Message)]
    pub struct Resource {
        #[prost(message, repeated, tag = 1)]
        pub attributes: Vec<KeyValue>,
    }

    #[derive(Message)]
    pub struct ScopeLogs {
        #[prost(message, optional, tag = 1)]
        pub scope: Option<Scope>,
    }

    #[derive(Message)]
    pub struct Scope {
        #[prost(string, tag = 1)]
        pub name: String,
    }

    #[derive(Message)]
    pub struct LogRecord {
        #[prost(fixed64, tag = 1)]
        pub time: u64,
        #[prost(int32, tag = 2)]
        pub severity_number: i32,
        #[prost(string, tag = 3)]
        pub severity_text: String,
        #[prost(message, optional, tag = 5)]
        pub body: Option<AnyValue>,
        #[prost(message, repeated, tag = 6)]
        pub attributes: Vec<KeyValue>,
        #[prost(fixed64, tag = 11)]
        pub observed_time: u64,
        #[prost(string, tag = 12)]
        pub event_name: String,
    }

    #[derive(Message)]
    pub struct KeyValue {
        #[prost(string, tag = 1)]
        pub key: String,
        #[prost(message, optional, tag = 2)]
        pub value: Option<AnyValue>,
    }

    #[derive(Message)]
    pub struct AnyValue {
        #[prost(oneof = "Value", tags = "1, 2, 3, 4")]
        pub value: Option<Value>,
    }

    #[derive(Oneof)]
    pub enum Value {
        #[prost(string, tag = 1)]
        Text(String),
        #[prost(bool, tag = 2)]
        Boolean(bool),
        #[prost(int64, tag = 3)]
        Integer(i64),
        #[prost(double, tag = 4)]
        Number(f64),
    }

    #[derive(Message)]
    pub struct Response {
        #[prost(message, optional, tag = 1)]
        pub partial_success: Option<PartialSuccess>,
    }

    #[derive(Message)]
    pub struct PartialSuccess {
        #[prost(int64, tag = 1)]
        pub rejected: i64,
        #[prost(string, tag = 2)]
        pub message: String,
    }
}
