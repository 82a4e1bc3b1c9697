//! Programs that are started under another name than their own.

use super::Call;
use crate::files::path;
use crate::programs::Program;
use crate::shell::analysis::{Analysed, Analysis};
use crate::shell::effects::RunKind;
use crate::shell::value::{Arg, Content};

impl Analysis<'_> {
    /// Also judges a link to a program, a copy that this line made, or `git-push`, as what it really is.
    pub(super) fn under_real_name(&mut self, call: &Call) -> Analysed<()> {
        let first = &call.words[0];
        let real = match call.name().strip_prefix("git-") {
            Some(name) if Program::named("git").is_some_and(|git| git.subcommand(name).is_some()) => {
                vec![first.with_text("git"), first.with_text(name)]
            }
            _ => match self.original(first).filter(|name| name != call.name()) {
                Some(name) => vec![first.with_text(name)],
                None => return Ok(()),
            },
        };
        self.spawn([&real, &call.words[1..]].concat(), RunKind::Implied).map(drop)
    }

    fn original(&mut self, program: &Arg) -> Option<String> {
        program.known().filter(|text| text.contains('/'))?;
        let Content::File(file) = self.open(program).content else { return None };
        let is_here = self.surroundings.uses_disk && !self.frame.remote;
        let is_link = is_here && std::path::Path::new(&*file).is_symlink();
        let target = is_link.then(|| std::fs::canonicalize(&*file).ok()).flatten();
        Some(path::name(target.as_ref().and_then(|target| target.to_str()).unwrap_or(&file)).into())
    }
}
