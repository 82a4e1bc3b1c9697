//! `ship --otlp`, decoded with the types that OpenTelemetry generates from its own definitions.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use opentelemetry_proto::tonic::collector::logs::v1::{
    ExportLogsPartialSuccess, ExportLogsServiceRequest, ExportLogsServiceResponse,
};
use opentelemetry_proto::tonic::common::v1::KeyValue;
use opentelemetry_proto::tonic::common::v1::any_value::Value;
use opentelemetry_proto::tonic::logs::v1::{LogRecord, SeverityNumber};
use prost::Message;

use crate::sandbox::Sandbox;
use crate::server::{Reply, Request, Server};
use crate::setting::{Fleet, events};

#[derive(Clone, Default)]
struct Collector {
    records: Arc<Mutex<Vec<LogRecord>>>,
    /// The path and authorization of each request.
    requests: Arc<Mutex<Vec<String>>>,
    replies: Arc<Mutex<VecDeque<Reply>>>,
}

fn attribute(attributes: &[KeyValue], key: &str) -> Option<Value> {
    attributes.iter().find(|attribute| attribute.key == key)?.value.clone()?.value
}

fn text(text: &str) -> Option<Value> {
    Some(Value::StringValue(text.into()))
}

impl Collector {
    fn handler(&self) -> impl Fn(&Request) -> Reply + use<> {
        let collector = self.clone();
        move |request| {
            let authorization = request.header("authorization").unwrap_or("anonymous");
            collector.requests.lock().unwrap().push(format!("{} {authorization}", request.target));
            if let Some(reply) = collector.replies.lock().unwrap().pop_front() {
                return reply;
            }
            assert_eq!(
                (&*request.method, request.header("content-type")),
                ("POST", Some("application/x-protobuf"))
            );
            let export = ExportLogsServiceRequest::decode(&request.body[..]).unwrap();
            assert!(
                export.encoded_len() == request.body.len(),
                "a field is unknown to the official definitions"
            );
            assert!(request.body.len() < 1 << 20);
            let logs = &export.resource_logs[0];
            assert_eq!(
                attribute(&logs.resource.as_ref().unwrap().attributes, "service.name"),
                text("cyberboar")
            );
            assert_eq!(logs.scope_logs[0].scope.as_ref().unwrap().name, "cyberboar.audit");
            collector.records.lock().unwrap().extend(logs.scope_logs[0].log_records.clone());
            Reply::new(200, "")
        }
    }

    fn lines(&self) -> Vec<String> {
        let line = |record: &LogRecord| match record.body.clone().unwrap().value {
            Some(Value::StringValue(line)) => line,
            other => panic!("{other:?}"),
        };
        self.records.lock().unwrap().iter().map(line).collect()
    }
}

#[test]
fn an_event_becomes_a_log_record() {
    let (sandbox, collector) = (Sandbox::new("{}"), Collector::default());
    let line = r#"{"time":"2027-01-04T10:30:12.000000005+01:00","id":"e1","actions":[{"tool":"shell"}],"decision":"deny","reason":"é\n","durationMs":2,"seq":0,"start":true}"#;
    sandbox.append("log", &[line.into(), "junk".into()]);
    let ship = format!("ship --audit log --otlp {}", Server::plain(collector.handler()));
    assert_eq!(sandbox.run(&ship).quiet(), "shipped 1 events in 1 batches, skipped 1 invalid lines\n");
    sandbox.run(&ship).quiet();

    assert_eq!(*collector.requests.lock().unwrap(), ["/v1/logs anonymous"]);
    assert_eq!(collector.lines(), [line]);
    let record = collector.records.lock().unwrap().remove(0);
    assert_eq!(
        (record.time_unix_nano, record.severity_number()),
        (1_799_055_012_000_000_005, SeverityNumber::Warn)
    );
    assert_eq!((&*record.event_name, record.observed_time_unix_nano > 0), ("cyberboar.audit", true));
    for (key, value) in [
        ("log.record.uid", text("e1")),
        ("cyberboar.decision", text("deny")),
        ("cyberboar.reason", text("é\n")),
        ("cyberboar.durationMs", Some(Value::DoubleValue(2.0))),
        ("cyberboar.seq", Some(Value::IntValue(0))),
        ("cyberboar.start", Some(Value::BoolValue(true))),
    ] {
        assert_eq!(attribute(&record.attributes, key), value, "{key}");
    }
}

#[test]
fn it_runs_beside_the_console_with_its_own_cursor_and_credentials() {
    let (fleet, collector) = (Fleet::enrolled(), Collector::default());
    let server = Server::tls(None, collector.handler());
    fleet.write("collector.pem", server.root);
    let mut lines = events(0..1500);
    lines.extend(vec![lines[0].replace("default", &"x".repeat(65_000)); 20]);
    fleet.append("log", &lines);
    fleet.ship("").quiet();
    let ship = Fleet::ship_line(&format!("--ca collector.pem --otlp {}/otlp/logs", server.url));
    let run =
        |headers: &str| fleet.shell(&format!("OTEL_EXPORTER_OTLP_HEADERS='{headers}' cyberboar {ship}"), "");
    let malformed = run("Bearer hunter2");
    malformed.fails(1, "OTEL_EXPORTER_OTLP_HEADERS is not a list");
    assert!(!malformed.stderr.contains("hunter2"));
    run("x-tenant=a, Authorization=Basic%20YQ==").quiet();
    assert!(collector.lines() == lines && fleet.console.events() == lines);
    assert_eq!(collector.requests.lock().unwrap()[0], "/otlp/logs Basic YQ==");
}

#[test]
fn events_are_kept_until_a_collector_answers_for_them() {
    let (sandbox, collector) = (Sandbox::new("{}"), Collector::default());
    sandbox.append("log", &events(0..2));
    let ship = format!("ship --audit log --otlp {}/", Server::plain(collector.handler()));
    let partial_success =
        Some(ExportLogsPartialSuccess { rejected_log_records: 1, error_message: "too old".into() });
    let partial = ExportLogsServiceResponse { partial_success }.encode_to_vec();
    for (reply, status, message) in [
        (Reply::new(503, ""), 1, "503"),
        (Reply::new(400, ""), 1, "400"),
        (Reply::new(200, "<p>Sign in").with("Content-Type", "text/html"), 1, "is not a collector's"),
        (
            Reply::new(200, partial).with("Content-Type", "application/x-protobuf"),
            0,
            "rejected 1 events for good: too old",
        ),
    ] {
        collector.replies.lock().unwrap().push_back(reply);
        sandbox.run(&ship).fails(status, message);
    }
    assert!(sandbox.run(&ship).quiet().starts_with("shipped 0 events"));
    sandbox.run("ship --audit absent --otlp http://collector.invalid").fails(1, "must start with https://");
}
