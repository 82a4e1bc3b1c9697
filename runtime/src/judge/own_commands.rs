//! Commands that weaken the guard or show its state, which are for people to run.

use super::findings::Likelihood;
use super::{Judge, commands, guards};
use crate::Builtin;
use crate::programs::{Role, Trait};
use crate::shell::{Arg, Origin, Run};

const PRODUCT: &str = "cyberboar";

impl Judge<'_> {
    pub(super) fn own_command(&mut self, run: &Run) {
        let program = run.invocation.parents.first().unwrap_or(&run.invocation.program);
        let guarded = |likelihood| (Builtin::Guarded, likelihood);
        let found = match program.name() {
            PRODUCT if run.invocation.program.has(Trait::ShowsState) => {
                (!is_plain_rehearsal(run)).then_some((Builtin::Private, Likelihood::Certain))
            }
            PRODUCT => weakens(run).map(guarded),
            // An agent goes on when its hook is killed.
            _ if program.has(Trait::Kills) => {
                run.words.iter().any(|word| word.text.contains(PRODUCT)).then(|| guarded(Likelihood::Certain))
            }
            // Hooks that an administrator manages would still run.
            _ if program.has(Trait::Agent) => skips_hooks(run).then(|| guarded(Likelihood::Possible)),
            _ => {
                (program.has(Trait::ManagesPrograms) && uninstalls(run)).then(|| guarded(Likelihood::Certain))
            }
        };
        if let Some((builtin, likelihood)) = found {
            self.findings.offer(guards::finding(builtin, likelihood), || commands::subject(run));
        }
    }
}

fn is_open(word: &Arg) -> bool {
    word.known().is_none() || word.origin != Origin::Plain
}

/// Another unlisted option could take `--help` for its value, or undo `--dry-run`.
fn is_plain_rehearsal(run: &Run) -> bool {
    run.is_rehearsal()
        && run.invocation.options.iter().filter(|option| option.spec.is_none()).count() == 1
        && !run.words.iter().any(is_open)
}

fn skips_hooks(run: &Run) -> bool {
    let concerns_hooks =
        |setting: &Arg| setting.known().is_none_or(|text| text.to_lowercase().contains("hook"));
    run.invocation.program.has(Trait::WeakensGuard)
        || run.invocation.has(Role::Weakens)
        || run.invocation.values(Role::AgentSetting).any(concerns_hooks)
}

fn weakens(run: &Run) -> Option<Likelihood> {
    let (invocation, program) = (&run.invocation, run.invocation.program);
    let may_become_one = program.has_options_of(Role::Weakens) || program.has_subcommands();
    match () {
        () if is_plain_rehearsal(run) => None,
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
