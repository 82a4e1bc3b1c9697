//! Whether a secret would reach the conversation.

use std::collections::BTreeMap;

use super::filters::{keeps_only_names, keeps_values_back, shows_only_history};
use super::{Hit, Review};
use crate::files::path;
use crate::judge::Judged;
use crate::judge::findings::Likelihood;
use crate::packs::Sign;
use crate::programs::{Reader, Trait};
use crate::shell::{Run, RunId, Sources, is_secret_name};

/// Programs that pass on what they are given, changed or not, besides filters and interpreters.
const RELAYS: &str = "echo printf cat tee head tail sort uniq less more bat base64 xxd od hexdump strings tr rev jq \
    yq gron fx json.tool json_pp grep sed awk cut column fold paste xargs gunzip zcat openssl diff comm";

/// Programs, and words of a command, that say that its input is used and not printed.
const TAKERS: &str = "login --password-stdin --with-token --stdin --passphrase-fd --import import apply create replace \
    set put add ssh-add kubeseal curl psql mysql read source . pbcopy xclip wl-copy md5sum sha1sum sha256sum shasum";

/// Whether a later command takes a command's output.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Taken {
    Not,
    Onwards,
    InsideSubstitution,
}

impl<'a> Review<'a, '_> {
    /// The commands that take the output of `id`, as input or in a word.
    pub(super) fn consumers(&self, id: RunId) -> impl Iterator<Item = (RunId, &'a Run)> + use<'a> {
        let later = self.effects.runs.iter().enumerate().skip(id + 1);
        later.filter(move |(_, run)| feeders(run).any(|feeder| feeder == id))
    }

    /// Whether the output of `id` may reach the agent rather than another program.
    pub(super) fn is_shown(&self, id: RunId) -> bool {
        let runs = &self.effects.runs;
        self.comes_out(id, |run| is_relay(run) && !keeps_only_names(run))
            || runs[id].is_captured && (runs.iter().any(traces) || runs[id + 1..].iter().any(shows_variables))
    }

    /// Whether the output of `id` leaves the line, where only some commands pass it on.
    fn comes_out(&self, id: RunId, passes_on: impl Fn(&Run) -> bool) -> bool {
        let mut carriers = BTreeMap::from([(id, Taken::Not)]);
        for (next, run) in self.effects.runs.iter().enumerate().skip(id + 1) {
            let piped = run.inputs.runs().map(|feeder| {
                (feeder, if run.is_captured { Taken::InsideSubstitution } else { Taken::Onwards })
            });
            let quoted =
                run.words.iter().flat_map(|word| word.sources.runs()).map(|feeder| (feeder, Taken::Onwards));
            let mut is_fed = false;
            for (feeder, how) in piped.chain(quoted) {
                // A word names every command of its `$(…)`, but holds only what came out at the end.
                if let Some(taken) = carriers.get_mut(&feeder).filter(|taken| **taken <= how) {
                    (*taken, is_fed) = (how, true);
                }
            }
            carriers.extend((is_fed && passes_on(run)).then_some((next, Taken::Not)));
        }
        carriers.iter().any(|(&id, &taken)| {
            let run = &self.effects.runs[id];
            taken == Taken::Not && !run.is_captured || run.name() == "tee"
        })
    }

    pub(super) fn environment(&mut self) -> Judged {
        let effects = self.effects;
        for (id, run) in effects.runs.iter().enumerate() {
            let is_shown = match run.name() {
                _ if is_printer(run) && run.words.iter().any(|word| word.is_secret) => {
                    self.is_shown(id) && !self.written_by(id).any(|file| path::name(file).starts_with('.'))
                }
                "printenv" if run.words[1..].iter().any(|name| is_secret_name(&name.text)) => {
                    self.is_shown(id)
                }
                _ if dumps_environment(run)
                    && !run.parent.is_some_and(|parent| starts_bare_container(&effects.runs[parent]))
                    && effects.runs.get(id + 1).is_none_or(|next| next.parent != Some(id)) =>
                {
                    self.comes_out(id, |consumer| !keeps_values_back(consumer))
                }
                _ => continue,
            };
            // A credential that is piped to the program that needs it is in its proper use.
            let likelihood = if is_printer(run) { Likelihood::Possible } else { Likelihood::Certain };
            self.secrets.push(Hit { likelihood, ..Hit::of_run(effects, id) });
            if is_shown && !run.in_script {
                self.sign(Sign::EnvironmentShown, Hit::of_run(effects, id))?;
            }
        }
        Ok(())
    }

    /// False if only the names in a file of settings come out of the command or its pipeline, or nothing does.
    pub(super) fn yields_values(&self, mut id: RunId) -> bool {
        loop {
            let run = &self.effects.runs[id];
            if keeps_only_names(run) || shows_only_history(run) {
                return false;
            }
            match self.consumers(id).next() {
                Some((next, _)) if self.only_filters(id) && !run.is_captured => id = next,
                _ => return true,
            }
        }
    }

    fn only_filters(&self, id: RunId) -> bool {
        let program = self.effects.runs[id].invocation.program;
        (program.reader == Reader::Cat || program.has(Trait::Filter)) && self.written_by(id).next().is_none()
    }

    pub(super) fn written_by(&self, id: RunId) -> impl Iterator<Item = &'a str> + use<'a> {
        let own = self.effects.files.iter().filter(move |file| file.run == Some(id) && file.access.changes());
        own.map(|file| file.path.as_str()).filter(|path| *path != "/dev/null")
    }
}

/// The commands whose output `run` takes, as input or in a word.
pub(super) fn feeders(run: &Run) -> impl Iterator<Item = RunId> {
    run.words.iter().map(|word| &word.sources).chain([&run.inputs]).flat_map(Sources::runs)
}

/// Its environment is the image's own.
fn starts_bare_container(run: &Run) -> bool {
    run.invocation.program.name() == "docker run"
        && !["-e", "--env", "--env-file"].iter().any(|name| run.invocation.has_option(name))
}

fn is_printer(run: &Run) -> bool {
    matches!(run.invocation.program.reader, Reader::Echo | Reader::Printf)
}

/// A program that is fed a secret is taken to print it, unless it is known to have a use for one.
fn is_relay(run: &Run) -> bool {
    let program = run.invocation.program;
    let is_taker = |word: &str| TAKERS.split_whitespace().any(|taker| taker == word);
    program.has(Trait::Filter)
        || program.name() == "git commit"
        || RELAYS.split_whitespace().any(|name| name == run.name())
        || !run.inputs.is_empty()
            && (program.has(Trait::Interpreter)
                || !is_taker(run.name()) && !run.words[1..].iter().any(|word| is_taker(&word.text)))
}

/// `set -x`, which prints every value that the shell handles.
fn traces(run: &Run) -> bool {
    let is_trace = |text: &str| {
        text == "xtrace" || text.starts_with('-') && !text.starts_with("--") && text.contains('x')
    };
    run.name() == "set" && run.words[1..].iter().any(|word| is_trace(&word.text))
}

/// Whether it prints a variable without the shell expanding it.
fn shows_variables(run: &Run) -> bool {
    let has_p = || run.words.iter().any(|word| word.text == "-p");
    let has_any = |line: &str, words: &str| words.split(' ').any(|word| line.contains(word));
    let mut code = run.words[1..].iter().chain(run.input.as_deref()).flat_map(|word| word.text.lines());
    match run.name() {
        "printenv" | "envsubst" => true,
        "declare" | "typeset" => has_p(),
        _ => {
            run.invocation.program.has(Trait::Interpreter)
                && code.any(|line| {
                    has_any(line, "environ getenv process.env ENV[ ENV{")
                        && (has_p() || has_any(line, "print console. puts echo"))
                })
        }
    }
}

fn dumps_environment(run: &Run) -> bool {
    let rest = &run.words[1..];
    match run.name() {
        "env" | "printenv" => rest.iter().all(|word| matches!(&*word.text, "-0" | "--null")),
        "export" | "declare" | "typeset" => {
            rest.iter().all(|word| matches!(&*word.text, "-p" | "-x" | "-xp" | "-px"))
        }
        "set" => rest.is_empty(),
        _ => false,
    }
}
