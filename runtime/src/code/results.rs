//! Carries out the library's rows that only compute a value.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::Language::{JavaScript, Perl, Ruby};
use super::calls::Call;
use super::evaluate::{Machine, perl_item};
use super::library::{At, Does};
use super::syntax::{Node, Operator};
use super::text::{self, HOME, MAX_SUM, TEMPORARY, environment_variable};
use super::value::{Shape, Taint, Value};
use super::{UNKNOWN, Wildcards};

impl Machine {
    pub fn result(&mut self, does: &Does, call: &mut Call) -> Option<Value> {
        let first = call.nth(0);
        let others = |from: usize| Call {
            operands: call.operands.iter().skip(from).cloned().collect(),
            subject: None,
            ..call.clone()
        };
        Some(match *does {
            Does::Same(position) => {
                call.at(At::Nth(position), &["url"]).or_else(|| call.operands.get(position).cloned())?
            }
            Does::Default(text) if call.operands.is_empty() && call.named.weight == 0 => {
                call.operands.push(Value::text(text));
                return None;
            }
            Does::Literal(text) => Value::text(text),
            Does::Module(name) => Shape::Global(name.into()).into(),
            Does::Import => first.for_each_choice(|name| self.import(name)),
            Does::Attribute => call.nth(1).for_each_choice(|name| {
                self.inspection.unsure |=
                    name.spelling().0.contains(UNKNOWN) && matches!(first.shape, Shape::Global(_));
                self.member(&first, name.spelling().0)
            }),
            Does::Invoke => self.call(&first, others(if self.language == JavaScript { 2 } else { 1 })),
            Does::InvokeMethod if !first.taint.has_any(Taint::CONNECTION) => {
                let name = call.nth(1);
                self.inspection.unsure |= name.as_text().is_none();
                // `send(:send, :send, ...)` would recurse as deep as it is long.
                self.call_method(&first, name.as_text().filter(|name| !name.contains("send"))?, others(2))
            }
            Does::Unknown(taint) => Value::unknown(taint),
            Does::Arguments(before) => {
                self.spend(self.arguments.len());
                Value::list(
                    std::iter::repeat_n(Value::default(), before).chain(self.arguments.clone()).collect(),
                )
            }
            Does::Environment => Shape::Environment.into(),
            Does::Variable(position) => {
                let value = call.nth(position).for_each_choice(environment_variable);
                let default = call.operands.get(position + 1).filter(|_| value.as_text().is_none()).cloned();
                Value::either([value].into_iter().chain(default))
            }
            Does::Temporary | Does::TemporaryPair => {
                let prefix = first.map_text(|prefix| Some(text::parent(&format!("{prefix}x"))));
                let directory =
                    call.option(&["dir", "DIR"]).cloned().or((self.language == JavaScript).then_some(prefix));
                let parts = [directory.unwrap_or_else(|| Value::text("/tmp")), Value::text(TEMPORARY)];
                let path = self.combine(&parts, text::append_component, MAX_SUM);
                if matches!(does, Does::Temporary) { path } else { Value::list(vec![Value::default(), path]) }
            }
            Does::Store(row) => {
                let value = self.steps(row, call).unwrap_or_default();
                self.set(call.subject?, value);
                Value::default()
            }
            _ => return self.text_result(does, call).or_else(|| self.list_result(does, call)),
        })
    }

    fn import(&mut self, name: &Value) -> Value {
        let text = name.spelling().0;
        if text.contains(UNKNOWN) {
            self.inspection.unsure = true;
            return Value::default();
        }
        if self.language == JavaScript && (text.starts_with(['.', '/']) || text.starts_with(HOME)) {
            return self
                .apply(&[Does::Read(At::Nth(0))], Call { operands: vec![name.clone()], ..Call::default() });
        }
        self.global(text)
    }

    fn text_result(&mut self, does: &Does, call: &Call) -> Option<Value> {
        let (first, second) = (call.nth(0), call.nth(1));
        Some(match *does {
            Does::JoinPath | Does::ResolvePath if call.operands.is_empty() => Value::text("."),
            Does::JoinPath => self.combine(&call.operands, text::append_component, MAX_SUM),
            Does::ResolvePath => self.combine(&call.operands, text::resolve_component, MAX_SUM),
            Does::ExpandHome => first.map_text(|path| Some(text::expand_home(path))),
            Does::Parent => first.map_text(|path| Some(text::parent(path))),
            // The `name` of a temporary file is its whole path.
            Does::BaseName if first.spelling().0.ends_with(TEMPORARY) => first,
            Does::BaseName => first.map_text(|path| {
                path.rsplit('/').next().filter(|name| ![HOME, "."].contains(name)).map(Into::into)
            }),
            Does::Sibling => {
                let directory = first.map_text(|path| Some(text::parent(path)));
                self.combine(&[directory, second], text::append_component, MAX_SUM)
            }
            Does::Suffix => {
                let stem = first.map_text(|path| {
                    let split = path.rsplit_once('.').filter(|(stem, suffix)| {
                        !suffix.contains('/') && !stem.is_empty() && !stem.ends_with('/')
                    });
                    Some(split.map_or(path, |split| split.0).into())
                });
                self.concatenate(&[stem, second])
            }
            Does::Join { list, separator } => {
                let default = || Value::text(if self.language == JavaScript { "," } else { "" });
                let separator = call.operands.get(separator).cloned().unwrap_or_else(default);
                self.join(&call.at(list, &[])?, &separator)
            }
            Does::Split { text, separator } => {
                let separator = call.operands.get(separator).map_or(Some(" "), Value::as_text)?;
                call.nth(text).for_each_choice(|choice| self.split(choice, separator))
            }
            Does::Trim => first.map_text(|text| Some(text.trim().into())),
            Does::TrimEnd => {
                let characters = call
                    .operands
                    .get(1)
                    .map_or(Some(" \t\r\n"), Value::as_text)
                    .filter(|set| set.len() < 64)?;
                first.map_text(|text| Some(text.trim_end_matches(|c| characters.contains(c)).into()))
            }
            Does::Replace => {
                let (old, new) =
                    (second.as_text().filter(|old| !old.is_empty())?, call.operands.get(2)?.as_text()?);
                let fits = |text: &str| text.len() + text.matches(old).count() * new.len() <= MAX_SUM;
                self.spend(first.choices().len() * MAX_SUM.min(new.len() * 32) / 32);
                first.map_text(|text| fits(text).then(|| text.replace(old, new)))
            }
            Does::Reverse => match &first.shape {
                Shape::List(items) => Value::list(items.iter().rev().cloned().collect()),
                Shape::Many(_) => first,
                _ => first.map_text(|text| Some(text.chars().rev().collect())),
            },
            Does::Quote => first.map_text(|text| {
                (text.len() < MAX_SUM).then(|| format!("'{}'", text.replace('\'', r"'\''")))
            }),
            Does::Percent | Does::Braces => {
                self.format(&first, call.operands.get(1..)?, &call.named, matches!(does, Does::Braces))
            }
            Does::Decode if matches!(second.as_text(), Some("utf8" | "utf-8")) => first,
            Does::Decode => first.map_text(decode).tainted(call.taint() | Taint::DECODED),
            Does::Character => {
                let codes = call.operands.iter().map(|code| char::from_u32(code.as_text()?.parse().ok()?));
                Value::text(&codes.map(|c| c.unwrap_or(UNKNOWN)).collect::<String>())
            }
            _ => return None,
        })
    }

    fn split(&mut self, value: &Value, separator: &str) -> Value {
        let (text, wildcards) = value.spelling();
        if text.len() > MAX_SUM || wildcards != Wildcards::None || !self.spend(text.len()) {
            return Value::unknown(value.taint);
        }
        let parts: Vec<&str> = if separator == " " {
            text.split_whitespace().collect()
        } else {
            text.split(separator).collect()
        };
        Value::list(parts.into_iter().map(|part| text::spelled(part, wildcards, value.taint)).collect())
    }

    fn list_result(&mut self, does: &Does, call: &mut Call) -> Option<Value> {
        let first = call.nth(0);
        Some(match *does {
            Does::Get if matches!(first.shape, Shape::Map(_)) => {
                Value::either([first.get(&call.nth(1))].into_iter().chain(call.operands.get(2).cloned()))
            }
            Does::Items(_) if call.operands.is_empty() => Value::list(Vec::new()),
            Does::Items(at) => {
                let item = self.item_of(&call.at(at, &[])?);
                self.call_back(call, &item);
                Value::many(item)
            }
            Does::Item => first.item(),
            Does::Keys => Value::many(first.item()),
            Does::Values => Value::many(first.entry().nth(1)),
            Does::Entries => Value::many(first.entry()),
            Does::Enumerate => Value::many(Value::list(vec![Value::default(), first.item()])),
            Does::Rest => {
                first.rest(call.nth(1).as_text()?.parse().ok().filter(|_| call.operands.len() == 2)?)
            }
            Does::Push | Does::Extend => {
                let added = if matches!(does, Does::Push) {
                    Value::list(call.operands.get(1..)?.to_vec())
                } else {
                    call.nth(1)
                };
                let is_unset = self.language == Perl && !matches!(first.shape, Shape::Either(_));
                let list = match first.shape {
                    // Perl passes an array item by item.
                    _ if is_unset => Value::list(
                        call.operands
                            .iter()
                            .filter(|item| !matches!(item.shape, Shape::Global(_)))
                            .cloned()
                            .collect(),
                    ),
                    Shape::List(_) | Shape::Many(_) | Shape::Either(_) => {
                        self.operate(Operator::Add, first, added)
                    }
                    _ => return None,
                };
                self.set(call.subject?, list.clone());
                list
            }
            Does::Shift => {
                let in_function = self.variables.contains_key("@_");
                let name =
                    call.subject.cloned().unwrap_or_else(|| if in_function { "@_" } else { "@ARGV" }.into());
                let list = self.variable(&name);
                self.spend(list.weight);
                self.set(&name, list.rest(1));
                list.nth(0)
            }
            Does::Each => {
                let item =
                    self.item_of(&if self.language == Perl { call.at(At::From(0), &[])? } else { first });
                let named = call
                    .operands
                    .get(1)
                    .filter(|function| matches!(function.shape, Shape::Global(_)))
                    .cloned();
                let direct = named.map(|function| {
                    self.call(&function, Call { operands: vec![item.clone()], ..Call::default() })
                });
                Value::many(direct.unwrap_or_else(|| self.call_back(call, &item)))
            }
            Does::Map => {
                let item = call.operands.last()?.item();
                Value::many(match call.callbacks.is_empty() {
                    true => self.call(&first, Call { operands: vec![item], ..Call::default() }),
                    false => self.call_back(call, &item),
                })
            }
            Does::Filter => {
                let item = self.item_of(&call.at(At::From(0), &[])?);
                let Some(test) = call.callbacks.pop() else { return Some(Value::many(item)) };
                let items = std::slice::from_ref(&item);
                Value::many(self.run_function_then(
                    &test,
                    items,
                    &Value::default(),
                    Some(Value::default()),
                    |machine, _| {
                        machine.assume(&test.body);
                        match &test.parameters[..] {
                            [Node::Name(name), ..] => machine.variable(name),
                            _ => item.clone(),
                        }
                    },
                ))
            }
            Does::Then if matches!(call.nth(1).shape, Shape::Global(_)) => {
                self.call(&call.nth(1), Call { operands: vec![first], ..Call::default() })
            }
            Does::Then => self.call_back(call, &first),
            _ => return None,
        })
    }

    fn item_of(&self, list: &Value) -> Value {
        match self.language {
            Perl => perl_item(list),
            Ruby => list.entry(),
            _ => list.item(),
        }
    }

    fn call_back(&mut self, call: &mut Call, value: &Value) -> Value {
        let callbacks = std::mem::take(&mut call.callbacks);
        let (values, missing) = (std::slice::from_ref(value), Some(Value::default()));
        let results: Vec<Value> = callbacks
            .iter()
            .map(|callback| self.run_function(callback, values, &Value::default(), missing.clone()))
            .collect();
        Value::either(results).tainted(if callbacks.is_empty() { call.taint() } else { Taint::NONE })
    }
}

/// Text in hexadecimal or Base64.
fn decode(text: &str) -> Option<String> {
    let pairs = text.as_bytes().chunks(2).map(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok());
    let base64 =
        || STANDARD_NO_PAD.decode(text.trim().trim_end_matches('=').replace('-', "+").replace('_', "/")).ok();
    String::from_utf8(pairs.collect::<Option<_>>().or_else(base64)?).ok()
}
