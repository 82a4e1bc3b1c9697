//! Learns from conditions: under `if name.endswith(".tmp")`, a listing's `*` is only `*.tmp`.

use super::Wildcards;
use super::evaluate::Machine;
use super::syntax::{Name, Node, Operator, Step};
use super::text::spelled;
use super::value::{Shape, Taint, Value};

const MAX_FILTERS: usize = 32;

#[derive(Clone, Copy)]
enum Test {
    Starts,
    Ends,
    Contains,
}

/// A variable, and the literals of which it passes the test with one.
struct Fact<'a> {
    name: Name,
    test: Test,
    literals: Vec<&'a str>,
}

impl Machine {
    pub fn branches(&mut self, arms: &[(Node, Node)]) -> Value {
        let mut values = Vec::new();
        for (condition, body) in arms {
            self.evaluate(condition);
            values.push(self.where_true(condition, |machine| machine.evaluate(body)));
            if let (Node::Not(inner), true, 1) = (condition, only_leaves(body), arms.len()) {
                self.assume(inner);
            }
        }
        let value = Value::either(values);
        self.spend(value.choices().len());
        value
    }

    /// Runs code that is only reached if `condition`, already evaluated, holds.
    pub fn where_true(&mut self, condition: &Node, run: impl FnOnce(&mut Self) -> Value) -> Value {
        self.branch(|machine, locals| {
            let start = machine.overwritten.len();
            machine.assume(condition);
            let middle = machine.overwritten.len();
            let value = run(machine);
            // What was only narrowed, and not assigned, is as wide as before.
            let (narrowed, assigned) = machine.overwritten[start..].split_at(middle - start);
            let is_kept = |name: &&Name| !assigned.iter().any(|entry| entry.0 == **name);
            locals.extend(narrowed.iter().take(8).map(|entry| &entry.0).filter(is_kept).cloned());
            value
        })
    }

    pub fn assume(&mut self, condition: &Node) {
        let mut found = Vec::new();
        let steps = facts(condition, &mut found);
        if !self.spend(steps) {
            return;
        }
        for fact in found {
            let Some(value) = self.variables.get(&fact.name).cloned() else { continue };
            if value.taint.has_any(Taint::VARIABLE_NAMES | Taint::ENVIRONMENT) {
                let room = MAX_FILTERS - self.environment_filters.len();
                self.environment_filters
                    .extend(fact.literals.iter().take(room).map(|text| format!("{text:.64}")));
            }
            if fact.literals.iter().all(|literal| self.spend_on(&value) && self.spend_on_text(literal)) {
                self.set(&fact.name, value.for_each_choice(|choice| narrowed(choice, &fact)));
            }
        }
    }
}

fn only_leaves(body: &Node) -> bool {
    match body {
        Node::Block(statements) => matches!(statements[..], [.., Node::Leave(_)]),
        _ => matches!(body, Node::Leave(_)),
    }
}

fn narrowed(value: &Value, fact: &Fact) -> Value {
    let Shape::Text(text, wildcards @ (Wildcards::Visible | Wildcards::All)) = &value.shape else {
        return value.clone();
    };
    let Some(start) = text.strip_suffix('*').filter(|start| start.is_empty() || start.ends_with('/')) else {
        return value.clone();
    };
    Value::either(fact.literals.iter().map(|literal| {
        let name = match fact.test {
            _ if literal.contains(['/', '[', '\\']) => "*".into(),
            Test::Ends => format!("*{literal}"),
            // These could be met by the directory instead.
            _ if !start.is_empty() => "*".into(),
            Test::Starts => format!("{literal}*"),
            Test::Contains => format!("*{literal}*"),
        };
        spelled(&format!("{start}{name}"), *wildcards, value.taint)
    }))
}

/// Collects what must be true if `condition` is, and returns the work done.
fn facts<'a>(condition: &'a Node, found: &mut Vec<Fact<'a>>) -> usize {
    match condition {
        Node::Block(inner) if inner.len() == 1 => return facts(&inner[0], found),
        Node::Operation(first, rest) if rest.iter().all(|(operator, _)| *operator == Operator::And) => {
            return facts(first, found) + rest.iter().map(|(_, node)| facts(node, found)).sum::<usize>();
        }
        _ => found.extend(pattern_fact(condition).or_else(|| fact(condition))),
    }
    1 + found.last().map_or(0, |fact| fact.literals.len())
}

fn fact(condition: &Node) -> Option<Fact<'_>> {
    let (subject, test, literal) = match condition {
        Node::Chain(subject, steps) => {
            let [Step::Member(method), Step::Call(arguments)] = &steps[..] else { return None };
            let test = match &**method {
                "startswith" | "startsWith" | "start_with?" => Test::Starts,
                "endswith" | "endsWith" | "end_with?" => Test::Ends,
                "includes" | "include?" => Test::Contains,
                _ => return None,
            };
            let [literal] = &arguments[..] else { return None };
            (&**subject, test, literal)
        }
        Node::Operation(left, rest) => match (&**left, &rest[..]) {
            (Node::Text(_), [(Operator::In, subject)]) => (subject, Test::Contains, &**left),
            (Node::Chain(subject, steps), [(Operator::Equal, literal)]) if matches!(&steps[..], [Step::Member(name)] if &**name == "suffix") => {
                (&**subject, Test::Ends, literal)
            }
            _ => return None,
        },
        _ => return None,
    };
    let Node::Name(name) = subject else { return None };
    let literals = if let Node::List(items) = literal { &items[..] } else { std::slice::from_ref(literal) };
    let literals = literals.iter().map(|node| if let Node::Text(text) = node { Some(&**text) } else { None });
    Some(Fact { name: name.clone(), test, literals: literals.collect::<Option<_>>()? })
}

/// `/\.log$/`, matched against a variable or Perl's `$_`.
fn pattern_fact(condition: &Node) -> Option<Fact<'_>> {
    let (subject, pattern) = match condition {
        Node::Operation(subject, rest) if let [(Operator::In, pattern)] = &rest[..] => {
            (Some(&**subject), pattern)
        }
        Node::Chain(pattern, steps) if let [Step::Member(test), Step::Call(tested)] = &steps[..] => {
            (Some(tested.first().filter(|_| &**test == "test")?), &**pattern)
        }
        pattern => (None, pattern),
    };
    let Node::Chain(head, steps) = pattern else { return None };
    let [Step::Call(arguments)] = &steps[..] else { return None };
    let (Node::Import(function), [Node::Text(text)]) = (&**head, &arguments[..]) else { return None };
    let suffix = text.strip_prefix('\\')?.strip_suffix('$').filter(|_| &**function == "/")?;
    let name = match subject {
        Some(Node::Name(name)) => name.clone(),
        Some(_) => return None,
        None => "$_".into(),
    };
    let is_plain = suffix.strip_prefix('.')?.chars().all(char::is_alphanumeric);
    is_plain.then(|| Fact { name, test: Test::Ends, literals: vec![suffix] })
}
