use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};

use super::sign::{self, EXPIRES, KEY, SERIAL};
use super::{Command, Run, Status, say, warn};
use crate::flags::{Args, Flag, Operands, Syntax, Usage};
use crate::fleet::site::{self, BUNDLES, Page, Signatures, Sources};
use crate::signing::keys;
use crate::terminal::progress::Progress;
use crate::text::{hex, printable};

const PUBKEY: Flag = Flag::value("pubkey", "FILE", "public key that all policies are signed with")
    .variable("CYBERBOAR_PUBKEY");
const OUT: Flag = Flag::value("out", "SITE", "root of the site").required();

pub const COMMAND: Command = Command {
    name: "bundle",
    summary: "write a directory's signed policies as a static site for pull",
    syntax: Syntax { flags: &[&PUBKEY, &OUT, &KEY, &SERIAL, &EXPIRES], operands: Operands::One("POLICYDIR") },
    run: Run::Parsed(run),
};

fn run(args: &Args<'_>) -> Result<Status> {
    let (site, directory) = (args.needed_path(&OUT)?, Path::new(args.operands[0]));
    let signatures = signatures(args)?;
    let sources = Sources::list(directory).with_context(|| directory.display().to_string())?;
    let pages = prepare(&sources, &signatures, site)?;

    let mut progress = Progress::new("writing", pages.len() as u64);
    let removed = site::publish(site, &pages, move || progress.advance(1))?;
    for (name, page) in &pages {
        let path = site.join(BUNDLES).join(name);
        let (policy, etag) = (hex(&page.policy_sha256), hex(&Sha256::digest(&page.bundle)));
        say(printable(format_args!("wrote   {} (policy {policy}, ETag \"sha256-{etag}\")", path.display())))?;
    }
    for path in removed {
        say(printable(format_args!("removed {} (no longer in {})", path.display(), directory.display())))?;
    }
    Ok(Status::Success)
}

fn signatures(args: &Args<'_>) -> Result<Signatures> {
    let pubkey = args.path(&PUBKEY);
    if ![&KEY, &SERIAL, &EXPIRES].iter().any(|flag| args.has(flag)) {
        let pubkey =
            pubkey.ok_or_else(|| Usage::Wrong("--pubkey is required, unless --key is given".into()))?;
        return Ok(Signatures::Beside(keys::read_public(pubkey)?.into()));
    }
    let signer = sign::signer(args)?;
    if let Some(path) = pubkey {
        ensure!(
            keys::read_public(path)? == signer.public_key(),
            "--key is not the private key of {}",
            path.display()
        );
    }
    Ok(Signatures::New(signer.into()))
}

/// Reports every policy that cannot be published.
fn prepare(sources: &Sources, signatures: &Signatures, site: &Path) -> Result<BTreeMap<String, Page>> {
    let (mut pages, mut problems) = (BTreeMap::<_, Page>::new(), Vec::new());
    let mut progress = Progress::new("compiling", sources.paths.len() as u64);
    for path in &sources.paths {
        let added = sources.prepare(path, signatures).and_then(|page| {
            if let Some(other) = pages.get(&page.name) {
                bail!("{} is also named {}", other.source.display(), page.name);
            }
            if let Signatures::New(_) = signatures {
                page.require_higher_serial(site)?;
            }
            pages.insert(page.name.clone(), page);
            Ok(())
        });
        problems.extend(added.err().map(|error| format!("bundle: {}: {error:#}", path.display())));
        progress.advance(1);
    }
    drop(progress);
    problems.iter().for_each(|problem| warn(printable(problem)));
    ensure!(
        problems.is_empty(),
        "{} of {} policies are unusable, so nothing was written",
        problems.len(),
        sources.paths.len()
    );
    Ok(pages)
}
