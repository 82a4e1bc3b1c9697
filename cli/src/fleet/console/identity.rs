//! The four files in the state directory that make a machine an enrolled endpoint.

use anyhow::{Context, Result, bail, ensure};
use cyberboar_compiler::policy::is_policy_name;
use serde::{Deserialize, Serialize};
use uuid::{Uuid, Variant};

use super::certificate::{Certificate, MAX_CHAIN};
use super::key::{EndpointKey, PublicKey};
use crate::files;
use crate::fleet::disk::if_present;
use crate::fleet::net::Url;
use crate::fleet::{State, strict_json};

pub const ID: &str = "endpoint-id";
pub const KEY: &str = "endpoint.key";
pub const CERTIFICATE: &str = "endpoint.crt";
pub const RECORD: &str = "enrollment.json";
const MAX_FILE: usize = 4096;

pub struct Identity {
    pub id: String,
    pub console: Url,
    /// The name of the policy that the console assigned.
    pub policy: String,
    pub key: EndpointKey,
    pub certificate: Certificate,
    pub(super) console_key: PublicKey,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Record {
    pub console: String,
    pub endpoint_id: String,
    pub policy: String,
    pub console_key: String,
}

/// Whichever of the files exist. They are intact and agree with each other.
pub struct Parts {
    pub id: Option<String>,
    pub key: Option<EndpointKey>,
    pub certificate: Option<Certificate>,
    pub record: Option<(Url, String, PublicKey)>,
}

impl Identity {
    /// `None` if the machine is not enrolled. A broken enrolment is an error, so that it never leads to
    /// requests without authentication.
    pub fn load(state: &State) -> Result<Option<Self>> {
        if state.private(KEY, MAX_FILE, |_| Ok(()))?.is_none() {
            return Ok(None);
        }
        let unfinished = || {
            format!("the enrolment in {} is unfinished; run enroll with a token", state.directory.display())
        };
        Parts::load(state)?.complete().map(Some).with_context(unfinished)
    }

    pub fn required(state: &State) -> Result<Self> {
        Self::load(state)?
            .with_context(|| format!("not enrolled: {} has no {KEY}; run enroll", state.directory.display()))
    }
}

impl Parts {
    pub fn load(state: &State) -> Result<Self> {
        let id = read_id(state).with_context(|| state.path(ID).display().to_string())?;
        let key = state.private(KEY, MAX_FILE, EndpointKey::decode)?;
        let record = state.private(RECORD, MAX_FILE, |bytes| {
            let record: Record = strict_json(bytes)?;
            ensure!(id.as_ref() == Some(&record.endpoint_id), "its endpointId is not the one in {ID}");
            ensure!(is_policy_name(&record.policy), "its policy is not a valid name");
            let key = PublicKey::from_base64(&record.console_key).context("its consoleKey")?;
            Ok((Url::base(&record.console).context("its console")?, record.policy, key))
        })?;
        let certificate = match (&id, &key) {
            (Some(id), Some(key)) => state.private(CERTIFICATE, MAX_CHAIN, |pem| {
                Certificate::decode(pem, id, key).context("unusable, so delete it and enroll again")
            })?,
            (None, Some(_)) => bail!("{} is missing, though there is a key", state.path(ID).display()),
            (_, None) => None,
        };
        Ok(Self { id, key, certificate, record })
    }

    pub fn complete(self) -> Option<Identity> {
        let (console, policy, console_key) = self.record?;
        Some(Identity {
            id: self.id?,
            console,
            policy,
            key: self.key?,
            certificate: self.certificate?,
            console_key,
        })
    }
}

fn read_id(state: &State) -> Result<Option<String>> {
    let Some(bytes) = if_present(files::read(&state.path(ID), MAX_FILE))? else { return Ok(None) };
    let text = bytes.trim_ascii_end();
    let valid = |id: &Uuid| {
        id.get_version_num() == 4 && id.get_variant() == Variant::RFC4122 && id.to_string().as_bytes() == text
    };
    let id = Uuid::try_parse_ascii(text).ok().filter(valid).context("not a version 4 UUID in lower case")?;
    Ok(Some(id.to_string()))
}
