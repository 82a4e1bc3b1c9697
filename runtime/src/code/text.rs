//! Builds strings and paths from parts, some of them unknown.

use super::evaluate::Machine;
use super::value::{MAX_CHOICES, Shape, Taint, Value};
use super::{Text, UNKNOWN, Wildcards};

/// Stands for the home directory, which unlike a `~` still does so inside a shell's quotes.
pub const HOME: &str = "\u{1}";
pub const TEMPORARY: &str = "tmp.XXXXXXXX";

/// A longer text is unknown. A loop of additions copies it each time, so those have a lower limit.
pub const MAX_TEXT: usize = 2 << 20;
pub const MAX_SUM: usize = 16 << 10;

pub fn environment_variable(name: &Value) -> Value {
    match name.as_text() {
        Some("HOME" | "USERPROFILE") => Value::text(HOME),
        Some("PWD") => Value::text("."),
        Some("TMPDIR") => Value::text("/tmp"),
        Some(name) if crate::shell::is_secret_name(name) => Value::unknown(Taint::CREDENTIAL),
        _ if name.taint.has_any(Taint::VARIABLE_NAMES) => Value::unknown(Taint::ENVIRONMENT),
        _ => Value::default(),
    }
}

impl Value {
    /// The text of a single value: [`UNKNOWN`] if it has none.
    pub fn spelling(&self) -> (&str, Wildcards) {
        match &self.shape {
            Shape::Text(text, wildcards) => (text, *wildcards),
            Shape::Number(digits) => (digits, Wildcards::None),
            _ => ("\0", Wildcards::None),
        }
    }

    pub fn output(&self) -> Text {
        let (text, wildcards) = self.spelling();
        Text { text: text.replace(HOME, "~"), wildcards }
    }

    /// Changes each text that this may be. `None` makes it unknown.
    pub fn map_text(&self, change: impl Fn(&str) -> Option<String>) -> Value {
        self.for_each_choice(|choice| {
            let (text, wildcards) = choice.spelling();
            spelled(&change(text).unwrap_or(UNKNOWN.into()), wildcards, choice.taint)
        })
    }

    fn alternatives(&self) -> Vec<&Value> {
        match &self.shape {
            Shape::Either(choices) => choices.iter().flat_map(Self::alternatives).collect(),
            Shape::Many(item) => item.alternatives(),
            _ => vec![self],
        }
    }
}

pub fn spelled(text: &str, wildcards: Wildcards, taint: Taint) -> Value {
    if text == "\0" {
        Value::unknown(taint)
    } else {
        Value::from(Shape::Text(text.into(), wildcards)).tainted(taint)
    }
}

/// How one part is added to the text so far.
pub type Glue = fn(&mut String, &str);

pub fn append(text: &mut String, part: &str) {
    text.push_str(if text.ends_with(UNKNOWN) { part.trim_start_matches(UNKNOWN) } else { part });
}

pub fn append_component(path: &mut String, part: &str) {
    if path.is_empty() {
        return path.push_str(part);
    }
    if !path.ends_with('/') {
        path.push('/');
    }
    path.push_str(part.trim_start_matches('/'));
}

/// As [`append_component`], but an absolute part starts afresh.
pub fn resolve_component(path: &mut String, part: &str) {
    if part.starts_with('/') || part.starts_with(HOME) {
        path.clear();
    }
    append_component(path, part);
}

pub fn parent(path: &str) -> String {
    let path = if path.len() > 1 { path.trim_end_matches('/') } else { path };
    let (directory, name) = path.rsplit_once('/').unwrap_or((".", path));
    match (directory, name) {
        (_, "." | ".." | HOME) => format!("{path}/.."),
        _ if name.contains(UNKNOWN) && !path.contains('/') => UNKNOWN.into(),
        ("", _) => "/".into(),
        _ => directory.into(),
    }
}

impl Machine {
    /// Every text that the parts can make in turn.
    pub fn combine(&mut self, parts: &[Value], glue: Glue, limit: usize) -> Value {
        let mut texts = vec![(String::new(), Wildcards::None)];
        let mut overflowed = false;
        for part in parts {
            let alternatives = part.alternatives();
            if alternatives.len() > 1 {
                overflowed |= texts.len() * alternatives.len() > MAX_CHOICES;
                let copies = texts.iter().flat_map(|text| std::iter::repeat_n(text, alternatives.len()));
                let copies = copies.take(MAX_CHOICES).take_while(|copy| self.spend_on_text(&copy.0));
                texts = copies.cloned().collect();
            }
            for ((text, wildcards), alternative) in texts.iter_mut().zip(alternatives.iter().cycle()) {
                let (more, more_wildcards) = alternative.spelling();
                if !self.spend_on_text(more) || text.len() + more.len() > limit {
                    self.inspection.unsure = true;
                    glue(text, "\0");
                } else {
                    glue(text, more);
                }
                *wildcards = more_wildcards.max(*wildcards);
            }
        }
        let taint = Taint::of(parts);
        let values = texts.iter().map(|(text, wildcards)| spelled(text, *wildcards, taint));
        Value::either(values.chain(overflowed.then(|| Value::unknown(taint))))
    }

    pub fn concatenate(&mut self, parts: &[Value]) -> Value {
        self.combine(parts, append, MAX_TEXT)
    }

    pub fn join(&mut self, list: &Value, separator: &Value) -> Value {
        list.for_each_choice(|choice| match &choice.shape {
            Shape::List(items) => {
                let parts: Vec<Value> =
                    items.iter().flat_map(|item| [separator.clone(), item.clone()]).skip(1).collect();
                self.concatenate(&parts)
            }
            // A glob stands for all its matches, as it will in a command line.
            Shape::Many(item) if item.spelling().1 != Wildcards::None => (**item).clone(),
            _ => Value::unknown(choice.taint),
        })
    }

    /// Fills in `%s` or, with `braces`, `{}`. `named` has the values for `%(name)s` and `{name}`.
    pub fn format(&mut self, template: &Value, values: &[Value], named: &Value, braces: bool) -> Value {
        let taint = Taint::of(values) | named.taint | template.taint;
        let filled = template.for_each_choice(|choice| {
            let (mut rest, mut parts, mut unnamed) = (choice.spelling().0, Vec::new(), values.iter());
            let (open, doubled) = if braces { ('{', "{") } else { ('%', "%") };
            while let Some((before, after)) = rest.split_once(open).filter(|_| self.spend(1 + named.weight)) {
                parts.push(Value::text(before));
                let (name, after) = match after.strip_prefix('(') {
                    _ if after.starts_with(open) => {
                        parts.push(Value::text(doubled));
                        rest = &after[1..];
                        continue;
                    }
                    _ if braces => after.split_once('}').unwrap_or((after, "")),
                    Some(inside) => inside.split_once(')').unwrap_or((inside, "")),
                    None => ("", after),
                };
                rest =
                    if braces { after } else { after.split_once(char::is_alphabetic).unwrap_or_default().1 };
                let name = name.split([':', '!']).next().unwrap_or_default();
                parts.push(match name.parse::<usize>() {
                    _ if name.is_empty() => unnamed.next().cloned().unwrap_or_default(),
                    Ok(position) => values.get(position).cloned().unwrap_or_default(),
                    Err(_) => named.get(&Value::text(name)),
                });
            }
            parts.push(Value::text(rest));
            self.concatenate(&parts)
        });
        filled.tainted(taint)
    }
}

pub fn expand_home(path: &str) -> String {
    let rest = ["~", "$HOME", "${HOME}"].iter().find_map(|home| path.strip_prefix(home));
    match rest.filter(|rest| rest.is_empty() || rest.starts_with('/')) {
        Some(rest) => format!("{HOME}{rest}"),
        None => {
            path.find('$').map_or_else(|| path.into(), |variable| format!("{}{UNKNOWN}", &path[..variable]))
        }
    }
}
