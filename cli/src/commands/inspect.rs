use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use cyberboar_compiler::compile;
use cyberboar_runtime::List;
use cyberboar_runtime::image::{Envelope, SectionSize};

use super::{Command, Run, Status, say};
use crate::flags::help::columns;
use crate::flags::{Args, Flag, Operands, Syntax};
use crate::policy::PolicyFile;
use crate::process::Stream;
use crate::signing::Expiry;
use crate::text::hex;

const SOURCE: Flag = Flag::switch("source", "print the YAML that the image was compiled from");

pub const COMMAND: Command = Command {
    name: "inspect",
    summary: "show what a policy image holds",
    syntax: Syntax { flags: &[&SOURCE], operands: Operands::One("IMAGE") },
    run: Run::Parsed(run),
};

fn run(args: &Args<'_>) -> Result<Status> {
    let path = Path::new(args.operands[0]);
    let envelope = open(path).with_context(|| path.display().to_string())?;
    if args.is_on(&SOURCE) {
        Stream::Output.file().write_all(&envelope.source()?)?;
    } else {
        say(summary(envelope)?)?;
    }
    Ok(Status::Success)
}

fn open(path: &Path) -> Result<Envelope> {
    let PolicyFile::Image(envelope) = PolicyFile::open(path)? else {
        bail!("not an image; `check --out` makes one")
    };
    envelope.check_all()?;
    Ok(envelope)
}

fn summary(envelope: Envelope) -> Result<String> {
    let known = envelope.has_known_body();
    let remark = if known { "" } else { " (not this release's, so each call compiles the source)" };
    let facts = [
        ("name", envelope.name().to_owned()),
        ("serial", envelope.serial().map_or("none (unsigned)".into(), |serial| serial.to_string())),
        ("expires", Expiry::of(&envelope).to_string()),
        ("policySha256", hex(envelope.source_sha256())),
        ("digest", hex(envelope.digest())),
        ("body version", format!("{}{remark}", envelope.body_version())),
    ];
    let size =
        |indent: &str, section: SectionSize| (format!("{indent}{}", section.name), section.bytes.to_string());
    let parts = envelope.sections();
    let image = if known { envelope.load_unverified()? } else { compile(&envelope.source()?)?.load() };
    let mut sizes = Vec::new();
    for part in parts {
        sizes.push(size("", part));
        if known && part.name == "body" {
            sizes.extend(image.sections().into_iter().map(|section| size("  ", section)));
        }
    }
    let used = List::ALL.into_iter().filter(|&list| image.rule_count(list) > 0);
    let rules = used.map(|list| (list.name().to_owned(), image.rule_count(list).to_string())).collect();
    let facts = facts.into_iter().map(|(label, fact)| (label.to_owned(), fact)).collect();
    Ok(format!("image\n{}rules\n{}bytes\n{}", columns(facts), columns(rules), columns(sizes)))
}
