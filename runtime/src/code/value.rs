//! What is known of a value before the code runs.

use std::ops::BitOr;
use std::rc::Rc;

use super::Wildcards;
use super::syntax::{Function, Name};

/// The most alternatives kept for one value. Any further ones become a single unknown.
pub const MAX_CHOICES: usize = 256;
/// A larger or deeper collection is unknown.
const MAX_WEIGHT: usize = 4096;
const MAX_NESTING: u8 = 8;

/// Where a value, or any part of it, came from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Taint(u8);

impl Taint {
    pub const NONE: Self = Self(0);
    pub const STDIN: Self = Self(1);
    pub const REMOTE: Self = Self(2);
    pub const DECODED: Self = Self(4);
    pub const FILE: Self = Self(8);
    /// The values of all environment variables.
    pub const ENVIRONMENT: Self = Self(16);
    pub const VARIABLE_NAMES: Self = Self(32);
    /// An open connection, to which data can be written.
    pub const CONNECTION: Self = Self(64);

    /// The value of one variable that is named like a credential. A function's result does not have it.
    pub const CREDENTIAL: Self = Self(128);

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn has_any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }

    pub fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        values.into_iter().fold(Self::NONE, |taint, value| taint | value.taint)
    }
}

impl BitOr for Taint {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Default)]
pub enum Shape {
    #[default]
    Unknown,
    Number(Name),
    /// A string or a path.
    Text(Name, Wildcards),
    List(Rc<[Value]>),
    /// A list of any length, each item like this one.
    Many(Rc<Value>),
    Map(Rc<[(Name, Value)]>),
    /// A module, or something else that the code did not define, by its full name.
    Global(Name),
    Function(Rc<Function>),
    Environment,
    /// Two or more possibilities, none of them itself `Either`.
    Either(Rc<[Value]>),
}

#[derive(Clone, Default)]
pub struct Value {
    pub shape: Shape,
    pub taint: Taint,
    /// How many values it holds, however deep.
    pub weight: usize,
    nesting: u8,
}

impl From<Shape> for Value {
    fn from(shape: Shape) -> Self {
        let mut value = Self::default();
        let mut include = |part: &Value| {
            value.taint = value.taint | part.taint;
            value.weight += part.weight + 1;
            value.nesting = value.nesting.max(part.nesting + 1);
        };
        match &shape {
            Shape::List(items) | Shape::Either(items) => items.iter().for_each(include),
            Shape::Map(entries) => entries.iter().for_each(|entry| include(&entry.1)),
            Shape::Many(item) => include(item),
            Shape::Environment => value.taint = Taint::ENVIRONMENT,
            _ => {}
        }
        if value.weight > MAX_WEIGHT || value.nesting > MAX_NESTING {
            return Self::unknown(value.taint);
        }
        Self { shape, ..value }
    }
}

impl Value {
    pub fn unknown(taint: Taint) -> Self {
        Self { taint, ..Self::default() }
    }

    pub fn text(text: &str) -> Self {
        Shape::Text(text.into(), Wildcards::None).into()
    }

    pub fn list(items: Vec<Value>) -> Self {
        Shape::List(items.into()).into()
    }

    pub fn many(item: Value) -> Self {
        Shape::Many(item.into()).into()
    }

    pub fn either(values: impl IntoIterator<Item = Value>) -> Self {
        let (mut choices, mut overflow): (Vec<Value>, Option<Taint>) = (Vec::new(), None);
        for value in values {
            for choice in value.choices() {
                if choices.len() == MAX_CHOICES {
                    overflow = Some(overflow.unwrap_or_default() | choice.taint);
                } else if !choices.iter().take(8).any(|earlier| earlier.is_same(choice)) {
                    choices.push(choice.clone());
                }
            }
        }
        choices.extend(overflow.map(Self::unknown));
        if choices.len() > 1 {
            Shape::Either(choices.into()).into()
        } else {
            choices.pop().unwrap_or_default()
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        self.taint == other.taint
            && match (&self.shape, &other.shape) {
                (Shape::Unknown, Shape::Unknown) | (Shape::Environment, Shape::Environment) => true,
                (Shape::Text(a, wild_a), Shape::Text(b, wild_b)) => {
                    a.len() < 4096 && a == b && wild_a == wild_b
                }
                (Shape::Global(a), Shape::Global(b)) | (Shape::Number(a), Shape::Number(b)) => a == b,
                (Shape::List(a), Shape::List(b)) => Rc::ptr_eq(a, b),
                _ => false,
            }
    }

    pub fn tainted(mut self, taint: Taint) -> Self {
        if let Shape::Either(choices) = &self.shape
            && taint != Taint::NONE
        {
            return Self::either(choices.iter().map(|choice| choice.clone().tainted(taint)));
        }
        self.taint = self.taint | taint;
        self
    }

    pub fn choices(&self) -> &[Value] {
        if let Shape::Either(choices) = &self.shape { choices } else { std::slice::from_ref(self) }
    }

    pub fn for_each_choice(&self, change: impl FnMut(&Value) -> Value) -> Self {
        Self::either(self.choices().iter().map(change))
    }

    /// The text, if there is just one.
    pub fn as_text(&self) -> Option<&str> {
        if let Shape::Text(text, _) | Shape::Number(text) = &self.shape { Some(text) } else { None }
    }

    /// Whether an option with this value may be switched on.
    pub fn may_be_true(&self) -> bool {
        match &self.shape {
            Shape::Global(name) => {
                !matches!(&**name, "false" | "False" | "None" | "nil" | "null" | "undefined")
            }
            Shape::Number(digits) => &**digits != "0",
            _ => true,
        }
    }

    /// Any one of the things that a loop over this would see.
    pub fn item(&self) -> Self {
        Self::either(self.choices().iter().filter_map(|choice| match &choice.shape {
            Shape::List(items) if items.is_empty() => None,
            Shape::List(items) => Some(Self::either(items.iter().cloned())),
            Shape::Many(item) => Some((**item).clone()),
            Shape::Map(entries) => Some(Self::either(entries.iter().map(|entry| Self::text(&entry.0)))),
            Shape::Environment => Some(Self::unknown(Taint::VARIABLE_NAMES)),
            _ => Some(Self::unknown(choice.taint)),
        }))
    }

    /// Any one of a dictionary's entries, as a list of key and value.
    pub fn entry(&self) -> Self {
        self.for_each_choice(|choice| match &choice.shape {
            Shape::Map(entries) => Self::either(
                entries.iter().map(|(key, value)| Self::list(vec![Self::text(key), value.clone()])),
            ),
            Shape::Environment => Self::list(vec![choice.item(), Self::unknown(choice.taint)]),
            _ => choice.item(),
        })
    }

    /// The items from position `start` on.
    pub fn rest(&self, start: usize) -> Self {
        self.for_each_choice(|choice| match &choice.shape {
            Shape::List(items) => Self::list(items.get(start..).unwrap_or_default().to_vec()),
            Shape::Many(_) => choice.clone(),
            _ => Self::unknown(choice.taint),
        })
    }

    pub fn nth(&self, position: usize) -> Self {
        self.get(&Shape::Number(position.to_string().into()).into())
    }

    /// `self[key]`.
    pub fn get(&self, key: &Value) -> Self {
        self.for_each_choice(|choice| match (&choice.shape, key.as_text()) {
            (Shape::Environment, _) => key.for_each_choice(super::text::environment_variable),
            (Shape::Map(entries), Some(key)) => entries
                .iter()
                .rfind(|entry| &*entry.0 == key)
                .map(|entry| entry.1.clone())
                .unwrap_or_default(),
            (Shape::Map(entries), None) => Self::either(entries.iter().map(|entry| entry.1.clone())),
            (Shape::List(items), Some(digits)) => {
                let position = digits.parse::<isize>().ok().and_then(|at| {
                    if at < 0 { items.len().checked_add_signed(at) } else { Some(at.unsigned_abs()) }
                });
                position.and_then(|at| items.get(at).cloned()).unwrap_or_else(|| Self::unknown(choice.taint))
            }
            _ => choice.item(),
        })
    }

    /// Adds what is not a list to `flat`, and what is, item by item.
    pub fn flatten_into(&self, flat: &mut Vec<Value>) {
        match &self.shape {
            Shape::List(items) => items.iter().for_each(|item| item.flatten_into(flat)),
            _ => flat.push(self.clone()),
        }
    }

    /// Every single thing that this is or holds, as for a function that takes a path or a list of them.
    pub fn leaves(&self) -> Vec<&Value> {
        match &self.shape {
            Shape::List(items) | Shape::Either(items) => items.iter().flat_map(Self::leaves).collect(),
            Shape::Many(item) => item.leaves(),
            _ => vec![self],
        }
    }
}
