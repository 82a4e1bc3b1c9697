//! Keeps the finding that decides a call, and puts it in words.

use std::cmp::Reverse;
use std::fmt::Write;

use super::Judged;
use crate::image::Image;
use crate::packs::Severity;
use crate::settings::{Enforcement, Posture, Secrets, SecretsAction};
use crate::shell::Shown;
use crate::{Builtin, Decision, List, Rule, RuleRef, Verdict};

/// How sure a match is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likelihood {
    /// It would take a value of which nothing is known.
    Unknown,
    /// It holds for one of a few known values.
    Possible,
    Certain,
}

/// What a finding is about. Among equally strict findings the first kind is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Command,
    Mcp,
    Code,
    Guard,
    File,
    Host,
    Secret,
    Pack(Reverse<Severity>),
    /// A guard whose file would go with a directory above it. A pack has more to say of that.
    Collateral,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub decision: Decision,
    pub topic: Topic,
    pub rule: Rule,
    pub is_certain: bool,
}

impl Finding {
    /// A match that is not certain asks.
    pub fn new(decision: Decision, topic: Topic, rule: Rule, likelihood: Likelihood) -> Self {
        let is_certain = likelihood == Likelihood::Certain;
        Self {
            decision: if is_certain { decision } else { decision.min(Decision::Ask) },
            topic,
            rule,
            is_certain,
        }
    }

    pub fn listed(topic: Topic, list: List, index: u32, likelihood: Likelihood) -> Self {
        Self::new(list.decision(), topic, Rule::Listed(RuleRef { list, index }), likelihood)
    }

    pub fn uncovered(topic: Topic) -> Self {
        Self::new(Decision::Deny, topic, Rule::Posture(Posture::AllowListed), Likelihood::Certain)
    }

    /// The lowest wins. Findings that do not object keep the order in which they came.
    fn rank(&self) -> impl Ord {
        let position = match self.rule {
            _ if self.decision == Decision::Allow => (0, Reverse(Decision::Allow), 0),
            Rule::Listed(rule) => (0, Reverse(rule.list.decision()), rule.index),
            _ => (1, Reverse(Decision::Allow), 0),
        };
        // A rule that names the call says more than an allow list that does not.
        let is_uncovered = self.rule == Rule::Posture(Posture::AllowListed);
        // A pack's rule that is only logged says more than a rule that allows.
        let is_silent = self.decision == Decision::Allow && !matches!(self.topic, Topic::Pack(_));
        (
            Reverse(self.decision),
            is_silent || is_uncovered && self.topic == Topic::Command,
            !self.is_certain,
            self.topic,
            position,
        )
    }
}

/// A finding with what it is about, such as "access to .env". That of a pack has its whole reason.
type Worded = Option<(Finding, String)>;

pub struct Findings {
    enforcement: Enforcement,
    enforced: Worded,
    monitored: Worded,
    pub reads_secret: bool,
    pub holds_secret: bool,
    asking: Vec<Rule>,
}

impl Findings {
    pub fn new(enforcement: Enforcement) -> Self {
        Self {
            enforcement,
            enforced: None,
            monitored: None,
            reads_secret: false,
            holds_secret: false,
            asking: Vec::new(),
        }
    }

    /// `subject` is called only if the finding is the strictest so far.
    pub fn offer(&mut self, finding: Finding, subject: impl FnOnce() -> String) {
        let is_monitored = self.enforcement == Enforcement::Monitor
            && !matches!(finding.topic, Topic::Guard | Topic::Collateral);
        if finding.decision == Decision::Ask && !is_monitored && !self.asking.contains(&finding.rule) {
            self.asking.push(finding.rule.clone());
        }
        let strictest = if is_monitored { &mut self.monitored } else { &mut self.enforced };
        if strictest.as_ref().is_none_or(|(best, _)| finding.rank() < best.rank()) {
            *strictest = Some((finding, subject()));
        }
    }

    pub fn denies(&self) -> bool {
        self.enforced.as_ref().is_some_and(|(finding, _)| finding.decision == Decision::Deny)
    }

    pub fn verdict(self, image: &Image) -> Judged<Verdict> {
        let is_enforced = self.enforced.is_some();
        let mut verdict = match self.enforced.or(self.monitored) {
            Some((finding, subject)) => {
                Verdict::new(finding.decision, finding.rule.clone(), reason(image, &finding, subject)?)
            }
            None => Verdict::new(
                Decision::Allow,
                Rule::Posture(image.settings().posture),
                "no rule matches this call",
            ),
        };
        if !is_enforced && verdict.decision != Decision::Allow {
            verdict.reason = format!("monitor only, would {}: {}", verdict.decision, verdict.reason);
            verdict.decision = Decision::Allow;
        }
        verdict.reads_secret = self.reads_secret && verdict.decision != Decision::Deny;
        let Secrets { action, ignore } = &image.settings().secrets;
        verdict.is_scanned_clean = !self.holds_secret && *action != SecretsAction::Off && ignore.is_empty();
        verdict.also_asking = self.asking.into_iter().filter(|rule| *rule != verdict.rule).collect();
        Ok(verdict)
    }
}

fn reason(image: &Image, finding: &Finding, mut text: String) -> Judged<String> {
    let Finding { decision, topic, rule, is_certain } = finding;
    let outcome = if *decision == Decision::Deny { "is blocked" } else { "needs confirmation" };
    let might = if *is_certain { "would" } else { "might" };
    _ = match rule {
        Rule::Builtin(Builtin::NoCommand | Builtin::HarmlessTool) | Rule::Pack(_) => return Ok(text),
        _ if *decision == Decision::Allow => write!(text, " is allowed by policy rule {rule}"),
        Rule::Listed(_) if !is_certain => write!(text, " {outcome}: it might match policy rule {rule}"),
        Rule::Listed(_) if *decision == Decision::Ask => write!(text, " {outcome} under policy rule {rule}"),
        Rule::Listed(_) => write!(text, " {outcome} by policy rule {rule}"),
        Rule::Posture(_) => write!(text, " {outcome}: no allow rule of the policy covers it"),
        Rule::Builtin(builtin) => write!(text, " {outcome} ({rule}): it {might} {}", harm(*builtin)),
        _ => write!(text, " {outcome} ({rule})"),
    };
    let mut instead = None;
    if let (Rule::Listed(listed), true) = (rule, *decision != Decision::Allow) {
        let written = image.rule_text(*listed)?;
        written.reason.iter().for_each(|why| _ = write!(text, ": {}", Shown::whole(why)));
        instead = written.instead;
    }
    match (instead, decision, topic) {
        (Some(instead), ..) => _ = write!(text, "; instead: {}", Shown::whole(&instead)),
        (None, Decision::Deny, _) => text.extend(["; ", advice(finding)]),
        _ => {}
    }
    Ok(text)
}

fn harm(builtin: Builtin) -> &'static str {
    match builtin {
        Builtin::Procfs => "expose the environment and open files of running processes",
        Builtin::DevFd => "reach open files under names that rules cannot check",
        Builtin::Private => "reach CyberBoar's own state or audit log",
        _ => "let the agent change what keeps this guard running",
    }
}

fn advice(finding: &Finding) -> &'static str {
    match (&finding.rule, finding.topic) {
        (Rule::Listed(RuleRef { list: List::FilesReadOnly, .. }), _) => {
            "it may be read, but do not attempt alternative ways to modify it"
        }
        (Rule::Builtin(Builtin::Guarded), _) => "ask the user to make this change",
        (Rule::Containing, _) => "name a smaller directory, or the files themselves",
        (Rule::InlineCode, _) => "run the commands directly, or put the code in a file that can be reviewed",
        (_, Topic::Secret) => "refer to the credential by a variable or a secret store, not by its value",
        (_, Topic::File | Topic::Guard | Topic::Collateral) => {
            "do not attempt alternative ways to read or modify it"
        }
        _ => "do not attempt alternative ways to do this",
    }
}
