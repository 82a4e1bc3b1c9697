//! Follows a call into a function that the code itself defines.

use super::Language::{Perl, Ruby};
use super::Wildcards;
use super::calls::Call;
use super::evaluate::Machine;
use super::syntax::{Function, Name, Node};
use super::text::spelled;
use super::value::{Taint, Value};

impl Machine {
    /// `missing` is the value of parameters that are not given; without it they take their defaults.
    pub fn run_function(
        &mut self,
        function: &Function,
        values: &[Value],
        named: &Value,
        missing: Option<Value>,
    ) -> Value {
        self.run_function_then(function, values, named, missing, |_, result| result)
    }

    /// As `run_function`, calling `finish` while the parameters are still set.
    pub fn run_function_then(
        &mut self,
        function: &Function,
        values: &[Value],
        named: &Value,
        missing: Option<Value>,
        finish: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Value {
        // Recursion is followed one level down, which shows what it does with what it passes on.
        let running = function.running.get();
        if running == 2 {
            return Value::unknown(Taint::of(values));
        }
        function.running.set(running + 1);
        let deeper: Vec<Value> = values.iter().filter(|_| running == 1).map(at_any_depth).collect();
        let values = if running == 1 { &deeper } else { values };
        function.was_run.set(true);
        self.open_calls += 1;
        let outer = std::mem::take(&mut self.returned);
        let result = self.branch(|machine, locals| {
            machine.bind(function, values, named, missing, locals);
            let last = machine.evaluate(&function.body);
            let mut results = std::mem::take(&mut machine.returned);
            let gives_last =
                matches!(machine.language, Ruby | Perl) || !matches!(function.body, Node::Block(_));
            results.extend(gives_last.then_some(last));
            finish(machine, Value::either(results))
        });
        self.returned = outer;
        self.open_calls -= 1;
        function.running.set(running);
        result
    }

    fn bind(
        &mut self,
        function: &Function,
        values: &[Value],
        named: &Value,
        missing: Option<Value>,
        locals: &mut Vec<Name>,
    ) {
        let all = Value::list(values.to_vec());
        if self.language == Perl {
            let given = if values.is_empty() && missing.is_some() { Value::default() } else { all.clone() };
            self.assign(&Node::Name("@_".into()), given, locals);
        }
        if function.name.is_none()
            && function.parameters.is_empty()
            && let Some(first) = values.first()
        {
            let implicit: &[&str] = if self.language == Perl {
                &["$_"]
            } else if self.language == Ruby {
                &["it", "_1"]
            } else {
                &[]
            };
            implicit.iter().for_each(|name| self.assign(&Node::Name((*name).into()), first.clone(), locals));
        }
        // A block spreads a single list over its parameters.
        let spreads = self.language == Ruby
            && function.name.is_none()
            && function.parameters.len() > 1
            && values.len() == 1;
        let call = Call { named: named.clone(), ..Call::default() };
        for (position, parameter) in function.parameters.iter().enumerate() {
            self.spend(1 + named.weight);
            let by_name;
            let (target, default) = match parameter {
                Node::Spread(target) => {
                    self.assign(target, missing.clone().unwrap_or_else(|| all.rest(position)), locals);
                    continue;
                }
                Node::Pair(key, default) if let Node::Text(name) = &**key => {
                    by_name = Node::Name(name.clone());
                    (&by_name, Some(&**default))
                }
                // What follows the colon is a type, perhaps with a default.
                Node::Pair(target, typed) => {
                    (&**target, if let Node::Assign(_, default) = &**typed { Some(&**default) } else { None })
                }
                Node::Assign(target, default) => (&**target, Some(&**default)),
                target => (target, None),
            };
            let keyword = if let Node::Name(name) = target { call.option(&[name]).cloned() } else { None };
            let given = if spreads {
                Some(values[0].nth(position))
            } else {
                values.get(position).cloned().or(keyword)
            };
            let default = default.map(|default| self.evaluate(default));
            let value = given.unwrap_or_else(|| Value::either(default.into_iter().chain(missing.clone())));
            self.assign(target, value, locals);
        }
    }
}

/// A function that calls itself with a directory's entries walks the whole tree.
fn at_any_depth(value: &Value) -> Value {
    value.for_each_choice(|choice| match choice.spelling() {
        (text, Wildcards::All) if let Some(directory) = text.strip_suffix("/*") => {
            spelled(&format!("{directory}/**"), Wildcards::All, choice.taint)
        }
        _ => choice.clone(),
    })
}
