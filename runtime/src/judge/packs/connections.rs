//! What goes to other machines.

use super::{Hit, Review, Via};
use crate::judge::findings::Likelihood;
use crate::judge::{Judged, Scope};
use crate::packs::Sign;
use crate::programs::{Reader, Role};
use crate::settings::Mode;
use crate::shell::{Access, Connection, Shown, Sources, UNKNOWN};

impl Review<'_, '_> {
    pub(super) fn connections(&mut self) -> Judged {
        self.effects
            .connections
            .iter()
            .filter(|connection| !is_local(&connection.host))
            .try_for_each(|connection| self.connection(connection))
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
            let logs_in = authenticates(&before.text) && !is_other_header(&before.text, &word.text);
            if logs_in { &mut headers } else { &mut sources }.merge(&word.sources);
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

/// A header whose name does not speak of logging in carries data like any other.
fn is_other_header(option: &str, value: &str) -> bool {
    let name = value.split(':').next().unwrap_or_default().to_lowercase();
    matches!(option, "-H" | "--header")
        && !name.contains(UNKNOWN)
        && !"auth key token secret cookie session sign jwt pass cred"
            .split(' ')
            .any(|word| name.contains(word))
}

pub(super) fn is_local(host: &str) -> bool {
    host == "localhost"
        || host.ends_with(".localhost")
        || host.parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback() || ip.is_unspecified())
}
