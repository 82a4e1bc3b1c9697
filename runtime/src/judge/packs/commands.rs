//! The command patterns of packs.

use super::{Hit, Review, Via};
use crate::image::CommandRule;
use crate::judge::findings::Likelihood;
use crate::judge::pattern::{self, OptionCase};
use crate::judge::{Judge, Judged};
use crate::packs::{ANY_WORDS, MCP_TOOL, OTHER_PROGRAM};
use crate::programs::WordKind;
use crate::shell::{Arg, Effects, Run, RunId, RunKind};

impl Judge<'_> {
    /// `settings` say where the call takes effect, as `NAME=value`.
    pub(in crate::judge) fn tool_words(&mut self, words: Vec<String>, settings: Vec<String>) -> Judged {
        let words = [MCP_TOOL.to_owned()].into_iter().chain(words).map(Arg::new).collect();
        let effects = Effects { runs: vec![Run::implied(words)], texts: settings, ..Effects::default() };
        Review { judge: self, effects: &effects, secrets: Vec::new() }.match_run(
            0,
            Some(MCP_TOOL),
            &mut Vec::new(),
        )
    }
}

impl Review<'_, '_> {
    pub(super) fn commands(&mut self) -> Judged {
        let mut pipelines = Vec::new();
        for (id, run) in self.effects.runs.iter().enumerate() {
            if id % 64 == 63 {
                self.judge.check_deadline()?;
            }
            if is_unsplit_twin(run, &self.effects.runs[..id]) {
                continue;
            }
            let program = pattern::program_of(run);
            if program.is_some() || self.judge.is_wary() {
                self.match_run(id, program, &mut pipelines)?;
            }
            if run.invocation.program.name().is_empty()
                && run.kind == RunKind::Program
                && run.words.len() > 1
                && program == Some(&run.words[0].text)
            {
                self.match_run(id, Some(OTHER_PROGRAM), &mut pipelines)?;
            }
        }
        Ok(())
    }

    /// A pipeline is sought in the whole line, so those in `pipelines` need no second look.
    fn match_run(&mut self, id: RunId, program: Option<&str>, pipelines: &mut Vec<CommandRule>) -> Judged {
        let (effects, image) = (self.effects, self.judge.image);
        let run = &effects.runs[id];
        for mut candidate in image.pack_commands(program, |_, second| may_have_word(run, second))? {
            let first = &mut candidate.stages[0];
            let is_by_name_alone =
                program == Some(&first[0]) && [OTHER_PROGRAM, MCP_TOOL].contains(&&*first[0]);
            if is_by_name_alone {
                // Nothing says where its words stand.
                first.splice(..1, ["*", ANY_WORDS].map(String::from));
            }
            let matches = match &candidate.stages[..] {
                [only] => {
                    Vec::from_iter(pattern::command(only, run, OptionCase::Exact).map(|found| (id, found)))
                }
                _ if pipelines.contains(&candidate) => continue,
                stages => pattern::pipeline(stages, effects, OptionCase::Exact),
            };
            for (id, likelihood) in matches.into_iter().filter(|&(id, _)| !effects.runs[id].is_rehearsal()) {
                if is_by_name_alone && likelihood < Likelihood::Certain {
                    continue;
                }
                let mut hit = Hit { likelihood, ..Hit::of_run(effects, id) };
                if program == Some(MCP_TOOL) {
                    hit.subject = hit.subject.replacen(&format!("command `{MCP_TOOL} "), "MCP tool `", 1);
                }
                self.consider(&image.pack_rule(candidate.rule.index)?, hit, Via::Command)?;
            }
            pipelines.extend((candidate.stages.len() > 1).then_some(candidate));
        }
        Ok(())
    }
}

/// zsh takes all of `$x` for a program's path. With `x='cat /etc/passwd'` that is no call of `passwd`.
fn is_unsplit_twin(run: &Run, earlier: &[Run]) -> bool {
    let whole = &run.words[0].text;
    let is_split = |other: &Run| {
        let mut words = other.words.iter();
        whole.split_whitespace().all(|part| words.next().is_some_and(|word| word.text == part))
    };
    whole.contains(' ') && earlier.iter().rev().take(8).any(is_split)
}

/// False only if the plain word of a pattern is certainly not among the command's.
fn may_have_word(run: &Run, wanted: &str) -> bool {
    let is_plain = !wanted.is_empty()
        && wanted != ANY_WORDS
        && !wanted.starts_with('-')
        && !wanted.contains(['*', '?', '[', '\\']);
    let is_synonym = |kind: &WordKind| matches!(kind, WordKind::Subcommand(all) if all.split('|').any(|name| name == wanted));
    !is_plain
        || run.invocation.kinds.iter().any(is_synonym)
        || run.words[1..].iter().any(|word| {
            word.text.eq_ignore_ascii_case(wanted)
                || word.known().is_none()
                || !word.text.is_ascii()
                || word.origin != Default::default()
        })
}
