//! Whether a secret would reach the conversation.

use std::collections::BTreeMap;

use super::connections::is_local;
use super::filters::{keeps_only_names, keeps_values_back, shows_only_history};
use super::{Hit, Review};
use crate::contents::read_regular;
use crate::files::path;
use crate::judge::Judged;
use crate::judge::findings::Likelihood;
use crate::packs::Sign;
use crate::programs::{Reader, Trait};
use crate::shell::{Connection, Run, RunId, Sources, UNKNOWN, is_known, is_secret_name};

/// Programs that pass on what they are given, changed or not, besides filters and interpreters.
const RELAYS: &str = "echo printf cat tee head tail sort uniq less more bat base64 xxd od hexdump strings tr rev jq \
    yq gron fx json.tool json_pp grep sed awk cut column fold paste xargs gunzip zcat openssl";

/// Shorter values are ports and switches.
const SHORTEST_SECRET: usize = 6;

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
        self.comes_out(id, |run| is_relay(run) && !keeps_only_names(run))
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
    pub(super) fn yields_values(&self, mut id: RunId, file: Option<&str>) -> bool {
        if self.sets_variables(id) {
            return self.may_reveal_variables(id, file);
        }
        if self.copies_to_secret_file(id) {
            return false;
        }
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

    /// `cp .env .env.bak`: the copy is guarded as the file is.
    fn copies_to_secret_file(&self, id: RunId) -> bool {
        let is_secret = |file| {
            self.rules_for(&[path::clean(file)]).is_ok_and(|rules| rules.iter().any(|rule| rule.secret))
        };
        let mut copies = self.written_by(id).peekable();
        matches!(self.effects.runs[id].name(), "cp" | "mv")
            && copies.peek().is_some()
            && copies.all(is_secret)
    }

    fn only_filters(&self, id: RunId) -> bool {
        let program = self.effects.runs[id].invocation.program;
        (program.reader == Reader::Cat || program.has(Trait::Filter)) && self.written_by(id).next().is_none()
    }

    pub(super) fn written_by(&self, id: RunId) -> impl Iterator<Item = &'a str> + use<'a> {
        let own = self.effects.files.iter().filter(move |file| file.run == Some(id) && file.access.changes());
        own.map(|file| file.path.as_str()).filter(|path| *path != "/dev/null")
    }

    /// `source .env`, `export $(grep -v '^#' .env | xargs)`
    fn sets_variables(&self, id: RunId) -> bool {
        let run = &self.effects.runs[id];
        let loads = |run: &Run| matches!(run.name(), "export" | "env");
        let is_started_by_loader =
            |run: &Run| run.parent.is_some_and(|parent| loads(&self.effects.runs[parent]));
        let helps = |next, run: &Run| {
            run.is_captured && (self.only_filters(next) || matches!(run.name(), "xargs" | "echo" | "sed"))
        };
        matches!(run.name(), "source" | ".")
            || helps(id, run)
                && self.consumers(id).any(|(_, run)| loads(run))
                && self
                    .consumers(id)
                    .all(|(next, run)| loads(run) || helps(next, run) || is_started_by_loader(run))
    }

    /// Whether the line traces itself, or goes on to print or send what may be a value from `file`.
    fn may_reveal_variables(&self, id: RunId, file: Option<&str>) -> bool {
        let bytes = file.and_then(|file| read_regular(file.as_ref(), 1 << 20).ok()).unwrap_or_default();
        let settings = String::from_utf8_lossy(&bytes);
        let values = || {
            let all = settings.lines().filter_map(|line| {
                line.split_once('=')?.1.split(['"', '\'', ' ', '$']).max_by_key(|part| part.len())
            });
            all.filter(|value| value.len() >= SHORTEST_SECRET)
        };
        let may_hold_value = |text: &str| !is_known(text) || values().any(|value| text.contains(value));
        let runs = &self.effects.runs;
        let traces = |run: &Run| {
            let is_trace =
                |text: &str| text == "xtrace" || text.starts_with('-') && text.contains(['x', 'v']);
            matches!(run.name(), "set" | "bash" | "sh") && run.words.iter().any(|word| is_trace(&word.text))
        };
        let prints = |run: &Run| {
            let mut given = run.words.iter().chain(run.input.as_deref());
            run.name() == "printenv"
                || dumps_environment(run)
                || (is_printer(run) || run.invocation.program.reader == Reader::Cat)
                    && !run.is_captured
                    && given.any(|word| may_hold_value(&word.text))
        };
        let sends = |connection: &Connection| {
            let Connection { host, address, sends, .. } = connection;
            let is_its_own = *host == UNKNOWN.to_string() || values().any(|value| value.contains(host));
            !is_local(host) && (*sends || may_hold_value(&address.text) && !is_its_own)
        };
        runs.iter().any(traces)
            || runs[id + 1..].iter().any(prints)
            || self.effects.connections.iter().any(sends)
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

fn is_relay(run: &Run) -> bool {
    let program = run.invocation.program;
    program.has(Trait::Filter)
        || program.has(Trait::Interpreter) && !run.inputs.is_empty()
        || RELAYS.split_whitespace().any(|name| name == run.name())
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
