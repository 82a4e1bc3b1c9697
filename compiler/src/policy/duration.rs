//! Durations as policies and flags spell them: `90s`, `1.5h`, `1h30m`.

use std::time::Duration;

/// Nanoseconds in each unit. Micro may be the sign or the Greek letter.
const UNITS: [(&str, u128); 8] = [
    ("ns", 1),
    ("us", 1_000),
    ("\u{b5}s", 1_000),
    ("\u{3bc}s", 1_000),
    ("ms", 1_000_000),
    ("s", 1_000_000_000),
    ("m", 60_000_000_000),
    ("h", 3_600_000_000_000),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DurationError {
    #[error("must be a duration such as `90s` or `1h30m`, in the units ns, us, ms, s, m and h")]
    Malformed,
    #[error("must not be negative")]
    Negative,
    #[error("must be shorter than 292 years")]
    TooLong,
}

/// Reads an optional sign and then `0`, or one or more decimal numbers that each have a unit.
pub fn parse_duration(text: &str) -> Result<Duration, DurationError> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Ok(Duration::ZERO);
    }
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut total: u128 = 0;
    loop {
        let (number, unit);
        (number, rest) = rest.split_at(rest.find(|c| !is_numeric(c)).unwrap_or(rest.len()));
        (unit, rest) = rest.split_at(rest.find(is_numeric).unwrap_or(rest.len()));
        total = total.saturating_add(nanoseconds(number, unit).ok_or(DurationError::Malformed)?);
        if rest.is_empty() {
            break;
        }
    }
    match i64::try_from(total) {
        Ok(1..) if text.starts_with('-') => Err(DurationError::Negative),
        Ok(total) => Ok(Duration::from_nanos(total.unsigned_abs())),
        Err(_) => Err(DurationError::TooLong),
    }
}

fn nanoseconds(number: &str, unit: &str) -> Option<u128> {
    let &(_, scale) = UNITS.iter().find(|&&(name, _)| name == unit)?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if fraction.contains('.') || (whole.is_empty() && fraction.is_empty()) {
        return None;
    }
    let digit = |byte: u8| u128::from(byte - b'0') * scale;
    let whole = whole.bytes().fold(0, |sum: u128, byte| sum.saturating_mul(10).saturating_add(digit(byte)));
    Some(whole.saturating_add(fraction.bytes().rfold(0, |sum, byte| (sum + digit(byte)) / 10)))
}

#[cfg(test)]
mod tests {
    use super::DurationError::{Malformed, Negative, TooLong};
    use super::parse_duration;

    #[test]
    fn durations_add_up_exactly() {
        for (text, nanoseconds) in [
            ("0", 0),
            ("-0s", 0),
            ("+5ns", 5),
            ("1.5h", 5_400_000_000_000),
            ("30m1h", 5_400_000_000_000),
            (".3s", 300_000_000),
            ("1.ms", 1_000_000),
            ("1us1\u{b5}s1\u{3bc}s", 3_000),
            ("0.9999999999999999999999999999999999999999999s", 999_999_999),
        ] {
            assert_eq!(parse_duration(text).map(|duration| duration.as_nanos()), Ok(nanoseconds), "{text}");
        }
    }

    #[test]
    fn bad_durations_name_their_fault() {
        for text in ["", "-", "5", "00", "s", ".s", "1.2.3s", "1d", "1H", "1h 30m", "1h30", "1h-3m", "1e3s"] {
            assert_eq!(parse_duration(text), Err(Malformed), "{text}");
        }
        assert_eq!(parse_duration("-1s"), Err(Negative));
        assert_eq!(parse_duration("2562048h"), Err(TooLong));
        assert_eq!(parse_duration(&format!("{}h", "9".repeat(99))), Err(TooLong));
    }
}
