use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use cyberboar_compiler::policy::is_policy_name;

use super::remote::{self, CA, EVERY, INSECURE, STATE};
use super::{Command, Run, Status, say};
use crate::flags::{Args, Flag, Operands, Syntax, Usage};
use crate::fleet::console::{Console, Identity};
use crate::fleet::install::{Change, Destination};
use crate::fleet::net::{Client, Roots, Url};
use crate::process::stop;
use crate::signing::keys;

const OUT: Flag =
    Flag::value("out", "FILE", "where to install the policy").variable("CYBERBOAR_POLICY").required();
const PUBKEY: Flag = Flag::value("pubkey", "FILE", "public key that the policy is signed with")
    .variable("CYBERBOAR_PUBKEY")
    .required();
const SERVER: Flag = Flag::value("server", "URL", "the static site; if enrolled, must be the console")
    .variable("CYBERBOAR_SERVER");
const NAME: Flag =
    Flag::value("name", "POLICY", "the policy to fetch; if enrolled, must be the one assigned");

pub const COMMAND: Command = Command {
    name: "pull",
    summary: "install a signed policy from a static site or the console",
    syntax: Syntax {
        flags: &[&OUT, &PUBKEY, &SERVER, &NAME, &EVERY, &STATE, &CA, &INSECURE],
        operands: Operands::None,
    },
    run: Run::Parsed(run),
};

struct Puller<'a> {
    destination: Destination<'a>,
    roots: Roots,
    server: Option<Url>,
    requested: Option<&'a str>,
    /// The policy of the latest round. The console may assign another while the service runs.
    name: String,
    enrolled: bool,
}

fn run(args: &Args<'_>) -> Result<Status> {
    stop::on_request();
    let every = remote::interval(args, 10)?;
    let (state, server, requested) = (remote::state(args)?, args.text(&SERVER)?, args.text(&NAME)?);
    let identity = Identity::load(&state)?;
    if identity.is_none() && (server.is_none() || requested.is_none()) {
        Err(Usage::Wrong("--server and --name are required, since this machine is not enrolled".into()))?;
    }
    ensure!(
        requested.is_none_or(is_policy_name),
        "--name is not a policy name: lower-case letters, digits and hyphens"
    );
    let (path, key) = (args.needed_path(&OUT)?, keys::read_public(args.needed_path(&PUBKEY)?)?);
    ensure!(
        path.extension().is_none_or(|end| end != "img"),
        "--out names the YAML; the image is installed beside it"
    );
    let mut puller = Puller {
        destination: Destination { path, key: &key, state: &state, warn: remote::warning },
        roots: remote::roots(args)?,
        server: server.map(Url::base).transpose().context("--server")?,
        requested,
        name: requested.unwrap_or_default().into(),
        enrolled: false,
    };
    identity.map(|identity| puller.adopt(&identity)).transpose()?;

    let mut interval = every.or_else(|| puller.installed_interval()).unwrap_or_default();
    remote::serve("pull", || {
        let start = Instant::now();
        let result = puller.round();
        interval = every.or_else(|| puller.installed_interval()).unwrap_or(interval);
        (result, (!interval.is_zero()).then(|| interval.saturating_sub(start.elapsed())))
    })
}

impl Puller<'_> {
    fn adopt(&mut self, identity: &Identity) -> Result<()> {
        self.enrolled = true;
        let Identity { console, policy, .. } = identity;
        ensure!(
            self.server.as_ref().is_none_or(|server| server == console),
            "--server is not the enrolled console, {console}"
        );
        ensure!(
            self.requested.is_none_or(|name| name == policy),
            "--name is not the assigned policy, {policy}"
        );
        self.name.clone_from(policy);
        Ok(())
    }

    fn round(&mut self) -> Result<()> {
        let Destination { state, path, .. } = self.destination;
        let change = match (&self.server, Identity::load(state)?) {
            (_, Some(identity)) => {
                self.adopt(&identity)?;
                let console = Console::for_round(identity, state, &self.roots, remote::warning)?;
                self.destination.pull(&console, &self.name)?
            }
            (Some(site), None) if !self.enrolled => {
                self.destination.pull(&Client::new(site, &self.roots, None)?, &self.name)?
            }
            (_, None) => anyhow::bail!("this machine is no longer enrolled"),
        };
        let what = match change {
            Change::Nothing => return Ok(()),
            Change::Policy => "policy",
            Change::Image => "the image of policy",
        };
        Ok(say(format_args!("installed {what} {} at {}", self.name, path.display()))?)
    }

    /// Only a policy that would be accepted from the server sets the interval.
    fn installed_interval(&self) -> Option<Duration> {
        let installed = self.destination.installed()?;
        let valid = installed.policy.name() == self.name && installed.require_unexpired().is_ok();
        valid.then(|| installed.policy.policy().settings.pull_every)
    }
}
