use anyhow::Result;

use super::{Command, Run, Status, say};
use crate::flags::{Args, Flag, Operands, Syntax};
use crate::signing::{examine, keys};
use crate::text::printable;

const PUBKEY: Flag = Flag::value("pubkey", "FILE", "public key").variable("CYBERBOAR_PUBKEY").required();

pub const COMMAND: Command = Command {
    name: "verify",
    summary: "check policy signatures",
    syntax: Syntax { flags: &[&PUBKEY], operands: Operands::Many("POLICY") },
    run: Run::Parsed(run),
};

fn run(args: &Args<'_>) -> Result<Status> {
    let key = keys::read_public(args.needed_path(&PUBKEY)?)?;
    let mut status = Status::Success;
    for path in args.paths() {
        let (word, detail) = match examine(path, &key) {
            Ok(terms) if terms.expiry.has_passed() => ("expired", format!(" ({terms})")),
            Ok(terms) => ("ok", format!(" ({terms})")),
            Err(error) => ("invalid", format!(": {error:#}")),
        };
        say(printable(format_args!("{word:8}{}{detail}", path.display())))?;
        if word != "ok" {
            status = Status::Failure;
        }
    }
    Ok(status)
}
