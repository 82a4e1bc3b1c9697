use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::approve::{STATE, state_directory};
use super::{Command, Run, Status, say};
use crate::flags::{Args, Flag, Operands, Syntax, Usage};
use crate::gate::{self, ledger::Entry};
use crate::proxy::pins::{Pinned, Pins};

const ACCEPT: Flag = Flag::switch("accept", "accept the server's changed definitions, as shown");
const FORGET: Flag = Flag::switch("forget", "drop the server's pins, so that it is trusted anew");

pub const COMMAND: Command = Command {
    name: "pins",
    summary: "review the MCP tools that the proxy withholds",
    syntax: Syntax { flags: &[&ACCEPT, &FORGET, &STATE], operands: Operands::Optional("SERVER") },
    run: Run::Parsed(run),
};

fn run(args: &Args<'_>) -> Result<Status> {
    let state = state_directory(args)?;
    let server = args.operands.first().map(|server| server.to_string_lossy());
    match (args.is_on(&ACCEPT), args.is_on(&FORGET), server.as_deref()) {
        (false, false, None) => {
            let all = Pins::all(&state)?;
            all.iter().try_for_each(show)?;
            if all.is_empty() {
                say("no tool is pinned")?;
            }
        }
        (false, false, Some(server)) => show(&pinned(&state, server)?)?,
        (true, false, Some(server)) => accept(&state, server)?,
        (false, true, Some(server)) => {
            let agreed = gate::pass(&state, "Trust whatever this server offers next?");
            Entry::new("pins --forget", server).record(&state, agreed)?;
            Pins::new(&state, server).forget()?;
        }
        _ => return Err(Usage::Wrong("give SERVER with one of --accept and --forget".into()).into()),
    }
    Ok(Status::Success)
}

fn pinned(state: &Path, server: &str) -> Result<Pinned> {
    let pinned = Pins::new(state, server).read()?;
    ensure!(!pinned.tools.is_empty(), "no tool of {server:?} is pinned in {}", state.display());
    Ok(pinned)
}

fn show(pinned: &Pinned) -> Result<()> {
    let changed: Vec<_> = pinned
        .tools
        .iter()
        .filter_map(|(name, pin)| Some((name, &pin.accepted, pin.changed.as_ref()?)))
        .collect();
    say(format_args!("{:?}: {} pinned, {} changed", pinned.server, pinned.tools.len(), changed.len()))?;
    for (name, old, new) in changed {
        say(format_args!("\n{name:?}"))?;
        let keys: BTreeSet<_> =
            [old, new].into_iter().filter_map(Value::as_object).flat_map(|it| it.keys()).collect();
        for key in keys.into_iter().filter(|&key| old.get(key) != new.get(key)) {
            for (sign, value) in [('-', old.get(key)), ('+', new.get(key))] {
                value.map_or(Ok(()), |value| say(format_args!("  {sign} {key:?}: {}", visible(value))))?;
            }
        }
    }
    Ok(())
}

/// A model reads characters that a terminal does not show.
fn visible(value: &Value) -> String {
    let escape = |character: char| match character {
        '"' | '\'' | '\\' => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    value.to_string().chars().map(escape).collect()
}

fn accept(state: &Path, server: &str) -> Result<()> {
    let shown = pinned(state, server)?;
    let names: Vec<_> =
        shown.tools.iter().filter(|(_, pin)| pin.changed.is_some()).map(|(name, _)| name.clone()).collect();
    ensure!(!names.is_empty(), "no tool of {server:?} has changed");
    show(&shown)?;
    let entry = Entry { details: names, ..Entry::new("pins --accept", server) };
    entry.record(state, gate::pass(state, "Accept these definitions?"))?;
    // What was shown is accepted, even if the server has changed again since.
    Pins::new(state, server).update(|present| {
        for (name, pin) in &mut present.tools {
            if let Some(definition) = shown.tools.get(name).and_then(|shown| shown.changed.as_ref()) {
                pin.changed.take_if(|changed| changed == definition);
                pin.accepted = definition.clone();
            }
        }
    })?;
    Ok(say("accepted; the tools are back once the client lists them again")?)
}
