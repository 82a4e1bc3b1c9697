use std::collections::BTreeSet;

use super::*;

/// A detector id and a template for it. Shortening the template's longest hole gives a near miss.
fn samples() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("samples.txt").lines().map(|line| line.split_once(' ').unwrap())
}

#[test]
fn every_detector_has_a_sample() {
    let ids: BTreeSet<_> = tables::DETECTORS.iter().map(|detector| detector.id).collect();
    assert_eq!(ids, samples().map(|(id, _)| id).collect());
}

#[test]
fn finds_every_format() {
    let mut weak = Vec::new();
    for (id, template) in samples() {
        let found = |&seed: &u64| {
            let text = format!("{:1$}{2}\n", "", seed as usize % 40, fill(template, seed));
            scan(&text, &[]) == Some(Objection::Found(id))
        };
        // Now and then a random value falls under an entropy limit or reads like a name.
        let least = if id.starts_with("curl-") { 190 } else { 196 };
        weak.extend(Some((id, (0..200).filter(found).count())).filter(|&(_, count)| count < least));
    }
    assert_eq!(weak, []);
}

#[test]
fn passes_every_near_miss() {
    for (id, template) in samples() {
        let holes = template.split('<').skip(1).map(|part| part[1..part.find('>').unwrap()].parse().unwrap());
        let longest: usize = holes.max().unwrap();
        let text = fill_resized(template, 1, |length| if length == longest { length / 3 } else { length });
        assert_ne!(scan(&text, &[]), Some(Objection::Found(id)), "{text}");
    }
}

#[test]
fn finds_secrets_as_people_write_them() {
    for (id, template) in [
        ("github-pat", "echoghp_<a36>more"),
        ("github-pat", "https://me:ghp_<a36>@github.com/a/b"),
        ("stripe-access-token", "echosk_live_<a24>"),
        ("aws-access-token", "echoAKIA<B16>"),
        ("gcp-api-key", r#""one\nAIza<a35>\ntwo""#),
        ("private-key", "\u{feff}-----BEGIN OPENSSH PRIVATE KEY-----\r\n<a70>\r\n"),
        ("private-key", "key: |\n\t-----BEGIN EC PRIVATE KEY-----\n\t<a64>\n"),
        ("private-key", "\"-----BEGIN PRIVATE KEY-----\\n\" +\n  \"<a64>\\n\""),
        ("private-key", "-----BEGIN PGP PRIVATE KEY BLOCK-----\nComment: a@example.com\n\n<a64>"),
        (
            "private-key",
            "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: A,<h16>\n\n<a64>",
        ),
        ("slack-webhook-url", r"https:\/\/hooks.slack.com\/services\/T<B8>\/B<B10>\/<a24>"),
        ("curl-auth-header", "curl https://api.test \\\n  --header \"authorization: Basic <a30>==\""),
        ("generic-api-key", r#"{\"client_secret\": \"<a40>\"}"#),
    ] {
        assert_eq!(scan(&fill(template, 1), &[]), Some(Objection::Found(id)), "{template}");
    }
}

#[test]
fn passes_harmless_text() {
    let repeated = ["x", "0", "ab"].map(|unit| format!("ghp_{}", unit.repeat(36)));
    let templates = [
        r#"curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASSWORD" https://api.test"#,
        r#"curl -H "Authorization: Bearer ${GITHUB_ACCESS_TOKEN}" -H "X-Api-Key: YOUR_API_KEY_HERE""#,
        "curl -H 'Authorization: Bearer my-development-value' -u admin:password123 localhost",
        "curl -u elastic:changeme -u me:localAdmin1 -u me:APP_KEY_HERE localhost; docker run -u 1000:1000 image",
        "SECRET_KEY=test PASSWORD=postgres API_KEY=sk-test-<d10><d10>",
        "api_key = settings.ThirdPartyServiceV2ApiCredential",
        "password = hashedValueFromSha256Digest",
        "client_secret: /run/credentials/<a20>",
        "api_key: <h8>-<h4>-<h4>-<h4>-<h12>",
        "let secret = \"<h64>\"; git checkout <h40>",
        "checksum = \"<h64>\"\n\"integrity\": \"sha512-<a86>==\"\nh1:<a43>=",
        "AKIA<B9>EXAMPLE",
        "EURASIA<B16> TASK<h32> task-<a48>",
        "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
        "-----BEGIN PUBLIC KEY-----\n<a64>\n-----BEGIN CERTIFICATE-----\n<a64>",
        "add_key = <h32>; next_page_token = <a40>; task_test_<a20>",
        "STRIPE_API_KEY=pk_live_<a24>",
        "npm_config_registry npm_package_version",
    ];
    for template in templates.into_iter().chain(repeated.iter().map(String::as_str)) {
        assert_eq!(scan(&fill(template, 1), &[]), None, "{template}");
    }
}
