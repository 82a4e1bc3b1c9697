//! What the shell remembers from one command to the next, over all the ways of getting there.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::syntax::Command;
use super::value::{Arg, UNKNOWN};

/// More values than this for one variable, and it counts as unknown.
const MOST_VALUES: usize = 8;

/// The elements of a variable: one for a scalar, none if it is unset.
pub type Value = Rc<[Arg]>;

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// It has one of these.
    pub values: Vec<Value>,
    pub exported: bool,
    pub binding: Binding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Plain,
    /// An assignment may not take: the variable is read-only.
    Fixed,
    /// An assignment is converted, as under `declare -i` or `-u`.
    Converted,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub bodies: Vec<Rc<Command>>,
    /// It is defined however the shell got here.
    pub certain: bool,
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.certain == other.certain
            && self.bodies.iter().map(Rc::as_ptr).eq(other.bodies.iter().map(Rc::as_ptr))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Alias {
    pub name: String,
    pub body: Arg,
    /// The line that defined it. It applies to later ones.
    pub line: usize,
}

/// Cheap to copy: every branch takes one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub variables: Rc<BTreeMap<String, Variable>>,
    pub functions: Rc<BTreeMap<String, Function>>,
    pub aliases: Rc<Vec<Alias>>,
    /// The working directory is one of these.
    pub directories: Rc<[Rc<str>]>,
    /// Paths at which a test has found no file.
    pub absent: Vec<Rc<str>>,
    pub dot_glob: bool,
    pub case_blind_glob: bool,
    pub null_glob: bool,
    pub extended_glob: bool,
    /// A variable may stand for another, so no value can be trusted.
    pub has_references: bool,
    /// No run gets here.
    pub unreachable: bool,
}

pub fn unknown_value() -> Value {
    Rc::new([Arg::unknown_words()])
}

impl State {
    pub fn in_directory(directory: Rc<str>) -> Self {
        Self { directories: Rc::new([directory]), ..Self::default() }
    }

    pub fn never(&self) -> Self {
        Self { unreachable: true, ..self.clone() }
    }

    pub fn variable(&mut self, name: &str) -> &mut Variable {
        let inherited =
            || Variable { values: vec![unknown_value()], exported: false, binding: Binding::Plain };
        Rc::make_mut(&mut self.variables).entry(name.into()).or_insert_with(inherited)
    }

    pub fn set(&mut self, name: &str, value: Value) {
        let variable = self.variable(name);
        match variable.binding {
            Binding::Plain => variable.values = vec![value],
            Binding::Fixed => add(&mut variable.values, &[value], unknown_value),
            Binding::Converted => variable.values = vec![unknown_value()],
        }
    }

    /// Notes a value that the variable may or may not have been given.
    pub fn perhaps_set(&mut self, name: &str, value: Value) {
        add(&mut self.variable(name).values, &[value], unknown_value);
    }

    /// Puts a variable back as it was in `earlier`.
    pub fn restore(&mut self, name: &str, earlier: &State) {
        let variables = Rc::make_mut(&mut self.variables);
        match earlier.variables.get(name) {
            Some(variable) => variables.insert(name.into(), variable.clone()),
            None => variables.remove(name),
        };
    }

    /// Something unseen ran in this shell and may have set any variable.
    pub fn doubt_variables(&mut self) {
        for (name, variable) in Rc::make_mut(&mut self.variables) {
            if super::syntax::is_name(name) && name != "HOME" {
                add(&mut variable.values, &[unknown_value()], unknown_value);
            }
        }
    }

    /// Forgets whatever would make a command be read more than once or twice, or slowly.
    pub fn simplify(&mut self) {
        const MOST_VARIABLES: usize = 32;
        let has_room = self.variables.len() <= MOST_VARIABLES;
        let stays =
            |name: &String, variable: &Variable| name == "HOME" || has_room && variable.values.len() == 1;
        if !self.variables.iter().all(|(name, variable)| stays(name, variable)) {
            Rc::make_mut(&mut self.variables).retain(|name, variable| stays(name, variable));
        }
        if self.directories.len() > 2 {
            self.lose_directory();
        }
    }

    pub fn lose_directory(&mut self) {
        self.directories = Rc::new([UNKNOWN.to_string().into()]);
    }

    pub fn perhaps_move(&mut self, directories: &[Rc<str>]) {
        let mut all = self.directories.to_vec();
        add(&mut all, directories, || UNKNOWN.to_string().into());
        self.directories = all.into();
    }

    /// The state of a new shell that this one starts.
    pub fn for_child(&self, directory: Rc<str>) -> Self {
        let mut child = Self::in_directory(directory);
        // Names in capitals are often in the environment already, and then stay exported.
        let mut variables = (*self.variables).clone();
        variables.retain(|name, variable| {
            let may_be_inherited = !name.bytes().any(|byte| byte.is_ascii_lowercase());
            if !variable.exported && name != "HOME" {
                add(&mut variable.values, &[unknown_value()], unknown_value);
            }
            super::syntax::is_name(name) && name != "IFS" && (variable.exported || may_be_inherited)
        });
        child.variables = Rc::new(variables);
        child.functions = self.functions.clone();
        Rc::make_mut(&mut child.functions).values_mut().for_each(|function| function.certain = false);
        child
    }

    /// Widens this state to cover `other` too.
    pub fn join(&mut self, other: &State) {
        if other.unreachable {
            return;
        }
        if self.unreachable {
            return self.clone_from(other);
        }
        if !Rc::ptr_eq(&self.variables, &other.variables) {
            self.join_variables(other);
        }
        if !Rc::ptr_eq(&self.functions, &other.functions) {
            self.join_functions(other);
        }
        for alias in other.aliases.iter() {
            if !self.aliases.contains(alias) {
                Rc::make_mut(&mut self.aliases).push(alias.clone());
            }
        }
        if self.directories != other.directories {
            self.perhaps_move(&other.directories);
        }
        self.absent.retain(|path| other.absent.contains(path));
        self.dot_glob |= other.dot_glob;
        self.case_blind_glob |= other.case_blind_glob;
        self.null_glob |= other.null_glob;
        self.extended_glob |= other.extended_glob;
        self.has_references |= other.has_references;
    }

    fn join_variables(&mut self, other: &State) {
        for (name, variable) in Rc::make_mut(&mut self.variables) {
            if !other.variables.contains_key(name) {
                variable.exported = false;
                add(&mut variable.values, &[unknown_value()], unknown_value);
            }
        }
        for (name, theirs) in other.variables.iter() {
            let ours = self.variable(name);
            add(&mut ours.values, &theirs.values, unknown_value);
            ours.exported &= theirs.exported;
            ours.binding = ours.binding.max(theirs.binding);
        }
    }

    fn join_functions(&mut self, other: &State) {
        let functions = Rc::make_mut(&mut self.functions);
        for (name, ours) in functions.iter_mut() {
            ours.certain &= other.functions.get(name).is_some_and(|theirs| theirs.certain);
        }
        for (name, theirs) in other.functions.iter() {
            let ours =
                functions.entry(name.clone()).or_insert(Function { bodies: Vec::new(), certain: false });
            for body in &theirs.bodies {
                if !ours.bodies.iter().any(|known| Rc::ptr_eq(known, body)) {
                    ours.bodies.push(body.clone());
                }
            }
        }
    }

    /// Makes unknown whatever differs from `earlier`, so that a loop's analysis comes to an end.
    pub fn forget_changes(&mut self, earlier: &State) {
        for (name, variable) in Rc::make_mut(&mut self.variables) {
            if earlier.variables.get(name) != Some(variable) {
                variable.values = vec![unknown_value()];
                variable.binding = Binding::Converted;
            }
        }
        if self.directories != earlier.directories {
            self.lose_directory();
        }
    }
}

/// Adds the missing values to a set, which collapses to the unknown one when it grows too large.
fn add<T: Clone + PartialEq>(set: &mut Vec<T>, values: &[T], unknown: impl Fn() -> T) {
    for value in values {
        if !set.contains(value) {
            set.push(value.clone());
        }
    }
    if set.len() > MOST_VALUES {
        *set = vec![unknown()];
    }
}
