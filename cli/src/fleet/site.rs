//! The static site that `pull` reads.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use cyberboar_compiler::policy::is_policy_name;
use cyberboar_compiler::{compile, yaml};
use ed25519_dalek::VerifyingKey;

use super::disk::{self, Lock, if_present};
use super::{Bundle, SignedPolicy};
use crate::files;
use crate::policy::{IMAGE, SIGNATURE};
use crate::signing::{MAX_IMAGE, PolicySignature, Signed, Signer};

pub const BUNDLES: &str = "api/v1/bundles";
pub const IMAGES: &str = "api/v1/images";
const MAX_POLICIES: usize = 1000;

/// Where the signatures come from.
pub enum Signatures {
    /// The files beside each policy, which this key must have made.
    Beside(Box<VerifyingKey>),
    New(Box<Signer>),
}

/// One policy, ready to publish.
pub struct Page {
    pub name: String,
    pub source: PathBuf,
    pub policy_sha256: [u8; 32],
    pub bundle: String,
    image: Option<Vec<u8>>,
    signature: PolicySignature,
}

/// The policy files of a directory.
pub struct Sources {
    root: PathBuf,
    pub paths: Vec<PathBuf>,
}

impl Sources {
    pub fn list(directory: &Path) -> Result<Self> {
        let mut paths = Vec::new();
        for entry in fs::read_dir(directory)? {
            let entry = entry?;
            let path = entry.path();
            let hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            let is_yaml = matches!(path.extension().and_then(OsStr::to_str), Some("yaml" | "yml"));
            if is_yaml && !hidden && !entry.file_type()?.is_dir() {
                paths.push(path);
            }
        }
        ensure!(!paths.is_empty(), "no .yaml or .yml file is directly in it");
        ensure!(paths.len() <= MAX_POLICIES, "{} policies, and the limit is {MAX_POLICIES}", paths.len());
        paths.sort();
        Ok(Self { root: directory.canonicalize()?, paths })
    }

    pub fn prepare(&self, path: &Path, signatures: &Signatures) -> Result<Page> {
        let target = self.resolve(path)?.context("it is a link to nothing")?;
        let bytes = files::read(&target, yaml::MAX_SIZE)?;
        let policy = compile(&bytes)?;
        let text = String::from_utf8(bytes).map_err(|_| anyhow!("it is not UTF-8"))?;
        let (signed, image) = match signatures {
            Signatures::New(signer) => {
                let Signed { signature, image } = signer.sign(&policy)?;
                (SignedPolicy { text, policy, signature }, Some(image))
            }
            Signatures::Beside(key) => {
                let beside = self.resolve(&files::sibling(&target, SIGNATURE)).context("its .sig file")?;
                beside.context("it has no .sig file; sign it, or give --key")?;
                let signature = PolicySignature::parse(&PolicySignature::read_beside(&target)?)?;
                signature.verify(key, policy.name(), policy.source_sha256())?;
                let signed = SignedPolicy { text, policy, signature };
                let image = self.image(&target, &signed, key).context("its .img file")?;
                (signed, image)
            }
        };
        signed.require_unexpired()?;
        Ok(Page {
            name: signed.policy.name().into(),
            source: path.into(),
            policy_sha256: *signed.policy.source_sha256(),
            bundle: signed.bundle()?,
            image,
            signature: signed.signature,
        })
    }

    fn image(&self, policy: &Path, signed: &SignedPolicy, key: &VerifyingKey) -> Result<Option<Vec<u8>>> {
        let Some(path) = self.resolve(&files::sibling(policy, IMAGE))? else { return Ok(None) };
        let image = files::read(&path, MAX_IMAGE)?;
        signed.examine_image(&image, key)?;
        Ok(Some(image))
    }

    /// A link in a reviewed directory must not publish, or sign, a file from elsewhere.
    fn resolve(&self, path: &Path) -> Result<Option<PathBuf>> {
        let target = if_present(path.canonicalize())?;
        let inside = target.as_ref().is_none_or(|target| target.starts_with(&self.root));
        ensure!(inside, "it is a link to a file outside the directory");
        Ok(target)
    }
}

impl Page {
    /// Endpoints that hold the published signature would refuse another with no higher serial.
    pub fn require_higher_serial(&self, site: &Path) -> Result<()> {
        let published = Bundle::read(&site.join(BUNDLES).join(&self.name)).and_then(|old| old.signature());
        let Ok(old) = published else { return Ok(()) };
        ensure!(
            old == self.signature || old.terms.serial < self.signature.terms.serial,
            "the site already has another signature with serial {}; use a higher one",
            old.terms.serial
        );
        Ok(())
    }
}

/// Makes the site hold exactly these policies, and gives the files that it removed. `staged` is called
/// as each policy reaches the disk.
pub fn publish(
    site: &Path,
    pages: &BTreeMap<String, Page>,
    mut staged: impl FnMut(),
) -> Result<Vec<PathBuf>> {
    let [bundles, images] = [BUNDLES, IMAGES].map(|directory| site.join(directory));
    disk::create_public_directory(&bundles)?;
    let _lock = Lock::directory(&bundles)?;
    if pages.values().any(|page| page.image.is_some()) {
        disk::create_public_directory(&images)?;
    }
    for directory in [&bundles, &images] {
        disk::sweep(directory, Duration::ZERO);
    }

    let paths: Vec<_> = pages.keys().map(|name| (images.join(name), bundles.join(name))).collect();
    let mut waiting = Vec::new();
    for (page, (image, bundle)) in pages.values().zip(&paths) {
        // The image goes first, so that an endpoint which sees the bundle finds its image too.
        for (path, bytes) in [(image, page.image.as_deref()), (bundle, Some(page.bundle.as_bytes()))] {
            let Some(bytes) = bytes else { continue };
            let is_directory = fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_dir());
            ensure!(!is_directory, "{} is a directory", path.display());
            waiting.push((path, disk::stage(path, bytes, files::PUBLIC)?));
        }
        staged();
    }
    for (path, file) in waiting {
        file.replace().with_context(|| format!("cannot replace {}", path.display()))?;
    }

    let mut removed = remove_stale(&bundles, |name| pages.contains_key(name))?;
    removed.extend(remove_stale(&images, |name| pages.get(name).is_some_and(|page| page.image.is_some()))?);
    Ok(removed)
}

fn remove_stale(directory: &Path, wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let mut removed = Vec::new();
    for entry in if_present(fs::read_dir(directory))?.into_iter().flatten() {
        let entry = entry?;
        let stale = entry.file_name().to_str().is_some_and(|name| is_policy_name(name) && !wanted(name));
        if stale && entry.file_type()?.is_file() {
            disk::remove(&entry.path())?;
            removed.push(entry.path());
        }
    }
    disk::sync_directory(directory);
    removed.sort();
    Ok(removed)
}
