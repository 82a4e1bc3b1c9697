use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstContainerNode, CstInputValue, CstNode, CstRootNode};
use serde_json::Value;

use super::{Step, Tree};

struct Json(CstRootNode);

pub fn parse(text: &str, takes_comments: bool) -> Result<Box<dyn Tree>> {
    let options = |allow_comments| ParseOptions {
        allow_comments,
        allow_loose_object_property_names: false,
        allow_trailing_commas: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let text = if text.trim().is_empty() { "{}\n" } else { text };
    let root = CstRootNode::parse(text, &options(true))?;
    if !takes_comments && let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(text) {
        bail!("this agent ignores a file that has comments or is otherwise not plain JSON: {error}");
    }
    check_keys(&root.object_value_or_create().context("it is not a JSON object")?.into())?;
    Ok(Box::new(Json(root)))
}

/// As an editor reads its settings, with trailing commas and repeated keys.
pub fn read_loosely(text: &str) -> Option<Value> {
    CstRootNode::parse(text, &ParseOptions::default()).ok()?.to_serde_value()
}

/// Of a repeated key an agent takes the last, and an edit might go to the first.
fn check_keys(node: &CstNode) -> Result<()> {
    let mut seen = HashSet::new();
    for key in node
        .as_object()
        .iter()
        .flat_map(|object| object.properties())
        .filter_map(|entry| entry.decoded_name())
    {
        ensure!(seen.insert(key.clone()), "the key {key:?} is repeated");
    }
    node.children().iter().try_for_each(check_keys)
}

impl Json {
    fn find(&self, path: &[Step<'_>]) -> Option<CstNode> {
        path.iter().try_fold(self.0.value()?, |node, step| match *step {
            Step::Key(key) => node.as_object()?.get(key)?.value(),
            Step::Index(index) => node.as_array()?.elements().into_iter().nth(index),
        })
    }

    fn reach(&self, path: &[Step<'_>]) -> Option<CstNode> {
        path.iter().try_fold(self.0.value()?, |node, step| match *step {
            Step::Key(key) => {
                let object = node.as_object()?;
                object
                    .get(key)
                    .unwrap_or_else(|| object.append(key, CstInputValue::Object(Vec::new())))
                    .value()
            }
            Step::Index(index) => node.as_array()?.elements().into_iter().nth(index),
        })
    }
}

impl Tree for Json {
    fn get(&self, path: &[Step<'_>]) -> Option<Value> {
        self.find(path)?.to_serde_value()
    }

    fn is_empty(&self, path: &[Step<'_>]) -> bool {
        self.find(path).is_some_and(|node| {
            node.as_object().is_some_and(|object| object.properties().is_empty())
                || node.as_array().is_some_and(|list| list.elements().is_empty())
        })
    }

    fn set(&mut self, parent: &[Step<'_>], last: Step<'_>, value: &Value) -> Option<()> {
        let parent = self.reach(parent)?;
        match last {
            Step::Key(key) => match parent.as_object()?.get(key) {
                Some(entry) => entry.set_value(input(value)),
                None => _ = parent.as_object()?.append(key, input(value)),
            },
            Step::Index(index) => {
                _ = parent.as_array()?.elements().get(index)?.as_object()?.replace_with(input(value))
            }
        }
        Some(())
    }

    fn push(&mut self, parent: &[Step<'_>], key: &str, value: &Value) -> Option<()> {
        let list = self.reach(parent)?.as_object()?.array_value_or_create(key)?;
        if list.elements().is_empty() {
            list.ensure_multiline();
        }
        list.append(input(value));
        Some(())
    }

    fn remove(&mut self, parent: &[Step<'_>], last: Step<'_>) -> Option<()> {
        let parent = self.reach(parent)?;
        match last {
            Step::Key(key) => CstNode::Container(CstContainerNode::ObjectProp(parent.as_object()?.get(key)?)),
            Step::Index(index) => parent.as_array()?.elements().into_iter().nth(index)?,
        }
        .remove();
        Some(())
    }

    fn text(&self) -> String {
        self.0.to_string()
    }
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(entries) => {
            CstInputValue::Object(entries.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}
