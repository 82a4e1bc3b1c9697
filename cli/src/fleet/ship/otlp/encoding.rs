//! The messages of `opentelemetry.proto.collector.logs.v1`, by their field numbers.
//!
//! Records are written straight from the parsed line. Generated types own their strings, and allocating
//! those took most of the time.

use jiff::Timestamp;
use prost::Message;
use prost::encoding::{self, WireType, encode_key, encode_varint};

use crate::fleet::ship::Event;
use crate::fleet::ship::json::Json;
use crate::{VERSION, process};

const NAME: &str = "cyberboar.audit";
const INFO: (i32, &str) = (9, "INFO");
const WARN: (i32, &str) = (13, "WARN");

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

/// An `ExportLogsServiceRequest` around what [`add_record`] wrote.
pub fn request(records: &[u8]) -> Vec<u8> {
    let resource = |out: &mut Vec<u8>| {
        let hostname = process::hostname();
        for (key, value) in [
            ("service.name", Some("cyberboar")),
            ("service.version", Some(VERSION)),
            ("host.name", hostname.as_deref()),
        ] {
            value
                .inspect(|value| nested(1, out, |out| key_value("", key, &Json::Text((*value).into()), out)));
        }
    };
    let scope_logs = |out: &mut Vec<u8>| {
        nested(1, out, |scope| text(1, NAME, scope));
        out.extend(records);
    };
    let mut request = Vec::with_capacity(records.len() + 1024);
    nested(1, &mut request, |resource_logs| {
        nested(1, resource_logs, resource);
        nested(2, resource_logs, scope_logs);
    });
    request
}

/// Adds to the `log_records` of a `ScopeLogs`. The body is the line as written, and its top-level values
/// are attributes too, for filtering.
pub fn add_record(event: &Event<'_>, records: &mut Vec<u8>) {
    let (severity_number, severity) = if event.text("decision") == Some("allow") { INFO } else { WARN };
    let nanoseconds = |time: Timestamp| time.as_nanosecond().try_into().unwrap_or(0);
    nested(2, records, |record| {
        encoding::fixed64::encode(1, &nanoseconds(event.time), record);
        encoding::int32::encode(2, &severity_number, record);
        text(3, severity, record);
        nested(5, record, |body| text(1, event.line, body));
        for (key, value) in &event.members {
            let (prefix, key, value) = match (&**key, value) {
                ("time", _) | (_, Json::Null | Json::List(_) | Json::Object(_)) => continue,
                ("id", _) => ("", "log.record.uid", value),
                // A backend wants one type for each attribute.
                (key @ "durationMs", Json::Integer(whole)) => {
                    ("cyberboar.", key, &Json::Number(*whole as f64))
                }
                (key, _) => ("cyberboar.", key, value),
            };
            nested(6, record, |attribute| key_value(prefix, key, value, attribute));
        }
        encoding::fixed64::encode(11, &nanoseconds(Timestamp::now()), record);
        text(12, NAME, record);
    });
}

fn key_value(prefix: &str, key: &str, value: &Json<'_>, out: &mut Vec<u8>) {
    nested(1, out, |out| [prefix, key].iter().for_each(|part| out.extend(part.as_bytes())));
    nested(2, out, |any_value| match value {
        Json::Text(value) => text(1, value, any_value),
        Json::Boolean(value) => encoding::bool::encode(2, value, any_value),
        Json::Integer(value) => encoding::int64::encode(3, value, any_value),
        Json::Number(value) => encoding::double::encode(4, value, any_value),
        Json::Null | Json::List(_) | Json::Object(_) => {}
    });
}

fn text(field: u32, text: &str, out: &mut Vec<u8>) {
    nested(field, out, |out| out.extend(text.as_bytes()));
}

/// A field that is preceded by its length, which is known only afterwards and usually takes one byte.
fn nested(field: u32, out: &mut Vec<u8>, content: impl FnOnce(&mut Vec<u8>)) {
    encode_key(field, WireType::LengthDelimited, out);
    out.push(0);
    let start = out.len();
    content(out);
    let length = out.len() - start;
    if length < 0x80 {
        out[start - 1] = length as u8;
    } else {
        let mut digits = [0; 10];
        encode_varint(length as u64, &mut &mut digits[..]);
        out.splice(start - 1..start, digits[..prost::length_delimiter_len(length)].iter().copied());
    }
}
