//! What a check-up finds.

use std::fmt::Display;
use std::io;

use serde::Serialize;

use crate::setup::{Change, Site};
use crate::terminal::style::{Colour, Style};

/// In the order of a report.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// The guard is not live: calls pass unjudged, or all of them are blocked.
    Problem,
    Warning,
    Ok,
}

#[derive(Serialize)]
pub struct Finding {
    pub level: Level,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    /// Whether `--fix` deals with it.
    pub fixable: bool,
}

/// The findings on one installed hook, and the changes that would mend those that can be.
pub struct Report<'a> {
    pub site: &'a Site,
    pub findings: Vec<Finding>,
    pub repairs: Vec<Change>,
}

impl Finding {
    pub fn new(level: Level, message: impl Display, fix: impl Display) -> Self {
        let fix = Some(fix.to_string()).filter(|fix| !fix.is_empty());
        Self {
            level,
            agent: None,
            scope: None,
            file: None,
            message: message.to_string(),
            fix,
            fixable: false,
        }
    }

    pub fn at(self, site: &Site) -> Self {
        let file = Some(site.file.to_string_lossy().into());
        Self { agent: Some(site.layout.name()), scope: Some(site.scope.name()), file, ..self }
    }

    pub fn print(&self, style: Style) -> io::Result<()> {
        let (colour, word) = match self.level {
            Level::Problem => (Colour::Red, "problem"),
            Level::Warning => (Colour::Yellow, "warning"),
            Level::Ok => (Colour::Green, "ok"),
        };
        let place = match (self.agent, self.scope) {
            (Some(agent), Some(scope)) => format!("{agent} ({scope}): "),
            (Some(agent), None) => format!("{agent}: "),
            _ => String::new(),
        };
        style.say(colour, word, format_args!("{place}{}", self.message))?;
        self.fix.iter().try_for_each(|fix| style.say(colour, "", format_args!("fix: {fix}")))
    }
}

impl Report<'_> {
    pub fn add(&mut self, level: Level, message: impl Display, fix: impl Display) {
        self.findings.push(Finding::new(level, message, fix).at(self.site));
    }

    pub fn add_fixable(&mut self, level: Level, message: impl Display) {
        let finding = Finding::new(level, message, "run cyberboar doctor --fix").at(self.site);
        self.findings.push(Finding { fixable: true, ..finding });
    }

    pub fn has_problem(&self) -> bool {
        self.findings.iter().any(|finding| finding.level == Level::Problem)
    }
}
