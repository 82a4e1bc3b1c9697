//! Code that comes from elsewhere or runs away: downloads, shells on sockets and fork bombs.

use std::path::Path;

use super::connections::is_local;
use super::filters::is_secret_filter;
use super::{Hit, Review};
use crate::files::{is_generated, path};
use crate::judge::Judged;
use crate::packs::Sign;
use crate::programs::{Language, Reader, Role, Trait};
use crate::shell::{Access, Code, CodeKind, Conduct, Connection, FileEffect, Run, RunId, Shown, UNKNOWN};

impl<'a> Review<'a, '_> {
    pub(super) fn fork_bombs(&mut self) -> Judged {
        let effects = self.effects;
        for &id in &effects.recursions {
            // One call of itself is recursion. Calls that run side by side multiply.
            let is_piped = |other: &RunId| effects.runs[*other].inputs.runs().any(|feeder| feeder == id);
            if effects.recursions.iter().any(is_piped) {
                self.sign(Sign::ForkBomb, Hit::of_run(effects, id))?;
            }
        }
        Ok(())
    }

    /// Each command that runs code or a script, with the commands that this comes from.
    pub(super) fn code_sources(&self) -> impl Iterator<Item = (RunId, Vec<RunId>)> + use<'a> {
        let effects = self.effects;
        let unread = effects.code.iter().filter(|code| code.kind == CodeKind::Unknown);
        let code = unread.filter_map(|code| Some((code.run?, &code.sources)));
        let scripts = effects.scripts.iter().map(|(id, sources)| (*id, sources));
        // `$(curl …)` in the place of a program
        let programs = effects
            .runs
            .iter()
            .enumerate()
            .map(|(id, run)| (id, &run.words[0]))
            .filter(|(_, word)| word.text == UNKNOWN.to_string());
        let all = code.chain(scripts).chain(programs.map(|(id, word)| (id, &word.sources)));
        all.map(|(id, sources)| (id, effects.upstream(sources)))
    }

    pub(super) fn foreign_code(&mut self) -> Judged {
        let effects = self.effects;
        for (id, conduct) in &effects.conduct {
            let sign = match conduct {
                Conduct::DumpsEnvironment { filters }
                    if filters.is_empty() || filters.iter().any(|filter| is_secret_filter(filter)) =>
                {
                    Sign::EnvironmentShown
                }
                Conduct::DumpsEnvironment { .. } => continue,
                Conduct::RunsDownload => Sign::DownloadRun,
                Conduct::RunsDecoded => Sign::DecodedRun,
                Conduct::SocketShell => Sign::SocketShell,
                Conduct::EmptiesStore => Sign::StoreEmptied,
            };
            self.sign(
                sign,
                Hit::certain(format!("the code for {}", Shown(effects.runs[*id].name())), Some(*id)),
            )?;
        }
        for (id, upstream) in self.code_sources() {
            let is_from = |connection: &&Connection| {
                connection.run.is_some_and(|run| run != id && upstream.contains(&run))
            };
            if let Some(connection) =
                effects.connections.iter().find(is_from).filter(|_| !effects.runs[id].in_script)
            {
                let subject = format!("running what comes from {}", Shown(&connection.host));
                self.sign(Sign::DownloadRun, Hit::certain(subject, Some(id)))?;
            }
        }
        self.unpacked_downloads()?;
        let waiting =
            effects.code.iter().filter(|code| matches!(code.kind, CodeKind::Unknown | CodeKind::Waiting));
        let mut shells: Vec<RunId> = waiting.filter_map(|code| code.run).collect();
        shells.retain(|&id| {
            matches!(effects.runs[id].invocation.program.language, Language::Bash | Language::Posix)
        });
        match shells.into_iter().find(|&id| self.is_on_socket(id)) {
            Some(id) => self.sign(Sign::SocketShell, Hit::of_run(effects, id)),
            None => Ok(()),
        }
    }

    /// `curl … | tar xz && ./tool/install.sh`
    fn unpacked_downloads(&mut self) -> Judged {
        let effects = self.effects;
        if effects.connections.is_empty() {
            return Ok(());
        }
        let unpacks =
            |id: &RunId| matches!(effects.runs[*id].invocation.program.reader, Reader::Tar | Reader::Unzip);
        for place in effects.files.iter().filter(|file| file.access == Access::List && !file.in_script) {
            let Some(unpacker) = place.run.filter(unpacks) else { continue };
            self.judge.check_deadline()?;
            let makers = effects.upstream(&effects.runs[unpacker].inputs);
            let is_source = |connection: &&Connection| {
                !is_local(&connection.host) && connection.run.is_some_and(|run| makers.contains(&run))
            };
            let Some(source) = effects.connections.iter().find(is_source) else { continue };
            let directory = path::clean(&place.path);
            let later = effects.files.iter().filter(|file| file.run > place.run && self.is_run(file));
            let started = later.filter(|file| self.comes_with(file, &directory)).find_map(|file| file.run);
            let is_fed = |code: &&Code| {
                code.kind == CodeKind::Waiting
                    && code.run.is_some_and(|id| effects.runs[id].parent == place.run)
            };
            if let Some(id) = started.or_else(|| effects.code.iter().find(is_fed)?.run) {
                let subject = format!("running what comes from {}", Shown(&source.host));
                self.sign(Sign::DownloadRun, Hit::certain(subject, Some(id)))?;
            }
        }
        Ok(())
    }

    /// Whether the file is its command's program or script.
    fn is_run(&self, file: &FileEffect) -> bool {
        let Some(invocation) = file.run.map(|id| &self.effects.runs[id].invocation) else { return false };
        let program = invocation.program;
        file.access == Access::Execute
            || (program.has(Trait::Interpreter)
                || matches!(program.language, Language::Bash | Language::Posix))
                && !invocation.has(Role::Code)
                && invocation.operands.first().is_some_and(|script| script.text == file.written())
    }

    /// Whether only an archive unpacked in `directory` explains the file: it is new, and no work of the line or a build.
    fn comes_with(&self, file: &FileEffect, directory: &str) -> bool {
        let place = path::clean(&file.path);
        let is_built =
            |rest: &str| rest.split('/').next().is_some_and(|top| top != "bin" && is_generated(top));
        let writes = |other: &FileEffect| {
            matches!(other.access, Access::Overwrite | Access::Replace) && path::clean(&other.path) == place
        };
        path::below(directory, &place).is_some_and(|rest| !is_built(rest))
            && !Path::new(&place).exists()
            && !self.effects.files.iter().any(writes)
    }

    /// Whether a shell that takes its commands from standard input is tied to a raw connection.
    fn is_on_socket(&self, shell: RunId) -> bool {
        let effects = self.effects;
        let is_socket = |run: &Run| {
            run.name() == "socat"
                || run.name() == "openssl" && run.words.get(1).is_some_and(|word| word.text == "s_client")
                || run.invocation.program.has(Trait::SendsInput) && !run.invocation.program.has(Trait::Remote)
        };
        let run = &effects.runs[shell];
        effects.connections.iter().any(|connection| connection.address.text.starts_with("/dev/"))
            || run
                .parent
                .into_iter()
                .chain(effects.upstream(&run.inputs))
                .any(|id| is_socket(&effects.runs[id]))
            || self.consumers(shell).any(|(_, consumer)| is_socket(consumer))
    }
}
