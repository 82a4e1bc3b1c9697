//! JSON that every reader understands alike: no key twice in any case, and bounded nesting.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

const MAX_DEPTH: u8 = 32;
/// Of the outermost object.
const USUAL_MEMBERS: usize = 32;

pub type Members<'a> = Vec<(Cow<'a, str>, Json<'a>)>;

pub enum Json<'a> {
    Null,
    Boolean(bool),
    Integer(i64),
    Number(f64),
    Text(Cow<'a, str>),
    List(Vec<Json<'a>>),
    Object(Members<'a>),
}

pub fn parse(text: &str) -> Option<Json<'_>> {
    let mut reader = serde_json::Deserializer::from_str(text);
    let value = Levels(MAX_DEPTH).deserialize(&mut reader).ok()?;
    reader.end().ok().map(|()| value)
}

/// Keys that differ only by case, the Kelvin sign and the long s included, then differ only by ASCII case.
pub fn fold(key: &str) -> Cow<'_, str> {
    if key.is_ascii() {
        return key.into();
    }
    let single = |character: char| {
        let mut upper = character.to_uppercase();
        upper.next().filter(|_| upper.next().is_none()).unwrap_or(character)
    };
    key.chars().map(single).flat_map(char::to_lowercase).collect()
}

fn repeats_a_key(members: &Members<'_>) -> bool {
    fn lower(key: &str) -> impl Iterator<Item = u8> {
        key.bytes().map(|byte| byte.to_ascii_lowercase())
    }
    let mut keys: Vec<_> = members.iter().map(|(key, _)| fold(key)).collect();
    keys.sort_unstable_by(|a, b| a.len().cmp(&b.len()).then_with(|| lower(a).cmp(lower(b))));
    keys.windows(2).any(|pair| pair[0].eq_ignore_ascii_case(&pair[1]))
}

/// How many more levels may open.
#[derive(Clone, Copy)]
struct Levels(u8);

impl Levels {
    fn inner<E: Error>(self) -> Result<Self, E> {
        self.0.checked_sub(1).map(Self).ok_or_else(|| E::custom("nested too deeply"))
    }
}

impl<'a> DeserializeSeed<'a> for Levels {
    type Value = Json<'a>;

    fn deserialize<D: Deserializer<'a>>(self, reader: D) -> Result<Json<'a>, D::Error> {
        reader.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Levels {
    type Value = Json<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json<'a>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json<'a>, E> {
        Ok(Json::Boolean(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json<'a>, E> {
        Ok(Json::Integer(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json<'a>, E> {
        Ok(value.try_into().map_or(Json::Number(value as f64), Json::Integer))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json<'a>, E> {
        Ok(Json::Number(value))
    }

    fn visit_borrowed_str<E>(self, value: &'a str) -> Result<Json<'a>, E> {
        Ok(Json::Text(value.into()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Json<'a>, E> {
        Ok(Json::Text(value.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut source: A) -> Result<Json<'a>, A::Error> {
        let (inner, mut items) = (self.inner()?, Vec::new());
        while let Some(item) = source.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(Json::List(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut source: A) -> Result<Json<'a>, A::Error> {
        let usual = if self.0 == MAX_DEPTH { USUAL_MEMBERS } else { 0 };
        let (inner, mut members) = (self.inner()?, Members::with_capacity(usual));
        while let Some((Json::Text(key), value)) = source.next_entry_seed(inner, inner)? {
            members.push((key, value));
        }
        if repeats_a_key(&members) {
            return Err(A::Error::custom("a key is repeated"));
        }
        Ok(Json::Object(members))
    }
}
