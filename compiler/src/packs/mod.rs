//! Packs of rules: the built-in ones in `packs/`, a policy's own, and the selection among them.

mod read;
mod select;

use std::sync::LazyLock;

use cyberboar_runtime::packs::{PackRule, Sign};
pub(crate) use select::select;

use crate::yaml;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pack {
    pub name: String,
    pub description: String,
    /// A mode does not turn it on.
    pub is_optional: bool,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub stored: PackRule,
    /// The words of each stage of each command pattern, with braces expanded.
    pub commands: Vec<Vec<Vec<String>>>,
    pub files: Vec<String>,
    pub except: Vec<String>,
    pub hosts: Vec<String>,
    pub signs: Vec<Sign>,
    /// Command lines that the rule must object to.
    pub stops: Vec<String>,
    /// Near misses that no rule may object to.
    pub passes: Vec<String>,
}

macro_rules! sources {
    ($($name:literal)*) => { [$(include_str!(concat!("../../packs/", $name, ".yaml"))),*] };
}

/// In the order of `cyberboar packs`.
pub fn built_in() -> &'static [Pack] {
    static PACKS: LazyLock<Vec<Pack>> = LazyLock::new(|| {
        let sources = sources!(
            "filesystem" "git-local" "git-remote" "secret-files" "secret-stores" "exfiltration" "remote-code" "system"
            "persistence" "self-protection" "sql" "datastores" "migrations" "infrastructure" "kubernetes" "containers"
            "cloud" "forge" "privacy" "egress" "abuse" "agent-memory"
        );
        let read = |source: &str| yaml::read(source.as_bytes(), &[], |root| read::pack(&root));
        sources
            .into_iter()
            .map(|source| read(source).unwrap_or_else(|error| panic!("{}", error.render("a built-in pack"))))
            .collect()
    });
    &PACKS
}
