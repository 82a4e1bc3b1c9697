//! Tokens are made at run time, so that the repository holds nothing that looks like a credential.

mod changes;
mod encodings;
mod formats;

use super::*;

/// Replaces each `<a36>` with 36 random characters of alphabet `a`.
fn fill(template: &str, seed: u64) -> String {
    fill_resized(template, seed, |length| length)
}

fn fill_resized(template: &str, seed: u64, resize: impl Fn(usize) -> usize) -> String {
    const ALNUM: &str = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let mut random = fastrand::Rng::with_seed(seed);
    let mut parts = template.split('<');
    let mut text = parts.next().unwrap().to_owned();
    for (hole, rest) in parts.map(|part| part.split_once('>').unwrap()) {
        let alphabet = match &hole[..1] {
            "a" => ALNUM,
            "d" => &ALNUM[..10],
            "h" => &ALNUM[..16],
            "l" => &ALNUM[..36],
            "w" => &ALNUM[10..],
            "B" => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567",
            "b" => "023456789ACDEFGHJKLMNPQRSTUVWXYZ",
            other => panic!("no alphabet {other}"),
        };
        let length = resize(hole[1..].parse().unwrap());
        text.extend((0..length).map(|_| char::from(*random.choice(alphabet.as_bytes()).unwrap())));
        text += rest;
    }
    text
}

fn token(seed: u64) -> String {
    fill("ghp_<a36>", seed)
}

const GITHUB: Option<Objection> = Some(Objection::Found("github-pat"));

#[test]
fn reports_the_first_secret_that_is_not_ignored() {
    let text = fill("AKIA<B16> api_key=ghp_<a36> # gitleaks:allow", 1);
    assert_eq!(scan(&text, &[]), Some(Objection::Found("aws-access-token")));
    assert_eq!(scan(&text, &["aws-access-token".into()]), GITHUB);
    assert_eq!(scan(&text, &["aws-access-token".into(), "github-pat".into()]), None);
    assert!(has_detector("github-pat") && !has_detector("github"));
}

#[test]
fn scans_json_keys_and_strings_apart() {
    use serde_json::json;
    let token = token(1);
    assert_eq!(scan_json(&json!({"a": [1, {"b": token}]}), &[]), GITHUB);
    assert_eq!(scan_json(&json!({&token: null}), &[]), GITHUB);
    assert_eq!(scan_json(&json!([token[..20], token[20..]]), &[]), None);
    let labelled = json!({"apiKey": fill("<a32>", 1)});
    assert_eq!(scan_json(&labelled, &[]), Some(Objection::Found("generic-api-key")));
    let half = " ".repeat(MAX_TEXT / 2 + 1);
    assert_eq!(scan_json(&json!([half, half]), &[]), Some(Objection::TooLong));
}

#[test]
fn redacts_each_span_and_merges_overlaps() {
    for (template, expected) in [
        ("é ghp_<a36> ü AKIA<B16>.", "é [REDACTED:github-pat] ü [REDACTED:aws-access-token]."),
        ("glpat-<a20>ghp_<a36>-<a9> x", "[REDACTED:gitlab-pat] x"),
        ("curl -H 'Authorization: token ghp_<a36>'", "curl -H 'Authorization: token [REDACTED:github-pat]'"),
        ("é%20a=%67hp%5F<a36>&b=%20é", "é%20a=[REDACTED:github-pat]&b=%20é"),
        (
            "a -----BEGIN PRIVATE KEY-----\n<a64>\n<a9>=\n-----END PRIVATE KEY----- b",
            "a [REDACTED:private-key] b",
        ),
    ] {
        assert_eq!(redact(&fill(template, 1)), expected);
    }
    assert!(matches!(redact("git status"), Cow::Borrowed("git status")));
}

#[test]
fn refuses_text_over_the_limit() {
    let text = " ".repeat(MAX_TEXT - 40) + &token(1);
    assert_eq!(scan(&text, &[]), GITHUB);
    assert_eq!(scan(&format!("{text} "), &[]), Some(Objection::TooLong));
    assert_eq!(redact(&format!("{text} ")), "[REDACTED:too-long]");
}

#[test]
fn gives_up_on_text_that_would_take_quadratic_time() {
    let text = "-eyJ".repeat(20_000);
    assert_eq!(scan(&text, &[]), Some(Objection::Unchecked));
    assert_eq!(redact(&text), "[REDACTED:unchecked]");
}

#[test]
fn redaction_leaves_no_token_in_any_jumble() {
    let token = token(1);
    let pieces =
        [&token, "%", "%41", "\\u0041", "\\", "\\n", "\n", "é", "=", " ", "QUFBQUFBQUFBQUFBQUFBQUFB", "414"];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let text: String = (0..random.usize(..40)).map(|_| random.choice(pieces).unwrap()).collect();
        assert!(!redact(&text).contains(&token[4..]), "{text:?}");
    }
}
