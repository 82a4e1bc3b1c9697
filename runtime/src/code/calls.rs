//! Resolves members and calls, to the library's rows or to the code's own functions.

use std::rc::Rc;

use super::Language::{self, JavaScript, Perl, Ruby};
use super::evaluate::{MAX_DEPTH, Machine};
use super::library::{self, At, Does};
use super::syntax::{Function, Name, Node, Step};
use super::value::{Shape, Taint, Value};

/// No name in the library is nearly this long.
const MAX_NAME: usize = 200;

/// A call of a library function. A method's receiver is its first operand.
#[derive(Clone, Default)]
pub struct Call<'a> {
    pub operands: Vec<Value>,
    /// Keyword arguments, as a map.
    pub named: Value,
    pub callbacks: Vec<Rc<Function>>,
    /// The variable that the first operand came from, for functions that change it.
    pub subject: Option<&'a Name>,
}

impl Call<'_> {
    /// A keyword argument, or an entry of an object of options.
    pub fn option(&self, names: &[&str]) -> Option<&Value> {
        let maps = [&self.named].into_iter().chain(&self.operands).flat_map(Value::choices);
        let mut entries =
            maps.flat_map(|map| if let Shape::Map(entries) = &map.shape { &entries[..] } else { &[] });
        entries.find(|entry| names.contains(&&*entry.0)).map(|entry| &entry.1)
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.option(&[name]).is_some_and(Value::may_be_true)
    }

    pub fn nth(&self, position: usize) -> Value {
        self.operands.get(position).cloned().unwrap_or_default()
    }

    /// The operands at a place, leaving out options. With none there, the first of `keywords` given.
    pub fn at(&self, at: At, keywords: &[&str]) -> Option<Value> {
        let is_plain = |value: &&Value| !matches!(value.shape, Shape::Map(_));
        let found = match at {
            At::Nth(position) => self.operands.get(position).filter(is_plain).cloned(),
            At::From(start) => {
                match self.operands.iter().skip(start).filter(is_plain).collect::<Vec<_>>()[..] {
                    [] => None,
                    [only] => Some(only.clone()),
                    ref several => Some(Value::list(several.iter().copied().cloned().collect())),
                }
            }
        };
        found.or_else(|| self.option(keywords).cloned())
    }

    /// Whether there is nothing from this operand on but `""`, `0` and `{}`.
    pub fn has_nothing_from(&self, position: usize) -> bool {
        let is_empty = |value: &Value| match &value.shape {
            Shape::Map(entries) => entries.is_empty(),
            Shape::List(items) => items.is_empty(),
            _ => matches!(value.as_text(), Some("" | "0")),
        };
        self.operands.iter().skip(position).all(is_empty)
            && !matches!(&self.named.shape, Shape::Map(entries) if !entries.is_empty())
    }

    pub fn taint(&self) -> Taint {
        (Taint::of(&self.operands) | self.named.taint).without(Taint::CREDENTIAL)
    }
}

impl Machine {
    /// The thing of this full name, which the code did not define.
    pub fn global(&mut self, name: &str) -> Value {
        let name = library::canonical(self.language, name);
        match library::find(self.language, name) {
            Some([Does::Property(row)]) => self.apply(row, Call::default()),
            _ if name.len() > MAX_NAME => Value::default(),
            _ => Shape::Global(name.into()).into(),
        }
    }

    /// `holder.name`, where that is no call.
    pub fn member(&mut self, holder: &Value, name: &str) -> Value {
        holder.for_each_choice(|choice| match &choice.shape {
            _ if !self.spend(2 + choice.weight + name.len() / 8) => Value::default(),
            Shape::Global(module) => self.global(&format!("{module}.{name}")),
            Shape::Map(_) | Shape::Environment => choice.get(&Value::text(name)),
            _ => match self.method(choice, name) {
                Some([Does::Property(row)]) => {
                    self.apply(row, Call { operands: vec![choice.clone()], ..Call::default() })
                }
                _ => Value::unknown(choice.taint),
            },
        })
    }

    fn method(&self, receiver: &Value, name: &str) -> Option<&'static [Does]> {
        let kind = match receiver.shape {
            Shape::Text(..) => "text",
            Shape::Environment => "environment",
            _ => "",
        };
        let find = |kind: &str| library::find(self.language, &format!("{kind}#{name}"));
        find(kind).or_else(|| if kind.is_empty() { None } else { find("") })
    }

    pub fn chain(&mut self, head: &Node, mut steps: &[Step]) -> Value {
        let mut subject = None;
        let mut value = if let Node::Name(name) = head {
            subject = Some(name);
            self.variable(name)
        } else {
            self.evaluate(head)
        };
        let calls_bare = matches!(self.language, Ruby | Perl);
        if calls_bare
            && subject.is_some_and(|name| self.is_bare_call(name, &value))
            && !matches!(steps, [Step::Call(_), ..])
        {
            value = self.call(&value, Call::default());
        }
        while let [step, rest @ ..] = steps {
            steps = rest;
            self.spend(1 + value.choices().len());
            value = match (step, rest) {
                (Step::Member(name), [Step::Call(arguments), rest @ ..]) => {
                    steps = rest;
                    let call = Call { subject, ..self.arguments(arguments) };
                    self.call_method(&value, name, call)
                }
                (Step::Member(name), _) if calls_bare && !name.starts_with(char::is_uppercase) => {
                    self.call_method(&value, name, Call { subject, ..Call::default() })
                }
                (Step::Member(name), _) => self.member(&value, name),
                (Step::Call(arguments), _) => {
                    let call = self.arguments(arguments);
                    self.call(&value, call)
                }
                (Step::Index(key), _) => {
                    let key = self.evaluate(key);
                    self.index(&value, key)
                }
                (Step::Slice(start), _) => {
                    let start = self.evaluate(start).as_text().and_then(|digits| digits.parse().ok());
                    self.spend(value.weight);
                    match start {
                        Some(start) => value.rest(start),
                        None if matches!(value.shape, Shape::List(_) | Shape::Many(_)) => {
                            Value::many(value.item())
                        }
                        None => Value::unknown(value.taint),
                    }
                }
            };
            subject = None;
        }
        value
    }

    fn is_bare_call(&self, name: &str, value: &Value) -> bool {
        match &value.shape {
            Shape::Function(function) => function.name.as_deref() == Some(name),
            Shape::Global(_) => {
                !name.starts_with(char::is_uppercase) && library::find(self.language, name).is_some()
            }
            _ => false,
        }
    }

    fn index(&mut self, holder: &Value, key: Value) -> Value {
        self.spend(holder.weight + holder.choices().len() * key.weight);
        match (&holder.shape, key.as_text()) {
            (Shape::Global(_), Some(name)) if self.language == JavaScript => self.member(holder, name),
            (Shape::Global(name), _) => match library::find(self.language, &format!("{name}.[]")) {
                Some(row) => self.apply(row, Call { operands: vec![key], ..Call::default() }),
                None => {
                    self.inspection.unsure |= self.language == JavaScript;
                    Value::default()
                }
            },
            _ => holder.get(&key),
        }
    }

    fn arguments<'a>(&mut self, nodes: &'a [Node]) -> Call<'a> {
        let (operands, named) = self.operands(nodes);
        let subject = if let Some(Node::Name(name)) = nodes.first() { Some(name) } else { None };
        Call { operands, named: Shape::Map(named.into()).into(), callbacks: Vec::new(), subject }
    }

    pub fn call_method(&mut self, receiver: &Value, name: &str, call: Call) -> Value {
        // A method that changes its receiver must see all that the variable may hold.
        let is_module = matches!(receiver.shape, Shape::Global(_)) && self.language == Language::Python;
        if let Some(row @ [Does::Push | Does::Extend | Does::Each | Does::Filter]) =
            self.method(&receiver.choices()[0], name)
            && !is_module
        {
            return self.apply(row, with_receiver(receiver, call));
        }
        receiver.for_each_choice(|choice| {
            if !self.spend(4 + call.operands.len() + name.len() / 8) {
                return Value::default();
            }
            if let Shape::Global(module) = &choice.shape {
                let member = self.global(&format!("{module}.{name}"));
                let known = match &member.shape {
                    Shape::Global(full) => library::find(self.language, full),
                    _ => return member,
                };
                if let Some(row) = known {
                    return self.apply(row, call.clone());
                }
            }
            if let Some(row) = self.method(choice, name) {
                return self.apply(row, with_receiver(choice, call.clone()));
            }
            let own = match choice.shape {
                Shape::Map(_) => Some(self.member(choice, name)),
                _ => self.own_method(name),
            };
            self.call(&own.unwrap_or_default().tainted(choice.taint), call.clone())
        })
    }

    /// A method of that name in any class of the code.
    fn own_method(&self, name: &str) -> Option<Value> {
        let key = match self.language {
            Language::Python => format!("self.{name}"),
            JavaScript => format!("this.{name}"),
            Ruby | Perl | Language::Php => name.into(),
        };
        self.variables.get(key.as_str()).filter(|value| matches!(value.shape, Shape::Function(_))).cloned()
    }

    pub fn call(&mut self, callee: &Value, call: Call) -> Value {
        self.inspection.unfinished |= self.depth >= MAX_DEPTH;
        self.depth += 1;
        let result = callee.for_each_choice(|choice| match &choice.shape {
            _ if self.depth > MAX_DEPTH || !self.spend(2 + call.operands.len()) => Value::default(),
            Shape::Function(function) if self.puts_off(function) => Value::unknown(call.taint()),
            Shape::Function(function) => self.run_function(function, &call.operands, &call.named, None),
            Shape::Global(name) if let Some(row) = library::find(self.language, name) => {
                self.apply(row, call.clone())
            }
            _ => {
                // It may write to a file that it is given.
                self.inspection.has_output |= !call.has_nothing_from(0);
                let mut call = call.clone();
                call.operands.push(Value::unknown(choice.taint));
                self.apply(&[], call)
            }
        });
        self.depth -= 1;
        result
    }

    /// Carries out a row of the library. Unless it says otherwise, the result is unknown and comes from
    /// all the operands. Functions among them are called with the result.
    pub fn apply(&mut self, row: &[Does], mut call: Call) -> Value {
        let cost: usize = call.operands.iter().map(|operand| operand.choices().len()).sum();
        if !self.spend(cost)
            || (!row.is_empty()
                && !call.operands.iter().chain([&call.named]).all(|value| self.spend_on(value)))
        {
            return Value::default();
        }
        if !matches!(row, [Does::Invoke | Does::Same(_) | Does::Push]) {
            call.operands.retain(|operand| match &operand.shape {
                Shape::Function(function) => {
                    call.callbacks.push(function.clone());
                    false
                }
                _ => true,
            });
        }
        let result = self.steps(row, &mut call).unwrap_or_else(|| Value::unknown(call.taint()));
        let mut taint = Taint::NONE;
        for callback in call.callbacks {
            let given = if matches!(result.shape, Shape::Many(_)) && self.language != JavaScript {
                result.item()
            } else {
                result.clone()
            };
            // Node.js passes an error first.
            let skips_one = self.language == JavaScript && callback.parameters.len() > 1;
            let values = if skips_one { vec![Value::unknown(result.taint), given] } else { vec![given] };
            taint = taint
                | self
                    .run_function(&callback, &values, &Value::default(), Some(Value::unknown(result.taint)))
                    .taint;
        }
        result.tainted(taint)
    }

    pub fn steps(&mut self, row: &[Does], call: &mut Call) -> Option<Value> {
        row.iter()
            .fold(None, |result, does| self.effect(does, call).or_else(|| self.result(does, call)).or(result))
    }
}

fn with_receiver<'a>(receiver: &Value, mut call: Call<'a>) -> Call<'a> {
    call.operands.insert(0, receiver.clone());
    call
}
