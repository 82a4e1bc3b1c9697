use std::fs;

use anyhow::{Context, Result, ensure};

use super::{Command, Run, Status, say};
use crate::files::{self, Staged};
use crate::flags::{Args, Flag, Operands, Syntax};
use crate::signing::keys;

const PRIVATE: Flag = Flag::value("private", "FILE", "private key to create").default("policy-signing.key");
const PUBLIC: Flag = Flag::value("public", "FILE", "public key to create").default("policy-signing.pub");

pub const COMMAND: Command = Command {
    name: "keygen",
    summary: "create the key pair that signs policies",
    syntax: Syntax { flags: &[&PRIVATE, &PUBLIC], operands: Operands::None },
    run: Run::Parsed(run),
};

fn run(args: &Args<'_>) -> Result<Status> {
    let (private, public) = (args.needed_path(&PRIVATE)?, args.needed_path(&PUBLIC)?);
    for path in [private, public] {
        ensure!(
            path.symlink_metadata().is_err(),
            "{} exists, and keys are never overwritten",
            path.display()
        );
    }
    let pair = keys::generate()?;
    let create = |path, pem: &str, mode| {
        let created = Staged::new(path, pem.as_bytes(), mode).and_then(Staged::create);
        created.with_context(|| format!("cannot write {}", path.display()))
    };
    create(private, &pair.private, files::PRIVATE)?;
    create(public, &pair.public, files::PUBLIC).inspect_err(|_| _ = fs::remove_file(private))?;
    say(format_args!(
        "wrote {} (secret: store it in CI, nowhere else) and {}",
        private.display(),
        public.display()
    ))?;
    Ok(Status::Success)
}
