//! Backslash escapes, as `$'…'`, `printf` and `echo -e` read them.

use super::value::UNKNOWN;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    DollarQuote,
    Printf,
    /// Octal numbers may have a `0` before their three digits.
    Echo,
}

/// Bytes that are not UTF-8 become unknown text: they may join their neighbours to form a character.
pub fn decode(text: &str, style: Style) -> String {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        rest = decode_one(escape, style, &mut bytes);
    }
    bytes.extend(rest.bytes());
    let mut decoded = String::with_capacity(bytes.len());
    // A NUL ends a `$'…'` string. In output it separates names, as a line break does.
    let end = bytes.iter().position(|&byte| byte == 0).filter(|_| style == Style::DollarQuote);
    for chunk in bytes[..end.unwrap_or(bytes.len())].utf8_chunks() {
        decoded.push_str(chunk.valid());
        if !chunk.invalid().is_empty() {
            decoded.push(UNKNOWN);
        }
    }
    decoded
}

fn decode_one<'a>(escape: &'a str, style: Style, bytes: &mut Vec<u8>) -> &'a str {
    let simple = match escape.as_bytes() {
        [b'a', ..] => 7,
        [b'b', ..] => 8,
        [b'e' | b'E', ..] => 27,
        [b'f', ..] => 12,
        [b'n', ..] => b'\n',
        [b'r', ..] => b'\r',
        [b't', ..] => b'\t',
        [b'v', ..] => 11,
        [b'\\', ..] => b'\\',
        [quote @ (b'\'' | b'"' | b'?'), ..] if style != Style::Echo => *quote,
        [b'c', control @ b' '..=b'~', ..] if style == Style::DollarQuote => {
            bytes.push(if *control == b'?' { 127 } else { control & 31 });
            return &escape[2..];
        }
        _ => return decode_number(escape, style, bytes),
    };
    bytes.push(simple);
    &escape[1..]
}

fn decode_number<'a>(escape: &'a str, style: Style, bytes: &mut Vec<u8>) -> &'a str {
    let (skip, radix, most) = match escape.as_bytes() {
        [b'x', b'{', ..] if style == Style::DollarQuote => (2, 16, 8),
        [b'x', ..] => (1, 16, 2),
        [b'u', ..] => (1, 16, 4),
        [b'U', ..] => (1, 16, 8),
        [b'0', ..] if style == Style::Echo => (0, 8, 4),
        _ => (0, 8, 3),
    };
    let digits = escape[skip..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
    let (number, rest) = escape[skip..].split_at(digits);
    match u32::from_str_radix(number, radix) {
        Err(_) => {
            bytes.push(b'\\');
            return escape;
        }
        Ok(0) if style != Style::DollarQuote => bytes.push(b'\n'),
        Ok(code) if escape.starts_with(['u', 'U']) => match char::from_u32(code) {
            Some(c) => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
            None => bytes.push(0xff),
        },
        Ok(code) => bytes.push(code.to_le_bytes()[0]),
    }
    if skip == 2 { rest.strip_prefix('}').unwrap_or(rest) } else { rest }
}
