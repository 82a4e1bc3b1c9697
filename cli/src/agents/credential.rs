//! Credentials in an agent's settings, which their names give away when their values do not.

use cyberboar_runtime::secrets;
use serde_json::Value;

const SECRET_WORDS: [&str; 7] =
    ["token", "secret", "password", "passwd", "apikey", "accesskey", "authorization"];

pub fn is_credential(name: &str, value: &str) -> bool {
    let name = name.to_lowercase().replace(['-', '_'], "");
    let value_alone = value.strip_prefix("Bearer ").unwrap_or(value);
    let is_reference = value_alone.is_empty() || value_alone.starts_with(['$', '{', '/', '~']);
    let has_password = value
        .split_once("://")
        .and_then(|(_, rest)| rest.split('/').next()?.rsplit_once('@')?.0.split_once(':'));
    !is_reference && SECRET_WORDS.iter().any(|word| name.ends_with(word))
        || has_password.is_some_and(|(_, password)| !password.starts_with(['$', '{']))
        || secrets::scan(value, &[]).is_some()
}

pub fn holds_credential(urls: &[&str], words: &[&str]) -> bool {
    let texts = || urls.iter().chain(words);
    let mut assigned =
        texts().flat_map(|text| text.split(['?', '&'])).filter_map(|pair| pair.split_once('='));
    texts().any(|text| is_credential("", text))
        || assigned.any(|(name, value)| is_credential(name, value))
        || words
            .windows(2)
            .any(|two| two[0].starts_with('-') && !two[0].contains('=') && is_credential(two[0], two[1]))
}

/// Takes the credentials of `settings` out of `text`, which quotes from them.
pub fn hide(text: &str, settings: &Value) -> String {
    let mut text = secrets::redact(text).into_owned();
    hide_below("", settings, &mut text);
    text
}

fn hide_below(name: &str, value: &Value, text: &mut String) {
    match value {
        Value::String(plain) if is_credential(name, plain) || holds_credential(&[plain.as_str()], &[]) => {
            for quoted in [value.to_string(), format!("'{plain}'")] {
                *text = text.replace(&quoted, "\"[REDACTED]\"");
            }
        }
        Value::Array(items) => {
            let mut flag = None;
            for item in items {
                hide_below(flag.unwrap_or(name), item, text);
                flag = item.as_str().filter(|word| word.starts_with('-'));
            }
        }
        Value::Object(fields) => fields.iter().for_each(|(name, value)| hide_below(name, value, text)),
        _ => {}
    }
}
