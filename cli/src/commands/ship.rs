use std::path::{Path, PathBuf, absolute};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use super::remote::{self, CA, EVERY, INSECURE, STATE, warning};
use super::{Command, Run, Status, say};
use crate::flags::{Args, Flag, Operands, Syntax};
use crate::fleet::State;
use crate::fleet::console::{Console, EVENTS, Identity};
use crate::fleet::net::{Refusal, Roots, Url};
use crate::fleet::ship::otlp::{self, Collector};
use crate::fleet::ship::{Route, Tally};
use crate::policy::{self, Trust};
use crate::process::stop;

const AUDIT: Flag = Flag::value("audit", "FILE", "the log to send").variable("CYBERBOAR_AUDIT").required();
const OTLP: Flag = Flag::value("otlp", "URL", "send to this OpenTelemetry collector instead of the console");
const SINK: Flag =
    Flag::value("sink", "URL", "fail unless this is where events go").variable("CYBERBOAR_SINK");
const POLICY: Flag = Flag::value("policy", "FILE", "policy whose sync.shipEvery and audit.sink apply")
    .variable("CYBERBOAR_POLICY");

pub const COMMAND: Command = Command {
    name: "ship",
    summary: "send new audit events to the console or an OpenTelemetry collector",
    syntax: Syntax {
        flags: &[&AUDIT, &OTLP, &SINK, &POLICY, &EVERY, &STATE, &CA, &INSECURE],
        operands: Operands::None,
    },
    run: Run::Parsed(run),
};

struct Shipper<'a> {
    route: Route<'a>,
    state: &'a State,
    roots: Roots,
    collector: Option<&'a Url>,
    sink: Option<&'a str>,
    policy: Option<&'a Path>,
}

enum Receiver {
    Console(Box<Identity>),
    Collector(Box<Collector>),
}

fn run(args: &Args<'_>) -> Result<Status> {
    stop::on_request();
    let every = remote::interval(args, 1)?;
    let (state, log) = (remote::state(args)?, cleaned(args.needed_path(&AUDIT)?)?);
    let collector = args.text(&OTLP)?.map(otlp::url).transpose().context("--otlp")?;
    let shipper = Shipper {
        route: Route::new(&log, collector.as_ref(), &state, warning),
        state: &state,
        roots: remote::roots(args)?,
        collector: collector.as_ref(),
        sink: args.text(&SINK)?,
        policy: args.path(&POLICY),
    };

    // Until the settings have loaded once there is no interval, so a fault in them ends the command.
    let mut interval = Duration::ZERO;
    remote::serve("ship", || {
        let result = shipper.prepare().and_then(|(receiver, ship_every)| {
            interval = every.unwrap_or(ship_every);
            shipper.round(receiver, interval.is_zero())
        });
        let asked = result.as_ref().err().and_then(|error| error.downcast_ref::<Refusal>()?.retry_after);
        (result, (!interval.is_zero()).then(|| interval.max(asked.unwrap_or_default())))
    })
}

/// The cursor is named after this spelling.
fn cleaned(log: &Path) -> Result<PathBuf> {
    Ok(absolute(log)?.components().collect())
}

impl Shipper<'_> {
    /// Reads the enrolment and the policy afresh. Gives the policy's interval too.
    fn prepare(&self) -> Result<(Receiver, Duration)> {
        let (address, receiver) = match self.collector {
            Some(url) => {
                (url.to_string(), Receiver::Collector(Collector::new(url, &self.roots, warning)?.into()))
            }
            None => {
                let identity =
                    Identity::required(self.state).context("without --otlp, events go to the console")?;
                (format!("{}{EVENTS}", identity.console), Receiver::Console(identity.into()))
            }
        };
        ensure!(
            self.sink.is_none_or(|sink| sink == address),
            "--sink is not where events would go, {address}"
        );
        let Some(path) = self.policy else { return Ok((receiver, Duration::ZERO)) };
        let loaded = policy::load(path, Trust::Unsigned(None), &mut policy::Identity::default())
            .map_err(|error| anyhow!(error.report(path)))?;
        let settings = loaded.image().settings();
        ensure!(
            settings.audit_sink.as_ref().is_none_or(|sink| *sink == address),
            "audit.sink in {} is not where events would go, {address}",
            path.display()
        );
        Ok((receiver, settings.ship_every))
    }

    fn round(&self, receiver: Receiver, is_last: bool) -> Result<()> {
        let mut tally = Tally::default();
        let result = match receiver {
            Receiver::Collector(collector) => self.route.round(&*collector, &mut tally),
            Receiver::Console(identity) => self
                .route
                .round(&Console::for_round(*identity, self.state, &self.roots, warning)?, &mut tally),
        };
        let Tally { events, batches, skipped } = tally;
        if events + skipped > 0 || (is_last && result.is_ok()) {
            let said = say(format_args!(
                "shipped {events} events in {batches} batches, skipped {skipped} invalid lines"
            ));
            return result.and(said.map_err(Into::into));
        }
        result
    }
}
