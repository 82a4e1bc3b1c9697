//! The rules of packs. They match on patterns, as a policy's own do, and on signs.

mod commands;
mod conditions;
mod connections;
mod databases;
mod exposure;
mod filters;
mod foreign_code;
mod git;
mod loss;
mod paths;
mod personal;
mod production;
mod territory;
mod text;
mod unsaved;

use super::findings::{Finding, Likelihood, Topic};
use super::pattern::{self, Match, OptionCase};
use super::{Judge, Judged};
use crate::packs::{Condition, PackRule, Severity, Sign};
use crate::settings::Mode;
use crate::shell::{Effects, Run, RunId, Shown};
use crate::{Decision, Rule};

const NAME_THE_DIRECTORY: &str =
    "start the line with `cd /absolute/directory &&`, as this agent does not say where its shell is";

/// Something that a rule may object to.
#[derive(Clone)]
struct Hit {
    /// The offending part, as the subject of a sentence.
    subject: String,
    run: Option<RunId>,
    likelihood: Likelihood,
}

/// What a rule was reached by, besides the command.
#[derive(Clone, Copy)]
enum Via<'a> {
    Command,
    File(&'a str),
    Address(&'a str),
    Sign(Sign),
}

impl Hit {
    fn certain(subject: String, run: Option<RunId>) -> Self {
        Self { subject, run, likelihood: Likelihood::Certain }
    }

    fn of_run(effects: &Effects, id: RunId) -> Self {
        Self::certain(super::commands::subject(&effects.runs[id]), Some(id))
    }
}

/// One look at one action's effects.
struct Review<'a, 'j> {
    judge: &'a mut Judge<'j>,
    effects: &'a Effects,
    /// Where secrets come from.
    secrets: Vec<Hit>,
}

impl Judge<'_> {
    pub(super) fn packs(&mut self, effects: &Effects) -> Judged {
        if !self.image.has_packs() {
            return Ok(());
        }
        let mut review = Review { judge: self, effects, secrets: Vec::new() };
        review.commands()?;
        review.paths()?;
        review.losses()?;
        review.sql()?;
        review.environment()?;
        review.foreign_code()?;
        review.fork_bombs()?;
        review.connections()
    }

    /// For text that is written or sent.
    pub(super) fn personal_numbers(&mut self, text: &str) -> Judged {
        if self.image.pack_rules_for(Sign::PersonalNumber).next().is_none() {
            return Ok(());
        }
        let Some(kind) = personal::find(text) else { return Ok(()) };
        let mut review = Review { judge: self, effects: &Effects::default(), secrets: Vec::new() };
        review.sign(Sign::PersonalNumber, Hit::certain(format!("text that holds {kind}"), None))
    }

    /// Whether the mode asks about values that are known only at run time, wherever they stand.
    pub(super) fn is_wary(&self) -> bool {
        self.image.settings().mode >= Some(Mode::Strict)
    }
}

impl Review<'_, '_> {
    fn wants(&self, sign: Sign) -> bool {
        self.judge.image.pack_rules_for(sign).next().is_some()
    }

    fn sign(&mut self, sign: Sign, hit: Hit) -> Judged {
        let image = self.judge.image;
        image
            .pack_rules_for(sign)
            .try_for_each(|index| self.consider(&image.pack_rule(index)?, hit.clone(), Via::Sign(sign)))
    }

    /// Tests the rest of a rule whose pattern or sign has matched.
    fn consider(&mut self, rule: &PackRule, mut hit: Hit, via: Via<'_>) -> Judged {
        let path = if let Via::File(path) = via { Some(path) } else { None };
        let run = hit.run.map(|id| &self.effects.runs[id]);
        let is_unwanted = hit.likelihood == Likelihood::Unknown
            && (!self.judge.is_wary() || run.is_some_and(|run| run.in_script));
        if is_unwanted
            || run.is_some_and(|run| is_exempt(rule, run))
            || !rule.text.is_empty() && !self.has_text(rule, run, via)
        {
            return Ok(());
        }
        let holds: Match =
            rule.when.map_or(Some(Likelihood::Certain), |condition| self.holds(condition, &mut hit, path));
        if rule.secret
            && (holds.is_some() || rule.when == Some(Condition::OutputIsShown))
            && hit.likelihood > Likelihood::Unknown
        {
            self.secrets.push(hit.clone());
            self.judge.findings.reads_secret |= holds.is_some();
        }
        if let (Some(likelihood), Some(severity)) = (holds, rule.severity) {
            self.object(rule, severity, Hit { likelihood: hit.likelihood.min(likelihood), ..hit }, via);
        }
        Ok(())
    }

    fn object(&mut self, rule: &PackRule, mut severity: Severity, hit: Hit, via: Via<'_>) {
        let place = (severity == Severity::High).then(|| self.production(hit.run)).flatten();
        severity = if place.is_some() { Severity::Critical } else { severity };
        let decision = self.judge.image.settings().levels.decision(severity);
        // Not knowing a value is grounds for a question at most.
        let is_guess = matches!(via, Via::Sign(Sign::UnknownTarget | Sign::UnknownUpload));
        let decision = if is_guess { decision.min(Decision::Ask) } else { decision };
        let topic = Topic::Pack(std::cmp::Reverse(severity));
        let finding = Finding::new(decision, topic, Rule::Pack(rule.id.clone()), hit.likelihood);
        let outcome = match finding.decision {
            Decision::Deny => "is blocked by",
            Decision::Ask => "needs confirmation under",
            Decision::Allow => "is only logged under",
        };
        let doubt = if finding.is_certain { "" } else { ", which it might match" };
        let is_adrift =
            is_guess && self.effects.files.iter().any(|file| file.run == hit.run && self.is_adrift(file));
        let instead = if is_adrift { NAME_THE_DIRECTORY } else { &rule.instead };
        self.judge.findings.offer(finding, || {
            let place = place.map_or(String::new(), |place| format!(" ({} is production)", Shown(&place)));
            let (reason, instead) = (Shown::whole(&rule.reason), Shown::whole(instead));
            format!("{} {outcome} rule {}{doubt}{place}: {reason}; instead, {instead}", hit.subject, rule.id)
        });
    }

    /// An objection of the mode itself.
    fn ask(&mut self, id: &str, subject: String, advice: &str) {
        let topic = Topic::Pack(std::cmp::Reverse(Severity::Medium));
        let finding = Finding::new(Decision::Ask, topic, Rule::Pack(id.into()), Likelihood::Possible);
        self.judge
            .findings
            .offer(finding, || format!("{subject} needs confirmation under rule {id}; instead, {advice}"));
    }

    fn unknown_value(&mut self, subject: String, run: Option<RunId>) {
        if self.judge.is_wary() && !run.is_some_and(|id| self.effects.runs[id].in_script) {
            self.ask("mode.unknown-value", subject, "write the value out");
        }
    }
}

fn is_exempt(rule: &PackRule, run: &Run) -> bool {
    rule.unless.iter().any(|words| {
        !words.is_empty() && pattern::command(words, run, OptionCase::Exact) == Some(Likelihood::Certain)
    })
}
