//! What installing or removing the hook would change, and what is installed now.

use anyhow::{Context, Result, ensure};
use cyberboar_runtime::image::Image;
use cyberboar_runtime::settings::Enforcement;

use super::document::{Document, dotted};
use super::extras::{self, Extras};
use super::handlers::{self, Handler};
use super::layout::Format;
use super::line::{Verb, is_our_name};
use super::{Change, HookLine, Invocation, Scope, Site, change, find_program, native, plugin, switches};
use crate::agents::refusals;
use crate::text::count;
use crate::{agents, process};

pub struct Plan {
    pub settings: Change,
    /// What records our entries elsewhere: the receipt, Codex's trust, and what git is to ignore.
    pub records: Vec<Change>,
    pub notes: Vec<String>,
}

impl Plan {
    /// In an order in which a crash leaves no entry of ours unaccounted for.
    pub fn changes(&self) -> Vec<&Change> {
        let is_removal = self.records.iter().any(|record| record.new.is_none());
        let mut changes: Vec<_> = self.records.iter().filter(|record| record.is_needed()).collect();
        changes.insert(if is_removal { 0 } else { changes.len() }, &self.settings);
        changes
    }

    /// Whether the agent's own deny rules would change.
    pub fn changes_deny_rules(&self) -> bool {
        let rules = |text: &Option<String>| {
            Document::parse(&self.settings.path, text.as_deref(), true).ok()?.get(&dotted(extras::DENY))
        };
        rules(&self.settings.old) != rules(&self.settings.new)
    }

    pub fn is_needed(&self) -> bool {
        self.changes().into_iter().any(Change::is_needed)
    }
}

pub fn install(site: &Site, line: &HookLine, policy: &Image, lock: bool) -> Result<Plan> {
    let (layout, briefs) = (site.layout, policy.settings().briefing.enabled);
    let mut notes: Vec<String> = layout.notes.iter().map(|&note| note.into()).collect();
    if layout.format == Format::Plugin {
        return Ok(Plan { notes, ..replace_plugin(site, Some(plugin::source(site, line, briefs)?))? });
    }
    let is_wanted = |verb| match verb {
        Verb::Hook => true,
        Verb::Brief => briefs,
        Verb::Outcome => line.outcomes,
    };
    let mut events: Vec<_> = layout.events.iter().copied().filter(|&(_, verb)| is_wanted(verb)).collect();
    let mut extras = Extras::default();
    extras.switches.extend(layout.managed_switches.iter().filter(|_| site.scope == Scope::Managed));
    extras.switches.extend(layout.lock_switches.iter().filter(|_| lock));
    if layout.is(agents::CLAUDE_CODE) && policy.settings().enforcement == Enforcement::Enforce {
        let translation = native::translate(policy, site)?;
        let keeps_count = line.audit.is_some() || policy.settings().tripwire.is_some();
        if keeps_count && translation.has_file_rules() {
            events.push((refusals::EVENT, Verb::Outcome));
        }
        let native::Translation { rules, left_out } = translation;
        if !rules.is_empty() {
            let copied = count(rules.len(), "rule");
            notes.push(format!("permissions.deny backs the hook up with {copied}; apply again when the policy's deny rules change"));
        }
        notes.extend(
            (left_out > 0).then(|| format!("only the hook enforces {}", count(left_out, "other deny rule"))),
        );
        extras.deny_rules = rules;
    }
    let plan =
        edit(site, layout.takes_comments, &extras, |document| handlers::put(document, site, line, &events))?;
    Ok(Plan { notes, ..plan })
}

pub fn uninstall(site: &Site) -> Result<Plan> {
    if site.layout.format == Format::Plugin {
        return replace_plugin(site, None);
    }
    let mut plan = edit(site, true, &Extras::default(), |document| {
        handlers::take_out(document, site.layout);
        Ok(())
    })?;
    if site.needs_trust() {
        plan.records.push(switches::forget(site, &plan.settings)?);
    }
    Ok(plan)
}

fn edit(
    site: &Site,
    takes_comments: bool,
    extras: &Extras,
    hooks: impl FnOnce(&mut Document) -> Result<()>,
) -> Result<Plan> {
    let old = change::read(&site.file)?;
    let mut document = Document::parse(&site.file, old.as_deref(), takes_comments)?;
    let before = document.text();
    let receipt = hooks(&mut document).and_then(|()| extras.put(&mut document, site));
    let receipt = receipt.with_context(|| format!("cannot change {}", site.file.display()))?;
    let is_untouched = document.text() == before && handlers::ours(site.layout, &document.value()).is_empty();
    let new = if is_untouched { old.clone() } else { (!document.is_blank()).then(|| document.text()) };
    let settings = Change { path: site.file.clone(), old, new, backs_up: true };
    let mut records = vec![receipt];
    if site.scope == Scope::Local && settings.is_needed() && settings.old.is_some() && settings.new.is_some()
    {
        records.insert(0, ignore_backup(site)?);
    }
    Ok(Plan { settings, records, notes: Vec::new() })
}

/// Local settings are kept out of git, and may hold secrets. Their backup would be committed.
fn ignore_backup(site: &Site) -> Result<Change> {
    let path = site.file.with_file_name(".gitignore");
    let rule = format!("/{}.*", site.file.file_name().unwrap_or_default().display());
    let old = change::read(&path)?;
    let mut text = old.clone().unwrap_or_default();
    if !text.lines().any(|line| line == rule) {
        text.extend((!text.is_empty() && !text.ends_with('\n')).then_some('\n'));
        text += &(rule + "\n");
    }
    Ok(Change { path, old, new: Some(text), backs_up: false })
}

fn replace_plugin(site: &Site, new: Option<String>) -> Result<Plan> {
    let old = change::read(&site.file)?;
    ensure!(old.as_deref().is_none_or(plugin::is_ours), "{} is not CyberBoar's plugin", site.file.display());
    Ok(Plan {
        settings: Change { path: site.file.clone(), old, new, backs_up: true },
        records: Vec::new(),
        notes: Vec::new(),
    })
}

/// A hook of ours in an agent's settings.
pub struct Installed {
    pub site: Site,
    /// Each different command line that is run before a tool.
    pub invocations: Vec<Invocation>,
    /// `None` if the first of those is more than the plain start of one program.
    pub line: Option<HookLine>,
    /// Ways in which the entries let a call past.
    pub gaps: Vec<String>,
    pub is_locked: bool,
}

/// An error means that the file names CyberBoar, but that the agent cannot read it.
pub fn inspect(site: &Site) -> Result<Option<Installed>> {
    let Ok(Some(text)) = change::read(&site.file) else { return Ok(None) };
    let (mut invocations, mut gaps, mut outcomes) = (Vec::new(), Vec::new(), false);
    if site.layout.format == Format::Plugin {
        let (hook, is_intact) =
            plugin::read(&text).with_context(|| format!("apply did not write {}", site.file.display()))?;
        invocations.push(hook);
        gaps.extend(
            (!is_intact).then(|| {
                "the plugin is not as this release writes it, and opencode skips a broken one".into()
            }),
        );
    } else {
        let settings = match Document::parse(&site.file, Some(&text), site.layout.takes_comments) {
            Err(_) if !text.contains("cyberboar") => return Ok(None),
            document => document?.value(),
        };
        let mut hooks = handlers::ours(site.layout, &settings);
        if hooks.is_empty() {
            return Ok(None);
        }
        outcomes =
            hooks.iter().any(|handler| handler.verb == Verb::Outcome && handler.event != refusals::EVENT);
        hooks.retain(|handler| handler.verb == Verb::Hook);
        gaps = find_gaps(site, &hooks);
        if text.starts_with('\u{feff}') && !site.layout.is(agents::CLAUDE_CODE) {
            gaps.push("the file starts with a byte order mark, so the agent may ignore it".into());
        }
        for handler in hooks {
            invocations.extend(Some(handler.invocation).filter(|new| !invocations.contains(new)));
        }
    }
    let line = invocations.first().and_then(Invocation::line).map(|(line, agent)| {
        gaps.extend(
            (agent != site.layout.name()).then(|| format!("the hook answers in the terms of {agent}")),
        );
        HookLine { outcomes, ..line }
    });
    Ok(Some(Installed { site: site.clone(), invocations, line, gaps, is_locked: extras::is_locked(site) }))
}

fn find_gaps(site: &Site, hooks: &[Handler]) -> Vec<String> {
    let (layout, model) = (site.layout, (site.layout.handler)(Verb::Hook));
    let mut gaps = Vec::new();
    for (event, _) in layout.events.iter().filter(|(_, verb)| *verb == Verb::Hook) {
        let Some(handler) = hooks.iter().find(|handler| handler.covers(event)) else {
            gaps.push(format!("the hook does not run for every {event} event"));
            continue;
        };
        let blocks = layout
            .fail_closed
            .map_or(handler.invocation.has_suffix(), |key| handler.value[key] == model[key]);
        gaps.extend((!blocks).then(|| format!("if the {event} hook fails, the call runs")));
        let is_shorter = |(key, value): (&String, &serde_json::Value)| {
            key.starts_with("timeout")
                && handler.value[key].as_f64().is_some_and(|timeout| Some(timeout) < value.as_f64())
        };
        if layout.fail_closed.is_none() && model.as_object().into_iter().flatten().any(is_shorter) {
            gaps.push(format!("the {event} hook's timeout was shortened, and a timeout lets the call run"));
        }
        if matches!(handler.invocation, Invocation::Words(_)) && site.scope.is_in_project() {
            gaps.push("the hook has args, which Copilot drops when it runs a project's hooks".into());
        }
    }
    gaps
}

impl Installed {
    /// Whether its commands may be run or trusted. A cloned repository must not choose what we start.
    pub fn is_vetted(&self) -> bool {
        let is_safe = |(line, _): (HookLine, String)| {
            let Some(program) = find_program(line.program.as_ref()) else { return false };
            let real = program.canonicalize().unwrap_or_default();
            let is_this =
                process::executable().and_then(|this| this.canonicalize()).is_ok_and(|this| this == real);
            let is_outside = program.is_absolute() && !real.starts_with(self.site.places.repository());
            is_this || (is_outside && is_our_name(&program))
        };
        !self.site.scope.is_in_project()
            || self.invocations.iter().all(|invocation| invocation.line().is_some_and(is_safe))
    }
}
