//! Enrolment. It can be repeated after any failure, and on every check-in.

use std::io;

use anyhow::{Context, Result, anyhow, ensure};
use cyberboar_compiler::policy::is_policy_name;
use serde::{Deserialize, Serialize};

use super::certificate::Certificate;
use super::identity::{CERTIFICATE, ID, KEY, Parts, RECORD, Record};
use super::{Console, Endpoint, Identity, MAX_ANSWER, PublicKey, Store, exchange};
use crate::audit::random_id;
use crate::files;
use crate::fleet::net::{Client, Roots, Url};
use crate::fleet::{State, Warn, disk, strict_json};

const PATH: &str = "/api/v1/enroll";
const TOKEN_PREFIX: &str = "cyberboar_enroll_";

pub struct Enrollment<'a> {
    pub console: Url,
    pub console_key: Option<PublicKey>,
    /// `None` takes the first that works.
    pub store: Option<Store>,
    pub state: &'a State,
    pub roots: &'a Roots,
    pub warn: Warn,
}

pub enum Enrolled {
    New,
    Again,
    Already,
    Renewed,
}

/// A secret, so it cannot be printed.
pub struct Token(String);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Application<'a> {
    token: &'a str,
    endpoint: Endpoint<'a>,
    public_key: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Admission {
    endpoint_id: String,
    policy: String,
    certificate: String,
    console_key: String,
}

impl Token {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = str::from_utf8(bytes).map_err(|_| anyhow!("the token is not UTF-8"))?;
        let text = text.trim_start_matches('\u{feff}').trim();
        let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        let valid = text
            .strip_prefix(TOKEN_PREFIX)
            .is_some_and(|rest| rest.len() == 43 && rest.bytes().all(is_digit));
        ensure!(valid, "the token is malformed: expected {TOKEN_PREFIX} and 43 letters, digits, - or _");
        Ok(Self(text.into()))
    }
}

impl Enrollment<'_> {
    /// `token` is called only if one is needed.
    pub fn run(&self, token: impl FnOnce() -> Result<Token>) -> Result<(Enrolled, Identity)> {
        let parts = Parts::load(self.state)?;
        let pinned = self.agree_with(&parts)?;
        if let Some(identity) = parts.complete().filter(|identity| !identity.certificate.has_expired()) {
            let mut console = Console::new(identity, self.roots)?;
            let renewed = console.renew_if_due(self.state, self.roots)?;
            return Ok((if renewed { Enrolled::Renewed } else { Enrolled::Already }, console.identity));
        }
        let Token(token) = token()?;
        self.create_id_and_key()?;
        // A server's error may quote the request.
        let secret = &token[TOKEN_PREFIX.len()..];
        let outcome = self
            .apply(&token, pinned)
            .map_err(|error| anyhow!(format!("{error:#}").replace(secret, "...")))?;
        Ok((outcome, Identity::required(self.state)?))
    }

    /// Gives the console key that the answer must carry, if one is known.
    fn agree_with(&self, parts: &Parts) -> Result<Option<PublicKey>> {
        let reset = format!(
            "to start afresh, delete {ID}, {KEY}, {CERTIFICATE} and {RECORD} in {}",
            self.state.directory.display()
        );
        if let Some((key, wanted)) = parts.key.as_ref().zip(self.store) {
            ensure!(key.store() == wanted, "the endpoint key is in {}, not {wanted}; {reset}", key.store());
        }
        let Some((console, _, pinned)) = &parts.record else { return Ok(self.console_key) };
        ensure!(*console == self.console, "already enrolled with {console}; {reset}");
        ensure!(self.console_key.is_none_or(|key| key == *pinned), "another console key is pinned; {reset}");
        Ok(Some(*pinned))
    }

    /// Both are saved before anything is sent, so that a lost answer costs no use of the token.
    fn create_id_and_key(&self) -> Result<()> {
        self.state.make_private()?;
        self.create(ID, || Ok(format!("{}\n", random_id()?)))?;
        self.create(KEY, || {
            let key = self.generate()?;
            disk::remove(&self.state.path(CERTIFICATE))?;
            Ok(key)
        })?;
        disk::sync_directory(&self.state.directory);
        Ok(())
    }

    fn create(&self, name: &str, content: impl FnOnce() -> Result<String>) -> Result<()> {
        let path = self.state.path(name);
        if path.exists() {
            return Ok(());
        }
        match disk::stage(&path, content()?.as_bytes(), files::PRIVATE)?.create() {
            // Another `enroll` was quicker.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
            created => created.with_context(|| format!("cannot create {}", path.display())),
        }
    }

    fn generate(&self) -> Result<String> {
        match self.store {
            Some(store) => store.generate(),
            None if cfg!(target_os = "linux") => Store::Tpm.generate().or_else(|error| {
                (self.warn)(format!("keeping the key in a file: {error:#}"));
                Store::File.generate()
            }),
            None => Store::File.generate(),
        }
    }

    fn apply(&self, token: &str, pinned: Option<PublicKey>) -> Result<Enrolled> {
        let parts = Parts::load(self.state)?;
        let (id, key) = parts.id.zip(parts.key).context("the endpoint's key has just been deleted")?;
        let application =
            Application { token, endpoint: Endpoint::new(&id), public_key: key.public.base64() };
        let client = Client::new(&self.console, self.roots, None)?;
        let (answer, request) =
            exchange(&client, &id, &key, PATH, Some(&serde_json::to_vec(&application)?), MAX_ANSWER)?;

        ensure!(matches!(answer.status, 200 | 201), "the server answered {}, not 200 or 201", answer.status);
        let Admission { endpoint_id, policy, certificate, console_key } =
            strict_json(&answer.body).context("the console's answer")?;
        let offered = PublicKey::from_base64(&console_key).context("the console's key")?;
        ensure!(pinned.is_none_or(|key| key == offered), "the console's key is not the pinned one");
        request.check_answer(&answer, &offered)?;
        ensure!(endpoint_id == id, "the console answered for another endpoint");
        ensure!(is_policy_name(&policy), "the console assigned a policy with an invalid name");
        Certificate::received(&certificate, &id, &key)?;

        let record = Record { console: self.console.to_string(), endpoint_id, policy, console_key };
        disk::replace_private(&self.state.path(CERTIFICATE), certificate.as_bytes())?;
        disk::replace_private(&self.state.path(RECORD), (serde_json::to_string(&record)? + "\n").as_bytes())?;
        disk::sync_directory(&self.state.directory);
        Ok(if answer.status == 201 { Enrolled::New } else { Enrolled::Again })
    }
}
