use std::io;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::{Command, Run, Status, say, warn};
use crate::files::{self, Staged};
use crate::flags::{Args, Flag, Operands, Syntax};
use crate::policy::{IMAGE, PolicyFile, SIGNATURE};
use crate::signing::{Expiry, PolicySignature, SignatureError, Signed, Signer};

pub const KEY: Flag = Flag::value("key", "FILE", "private key to sign with");
pub const SERIAL: Flag = Flag::value("serial", "N", "a number higher than that of any earlier signature");
pub const EXPIRES: Flag =
    Flag::value("expires", "WHEN", "a duration or RFC 3339 time within 366 days, or never");

pub const COMMAND: Command = Command {
    name: "sign",
    summary: "sign policy files with a serial and an expiry (writes POLICY.sig and POLICY.img)",
    syntax: Syntax {
        flags: &[&KEY.variable("CYBERBOAR_SIGNING_KEY").required(), &SERIAL.required(), &EXPIRES.required()],
        operands: Operands::Many("POLICY"),
    },
    run: Run::Parsed(run),
};

fn run(args: &Args<'_>) -> Result<Status> {
    let signer = signer(args)?;
    for path in args.paths() {
        let policy = PolicyFile::compile(path).map_err(|error| anyhow!(error.report(path)))?;
        write(path, &signer.sign(&policy)?).with_context(|| path.display().to_string())?;
        say(format_args!("signed  {} ({}, {})", path.display(), policy.name(), signer.terms))?;
    }
    Ok(Status::Success)
}

pub fn signer(args: &Args<'_>) -> Result<Signer> {
    let signer =
        Signer::new(args.needed_path(&KEY)?, args.needed_text(&SERIAL)?, args.needed_text(&EXPIRES)?)?;
    if signer.terms.expiry == Expiry::Never {
        warn("warning: this signature never expires, so an endpoint can be kept on this policy for ever");
    }
    Ok(signer)
}

fn write(policy: &Path, signed: &Signed) -> Result<()> {
    match PolicySignature::read_beside(policy).and_then(|bytes| PolicySignature::parse(&bytes)) {
        Ok(old) => ensure!(
            old == signed.signature || old.terms.serial < signed.signature.terms.serial,
            "it already has another signature with serial {}; use a higher one",
            old.terms.serial
        ),
        Err(SignatureError::Unreadable(error)) if error.kind() != io::ErrorKind::NotFound => {
            return Err(SignatureError::Unreadable(error).into());
        }
        Err(_) => {}
    }
    let [image_path, signature_path] = [IMAGE, SIGNATURE].map(|suffix| files::sibling(policy, suffix));
    let (no_image, no_signature) = ("its .img file cannot be written", "its .sig file cannot be written");
    let image = Staged::new(&image_path, &signed.image, files::PUBLIC).context(no_image)?;
    let signature = signed.signature.to_string();
    let signature =
        Staged::new(&signature_path, signature.as_bytes(), files::PUBLIC).context(no_signature)?;
    // The signature goes last, so that a failure does not use up the serial.
    image.replace().context(no_image)?;
    signature.replace().context(no_signature)
}
