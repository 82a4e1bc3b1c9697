use anyhow::{Result, ensure};
use serde_json::json;

use super::apply::{self, DIR, MANAGED_DIR};
use super::{Command, Run, Status, print_json, say};
use crate::checkup::{self, Finding, Level, Survey};
use crate::confine::inside;
use crate::flags::{Args, Flag, Operands, Syntax, Usage};
use crate::setup::{Change, LAYOUTS, Layout, Places};
use crate::terminal::style::{Colour, Style};
use crate::text::count;

pub const AGENT: Flag = Flag::value("agent", "AGENT", "only this agent, or these with commas between");
const FIX: Flag = Flag::switch("fix", "mend what can be mended");
const DRY_RUN: Flag =
    Flag::switch("dry-run", "with --fix, show the changes; start no hook and write nothing");
pub const JSON: Flag = Flag::switch("json", "print one JSON object");

pub const COMMAND: Command = Command {
    name: "doctor",
    summary: "prove that each installed hook is live",
    syntax: Syntax { flags: &[&AGENT, &DIR, &MANAGED_DIR, &FIX, &DRY_RUN, &JSON], operands: Operands::None },
    run: Run::Parsed(run),
};

fn run(args: &Args<'_>) -> Result<Status> {
    let (layouts, places) = (chosen(args)?.unwrap_or(LAYOUTS.into()), apply::places(args)?);
    let (fixes, is_dry) = (args.is_on(&FIX), args.is_on(&DRY_RUN));
    if is_dry && !fixes {
        return Err(Usage::wrong("--dry-run goes with --fix").into());
    }
    ensure!(
        !inside::is_confined(),
        "the log and the state are out of reach under `run --confine`; run this outside"
    );
    let (mut findings, mut changes) = (Vec::new(), Vec::new());
    if fixes {
        changes = mend(&layouts, &places, is_dry, &mut findings);
    }
    let survey = Survey::new(&layouts, &places);
    findings.extend(
        survey.hooks.iter().flat_map(|hook| checkup::examine(hook, &places.project, !is_dry).findings),
    );
    findings.extend(survey.findings);
    findings.sort_by_key(|finding| finding.level);

    let tally = |level| findings.iter().filter(|finding| finding.level == level).count();
    let problems = tally(Level::Problem);
    if args.is_on(&JSON) {
        let files: Vec<_> = changes.iter().map(|change| change.path.to_string_lossy()).collect();
        print_json(
            &json!({"live": problems == 0, "findings": findings, if is_dry { "wouldChange" } else { "changed" }: files}),
        )?;
    } else {
        let style = Style::of_output();
        findings.iter().try_for_each(|finding| finding.print(style))?;
        for change in &changes {
            if is_dry {
                say(change.difference())?
            } else {
                style.say(Colour::Green, "fixed", change.outcome())?
            }
        }
        say(format_args!("{}, {}", count(problems, "problem"), count(tally(Level::Warning), "warning")))?;
    }
    Ok(if problems == 0 { Status::Success } else { Status::Failure })
}

/// The agents that `--agent` names.
pub fn chosen(args: &Args<'_>) -> Result<Option<Vec<&'static Layout>>, Usage> {
    let Some(names) = args.text(&AGENT)? else { return Ok(None) };
    let named: Vec<_> = names
        .split(',')
        .map(|name| Layout::named(name.trim()).map_err(Usage::wrong))
        .collect::<Result<_, _>>()?;
    Ok(Some(LAYOUTS.into_iter().filter(|layout| named.iter().any(|named| named.is(layout.agent))).collect()))
}

/// Each hook is examined just before it is mended, since two may share a file.
fn mend(
    layouts: &[&'static Layout],
    places: &Places,
    is_dry: bool,
    failures: &mut Vec<Finding>,
) -> Vec<Change> {
    let mut changes = Vec::new();
    for hook in Survey::new(layouts, places).hooks {
        for change in checkup::examine(&hook, &places.project, false).repairs {
            if !is_dry && let Err(error) = change.commit() {
                failures.push(
                    Finding::new(
                        Level::Warning,
                        format_args!("{error:#}"),
                        "run doctor --fix as the file's owner",
                    )
                    .at(&hook.site),
                );
                break;
            }
            changes.push(change);
        }
    }
    changes
}
