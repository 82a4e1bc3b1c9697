//! Fetches a policy and puts it where the hook reads it.

use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result, ensure};
use cyberboar_compiler::{compile, yaml};
use ed25519_dalek::VerifyingKey;

use super::disk::{self, Lock};
use super::floor::Floor;
use super::net::{Refusal, Server};
use super::site::{BUNDLES, IMAGES};
use super::{Bundle, SignedPolicy, State, Warn};
use crate::files::{self, Staged};
use crate::policy::{IMAGE, LOCK, SIGNATURE, STAGED};
use crate::process::stop;
use crate::signing::PolicySignature;
use crate::text::excerpt;

const MAX_IMAGE: usize = 256 << 20;

pub struct Destination<'a> {
    pub path: &'a Path,
    pub key: &'a VerifyingKey,
    pub state: &'a State,
    pub warn: Warn,
}

pub enum Change {
    Nothing,
    Policy,
    /// The policy was already in place.
    Image,
}

/// What becomes of `POLICY.img`.
enum ImageStep {
    Keep,
    Write(Vec<u8>),
    Remove,
}

impl Destination<'_> {
    /// The policy on disk, if the key signed it.
    pub fn installed(&self) -> Option<SignedPolicy> {
        let text = String::from_utf8(files::read(self.path, yaml::MAX_SIZE).ok()?).ok()?;
        let signature = PolicySignature::of(self.path)?;
        let policy = compile(text.as_bytes()).ok()?;
        signature.verify(self.key, policy.name(), policy.source_sha256()).ok()?;
        Some(SignedPolicy { text, policy, signature })
    }

    pub fn pull(&self, server: &dyn Server, name: &str) -> Result<Change> {
        let body = server.get(&format!("/{BUNDLES}/{name}"), Bundle::MAX_SIZE)?;
        let offered = self.check(&body, name).with_context(|| format!("bundle {name}"))?;

        let policy = self.resolve()?;
        let _lock = Lock::file(&files::sibling(&policy, LOCK))?;
        disk::regular_or_absent(&policy)?;
        disk::regular_or_absent(&files::sibling(&policy, SIGNATURE))?;

        self.state.create()?;
        let installed = self.installed().map(|installed| installed.signature);
        let same_text =
            files::read(&policy, yaml::MAX_SIZE).is_ok_and(|text| text == offered.text.as_bytes());
        let mut floor = Floor::gather(self.state, &policy, installed, self.key, self.warn);
        floor.remember()?;
        floor.admit(&offered, same_text).with_context(|| format!("bundle {name}"))?;

        let image = self.image(server, &offered, &files::sibling(&policy, IMAGE));
        offered.require_unexpired().with_context(|| format!("bundle {name}"))?;
        let in_place = same_text && installed == Some(offered.signature);
        stop::not_during(|| {
            if !in_place {
                replace_pair(&policy, &offered, same_text, &mut floor)?;
            }
            disk::remove(&files::sibling(&policy, STAGED))?;
            // Without its image the policy is slower, and no less in force.
            let wrote_image = image.apply(&files::sibling(&policy, IMAGE))?;
            Ok(match (in_place, wrote_image) {
                (false, _) => Change::Policy,
                (true, true) => Change::Image,
                (true, false) => Change::Nothing,
            })
        })
    }

    fn check(&self, body: &[u8], name: &str) -> Result<SignedPolicy> {
        let bundle = Bundle::decode(body)?;
        ensure!(bundle.name == name, "the server sent the bundle {}", excerpt(&bundle.name));
        let offered = bundle.verify(self.key)?;
        offered.require_unexpired()?;
        Ok(offered)
    }

    /// One spelling for all paths to the file, so that they share its floor.
    fn resolve(&self) -> Result<PathBuf> {
        let path = absolute(self.path)?;
        let (directory, name) = path.parent().zip(path.file_name()).context("--out must name a file")?;
        disk::create_public_directory(directory)?;
        disk::sweep(directory, disk::ABANDONED);
        Ok(directory.canonicalize()?.join(name))
    }

    fn image(&self, server: &dyn Server, offered: &SignedPolicy, path: &Path) -> ImageStep {
        if files::read(path, MAX_IMAGE).is_ok_and(|image| offered.examine_image(&image, self.key).is_ok()) {
            return ImageStep::Keep;
        }
        let fetched = server.get(&format!("/{IMAGES}/{}", offered.policy.name()), MAX_IMAGE);
        match fetched.and_then(|image| offered.examine_image(&image, self.key).map(|()| image)) {
            Ok(image) => return ImageStep::Write(image),
            // Object stores answer 403 for what they do not have.
            Err(error) if matches!(error.downcast_ref(), Some(Refusal { status: 403 | 404 | 410, .. })) => {}
            Err(error) => {
                (self.warn)(format!("no image, so the hook compiles the policy on each call: {error:#}"))
            }
        }
        ImageStep::Remove
    }
}

impl ImageStep {
    fn apply(self, path: &Path) -> Result<bool> {
        match self {
            Self::Keep => Ok(false),
            Self::Remove => disk::remove(path).map(|()| false),
            Self::Write(image) => Staged::new(path, &image, files::PUBLIC)
                .and_then(Staged::replace)
                .map(|()| true)
                .with_context(|| format!("the policy is in place, but {} cannot be written", path.display())),
        }
    }
}

/// Everything is on the disk before anything is replaced. While the pair disagrees, the hook reads the
/// staged bundle.
fn replace_pair(policy: &Path, new: &SignedPolicy, same_text: bool, floor: &mut Floor<'_>) -> Result<()> {
    let [staged, signature] = [STAGED, SIGNATURE].map(|suffix| files::sibling(policy, suffix));
    let mut contents = vec![(staged.as_path(), new.bundle()?)];
    if PolicySignature::of(policy) != Some(new.signature) {
        contents.push((&signature, new.signature.to_string()));
    }
    if !same_text {
        contents.push((policy, new.text.clone()));
    }
    let waiting = contents.iter().map(|(path, text)| disk::stage(path, text.as_bytes(), files::PUBLIC));
    let waiting = waiting.collect::<Result<Vec<_>>>()?;
    floor.raise(new.signature)?;
    for (file, (path, _)) in waiting.into_iter().zip(&contents) {
        file.replace().with_context(|| format!("cannot replace {}", path.display()))?;
        // A power cut must not reorder the renames.
        path.parent().inspect(|directory| disk::sync_directory(directory));
    }
    Ok(())
}
