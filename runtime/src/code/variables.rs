//! Keeps variables: one value after a plain assignment, several after a branch.

use std::collections::HashSet;

use super::Language;
use super::evaluate::Machine;
use super::library;
use super::syntax::{Name, Node, Step};
use super::value::{Shape, Value};

impl Machine {
    pub fn set(&mut self, name: &Name, value: Value) {
        let old = self.variables.insert(name.clone(), value);
        if self.open_branches > 0 {
            self.overwritten.push((name.clone(), old));
        }
    }

    pub fn variable(&mut self, name: &Name) -> Value {
        // Nothing replaces a built-in function of these two everywhere.
        let is_built_in = matches!(self.language, Language::Ruby | Language::Perl)
            && matches!(self.variables.get(name), Some(Value { shape: Shape::Function(_), .. }))
            && library::find(self.language, name).is_some();
        if let Some(value) = self.variables.get(name).filter(|_| !is_built_in) {
            return value.clone();
        }
        let mut imported = self.imported_whole.iter().rev().map(|module| format!("{module}.{name}"));
        let full = imported.find(|full| library::find(self.language, full).is_some());
        self.global(full.as_deref().unwrap_or(name))
    }

    /// Runs code that may not run. Afterwards each variable that it set has its old or its new value,
    /// except that its `locals` are as before.
    pub fn branch<T>(&mut self, run: impl FnOnce(&mut Self, &mut Vec<Name>) -> T) -> T {
        let (mark, mut locals) = (self.overwritten.len(), Vec::new());
        self.open_branches += 1;
        let result = run(self, &mut locals);
        self.open_branches -= 1;
        let (mut seen, locals) = (HashSet::new(), HashSet::<Name>::from_iter(locals));
        for (name, old) in self.overwritten.split_off(mark) {
            if !seen.insert(name.clone()) {
                continue;
            }
            let new = self.variables.remove(&name);
            self.variables.extend(old.clone().map(|old| (name.clone(), old)));
            if !locals.contains(&name) {
                let old = old.or_else(|| library::find(self.language, &name).map(|_| self.global(&name)));
                let merged = Value::either(old.into_iter().chain(new));
                self.spend(1 + merged.choices().len());
                self.set(&name, merged);
            }
        }
        result
    }

    /// Assigns to a name, a pattern of names, or a part of a variable. Adds the names set to `bound`.
    pub fn assign(&mut self, target: &Node, value: Value, bound: &mut Vec<Name>) {
        self.spend(1 + value.choices().len());
        match target {
            Node::Name(name) => {
                bound.push(name.clone());
                self.set(name, value);
            }
            Node::List(targets) => {
                for (position, target) in targets.iter().enumerate() {
                    self.spend(value.weight);
                    match target {
                        Node::Pair(key, target) => {
                            let key = self.evaluate(key);
                            let member = self.member(&value, key.spelling().0);
                            self.assign(target, member, bound);
                        }
                        Node::Spread(target) => self.assign(target, value.rest(position), bound),
                        Node::Name(name) if name.starts_with('@') && self.language == Language::Perl => {
                            self.assign(target, value.rest(position), bound);
                        }
                        _ if value.as_text().is_some() && position == 0 => {
                            self.assign(target, value.clone(), bound)
                        }
                        _ => self.assign(target, value.nth(position), bound),
                    }
                }
            }
            // A default, in a pattern.
            Node::Assign(target, default) => {
                let value = Value::either([value, self.evaluate(default)]);
                self.assign(target, value, bound);
            }
            Node::Block(targets) if targets.len() == 1 => self.assign(&targets[0], value, bound),
            Node::Chain(head, steps) if !matches!(steps.last(), Some(Step::Call(_))) => {
                self.assign_part(head, steps, value)
            }
            other => drop(self.evaluate(other)),
        }
    }

    fn assign_part(&mut self, head: &Node, steps: &[Step], value: Value) {
        let Some((last, path)) = steps.split_last() else { return };
        let holder = self.chain(head, path);
        let key = match last {
            Step::Member(name) => Value::text(name),
            Step::Index(key) | Step::Slice(key) => self.evaluate(key),
            Step::Call(_) => return,
        };
        let Node::Name(name) = head else { return };
        let Some(whole) = self.variables.get(name).cloned() else { return };
        self.spend(whole.weight);
        let changed = match (&holder.shape, key.as_text().filter(|_| path.is_empty())) {
            (Shape::Map(entries), Some(key)) => {
                let others = entries.iter().filter(|entry| &*entry.0 != key).cloned();
                Shape::Map(others.chain([(key.into(), value)]).collect()).into()
            }
            (Shape::Global(_) | Shape::Environment, _) => return,
            _ => Value::either([whole, Value::unknown(value.taint)]),
        };
        self.set(name, changed);
    }
}
