//! Patterns that are valid but repeat an earlier one.

use std::collections::HashMap;
use std::fmt;

use cyberboar_runtime::{List, RuleRef};

use crate::pattern::glob::rewrite_drive;
use crate::policy::Policy;

/// Displays as `PATH: MESSAGE`; `check` puts `warning ` before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advisory {
    pub rule: RuleRef,
    /// The first occurrence in the same category.
    pub first: RuleRef,
    pub pattern: String,
}

impl fmt::Display for Advisory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rule, first, pattern } = self;
        let relation = if rule.list == first.list { "is a duplicate of" } else { "conflicts with" };
        write!(f, "spec.{rule}: {pattern:?} {relation} spec.{first}")
    }
}

pub(crate) fn find(policy: &Policy) -> Vec<Advisory> {
    let mut seen = HashMap::new();
    let mut advisories = Vec::new();
    for list in List::ALL {
        let category = list.name().split('.').next();
        for (index, text) in (0..).zip(policy.rules(list)) {
            let rule = RuleRef { list, index };
            let pattern =
                if category == Some("files") { rewrite_drive(&text.pattern) } else { (&text.pattern).into() };
            let first = *seen.entry((category, pattern)).or_insert(rule);
            if first != rule {
                advisories.push(Advisory { rule, first, pattern: text.pattern.clone() });
            }
        }
    }
    advisories
}
