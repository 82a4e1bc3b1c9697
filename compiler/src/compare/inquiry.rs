//! What a comparison has found so far, and the judge that confirms it.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use cyberboar_runtime::image::Image;
use cyberboar_runtime::settings::Enforcement;
use cyberboar_runtime::{Context, Decision, List, Rule, Verdict, judge};
use serde_json::Value;

use super::{Comparison, Direction, Doubt, Example, Kind, Witness};
use crate::Compiled;
use crate::language::Budget;
use crate::policy::Policy;

const BUDGET: usize = 400_000_000;
/// What asking the judge counts as.
const JUDGEMENT: usize = 10_000;
const TIME_TO_JUDGE: Duration = Duration::from_secs(5);
/// For each category and direction.
const MAX_WITNESSES: usize = 20;

pub struct Inquiry<'a> {
    /// The old and the new.
    pub policies: [&'a Policy; 2],
    pub context: &'a Context,
    pub budget: Budget,
    pub found: Comparison,
    images: [Image; 2],
    carrier: OnceCell<Option<Example>>,
    counts: HashMap<(&'static str, Direction), usize>,
}

impl<'a> Inquiry<'a> {
    pub fn new(old: &'a Compiled, new: &'a Compiled, context: &'a Context) -> Self {
        let assumes_enforcement = [old, new].iter().all(|side| is_monitored(side.policy()));
        let enforced =
            |side: &Compiled| side.load_amended(|policy| policy.settings.enforcement = Enforcement::Enforce);
        let load = |side: &Compiled| {
            assumes_enforcement.then(|| enforced(side)).flatten().unwrap_or_else(|| side.load())
        };
        Self {
            policies: [old.policy(), new.policy()],
            context,
            budget: Budget::new(BUDGET),
            found: Comparison { assumes_enforcement, ..Comparison::default() },
            images: [old, new].map(load),
            carrier: OnceCell::new(),
            counts: HashMap::new(),
        }
    }

    pub fn is_unchanged(&self, lists: &[List]) -> bool {
        let [old, new] = self.policies;
        old.settings.posture == new.settings.posture
            && lists.iter().all(|&list| old.rules(list) == new.rules(list))
    }

    /// A call with these arguments to an MCP tool that neither policy denies, if there is one.
    /// Arguments meet deny and ask rules but no allow list.
    pub fn carried(&self, arguments: Value) -> Option<Example> {
        let tool = self.carrier.get_or_init(|| {
            let admitting = self
                .policies
                .iter()
                .flat_map(|policy| [List::McpAllow, List::McpAsk].map(|list| policy.rules(list)));
            let names =
                admitting.flatten().map(|rule| super::commands::sample(&rule.pattern)).chain(["x".into()]);
            let tools = names.map(|name| if name.contains('/') { name } else { name + "/write" });
            let calls =
                tools.take(MAX_WITNESSES).map(|tool| Example::new(Kind::Mcp(Default::default()), tool));
            let graded = calls.map(|call| (self.verdicts(&call).map(|verdict| verdict.decision), call));
            let passing = graded.filter(|([old, new], _)| old == new && *old != Decision::Deny);
            passing.min_by_key(|&([decision, _], _)| decision).map(|(_, call)| call)
        });
        Some(Example { arguments: Some(arguments), ..tool.clone()? })
    }

    /// Keeps the first example that the judge sees move in `direction`.
    pub fn try_examples(
        &mut self,
        category: &'static str,
        direction: Direction,
        examples: impl IntoIterator<Item = Example>,
    ) -> bool {
        let mut witnesses = examples.into_iter().filter_map(|example| self.witness(example));
        let Some(witness) = witnesses.find(|witness| witness.direction() == direction) else { return false };
        if self.found.witnesses.iter().all(|known| known.example != witness.example) {
            *self.counts.entry((category, direction)).or_default() += 1;
            self.found.witnesses.push(witness);
        }
        true
    }

    fn witness(&mut self, example: Example) -> Option<Witness> {
        self.budget.spend(JUDGEMENT);
        let [old, new] = self.verdicts(&example);
        let is_judged = [&old, &new].iter().all(|verdict| !matches!(verdict.rule, Rule::Error(_)));
        (is_judged && old.decision != new.decision).then_some(Witness { example, old, new })
    }

    fn verdicts(&self, example: &Example) -> [Verdict; 2] {
        let mut context = Context { deadline: Instant::now() + TIME_TO_JUDGE, ..self.context.clone() };
        if let Some(layout) = example.layout.clone() {
            (context.home, context.cwd) = (layout.home, layout.workspace.clone());
            context.workspaces = vec![layout.workspace];
        }
        self.images.each_ref().map(|image| judge(image, &[example.action()], &context))
    }

    /// Once it says so, the caller skips a change.
    pub fn has_enough(&mut self, category: &'static str, direction: Direction) -> bool {
        let has_enough = self.counts.get(&(category, direction)).is_some_and(|&count| count >= MAX_WITNESSES);
        self.found.is_abridged |= has_enough;
        has_enough
    }

    pub fn doubt(&mut self, direction: Direction, subject: String) {
        // Nothing is gentler than a policy that only monitors.
        let harsh = self.policies[usize::from(direction == Direction::Stricter)];
        if is_monitored(harsh) && !self.found.assumes_enforcement {
            return;
        }
        let doubt = Doubt { direction, subject };
        let doubts = &mut self.found.doubts;
        if doubts.iter().filter(|known| known.direction == direction).count() > MAX_WITNESSES {
            self.found.is_abridged = true;
        } else if !doubts.contains(&doubt) {
            doubts.push(doubt);
        }
    }

    /// For a subject that has found a witness after all.
    pub fn dispel(&mut self, direction: Direction, subject: &str) {
        self.found.doubts.retain(|doubt| doubt.direction != direction || doubt.subject != subject);
    }

    pub fn finish(mut self) -> Comparison {
        self.found.witnesses.sort_by_key(|witness| witness.direction() == Direction::Stricter);
        self.found
    }
}

fn is_monitored(policy: &Policy) -> bool {
    policy.settings.enforcement == Enforcement::Monitor
}
