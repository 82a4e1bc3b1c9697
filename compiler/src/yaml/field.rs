//! Takes typed values from a tree, coercing nothing.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::node::{Entry, Node, Scalar, Value};
use super::{Code, Error, Keys, Outline, Position, hint};

/// A value and the way to it.
#[derive(Clone, Debug)]
pub struct Field<'a> {
    node: &'a Node,
    /// Where its key is, if it has one.
    start: Position,
    parent: Option<(Rc<Field<'a>>, Step<'a>)>,
    outline: Outline,
}

#[derive(Clone, Copy, Debug)]
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

#[derive(Clone, Debug)]
pub struct Mapping<'a> {
    field: Rc<Field<'a>>,
    entries: &'a [Entry],
}

impl<'a> Field<'a> {
    pub(super) fn root(node: &'a Node, outline: Outline) -> Self {
        Self { node, start: node.position, parent: None, outline }
    }

    /// A `schema` error that points at this value.
    pub fn error(&self, message: impl AsRef<str>) -> Error {
        Error::new(Code::Schema, message).with_path(&self.path()).at(self.node.position)
    }

    /// A `schema` error that points at this value's key.
    pub fn key_error(&self, message: impl AsRef<str>) -> Error {
        self.error(message).at(self.start)
    }

    pub fn str(&self) -> Result<&'a str, Error> {
        match &self.node.value {
            Value::Scalar(Scalar::String, text) => Ok(text),
            Value::Scalar(_, text) if !text.is_empty() => {
                Err(self.mismatch("a string", "; put it in quotes"))
            }
            _ => Err(self.mismatch("a string", "")),
        }
    }

    pub fn string(&self) -> Result<String, Error> {
        self.str().map(str::to_owned)
    }

    /// A string of 1 to `most` characters.
    pub fn text(&self, most: usize) -> Result<&'a str, Error> {
        let text = self.str()?;
        match text.chars().count() {
            0 => Err(self.error("must not be empty")),
            length if length > most => {
                Err(self.error(format!("has {length} characters; the limit is {most}")))
            }
            _ => Ok(text),
        }
    }

    pub fn boolean(&self) -> Result<bool, Error> {
        match self.node.value {
            Value::Scalar(Scalar::Boolean(value), _) => Ok(value),
            _ => Err(self.mismatch("`true` or `false`", self.unquote_hint())),
        }
    }

    pub fn integer<T: Copy + Into<i64> + TryFrom<i64>>(&self, range: RangeInclusive<T>) -> Result<T, Error> {
        let Value::Scalar(Scalar::Integer(value), _) = self.node.value else {
            return Err(self.mismatch("an integer", self.unquote_hint()));
        };
        let (least, most): (i64, i64) = ((*range.start()).into(), (*range.end()).into());
        let value = T::try_from(value).ok().filter(|_| (least..=most).contains(&value));
        value.ok_or_else(|| self.error(format!("must be from {least} to {most}")))
    }

    /// The meaning of the word among `choices`.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Error> {
        let words = || choices.iter().map(|&(word, _)| word).collect::<Vec<_>>();
        let text = self.str().map_err(|_| self.mismatch(&hint::choices(&words()), ""))?;
        let chosen = choices.iter().find(|&&(word, _)| word == text);
        chosen.map(|&(_, meaning)| meaning).ok_or_else(|| self.error(hint::unknown_value(text, &words())))
    }

    pub fn list(&self) -> Result<impl ExactSizeIterator<Item = Field<'a>> + use<'a>, Error> {
        let items = match &self.node.value {
            Value::List(items) => items,
            Value::Scalar(Scalar::Null, _) => return Err(self.mismatch("a list", "; an empty one is `[]`")),
            _ => return Err(self.mismatch("a list", "; start each item with `- `")),
        };
        let parent = Rc::new(self.clone());
        Ok(items
            .iter()
            .enumerate()
            .map(move |(index, node)| parent.child(Step::Index(index), node, node.position)))
    }

    pub fn is_mapping(&self) -> bool {
        matches!(self.node.value, Value::Mapping(_))
    }

    /// A mapping that has no keys but `keys`.
    pub fn mapping(&self, keys: Keys) -> Result<Mapping<'a>, Error> {
        let mapping = self.open_mapping()?;
        match mapping.entries().find(|(key, _)| !keys.contains(key)) {
            Some((key, field)) => Err(field.key_error(hint::unknown_key(key, keys, self.outline))),
            None => Ok(mapping),
        }
    }

    /// A mapping with any keys.
    pub fn open_mapping(&self) -> Result<Mapping<'a>, Error> {
        match &self.node.value {
            Value::Mapping(entries) => Ok(Mapping { field: Rc::new(self.clone()), entries }),
            Value::Scalar(Scalar::Null, _) => Err(self.mismatch("a mapping", "; an empty one is `{}`")),
            _ => Err(self.mismatch("a mapping", "")),
        }
    }

    fn child(self: &Rc<Self>, step: Step<'a>, node: &'a Node, start: Position) -> Self {
        Self { node, start, parent: Some((self.clone(), step)), outline: self.outline }
    }

    fn path(&self) -> String {
        match &self.parent {
            None => String::new(),
            Some((parent, Step::Index(index))) => format!("{}[{index}]", parent.path()),
            Some((parent, Step::Key(key))) => parent.path_to(key),
        }
    }

    fn path_to(&self, key: &str) -> String {
        let dot = if self.parent.is_some() { "." } else { "" };
        format!("{}{dot}{}", self.path(), hint::brief(key))
    }

    fn mismatch(&self, expected: &str, advice: &str) -> Error {
        self.error(format!("expected {expected}, found {}{advice}", self.node.value.describe()))
    }

    fn unquote_hint(&self) -> &'static str {
        match &self.node.value {
            Value::Scalar(Scalar::String, text)
                if matches!(Scalar::of_plain(text), Scalar::Boolean(_) | Scalar::Integer(_)) =>
            {
                "; remove the quotes"
            }
            _ => "",
        }
    }
}

impl<'a> Mapping<'a> {
    pub fn entries(&self) -> impl Iterator<Item = (&'a str, Field<'a>)> + use<'a> {
        let mapping = self.clone();
        self.entries.iter().map(move |entry| (&*entry.key, mapping.value_of(entry)))
    }

    pub fn get(&self, key: &str) -> Option<Field<'a>> {
        self.entries.iter().find(|entry| &*entry.key == key).map(|entry| self.value_of(entry))
    }

    pub fn required(&self, key: &str) -> Result<Field<'a>, Error> {
        let missing = || self.field.key_error("this key is required").with_path(&self.field.path_to(key));
        self.get(key).ok_or_else(missing)
    }

    /// What `read` makes of the value at `key`, if there is one.
    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Field<'a>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.get(key).as_ref().map(read).transpose()
    }

    /// The mapping at `key`, which is empty if the key is absent.
    pub fn section(&self, key: &'a str, keys: Keys) -> Result<Self, Error> {
        let absent = || {
            let field = self.field.child(Step::Key(key), self.field.node, self.field.start);
            Ok(Self { field: Rc::new(field), entries: &[] })
        };
        self.get(key).map_or_else(absent, |field| field.mapping(keys))
    }

    fn value_of(&self, entry: &'a Entry) -> Field<'a> {
        self.field.child(Step::Key(&entry.key), &entry.value, entry.key_position)
    }
}
