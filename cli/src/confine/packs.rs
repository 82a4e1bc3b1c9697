//! The file rules of packs that the kernel can keep: those that deny, whatever the circumstances.
//!
//! A cover cannot tell a script from the program that a credential is for. So what ordinary work signs in
//! with stays open, and a project's own files, which git has to read, meet only the rules written for it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cyberboar_compiler::policy::Policy;
use cyberboar_runtime::Decision;
use cyberboar_runtime::image::{Anchor, Image};
use cyberboar_runtime::packs::{PackRule, Touch};

use super::plan::Protection;
use super::rules::{below, text};

/// What git and npm read for themselves, below home.
const SIGN_INS: &[&str] =
    &[".config/gh", ".config/git", ".config/glab-cli", ".git-credentials", ".gnupg", ".netrc", ".npmrc"];
/// Among those, what only a service outside needs.
const KEYS: &[&str] = &[".gnupg/private-keys-v1.d", ".gnupg/secring.gpg"];
/// Each stays open if a word of the command names its agent.
const AGENT_SIGN_INS: &[(&str, &str)] = &[
    ("claude", ".claude/.credentials.json"),
    ("codex", ".codex/auth.json"),
    ("copilot", ".config/github-copilot"),
    ("gemini", ".gemini/oauth_creds.json"),
];

pub struct Packs<'a> {
    policy: &'a Image,
    /// By the index of the rule.
    protections: Vec<Option<Protection>>,
    home: String,
    workspaces: Vec<String>,
    sign_ins: Vec<String>,
    keys: Vec<String>,
    shared: Vec<String>,
}

impl<'a> Packs<'a> {
    pub fn new(
        policy: &'a Image,
        home: &Path,
        workspaces: &[PathBuf],
        shared: &[PathBuf],
        words: &[&OsStr],
    ) -> Self {
        let rules = (0..).map_while(|index| policy.pack_rule(index).ok());
        let agents = AGENT_SIGN_INS.iter().filter(|(agent, _)| words.iter().any(|word| names(word, agent)));
        let at_home = |path: &&str| text(&home.join(path));
        Self {
            policy,
            protections: rules.map(|rule| protection(policy, &rule)).collect(),
            home: text(home),
            workspaces: workspaces.iter().map(|workspace| text(workspace)).collect(),
            sign_ins: SIGN_INS.iter().chain(agents.map(|(_, path)| path)).map(at_home).collect(),
            keys: KEYS.iter().map(at_home).collect(),
            shared: shared.iter().map(|path| text(path)).collect(),
        }
    }

    /// Where to look. An image keeps no text of these patterns, so they come from its source.
    pub fn patterns(&self) -> Result<Vec<String>> {
        if !self.policy.has_packs() {
            return Ok(Vec::new());
        }
        let rules = Policy::parse(&self.policy.envelope().source()?)?.pack_rules.into_iter();
        let kept = rules.filter(|rule| protection(self.policy, &rule.stored).is_some());
        Ok(kept.flat_map(|rule| rule.files).collect())
    }

    pub fn protection(&self, name: &str) -> Result<Option<Protection>> {
        if !self.policy.has_packs() {
            return Ok(None);
        }
        let (mut found, mut excepted, mut is_in_project) = (Vec::new(), Vec::new(), false);
        for workspace in &self.workspaces {
            let Some(path) = below(name, workspace) else { continue };
            self.policy.pack_files(Anchor::Workspace, path, &mut found, &mut excepted)?;
            is_in_project |= below(&self.home, workspace).is_none();
        }
        if is_in_project && found.is_empty() {
            return Ok(None);
        }
        // In a project the other patterns count only as exceptions.
        let own = found.len();
        for (anchor, start) in [(Anchor::Root, ""), (Anchor::Home, &self.home)] {
            let Some(path) = below(name, start) else { continue };
            self.policy.pack_files(anchor, path, &mut found, &mut excepted)?;
        }
        found.truncate(if is_in_project { own } else { usize::MAX });
        let rules = found.into_iter().filter(|rule| !excepted.contains(rule));
        let strongest = rules.filter_map(|rule| *self.protections.get(rule as usize)?).max();
        let is_among = |places: &[String]| places.iter().any(|place| below(name, place).is_some());
        let is_sign_in = || is_among(&self.sign_ins) && !is_among(&self.keys);
        Ok(strongest.filter(|&it| !is_among(&self.shared) && (it != Protection::Closed || !is_sign_in())))
    }
}

fn protection(policy: &Image, rule: &PackRule) -> Option<Protection> {
    let denies = policy.settings().levels.decision(rule.severity?) == Decision::Deny;
    match &rule.access {
        _ if !denies || rule.when.is_some() || !rule.text.is_empty() => None,
        access if access.contains(&Touch::Read) => Some(Protection::Closed),
        access => access.contains(&Touch::Write).then_some(Protection::ReadOnly),
    }
}

/// As `claude`, `/usr/bin/claude`, `claude.sh` and `@anthropic-ai/claude-code` do.
fn names(word: &OsStr, agent: &str) -> bool {
    let name = Path::new(word).file_name().unwrap_or_default().to_string_lossy();
    name.split(|c: char| !c.is_ascii_alphanumeric()).next() == Some(agent)
}
