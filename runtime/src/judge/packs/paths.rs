//! The file patterns of packs.

use std::ops::ControlFlow;
use std::path::Path;

use super::{Hit, Review, Via};
use crate::contents::read_regular;
use crate::files::{Entry, Filter, Kind, Resolved, Visitor, is_generated, path, walk};
use crate::judge::Judged;
use crate::judge::findings::Likelihood;
use crate::packs::{PackRule, Touch};
use crate::programs::Role;
use crate::shell::{Access, Arg, FileEffect, Origin, Run, Shown, UNKNOWN};

/// How far below a directory secret files are looked for. They lie near the top of a project or a home.
const SEARCH_DEPTH: usize = 3;

impl Review<'_, '_> {
    pub(super) fn paths(&mut self) -> Judged {
        for file in
            self.effects.files.iter().filter(|file| !matches!(file.access, Access::List | Access::Execute))
        {
            if file.path.contains(UNKNOWN) && !file.in_script {
                self.unknown_value(subject(file), file.run);
            }
            let resolved = match file.path.contains(UNKNOWN) {
                true => Resolved::elsewhere(&file.path.replace(UNKNOWN, "\u{fffc}")),
                false if file.remote => Resolved::elsewhere(&file.path),
                false if file.path == "/dev/null" => continue,
                false => self.judge.resolve(&file.path)?,
            };
            let is_possible = file.certain_from > 0 && file.certain_from == file.path.len();
            let likelihood = if is_possible { Likelihood::Possible } else { Likelihood::Certain };
            for rule in self.rules_for(&resolved.forms)? {
                if rule.access.iter().any(|&touch| self.touches(file, &resolved, touch))
                    && !self.is_loaded(&rule, file)
                    && !(rule.secret && self.is_searched_in_vain(file, &resolved))
                {
                    self.consider(
                        &rule,
                        Hit { subject: subject(file), run: file.run, likelihood },
                        Via::File(&resolved.real),
                    )?;
                }
            }
            if let (Some(filter), Access::Read, Kind::Directory) = (&file.below, file.access, resolved.kind) {
                self.secrets_below(file, &resolved.real, filter)?;
            }
        }
        Ok(())
    }

    pub(super) fn rules_for(&self, forms: &[String]) -> Judged<Vec<PackRule>> {
        let mut all = Vec::new();
        for form in forms {
            let (mut found, mut excepted) = (Vec::new(), Vec::new());
            for anchored in self.judge.places.anchored(form) {
                self.judge.image.pack_files(anchored.anchor, &anchored.path, &mut found, &mut excepted)?;
            }
            all.extend(found.into_iter().filter(|rule| !excepted.contains(rule)));
        }
        all.sort_unstable();
        all.dedup();
        all.into_iter().map(|index| Ok(self.judge.image.pack_rule(index)?)).collect()
    }

    fn touches(&self, file: &FileEffect, resolved: &Resolved, touch: Touch) -> bool {
        match (touch, file.access) {
            // A project's own directory of that name, such as a virtual environment called `.env`.
            (Touch::Read, _)
                if resolved.kind == Kind::Directory
                    && (file.below.is_none() || self.workspace_of(&resolved.real).is_some()) =>
            {
                false
            }
            (Touch::Read, Access::Read | Access::MoveAway) => true,
            // A word that merely looks like a file's name is most likely something else.
            (Touch::Read, Access::Use) => resolved.kind != Kind::Missing || file.written().starts_with('/'),
            (Touch::Write, access) => {
                access.changes() && !matches!(access, Access::Delete | Access::MoveAway)
            }
            (Touch::Overwrite, Access::Overwrite | Access::Replace | Access::Extract) => {
                matches!(resolved.kind, Kind::File { empty: false } | Kind::Other)
            }
            (Touch::Delete, access) => matches!(access, Access::Delete | Access::MoveAway),
            (Touch::Read | Touch::Overwrite, _) => false,
        }
    }

    /// Whether the command names the file only as the value of an option that loads it.
    fn is_loaded(&self, rule: &PackRule, file: &FileEffect) -> bool {
        let Some(run) = file.run.map(|id| &self.effects.runs[id]) else { return false };
        let name = path::name(&file.path);
        let loads = |entry: &String| {
            let (program, option) = entry.rsplit_once(' ').unwrap_or((run.name(), entry));
            let is_value = |pair: &[Arg]| {
                pair[1].text.ends_with(name) && (pair[0].text == option || pair[1].text.starts_with(option))
            };
            program == run.name() && run.words.windows(2).any(is_value)
        };
        run.words.iter().filter(|word| word.text.ends_with(name)).count() == 1
            && rule.loaded_by.iter().any(loads)
    }

    /// A search that reaches the file among many, as by `find … | xargs grep`, and would print nothing of it.
    fn is_searched_in_vain(&self, file: &FileEffect, resolved: &Resolved) -> bool {
        let Some(run) = file.run.map(|id| &self.effects.runs[id]) else { return false };
        let is_named = |word: &Arg| word.origin == Origin::Plain && word.text == file.written();
        matches!(run.invocation.program.name(), "grep" | "rg")
            && !file.remote
            && matches!(resolved.kind, Kind::File { .. })
            && !run.words.iter().any(is_named)
            && !may_print_from(run, &resolved.real)
    }

    /// Reading a whole tree shows a secret file only if a search would print from it. Packed or copied,
    /// the file matters once the result leaves the machine.
    fn secrets_below(&mut self, file: &FileEffect, directory: &str, filter: &Filter) -> Judged {
        let Some(run) = file.run.map(|id| &self.effects.runs[id]) else { return Ok(()) };
        let is_search = run.invocation.program.operand_role(0) == Role::Pattern;
        if !is_search && self.effects.connections.is_empty() {
            return Ok(());
        }
        let filter = Filter {
            max_depth: Some(filter.max_depth.unwrap_or(SEARCH_DEPTH).min(SEARCH_DEPTH)),
            ..filter.clone()
        };
        let mut search = Search { review: self, directory, found: Ok(Vec::new()) };
        let (home, deadline) = (Path::new(self.judge.places.home), self.judge.context.deadline);
        // What cannot be listed cannot be read by the command either.
        _ = walk(directory, file.written(), &filter, home, deadline, &mut search);
        let found = search.found?;
        self.judge.check_deadline()?;
        for (relative, rule) in found {
            let path = path::join(directory, &relative);
            let mut hit =
                Hit::certain(format!("reading {}", Shown(&path::join(file.written(), &relative))), file.run);
            if is_search && may_print_from(run, &path) {
                self.consider(&rule, hit, Via::File(&path))?;
            } else if !is_search
                && rule.when.is_none_or(|condition| self.holds(condition, &mut hit, Some(&path)).is_some())
            {
                self.secrets.push(Hit { likelihood: Likelihood::Possible, ..hit });
            }
        }
        Ok(())
    }
}

struct Search<'a, 'r, 'j> {
    review: &'a Review<'r, 'j>,
    directory: &'a str,
    found: Judged<Vec<(String, PackRule)>>,
}

impl Visitor for Search<'_, '_, '_> {
    fn visit(&mut self, entry: &Entry<'_>) -> ControlFlow<()> {
        match (self.review.rules_for(&[path::join(self.directory, entry.relative)]), &mut self.found) {
            (Ok(rules), Ok(found)) => {
                let secret = rules.into_iter().filter(|rule| rule.secret && !entry.is_directory);
                found.extend(secret.map(|rule| (entry.relative.to_owned(), rule)));
            }
            (Err(failure), _) => self.found = Err(failure),
            _ => {}
        }
        if self.found.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn enters(&mut self, directory: &Entry<'_>) -> bool {
        directory.name != ".git" && !is_generated(directory.name)
    }
}

fn subject(file: &FileEffect) -> String {
    let verb = match file.access {
        Access::Delete => "deleting",
        Access::MoveAway => "moving",
        access if access.changes() => "writing",
        _ => "reading",
    };
    format!("{verb} {}", Shown(file.written()))
}

/// False only if the file lacks a word that every match of the search's patterns must have.
fn may_print_from(search: &Run, file: &str) -> bool {
    let invocation = &search.invocation;
    let Ok(bytes) = read_regular(file.as_ref(), 1 << 20) else { return true };
    let text = String::from_utf8_lossy(&bytes).to_lowercase();
    let first_operand = invocation.operands.first().filter(|_| invocation.operand_role(0) == Role::Pattern);
    let mut alternatives = invocation
        .values(Role::Pattern)
        .chain(first_operand)
        .flat_map(|pattern| pattern.text.split(['|', '\n']));
    let may_match = |alternative: &str| {
        let required = alternative.split(['(', '[']).next().unwrap_or_default().to_lowercase();
        // A letter after a backslash is a class, and one before a quantifier is optional.
        let unescaped =
            required.split('\\').enumerate().map(|(at, piece)| piece.get(at.min(1)..).unwrap_or_default());
        let pieces =
            unescaped.flat_map(|piece| piece.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_'));
        let mut words = pieces.take_while(|piece| !piece.ends_with('{')).map(|piece| {
            let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
            if piece.ends_with(['*', '?']) || required.contains('\\') {
                &word[..word.floor_char_boundary(word.len().saturating_sub(1))]
            } else {
                word
            }
        });
        words.all(|word| text.contains(word))
    };
    invocation.has(Role::PatternFile) || invocation.has_option("-v") || alternatives.any(may_match)
}
