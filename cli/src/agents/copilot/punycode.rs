//! Decoding as in RFC 3492. The crates for it bring all of IDNA's tables.

const BASE: u32 = 36;
const LEAST_THRESHOLD: u32 = 1;
const MOST_THRESHOLD: u32 = 26;

pub fn decode(encoded: &str) -> Option<String> {
    let (plain, digits) = encoded.rsplit_once('-').unwrap_or(("", encoded));
    let mut text: Vec<char> = plain.chars().collect();
    let mut digits = digits.chars().map(|c| c.to_digit(BASE).map(|digit| (digit + 26) % BASE)).peekable();
    let (mut code, mut place, mut bias) = (128u32, 0u32, 72);
    while digits.peek().is_some() {
        let (start, mut weight) = (place, 1u32);
        for step in (BASE..).step_by(BASE as usize) {
            let digit = digits.next()??;
            place = place.checked_add(digit.checked_mul(weight)?)?;
            let threshold = step.saturating_sub(bias).clamp(LEAST_THRESHOLD, MOST_THRESHOLD);
            if digit < threshold {
                break;
            }
            weight = weight.checked_mul(BASE - threshold)?;
        }
        let length = text.len() as u32 + 1;
        bias = adapt(place - start, length, start == 0);
        code = code.checked_add(place / length)?;
        place %= length;
        text.insert(place as usize, char::from_u32(code)?);
        place += 1;
    }
    Some(text.into_iter().collect())
}

fn adapt(delta: u32, length: u32, is_first: bool) -> u32 {
    let mut delta = delta / if is_first { 700 } else { 2 };
    delta += delta / length;
    let mut bias = 0;
    while delta > (BASE - LEAST_THRESHOLD) * MOST_THRESHOLD / 2 {
        delta /= BASE - LEAST_THRESHOLD;
        bias += BASE;
    }
    bias + BASE * delta / (delta + 38)
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn undoes_what_copilot_and_the_rfc_encode() {
        for (encoded, plain) in [
            ("hllo-bpa", "héllo"),
            ("my-Srv-eva", "my-Sérv"),
            ("bcr377n", "删除"),
            ("3B-ww4c5e180e575a65lsy2b", "3年B組金八先生"),
        ] {
            assert_eq!(decode(encoded).as_deref(), Some(plain));
        }
        assert_eq!([decode("a-9"), decode("a-b_"), decode("99999999999a")], [None, None, None]);
    }
}
