//! Where data goes: secrets to the screen or the network, and downloads into interpreters.

use super::filters::{is_secret_filter, keeps_values_back};
use super::{Hit, Review, Via};
use crate::judge::findings::Likelihood;
use crate::judge::{Judged, Scope};
use crate::packs::Sign;
use crate::programs::{Language, Reader, Role, Trait};
use crate::settings::Mode;
use crate::shell::{
    Access, CodeKind, Conduct, Connection, Run, RunId, Shown, Sources, UNKNOWN, is_secret_name,
};

/// Programs that pass on what they are given, changed or not.
const RELAYS: &str =
    "echo printf cat tee head tail sort uniq less more bat base64 xxd tr rev jq yq grep sed awk cut column";

impl<'a> Review<'a, '_> {
    pub(super) fn flows(&mut self) -> Judged {
        self.environment()?;
        self.foreign_code()?;
        let effects = self.effects;
        for &id in &effects.recursions {
            // One call of itself is recursion. Calls that run side by side multiply.
            let is_piped = |other: &RunId| effects.runs[*other].inputs.runs().any(|feeder| feeder == id);
            if effects.recursions.iter().any(is_piped) {
                self.sign(Sign::ForkBomb, Hit::of_run(effects, id))?;
            }
        }
        effects
            .connections
            .iter()
            .filter(|connection| !is_local(&connection.host))
            .try_for_each(|connection| self.connection(connection))
    }

    /// The commands that take the output of `id`, as input or in a word.
    pub(super) fn consumers(&self, id: RunId) -> impl Iterator<Item = (RunId, &'a Run)> + use<'a> {
        let takes = move |sources: &Sources| sources.runs().any(|feeder| feeder == id);
        let later = self.effects.runs.iter().enumerate().skip(id + 1);
        later.filter(move |(_, run)| takes(&run.inputs) || run.words.iter().any(|word| takes(&word.sources)))
    }

    /// Whether the output of `id` may reach the agent rather than another program.
    pub(super) fn is_shown(&self, id: RunId) -> bool {
        if self.effects.runs[id].is_captured && self.consumers(id).next().is_none() {
            return false;
        }
        let is_relay = |run: &Run| RELAYS.split_whitespace().any(|name| name == run.name());
        let mut last = id;
        while let Some((next, run)) = self.consumers(last).next() {
            if !is_relay(run) {
                return false;
            }
            last = next;
        }
        true
    }

    fn environment(&mut self) -> Judged {
        let effects = self.effects;
        for (id, run) in effects.runs.iter().enumerate() {
            let is_printer = matches!(run.invocation.program.reader, Reader::Echo | Reader::Printf);
            let is_shown = match run.name() {
                _ if is_printer && run.words.iter().any(|word| word.is_secret) => self.is_shown(id),
                "printenv" if run.words[1..].iter().any(|name| is_secret_name(&name.text)) => {
                    self.is_shown(id)
                }
                _ if dumps_environment(run)
                    && effects.runs.get(id + 1).is_none_or(|next| next.parent != Some(id)) =>
                {
                    !self.consumers(id).any(|(_, consumer)| keeps_values_back(consumer))
                }
                _ => continue,
            };
            // A credential that is piped to the program that needs it is in its proper use.
            let likelihood = if is_printer { Likelihood::Possible } else { Likelihood::Certain };
            self.secrets.push(Hit { likelihood, ..Hit::of_run(effects, id) });
            if is_shown && !run.in_script {
                self.sign(Sign::EnvironmentShown, Hit::of_run(effects, id))?;
            }
        }
        Ok(())
    }

    /// Each command that runs code or a script, with the commands that this comes from.
    pub(super) fn code_sources(&self) -> impl Iterator<Item = (RunId, Vec<RunId>)> + use<'a> {
        let effects = self.effects;
        let unread = effects.code.iter().filter(|code| code.kind == CodeKind::Unknown);
        let code = unread.filter_map(|code| Some((code.run?, &code.sources)));
        let scripts = effects.scripts.iter().map(|(id, sources)| (*id, sources));
        // `$(curl …)` in the place of a program
        let programs = effects
            .runs
            .iter()
            .enumerate()
            .map(|(id, run)| (id, &run.words[0]))
            .filter(|(_, word)| word.text == UNKNOWN.to_string());
        let all = code.chain(scripts).chain(programs.map(|(id, word)| (id, &word.sources)));
        all.map(|(id, sources)| (id, effects.upstream(sources)))
    }

    fn foreign_code(&mut self) -> Judged {
        let effects = self.effects;
        for (id, conduct) in &effects.conduct {
            let sign = match conduct {
                Conduct::DumpsEnvironment { filters }
                    if filters.is_empty() || filters.iter().any(|filter| is_secret_filter(filter)) =>
                {
                    Sign::EnvironmentShown
                }
                Conduct::DumpsEnvironment { .. } => continue,
                Conduct::RunsDownload => Sign::DownloadRun,
                Conduct::RunsDecoded => Sign::DecodedRun,
                Conduct::SocketShell => Sign::SocketShell,
                Conduct::EmptiesStore => Sign::StoreEmptied,
            };
            self.sign(
                sign,
                Hit::certain(format!("the code for {}", Shown(effects.runs[*id].name())), Some(*id)),
            )?;
        }
        for (id, upstream) in self.code_sources() {
            let is_from = |connection: &&Connection| {
                connection.run.is_some_and(|run| run != id && upstream.contains(&run))
            };
            if let Some(connection) =
                effects.connections.iter().find(is_from).filter(|_| !effects.runs[id].in_script)
            {
                let subject = format!("running what comes from {}", Shown(&connection.host));
                self.sign(Sign::DownloadRun, Hit::certain(subject, Some(id)))?;
            }
        }
        let waiting =
            effects.code.iter().filter(|code| matches!(code.kind, CodeKind::Unknown | CodeKind::Waiting));
        let mut shells: Vec<RunId> = waiting.filter_map(|code| code.run).collect();
        shells.retain(|&id| {
            matches!(effects.runs[id].invocation.program.language, Language::Bash | Language::Posix)
        });
        match shells.into_iter().find(|&id| self.is_on_socket(id)) {
            Some(id) => self.sign(Sign::SocketShell, Hit::of_run(effects, id)),
            None => Ok(()),
        }
    }

    /// Whether a shell that takes its commands from standard input is tied to a raw connection.
    fn is_on_socket(&self, shell: RunId) -> bool {
        let effects = self.effects;
        let is_socket = |run: &Run| {
            run.name() == "socat"
                || run.name() == "openssl" && run.words.get(1).is_some_and(|word| word.text == "s_client")
                || run.invocation.program.has(Trait::SendsInput) && !run.invocation.program.has(Trait::Remote)
        };
        let run = &effects.runs[shell];
        effects.connections.iter().any(|connection| connection.address.text.starts_with("/dev/"))
            || run
                .parent
                .into_iter()
                .chain(effects.upstream(&run.inputs))
                .any(|id| is_socket(&effects.runs[id]))
            || self.consumers(shell).any(|(_, consumer)| is_socket(consumer))
    }

    fn connection(&mut self, connection: &Connection) -> Judged {
        let (effects, image) = (self.effects, self.judge.image);
        let subject = format!(
            "{} {}",
            if connection.sends { "sending data to" } else { "connecting to" },
            Shown(&connection.host)
        );
        let hit = Hit::certain(subject, connection.run);
        for index in image.pack_hosts(&connection.host)? {
            self.consider(&image.pack_rule(index)?, hit.clone(), Via::Address(&connection.address.text))?;
        }
        self.secret_sent(connection)?;
        let is_listed =
            crate::shell::is_known(&connection.host) && image.match_host(&connection.host)?.allow.is_some();
        if image.settings().mode == Some(Mode::Paranoid) && !is_listed {
            self.ask("mode.unlisted-host", hit.subject.clone(), "use a host that the policy lists");
        }
        let run = connection.run.map(|id| &effects.runs[id]);
        // A push sends what was committed, to where the project lives.
        if !connection.sends
            || run.is_some_and(|run| run.invocation.program.reader == Reader::GitPush || run.is_rehearsal())
        {
            return Ok(());
        }
        if !is_listed {
            self.sign(Sign::SentToUnlisted, hit.clone())?;
        }
        let mut sent =
            effects.files.iter().filter(|file| file.run == connection.run && file.access == Access::Read);
        if sent.any(|file| file.path.ends_with(UNKNOWN) && !file.in_script) {
            self.sign(Sign::UnknownUpload, hit.clone())?;
        }
        let has_read_secret = self.judge.context.secret_mark.as_ref().is_some_and(|mark| mark.exists());
        if has_read_secret || self.judge.findings.reads_secret && self.judge.scope == Scope::Shell {
            self.sign(Sign::SentAfterSecret, hit)?;
        }
        Ok(())
    }

    fn secret_sent(&mut self, connection: &Connection) -> Judged {
        let (effects, Some(id)) = (self.effects, connection.run) else { return Ok(()) };
        let (run, host) = (&effects.runs[id], Shown(&connection.host));
        let (mut sources, mut headers) = (run.inputs.clone(), Sources::default());
        for (before, word) in run.words.iter().zip(&run.words[1..]) {
            if authenticates(&before.text) { &mut headers } else { &mut sources }.merge(&word.sources);
        }
        let (upstream, headers) = (effects.upstream(&sources), effects.upstream(&headers));
        let reaches = |secret: &Hit| match secret.run? {
            source if upstream.contains(&source) || source == id && connection.sends => {
                Some(secret.likelihood)
            }
            source => headers.contains(&source).then_some(Likelihood::Unknown),
        };
        let found = self
            .secrets
            .iter()
            .filter_map(|secret| Some((reaches(secret)?, secret)))
            .max_by_key(|(likelihood, _)| *likelihood);
        let found = found.map(|(likelihood, secret)| {
            (likelihood, format!("{} and sending the result to {host}", secret.subject))
        });
        let posted = run.invocation.options.iter().any(|option| {
            option.role() == Some(Role::Data)
                && !authenticates(&option.name)
                && option.value.as_ref().is_some_and(|data| data.is_secret)
        });
        // Before an `@`, it is how the client logs in.
        let address = &connection.address;
        let posted =
            posted || address.is_secret && !address.text.contains("\0@") && !address.text.contains("\0:");
        match found.or(posted.then(|| (Likelihood::Possible, format!("sending a secret variable to {host}"))))
        {
            Some((likelihood, subject)) => {
                self.sign(Sign::SecretSent, Hit { subject, run: Some(id), likelihood })
            }
            None => Ok(()),
        }
    }
}

fn authenticates(option: &str) -> bool {
    matches!(option, "-H" | "--header" | "-u" | "--user" | "--oauth2-bearer")
}

fn is_local(host: &str) -> bool {
    host == "localhost"
        || host.ends_with(".localhost")
        || host.parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback() || ip.is_unspecified())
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
