//! Card, bank and national ID numbers, told from other numbers by their check digits.

/// Published for testing, so they belong to no one.
const EXAMPLES: &str = "4111111111111111 4242424242424242 4012888888881881 5555555555554444 5105105105105100 \
    378282246310005 371449635398431 6011111111111117 6011000990139424 3530111333300000 2223003122003222 \
    5200828282828210 GB82WEST12345698765432 DE89370400440532013000 GB29NWBK60161331926819 \
    FR1420041010050500013M02606 NL91ABNA0417164300 12345678Z 00000000T 12345678909 11144477735";
const LONGEST: usize = 34;

/// What kind of number `text` holds, if any.
pub fn find(text: &str) -> Option<&'static str> {
    let bytes = text.as_bytes();
    let starts = (0..bytes.len()).filter(|&at| is_part(bytes[at]) && (at == 0 || !is_joined(bytes, at - 1)));
    starts.into_iter().find_map(|at| number_at(&bytes[at..]))
}

fn is_part(byte: u8) -> bool {
    byte.is_ascii_digit() || byte.is_ascii_uppercase()
}

/// Whether the byte makes what follows the middle of a word, a decimal or a UUID.
fn is_joined(bytes: &[u8], at: usize) -> bool {
    bytes[at].is_ascii_alphanumeric()
        || matches!(bytes[at], b'.' | b'-' | b'_') && at > 0 && bytes[at - 1].is_ascii_alphanumeric()
}

/// Tries each end of a group, since the next word may look like one more.
fn number_at(bytes: &[u8]) -> Option<&'static str> {
    let mut number = String::new();
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            _ if number.len() > LONGEST => return None,
            _ if is_part(byte) => number.push(byte.into()),
            b' ' | b'-' | b'.' if is_part(bytes[at - 1]) => continue,
            _ => return None,
        }
        let ends = bytes.get(at + 1).is_none_or(|next| !next.is_ascii_alphanumeric());
        if ends && EXAMPLES.split_whitespace().any(|example| example == number) {
            return None;
        }
        if let Some(kind) = ends.then(|| kind(number.as_bytes(), &bytes[..=at])).flatten() {
            return Some(kind);
        }
    }
    None
}

fn kind(number: &[u8], written: &[u8]) -> Option<&'static str> {
    let digits: Vec<u32> = number.iter().map_while(|&byte| char::from(byte).to_digit(10)).collect();
    let is_numeric = digits.len() == number.len();
    if is_numeric && !written.contains(&b'.') && is_card(&digits) {
        Some("a payment card number")
    } else if is_iban(number) {
        Some("a bank account number")
    } else if is_numeric && written.len() == 14 && written[3] == b'.' && is_cpf(&digits)
        || is_dni(&digits, number)
    {
        Some("a national ID number")
    } else {
        None
    }
}

fn is_card(digits: &[u32]) -> bool {
    let has_issuer = match (digits.len(), digits) {
        // Payment providers keep this range for tests.
        (_, [4, 0, 0, 0, 0, ..]) => false,
        (16, [4, ..] | [5, 1..=5, ..] | [2, 2..=7, ..] | [6, 0, 1, 1, ..] | [6, 2 | 5, ..] | [3, 5, ..]) => {
            true
        }
        (length, start) => length == 15 && matches!(start, [3, 4 | 7, ..]),
    };
    let luhn = digits
        .iter()
        .rev()
        .enumerate()
        .map(|(at, &digit)| if at % 2 == 1 { digit * 2 % 10 + digit / 5 } else { digit });
    has_issuer && luhn.sum::<u32>() % 10 == 0
}

fn is_iban(number: &[u8]) -> bool {
    let has_shape =
        matches!(number, [b'A'..=b'Z', b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9', ..]) && number.len() >= 15;
    let values =
        number.iter().cycle().skip(4).take(number.len()).filter_map(|&byte| char::from(byte).to_digit(36));
    has_shape
        && number[number.len() - 7..].iter().filter(|byte| byte.is_ascii_digit()).count() >= 6
        && values.fold(0, |rest, value| (rest * if value > 9 { 100 } else { 10 } + value) % 97) == 1
}

/// Brazil's taxpayer number.
fn is_cpf(digits: &[u32]) -> bool {
    let check = |count: usize| {
        digits[..count].iter().rev().zip(2..).map(|(digit, weight)| digit * weight).sum::<u32>() * 10
            % 11
            % 10
    };
    digits.len() == 11
        && digits.iter().any(|&digit| digit != digits[0])
        && check(9) == digits[9]
        && check(10) == digits[10]
}

/// Spain's identity number.
fn is_dni(digits: &[u32], number: &[u8]) -> bool {
    let letter =
        || b"TRWAGMYFPDXBNJZSQVHLCKE"[digits.iter().fold(0, |value, digit| value * 10 + digit) as usize % 23];
    digits.len() == 8 && number.len() == 9 && number[8] == letter()
}
