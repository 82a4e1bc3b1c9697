//! Reads one pack. Built-in packs and a policy's own have the same format.

use cyberboar_runtime::fold::fold;
use cyberboar_runtime::packs::{Condition, PackRule, Severity, Sign, Touch};

use super::{Pack, Rule};
use crate::pattern::glob::Glob;
use crate::pattern::word;
use crate::policy::is_policy_name;
use crate::yaml::{Code, Error, Field, Keys, Mapping};

const PACK: Keys = &["name", "description", "optional", "rules"];
const RULE: Keys = &[
    "id", "severity", "reason", "instead", "commands", "unless", "text", "files", "except", "access",
    "loadedBy", "hosts", "finds", "when", "secret", "stops", "passes",
];
const MAX_TEXT: usize = 2000;

pub fn pack(field: &Field<'_>) -> Result<Pack, Error> {
    let pack = field.mapping(PACK)?;
    let name = slug(&pack.required("name")?)?;
    let mut rules: Vec<Rule> = Vec::new();
    for field in pack.required("rules")?.list()? {
        let rule = rule(&field, &name)?;
        if rules.iter().any(|earlier| earlier.stored.id == rule.stored.id) {
            return Err(field.error(format!("two rules are named `{}`", rule.stored.id)));
        }
        rules.push(rule);
    }
    Ok(Pack {
        name,
        description: pack.optional("description", |field| field.text(MAX_TEXT))?.unwrap_or_default().into(),
        is_optional: pack.optional("optional", Field::boolean)?.unwrap_or(false),
        rules,
    })
}

pub fn severity(field: &Field<'_>) -> Result<Severity, Error> {
    field.choice(&Severity::ALL.map(|severity| (severity.name(), severity)))
}

fn slug(field: &Field<'_>) -> Result<String, Error> {
    Some(field.string()?)
        .filter(|name| is_policy_name(name))
        .ok_or_else(|| field.error("must be lower-case letters and digits, with hyphens only between them"))
}

fn list<T>(
    rule: &Mapping<'_>,
    key: &str,
    read: impl Fn(&Field<'_>) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    Ok(rule.optional(key, |items| items.list()?.map(|item| read(&item)).collect())?.unwrap_or_default())
}

fn pattern<T>(field: &Field<'_>, read: impl Fn(&str) -> Result<T, String>) -> Result<T, Error> {
    read(field.text(MAX_TEXT)?).map_err(|message| field.error(message).with_code(Code::Pattern))
}

fn rule(field: &Field<'_>, pack: &str) -> Result<Rule, Error> {
    let rule = field.mapping(RULE)?;
    let texts = |key| list(&rule, key, |field| field.text(MAX_TEXT).map(String::from));
    let globs = |key| {
        list(&rule, key, |field| {
            pattern(field, |text| Ok(text.parse::<Glob>()?.alternatives().map(|_| text.into())?))
        })
    };
    let exemption = |text: &str| {
        let single = |mut stages: Vec<Vec<String>>| stages.pop().filter(|_| stages.is_empty());
        word::commands(text)?
            .into_iter()
            .map(single)
            .collect::<Option<Vec<_>>>()
            .ok_or("a pipeline cannot be exempt as a whole".into())
    };
    let access = list(&rule, "access", |field| field.choice(&Touch::ALL.map(|touch| (touch.name(), touch))))?;
    let stored = PackRule {
        id: format!("{pack}.{}", slug(&rule.required("id")?)?),
        severity: Some(severity(&rule.required("severity")?)?),
        reason: rule.required("reason")?.text(MAX_TEXT)?.into(),
        instead: rule.required("instead")?.text(MAX_TEXT)?.into(),
        when: rule.optional("when", |field| field.choice(&Condition::ALL.map(|when| (when.name(), when))))?,
        unless: list(&rule, "unless", |field| pattern(field, exemption))?.concat(),
        text: texts("text")?.iter().map(|text| fold(text).into()).collect(),
        access: if access.is_empty() { Touch::ALL.into() } else { access },
        loaded_by: texts("loadedBy")?,
        secret: rule.optional("secret", Field::boolean)?.unwrap_or(false),
    };
    let read = Rule {
        stored,
        commands: list(&rule, "commands", |field| pattern(field, word::commands))?.concat(),
        files: globs("files")?,
        except: globs("except")?,
        hosts: list(&rule, "hosts", |field| pattern(field, word::host))?,
        signs: list(&rule, "finds", |field| field.choice(&Sign::ALL.map(|sign| (sign.name(), sign))))?,
        stops: texts("stops")?,
        passes: texts("passes")?,
    };
    if read.commands.is_empty() && read.files.is_empty() && read.hosts.is_empty() && read.signs.is_empty() {
        return Err(field.error("matches nothing; give it `commands`, `files`, `hosts` or `finds`"));
    }
    Ok(read)
}
