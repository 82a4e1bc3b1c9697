//! A hook's JSON input. Whatever two readers could understand differently is refused.

use std::fmt;

use cyberboar_runtime::{Fault, Verdict};
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::map::Entry;
use serde_json::{Map, Value};

use super::bounds::{MAX_ITEMS, check_values};

/// Reads exactly one JSON value in which no object repeats a key.
pub fn parse(bytes: &[u8]) -> Result<Value, Verdict> {
    unambiguous(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)).map_err(|error| {
        Verdict::fault(Fault::InvalidInput, format!("the hook input cannot be read as JSON: {error}"))
    })
}

pub fn unambiguous(bytes: &[u8]) -> serde_json::Result<Value> {
    check_values(bytes).map_err(Error::custom)?;
    serde_json::from_slice(bytes).map(|Unambiguous(value)| value)
}

/// Replaces a field that holds a JSON object as text with that object.
pub fn unquote(input: &mut Value, key: &str) -> Result<(), Verdict> {
    if let Some(field) = input.get_mut(key)
        && let Some(text) = field.as_str().filter(|text| text.trim_start().starts_with('{'))
    {
        *field = parse(text.as_bytes())?;
    }
    Ok(())
}

/// A JSON object. A field of the wrong type is an error, never an absent field; `null` is absent.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    map: &'a Map<String, Value>,
    fault: Fault,
}

impl<'a> Fields<'a> {
    pub fn root(value: &'a Value) -> Result<Self, Verdict> {
        let fault = Fault::InvalidInput;
        let map =
            value.as_object().ok_or_else(|| Verdict::fault(fault, "the hook input is not a JSON object"))?;
        Ok(Self { map, fault })
    }

    pub fn value(self, key: &str) -> Option<&'a Value> {
        self.map.get(key).filter(|value| !value.is_null())
    }

    pub fn keys(self) -> impl Iterator<Item = &'a str> {
        self.map.keys().map(String::as_str)
    }

    fn typed<T>(
        self,
        key: &str,
        kind: &str,
        read: impl Fn(&'a Value) -> Option<T>,
    ) -> Result<Option<T>, Verdict> {
        let wrong = || Verdict::fault(self.fault, format!("{key} in the hook input is not {kind}"));
        self.value(key).map(|value| read(value).ok_or_else(wrong)).transpose()
    }

    pub fn missing(self, key: &str) -> Verdict {
        Verdict::fault(self.fault, format!("the hook input has no {key}"))
    }

    pub fn optional_text(self, key: &str) -> Result<Option<&'a str>, Verdict> {
        self.typed(key, "text", Value::as_str)
    }

    pub fn text(self, key: &str) -> Result<&'a str, Verdict> {
        self.optional_text(key)?.ok_or_else(|| self.missing(key))
    }

    pub fn switch(self, key: &str) -> Result<bool, Verdict> {
        Ok(self.typed(key, "true or false", Value::as_bool)?.unwrap_or(false))
    }

    pub fn texts(self, key: &str) -> Result<Vec<&'a str>, Verdict> {
        let read = |value: &'a Value| value.as_array()?.iter().map(Value::as_str).collect();
        let texts: Vec<_> = self.typed(key, "a list of texts", read)?.unwrap_or_default();
        let long =
            || Verdict::fault(self.fault, format!("{key} in the hook input has over {MAX_ITEMS} items"));
        if texts.len() > MAX_ITEMS { Err(long()) } else { Ok(texts) }
    }

    pub fn text_or_texts(self, key: &str) -> Result<Vec<&'a str>, Verdict> {
        match self.value(key) {
            Some(Value::Array(_)) => self.texts(key),
            _ => Ok(Vec::from_iter(self.optional_text(key)?)),
        }
    }

    pub fn optional_object(self, key: &str) -> Result<Option<Self>, Verdict> {
        self.typed(key, "an object", Self::arguments)
    }

    pub fn object(self, key: &str) -> Result<Self, Verdict> {
        self.optional_object(key)?.ok_or_else(|| self.missing(key))
    }

    pub fn objects(self, key: &str) -> Result<Vec<Self>, Verdict> {
        let read = |value: &'a Value| value.as_array()?.iter().map(Self::arguments).collect();
        self.typed(key, "a list of objects", read)?.ok_or_else(|| self.missing(key))
    }

    /// Objects below the root describe the action.
    fn arguments(value: &'a Value) -> Option<Self> {
        value.as_object().map(|map| Self { map, fault: Fault::InvalidAction })
    }
}

struct Unambiguous(Value);

impl<'de> Deserialize<'de> for Unambiguous {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Builder).map(Self)
    }
}

struct Builder;

impl<'de> Visitor<'de> for Builder {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut list = Vec::new();
        while let Some(Unambiguous(item)) = items.next_element()? {
            list.push(item);
        }
        Ok(list.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut map = Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            let Entry::Vacant(slot) = map.entry(key) else { return Err(Error::custom("a key is repeated")) };
            slot.insert(entries.next_value::<Unambiguous>()?.0);
        }
        Ok(map.into())
    }
}
