//! Commands that weaken the guard, which are for people to run.

use super::findings::Likelihood;
use super::{Judge, commands, guards};
use crate::Builtin;
use crate::programs::{Role, Trait};
use crate::shell::{Arg, Origin, Run};

const PRODUCT: &str = "cyberboar";

impl Judge<'_> {
    pub(super) fn own_command(&mut self, run: &Run) {
        let program = run.invocation.parents.first().unwrap_or(&run.invocation.program);
        let found = match program.name() {
            PRODUCT => weakens(run),
            _ => (program.has(Trait::ManagesPrograms) && uninstalls(run)).then_some(Likelihood::Certain),
        };
        if let Some(likelihood) = found {
            self.findings.offer(guards::finding(Builtin::Guarded, likelihood), || commands::subject(run));
        }
    }
}

fn weakens(run: &Run) -> Option<Likelihood> {
    let (invocation, program) = (&run.invocation, run.invocation.program);
    let is_open = |word: &Arg| word.known().is_none() || word.origin != Origin::Plain;
    let may_become_one = program.has_options_of(Role::Weakens) || program.has_subcommands();
    // Another unlisted option could take `--help` for its value, or undo `--dry-run`.
    let is_plain = invocation.options.iter().filter(|option| option.spec.is_none()).count() == 1
        && !run.words.iter().any(is_open);
    match () {
        () if run.is_rehearsal() && is_plain => None,
        () if program.has(Trait::WeakensGuard) || invocation.has(Role::Weakens) => Some(Likelihood::Certain),
        () => (may_become_one && run.words[1..].iter().any(is_open)).then_some(Likelihood::Unknown),
    }
}

fn uninstalls(run: &Run) -> bool {
    const VERBS: &str = "uninstall remove rm purge erase del unlink autoremove -r -P -e -R --remove --purge";
    let names_product = |word: &Arg| word.text.rsplit('/').next() == Some(PRODUCT);
    run.invocation.operands.iter().any(names_product)
        && run.words.iter().any(|word| VERBS.split(' ').any(|verb| verb == word.text))
        && !run.is_rehearsal()
}
