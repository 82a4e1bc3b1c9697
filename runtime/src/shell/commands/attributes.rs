//! Changes to a file's name or mode that reach further than the file: `rename`, `chmod` and backups.

use super::Call;
use crate::files::path;
use crate::programs::{Role, WordKind};
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::effects::Access;
use crate::shell::value::UNKNOWN;

impl Analysis<'_> {
    /// The backups of the files that the command changes. Its effects start at `first_file`.
    pub(super) fn backups(&mut self, call: &Call, first_file: usize) -> Analysed<()> {
        let options = call.invocation.options.iter();
        let mut named = options.filter(|option| matches!(option.role(), Some(Role::Suffix | Role::InPlace)));
        let given = named.rfind(|option| option.value.is_some()).and_then(|option| option.value.clone());
        let usual = || self.state.variables.get("SIMPLE_BACKUP_SUFFIX")?.values.first()?.first().cloned();
        let Some(suffix) = given.or_else(usual) else { return Ok(()) };
        let changed = self.effects.files[first_file..].iter().filter(|file| file.access.changes());
        let names = changed.flat_map(|file| match suffix.text.contains('*') {
            // To sed and perl a star is the file's name. Versions differ on the directory.
            true => vec![
                path::join(path::parent(&file.path), &suffix.text.replace('*', path::name(&file.path))),
                suffix.text.replace('*', file.written()),
            ],
            false => vec![[&*file.path, &suffix.text].concat()],
        });
        let names: Vec<String> = names.collect();
        names.into_iter().try_for_each(|name| self.touch(&suffix.with_text(name), Access::Modify, None))
    }

    pub(super) fn chmod(&mut self, call: &Call) -> Analysed<Outcome> {
        let mut words = call.words.iter().zip(&call.invocation.kinds).skip(1);
        let mode = words.find(|(word, kind)| **kind == WordKind::Other && word.text != "--");
        if let Some((mode, _)) = mode.filter(|(mode, _)| bars_owner(&mode.text)) {
            let mut files = call.invocation.operands.iter().filter(|word| *word != mode);
            files.try_for_each(|file| self.touch(file, Access::Bar, None))?;
        }
        self.operands(call)
    }

    pub(super) fn rename(&mut self, call: &Call) -> Analysed<Outcome> {
        let invocation = &call.invocation;
        let (replacement, files) = match (invocation.values(Role::Pattern).last(), &invocation.operands[..]) {
            (Some(expression), files) => (substitution(&expression.text), files),
            (None, [from, to, files @ ..]) if !files.is_empty() && !is_perl(&from.text) => {
                (Some((from.text.clone(), to.text.clone())), files)
            }
            (None, [expression, files @ ..]) => (substitution(&expression.text), files),
            (None, []) => return Ok(Outcome::unknown()),
        };
        let listed = files.is_empty().then(|| self.items(&self.frame.stdin.clone(), true));
        for file in files.iter().chain(&listed) {
            if invocation.has(Role::DryRun) {
                self.touch(file, Access::List, None)?;
                continue;
            }
            self.touch(file, Access::MoveAway, None)?;
            let renamed = file.map(|name| match &replacement {
                Some((from, to)) => replace(name, from, to),
                None => path::join(path::parent(name), &UNKNOWN.to_string()),
            });
            self.touch(&renamed, Access::Extract, None)?;
        }
        Ok(Outcome::unknown())
    }
}

/// Whether a directory with this mode can no longer be listed and entered by its owner.
fn bars_owner(mode: &str) -> bool {
    if let Ok(bits) = u32::from_str_radix(mode, 8) {
        return !mode.starts_with(['+', '-']) && bits & 0o500 != 0o500;
    }
    let (mut reads, mut enters) = (true, true);
    for clause in mode.split(',') {
        let (who, changes) = clause.split_at(clause.find(['+', '-', '=']).unwrap_or(clause.len()));
        let mut grants = true;
        for letter in changes.chars().filter(|_| who.is_empty() || who.contains(['u', 'a'])) {
            match letter {
                '+' | '-' => grants = letter == '+',
                '=' => (grants, reads, enters) = (true, false, false),
                'r' => reads = grants,
                'x' | 'X' => enters = grants,
                _ => {}
            }
        }
    }
    !(reads && enters)
}

fn is_perl(word: &str) -> bool {
    word.contains('$')
        || word.strip_prefix(['s', 'y']).is_some_and(|rest| rest.starts_with(['/', '|', '#', '{', ':', '!']))
}

/// The two sides of `s/from/to/`, if both are plain text apart from anchors.
fn substitution(expression: &str) -> Option<(String, String)> {
    let rest = expression.strip_prefix('s')?;
    let [_, from, to, "" | "g"] = rest.split(rest.chars().next()?).collect::<Vec<_>>()[..] else {
        return None;
    };
    let [from, to] = [from, to].map(|text| text.replace(r"\.", "."));
    let bare = from.trim_start_matches('^').trim_end_matches('$');
    let is_plain = |text: &str| !text.contains(|c| r"\*+?()[]{}|^$@".contains(c));
    (is_plain(bare) && is_plain(&to)).then_some((from, to))
}

fn replace(name: &str, from: &str, to: &str) -> String {
    let replaced = match (from.strip_prefix('^'), from.strip_suffix('$')) {
        (Some(start), _) => name.strip_prefix(start).map(|rest| [to, rest].concat()),
        (_, Some(end)) => name.strip_suffix(end).map(|rest| [rest, to].concat()),
        _ => Some(name.replacen(from, to, 1)),
    };
    replaced.unwrap_or_else(|| name.into())
}
