//! What a scan found, for people and as JSON.

use std::fmt;

use cyberboar_runtime::{Decision, Verdict};
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Report {
    pub credentials: Vec<Item>,
    pub servers: Vec<Item>,
    pub skills: Vec<Item>,
    /// Only those with a risk.
    pub settings: Vec<Item>,
    /// What could not be examined.
    pub problems: Vec<String>,
}

#[derive(Serialize)]
pub struct Item {
    /// For a credential, what kind it is.
    pub name: String,
    pub path: String,
    pub access: Access,
    /// The rule behind any access but an open one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    pub risks: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    Open,
    /// Some of a server's tools are open.
    Partly,
    Ask,
    Deny,
}

impl Item {
    /// Open, unless `verdicts` for the ways to reach it say otherwise.
    pub fn new(
        name: String,
        path: String,
        risks: Vec<String>,
        verdicts: impl IntoIterator<Item = Verdict>,
    ) -> Self {
        let mut verdicts: Vec<_> = verdicts.into_iter().collect();
        verdicts.sort_by_key(|verdict| verdict.decision);
        let objection = verdicts.iter().find(|verdict| verdict.decision != Decision::Allow);
        let access = match objection.map(|objection| (verdicts[0].decision, objection)) {
            None => Access::Open,
            Some((Decision::Allow, _)) => Access::Partly,
            Some((Decision::Ask, _)) => Access::Ask,
            Some((Decision::Deny, _)) => Access::Deny,
        };
        Self { name, path, access, rule: objection.map(|verdict| verdict.rule.to_string()), risks }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sections = [
            ("Credential files", &self.credentials),
            ("MCP servers", &self.servers),
            ("Skills", &self.skills),
            ("Risky settings", &self.settings),
        ];
        for (title, items) in sections {
            let open = items.iter().filter(|item| matches!(item.access, Access::Open | Access::Partly));
            match items.len() {
                0 => writeln!(f, "{title}: none")?,
                all => writeln!(f, "{title}: {all}, of which {} open", open.count())?,
            }
            for Item { name, path, access, rule, risks } in items {
                let access = match access {
                    Access::Open => "open",
                    Access::Partly => "partly",
                    Access::Ask => "ask",
                    Access::Deny => "deny",
                };
                let rule = rule.as_ref().map(|rule| format!(" ({rule})")).unwrap_or_default();
                writeln!(f, "  {access:6}  {path}: {name}{rule}")?;
                risks.iter().try_for_each(|risk| writeln!(f, "            {risk}"))?;
            }
        }
        self.problems.iter().try_for_each(|problem| writeln!(f, "Not examined: {problem}"))
    }
}
