//! JSON taken apart one level at a time, so that a piece can be replaced and the rest kept byte for byte.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// Every value in an object that some reader could take for that of `key`.
pub fn like<'a>(json: &'a str, key: &str) -> Option<Vec<&'a str>> {
    let mut reader = serde_json::Deserializer::from_str(json);
    reader.deserialize_map(Like(key)).ok().filter(|_| reader.end().is_ok())
}

/// Go's decoder matches keys in any case, and C's stop at a NUL.
pub fn resembles(name: &str, known: &str) -> bool {
    let name = name.split('\0').next().unwrap_or_default().trim();
    if name.is_ascii() {
        return name.eq_ignore_ascii_case(known);
    }
    cyberboar_runtime::fold::fold(name).eq_ignore_ascii_case(known)
}

pub fn items(json: &str) -> Option<Vec<&str>> {
    crate::agents::check_values(json.as_bytes()).ok()?;
    Some(serde_json::from_str::<Vec<&RawValue>>(json).ok()?.into_iter().map(RawValue::get).collect())
}

/// The one value at the end of `keys`.
pub fn find<'a>(json: &'a str, keys: &[&'a str]) -> Option<&'a str> {
    keys.iter().try_fold(json, |json, key| like(json, key).filter(|values| values.len() == 1)?.pop())
}

/// `whole` with some of its slices replaced.
pub fn splice(whole: &str, mut changes: Vec<(&str, &str)>) -> String {
    changes.sort_by_key(|(old, _)| old.as_ptr());
    let (mut result, mut done) = (String::with_capacity(whole.len()), 0);
    for (old, new) in changes {
        let start = old.as_ptr().addr() - whole.as_ptr().addr();
        result.extend([&whole[done..start], new]);
        done = start + old.len();
    }
    result + &whole[done..]
}

struct Like<'k>(&'k str);

impl<'de> Visitor<'de> for Like<'_> {
    type Value = Vec<&'de str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut values = Vec::new();
        while let Some((key, value)) = entries.next_entry::<String, &RawValue>()? {
            values.extend(resembles(&key, self.0).then_some(value.get()));
        }
        Ok(values)
    }
}
