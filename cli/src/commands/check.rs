use std::path::Path;

use anyhow::{Context, Result, ensure};
use cyberboar_compiler::Compiled;
use cyberboar_compiler::policy::meets_minimum_version;
use cyberboar_runtime::image::format::MAGIC;
use cyberboar_runtime::secrets::has_detector;

use super::sign::{self, EXPIRES, KEY, SERIAL};
use super::{Command, Run, Status, say};
use crate::VERSION;
use crate::files::{self, Staged};
use crate::flags::{Args, Flag, Operands, Syntax, Usage};
use crate::policy::{PolicyFile, is_named_yaml};
use crate::text::printable;

const OUT: Flag = Flag::value("out", "FILE", "write the image; signed, given --key, --serial and --expires");

pub const COMMAND: Command = Command {
    name: "check",
    summary: "validate policy files",
    syntax: Syntax { flags: &[&OUT, &KEY, &SERIAL, &EXPIRES], operands: Operands::Many("POLICY") },
    run: Run::Parsed(run),
};

const INDENT: &str = "        ";

fn run(args: &Args<'_>) -> Result<Status> {
    let signs = [&KEY, &SERIAL, &EXPIRES].into_iter().any(|flag| args.has(flag));
    let out = (signs || args.has(&OUT)).then(|| args.needed_path(&OUT)).transpose()?;
    if out.is_some() && args.operands.len() > 1 {
        return Err(Usage::Wrong("--out takes one policy".into()).into());
    }
    let signer = signs.then(|| sign::signer(args)).transpose()?;
    let mut status = Status::Success;
    for path in args.paths() {
        let policy = match PolicyFile::compile(path) {
            Ok(policy) => policy,
            Err(error) => {
                say(format_args!("invalid {}", error.report(path).replace('\n', &format!("\n{INDENT}"))))?;
                status = Status::Failure;
                continue;
            }
        };
        say(format_args!("ok      {} ({})", printable(path.display()), policy.name()))?;
        advisories(&policy)
            .iter()
            .try_for_each(|advisory| say(format_args!("{INDENT}{}", printable(advisory))))?;
        if let Some(out) = out {
            let image = match &signer {
                Some(signer) => signer.sign(&policy)?.image,
                None => policy.unsigned_image(),
            };
            write(out, &image).with_context(|| format!("cannot write {}", out.display()))?;
            say(format_args!("wrote   {} ({} bytes)", printable(out.display()), image.len()))?;
        }
    }
    Ok(status)
}

fn advisories(policy: &Compiled) -> Vec<String> {
    let settings = &policy.policy().settings;
    let repeats = policy.advisories().into_iter().map(|advisory| format!("warning {advisory}"));
    let floor = settings.minimum_version.iter().filter(|floor| !meets_minimum_version(VERSION, floor)).map(|floor| {
        format!("minimumVersion: this is {VERSION} and the policy needs {floor}, so this hook would block every tool call")
    });
    let unknown = settings.secrets.ignore.iter().filter(|id| !has_detector(id));
    repeats
        .chain(floor)
        .chain(unknown.map(|id| format!("secrets.ignore: this version has no detector {id}")))
        .collect()
}

fn write(out: &Path, image: &[u8]) -> Result<()> {
    ensure!(!is_named_yaml(out), "a file named .yaml or .yml is never read as an image");
    Ok(Staged::new(&files::destination(out, &MAGIC, "an image")?, image, files::PUBLIC)?.replace()?)
}
