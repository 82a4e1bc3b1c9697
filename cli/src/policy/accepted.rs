//! The source of an unsigned policy that was last in force. Once a factor is enrolled, only `policy set`
//! replaces it.

use std::io;
use std::path::{Path, PathBuf, absolute};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Source;
use crate::state::{self, record};
use crate::text::{hex, printable, shell_word};

#[derive(Serialize, Deserialize)]
struct Stored {
    /// For whoever reads the file.
    policy: String,
    source: String,
}

pub struct Accepted {
    state: PathBuf,
    /// With the links in its directory resolved, so that each spelling finds the same record.
    policy: PathBuf,
    pub(super) file: PathBuf,
}

impl Accepted {
    pub fn of(state: &Path, policy: &Path) -> io::Result<Self> {
        let given = absolute(policy)?;
        let resolved = || Some(given.parent()?.canonicalize().ok()?.join(given.file_name()?));
        let policy = resolved().unwrap_or(given);
        let name = hex(&Sha256::digest(policy.as_os_str().as_encoded_bytes())[..16]);
        Ok(Self { state: state.into(), file: state.join(format!("accepted/{name}.json")), policy })
    }

    /// A copied record could have come with a repository, so it counts only if it equals `installed`.
    pub fn read(&self, installed: Option<&[u8]>) -> io::Result<Option<Source>> {
        let Some(record) = record::read::<Stored>(&self.file)? else { return Ok(None) };
        let bytes = record.value.source.into_bytes();
        if !record.is_original && installed != Some(&bytes) {
            return Err(io::Error::other("it was not written here"));
        }
        Ok(Some(Source { bytes, metadata: self.file.metadata()? }))
    }

    pub fn write(&self, source: &[u8]) -> io::Result<()> {
        let source = str::from_utf8(source).map_err(io::Error::other)?.into();
        record::write(&self.file, &Stored { policy: self.policy.to_string_lossy().into(), source })
    }

    /// The command that accepts the file as it stands.
    pub(super) fn remedy(&self) -> String {
        let policy = shell_word(&self.policy.to_string_lossy());
        printable(format_args!("{} --policy {policy} {policy}", state::command("policy set", &self.state)))
    }

    pub(super) fn notice(&self) -> String {
        let (policy, remedy) = (printable(self.policy.display()), self.remedy());
        format!(
            "{policy} has changed, but the policy last accepted stays in force until the user runs: {remedy}"
        )
    }
}
