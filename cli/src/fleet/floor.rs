//! The rollback floor: the latest signature that a destination is known to have held.
//!
//! Every file that can prove a serial is heard, so that damage to some of them opens no rollback.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cyberboar_runtime::image::Envelope;
use ed25519_dalek::VerifyingKey;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::disk::{self, if_present};
use super::{Bundle, SignedPolicy, State, Warn};
use crate::files::{self, Regular};
use crate::policy::{IMAGE, SIGNATURE, STAGED};
use crate::signing::PolicySignature;
use crate::text::hex;

const VERSION: u32 = 1;
const MAX_RECORD: usize = 64 << 10;

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    /// For people; the record's name is what ties it to the policy.
    path: String,
    signature: String,
    /// The key may have been rotated since, so only this shows that the signature is undamaged.
    sha256: String,
}

pub struct Floor<'a> {
    policy: &'a Path,
    record: PathBuf,
    recorded: Option<PolicySignature>,
    /// Signatures that were verified, now or earlier, and the files that hold them.
    proven: Vec<(PolicySignature, PathBuf)>,
}

impl<'a> Floor<'a> {
    /// `installed` is the signature of the policy on disk, if it verifies.
    pub fn gather(
        state: &State,
        policy: &'a Path,
        installed: Option<PolicySignature>,
        key: &VerifyingKey,
        warn: Warn,
    ) -> Self {
        let record = state.record("floor", policy.as_os_str());
        let recorded = read(&record).unwrap_or_else(|error| {
            warn(format!("{} is damaged and will be rebuilt: {error:#}", record.display()));
            None
        });
        let [signature, image, staged] = [SIGNATURE, IMAGE, STAGED].map(|end| files::sibling(policy, end));
        let in_staged = Bundle::read(&staged).and_then(|bundle| bundle.verify(key)).ok();
        let found = [
            (recorded, record.clone()),
            (installed, signature),
            (in_image(&image, key), image),
            (in_staged.map(|signed| signed.signature), staged),
        ];
        let proven = found.into_iter().filter_map(|(signature, file)| Some((signature?, file))).collect();
        Self { policy, record, recorded, proven }
    }

    /// `same_text` says that the installed policy is the one offered, whatever its signature.
    pub fn admit(&self, offered: &SignedPolicy, same_text: bool) -> Result<()> {
        let new = offered.signature;
        // A signature that cannot be verified may be that of another key, so it counts while it is there.
        // It does not if it is recognisably a damaged copy of a good one.
        let damaged = |doubtful: &PolicySignature| {
            let resembles = |good: &PolicySignature| {
                good.signature == doubtful.signature || good.terms.serial == doubtful.terms.serial
            };
            self.proven.iter().any(|(good, _)| resembles(good)) || (same_text && resembles(&new))
        };
        let doubtful = PolicySignature::of(self.policy)
            .filter(|signature| !damaged(signature))
            .map(|signature| (signature, files::sibling(self.policy, SIGNATURE)));
        let Some(highest) = self.proven.iter().chain(&doubtful).map(|(old, _)| old.terms.serial).max() else {
            return Ok(());
        };
        let holders: Vec<_> =
            self.proven.iter().chain(&doubtful).filter(|(old, _)| old.terms.serial == highest).collect();
        let files: Vec<_> = holders.iter().map(|(_, file)| file.display().to_string()).collect();
        let (serial, files) = (new.terms.serial, files.join(", "));
        ensure!(
            serial >= highest,
            "refusing a rollback from serial {highest} to {serial}; to go back, sign the old text with a higher serial (see {files})"
        );
        ensure!(
            serial > highest || holders.iter().any(|(old, _)| *old == new),
            "refusing a second signature with serial {serial}; sign with a higher one (see {files})"
        );
        Ok(())
    }

    /// Records what the files prove, in case they are damaged later.
    pub fn remember(&mut self) -> Result<()> {
        let highest = self.proven.iter().map(|(signature, _)| *signature).max_by_key(|old| old.terms.serial);
        match highest {
            Some(highest) if self.recorded.is_none_or(|old| old.terms.serial < highest.terms.serial) => {
                self.raise(highest)
            }
            _ => Ok(()),
        }
    }

    pub fn raise(&mut self, verified: PolicySignature) -> Result<()> {
        if self.recorded != Some(verified) {
            let signature = verified.to_string();
            let sha256 = hex(&Sha256::digest(&signature));
            let record =
                Record { version: VERSION, path: self.policy.display().to_string(), signature, sha256 };
            disk::replace_private(&self.record, &serde_json::to_vec(&record)?)?;
            self.recorded = Some(verified);
        }
        Ok(())
    }
}

fn read(path: &Path) -> Result<Option<PolicySignature>> {
    let Some(bytes) = if_present(files::read(path, MAX_RECORD))? else { return Ok(None) };
    let record: Record = serde_json::from_slice(&bytes).context("not a record")?;
    ensure!(record.sha256 == hex(&Sha256::digest(&record.signature)), "its digest is wrong");
    Ok(Some(PolicySignature::parse(record.signature.as_bytes())?))
}

fn in_image(path: &Path, key: &VerifyingKey) -> Option<PolicySignature> {
    let image = Envelope::from_file(&Regular::open(path).ok()?.file).ok()?.verify(key, i64::MIN).ok()?;
    PolicySignature::parse(image.signature_file()?).ok()
}
