//! Walks the tree once, as if every branch were taken and every loop ran once for all its items.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::syntax::{self, Function, Name, Node, Operator};
use super::text::{self, MAX_SUM};
use super::value::{Shape, Taint, Value};
use super::{Effect, Inspection, Language, Wildcards};

/// Steps allowed for any source, and more for each byte of it.
const BASE_FUEL: usize = 2_000_000;
const FUEL_PER_BYTE: usize = 16;
/// The deepest nesting of expressions, calls and evaluated strings together.
pub const MAX_DEPTH: usize = 200;
const MAX_WHOLE_IMPORTS: usize = 32;

pub struct Machine {
    pub language: Language,
    pub arguments: Vec<Value>,
    pub inspection: Inspection,
    seen: HashSet<Effect>,
    fuel: usize,
    /// With less fuel than this, repeated calls of a function are followed only once.
    reserve: usize,
    pub open_calls: usize,
    put_off: Vec<Rc<Function>>,
    pub depth: usize,

    pub variables: HashMap<Name, Value>,
    /// The values replaced inside the open branches.
    pub overwritten: Vec<(Name, Option<Value>)>,
    pub open_branches: usize,
    pub imported_whole: Vec<Name>,
    functions: Vec<Rc<Function>>,
    pub returned: Vec<Value>,

    pub environment_filters: Vec<String>,
    /// Where the latest connection leads.
    pub peer: Value,
    pub has_socket: bool,
    /// A database in memory was given another to work on.
    pub has_attached: bool,
    /// A shell was started that takes its commands from elsewhere.
    pub has_open_shell: bool,
}

impl Machine {
    pub fn new(language: Language, length: usize, arguments: Vec<Value>) -> Self {
        Self {
            language,
            arguments,
            inspection: Inspection::default(),
            seen: HashSet::new(),
            fuel: BASE_FUEL + FUEL_PER_BYTE * length,
            reserve: BASE_FUEL * 3 / 4 + FUEL_PER_BYTE * length / 2,
            open_calls: 0,
            put_off: Vec::new(),
            depth: 0,
            variables: HashMap::new(),
            overwritten: Vec::new(),
            open_branches: 0,
            imported_whole: Vec::new(),
            functions: Vec::new(),
            returned: Vec::new(),
            environment_filters: Vec::new(),
            peer: Value::default(),
            has_socket: false,
            has_attached: false,
            has_open_shell: false,
        }
    }

    pub fn inspect(mut self, source: &str) -> Inspection {
        self.run_source(source);
        // A function that we saw no call of may be called all the same.
        while let Some(function) = self.next_to_run() {
            self.run_function(&function, &[], &Value::default(), Some(Value::default()));
        }
        if self.has_socket && self.has_open_shell {
            self.emit(Effect::SocketShell);
        }
        self.inspection.unsure |= self.inspection.unfinished;
        self.inspection
    }

    fn next_to_run(&mut self) -> Option<Rc<Function>> {
        self.put_off
            .pop()
            .or_else(|| std::iter::from_fn(|| self.functions.pop()).find(|function| !function.was_run.get()))
    }

    /// Following every call of a large program takes exponential time. Returns whether this one must wait.
    pub fn puts_off(&mut self, function: &Rc<Function>) -> bool {
        let is_costly = self.fuel < self.reserve && self.open_calls > 0 && function.was_run.get();
        let waits = is_costly || self.depth > MAX_DEPTH / 2;
        if waits && !function.was_put_off.replace(true) {
            self.inspection.unsure = true;
            self.put_off.push(function.clone());
        }
        waits
    }

    pub fn run_source(&mut self, source: &str) -> Value {
        if !self.spend(source.len()) {
            return Value::default();
        }
        let parsed = syntax::parse(self.language, source);
        self.inspection.unsure |= parsed.skipped;
        self.inspection.unfinished |= parsed.too_deep;
        self.evaluate(&parsed.tree)
    }

    pub fn spend(&mut self, steps: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(steps);
        self.inspection.unfinished |= self.fuel == 0;
        self.fuel > 0
    }

    pub fn spend_on_text(&mut self, text: &str) -> bool {
        self.spend(1 + text.len() / 32)
    }

    /// Pays for looking at all of a value.
    pub fn spend_on(&mut self, value: &Value) -> bool {
        self.fuel > 0
            && self.spend(
                value.weight + value.leaves().iter().map(|leaf| leaf.spelling().0.len() / 32).sum::<usize>(),
            )
    }

    pub fn emit(&mut self, effect: Effect) {
        if matches!(effect, Effect::ChangeDirectory(_)) {
            self.seen = HashSet::new();
        }
        if self.spend(8) && self.seen.insert(effect.clone()) {
            self.inspection.effects.push(effect);
        }
    }

    pub fn evaluate(&mut self, node: &Node) -> Value {
        self.inspection.unfinished |= self.depth >= MAX_DEPTH;
        if !self.spend(2) || self.depth >= MAX_DEPTH {
            return Value::default();
        }
        self.depth += 1;
        let value = match node {
            Node::Nothing => Value::default(),
            Node::Number(digits) => Shape::Number(digits.clone()).into(),
            Node::Text(text) => Shape::Text(text.clone(), Wildcards::None).into(),
            Node::Template(parts) => self.template(parts),
            Node::Name(_) => self.chain(node, &[]),
            Node::Import(name) => self.global(name),
            Node::List(items) => self.collection(items),
            Node::Pair(..) => self.collection(std::slice::from_ref(node)),
            Node::Spread(inner) => self.evaluate(inner),
            Node::Chain(head, steps) => self.chain(head, steps),
            Node::Operation(first, rest) => self.operations(first, rest),
            Node::Block(statements) => self.block(statements),
            Node::Branches(arms) => self.branches(arms),
            Node::Loop { target, over, body } => self.repeat(target, over, body),
            Node::Function(function) => self.define(function),
            _ => self.statement(node),
        };
        self.depth -= 1;
        value
    }

    fn statement(&mut self, node: &Node) -> Value {
        match node {
            Node::Assign(target, value) => {
                let value = self.evaluate(value);
                self.assign(target, value.clone(), &mut Vec::new());
                return value;
            }
            Node::Leave(value) if !matches!(**value, Node::Nothing) => {
                let value = self.evaluate(value);
                self.returned.push(value.clone());
                return value;
            }
            Node::Not(inner) => drop(self.evaluate(inner)),
            Node::ImportAll(module) if !self.imported_whole.contains(module) => {
                self.inspection.unfinished |= self.imported_whole.len() == MAX_WHOLE_IMPORTS;
                self.imported_whole.truncate(MAX_WHOLE_IMPORTS - 1);
                self.imported_whole.push(module.clone());
            }
            _ => {}
        }
        Value::default()
    }

    fn define(&mut self, function: &Rc<Function>) -> Value {
        let value = Value::from(Shape::Function(function.clone()));
        self.functions.push(function.clone());
        if let Some(name) = &function.name {
            self.set(name, value.clone());
        }
        value
    }

    fn block(&mut self, statements: &[Node]) -> Value {
        if matches!(self.language, Language::JavaScript | Language::Perl) {
            // These can be called before they are defined.
            for statement in statements {
                if let Node::Function(function) = statement {
                    self.define(function);
                }
            }
        }
        statements.iter().fold(Value::default(), |_, statement| self.evaluate(statement))
    }

    fn repeat(&mut self, target: &Node, over: &Node, body: &Node) -> Value {
        let over = self.evaluate(over);
        self.spend(over.weight);
        let item = if self.language == Language::Perl { perl_item(&over) } else { over.item() };
        Value::many(self.branch(|machine, _| {
            machine.assign(target, item, &mut Vec::new());
            machine.evaluate(body)
        }))
    }

    fn template(&mut self, parts: &[Node]) -> Value {
        let mut values = Vec::new();
        for part in parts {
            let value = self.evaluate(part);
            let is_spaced_out = self.language == Language::Perl && matches!(value.shape, Shape::List(_));
            values.push(if is_spaced_out { self.join(&value, &Value::text(" ")) } else { value });
        }
        self.concatenate(&values)
    }

    fn collection(&mut self, nodes: &[Node]) -> Value {
        let (items, entries) = self.operands(nodes);
        match items.iter().find(|item| matches!(item.shape, Shape::Environment)) {
            Some(environment) if nodes.iter().any(|node| matches!(node, Node::Spread(_))) => {
                environment.clone()
            }
            _ if entries.is_empty() => Value::list(items),
            _ => Value::from(Shape::Map(entries.into())).tainted(Taint::of(&items)),
        }
    }

    /// The plain items, with spreads opened, and the named ones.
    pub fn operands(&mut self, nodes: &[Node]) -> (Vec<Value>, Vec<(Name, Value)>) {
        let (mut items, mut entries) = (Vec::new(), Vec::new());
        for node in nodes {
            if let Node::Pair(key, value) = node {
                let key = self.evaluate(key);
                self.spend_on(&key);
                entries.push((key.spelling().0.into(), self.evaluate(value)));
                continue;
            }
            let value = self.evaluate(node);
            let is_array =
                self.language == Language::Perl && matches!(node, Node::Name(name) if name.starts_with('@'));
            let opens = (is_array || matches!(node, Node::Spread(_))) && self.spend(value.weight);
            match &value.shape {
                Shape::List(inner) if opens => items.extend_from_slice(inner),
                Shape::Map(inner) if opens => entries.extend_from_slice(inner),
                _ => items.push(value),
            }
        }
        (items, entries)
    }

    fn operations(&mut self, first: &Node, rest: &[(Operator, Node)]) -> Value {
        let mut left = self.evaluate(first);
        for (operator, node) in rest {
            let right = match operator {
                Operator::And => self.where_true(first, |machine| machine.evaluate(node)),
                Operator::Or => self.branch(|machine, _| machine.evaluate(node)),
                _ => self.evaluate(node),
            };
            left = self.operate(*operator, left, right);
            if let (Operator::Append, Node::Name(name)) = (operator, first) {
                self.set(name, left.clone());
            }
        }
        left
    }

    pub fn operate(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        let is_text =
            |value: &Value| value.choices().iter().any(|choice| matches!(choice.shape, Shape::Text(..)));
        let is_list = |value: &Value| matches!(value.choices()[0].shape, Shape::List(_) | Shape::Many(_));
        let (has_text, taint) = (is_text(&left) || is_text(&right), left.taint | right.taint);
        self.spend(left.weight + right.weight);
        match operator {
            Operator::Or => Value::either([left, right]),
            Operator::And => right,
            Operator::Equal | Operator::In | Operator::Compare => Value::default(),
            Operator::Append if is_list(&left) => self.operate(Operator::Add, left, Value::list(vec![right])),
            Operator::Add if is_list(&left) || is_list(&right) => self.add_lists(&left, &right),
            Operator::Add | Operator::Append if has_text => {
                self.combine(&[left, right], text::append, MAX_SUM)
            }
            Operator::Concatenate => self.combine(&[left, right], text::append, MAX_SUM),
            Operator::Divide if has_text => self.combine(&[left, right], text::resolve_component, MAX_SUM),
            Operator::Format if is_text(&left) => {
                let mut values = Vec::new();
                right.flatten_into(&mut values);
                self.format(&left, &values, &right, false)
            }
            _ => Value::unknown(taint),
        }
    }

    fn add_lists(&mut self, left: &Value, right: &Value) -> Value {
        let items = |value: &Value| match &value.shape {
            Shape::List(items) => items.to_vec(),
            _ => vec![value.item()],
        };
        left.for_each_choice(|left| {
            let affordable = self.spend(right.choices().len() * left.weight + right.weight);
            right.for_each_choice(|right| {
                if affordable { Value::list([items(left), items(right)].concat()) } else { Value::default() }
            })
        })
    }
}

/// Perl's lists are flat, and a single value is a list of one.
pub fn perl_item(list: &Value) -> Value {
    let items = list.leaves().into_iter().map(|leaf| match leaf.shape {
        Shape::Environment => Value::unknown(leaf.taint),
        _ => leaf.clone(),
    });
    Value::either(items)
}
