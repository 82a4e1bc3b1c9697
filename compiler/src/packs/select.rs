//! Works out which rules a policy's `mode` and `packs` turn on, and at what severity.

use cyberboar_runtime::packs::Sign;

use super::{Pack, Rule, built_in, read};
use crate::policy::keys;
use crate::yaml::{Error, Field, Mapping};

#[derive(Default)]
pub struct Selection {
    /// The policy's own packs, on or off.
    pub custom: Vec<Pack>,
    /// The packs with a rule that is on.
    pub names: Vec<String>,
    pub rules: Vec<Rule>,
}

pub fn select(spec: &Mapping<'_>) -> Result<Selection, Error> {
    let has_mode = spec.get("mode").is_some();
    if !has_mode && spec.get("packs").is_none() {
        return Ok(Selection::default());
    }
    let section = spec.section("packs", keys::PACKS)?;
    let custom = custom(&section)?;
    let built_in = built_in().iter().map(|pack| (pack, has_mode && !pack.is_optional));
    let packs: Vec<_> = built_in.chain(custom.iter().map(|pack| (pack, !pack.is_optional))).collect();
    let mut rules: Vec<(&str, &Rule, bool, _)> = Vec::new();
    for &(pack, is_on) in &packs {
        rules.extend(pack.rules.iter().map(|rule| (pack.name.as_str(), rule, is_on, rule.stored.severity)));
    }
    let mut changes = Vec::new();
    for (key, is_on) in [("enable", true), ("disable", false)] {
        for field in section.optional(key, |names| Ok(names.list()?.collect::<Vec<_>>()))?.unwrap_or_default()
        {
            if changes.iter().any(|&(name, _, earlier, _)| Ok(name) == field.str() && earlier != Some(is_on))
            {
                return Err(field.error("is both enabled and disabled"));
            }
            changes.push((field.str()?, field, Some(is_on), None));
        }
    }
    for (name, field) in section.optional("severity", Field::open_mapping)?.iter().flat_map(Mapping::entries)
    {
        let severity = read::severity(&field)?;
        changes.push((name, field, None, Some(severity)));
    }
    // What is said of one rule beats what is said of its pack.
    changes.sort_by_key(|(name, ..)| name.contains('.'));
    for (name, field, is_on, severity) in changes {
        if !rules.iter().any(|(pack, rule, ..)| *pack == name || rule.stored.id == name) {
            return Err(unknown(
                &field,
                name,
                rules.iter().flat_map(|(pack, rule, ..)| [*pack, &rule.stored.id]),
            ));
        }
        for named in rules.iter_mut().filter(|(pack, rule, ..)| *pack == name || rule.stored.id == name) {
            (named.2, named.3) = (is_on.unwrap_or(named.2), severity.or(named.3));
        }
    }
    let follows_secrets = |sign: &Sign| matches!(sign, Sign::SecretSent | Sign::SentAfterSecret);
    let needs_secrets =
        rules.iter().any(|(_, rule, is_on, _)| *is_on && rule.signs.iter().any(follows_secrets));
    let mut selection = Selection::default();
    for (pack, rule, is_on, severity) in rules {
        if is_on && selection.names.last().is_none_or(|last| last != pack) {
            selection.names.push(pack.into());
        }
        if is_on || needs_secrets && rule.stored.secret {
            let mut rule = Rule { stops: Vec::new(), passes: Vec::new(), ..rule.clone() };
            rule.stored.severity = severity.filter(|_| is_on);
            selection.rules.push(rule);
        }
    }
    Ok(Selection { custom, ..selection })
}

fn custom(section: &Mapping<'_>) -> Result<Vec<Pack>, Error> {
    let mut packs: Vec<Pack> = Vec::new();
    for field in
        section.optional("custom", |packs| Ok(packs.list()?.collect::<Vec<_>>()))?.unwrap_or_default()
    {
        let pack = read::pack(&field)?;
        if pack.name == "mode" || built_in().iter().chain(&packs).any(|other| other.name == pack.name) {
            return Err(field.error(format!("the name `{}` is taken", pack.name)));
        }
        packs.push(pack);
    }
    Ok(packs)
}

fn unknown<'a>(field: &Field<'_>, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let nearest = known.map(|known| (strsim::damerau_levenshtein(name, known), known)).min();
    let hint =
        nearest.filter(|&(distance, _)| distance <= 3).map(|(_, known)| format!("did you mean `{known}`?"));
    field.error(format!(
        "no pack or rule is named `{name}`; {}",
        hint.unwrap_or("`cyberboar packs` lists them".into())
    ))
}
