//! JSON taken apart one level at a time, so that a piece can be replaced and the rest kept byte for byte.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// An object's members in order, repeated keys included.
pub struct Members<'a>(Vec<(String, &'a str)>);

impl<'a> Members<'a> {
    pub fn of(json: &'a str) -> Option<Self> {
        serde_json::from_str(json).ok()
    }

    /// Every value that some reader could take for that of `key`.
    pub fn like(self, key: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.into_iter().filter(move |(name, _)| resembles(name, key)).map(|(_, value)| value)
    }

    pub fn only(self, key: &'a str) -> Option<&'a str> {
        let mut values = self.like(key);
        values.next().filter(|_| values.next().is_none())
    }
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
    Some(serde_json::from_str::<Vec<&RawValue>>(json).ok()?.into_iter().map(RawValue::get).collect())
}

/// The one value at the end of `keys`.
pub fn find<'a>(json: &'a str, keys: &[&'a str]) -> Option<&'a str> {
    keys.iter().try_fold(json, |json, key| Members::of(json)?.only(key))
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

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = entries.next_entry::<String, &RawValue>()? {
            self.0.push((key, value.get()));
        }
        Ok(self)
    }
}
