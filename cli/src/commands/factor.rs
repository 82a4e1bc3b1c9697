use anyhow::{Result, ensure};
use jiff::Timestamp;

use super::approve::{STATE, state_directory};
use super::{Command, Run, Status, say};
use crate::flags::{Args, Flag, Operands, Syntax, Usage};
use crate::gate::factors::{Factor, Factors};
use crate::gate::ledger::Entry;
use crate::gate::{Person, Totp};

const REMOVE: Flag = Flag::switch("remove", "remove the factor instead of enrolling it");

pub const COMMAND: Command = Command {
    name: "factor",
    summary: "require a password or an authenticator code to loosen the guard",
    syntax: Syntax { flags: &[&REMOVE, &STATE], operands: Operands::Optional("password|totp") },
    run: Run::Parsed(run),
};

fn run(args: &Args<'_>) -> Result<Status> {
    let state = state_directory(args)?;
    let remove = args.is_on(&REMOVE);
    if args.operands.is_empty() && !remove {
        return show(&Factors::open(&state)?);
    }
    let factor = Factor::ALL.into_iter().find(|factor| args.operands == [factor.name()]);
    let factor = factor.ok_or_else(|| Usage::Wrong("the factor is either password or totp".into()))?;
    let mut factors = Factors::open(&state)?;
    ensure!(!remove || factors.enrolled().contains(&factor), "no {} is enrolled", factor.name());

    let entry = Entry::new(if remove { "factor --remove" } else { COMMAND.name }, factor.name());
    entry.record(&state, change(&mut factors, factor, remove))?;
    show(&factors)
}

fn change(factors: &mut Factors, factor: Factor, remove: bool) -> Result<()> {
    let person = Person::at_terminal()?;
    if !factors.enrolled().is_empty() {
        factors.challenge(&person, "A factor is enrolled.")?;
    }
    match factor {
        _ if remove => factors.remove(factor),
        Factor::Password => {
            let password = person.answers_unseen("New password:")?;
            ensure!(person.answers_unseen("Once more:")? == password, "the passwords differ");
            factors.set_password(&password)
        }
        Factor::Totp => {
            let mut totp = Totp::generate()?;
            say(totp.instructions())?;
            let code = person.answers_unseen("The code that it shows:")?;
            ensure!(totp.redeem(&code, Timestamp::now().as_second()), "wrong code; check both clocks");
            factors.set_totp(totp)
        }
    }
}

fn show(factors: &Factors) -> Result<Status> {
    let names: Vec<_> = factors.enrolled().into_iter().map(Factor::name).collect();
    say(format_args!("enrolled: {}", if names.is_empty() { "nothing".into() } else { names.join(", ") }))?;
    factors.locked_until().iter().try_for_each(|until| say(format_args!("locked until {until}")))?;
    Ok(Status::Success)
}
