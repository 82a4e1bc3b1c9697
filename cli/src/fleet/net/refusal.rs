//! An answer whose status is not 2xx.

use std::time::{Duration, SystemTime};

use serde::Deserialize;
use ureq::http::{HeaderMap, header};

use crate::text::excerpt;

const LONGEST_WAIT: Duration = Duration::from_secs(3600);

#[derive(Debug, thiserror::Error)]
#[error("the server answered {status}{explanation}")]
pub struct Refusal {
    pub status: u16,
    explanation: String,
    /// How long an overloaded server asks to be left alone.
    pub retry_after: Option<Duration>,
}

#[derive(Deserialize)]
struct Problem {
    error: String,
    message: String,
}

impl Refusal {
    pub(super) fn new(status: u16, headers: &HeaderMap, body: &[u8]) -> Self {
        let explanation = match serde_json::from_slice(body) {
            _ if (300..400).contains(&status) => ", a redirect, which is never followed".into(),
            Ok(Problem { error, message }) => format!(" {}: {}", excerpt(&error), excerpt(&message)),
            // A web server's error page only repeats the status.
            Err(_) if matches!(body.trim_ascii(), [] | [b'<', b'!' | b'h' | b'H', ..]) => String::new(),
            Err(_) => format!(": \"{}\"", excerpt(String::from_utf8_lossy(body).trim())),
        };
        let asked = headers.get(header::RETRY_AFTER).filter(|_| matches!(status, 429 | 503));
        let retry_after = asked.and_then(|value| delay(value.to_str().ok()?, SystemTime::now()));
        Self { status, explanation, retry_after }
    }
}

fn delay(text: &str, now: SystemTime) -> Option<Duration> {
    let delay = if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) {
        text.parse().map_or(LONGEST_WAIT, Duration::from_secs)
    } else {
        httpdate::parse_http_date(text).ok()?.duration_since(now).ok()?
    };
    Some(delay.min(LONGEST_WAIT))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date_and_at_most_an_hour() {
        let now = httpdate::parse_http_date("Tue, 01 Jan 2030 00:00:00 GMT").unwrap();
        for (text, seconds) in [
            ("120", Some(120)),
            ("3601", Some(3600)),
            ("99999999999999999999999", Some(3600)),
            ("Tue, 01 Jan 2030 00:01:30 GMT", Some(90)),
            ("Wed, 02 Jan 2030 00:00:00 GMT", Some(3600)),
            ("Mon, 31 Dec 2029 00:00:00 GMT", None),
            ("-5", None),
            ("+5", None),
            ("1.5", None),
            ("", None),
        ] {
            assert_eq!(delay(text, now), seconds.map(Duration::from_secs), "{text}");
        }
    }
}
