//! From the file that `--policy` names to an image that is ready to judge with.

mod accepted;
mod cache;
mod error;
mod file;
pub mod guards;
mod held;
mod load;
mod staged;
pub mod usual;

use std::path::Path;

use cyberboar_compiler::policy::meets_minimum_version;
use cyberboar_runtime::image::Image;
use cyberboar_runtime::{Action, Context, Fault, Rule, Verdict, judge};

pub use accepted::Accepted;
pub use cache::Cache;
pub use error::LoadError;
pub use file::{PolicyFile, Source, is_named_yaml};
pub use load::{Identity, Trust, load};

use crate::VERSION;
use crate::signing::Expiry;

pub const SIGNATURE: &str = ".sig";
pub const IMAGE: &str = ".img";
pub const LOCK: &str = ".lock";
/// The bundle that `pull` is installing.
pub const STAGED: &str = ".staged";
/// What the names of a policy's companions add to its own.
pub const SIBLINGS: [&str; 4] = [SIGNATURE, IMAGE, LOCK, STAGED];

pub struct Loaded<'a> {
    path: &'a Path,
    image: Image,
    expiry: Expiry,
    /// The YAML for which a cached or sibling image stands in.
    original: Option<(Source, Option<cache::Entry>)>,
    /// Says that the file has changed, and that this is the policy accepted before.
    notice: Option<String>,
}

impl<'a> Loaded<'a> {
    fn new(path: &'a Path, image: Image, expiry: Expiry) -> Self {
        Self { path, image, expiry, original: None, notice: None }
    }

    pub fn image(&self) -> &Image {
        &self.image
    }

    pub fn judge(&mut self, actions: &[Action<'_>], context: &Context) -> Verdict {
        let mut verdict = self.judge_or_recompile(actions, context);
        if let Some(notice) = &self.notice {
            // Not every agent can show a notice.
            verdict.reason += &format!(" ({notice})");
            verdict.notice = Some(format!("cyberboar: {notice}"));
        }
        verdict
    }

    pub fn expiry(&self) -> Expiry {
        self.expiry
    }

    pub fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }

    /// Whether a cached or sibling image spared compiling the YAML.
    pub fn is_from_image(&self) -> bool {
        self.original.is_some()
    }

    /// An image is checked as it is read, so damage may show only now. If the image stood in for YAML,
    /// the call starts again from that.
    fn judge_or_recompile(&mut self, actions: &[Action<'_>], context: &Context) -> Verdict {
        let verdict = judge(&self.image, actions, context);
        let Some((source, entry)) = self.original.take_if(|_| verdict.rule == Rule::Error(Fault::NoPolicy))
        else {
            return verdict;
        };
        match source.compile() {
            Ok(compiled) => {
                entry.inspect(|entry| entry.store(&compiled));
                self.image = compiled.load();
                judge(&self.image, actions, context)
            }
            Err(error) => error.verdict(self.path),
        }
    }

    /// For people, to whom a damaged image is an error rather than a decision.
    pub fn judge_or_fail(&mut self, actions: &[Action<'_>], context: &Context) -> anyhow::Result<Verdict> {
        let verdict = self.judge(actions, context);
        anyhow::ensure!(
            verdict.rule != Rule::Error(Fault::NoPolicy),
            "{}: {}",
            self.path.display(),
            verdict.reason
        );
        Ok(verdict)
    }

    pub fn require_version(&self) -> Result<(), Verdict> {
        match &self.image.settings().minimum_version {
            Some(floor) if !meets_minimum_version(VERSION, floor) => {
                let problem = format!("the policy needs CyberBoar {floor} or later, and this is {VERSION}");
                let reason = format!("every call is blocked because {problem}; ask the user to upgrade it");
                Err(Verdict::fault(Fault::VersionTooOld, reason))
            }
            _ => Ok(()),
        }
    }

    pub fn require_unexpired(&self) -> Result<(), Verdict> {
        LoadError::unless_expired(self.expiry).map_err(|error| error.verdict(self.path))
    }
}
