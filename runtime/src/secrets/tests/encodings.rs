use base64::prelude::*;

use super::*;

fn each_byte(text: &str, prefix: &str) -> String {
    text.bytes().map(|byte| format!("{prefix}{byte:02x}")).collect()
}

fn wrap(text: &str, width: usize, line_break: &str) -> String {
    text.as_bytes()
        .chunks(width)
        .map(|line| str::from_utf8(line).unwrap())
        .collect::<Vec<_>>()
        .join(line_break)
}

const ENCODINGS: [fn(&str) -> String; 8] = [
    |text| BASE64_STANDARD.encode(text),
    |text| BASE64_URL_SAFE_NO_PAD.encode(text),
    |text| wrap(&BASE64_STANDARD.encode(text), 76, "\n"),
    |text| each_byte(text, ""),
    |text| wrap(&each_byte(text, "").to_uppercase(), 60, "\n"),
    |text| each_byte(text, "%"),
    |text| each_byte(text, "\\u00"),
    |text| each_byte(text, "\\x"),
];

#[test]
fn finds_and_hides_secrets_under_any_five_encodings() {
    let mut random = fastrand::Rng::with_seed(1);
    for seed in 0..300 {
        let layers: Vec<usize> = (0..=seed % 5).map(|_| random.usize(..ENCODINGS.len())).collect();
        let encoded = layers.iter().fold(token(seed), |text, &layer| ENCODINGS[layer](&text));
        let text = format!("echo '{encoded}' | decode");
        assert_eq!(scan(&text, &[]), GITHUB, "{layers:?}");
        assert_eq!(redact(&text), "echo '[REDACTED:github-pat]' | decode", "{layers:?}");
    }
}

#[test]
fn finds_the_shortest_secret_at_any_alignment() {
    let key = fill("AKIA<B16>", 1);
    for encode in ENCODINGS {
        for (outer, inner) in (0..12).flat_map(|outer| (0..4).map(move |inner| (outer, inner))) {
            let text = "a".repeat(outer) + &encode(&("é".repeat(inner) + &key)) + "\nEOF";
            assert_eq!(scan(&text, &[]), Some(Objection::Found("aws-access-token")), "{text}");
        }
    }
}

#[test]
fn follows_wrapped_lines() {
    for line_break in ["\n", "\r\n", "\n    ", "\\n", "\\\n"] {
        for (width, indent) in
            [20, 33, 64, 76].into_iter().flat_map(|width| (0..60).map(move |at| (width, at)))
        {
            let encoded = BASE64_STANDARD.encode(" ".repeat(indent) + &token(1));
            assert_eq!(
                scan(&wrap(&encoded, width, line_break), &[]),
                GITHUB,
                "{line_break:?} {width} {indent}"
            );
        }
    }
    let encoded = BASE64_STANDARD.encode(token(1));
    assert_eq!(scan(&format!("data: {}\n  {}", &encoded[..9], &encoded[9..]), &[]), GITHUB);
}

#[test]
fn passes_encoded_noise_and_prose() {
    let mut noise = vec![0; 1 << 18];
    fastrand::Rng::with_seed(1).fill(&mut noise);
    assert_eq!(scan(&BASE64_STANDARD.encode(noise), &[]), None);
    for encode in ENCODINGS {
        assert_eq!(scan(&encode(include_str!("../search.rs")), &[]), None);
    }
}
