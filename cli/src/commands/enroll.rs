use std::env;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::remote::{self, CA, INSECURE, STATE};
use super::{Command, Run, Status, say};
use crate::files;
use crate::flags::{Args, Flag, Operands, Syntax, Usage};
use crate::fleet::console::{Enrolled, Enrollment, PublicKey, Store, Token};
use crate::fleet::net::Url;
use crate::process::Stream;

const SERVER: Flag = Flag::value("server", "URL", "the console").variable("CYBERBOAR_SERVER").required();
const TOKEN_FILE: Flag =
    Flag::value("token-file", "FILE", "enrolment token, or - for stdin; otherwise CYBERBOAR_ENROLL_TOKEN");
const CONSOLE_KEY: Flag = Flag::value("console-key", "FILE", "the console's public key, to pin in advance")
    .variable("CYBERBOAR_CONSOLE_KEY");
const KEY_STORAGE: Flag =
    Flag::value("key-storage", "STORE", "where to keep the endpoint key: auto, tpm, os or file")
        .variable("CYBERBOAR_KEY_STORAGE")
        .default("auto");

pub const COMMAND: Command = Command {
    name: "enroll",
    summary: "enroll this machine with a console, or renew its certificate",
    syntax: Syntax {
        flags: &[&SERVER, &TOKEN_FILE, &CONSOLE_KEY, &KEY_STORAGE, &STATE, &CA, &INSECURE],
        operands: Operands::None,
    },
    run: Run::Parsed(run),
};

const MAX_TOKEN_FILE: usize = 4096;

fn run(args: &Args<'_>) -> Result<Status> {
    let store = match args.text(&KEY_STORAGE)? {
        None | Some("auto") => None,
        Some("tpm") => Some(Store::Tpm),
        Some("os") => Some(Store::Os),
        Some("file") => Some(Store::File),
        Some(other) => Err(Usage::Wrong(format!("--key-storage {other}: expected auto, tpm, os or file")))?,
    };
    let console = Url::base(args.needed_text(&SERVER)?).context("--server")?;
    let console_key = args.path(&CONSOLE_KEY).map(PublicKey::read).transpose()?;
    let (roots, state) = (remote::roots(args)?, remote::state(args)?);
    ensure!(console_key.is_some() || !args.is_on(&INSECURE), "--insecure-skip-verify needs --console-key");

    let enrollment =
        Enrollment { console, console_key, store, state: &state, roots: &roots, warn: remote::warning };
    let (outcome, identity) = enrollment.run(|| token(args.path(&TOKEN_FILE)))?;
    let outcome = match outcome {
        Enrolled::New => "enrolled",
        Enrolled::Again => "enrolled again",
        Enrolled::Already => "already enrolled",
        Enrolled::Renewed => "already enrolled, certificate renewed",
    };
    say(format_args!(
        "{outcome}: endpoint {} with {}, policy {}; certificate valid until {}; key in {} (state in {})",
        identity.id,
        identity.console,
        identity.policy,
        identity.certificate.not_after,
        identity.key.store(),
        state.directory.display()
    ))?;
    Ok(Status::Success)
}

fn token(file: Option<&Path>) -> Result<Token> {
    let Some(path) = file else {
        let token = env::var_os("CYBERBOAR_ENROLL_TOKEN").filter(|token| !token.is_empty());
        let token = token.context("a token is needed: give --token-file or CYBERBOAR_ENROLL_TOKEN")?;
        return Token::parse(token.as_encoded_bytes());
    };
    // It may be a pipe. Its name stays out of errors, in case it is the token itself.
    let read = |file: &File| files::read_limited(file, MAX_TOKEN_FILE, 0);
    let bytes =
        if path == "-" { read(&Stream::Input.file()) } else { File::open(path).and_then(|file| read(&file)) };
    Token::parse(&bytes.context("--token-file cannot be read")?)
}
