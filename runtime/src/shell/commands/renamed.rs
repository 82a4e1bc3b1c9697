//! Programs that are started under another name than their own.

use super::Call;
use crate::files::path;
use crate::programs::{Invocation, Program, Role};
use crate::shell::analysis::{Analysed, Analysis};
use crate::shell::effects::RunKind;
use crate::shell::value::{Arg, Content};

impl Analysis<'_> {
    /// Also judges a link to a program, a copy that this line made, `helm.exe` or `git-push` as what it really is.
    pub(super) fn under_real_name(&mut self, call: &Call) -> Analysed<()> {
        let first = &call.words[0];
        let real = match (call.name().strip_prefix("git-"), without_windows_suffix(call.name())) {
            (Some(name), _) if Program::named("git").is_some_and(|git| git.subcommand(name).is_some()) => {
                vec![first.with_text("git"), first.with_text(name)]
            }
            (_, Some(name)) => vec![first.with_text(name)],
            _ => match self.original(first).filter(|name| name != call.name()) {
                Some(name) => vec![first.with_text(name)],
                None => return Ok(()),
            },
        };
        self.spawn([&real, &call.words[1..]].concat(), RunKind::Implied).map(drop)
    }

    /// `nix run nixpkgs#helm WORDS…`, `cargo run -p tool -- WORDS…`, `docker run alpine/helm:3 WORDS…`
    pub(super) fn packaged_program(&mut self, call: &Call, role: Role, package: &Arg) -> Analysed<()> {
        let invocation = &call.invocation;
        let is_operand = invocation.operands.first().is_some_and(|first| std::ptr::eq(first, package));
        let rest = match call.words.iter().position(|word| word == package).filter(|_| is_operand) {
            Some(at) if call.words.get(at + 1).is_some_and(|word| word.text == "--") => &call.words[at + 2..],
            Some(at) => &call.words[at + 1..],
            None => &invocation.operands,
        };
        let name = package.text.rsplit(['/', '#']).next().and_then(|name| name.split(['@', ':']).next());
        let name = name.unwrap_or_default();
        let words = |name: &str| [&[package.with_text(name)], rest].concat();
        // Anyone may call a package `node`, so a subcommand must bear the name out. nixpkgs has the real ones.
        let is_meant = |candidate: &&str| {
            Program::named(candidate).is_some_and(|program| {
                package.text.starts_with("nixpkgs#") && *candidate == name
                    || !Invocation::parse(program, &words(candidate), &mut || false).parents.is_empty()
            })
        };
        // `aws-cli`, `kubernetes-helm`
        let mut candidates = [name.trim_end_matches("-cli")].into_iter().chain(name.rsplit('-').next());
        if let Some(name) = candidates.find(is_meant).filter(|_| !invocation.has(Role::Entrypoint)) {
            return self.launching(call, |this| this.spawn(words(name), RunKind::Implied)).map(drop);
        }
        if role == Role::Package {
            if package.known().is_some() && !name.is_empty() {
                self.note_run(words(name), RunKind::Implied);
            }
            let operands = &invocation.operands[usize::from(is_operand)..];
            operands.iter().try_for_each(|word| self.anything(call, word))?;
        }
        Ok(())
    }

    fn original(&mut self, program: &Arg) -> Option<String> {
        let content = match program.known()? {
            text if text.contains('/') => self.open(program).content,
            // The line may have put it in a directory on `PATH`.
            name => self
                .written
                .iter()
                .find(|(file, _)| path::name(file) == name && super::whereabouts::is_on_path(file))?
                .1
                .content
                .clone(),
        };
        let Content::File(file) = content else { return None };
        let is_here = self.surroundings.uses_disk && !self.frame.remote;
        let is_link = is_here && std::path::Path::new(&*file).is_symlink();
        let target = is_link.then(|| std::fs::canonicalize(&*file).ok()).flatten();
        Some(path::name(target.as_ref().and_then(|target| target.to_str()).unwrap_or(&file)).into())
    }
}

fn without_windows_suffix(name: &str) -> Option<&str> {
    let (stem, suffix) = name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty())?;
    ["exe", "cmd", "bat"].iter().any(|known| known.eq_ignore_ascii_case(suffix)).then_some(stem)
}
