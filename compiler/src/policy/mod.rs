//! The policy file: its schema and diagnostics.

mod duration;
mod growth;
pub(crate) mod keys;
mod rules;
mod settings;
#[cfg(test)]
mod tests;
mod version;

use cyberboar_runtime::image::RuleText;
use cyberboar_runtime::settings::Settings;
use cyberboar_runtime::{List, RuleRef};
pub use duration::{DurationError, parse_duration};
pub use version::meets_minimum_version;

use crate::packs;
use crate::yaml::{self, Code, Error, Field};

pub const API_VERSION: &str = "cyberboar.dev/v1";

/// A policy that fits the schema. Its patterns are checked when it is compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Policy {
    pub name: String,
    pub description: Option<String>,
    pub settings: Settings,
    /// Indexed by [`List`].
    pub lists: [Vec<RuleText>; List::ALL.len()],
    /// The rules of packs that are on, at the severity that the policy gives them.
    pub pack_rules: Vec<packs::Rule>,
    pub custom_packs: Vec<packs::Pack>,
}

/// Displays as one line; [`PolicyError::render`] also shows the text at fault.
#[derive(Clone, Debug, thiserror::Error)]
#[error("policy: {0}")]
pub struct PolicyError(pub Error);

impl PolicyError {
    /// A bad pattern, located in the policy's source.
    pub fn pattern(source: &[u8], rule: RuleRef, message: String) -> Self {
        let located = yaml::read(source, &[], |root| -> Result<(), Error> {
            rules::locate(&root, rule).map_or(Ok(()), |field| Err(field.error(&message)))
        });
        let error = located.err().unwrap_or_else(|| Error::new(Code::Pattern, &message));
        Self(error.with_code(Code::Pattern).with_path(&format!("spec.{rule}")))
    }

    /// The report for a person, on several lines and without a final newline.
    pub fn render(&self, file: &str) -> String {
        format!("policy: {}", self.0.render(file))
    }
}

impl Policy {
    pub fn parse(source: &[u8]) -> Result<Self, PolicyError> {
        yaml::read(source, keys::OUTLINE, |root| Self::read(&root)).map_err(PolicyError)
    }

    pub fn rules(&self, list: List) -> &[RuleText] {
        &self.lists[list as usize]
    }

    fn read(root: &Field<'_>) -> Result<Self, Error> {
        // First, because a file of another kind or version has other keys too.
        let header = root.open_mapping()?;
        for (key, value, code) in
            [("apiVersion", API_VERSION, Code::ApiVersion), ("kind", "Policy", Code::Kind)]
        {
            let field = header.required(key).map_err(|missing| missing.with_code(code))?;
            if field.str() != Ok(value) {
                return Err(field.error(format!("must be `{value}`")).with_code(code));
            }
        }
        let root = root.mapping(keys::ROOT)?;
        let metadata = root.required("metadata")?.mapping(keys::METADATA)?;
        let name = metadata.required("name")?;
        if !is_policy_name(name.text(MAX_NAME)?) {
            return Err(name.error("must be lower-case letters and digits, with hyphens only between them"));
        }
        metadata.optional("labels", |labels| {
            labels.open_mapping()?.entries().try_for_each(|(_, label)| label.str().map(drop))
        })?;
        let spec = root.required("spec")?.mapping(keys::SPEC)?;
        growth::check(&spec)?;
        let selection = packs::select(&spec)?;
        Ok(Self {
            name: name.string()?,
            description: metadata.optional("description", Field::string)?,
            settings: settings::read(&spec, selection.names)?,
            pack_rules: selection.rules,
            custom_packs: selection.custom,
            lists: rules::read(&spec)?,
        })
    }
}

const MAX_NAME: usize = 63;

/// Whether `name` may be a policy's `metadata.name`: a DNS label in lower case.
pub fn is_policy_name(name: &str) -> bool {
    is_slug(name, MAX_NAME) && !name.ends_with('-')
}

fn is_slug(text: &str, most: usize) -> bool {
    (1..=most).contains(&text.len())
        && !text.starts_with('-')
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}
